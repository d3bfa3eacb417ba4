/* memwall launch: one launch of each point for a profiler that runs this program, such as Nsight Compute. */
#include "cli/inputs.h"

/* The rows are matched with the profiler's by their order. A point fails while it warms up, unseen by the
 * profiler, so it has a row in neither. */
static bool launch_all(mw_study *study, mw_error *error)
{
    mw_device *device = mw_device_open(study->device.choice, MW_RUNS_CUDA, error);
    bool ok = device != NULL;
    for (size_t k = 0; ok && k < mw_points_count(study->points); k++) {
        mw_error cause = {0};
        mw_point *point = mw_points_get(study->points, k, &cause);
        ok = point && mw_point_launch_for_profiler(point, device, &cause)
                 ? mw_study_start_row(study, k, study->rows, error)
                 : mw_study_record_failure(study, k, &cause, error);
        mw_point_free(point);
    }
    mw_device_close(device);
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    const char *path = mw_argument(arguments, &mw_option_output);
    mw_study study;
    bool ok = mw_cli_study_open(arguments, false, &study, error) && launch_all(&study, error);
    if (ok && path && mw_table_rows(study.rows) > 0)
        ok = mw_table_save(study.rows, arguments->format, path, error) && mw_cli_study_verdict(&study, error);
    else if (ok)
        ok = mw_cli_study_finish(arguments, &study, error);
    mw_cli_study_close(&study);
    return ok;
}

MW_COMMAND(launch, "INPUT...", 1, SIZE_MAX, "launch each point once for a profiler, such as Nsight Compute",
           &mw_option_device, MW_INPUT_OPTIONS, &mw_option_format, &mw_option_output);
