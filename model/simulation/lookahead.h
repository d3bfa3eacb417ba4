/* Thousands of warps take turns, so the host's caches have long forgotten each one's state, its events and
 * the tags that those need. Each of these is found through the one before. So they are fetched in three
 * stages, for the next three groups that look ready. Nothing here changes a result. */
#ifndef MEMWALL_MODEL_SIMULATION_LOOKAHEAD_H
#define MEMWALL_MODEL_SIMULATION_LOOKAHEAD_H

#include "model/simulation/turn.h"

enum { MW_LOOKAHEAD_STAGES = 3 };

/* Within one tick. It starts with no slots. */
typedef struct {
    double end_ns;
    const slot *slots[MW_LOOKAHEAD_STAGES]; /* the nearest first */
} mw_lookahead;

/* Before `running` has its turns. */
void mw_look_ahead(const mw_scheduler *scheduler, mw_lookahead *ahead, const slot *running);

/* For a long turn: fetches the tags of the warp's next event but one. */
static inline void mw_look_along(const mw_scheduler *scheduler, const slot *s, unsigned index)
{
    const mw_recorded *next = s->tracks[index].next, *event = next ? next->next : NULL;
    if (event && event->kind == MW_REQUEST && event->request->line_count > 0 &&
        event->request->line_count <= MW_MOST_EXPECTED_LINES)
        mw_hierarchy_expect(scheduler->memory, s->sm, s->index, event->request);
}

#endif
