/* Private memory on the paper device: 4 SMs of 8 warps, each with 32 KiB of L1, and 1 MiB of L2. */
#include "base/alloc.h"
#include "model/memory/hierarchy.h"
#include "model/sampling/traffic.h"
#include "tests/support/paper_device.h"
#include "tests/support/suite.h"

#include <string.h>

enum { READ, WRITE, WIDE_READ, BYTE_WRITE };
static const mw_site frame_sites[] = {
    [READ] = {.access = MW_LOAD, .space = MW_PRIVATE, .width_bytes = 4, .result_used = true, .buffer = -1},
    [WRITE] = {.access = MW_STORE, .space = MW_PRIVATE, .width_bytes = 4, .buffer = -1},
    [WIDE_READ] =
        {.access = MW_LOAD, .space = MW_PRIVATE, .width_bytes = 16, .result_used = true, .buffer = -1},
    [BYTE_WRITE] = {.access = MW_STORE, .space = MW_PRIVATE, .width_bytes = 1, .buffer = -1}};

static mw_profile *profile;
static scripted_workload work;
static mw_hierarchy *memory;
static mw_counts counts[MW_COUNT(frame_sites)]; /* of the latest request */
static unsigned words;

/* Each work-item fills its array, and reads it back. */
static void fill_and_read(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    (void)group, (void)warp;
    if (step < 2 * words)
        *event = (mw_event){.site = step < words ? WRITE : READ,
                            .mask = UINT32_MAX,
                            .is_affine = true,
                            .address[0] = UINT64_C(4) * (step % words)};
}

static void build(const char *settings, uint64_t private_bytes, uint64_t groups)
{
    mw_hierarchy_free(memory);
    mw_profile_free(profile);
    profile = paper_profile(settings);
    work = scripted(fill_and_read, groups, 2);
    work.workload.sites = frame_sites;
    work.workload.site_count = MW_COUNT(frame_sites);
    work.workload.private_bytes = private_bytes;
    memory = mw_hierarchy_new(mw_profile_hardware(profile), &work.workload,
                              mw_profile_get(profile, "l1.bytes"), &test_error);
    REQUIRE(memory);
}

static mw_source send(size_t frame, uint32_t site, uint64_t offset, int64_t stride)
{
    memset(counts, 0, sizeof counts);
    memory->frame = frame;
    const mw_event request = strided_request(site, offset, stride);
    const mw_source wait = access_memory(memory, 0, &request, counts).wait;
    mw_l2_end_round(&memory->l2);
    return wait;
}

static void lanes_are_interleaved_by_words(void)
{
    build("", 256, 1);
    send(0, READ, 8, 0);
    CU_ASSERT(counts[READ].n[MW_N_SECTORS] == 4 && counts[READ].n[MW_N_L1_WAVEFRONTS] == 1);
    send(1, READ, 0, 4); /* 32 lines, whose tags go four at a time */
    CU_ASSERT(counts[READ].n[MW_N_SECTORS] == 32 && counts[READ].n[MW_N_L1_WAVEFRONTS] == 8);
    send(0, WIDE_READ, 0, 0); /* its third word was read before */
    CU_ASSERT(counts[WIDE_READ].n[MW_N_SECTORS] == 16 && counts[WIDE_READ].n[MW_N_PORT_REQUESTS] == 3);
    send(0, BYTE_WRITE, 65, 0);
    CHECK_NEAR(counts[BYTE_WRITE].n[MW_N_L2_PARTIAL_SECTORS], 4, 0);
}

static void every_store_reaches_the_l2_and_stays_in_the_l1(void)
{
    build("l1.store_lines=16", 256, 1);
    for (int again = 0; again < 2; again++) {
        send(0, WRITE, 252, 0);
        CHECK_NEAR(counts[WRITE].n[MW_N_L2_WRITE_SECTORS], 4, 0);
    }
    CU_ASSERT_EQUAL(send(0, READ, 252, 0), MW_FROM_L1);
    CU_ASSERT_EQUAL(send(1, READ, 252, 0), MW_FROM_DRAM);
    build("l1.bytes=0", 256, 1);
    send(0, WRITE, 0, 0);
    CU_ASSERT_EQUAL(send(0, READ, 0, 0), MW_FROM_L2);
}

static void frames_of_unknown_size_do_not_overlap(void)
{
    static const uint64_t sizes[] = {0, 16 << 20};
    for (size_t k = 0; k < MW_COUNT(sizes); k++) {
        build("", sizes[k], 1);
        for (size_t frame = 0; frame < 8448; frame++)
            REQUIRE(send(frame, READ, 0xfffc00, 0) == MW_FROM_DRAM);
    }
}

/* The share of the sectors read that came from this source, and of those written that went to DRAM. */
static void check_launch(unsigned array_words, uint64_t groups, mw_source source, double written_share)
{
    words = array_words;
    build("", UINT64_C(4) * words, groups);
    mw_traffic traffic;
    REQUIRE(mw_simulate(&work.workload, mw_profile_hardware(profile), &(mw_predict_options){0}, &traffic,
                        &test_error));
    const double sectors = 2.0 * (double)groups * words * 4;
    CHECK_NEAR(traffic.sites[READ].n[MW_N_SERVED + source], sectors, 0.01);
    CHECK_NEAR(traffic.all.total.n[MW_N_L2_WRITE_SECTORS], sectors, 1e-9);
    CHECK_NEAR(traffic.all.total.n[MW_N_DRAM_WRITE_BYTES], written_share * sectors * 32, 0.01);
    mw_traffic_release(&traffic);
}

static void later_warps_reuse_the_frames_whether_sampled_or_not(void)
{
    static const uint64_t groups[] = {64, 1 << 20};
    for (size_t k = 0; k < MW_COUNT(groups); k++) {
        check_launch(16, groups[k], MW_FROM_L1, 0);     /* 16 KiB in an SM */
        check_launch(2048, groups[k], MW_FROM_DRAM, 1); /* 8 MiB in all */
    }
}

const mw_test mw_tests[] = {
    TEST(lanes_are_interleaved_by_words),
    TEST(every_store_reaches_the_l2_and_stays_in_the_l1),
    TEST(frames_of_unknown_size_do_not_overlap),
    TEST(later_warps_reuse_the_frames_whether_sampled_or_not),
    {0},
};
