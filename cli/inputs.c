#include "cli/inputs.h"

#include "base/clock.h"
#include "cli/activity.h"
#include "cli/progress.h"

#include <stdlib.h>

const mw_option mw_option_global = {"global", 0, "SIZES",
                                    "for a kernel: work-items, such as 1Mi or 1024,1024"};
const mw_option mw_option_local = {"local", 0, "SIZES", "for a kernel: a work-group's size"};
const mw_option mw_option_grid = {"grid", 0, "SIZES", "for a kernel: blocks, instead of --global"};
const mw_option mw_option_block = {"block", 0, "SIZES",
                                   "for a kernel: a block's threads, instead of --local"};
const mw_option mw_option_shared = {"shared", 0, "BYTES",
                                    "for a CUDA kernel: a block's dynamic shared memory"};
const mw_option mw_option_arg = {"arg", 0, "NAME=VALUE", "for a kernel: an argument, such as 'a=float[1Mi]'"};
const mw_option mw_option_entry = {"entry", 0, "KERNEL", "for a kernel: which of the file's kernels"};
const mw_option mw_option_build = {"options", 0, "TEXT", "for a kernel: options for the compiler"};
const mw_option mw_option_where = {"where", 0, "EXPRESSION", "leave out the points at which this is false"};

mw_points *mw_cli_points(const mw_arguments *arguments, bool needs_profile, mw_error *error)
{
    if (needs_profile && !mw_argument(arguments, &mw_option_profile)) {
        mw_error_set(error, true, "name the hardware to model with --profile; 'memwall profiles' lists them");
        return NULL;
    }
    mw_points_request request = {.inputs = arguments->inputs, .input_count = arguments->input_count};
    const char **settings = mw_argument_list(arguments, &mw_option_set, &request.setting_count, error);
    const char **profiles = mw_argument_list(arguments, &mw_option_profile, &request.profile_count, error);
    mw_case_flags flags = {.entry = mw_argument(arguments, &mw_option_entry),
                           .options = mw_argument(arguments, &mw_option_build),
                           .global = mw_argument(arguments, &mw_option_global),
                           .local = mw_argument(arguments, &mw_option_local),
                           .grid = mw_argument(arguments, &mw_option_grid),
                           .block = mw_argument(arguments, &mw_option_block),
                           .shared = mw_argument(arguments, &mw_option_shared)};
    const char **args = mw_argument_list(arguments, &mw_option_arg, &flags.arg_count, error);
    const char **constraints =
        mw_argument_list(arguments, &mw_option_where, &request.constraint_count, error);
    flags.args = args;
    request.constraints = constraints;
    request.settings = settings;
    request.profiles = profiles;
    const bool has_sizes = flags.global || flags.local || flags.grid || flags.block || flags.shared;
    request.flags = has_sizes || flags.entry || flags.options || flags.arg_count ? &flags : NULL;
    mw_points *points = settings && profiles && args && constraints ? mw_points_open(&request, error) : NULL;
    free(settings);
    free(profiles);
    free(args);
    free(constraints);
    return points;
}

static void report_activity(void *activity, const char *doing, double share)
{
    mw_activity_report(activity, mw_clock_seconds(), doing, share);
}

mw_point *mw_cli_analyse(const mw_points *points, size_t index, unsigned flags, mw_error *error)
{
    mw_activity activity = {
        .out = stderr, .columns = mw_terminal_columns(), .start_seconds = mw_clock_seconds()};
    mw_point *point = mw_points_get(points, index, error);
    if (!point)
        return NULL;
    activity.name = mw_label_of("%s%s%s on %s", point->case_name, *point->label ? " " : "", point->label,
                                mw_profile_name(point->profile));
    point->listener = (mw_listener){report_activity, &activity};
    const bool ok = mw_point_analyse(point, NULL, flags, error);
    point->listener = (mw_listener){0};
    mw_activity_end(&activity);
    if (ok)
        return point;
    mw_point_free(point);
    return NULL;
}
