/* A command's study: how it is set up, and how its failures are told. */
#include "cli/inputs.h"

#include "base/text.h"

#include <string.h>

const mw_option mw_option_timeout = {
    "timeout", 0, "SECONDS",
    "give up on a point after this long (default: 120, or 3600 to predict with --exact)"};

bool mw_cli_timeout(const mw_arguments *arguments, double *seconds, mw_error *error)
{
    const char *text = mw_argument(arguments, &mw_option_timeout);
    return !text || (mw_parse_number(text, seconds, error) && *seconds > 0) ||
           mw_fail_usage(error, "--timeout takes a number of seconds above zero, not '%s'", text);
}

bool mw_cli_study_open(const mw_arguments *arguments, bool needs_profile, mw_study *study, mw_error *error)
{
    *study = (mw_study){
        .analyse = mw_cli_analyse,
        .flags = mw_cli_exactness(arguments),
        .threads = arguments->jobs,
        .is_brief = arguments->format == MW_FORMAT_TABLE,
        .device = {mw_argument(arguments, &mw_option_device), true, MW_USUAL_TIMEOUT_SECONDS, stderr},
        .notes = stderr,
        .rows = arguments->table};
    return mw_cli_timeout(arguments, &study->device.timeout_seconds, error) &&
           (study->failures = mw_table_new(error)) &&
           (study->points = mw_cli_points(arguments, needs_profile, error));
}

void mw_cli_study_close(mw_study *study)
{
    mw_table_free(study->failures);
    mw_points_close((mw_points *)study->points);
}

/* A reason may be a compiler's whole message, so one that the previous point had is not repeated. */
void mw_cli_list_failures(const mw_study *study, const char *prefix)
{
    const mw_table *failures = study->failures;
    for (size_t row = 0; row < mw_table_rows(failures); row++) {
        const char *reason = mw_table_text(failures, row, "reason");
        const bool is_same = row > 0 && strcmp(reason, mw_table_text(failures, row - 1, "reason")) == 0;
        fputs(prefix, stderr);
        mw_write_point_name(failures, row, stderr);
        if (mw_points_profile_count(study->points) > 1)
            fprintf(stderr, " on %s", mw_table_text(failures, row, "profile"));
        fprintf(stderr, ": %s\n", is_same ? "likewise" : reason);
    }
}

bool mw_cli_study_verdict(const mw_study *study, mw_error *error)
{
    const size_t failed = mw_table_rows(study->failures), count = mw_points_count(study->points);
    if (failed == 0)
        return true;
    bool is_one_fault = mw_table_rows(study->rows) == 0;
    for (size_t row = 1; row < failed; row++)
        is_one_fault &= strcmp(mw_table_text(study->failures, row, "reason"),
                               mw_table_text(study->failures, 0, "reason")) == 0;
    if (is_one_fault) {
        *error = study->first_failure;
        return false;
    }
    fflush(stdout);
    mw_cli_list_failures(study, "memwall: ");
    return mw_fail(error, "%zu of %zu points failed", failed, count);
}

bool mw_cli_study_finish(const mw_arguments *arguments, const mw_study *study, mw_error *error)
{
    const bool has_none = mw_table_rows(study->rows) == 0 && mw_table_rows(study->failures) > 0;
    return (has_none || mw_print_table(arguments, error)) && mw_cli_study_verdict(study, error);
}
