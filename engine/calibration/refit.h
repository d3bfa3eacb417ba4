/* Fits part of a profile to recorded times of any cases, for a device that one cannot calibrate. */
#ifndef MEMWALL_ENGINE_CALIBRATION_REFIT_H
#define MEMWALL_ENGINE_CALIBRATION_REFIT_H

#include "engine/points.h"
#include "results/recorded.h"

/* Moves those of the profile's rates and latencies whose source begins with "fitted", and adds a row to
 * `changes` for each. The points are on that profile, with whatever values were set for them. A point with no
 * recorded time is passed over. */
bool mw_refit(const mw_points *points, const mw_recorded *times, unsigned threads, mw_profile *profile,
              mw_table *changes, mw_error *error);

#endif
