/* The scheduler's state, and one warp's turn: its events go to the memory system until it must wait. */
#ifndef MEMWALL_MODEL_SIMULATION_TURN_H
#define MEMWALL_MODEL_SIMULATION_TURN_H

#include "model/simulation/issue_order.h"
#include "model/simulation/pipes.h"
#include "model/simulation/round_trips.h"
#include "model/simulation/scheduler.h"

/* In place of a time at which a warp is ready. */
#define AT_BARRIER 1e300
#define ENDED INFINITY

typedef struct {
    mw_warp_queue queue;
    unsigned waits; /* turns that ended in a wait for memory */
    mw_round_trips round_trips;
} warp;

typedef struct {
    double ready_ns; /* the earliest of its warps' */
    unsigned sm, running, at_barrier;
    uint32_t first_warp;
    uint64_t index; /* of its group */
    uint32_t seed;
    bool has_met;      /* at a barrier */
    float skipped;     /* barriers that its next one stands for */
    double stopped_ns; /* when the last warp reached a barrier or its end */
    double fetched_ns; /* when the latest of its warps to fetch lines has them */
    mw_tape *tape;
    mw_track *tracks;
    mw_tally *tally;
} slot;

struct mw_scheduler {
    mw_workload *workload;
    mw_hierarchy *memory;
    const mw_hardware *hardware;
    mw_clock *clock;
    mw_pipe_costs costs;
    bool has_delays; /* an event has given some, and the profile takes them */
    mw_recorder *recorder;
    mw_issue_order order;
    mw_dispatch groups; /* those that are left */

    slot *slots; /* the busy ones first, from the oldest */
    slot *emptied;
    size_t slot_count, busy_count;
    warp *warps;
    double *ready_ns; /* by warp, or AT_BARRIER or ENDED */
    mw_sm_pipes *sms;
    double dispatch_ns; /* when the next group can start */

    const warp *last_warp; /* to have had a turn */
    mw_counts *counts;     /* to which its stores are charged */
    size_t round_turns;
    double effort;
};

/* Whether one of its warps may have a turn in the tick that ends then. */
static inline bool mw_is_ready(const mw_scheduler *scheduler, const slot *s, double end_ns)
{
    return mw_later(s->ready_ns, scheduler->sms[s->sm].all_ns - scheduler->costs.queue) < end_ns;
}

bool mw_take_turn(mw_scheduler *scheduler, slot *s, unsigned index, mw_error *error);

/* It must come before another group's turn. */
void mw_flush_stores(const mw_scheduler *scheduler, const slot *s);

#endif
