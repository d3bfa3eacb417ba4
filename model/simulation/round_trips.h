/* Counts the round trips that a warp waits for. Loads of one dependence depth are in flight together, so a
 * round trip costs the latency of its slowest load, and is charged to that load's site. */
#ifndef MEMWALL_MODEL_SIMULATION_ROUND_TRIPS_H
#define MEMWALL_MODEL_SIMULATION_ROUND_TRIPS_H

#include "model/memory/hierarchy.h"

#define MW_OPEN_ROUND_TRIPS 16

typedef struct {
    uint32_t depth;
    uint32_t site;
    uint16_t slow_lines;
    uint8_t source;
} mw_round_trip;

/* Hoisted loads can join a recent round trip, so those stay open. */
typedef struct {
    uint16_t used; /* a bit for each; with none, the rest need not be cleared */
    mw_round_trip open[MW_OPEN_ROUND_TRIPS];
} mw_round_trips;

/* By how many means the largest of n exponential delays exceeds one of them: H(n) - 1. */
double mw_expected_excess(unsigned n);

void mw_round_trips_add(mw_round_trips *round_trips, uint32_t site, uint32_t depth, mw_outcome outcome,
                        mw_counts *sites);

#endif
