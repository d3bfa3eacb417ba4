/* A measured folder, in each format of the journal, is resumed without its device. */
#include "base/alloc.h"
#include "base/json.h"
#include "engine/batch/batch.h"
#include "results/journal.h"
#include "results/results.h"
#include "tests/support/suite.h"

static void ignore_progress(void *context, const mw_batch_progress *progress)
{
    (void)context, (void)progress;
}

/* A point that has to be measured fails, since there is no such device. */
static mw_batch_outcome resume(const char *sample, const char *folder, const char *setting)
{
    json_t *manifest;
    REQUIRE(mw_manifest_read(sample, &manifest, &test_error) && manifest);
    const json_t *device = json_array_get(json_object_get(manifest, "devices"), 0);
    const char *inputs[] = {"tests/data/batch/strided.ini", "tests/data/traces/strided.csv"};
    const mw_points_request request = {inputs, MW_COUNT(inputs), &setting, setting != NULL, .profiles = NULL};
    mw_target target = {mw_points_open(&request, &test_error), MW_OBSERVE_MEASURED, "no such device",
                        .device_name = mw_json_text(device, "name")};
    REQUIRE(target.points);
    snprintf(target.device.driver, sizeof target.device.driver, "%s", mw_json_text(device, "driver"));
    const mw_batch batch = {.directory = folder,
                            .targets = &target,
                            .target_count = 1,
                            .shard = 1,
                            .shard_count = 1,
                            .measure_timeout_seconds = 1e9,
                            .command = (char *[]){NULL},
                            .progress = ignore_progress};
    mw_batch_outcome outcome;
    REQUIRE(mw_batch_run(&batch, &outcome, &test_error));
    mw_points_close(target.points);
    json_decref(manifest);
    return outcome;
}

static void check_sample(int format)
{
    char sample[64], folder[600];
    snprintf(sample, sizeof sample, "tests/data/batch/format-%d-measured", format);
    snprintf(folder, sizeof folder, "%s/%d", test_directory(), format);
    mw_journal *journal = mw_journal_open(folder, &test_error);
    REQUIRE(journal && mw_journal_import(journal, sample, &test_error));
    mw_journal_close(journal);

    CU_ASSERT_EQUAL(resume(sample, folder, NULL).failed, 0);
    mw_results *before = mw_results_open(sample, NULL, &test_error),
               *after = mw_results_open(folder, NULL, &test_error);
    REQUIRE(before && after && after->all.count == before->all.count && after->all.count > 1);
    for (size_t k = 0; k < after->all.count; k++)
        CHECK_NEAR(after->all.rows[k].observed_seconds, before->all.rows[k].observed_seconds, 0);
    CU_ASSERT_EQUAL(resume(sample, folder, "n=2Ki").failed, before->all.count - 1);
    mw_results_free(before);
    mw_results_free(after);
}

static void measurements_are_kept_unless_the_work_changed(void)
{
    for (int format = 1; format <= MW_JOURNAL_FORMAT; format++)
        check_sample(format);
}

const mw_test mw_tests[] = {TEST(measurements_are_kept_unless_the_work_changed), {0}};
