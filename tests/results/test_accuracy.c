/* The error statistics, against values worked out on paper. */
#include "results/accuracy.h"
#include "tests/support/suite.h"

#include <math.h>

static void four_points_give_the_textbook_values(void)
{
    /* Errors of +10%, -20%, +50% and 0. The middle two swap ranks. */
    const double predicted[] = {1.1, 3.2, 4.5, 8}, observed[] = {1, 4, 3, 8};
    mw_accuracy accuracy;
    REQUIRE(mw_accuracy_of(predicted, observed, 4, &accuracy, &test_error));
    CU_ASSERT_EQUAL(accuracy.points, 4);
    CHECK_NEAR(accuracy.mean_error, 0.2, 1e-12);
    CHECK_NEAR(accuracy.worst_error, 0.5, 1e-12);
    CHECK_NEAR(accuracy.bias, 0.1, 1e-12);
    CHECK_NEAR(accuracy.share_within_20, 0.75, 1e-12);
    CHECK_NEAR(accuracy.rank_correlation, 1 - 6.0 * 2 / (4 * 15), 1e-12);
    /* The standard deviation is sqrt(0.14 / 3), and t is 3.1824 for three degrees of freedom. */
    CHECK_NEAR(accuracy.mean_error_high, 0.2 + 3.1824 * sqrt(0.14 / 3) / 2, 1e-4);
    CU_ASSERT_EQUAL(accuracy.mean_error_low, 0);
}

static void pairs_without_both_times_are_left_out(void)
{
    const double predicted[] = {NAN, 3, 1, 1}, observed[] = {1, 2, 0, INFINITY};
    mw_accuracy accuracy;
    REQUIRE(mw_accuracy_of(predicted, observed, 4, &accuracy, &test_error));
    CU_ASSERT_EQUAL(accuracy.points, 1);
    CHECK_NEAR(accuracy.mean_error, 0.5, 1e-12);
    CU_ASSERT(isnan(accuracy.rank_correlation) && isnan(accuracy.mean_error_low));
    REQUIRE(mw_accuracy_of(predicted, observed, 1, &accuracy, &test_error));
    CU_ASSERT(accuracy.points == 0 && isnan(accuracy.mean_error));
}

static void the_summary_keeps_profiles_and_cases_apart(void)
{
    const char *path = test_file("results.csv", "case,params,profile,predicted_seconds,observed_seconds\n"
                                                "a,n=1,fast,1,2\n"
                                                "b,n=1,fast,2,2\n"
                                                "a,n=1,slow,6,2\n"
                                                "a,n=2,fast,,2\n");
    mw_results *results = mw_results_open(path, NULL, &test_error);
    REQUIRE(results);
    mw_table *summary = mw_accuracy_summary(results, &test_error);
    REQUIRE(summary && mw_table_rows(summary) == 5);
    const struct {
        const char *case_name, *profile;
        double mean_error;
    } expected[] = {
        {"", "fast", 0.25}, {"", "slow", 2}, {"a", "fast", 0.5}, {"a", "slow", 2}, {"b", "fast", 0}};
    for (size_t row = 0; row < 5; row++) {
        CU_ASSERT_STRING_EQUAL(mw_table_text(summary, row, "case"), expected[row].case_name);
        CU_ASSERT_STRING_EQUAL(mw_table_text(summary, row, "profile"), expected[row].profile);
        CU_ASSERT_EQUAL(mw_table_number_or_nan(summary, row, "mean_error"), expected[row].mean_error);
    }
    mw_table_free(summary);
    mw_results_free(results);
}

const mw_test mw_tests[] = {TEST(four_points_give_the_textbook_values),
                            TEST(pairs_without_both_times_are_left_out),
                            TEST(the_summary_keeps_profiles_and_cases_apart),
                            {0}};
