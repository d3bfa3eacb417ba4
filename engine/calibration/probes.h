/* The microbenchmarks' points, sized for one device, and the steps of a calibration that work on them. */
#ifndef MEMWALL_ENGINE_CALIBRATION_PROBES_H
#define MEMWALL_ENGINE_CALIBRATION_PROBES_H

#include "case/launch.h"
#include "engine/calibration/calibration.h"
#include "model/sampling/traffic.h"

/* The parameters by which every case in kernels/calibration scales. */
typedef struct {
    double units;
    double large_bytes; /* far beyond the caches */
    double small_bytes; /* beyond the L1, and well inside the L2 */
} mw_probe_scale;

typedef struct {
    mw_launch *launch;
    double seconds;     /* 0 if not measured */
    mw_traffic traffic; /* no groups if not simulated */
} mw_probe;

typedef struct {
    mw_probe *items;
    size_t count, capacity;
} mw_probes;

bool mw_probes_list(mw_probe_scale scale, mw_probes *probes, mw_error *error);
void mw_probes_release(mw_probes *probes);

/* A parameter's text, or "". */
const char *mw_probe_param(const mw_probe *probe, const char *name);

/* record.c: the stored form of a calibration's times: a row for each point, each with the device's facts. */

/* Lists the probes at the recorded scale, gives them their times, and fills in what `info` was recorded. */
bool mw_calibration_unpack(const mw_table *times, mw_device_info *info, mw_probes *probes, mw_error *error);

/* structure.c: reads sizes and granularities off the knees of the microbenchmarks' curves. */

/* Leaves published values alone, and marks those that the curves do not show. */
bool mw_find_structure(const mw_probes *probes, mw_profile *profile, mw_error *error);

/* rates.c: fits a profile's rates and latencies to simulated, timed probes, by robust least squares on log
 * time. */

/* Leaves published values alone. *mean_error is that of the fitted profile on these same probes. */
bool mw_fit_rates(const mw_probes *probes, mw_profile *profile, double *mean_error, mw_error *error);

bool mw_is_published(const mw_profile *profile, const char *key);

/* Gives each rate a value that the fit can start from. It comes before simulation, which weighs each slice's
 * load by them. */
bool mw_start_rates(mw_profile *profile, mw_error *error);

#endif
