/* How far a prediction can be trusted. See "The interval" in docs/model.md. */
#ifndef MEMWALL_MODEL_INTERVAL_H
#define MEMWALL_MODEL_INTERVAL_H

#include "model/timing/timing.h"

typedef struct {
    double low_seconds, high_seconds;
} mw_interval;

mw_interval mw_interval_of(const mw_hardware *hardware, const mw_workload *workload,
                           const mw_traffic *traffic, const mw_timing *timing);

/* Why it is wider than usual, or "". It is static, or the profile's. */
const char *mw_caution(const mw_profile *profile, const mw_workload *workload, const mw_doubt *doubt,
                       const mw_timing *timing);

#endif
