/* The PTX that a measurement leaves in the journal, and the predictions that are made from it. */
#include "base/json.h"
#include "engine/batch/plan.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static mw_journal *journal_in(const char *name)
{
    char folder[600];
    snprintf(folder, sizeof folder, "%s/%s", test_directory(), name);
    mw_journal *journal = mw_journal_open(folder, &test_error);
    REQUIRE(journal);
    return journal;
}

static void a_merged_journal_gives_each_row_its_code_and_a_key_for_it(void)
{
    static const char *const texts[] = {".entry a", ".entry a", ".entry b", ""};
    mw_journal *journal = journal_in("shard");
    mw_planned_row rows[4];
    for (size_t k = 0; k < 4; k++) {
        rows[k] = (mw_planned_row){.measurement_key = k + 1, .prediction_key = 99};
        json_t *record = json_pack("{s:s}", "driver_ptx", texts[k]);
        REQUIRE(mw_file_driver_code(journal, record, &test_error) &&
                mw_journal_add(journal, k + 1, record, &test_error));
        CU_ASSERT_STRING_EQUAL(mw_json_text(record, "driver_ptx"), "");
        json_decref(record);
    }
    mw_journal_close(journal);

    char shard[600];
    snprintf(shard, sizeof shard, "%s/shard", test_directory());
    journal = journal_in("merged");
    REQUIRE(mw_journal_import(journal, shard, &test_error));
    const mw_plan plan = {.rows = rows, .count = 4};
    mw_plan_take_driver_code(&plan, journal);
    const uint64_t key = rows[0].prediction_key;
    mw_plan_take_driver_code(&plan, journal);
    REQUIRE(rows[0].driver_ptx && rows[2].driver_ptx);
    CU_ASSERT(strcmp(rows[0].driver_ptx, texts[0]) == 0 && strcmp(rows[2].driver_ptx, texts[2]) == 0);
    CU_ASSERT(rows[1].driver_ptx == rows[0].driver_ptx && !rows[3].driver_ptx);
    CU_ASSERT(key != 99 && rows[0].prediction_key == key && rows[1].prediction_key == key);
    CU_ASSERT(rows[2].prediction_key != key && rows[3].prediction_key == 99);
    mw_journal_close(journal);
}

const mw_test mw_tests[] = {TEST(a_merged_journal_gives_each_row_its_code_and_a_key_for_it), {0}};
