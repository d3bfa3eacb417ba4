/* Holds work-groups on SMs (CUs, to AMD) as the device would, and interleaves their warps by the clock. A
 * warp is ready once its data has arrived, and has a turn when its SM's pipes are free. It then runs until it
 * must wait again. The oldest ready warp goes first: greedy-then-oldest (Rogers and others, 2012). So when an
 * SM is saturated its younger warps starve, and leave the L1 to the older ones. */
#ifndef MEMWALL_MODEL_SIMULATION_SCHEDULER_H
#define MEMWALL_MODEL_SIMULATION_SCHEDULER_H

#include "model/memory/hierarchy.h"
#include "model/simulation/dispatch.h"

/* What an event and an instruction cost to simulate. A million takes about a tenth of a second. */
#define MW_EVENT_EFFORT 1.0
#define MW_INSTRUCTION_EFFORT 0.15

typedef struct mw_scheduler mw_scheduler;

mw_scheduler *mw_scheduler_new(mw_workload *workload, mw_hierarchy *memory, unsigned sm_groups,
                               unsigned threads, mw_error *error);
void mw_scheduler_free(mw_scheduler *scheduler);

/* Drops whatever is running, and charges the tallies what they still owe. */
void mw_scheduler_stop(mw_scheduler *scheduler);

/* The same, and then fills the device. */
bool mw_scheduler_start(mw_scheduler *scheduler, mw_dispatch groups, mw_error *error);

/* Runs whole ticks until no group is left, or the effort since the start has reached `effort`. */
bool mw_scheduler_run(mw_scheduler *scheduler, double effort, mw_error *error);

double mw_scheduler_effort(const mw_scheduler *scheduler);
uint64_t mw_scheduler_next_group(const mw_scheduler *scheduler); /* of consecutive ones */
bool mw_scheduler_is_idle(const mw_scheduler *scheduler);

#endif
