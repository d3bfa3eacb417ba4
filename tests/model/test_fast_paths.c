/* Each fast part of the memory model against the plainest code that does its job, on random input. */
#include "model/memory/hierarchy.h"
#include "tests/support/paper_device.h"
#include "tests/support/suite.h"

#include <string.h>

static uint32_t random_below(uint64_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static uint32_t place_by_division(uint32_t count, uint32_t item)
{
    const uint64_t start = (uint64_t)mw_scramble(item / count) * count >> 32;
    return (uint32_t)((item % count + start) % count);
}

static void indices_agree_with_division(void)
{
    static const uint32_t counts[] = {1, 2, 3, 4, 80, 127, 12800, 1000003, 1U << 30};
    enum { ITEMS = 1003, SHIFT = 7 };
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        uint64_t addresses[ITEMS] = {0, (uint64_t)UINT32_MAX << SHIFT, (uint64_t)counts[k] << SHIFT};
        for (size_t item = 3; item < ITEMS; item++)
            addresses[item] = (uint64_t)random_below(UINT32_MAX) << item % 12;
        uint32_t together[ITEMS];
        mw_index_all(mw_interleave_of(counts[k]), addresses, SHIFT, ITEMS, together);
        for (size_t item = 0; item < ITEMS; item++) {
            const uint32_t line = (uint32_t)(addresses[item] >> SHIFT);
            CU_ASSERT_EQUAL(together[item], place_by_division(counts[k], line));
            CU_ASSERT_EQUAL(mw_index(mw_interleave_of(counts[k]), line), together[item]);
        }
    }
}

/* Moves the line to the front of a list, newest first. Returns whether it was in the list. */
static bool touch_list(uint32_t *list, unsigned ways, uint32_t line)
{
    unsigned at = 0;
    while (at < ways - 1 && list[at] != line)
        at++;
    const bool hits = list[at] == line;
    memmove(list + 1, list, at * sizeof *list);
    list[0] = line;
    return hits;
}

static void caches_agree_with_lists(void)
{
    enum { SETS = 5 };
    for (unsigned ways = 1; ways <= MW_MAX_WAYS; ways++) {
        uint32_t lists[SETS][MW_MAX_WAYS];
        memset(lists, 0xff, sizeof lists);
        mw_cache cache;
        REQUIRE(mw_cache_init(&cache, SETS * ways, ways, &test_error));
        for (int step = 0; step < 2000; step++) {
            const uint32_t line = random_below(2 * (uint64_t)SETS * ways);
            const bool hits = touch_list(lists[place_by_division(SETS, line)], ways, line);
            const mw_line found = mw_cache_touch(&cache, line);
            CU_ASSERT(found.missed == !hits && found.set->valid[found.way] == hits);
            CU_ASSERT_EQUAL(mw_fill_source(found), hits ? line % MW_SOURCE_COUNT : 0);
            found.set->valid[found.way] = 1;
            mw_note_fill(found, line % MW_SOURCE_COUNT, 0);
        }
        mw_cache_release(&cache);
    }
}

/* For sectors of 32 bytes. */
static void coalesce_by_byte(unsigned line_bytes, const mw_site *site, const mw_event *request,
                             mw_transactions *out)
{
    out->count = out->sectors = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        for (unsigned byte = 0; request->mask >> lane & 1 && byte < site->width_bytes; byte++) {
            const uint64_t address = mw_lane_address(request, lane) + byte, offset = address % line_bytes;
            mw_transaction *line = out->lines;
            while (line < out->lines + out->count && line->address != address - offset)
                line++;
            if (line == out->lines + out->count)
                out->lines[out->count++] = (mw_transaction){.address = address - offset};
            out->sectors += !(line->sectors >> offset / 32 & 1);
            line->sectors |= 1U << offset / 32;
            line->written[offset / 32] |= site->access == MW_STORE ? 1U << offset % 32 : 0;
        }
}

/* Contiguous, strided or scattered, and often not aligned. */
static mw_event random_request(unsigned width, uint64_t spread_bytes)
{
    const uint64_t base = 65536 + random_below(512) * (random_below(2) ? width : 1);
    mw_event request = strided_request(LOAD_SITE, base, 0);
    request.mask = random_below(2) ? random_below(UINT32_MAX) | 1 : UINT32_MAX >> random_below(31) & ~1U;
    request.is_affine = random_below(2);
    request.stride = ((int64_t)random_below(random_below(2) ? 4 : 70) - 1) * width;
    for (unsigned lane = 0; !request.is_affine && lane < 32; lane++)
        request.address[lane] = base + random_below(spread_bytes);
    return request;
}

static void coalescing_agrees_with_single_bytes(void)
{
    static mw_transactions fast, plain;
    for (unsigned trial = 0; trial < 3000; trial++) {
        const mw_coalescer coalescer = {.lanes = 32, .line_shift = 5 + random_below(4), .sector_shift = 5};
        const mw_site site = {.access = trial % 2 ? MW_LOAD : MW_STORE, .width_bytes = 1U << random_below(8)};
        const mw_event request = random_request(site.width_bytes, UINT64_C(64) << random_below(12));
        mw_coalesce(&coalescer, &site, &request, &fast);
        coalesce_by_byte(1U << coalescer.line_shift, &site, &request, &plain);
        REQUIRE(fast.count == plain.count && fast.sectors == plain.sectors);
        CU_ASSERT(memcmp(fast.lines, plain.lines, plain.count * sizeof *plain.lines) == 0);
    }
}

static void remembered_passes_agree_with_counted_ones(void)
{
    mw_profile *profile = paper_profile("");
    const scripted_workload work = scripted(NULL, 1, 1);
    mw_hierarchy *memory = mw_hierarchy_new(mw_profile_hardware(profile), &work.workload, 0, &test_error);
    REQUIRE(memory);
    mw_counts sites[SCRIPTED_SITES] = {0};
    mw_event request = strided_request(LOCAL_SITE, 0, 0);
    request.is_affine = true;
    for (unsigned trial = 0; trial < 5000; trial++) {
        request.address[0] = random_below(4096);
        request.stride = random_below(8) ? request.stride : random_below(70);
        request.mask = random_below(8) ? request.mask : random_below(UINT32_MAX) | 1;
        CU_ASSERT_EQUAL(
            access_memory(memory, 0, &request, sites).wavefronts,
            mw_data_wavefronts(&memory->router.banks, &work.workload.sites[LOCAL_SITE], &request));
    }
    mw_hierarchy_free(memory);
    mw_profile_free(profile);
}

/* Sends a request of 32 lines whole, or a lane at a time. Returns its longest wait. */
static mw_source send(mw_hierarchy *memory, unsigned sm, mw_event request, bool whole, mw_counts *sites)
{
    mw_source wait = MW_FROM_L1;
    for (unsigned lane = 0; lane < (whole ? 1 : 32); lane++) {
        request.mask = whole ? UINT32_MAX : 1U << lane;
        const mw_source source = access_memory(memory, sm, &request, sites).wait;
        wait = source > wait ? source : wait;
    }
    mw_hierarchy_flush_stores(memory, sm, sites);
    return wait;
}

static void compare_whole_with_single_lines(const char *settings)
{
    mw_profile *profile = paper_profile(settings);
    const scripted_workload work = scripted(NULL, 1, 1);
    mw_hierarchy *memory[2];
    mw_counts sites[2][SCRIPTED_SITES] = {0};
    for (int k = 0; k < 2; k++) {
        memory[k] = mw_hierarchy_new(mw_profile_hardware(profile), &work.workload,
                                     mw_profile_get(profile, "l1.bytes"), &test_error);
        REQUIRE(memory[k]);
    }
    memory[1]->l2.has_l1_lines = false; /* which takes it through the general path */
    for (unsigned step = 0; step < 600; step++) {
        const unsigned sm = random_below(4);
        const uint32_t site = random_below(3) ? LOAD_SITE : STORE_SITE + random_below(2);
        const mw_event request =
            strided_request(site, 32 * (uint64_t)random_below(256), 256 + 32 * (int64_t)random_below(8));
        CU_ASSERT_EQUAL(send(memory[0], sm, request, true, sites[0]),
                        send(memory[1], sm, request, false, sites[1]));
        for (int k = 0; k < 2 && step % 3 == 0; k++)
            mw_l2_end_round(&memory[k]->l2);
    }
    for (unsigned site = 0; site < SCRIPTED_SITES; site++)
        for (unsigned count = 0; count < sizeof(mw_counts) / sizeof(double); count++)
            if (count != MW_N_REQUESTS && count != MW_N_L1_WAVEFRONTS && count != MW_N_L1_SINGLES)
                CHECK_NEAR(sites[0][site].n[count], sites[1][site].n[count], 0);
    CU_ASSERT(sites[0][LOAD_SITE].n[MW_N_SERVED + MW_FROM_DRAM] > 0);
    mw_hierarchy_free(memory[0]);
    mw_hierarchy_free(memory[1]);
    mw_profile_free(profile);
}

/* In the smaller L1s, a request evicts its own lines. */
static void a_batch_of_lines_agrees_with_one_at_a_time(void)
{
    compare_whole_with_single_lines("");
    compare_whole_with_single_lines("l1.bytes=2Ki l2.bytes=16Ki l2.partitions=2 l2.cleans_early=1");
    compare_whole_with_single_lines("l1.bytes=4Ki l2.bytes=8Ki l2.line_bytes=256");
    compare_whole_with_single_lines("l1.bytes=2Ki cluster.bytes=8Ki cluster.units=2 l1.store_lines=16");
    compare_whole_with_single_lines("l1.bytes=0 l2.bytes=0");
}

const mw_test mw_tests[] = {
    TEST(indices_agree_with_division),
    TEST(caches_agree_with_lists),
    TEST(coalescing_agrees_with_single_bytes),
    TEST(remembered_passes_agree_with_counted_ones),
    TEST(a_batch_of_lines_agrees_with_one_at_a_time),
    {0},
};
