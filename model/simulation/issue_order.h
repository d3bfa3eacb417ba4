/* Hands out a warp's events in the order in which they could issue. A workload gives them in program order,
 * where a load that the compiler hoisted comes after requests that wait for earlier loads. So those are set
 * aside, at the sites where that has been seen to happen, and the hoisted loads go with their own depth. */
#ifndef MEMWALL_MODEL_SIMULATION_ISSUE_ORDER_H
#define MEMWALL_MODEL_SIMULATION_ISSUE_ORDER_H

#include "trace/workload.h"

#define MW_RECENT_REQUESTS 8

typedef struct {
    mw_workload *workload;
    bool *is_overtaken; /* by site */
} mw_issue_order;

/* One warp's events. Zeros make an empty one. */
typedef struct {
    bool holds_newest; /* fetched, and not yet handed out */
    uint8_t recent_count;
    struct {
        uint32_t site, depth;
    } recent[MW_RECENT_REQUESTS];
    mw_event *set_aside;
    size_t first, count, capacity; /* those before `first` have been handed out */
    mw_event newest;
} mw_warp_queue;

bool mw_issue_order_init(mw_issue_order *order, mw_workload *workload, mw_error *error);
void mw_issue_order_release(mw_issue_order *order);

void mw_warp_queue_clear(mw_warp_queue *queue);
void mw_warp_queue_release(mw_warp_queue *queue);

/* *event is a request of at most `last_stage`, or a barrier or the end if no request is left before it, or
 * else NULL. It lasts until the next call. */
bool mw_next_event(mw_issue_order *order, mw_warp_queue *queue, mw_group *group, unsigned warp,
                   uint32_t last_depth, const mw_event **event, mw_error *error);

#endif
