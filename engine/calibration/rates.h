/* Fits a profile's rates and latencies to simulated, timed probes, by robust least squares on log time. */
#ifndef MEMWALL_ENGINE_CALIBRATION_RATES_H
#define MEMWALL_ENGINE_CALIBRATION_RATES_H

#include "engine/calibration/probes.h"

/* Leaves published values alone. *mean_error is that of the fitted profile on these same probes. */
bool mw_fit_rates(const mw_probes *probes, mw_profile *profile, double *mean_error, mw_error *error);

bool mw_is_published(const mw_profile *profile, const char *key);

/* Gives each rate a value that the fit can start from. It comes before simulation, which weighs each slice's
 * load by them. */
bool mw_start_rates(mw_profile *profile, mw_error *error);

#endif
