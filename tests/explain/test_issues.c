/* Each issue, in a scripted workload on the paper device, and look-alikes that must not be taken for it. */
#include "explain/explain.h"
#include "tests/support/paper_device.h"
#include "tests/support/suite.h"

#include <string.h>

enum { WARPS = 4, GROUPS = 2048, ITEMS = 32 * WARPS * GROUPS, SECOND_LOAD_SITE = HOST_SITE, RUN = 16 };

typedef struct {
    mw_advice advice;
    double seconds;
    char text[2048];
} outcome;

/* A script keeps no state, so the same workload serves as its own copy. */
static mw_workload *open_again(const void *workload, mw_error *error)
{
    (void)error;
    return (mw_workload *)workload;
}

static outcome advise(scripted_workload kernel, uint64_t table_bytes, const char *settings)
{
    mw_workload *w = &kernel.workload;
    mw_site sites[SCRIPTED_SITES];
    memcpy(sites, w->sites, sizeof sites);
    sites[SECOND_LOAD_SITE] = sites[LOAD_SITE];
    sites[SECOND_LOAD_SITE].line = 5;
    w->sites = sites;
    w->buffers = &(mw_buffer){"table", 0, table_bytes, MW_IN_DEVICE};
    w->buffer_count = 1;

    mw_profile *profile = paper_profile(settings);
    mw_prediction prediction;
    mw_specimens specimens;
    outcome result = {0};
    REQUIRE(mw_predict(w, profile, &(mw_predict_options){0}, &prediction, &test_error));
    REQUIRE(mw_specimens_take(w, &specimens, &test_error));
    REQUIRE(
        mw_advise(&(mw_advice_request){w, &specimens, profile, &prediction, {0}, open_again, w, NULL, NULL},
                  &result.advice, &test_error));
    result.seconds = prediction.seconds;
    FILE *out = fmemopen(result.text, sizeof result.text - 1, "w");
    REQUIRE(out);
    mw_explain_fixes(w, &result.advice, &prediction, out);
    fclose(out);
    mw_specimens_free(&specimens);
    mw_prediction_free(&prediction);
    mw_profile_free(profile);
    return result;
}

static void check_says(const outcome *result, const char *words)
{
    if (!strstr(result->text, words))
        fprintf(stderr, "no '%s' in:\n%s", words, result->text);
    CU_ASSERT_PTR_NOT_NULL(strstr(result->text, words));
}

/* The gain of the best fix, which must be for this issue. */
static double best_gain(const outcome *result, mw_issue issue)
{
    check_says(result, mw_issue_name(issue) + 1); /* its first letter is a capital there */
    REQUIRE(result->advice.count > 0 && result->advice.fixes[0].issue == issue);
    return result->seconds / result->advice.fixes[0].seconds;
}

static bool has_issue(const outcome *result, mw_issue issue)
{
    for (size_t k = 0; k < result->advice.count; k++)
        if (result->advice.fixes[k].issue == issue)
            return true;
    return false;
}

static uint64_t first_item(uint64_t group, unsigned warp)
{
    return 32 * (group * WARPS + warp);
}

static uint64_t scramble(uint64_t number)
{
    number = (number + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return ((number ^ number >> 32) * UINT64_C(0xD6E8FEB86659FD93)) >> 32;
}

static void streaming(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < 4)
        *event = strided_request(LOAD_SITE, 4 * (first_item(group, warp) + (uint64_t)step * ITEMS), 4);
}

static void a_kernel_at_the_limit_is_told_so(void)
{
    const outcome result = advise(scripted(streaming, GROUPS, WARPS), 16 * ITEMS, "");
    CU_ASSERT_EQUAL(result.advice.count, 0);
    check_says(&result, "already at the hardware's limit");
}

static void every_eighth(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step == 0)
        *event = strided_request(LOAD_SITE, 32 * first_item(group, warp), 32);
}

/* With no L2 to hold the packed array, the bus carries an eighth of the bytes. */
static void a_stride(void)
{
    const outcome result =
        advise(scripted(every_eighth, GROUPS, WARPS), 32 * ITEMS, "l2.bytes=64Ki dram.peak_gbps=1");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_STRIDE), 8, 0.05);
    CU_ASSERT_EQUAL(result.advice.fixes[0].line, 1);
    check_says(&result, "32 B apart");
}

static void two_fields(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < 2)
        *event = strided_request(step ? SECOND_LOAD_SITE : LOAD_SITE,
                                 32 * first_item(group, warp) + 12 * step, 32);
}

static void an_array_of_structs(void)
{
    const outcome result =
        advise(scripted(two_fields, GROUPS, WARPS), 32 * ITEMS, "l2.bytes=64Ki dram.peak_gbps=1");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_STRUCTS), 32.0 / 8, 0.05);
    check_says(&result, "Split table into an array for each field");
}

static void own_chunk(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < RUN)
        *event = strided_request(LOAD_SITE, 4 * (RUN * first_item(group, warp) + step), 4 * RUN);
}

/* Runs start 13 to 19 elements apart, and the first 12 of each are read. */
static void uneven_chunk(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < 12)
        own_chunk(group, warp, step, event);
    for (unsigned lane = 0; lane < 32; lane++)
        event->address[lane] += 4 * (scramble(first_item(group, warp) + lane) % 4);
}

/* With no L1, a lane that comes back for its next word must ask the L2 again. */
#define NO_REUSE "l1.bytes=0 local.shares_l1=0 l2.bytes=64Ki l2.request_ns=50"

static void a_private_chunk_for_each_work_item(void)
{
    outcome result = advise(scripted(own_chunk, GROUPS / 8, WARPS), 4 * RUN * ITEMS / 8, NO_REUSE);
    CU_ASSERT(best_gain(&result, MW_ISSUE_CHUNKS) > 2);
    check_says(&result, "walks its own 64 B");

    result = advise(scripted(uneven_chunk, GROUPS / 8, WARPS), 4 * RUN * ITEMS / 8, NO_REUSE);
    CU_ASSERT(best_gain(&result, MW_ISSUE_CHUNKS) > 2);
    check_says(&result, "a run of its own length");
    CU_ASSERT_EQUAL(result.advice.scattered_share, 0);
}

static void scatter_lanes(uint32_t site, uint64_t item, uint64_t offset, mw_event *event)
{
    *event = strided_request(site, 0, 0);
    for (unsigned lane = 0; lane < 32; lane++)
        event->address[lane] = 4 * (scramble(item + lane) % (1 << 24)) + offset;
}

/* Each lane walks on from a random place, as in a hash table with linear probing. */
static void probes(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < 2)
        scatter_lanes(LOAD_SITE, first_item(group, warp), 4 * step, event);
}

static void random_reads_have_no_fix(void)
{
    const outcome result = advise(scripted(probes, GROUPS / 8, WARPS), (4 << 24) + 4, "");
    CU_ASSERT_EQUAL(result.advice.count, 0);
    CU_ASSERT_PTR_NULL(strstr(result.text, "hardware's limit"));
    check_says(&result, "Only 12% of what DRAM moves for table is used");
    check_says(&result, "Scattered accesses to table");
}

static void random_stores(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step == 0)
        scatter_lanes(STORE_SITE, first_item(group, warp), 0, event);
}

/* A whole sector is only written; a part of one is read as well. */
static void partial_writes(void)
{
    const outcome result =
        advise(scripted(random_stores, GROUPS / 4, WARPS), 4 << 24, "l2.bytes=64Ki l2.fetch_bytes=32");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_PARTIAL_WRITES), 2, 0.05);
    check_says(&result, "4 B of a 32 B sector");
    CU_ASSERT_EQUAL(result.advice.scattered_share, 0); /* it would say that nothing can be done */
}

static void shifted_stores(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    streaming(group, warp, step, event);
    event->site = STORE_SITE;
    for (unsigned lane = 0; lane < 32; lane++)
        event->address[lane] += 4;
}

static void stencil(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < 2)
        *event =
            strided_request(step ? SECOND_LOAD_SITE : LOAD_SITE, 4 * (first_item(group, warp) + step), 4);
}

/* Bound by the L2's slices, a request that straddles two lines costs twice. */
static void misalignment(void)
{
    outcome result = advise(scripted(shifted_stores, GROUPS, WARPS), 16 * ITEMS + 4, "l2.write_ns=1000");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_MISALIGNMENT), 2, 0.05);
    check_says(&result, "starts 4 B past a boundary of 128 B");

    result = advise(scripted(stencil, GROUPS, WARPS), 4 * ITEMS + 4, "");
    CU_ASSERT_FALSE(has_issue(&result, MW_ISSUE_MISALIGNMENT));
}

static void tile_column(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    (void)group;
    if (step < 8)
        *event = strided_request(LOCAL_SITE, 4 * (8 * warp + step), 128);
}

static void bank_conflicts(void)
{
    scripted_workload kernel = scripted(tile_column, GROUPS / 8, WARPS);
    kernel.workload.local_bytes = 32 * 128;
    outcome result = advise(kernel, 0, "local.wavefront_cycles=50");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_BANK_CONFLICTS), 32, 0.05);
    check_says(&result, "Pad tile from 32 to 33 elements a row");

    result = advise(kernel, 0, "local.wavefront_cycles=50 local.bytes=4Ki"); /* the padding would not fit */
    CHECK_NEAR(best_gain(&result, MW_ISSUE_BANK_CONFLICTS), 32, 0.05);
    check_says(&result, "#define SWIZZLE(i) ((i) ^ ((i) / 32 & 31))");
}

static void one_counter(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    (void)group, (void)warp;
    if (step == 0)
        *event = (mw_event){.kind = MW_REQUEST, .site = ATOMIC_SITE, .mask = UINT32_MAX, .is_affine = true};
}

static double gain_of(const outcome *result, mw_issue issue)
{
    for (size_t k = 0; k < result->advice.count; k++)
        if (result->advice.fixes[k].issue == issue)
            return result->seconds / result->advice.fixes[k].seconds;
    return 0;
}

/* Copies spread one slice's work over all eight, though not quite evenly. A group of four warps that adds up
 * its own makes a quarter of the requests. */
static void a_hot_address(void)
{
    const outcome result = advise(scripted(one_counter, GROUPS, WARPS), 4, "l2.atomic_ns=100");
    CU_ASSERT(gain_of(&result, MW_ISSUE_HOT_ADDRESS) > 3 && gain_of(&result, MW_ISSUE_HOT_ADDRESS) <= 8);
    CHECK_NEAR(gain_of(&result, MW_ISSUE_UNAGGREGATED_ATOMICS), WARPS, 0.25);
    check_says(&result, "Reduce within each group, and update table once for it");
}

static void long_loop(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step < 4096)
        *event = strided_request(LOAD_SITE, 4 * (first_item(group, warp) + (uint64_t)step * 32 * WARPS), 4);
    event->depth = step;
}

/* One group, where the device holds eight. */
static void too_little_parallelism(void)
{
    const outcome result =
        advise(scripted(long_loop, 1, WARPS), 4096 * 128 * WARPS, "dram.peak_gbps=1000 dram.activate_ns=0.1");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_LITTLE_PARALLELISM), 8, 0.1);
    check_says(&result, "the launch has 4 warps, and the device holds 32");
}

static void one_warp_groups(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    streaming(group / WARPS, (unsigned)(group % WARPS) + warp, step, event);
}

static void eight_warp_groups(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    streaming(2 * group + warp / WARPS, warp % WARPS, step, event);
}

static void too_small_a_group(void)
{
    const outcome result =
        advise(scripted(one_warp_groups, GROUPS * WARPS, 1), 16 * ITEMS, "dispatch.group_ns=10000");
    CHECK_NEAR(best_gain(&result, MW_ISSUE_SMALL_GROUPS), 8, 0.05);
    check_says(&result, "If the code allows any size, use work-groups of 256 instead of 32");
}

static void no_larger_group_for_a_kernel_with_barriers(void)
{
    scripted_workload kernel = scripted(one_warp_groups, GROUPS * WARPS, 1);
    kernel.workload.has_barriers = true;
    const outcome result = advise(kernel, 16 * ITEMS, "dispatch.group_ns=10000");
    CU_ASSERT_FALSE(has_issue(&result, MW_ISSUE_SMALL_GROUPS));
}

/* Each warp's line lies 1 KiB after the last one's, which is a multiple of all the channels. */
static void one_line_of_each_row(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step == 0)
        *event = strided_request(LOAD_SITE, 32 * first_item(group, warp), 4);
}

static void channel_camping(void)
{
    const char *channels = "l2.bytes=64Ki dram.peak_gbps=1 dram.channels=4 dram.interleave_bytes=256";
    char settings[128];
    snprintf(settings, sizeof settings, "%s dram.hashed=0", channels);
    outcome result = advise(scripted(one_line_of_each_row, GROUPS, WARPS), 32 * ITEMS, settings);
    CHECK_NEAR(best_gain(&result, MW_ISSUE_CHANNEL_CAMPING), 4, 0.15);
    check_says(&result, "Pad each row of table by 256 B");

    snprintf(settings, sizeof settings, "%s dram.hashed=1", channels);
    result = advise(scripted(one_line_of_each_row, GROUPS, WARPS), 32 * ITEMS, settings);
    CU_ASSERT_FALSE(has_issue(&result, MW_ISSUE_CHANNEL_CAMPING));
}

static void full_groups_that_wait_for_dispatch(void)
{
    const outcome result =
        advise(scripted(eight_warp_groups, GROUPS / 2, 2 * WARPS), 16 * ITEMS, "dispatch.group_ns=100000");
    check_says(&result, "launch fewer work-groups");
}

static void one_word(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step == 0)
        streaming(group, warp, step, event);
    event->depth = step;
}

static void one_word_and_much_arithmetic(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    one_word(group, warp, step, event);
    event->work[MW_PIPE_ISSUE] = step ? 10000 : 0;
}

/* Vectors of four quarter the number of waits, but not the arithmetic. */
static void narrow_accesses(void)
{
    const char *fast_dram = "l2.bytes=64Ki dram.peak_gbps=1000 dram.activate_ns=0.1 dram.latency_ns=3000";
    outcome result = advise(scripted(one_word, GROUPS, WARPS), 4 * ITEMS, fast_dram);
    CHECK_NEAR(best_gain(&result, MW_ISSUE_NARROW_ACCESSES), 4, 0.1);

    result = advise(scripted(one_word_and_much_arithmetic, GROUPS, WARPS), 4 * ITEMS, fast_dram);
    check_says(&result, "only fewer instructions would help");
}

const mw_test mw_tests[] = {TEST(a_kernel_at_the_limit_is_told_so),
                            TEST(a_stride),
                            TEST(an_array_of_structs),
                            TEST(a_private_chunk_for_each_work_item),
                            TEST(random_reads_have_no_fix),
                            TEST(partial_writes),
                            TEST(misalignment),
                            TEST(bank_conflicts),
                            TEST(a_hot_address),
                            TEST(too_little_parallelism),
                            TEST(too_small_a_group),
                            TEST(no_larger_group_for_a_kernel_with_barriers),
                            TEST(channel_camping),
                            TEST(full_groups_that_wait_for_dispatch),
                            TEST(narrow_accesses),
                            {0}};
