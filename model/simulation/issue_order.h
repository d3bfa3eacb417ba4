/* Hands out a warp's events in the order in which they could issue. A workload gives them in program order,
 * where a load that the compiler hoisted comes after requests that wait for earlier loads. So those are set
 * aside, at the sites where that has been seen to happen, and the hoisted loads go with their own depth. */
#ifndef MEMWALL_MODEL_SIMULATION_ISSUE_ORDER_H
#define MEMWALL_MODEL_SIMULATION_ISSUE_ORDER_H

#include "model/simulation/recorder.h"

#define MW_RECENT_REQUESTS 8
#define MW_MOST_SET_ASIDE 24

typedef struct {
    const mw_site *sites;
    mw_recorder *recorder;
    bool *is_overtaken; /* by site */
} mw_issue_order;

/* One warp's events. What is seldom used comes first, to keep the rest in few lines of the host's cache. */
typedef struct {
    const mw_recorded *set_aside[MW_MOST_SET_ASIDE];
    struct {
        uint32_t site, depth;
    } recent[MW_RECENT_REQUESTS]; /* filled from the end */
    uint32_t requests;
    uint8_t first, count;      /* of those set aside; those before `first` have been handed out */
    const mw_recorded *newest; /* played, and not yet handed out; or NULL */
} mw_warp_queue;

bool mw_issue_order_init(mw_issue_order *order, const mw_workload *workload, mw_recorder *recorder,
                         mw_error *error);
void mw_issue_order_release(mw_issue_order *order);

static inline void mw_warp_queue_clear(mw_warp_queue *queue)
{
    queue->requests = queue->first = queue->count = 0;
    queue->newest = NULL;
}

/* *event is a request of at most `last_depth`, or a barrier or the end if no request is left before it, or
 * else NULL. The caller drops it. */
bool mw_next_event(mw_issue_order *order, mw_warp_queue *queue, mw_tape *tape, mw_track *track,
                   uint32_t last_depth, const mw_recorded **event, mw_error *error);

#endif
