/* memwall measure: a row for each point, timed on a real device. */
#include "cli/inputs.h"

/* Each failure was told as it happened. */
static bool report(const mw_arguments *arguments, const mw_study *study, mw_error *error)
{
    const size_t failed = mw_table_rows(study->failures), count = mw_points_count(study->points);
    return (failed == count || mw_print_table(arguments, error)) &&
           (failed == 0 || mw_fail(error, "%zu of %zu points failed", failed, count));
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_study study;
    const bool ok = mw_cli_study_open(arguments, false, &study, error) && mw_study_measure(&study, error) &&
                    report(arguments, &study, error);
    mw_cli_study_close(&study);
    return ok;
}

MW_COMMAND(measure, "INPUT...", 1, SIZE_MAX, "time each point on a real device", &mw_option_device,
           MW_INPUT_OPTIONS, &mw_option_timeout, &mw_option_format);
