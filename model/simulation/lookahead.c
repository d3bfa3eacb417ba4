#include "model/simulation/lookahead.h"

#include "base/alloc.h"

enum { EVENT_BYTES = 256, MOST_EVENTS = 4 };

static const mw_recorded *next_event_of(const mw_scheduler *scheduler, const slot *s, unsigned index)
{
    const mw_recorded *newest = scheduler->warps[s->first_warp + index].queue.newest;
    return newest ? newest : s->tracks[index].next;
}

static inline __attribute__((always_inline)) void fetch_state(const mw_scheduler *scheduler, const slot *s,
                                                              unsigned index)
{
    const warp *w = &scheduler->warps[s->first_warp + index];
    __builtin_prefetch(&w->queue.recent[MW_RECENT_REQUESTS - 2]);
    __builtin_prefetch(&w->round_trips.open[1]);
    __builtin_prefetch(&s->tracks[index]);
}

static inline __attribute__((always_inline)) void fetch_events(const mw_recorded *event)
{
    for (size_t at = 0; event && at <= EVENT_BYTES; at += MW_HOST_LINE_BYTES)
        __builtin_prefetch((const char *)event + at);
}

/* A turn ends, as a rule, where the depth rises. */
static void fetch_tags(const mw_scheduler *scheduler, const slot *s, const mw_recorded *first)
{
    const mw_recorded *event = first;
    for (unsigned k = 0; k < MOST_EVENTS && event && event->kind == MW_REQUEST &&
                         event->depth <= first->depth && event->request->line_count <= MW_MOST_EXPECTED_LINES;
         k++, event = event->next)
        mw_hierarchy_expect(scheduler->memory, s->sm, s->index, event->request);
}

static void advance(const mw_scheduler *scheduler, mw_lookahead *ahead, const slot *running)
{
    const slot *end = scheduler->slots + scheduler->busy_count, *far = ahead->slots[MW_LOOKAHEAD_STAGES - 1];
    far = far && far > running ? far : running;
    while (far < end && ++far < end && !mw_is_ready(scheduler, far, ahead->end_ns))
        continue;
    for (unsigned stage = 0; stage < MW_LOOKAHEAD_STAGES; stage++) {
        const slot *s = ahead->slots[stage] = stage + 1 < MW_LOOKAHEAD_STAGES ? ahead->slots[stage + 1] : far;
        if (!s || s <= running || s == end)
            continue;
        for (unsigned k = 0; k < scheduler->workload->group_warps; k++) {
            if (scheduler->ready_ns[s->first_warp + k] >= ahead->end_ns)
                continue;
            if (stage == 2)
                fetch_state(scheduler, s, k);
            else if (stage == 1)
                fetch_events(next_event_of(scheduler, s, k));
            else
                fetch_tags(scheduler, s, next_event_of(scheduler, s, k));
        }
    }
}

void mw_look_ahead(const mw_scheduler *scheduler, mw_lookahead *ahead, const slot *running)
{
    while (!ahead->slots[0] || ahead->slots[0] <= running)
        advance(scheduler, ahead, running);
}
