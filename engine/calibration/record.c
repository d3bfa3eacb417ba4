#include "engine/calibration/probes.h"

#include "base/alloc.h"

#include <math.h>
#include <string.h>

#define KIB 1024.0
#define MIB (KIB * KIB)

enum { FORMAT_VERSION = 1 };

static mw_probe_scale scale_for(const mw_device_info *info)
{
    /* A CPU's results mean little to the model, so it gets sizes that finish soon. */
    double large = info->is_gpu ? 2048 * MIB : 16 * MIB;
    while (large > 16 * MIB &&
           (large > (double)info->memory_bytes / 6 || large > (double)info->max_buffer_bytes / 1.5))
        large /= 2;
    /* GPUs have at least 48 KiB of L2 for each unit. */
    const double small = exp2(floor(log2(fmax(info->compute_units * 16 * KIB, 128 * KIB)))) * 3;
    return (mw_probe_scale){info->compute_units, large, small};
}

static void add_row(mw_table *times, const mw_launch *launch, const mw_measurement *result,
                    const mw_device_info *info, mw_probe_scale scale)
{
    mw_table_add_row(times);
    mw_table_set_text(times, "case", launch->case_name);
    mw_table_set_text(times, "params", launch->label);
    mw_table_set_number(times, "seconds", result->seconds);
    mw_table_set_number(times, "format", FORMAT_VERSION);
    mw_table_set_text(times, "device", info->name);
    mw_table_set_number(times, "is_gpu", info->is_gpu);
    mw_table_set_number(times, "units", scale.units);
    mw_table_set_number(times, "clock_mhz", info->clock_mhz);
    mw_table_set_number(times, "warp_lanes", info->warp_lanes);
    mw_table_set_number(times, "local_bytes", (double)info->local_bytes);
    mw_table_set_number(times, "large_bytes", scale.large_bytes);
    mw_table_set_number(times, "small_bytes", scale.small_bytes);
    mw_table_set_number(times, "group_items", (double)info->max_group_items);
}

mw_table *mw_calibration_measure(mw_device *device, const mw_calibration_progress *progress, mw_error *error)
{
    const mw_device_info *info = mw_device_describe(device);
    const mw_probe_scale scale = scale_for(info);
    mw_probes probes;
    if (!mw_probes_list(scale, &probes, error))
        return NULL;
    mw_table *times = mw_table_new(error);
    for (size_t k = 0; times && k < probes.count; k++) {
        const mw_launch *launch = probes.items[k].launch;
        mw_measurement result;
        if (mw_measure(device, launch, &result, error)) {
            add_row(times, launch, &result, info, scale);
        } else {
            mw_error_set(error, false, "left out %s %s: %s", launch->case_name, launch->label,
                         error->message);
            progress->note(error->message);
        }
        progress->advance("measuring", k + 1, probes.count);
    }
    if (times && mw_table_rows(times) < probes.count / 2) {
        mw_error_set(error, false, "%s ran only %zu of the %zu microbenchmarks", info->name,
                     mw_table_rows(times), probes.count);
        mw_table_free(times);
        times = NULL;
    }
    mw_probes_release(&probes);
    return times;
}

static const char *const columns[] = {"case",        "params",      "seconds",   "format",     "device",
                                      "is_gpu",      "units",       "clock_mhz", "warp_lanes", "local_bytes",
                                      "large_bytes", "small_bytes", NULL};

static bool check_record(const mw_table *times, const char *path, mw_error *error)
{
    static const char *const sizes[] = {"seconds", "units", "large_bytes", "small_bytes"};
    if (mw_table_rows(times) == 0)
        return mw_fail_at(error, path, 0, "there are no times in it");
    for (size_t row = 0; row < mw_table_rows(times); row++) {
        double value;
        if (!mw_table_number(times, row, "format", &value, error))
            return false;
        if (value != FORMAT_VERSION)
            return mw_fail_at(error, path, 0, "this memwall reads calibration format %d, not '%s'",
                              FORMAT_VERSION, mw_table_text(times, row, "format"));
        for (size_t k = 0; k < MW_COUNT(sizes); k++) {
            if (!mw_table_number(times, row, sizes[k], &value, error))
                return false;
            if (!(value > 0))
                return mw_fail_at(error, path, 0, "%s %s: %s must be above 0",
                                  mw_table_text(times, row, "case"), mw_table_text(times, row, "params"),
                                  sizes[k]);
        }
    }
    return true;
}

mw_table *mw_calibration_read(const char *path, mw_error *error)
{
    mw_table *times = mw_table_read_csv(path, columns, error);
    if (times && !check_record(times, path, error)) {
        mw_table_free(times);
        return NULL;
    }
    return times;
}

static bool unpack_device(const mw_table *times, mw_device_info *info, mw_probe_scale *scale, mw_error *error)
{
    double is_gpu, clock_mhz, warp_lanes, local_bytes;
    const struct {
        const char *column;
        double *value;
    } fields[] = {{"is_gpu", &is_gpu},
                  {"units", &scale->units},
                  {"clock_mhz", &clock_mhz},
                  {"warp_lanes", &warp_lanes},
                  {"local_bytes", &local_bytes},
                  {"large_bytes", &scale->large_bytes},
                  {"small_bytes", &scale->small_bytes}};
    for (size_t k = 0; k < MW_COUNT(fields); k++) {
        if (!mw_table_number(times, 0, fields[k].column, fields[k].value, error))
            return false;
        if (!(*fields[k].value >= 0 && *fields[k].value <= UINT32_MAX))
            return mw_fail(error, "the calibration's %s, '%s', is out of range", fields[k].column,
                           mw_table_text(times, 0, fields[k].column));
    }
    *info = (mw_device_info){.is_gpu = is_gpu != 0,
                             .compute_units = (unsigned)scale->units,
                             .clock_mhz = (unsigned)clock_mhz,
                             .warp_lanes = (unsigned)warp_lanes,
                             .local_bytes = (uint64_t)local_bytes};
    const double group_items = mw_table_number_or_nan(times, 0, "group_items"); /* older times lack it */
    info->max_group_items = group_items >= 1 && group_items <= UINT32_MAX ? (uint64_t)group_items : 0;
    snprintf(info->name, sizeof info->name, "%s", mw_table_text(times, 0, "device"));
    return true;
}

bool mw_calibration_unpack(const mw_table *times, mw_device_info *info, mw_probes *probes, mw_error *error)
{
    mw_probe_scale scale;
    if (!unpack_device(times, info, &scale, error) || !mw_probes_list(scale, probes, error))
        return false;
    for (mw_probe *probe = probes->items; probe < probes->items + probes->count; probe++) {
        for (size_t row = 0; row < mw_table_rows(times); row++) {
            const bool matches = strcmp(mw_table_text(times, row, "case"), probe->launch->case_name) == 0 &&
                                 strcmp(mw_table_text(times, row, "params"), probe->launch->label) == 0;
            if (matches && !mw_table_number(times, row, "seconds", &probe->seconds, error)) {
                mw_probes_release(probes);
                return false;
            }
        }
    }
    return true;
}
