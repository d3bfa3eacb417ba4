/* A request's passes through each vendor's L1. AMD's are those of gpu-benches' strides, in cycles. */
#include "model/memory/l1_passes.h"
#include "tests/support/suite.h"

/* Lanes come in rows of `row`, which are `pitch` bytes apart. */
static unsigned passes(const char *card, unsigned width, unsigned stride, unsigned row, uint64_t pitch)
{
    static mw_transactions lines;
    mw_profile *profile = mw_profile_open(card, &test_error);
    REQUIRE(profile);
    const mw_hardware *hardware = mw_profile_hardware(profile);
    const mw_site site = {.width_bytes = width};
    mw_event request = {.mask = UINT64_MAX >> (64 - (unsigned)hardware->compute.warp_lanes)};
    for (uint64_t lane = 0; lane < MW_MAX_LANES; lane++)
        request.address[lane] = lane % row * stride + lane / row * pitch;
    const mw_coalescer coalescer = mw_coalescer_for(hardware);
    const mw_l1_pipeline l1 = mw_l1_pipeline_for(hardware);
    mw_profile_free(profile);
    mw_coalesce(&coalescer, &site, &request, &lines);
    return mw_l1_passes(&l1, &site, &request, &lines, mw_data_wavefronts(&l1.banks, &site, &request));
}

static unsigned strided(const char *card, unsigned width, unsigned elements)
{
    return passes(card, width, width * elements, MW_MAX_LANES, 0);
}

static void nvidia_looks_up_four_tags_at_a_time(void)
{
    CU_ASSERT_EQUAL(strided("h100", 4, 3), 1);
    CU_ASSERT_EQUAL(strided("h100", 4, 33), 8);
}

static void cdna_takes_a_warp_in_quarters_only_if_its_quads_merge(void)
{
    CU_ASSERT_EQUAL(strided("mi210", 4, 0), 4);
    CU_ASSERT_EQUAL(strided("mi210", 4, 1), 4);
    CU_ASSERT_EQUAL(strided("mi210", 4, 3), 16);
    CU_ASSERT_EQUAL(strided("mi210", 8, 1), 16);
    CU_ASSERT_EQUAL(strided("mi210", 16, 1), 16);
}

static void cdna_waits_out_the_conflicts_of_each_pass(void)
{
    CU_ASSERT_EQUAL(strided("mi210", 4, 2), 32);
    CU_ASSERT_EQUAL(strided("mi210", 4, 4), 64);
    CU_ASSERT_EQUAL(strided("mi210", 8, 4), 32);
    CU_ASSERT_EQUAL(strided("mi210", 8, 9), 16);
    CU_ASSERT_EQUAL(strided("mi210", 8, 17), 32); /* in the tags alone */
    CU_ASSERT_EQUAL(passes("mi210", 4, 4, 8, 4098 * 4UL), 8);
}

static void rdna_pools_a_whole_warp(void)
{
    CU_ASSERT_EQUAL(strided("rx6900xt", 4, 1), 1);
    CU_ASSERT_EQUAL(strided("rx6900xt", 4, 3), 2);
    CU_ASSERT_EQUAL(strided("rx6900xt", 4, 8), 8);
    CU_ASSERT_EQUAL(strided("rx6900xt", 4, 17), 5);
    CU_ASSERT_EQUAL(passes("rx6900xt", 4, 4, 1, 4098 * 4UL), 16);
}

const mw_test mw_tests[] = {
    TEST(nvidia_looks_up_four_tags_at_a_time),
    TEST(cdna_takes_a_warp_in_quarters_only_if_its_quads_merge),
    TEST(cdna_waits_out_the_conflicts_of_each_pass),
    TEST(rdna_pools_a_whole_warp),
    {0},
};
