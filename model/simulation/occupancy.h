/* How many work-groups an SM holds at once. */
#ifndef MEMWALL_MODEL_SIMULATION_OCCUPANCY_H
#define MEMWALL_MODEL_SIMULATION_OCCUPANCY_H

#include "model/hardware.h"

typedef struct {
    unsigned sm_groups;
    unsigned most_groups; /* if warps that have ended hold no slots and no registers */
    const char *limit;    /* what stops it holding more */
    double l1_bytes;      /* what their local memory leaves of the L1 */
} mw_occupancy;

/* How many warps a pool of registers serves; infinity if a work-item has none. */
double mw_warps_within_registers(const mw_hardware *hardware, double pool, unsigned item_registers,
                                 unsigned warp_lanes);

/* Fails if not even one group fits. */
bool mw_occupancy_of(const mw_hardware *hardware, const mw_workload *workload, mw_occupancy *occupancy,
                     mw_error *error);

#endif
