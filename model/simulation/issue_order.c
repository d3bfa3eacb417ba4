#include "model/simulation/issue_order.h"

#include "base/alloc.h"

#include <stdlib.h>

bool mw_issue_order_init(mw_issue_order *order, const mw_workload *workload, mw_recorder *recorder,
                         mw_error *error)
{
    *order = (mw_issue_order){workload->sites, recorder, mw_alloc(workload->site_count, sizeof(bool), error)};
    return order->is_overtaken != NULL;
}

void mw_issue_order_release(mw_issue_order *order)
{
    free(order->is_overtaken);
}

/* Only a load is worth hoisting. */
static void note_overtaking(mw_issue_order *order, mw_warp_queue *queue, uint32_t site, uint32_t depth)
{
    for (unsigned back = 1; back <= MW_RECENT_REQUESTS && back <= queue->requests; back++) {
        const unsigned k = ~(queue->requests - back) % MW_RECENT_REQUESTS;
        if (queue->recent[k].depth <= depth || !order->sites[site].result_used)
            break;
        order->is_overtaken[queue->recent[k].site] = true;
    }
    const unsigned k = ~queue->requests++ % MW_RECENT_REQUESTS;
    queue->recent[k].site = site;
    queue->recent[k].depth = depth;
}

static const mw_recorded *take_set_aside(mw_warp_queue *queue, uint32_t last_depth)
{
    const mw_recorded **events = queue->set_aside;
    size_t ready = queue->first;
    while (ready < queue->count && events[ready]->depth > last_depth)
        ready++;
    if (ready == queue->count)
        return NULL;
    const mw_recorded *event = events[ready];
    for (; ready > queue->first; ready--)
        events[ready] = events[ready - 1];
    if (++queue->first == queue->count)
        queue->first = queue->count = 0;
    return event;
}

bool mw_next_event(mw_issue_order *order, mw_warp_queue *queue, mw_tape *tape, mw_track *track,
                   uint32_t last_depth, const mw_recorded **event, mw_error *error)
{
    *event = queue->count > 0 ? take_set_aside(queue, last_depth) : NULL;
    while (!*event) {
        const mw_recorded *newest = queue->newest;
        if (!newest) {
            if (!(newest = mw_play(order->recorder, tape, track, error)))
                return false;
            if (newest->kind == MW_REQUEST)
                note_overtaking(order, queue, newest->request->site, newest->depth);
        }
        const bool must_wait = newest->kind == MW_REQUEST ? newest->depth > last_depth : queue->count > 0;
        queue->newest = must_wait ? newest : NULL;
        *event = must_wait ? NULL : newest;
        if (!must_wait || newest->kind != MW_REQUEST || !order->is_overtaken[newest->request->site] ||
            queue->count == MW_MOST_SET_ASIDE)
            break;
        queue->set_aside[queue->count++] = newest;
        queue->newest = NULL;
    }
    return true;
}
