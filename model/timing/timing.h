/* Turns traffic into time, by scheduling the groups' lives over the device. See docs/model.md. */
#ifndef MEMWALL_MODEL_TIMING_TIMING_H
#define MEMWALL_MODEL_TIMING_TIMING_H

#include "model/timing/wave.h"

typedef struct {
    double seconds;
    double launch_seconds;
    double latency_seconds; /* the rest of the time, if nothing ever queued */
    double tail_seconds;    /* for which a few long groups keep an almost empty device */
    double busy_seconds[MW_RESOURCE_COUNT];
    double stall_seconds[MW_STALL_COUNT]; /* summed over groups */
} mw_timing;

mw_timing mw_time(const mw_hardware *hardware, const mw_traffic *traffic);

/* Near to that time, and much quicker for unequal groups: each stratum fills the device in turn, unless one
 * group takes longer than they all do. */
double mw_rough_seconds(const mw_hardware *hardware, const mw_traffic *traffic);

#endif
