/* Caches, DRAM, the TLB and the host link, a request at a time. */
#include "model/memory/conservation.h"
#include "model/memory/hierarchy.h"
#include "tests/support/paper_device.h"
#include "tests/support/suite.h"

#include <string.h>

static mw_profile *profile;
static scripted_workload work;
static mw_hierarchy *memory;
static mw_counts sites[SCRIPTED_SITES];

/* With the scripted sites, unless others are given. */
static void build_with(const char *settings, const mw_site *other_sites)
{
    mw_hierarchy_free(memory);
    mw_profile_free(profile);
    profile = paper_profile(settings);
    work = scripted(NULL, 1, 1);
    work.workload.sites = other_sites ? other_sites : work.workload.sites;
    memory = mw_hierarchy_new(mw_profile_hardware(profile), &work.workload,
                              mw_profile_get(profile, "l1.bytes"), &test_error);
    REQUIRE(memory);
    memset(sites, 0, sizeof sites);
}

static void build(const char *settings)
{
    build_with(settings, NULL);
}

/* HOST_SITE becomes a second load from the table. */
static void build_with_second_load(const char *settings, bool bypasses_l1, bool is_scalar)
{
    static mw_site marked[SCRIPTED_SITES];
    memcpy(marked, scripted(NULL, 1, 1).workload.sites, sizeof marked);
    marked[HOST_SITE] = marked[LOAD_SITE];
    marked[HOST_SITE].bypasses_l1 = bypasses_l1;
    marked[HOST_SITE].is_scalar = is_scalar;
    build_with(settings, marked);
}

static mw_source send_now(unsigned sm, uint32_t site, uint64_t address, int64_t stride)
{
    const mw_event request = strided_request(site, address, stride);
    return access_memory(memory, sm, &request, sites).wait;
}

static void let_everything_arrive(void)
{
    mw_l2_settle(&memory->l2);
    mw_hierarchy_advance_clock(memory, memory->l2.clock.now_ns + 1e6);
}

/* On an idle device. */
static mw_source send(unsigned sm, uint32_t site, uint64_t address, int64_t stride)
{
    const mw_source wait = send_now(sm, site, address, stride);
    mw_hierarchy_flush_stores(memory, sm, sites);
    let_everything_arrive();
    return wait;
}

static double total(mw_count count)
{
    double sum = 0;
    for (unsigned site = 0; site < SCRIPTED_SITES; site++)
        sum += sites[site].n[count];
    return sum;
}

static void the_least_recent_line_goes(void)
{
    mw_cache cache;
    REQUIRE(mw_cache_init(&cache, 3, 3, &test_error));
    static const uint32_t order[] = {10, 11, 12, 10, 13};
    for (size_t k = 0; k < 5; k++)
        mw_cache_touch(&cache, order[k]);
    CU_ASSERT(mw_cache_peek(&cache, 10).set && mw_cache_peek(&cache, 12).set &&
              mw_cache_peek(&cache, 13).set);
    CU_ASSERT_PTR_NULL(mw_cache_peek(&cache, 11).set);
    mw_cache_release(&cache);
}

static void any_number_of_sets_is_filled_evenly(void)
{
    unsigned contiguous[80] = {0}, strided[80] = {0};
    for (uint32_t k = 0; k < 80000; k++) {
        contiguous[mw_index(mw_interleave_of(80), k)]++;
        strided[mw_index(mw_interleave_of(80), k * 1280)]++;
    }
    for (unsigned place = 0; place < 80; place++) {
        CU_ASSERT_EQUAL(contiguous[place], 1000);
        CHECK_NEAR(strided[place], 1000, 0.15);
    }
}

static void each_level_serves_in_turn(void)
{
    build("");
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 0), MW_FROM_DRAM);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 64, 0); /* one sector asked for, two fetched */
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 0), MW_FROM_L1);
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 32, 0), MW_FROM_L2);
    CU_ASSERT_EQUAL(send(1, LOAD_SITE, 0, 0), MW_FROM_L2);
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 64, 0), MW_FROM_DRAM);
    mw_hierarchy_start_launch(memory);
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 0), MW_FROM_L2);
}

static void a_hit_on_a_miss_still_waits(void)
{
    build("");
    send_now(0, LOAD_SITE, 0, 4);
    CU_ASSERT_EQUAL(send_now(0, LOAD_SITE, 0, 4), MW_FROM_DRAM);
    CU_ASSERT_EQUAL(send_now(1, LOAD_SITE, 0, 4), MW_FROM_DRAM);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 128, 0);
}

static void a_load_can_ask_to_pass_the_l1_by(void)
{
    build_with_second_load("", true, false);
    send(0, HOST_SITE, 0, 4);
    CU_ASSERT_EQUAL(send(0, HOST_SITE, 0, 4), MW_FROM_L2);
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 4), MW_FROM_L2);
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 4), MW_FROM_L1);
}

static void a_cluster_cache_serves_only_its_sms(void)
{
    build("cluster.bytes=64Ki cluster.units=2");
    send(0, LOAD_SITE, 0, 4);
    CU_ASSERT_EQUAL(send(1, LOAD_SITE, 0, 4), MW_FROM_CLUSTER);
    CHECK_NEAR(total(MW_N_PORT_REQUESTS), 1, 0);
    CU_ASSERT_EQUAL(send(2, LOAD_SITE, 0, 4), MW_FROM_L2);
    CHECK_NEAR(total(MW_N_PORT_REQUESTS), 2, 0);
    CHECK_NEAR(total(MW_N_CLUSTER_SECTORS), 12, 0);
}

static void scalar_loads_have_a_cache_of_their_own(void)
{
    build_with_second_load("scalar.bytes=16Ki scalar.units=2", false, true);
    CU_ASSERT_EQUAL(send(0, HOST_SITE, 0, 0), MW_FROM_DRAM);
    CU_ASSERT_EQUAL(send(1, HOST_SITE, 0, 0), MW_FROM_SCALAR_CACHE);
    CU_ASSERT_EQUAL(send(2, HOST_SITE, 0, 0), MW_FROM_L2);
    CHECK_NEAR(total(MW_N_L1_WAVEFRONTS), 0, 0);
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 0), MW_FROM_L2);
}

static void private_partitions_serve_their_own_groups(void)
{
    build("l2.partitions=2 l2.is_private=1 l3.bytes=4Mi l1.bytes=0");
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 4), MW_FROM_DRAM);
    memory->group = 1;
    CU_ASSERT_EQUAL(send(0, LOAD_SITE, 0, 4), MW_FROM_L3);
    memory->group = 2;
    CU_ASSERT_EQUAL(send(1, LOAD_SITE, 0, 4), MW_FROM_L2);
    mw_hierarchy_start_launch(memory);
    CU_ASSERT_EQUAL(send(1, LOAD_SITE, 0, 4), MW_FROM_L3);
    CHECK_NEAR(total(MW_N_LINK_SECTORS), 0, 0);
    CHECK_NEAR(total(MW_N_L3_READ_BYTES), 3 * 128, 0);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 128, 0);
}

static void partitions_keep_copies_until_written(void)
{
    build("l2.partitions=2 l1.bytes=0");
    send(0, LOAD_SITE, 0, 0); /* address 0 is at home in partition 0 */
    CU_ASSERT_EQUAL(send(1, LOAD_SITE, 0, 0), MW_FROM_FAR_L2);
    CU_ASSERT_EQUAL(send(3, LOAD_SITE, 0, 0), MW_FROM_L2);
    CHECK_NEAR(total(MW_N_LINK_SECTORS), 2, 0);
    send(0, STORE_SITE, 0, 4);
    CU_ASSERT_EQUAL(send(1, LOAD_SITE, 0, 0), MW_FROM_FAR_L2);
}

static void a_partial_write_is_also_a_read(void)
{
    build("");
    send(0, STORE_SITE, 0, 4);
    CHECK_NEAR(total(MW_N_DRAM_WRITE_BYTES), 128, 0);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 0, 0);
    send(0, STORE_SITE, 4096, 8); /* half of each of 8 sectors */
    CHECK_NEAR(total(MW_N_DRAM_WRITE_BYTES), 128 + 256, 0);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 256, 0);
    CHECK_NEAR(total(MW_N_DRAM_WRITE_ACTIVATIONS), 3, 0);
    send(0, STORE_SITE, 4096 + 4, 8); /* the other halves */
    CHECK_NEAR(total(MW_N_DRAM_WRITE_BYTES), 128 + 256, 0);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 0, 0);

    build("l2.fills_partial=0");
    send(0, STORE_SITE, 4096, 8);
    CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 0, 0);
}

static void close_stores_merge_before_the_l2(void)
{
    build("l1.store_lines=16");
    send_now(0, STORE_SITE, 0, 8);
    send(0, STORE_SITE, 4, 8);
    CHECK_NEAR(total(MW_N_L2_WRITES), 2, 0);
    CHECK_NEAR(total(MW_N_L2_PARTIAL_SECTORS), 0, 0);
    send_now(0, STORE_SITE, 4096, 128); /* 32 lines do not fit */
    send(0, STORE_SITE, 4096 + 4, 128);
    CHECK_NEAR(total(MW_N_L2_WRITES), 2 + 64, 0);
}

static void send_strided_store(uint64_t address, int64_t stride)
{
    const mw_event request = {.kind = MW_REQUEST,
                              .site = STORE_SITE,
                              .mask = UINT32_MAX,
                              .is_affine = true,
                              .stride = stride,
                              .address = {address}};
    access_memory(memory, 0, &request, sites);
}

/* Two stores, 4 bytes apart, to the same `lines` lines. */
static double writes_of_two_stores(unsigned lines, bool by_one_warp)
{
    build("l1.store_lines=16");
    send_strided_store(0, 4 * (int64_t)lines);
    memory->turn += !by_one_warp;
    send_strided_store(4, 4 * (int64_t)lines);
    mw_hierarchy_flush_stores(memory, 0, sites);
    return total(MW_N_L2_WRITES);
}

static void other_warps_crowd_out_a_wide_store(void)
{
    CHECK_NEAR(writes_of_two_stores(4, true), 4, 0);
    CHECK_NEAR(writes_of_two_stores(8, true), 16, 0);
    CHECK_NEAR(writes_of_two_stores(8, false), 8, 0);
}

/* Each of many warps fills lines of its own with `pieces` stores of 4 bytes a lane, by two lanes. */
static double writes_for_each_line(unsigned pieces)
{
    enum { WARPS = 1000 };
    build("l1.store_lines=16");
    for (uint64_t warp = 0; warp < WARPS; warp++, memory->turn++)
        for (uint64_t piece = 0; piece < pieces; piece++) {
            const mw_event request = {.kind = MW_REQUEST,
                                      .site = STORE_SITE,
                                      .mask = 3,
                                      .is_affine = true,
                                      .stride = 64,
                                      .address = {128 * warp + 4 * piece}};
            access_memory(memory, 0, &request, sites);
        }
    mw_hierarchy_flush_stores(memory, 0, sites);
    return total(MW_N_L2_WRITES) / WARPS;
}

static void a_line_filled_in_many_pieces_is_sent_in_many(void)
{
    CHECK_NEAR(writes_for_each_line(4), 1, 0);
    CHECK_NEAR(writes_for_each_line(5), 1, 0);
    CHECK_NEAR(writes_for_each_line(8), 1 + 7 * (1 - 0.309), 0.03);
    CHECK_NEAR(writes_for_each_line(16), 1 + 15 * (1 - 0.055), 0.03);
}

/* The same in 16 pieces, with addresses that were loaded and so have no stride. Each lane has a line. */
static double writes_for_each_run(bool ascends)
{
    enum { WARPS = 1000 };
    build("l1.store_lines=16");
    for (uint64_t warp = 0; warp < WARPS; warp++, memory->turn++)
        for (uint64_t piece = 0; piece < 16; piece++) {
            const uint64_t low = 256 * warp + 4 * piece, high = low + 128;
            const mw_event request = {.kind = MW_REQUEST,
                                      .site = STORE_SITE,
                                      .mask = 3,
                                      .address = {ascends ? low : high, ascends ? high : low}};
            access_memory(memory, 0, &request, sites);
        }
    mw_hierarchy_flush_stores(memory, 0, sites);
    return total(MW_N_L2_WRITES) / WARPS / 2;
}

static void so_are_runs_that_start_at_loaded_offsets(void)
{
    CHECK_NEAR(writes_for_each_run(true), 1 + 15 * (1 - 0.055), 0.03);
    CHECK_NEAR(writes_for_each_run(false), 1, 0);
}

static void check_flits(uint32_t site, int64_t stride, double headers, double sectors)
{
    build("");
    send(0, site, 0, stride);
    CHECK_NEAR(total(MW_N_SENT_HEADERS), headers, 0);
    CHECK_NEAR(total(MW_N_SENT_SECTORS), sectors, 0);
}

static void the_crossbar_carries_headers_and_written_sectors(void)
{
    check_flits(LOAD_SITE, 4, 1, 0);
    check_flits(STORE_SITE, 4, 0, 4);
    check_flits(STORE_SITE, 8, 2, 8);
    check_flits(ATOMIC_SITE, 4, 1, 4);
    check_flits(ATOMIC_SITE, 128, 32, 0);
}

static void sms_in_step_conflict_over_a_sector(void)
{
    build("");
    memory->is_in_step = true;
    send(0, STORE_SITE, 0, 0);
    send(0, STORE_SITE, 4, 0);
    CHECK_NEAR(total(MW_N_L2_CONFLICTS), 0, 0);
    send(1, STORE_SITE, 8, 0);
    CHECK_NEAR(total(MW_N_L2_CONFLICTS), 1, 0);
    memory->is_in_step = false;
    send(2, STORE_SITE, 12, 0);
    CHECK_NEAR(total(MW_N_L2_CONFLICTS), 1, 0);
}

/* In one set of 16 lines, line 0 is written, stays through an eviction as the 10th youngest, and is written
 * again. */
static double bytes_written_back(const char *settings)
{
    build(settings);
    for (uint64_t line = 1; line <= 16; line++) {
        if (line == 8)
            send(0, STORE_SITE, 0, 4);
        send(0, LOAD_SITE, line * 128, 4);
    }
    send(0, STORE_SITE, 0, 4);
    return total(MW_N_DRAM_WRITE_BYTES);
}

static void a_line_cleaned_early_is_written_twice(void)
{
    CHECK_NEAR(bytes_written_back("l2.bytes=2Ki"), 128, 0);
    CHECK_NEAR(bytes_written_back("l2.bytes=2Ki l2.cleans_early=1"), 256, 0);
}

static void an_open_row_needs_no_activation(void)
{
    build("");
    send(0, LOAD_SITE, 0, 64); /* 2 KiB: 8 rows of 256 bytes */
    CHECK_NEAR(total(MW_N_DRAM_READ_ACTIVATIONS), 8, 0);
    send(0, LOAD_SITE, 1 << 20, 256);
    CHECK_NEAR(total(MW_N_DRAM_READ_ACTIVATIONS), 8 + 32, 0);
}

static void only_whole_lines_share_a_write_back(void)
{
    build("");
    send(0, STORE_SITE, 0, 4);
    send(0, STORE_SITE, 128, 4);
    CHECK_NEAR(total(MW_N_DRAM_WRITE_ACTIVATIONS), 1, 0);
    send(0, STORE_SITE, 1 << 20, 128); /* a word of each of 32 lines, in 16 rows */
    CHECK_NEAR(total(MW_N_DRAM_WRITE_ACTIVATIONS), 1 + 32, 0);
}

static double skew_of_stride_1280(const char *settings)
{
    build(settings);
    for (uint64_t k = 0; k < 200; k++)
        send_now(0, LOAD_SITE, k * 32 * 1280, 1280);
    mw_l2_end_round(&memory->l2);
    return 1 + total(MW_N_CROWDED_BYTES) / total(MW_N_DRAM_READ_BYTES);
}

static void a_stride_camps_on_one_channel_unless_hashed(void)
{
    CHECK_NEAR(skew_of_stride_1280("dram.hashed=0"), 5, 0.02); /* 5 channels of 256 bytes */
    CHECK_NEAR(skew_of_stride_1280("dram.hashed=1"), 1, 0.02);
}

static void lost_bytes_are_noticed(void)
{
    build("");
    const mw_hardware *hardware = mw_profile_hardware(profile);
    for (uint32_t site = 0; site < SCRIPTED_SITES; site++) {
        send(0, site, 4, 36);
        CU_ASSERT(mw_conserves_bytes(hardware, &work.workload.sites[site], &sites[site]));
        sites[site].n[MW_N_SERVED + MW_FROM_L2]++;
        CU_ASSERT(!mw_conserves_bytes(hardware, &work.workload.sites[site], &sites[site]));
    }
}

/* Ticks are kept in 16 bits. */
static void an_old_fill_never_seems_to_be_on_its_way(void)
{
    build("");
    CU_ASSERT_EQUAL(send_now(0, LOAD_SITE, 0, 4), MW_FROM_DRAM);
    CU_ASSERT_EQUAL(send_now(0, LOAD_SITE, 0, 4), MW_FROM_DRAM);
    let_everything_arrive();
    unsigned hits = 0;
    for (unsigned tick = 0; tick < 200000; tick++) {
        mw_hierarchy_advance_clock(memory, 0);
        hits += send_now(0, LOAD_SITE, 0, 4) == MW_FROM_L1;
    }
    CU_ASSERT_EQUAL(hits, 200000);
}

static void pages_beyond_the_tlb_are_walked(void)
{
    build("tlb.reach_bytes=32Mi"); /* 16 pages */
    send(0, LOAD_SITE, 0, 1 << 20);
    CHECK_NEAR(total(MW_N_PAGE_WALKS), 0, 0);
    send(0, LOAD_SITE, 1 << 30, 2 << 20);
    CHECK_NEAR(total(MW_N_PAGE_WALKS), 32, 0);
}

static void host_memory_passes_the_l2_by(void)
{
    build("");
    CU_ASSERT_EQUAL(send(0, HOST_SITE, 0, 4), MW_FROM_HOST);
    CU_ASSERT_EQUAL(send(1, HOST_SITE, 0, 4), MW_FROM_HOST);
    CHECK_NEAR(total(MW_N_HOST_READ_BYTES), 256, 0);
    CHECK_NEAR(total(MW_N_L2_LOOKUPS), 0, 0);
}

static void lines_of_other_sizes_move_the_same_bytes(void)
{
    static const char *const settings[] = {"l2.line_bytes=64", "l2.line_bytes=256", "l1.line_bytes=64",
                                           "l1.bytes=0 l2.bytes=0"};
    for (size_t k = 0; k < 4; k++) {
        build(settings[k]);
        send(0, LOAD_SITE, 128, 4);
        send(0, STORE_SITE, 4096 + 128, 4);
        CHECK_NEAR(total(MW_N_DRAM_READ_BYTES), 128, 0);
        CHECK_NEAR(total(MW_N_DRAM_WRITE_BYTES), 128, 0);
        CHECK_NEAR(total(MW_N_SERVED + MW_FROM_DRAM), 8, 0);
    }
}

const mw_test mw_tests[] = {
    TEST(the_least_recent_line_goes),
    TEST(any_number_of_sets_is_filled_evenly),
    TEST(each_level_serves_in_turn),
    TEST(a_hit_on_a_miss_still_waits),
    TEST(a_load_can_ask_to_pass_the_l1_by),
    TEST(a_cluster_cache_serves_only_its_sms),
    TEST(scalar_loads_have_a_cache_of_their_own),
    TEST(private_partitions_serve_their_own_groups),
    TEST(partitions_keep_copies_until_written),
    TEST(a_partial_write_is_also_a_read),
    TEST(close_stores_merge_before_the_l2),
    TEST(other_warps_crowd_out_a_wide_store),
    TEST(a_line_filled_in_many_pieces_is_sent_in_many),
    TEST(so_are_runs_that_start_at_loaded_offsets),
    TEST(the_crossbar_carries_headers_and_written_sectors),
    TEST(sms_in_step_conflict_over_a_sector),
    TEST(a_line_cleaned_early_is_written_twice),
    TEST(an_open_row_needs_no_activation),
    TEST(only_whole_lines_share_a_write_back),
    TEST(a_stride_camps_on_one_channel_unless_hashed),
    TEST(lost_bytes_are_noticed),
    TEST(an_old_fill_never_seems_to_be_on_its_way),
    TEST(pages_beyond_the_tlb_are_walked),
    TEST(host_memory_passes_the_l2_by),
    TEST(lines_of_other_sizes_move_the_same_bytes),
    {0},
};
