/* memwall launch: one launch of each point for a profiler that runs this program, such as Nsight Compute. */
#include "cli/inputs.h"

#include <stdint.h>

static bool launch_point(const mw_points *points, size_t index, mw_device *device, mw_table *table,
                         mw_error *error)
{
    mw_point *point = mw_points_get(points, index, error);
    const bool ok = point && mw_point_launch_for_profiler(point, device, error);
    if (ok) {
        mw_table_add_row(table);
        mw_table_set_text(table, "case", point->case_name);
        mw_table_set_text(table, "params", point->label);
    }
    mw_point_free(point);
    return ok;
}

/* The first failure ends it, since the rows are matched with the profiler's by their order. */
static bool run(const mw_arguments *arguments, mw_error *error)
{
    const char *choice = mw_argument(arguments, &mw_option_device),
               *path = mw_argument(arguments, &mw_option_output);
    mw_points *points = mw_cli_points(arguments, false, error);
    mw_device *device = points ? mw_device_open(choice, MW_RUNS_CUDA, error) : NULL;
    bool ok = device != NULL;
    for (size_t k = 0; ok && k < mw_points_count(points); k++)
        ok = launch_point(points, k, device, arguments->table, error);
    mw_device_close(device);
    mw_points_close(points);
    return ok && (path ? mw_table_save(arguments->table, arguments->format, path, error)
                       : mw_print_table(arguments, error));
}

MW_COMMAND(launch, "INPUT...", 1, SIZE_MAX, "launch each point once for a profiler, such as Nsight Compute",
           &mw_option_device, MW_INPUT_OPTIONS, &mw_option_format, &mw_option_output);
