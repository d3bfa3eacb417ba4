/* The built-in patterns open, and their points are the ones that were recorded. */
#include "base/embedded.h"
#include "base/table.h"
#include "case/case.h"
#include "tests/support/suite.h"

static void every_point_launches(void)
{
    size_t cases = 0;
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++) {
        char name[128];
        if (!mw_case_built_in_name(file->path, name, sizeof name))
            continue;
        mw_case *c = mw_case_open(name, &test_error);
        REQUIRE(c);
        CU_ASSERT(*mw_case_description(c));
        for (size_t point = 0; point < mw_case_point_count(c); point++) {
            mw_launch *launch = mw_case_launch(c, point, &test_error);
            REQUIRE(launch);
            CU_ASSERT_PTR_NULL(launch->include_directory);
            mw_launch_free(launch);
        }
        mw_case_free(c);
        cases++;
    }
    CU_ASSERT(cases >= 24);
}

static void labels_match_the_recorded_times(void)
{
    mw_table *recorded = mw_table_read_csv("experiments/results/h100/reference.csv",
                                           (const char *[]){"case", "params", NULL}, &test_error);
    REQUIRE(recorded);
    CU_ASSERT_EQUAL(mw_table_rows(recorded), 177);
    for (size_t row = 0; row < mw_table_rows(recorded);) {
        mw_case *c = mw_case_open(mw_table_text(recorded, row, "case"), &test_error);
        REQUIRE(c);
        for (size_t point = 0; point < mw_case_point_count(c); point++, row++) {
            mw_launch *launch = mw_case_launch(c, point, &test_error);
            REQUIRE(launch);
            CU_ASSERT_STRING_EQUAL(launch->case_name, mw_table_text(recorded, row, "case"));
            CU_ASSERT_STRING_EQUAL(launch->label, mw_table_text(recorded, row, "params"));
            mw_launch_free(launch);
        }
        mw_case_free(c);
    }
    mw_table_free(recorded);
}

const mw_test mw_tests[] = {TEST(every_point_launches), TEST(labels_match_the_recorded_times), {0}};
