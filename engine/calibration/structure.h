/* Reads sizes and granularities off the knees of the microbenchmarks' curves. */
#ifndef MEMWALL_ENGINE_CALIBRATION_STRUCTURE_H
#define MEMWALL_ENGINE_CALIBRATION_STRUCTURE_H

#include "engine/calibration/probes.h"

/* Leaves published values alone, and marks those that the curves do not show. */
bool mw_find_structure(const mw_probes *probes, mw_profile *profile, mw_error *error);

#endif
