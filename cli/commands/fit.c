/* memwall fit: a profile's fitted values, from recorded times. */
#include "cli/inputs.h"

#include "base/files.h"
#include "engine/calibration/refit.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 4096 };

static const mw_option option_observed = {"observed", 0, "CSV", "the times: case, params and seconds"};
static const mw_option option_output = {"output", 'o', "FILE", "where to write the new profile"};

static bool save(const mw_profile *profile, const char *path, mw_error *error)
{
    char *text = mw_profile_text(profile, error);
    const bool ok = text && mw_write_file(path, text, strlen(text), error);
    free(text);
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    const char *observed = mw_argument(arguments, &option_observed),
               *path = mw_argument(arguments, &option_output);
    unsigned long long jobs = 0;
    mw_format_kind format;
    if (!observed)
        return mw_fail_usage(error, "name the times to fit with --observed");
    if (!mw_argument_integer(arguments, &mw_option_jobs, 1, MAX_JOBS, &jobs, error) ||
        !mw_argument_format(arguments, &format, error))
        return false;
    mw_points *points = mw_cli_points(arguments, true, error);
    mw_recorded *times = points ? mw_recorded_open(observed, error) : NULL;
    mw_profile *profile = times ? mw_profile_open(mw_argument(arguments, &mw_option_profile), error) : NULL;
    mw_table *changes = profile ? mw_table_new(error) : NULL;
    const bool ok = changes && mw_refit(points, times, (unsigned)jobs, profile, changes, error) &&
                    mw_table_write(changes, format, stdout, error) && (!path || save(profile, path, error));
    mw_table_free(changes);
    mw_profile_free(profile);
    mw_recorded_close(times);
    mw_points_close(points);
    return ok;
}

static const mw_option *const options[] = {&mw_option_profile,
                                           &option_observed,
                                           &option_output,
                                           MW_INPUT_OPTIONS,
                                           &mw_option_format,
                                           &mw_option_jobs,
                                           NULL};

const mw_command mw_command_fit = {
    .name = "fit",
    .inputs = "INPUT...",
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .summary = "fit the values that a profile marks as fitted to recorded times",
    .options = options,
    .run = run,
};
