/* memwall measure: a row for each point, timed on a real device. */
#include "cli/inputs.h"

#include "base/text.h"
#include "engine/inputs/sources.h"

#include <math.h>
#include <stdint.h>

static void add_row(mw_table *table, const char *name, const char *label, const mw_measurement *time,
                    double useful_bytes, const mw_device *device)
{
    const double known_bytes = useful_bytes > 0 ? useful_bytes : NAN;
    mw_table_add_row(table);
    mw_table_set_text(table, "case", name);
    mw_table_set_text(table, "params", label);
    mw_table_set_number(table, "seconds", time->seconds);
    mw_table_set_number(table, "useful_bytes", known_bytes);
    mw_table_set_number(table, "gbps", known_bytes / time->seconds / 1e9);
    mw_table_set_number(table, "low_seconds", time->low_seconds);
    mw_table_set_number(table, "high_seconds", time->high_seconds);
    mw_table_set_number(table, "samples", time->samples ? (double)time->samples : NAN);
    mw_table_set_text(table, "noisy", time->noisy ? "yes" : time->samples ? "no" : "");
    mw_table_set_text(table, "device", mw_device_describe(device)->name);
}

/* Reports its own failure, since the other points go on. A captured launch that has no case keeps its row. */
static void measure_point(const mw_points *points, size_t index, mw_device *device, mw_table *table)
{
    mw_error error = {0};
    mw_measurement time;
    double useful_bytes;
    const mw_captured *captured = mw_points_captured(points, index);
    mw_point *point = mw_points_get(points, index, &error);
    const bool ok = point && mw_point_measure(point, device, &time, &useful_bytes, &error);

    fprintf(stderr, "[%zu/%zu] ", index + 1, mw_points_count(points));
    if (point)
        fprintf(stderr, "%s%s%s: ", point->case_name, *point->label ? " " : "", point->label);
    if (ok) {
        fprintf(stderr, "%s%s%s%s\n", mw_seconds_text(time.seconds).text, time.noisy ? " (noisy)" : "",
                *time.warning ? "; " : "", time.warning);
        add_row(table, point->case_name, point->label, &time, useful_bytes, device);
        if (point->trace)
            mw_table_set_number(table, "replay_seconds", point->replay_seconds);
        mw_cli_tabulate_captured(captured, "", false, table);
    } else if (captured && *captured->reason) {
        fprintf(stderr, "%s has no case: %s\n", captured->name, captured->reason);
        time = (mw_measurement){.seconds = NAN, .low_seconds = NAN, .high_seconds = NAN};
        add_row(table, captured->name, "", &time, 0, device);
        mw_cli_tabulate_captured(captured, captured->reason, false, table);
    } else {
        fprintf(stderr, "failed: %s\n", error.message);
    }
    mw_point_free(point);
}

static bool measure_all(const mw_arguments *arguments, const mw_points *points, mw_device *device,
                        mw_error *error)
{
    const mw_device_info *info = mw_device_describe(device);
    fprintf(stderr, "Measuring on %s%s\n", info->name, info->is_gpu ? "" : ", which is no GPU");

    const size_t count = mw_points_count(points);
    for (size_t k = 0; k < count; k++)
        measure_point(points, k, device, arguments->table);
    const size_t failed = count - mw_table_rows(arguments->table);
    const bool printed = failed == count || mw_print_table(arguments, error);
    return printed && (failed == 0 || mw_fail(error, "%zu of %zu points failed", failed, count));
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_points *points = mw_cli_points(arguments, false, error);
    const unsigned languages = mw_languages_of_inputs(arguments->inputs, arguments->input_count);
    mw_device *device =
        points ? mw_device_open(mw_argument(arguments, &mw_option_device), languages, error) : NULL;
    const bool ok = device && measure_all(arguments, points, device, error);
    mw_device_close(device);
    mw_points_close(points);
    return ok;
}

MW_COMMAND(measure, "INPUT...", 1, SIZE_MAX, "time each point on a real device", &mw_option_device,
           MW_INPUT_OPTIONS, &mw_option_format);
