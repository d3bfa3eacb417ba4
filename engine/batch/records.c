#include "engine/batch/records.h"

#include "base/files.h"
#include "base/json.h"
#include "explain/code.h"
#include "results/results.h"

#include <math.h>

_Static_assert((int)MW_LEVEL_COUNT == (int)MW_TRAFFIC_LEVELS, "each level needs a column");

static const char *name_of_largest(const double *by_level)
{
    mw_level largest = MW_LEVEL_LOCAL;
    for (mw_level level = MW_LEVEL_LOCAL; level < MW_LEVEL_COUNT; level++)
        largest = by_level[level] > by_level[largest] ? level : largest;
    return by_level[largest] > 0 ? mw_level_name(largest) : "";
}

/* The level that served the most sectors. Local memory counts only where nothing else is used. */
static const char *serving_level(const mw_prediction *prediction)
{
    double sectors[MW_LEVEL_COUNT] = {0};
    for (size_t k = 0; k < prediction->site_count; k++)
        for (mw_level level = MW_LEVEL_L1; level < MW_LEVEL_COUNT; level++)
            sectors[level] += prediction->sites[k].sectors * prediction->sites[k].served[level];
    const char *name = name_of_largest(sectors);
    return *name || prediction->level_bytes[MW_LEVEL_LOCAL] == 0 ? name : mw_level_name(MW_LEVEL_LOCAL);
}

static json_t *access_record(const mw_site *site, const mw_site_cost *cost)
{
    json_t *record = json_object();
    mw_json_set_text(record, "file", mw_file_name_of(site->file));
    mw_json_set_number(record, "line", site->line);
    mw_json_set_number(record, "column", site->column);
    mw_json_set_text(record, "access", mw_access_names[site->access]);
    mw_json_set_text(record, "space", mw_space_names[site->space]);
    mw_json_set_text(record, "name", site->name);
    mw_json_set_number(record, "width_bytes", site->width_bytes);
    mw_json_set_number(record, "requests", round(cost->requests));
    mw_json_set_number(record, "sectors", round(cost->sectors));
    mw_json_set_number(record, "useful_bytes", round(cost->useful_bytes));
    mw_json_set_number(record, "dram_bytes", round(cost->level_bytes[MW_LEVEL_DRAM]));
    mw_json_set_text(record, "served_by", name_of_largest(cost->served));
    mw_json_set_number(record, "time_share", cost->time_share);
    mw_json_set_text(record, "text", site->text);
    return record;
}

static void record_code(json_t *record, const mw_workload *workload)
{
    const mw_code code = mw_code_of(workload);
    mw_json_set_text(record, "code", code.kind);
    mw_json_set_number(record, "registers", code.registers);
    mw_json_set_number(record, "spill_bytes", code.spill_bytes);
    json_t *note = json_object();
    mw_json_set_text(note, "terms", workload->is_cuda ? "CUDA" : "OpenCL");
    mw_json_set_number(note, "private_bytes", (double)workload->private_bytes);
    mw_json_set_text(note, "why_estimated", code.why_estimated);
    json_object_set_new(record, "code_notes", json_pack("[o]", note));
}

json_t *mw_record_prediction(const mw_analysis *analysis)
{
    const mw_prediction *prediction = &analysis->prediction;
    json_t *record = json_object(), *steps = json_array(), *accesses = json_array();
    mw_json_set_number(record, "seconds", prediction->seconds);
    mw_json_set_number(record, "low_seconds", prediction->low_seconds);
    mw_json_set_number(record, "high_seconds", prediction->high_seconds);
    mw_json_set_number(record, "useful_bytes", prediction->useful_bytes);
    mw_json_set_text(record, "limiter", prediction->limiter);
    mw_json_set_text(record, "served_by", serving_level(prediction));
    mw_json_set_text(record, "warning", prediction->warning);
    mw_json_set_number(record, "sampled_share", prediction->sampled_share);
    mw_json_set_number(record, "peak_gbps", prediction->peak_gbps);
    for (size_t level = 0; level < MW_LEVEL_COUNT; level++)
        mw_json_set_number(record, mw_traffic_columns[level], round(prediction->level_bytes[level]));
    for (size_t k = 0; k < prediction->waterfall_count; k++) {
        json_t *step = json_object();
        mw_json_set_text(step, "step", prediction->waterfall[k].label);
        mw_json_set_number(step, "gbps", prediction->waterfall[k].gbps);
        json_array_append_new(steps, step);
    }
    for (size_t k = 0; k < prediction->site_count; k++)
        if (prediction->sites[k].requests > 0)
            json_array_append_new(accesses,
                                  access_record(&analysis->workload->sites[k], &prediction->sites[k]));
    record_code(record, analysis->workload);
    json_object_set_new(record, "waterfall", steps);
    json_object_set_new(record, "accesses", accesses);
    return record;
}

json_t *mw_record_measurement(mw_point *point, mw_device *device, mw_error *error)
{
    mw_measurement measurement;
    double useful_bytes;
    if (!mw_point_measure(point, device, &measurement, &useful_bytes, error))
        return NULL;
    json_t *record = json_object();
    mw_json_set_number(record, "seconds", measurement.seconds);
    mw_json_set_number(record, "low_seconds", measurement.low_seconds);
    mw_json_set_number(record, "high_seconds", measurement.high_seconds);
    mw_json_set_number(record, "samples", measurement.samples);
    mw_json_set_number(record, "useful_bytes", useful_bytes > 0 ? useful_bytes : NAN);
    mw_json_set_text(record, "noisy", measurement.noisy ? "yes" : "no");
    mw_json_set_text(record, "warning", measurement.warning);
    mw_error ignored; /* the time stands, and the row's `code` says what the prediction had instead */
    if (point->launch && mw_take_driver_ptx(device, point->launch, &ignored) && point->launch->driver_ptx)
        mw_json_set_text(record, "driver_ptx", point->launch->driver_ptx);
    return record;
}
