/* Scales what was simulated up to the whole launch. */
#ifndef MEMWALL_MODEL_SIMULATION_EXTRAPOLATE_H
#define MEMWALL_MODEL_SIMULATION_EXTRAPOLATE_H

#include "model/simulation/traffic.h"

/* `profiled` holds whole groups from all over the launch, and says how much each site asks for. `windows` say
 * what becomes of it in the caches: each site takes its rates from the first of them that saw it. */
void mw_extrapolate(const mw_tally *profiled, const mw_tally *const *windows, size_t window_count,
                    mw_traffic *traffic);

#endif
