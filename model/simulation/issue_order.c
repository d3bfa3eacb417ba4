#include "model/simulation/issue_order.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { MOST_SET_ASIDE = 24 };

bool mw_issue_order_init(mw_issue_order *order, mw_workload *workload, mw_error *error)
{
    *order = (mw_issue_order){workload, mw_alloc(workload->site_count, sizeof(bool), error)};
    return order->is_overtaken != NULL;
}

void mw_issue_order_release(mw_issue_order *order)
{
    free(order->is_overtaken);
}

void mw_warp_queue_clear(mw_warp_queue *queue)
{
    queue->holds_newest = false;
    queue->recent_count = 0;
    queue->first = queue->count = 0;
    for (unsigned k = 0; k < MW_RECENT_REQUESTS; k++)
        queue->recent[k].depth = 0;
}

void mw_warp_queue_release(mw_warp_queue *queue)
{
    free(queue->set_aside);
}

/* Only a load is worth hoisting. */
static void note_overtaking(mw_issue_order *order, mw_warp_queue *queue)
{
    const mw_event *request = &queue->newest;
    for (unsigned back = 1; back <= MW_RECENT_REQUESTS; back++) {
        const unsigned k = (queue->recent_count - back) % MW_RECENT_REQUESTS;
        if (queue->recent[k].depth <= request->depth || !order->workload->sites[request->site].result_used)
            break;
        order->is_overtaken[queue->recent[k].site] = true;
    }
    const unsigned k = queue->recent_count++ % MW_RECENT_REQUESTS;
    queue->recent[k].site = request->site;
    queue->recent[k].depth = request->depth;
}

static const mw_event *take_set_aside(mw_warp_queue *queue, uint32_t last_depth)
{
    mw_event *events = queue->set_aside;
    size_t ready = queue->first;
    while (ready < queue->count && events[ready].depth > last_depth)
        ready++;
    if (ready == queue->count)
        return NULL;
    if (ready > queue->first) {
        const mw_event taken = events[ready];
        for (; ready > queue->first; ready--)
            events[ready] = events[ready - 1];
        events[ready] = taken;
    }
    const mw_event *event = &events[queue->first++];
    if (queue->first == queue->count)
        queue->first = queue->count = 0;
    return event;
}

bool mw_next_event(mw_issue_order *order, mw_warp_queue *queue, mw_group *group, unsigned warp,
                   uint32_t last_depth, const mw_event **event, mw_error *error)
{
    const mw_event *newest = &queue->newest;
    *event = queue->count > 0 ? take_set_aside(queue, last_depth) : NULL;
    while (!*event) {
        if (!queue->holds_newest) {
            queue->newest.sampling = (mw_sampling){0};
            if (!order->workload->ops->next(group, warp, &queue->newest, error))
                return false;
            if (newest->kind == MW_REQUEST)
                note_overtaking(order, queue);
        }
        queue->holds_newest = newest->kind == MW_REQUEST ? newest->depth > last_depth : queue->count > 0;
        if (!queue->holds_newest) {
            *event = newest;
            break;
        }
        if (newest->kind != MW_REQUEST || !order->is_overtaken[newest->site] ||
            queue->count == MOST_SET_ASIDE)
            break;
        if (!mw_grow(queue->set_aside, queue->capacity, queue->count, error))
            return false;
        queue->set_aside[queue->count++] = *newest;
        queue->holds_newest = false;
    }
    return true;
}
