/* What is said of a prediction's interval, its stalls and its limiter. The predictions are made up. */
#include "explain/explain.h"
#include "tests/support/suite.h"

#include <string.h>

static char said[4096];

static FILE *open_page(void)
{
    memset(said, 0, sizeof said);
    FILE *out = fmemopen(said, sizeof said - 1, "w");
    REQUIRE(out);
    return out;
}

/* 1 ms, in which every byte that DRAM moves is useful. */
static mw_prediction limited_by(const char *limiter, double dram_share)
{
    return (mw_prediction){.seconds = 1e-3,
                           .low_seconds = 0.9e-3,
                           .high_seconds = 1.2e-3,
                           .useful_bytes = 1e9,
                           .dram_read_bytes = 1e9,
                           .peak_gbps = 1100,
                           .sustained_gbps = 1050,
                           .limiter = limiter,
                           .resources = {{"DRAM bandwidth", dram_share * 1e-3}, {"latency", 0.95e-3}},
                           .resource_count = 2};
}

static void explain(const mw_prediction *prediction, bool is_cuda)
{
    const mw_workload workload = {.is_cuda = is_cuda};
    const mw_advice advice = {.scattered_share = 0.9, .scattered_names = "x"};
    FILE *out = open_page();
    mw_explain_summary(&workload, prediction, out);
    mw_explain_stalls(&workload, prediction, out);
    mw_explain_fixes(&workload, &advice, prediction, out);
    fclose(out);
}

static void the_headline_has_the_interval(void)
{
    mw_prediction prediction = limited_by("DRAM bandwidth", 0.97);
    explain(&prediction, false);
    CU_ASSERT(strstr(said, "in 1.00 ms (90% interval: 900 µs to 1.20 ms).\n") && !strstr(said, "rough"));
    CU_ASSERT(strstr(said, "already at the hardware's limit") && !strstr(said, "stall"));
    prediction.high_seconds = 10.8e-3;
    explain(&prediction, false);
    CU_ASSERT(strstr(said, "spans a factor of 12,") && !strstr(said, "hardware's limit"));
}

static void waiting_is_never_the_limit_of_the_hardware(void)
{
    const mw_prediction predictions[] = {limited_by("latency", 0.9), limited_by("long tail", 0.9),
                                         limited_by("something new", 0.9), limited_by("DRAM bandwidth", 0.1)};
    for (size_t k = 0; k < sizeof predictions / sizeof *predictions; k++) {
        explain(&predictions[k], false);
        CU_ASSERT(!strstr(said, "hardware") && !strstr(said, "bus is full") && !strstr(said, "nan"));
    }
    CU_ASSERT_PTR_NOT_NULL(strstr(said, "Limited by DRAM bandwidth, for 10% of the time."));
    explain(&predictions[1], true);
    CU_ASSERT(strstr(said, "Limited by long tail.\nA few blocks") && strstr(said, "its longest blocks"));
}

static void stalls_are_listed_in_the_terms_of_the_kernel(void)
{
    static const mw_stall stalls[] = {{"waiting for DRAM", 0.5},   {"local memory", 0.2},
                                      {"barriers", 0.15},          {"atomics", 0.1},
                                      {"instruction issue", 0.03}, {"the L2", 0.02}};
    mw_prediction prediction = limited_by("latency", 0.5);
    memcpy(prediction.stalls, stalls, sizeof stalls);
    prediction.stall_count = 6;
    explain(&prediction, true);
    CU_ASSERT_PTR_NOT_NULL(strstr(
        said, "  waiting for DRAM 50%, shared memory 20%, barriers 15%, atomics 10%, other reasons 5%\n"));

    mw_table *table = mw_table_new(&test_error);
    REQUIRE(table);
    mw_table_add_row(table);
    prediction.stall_count = 2;
    mw_tabulate_interval_and_stalls(&prediction, table);
    CU_ASSERT_STRING_EQUAL(mw_table_text(table, 0, "stalls"), "waiting for DRAM=0.500; local memory=0.200");
    CHECK_NEAR(mw_table_number_or_nan(table, 0, "low_seconds"), 0.9e-3, 0);
    CHECK_NEAR(mw_table_number_or_nan(table, 0, "high_seconds"), 1.2e-3, 0);
    mw_table_free(table);
}

static void compare(const mw_prediction *a, const mw_prediction *b)
{
    FILE *out = open_page();
    mw_explain_difference(a, b, false, out);
    fclose(out);
}

static void a_comparison_says_when_intervals_overlap(void)
{
    const mw_prediction a = limited_by("latency", 0.5);
    mw_prediction b = a;
    b.seconds = 2e-3;
    b.low_seconds = 1.1e-3;
    b.high_seconds = 3e-3;
    compare(&a, &b);
    CU_ASSERT(strstr(said, "2.0 times faster. But their intervals overlap.") &&
              strstr(said, "1.10 to 3.00 ms"));
    b.low_seconds = 1.3e-3;
    compare(&a, &b);
    CU_ASSERT_PTR_NOT_NULL(strstr(said, "2.0 times faster.\n"));
}

const mw_test mw_tests[] = {TEST(the_headline_has_the_interval),
                            TEST(waiting_is_never_the_limit_of_the_hardware),
                            TEST(stalls_are_listed_in_the_terms_of_the_kernel),
                            TEST(a_comparison_says_when_intervals_overlap),
                            {0}};
