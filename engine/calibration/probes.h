/* The microbenchmarks' points, sized for one device. */
#ifndef MEMWALL_ENGINE_CALIBRATION_PROBES_H
#define MEMWALL_ENGINE_CALIBRATION_PROBES_H

#include "case/launch.h"
#include "model/simulation/traffic.h"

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

#endif
