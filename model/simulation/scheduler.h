/* Holds work-groups on SMs (CUs, to AMD) as the device would, and interleaves their warps. In each round
 * every warp runs until it needs data from beyond its L1, so a round is about one trip to memory. There is no
 * clock: only the order of requests matters here. */
#ifndef MEMWALL_MODEL_SIMULATION_SCHEDULER_H
#define MEMWALL_MODEL_SIMULATION_SCHEDULER_H

#include "model/memory/hierarchy.h"
#include "model/simulation/tally.h"

typedef struct mw_scheduler mw_scheduler;

mw_scheduler *mw_scheduler_new(mw_workload *workload, mw_hierarchy *memory, unsigned sm_groups,
                               mw_error *error);
void mw_scheduler_free(mw_scheduler *scheduler);

/* Drops whatever is running, and dispatches `count` groups from `first`. */
bool mw_scheduler_start(mw_scheduler *scheduler, uint64_t first, uint64_t count, mw_error *error);

/* Moves each SM's warps ahead by a different number of requests, uncounted. A short look at a long loop
 * then sees all its phases, as it would once the SMs of a real device had drifted apart. */
bool mw_scheduler_stagger(mw_scheduler *scheduler, mw_error *error);

/* Runs whole rounds until no group is left, or the tally's effort has reached `effort`. */
bool mw_scheduler_run(mw_scheduler *scheduler, mw_tally *tally, double effort, mw_error *error);

bool mw_scheduler_is_idle(const mw_scheduler *scheduler);

#endif
