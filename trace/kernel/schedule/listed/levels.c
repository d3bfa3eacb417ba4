/* Counts the waits for memory that come before each access. Loads are in flight together until the warp waits
 * for one of them. Those from local and constant memory come back long before the others, so the two kinds
 * make separate batches. */
#include "trace/kernel/schedule/listed/listed.h"

typedef struct {
    bool is_open;
    uint32_t level, first; /* the index of its first load */
} batch;

static void await(batch *loads, uint32_t awaited, uint32_t *level)
{
    if (!loads->is_open || awaited <= loads->first)
        return;
    loads->is_open = false;
    *level = *level > loads->level ? *level : loads->level + 1;
}

/* What was in flight before a loop shares its first round's trip, and cannot split those of later rounds. */
static void enter_loop(batch *loads, uint32_t index, uint32_t level)
{
    loads->is_open &= loads->level == level;
    loads->first = index;
}

bool mw_find_levels(alignment *a)
{
    batch far = {0}, near = {0};
    uint32_t level = 0;
    for (uint32_t k = 0; k < a->count; k++) {
        const listed_instruction *listed = &a->code[k];
        listed_note *own = &a->notes[k];
        if (own->node == IR_NONE)
            continue;
        if (a->flow.nodes[own->node].loop == own->node && a->starts[a->flow.nodes[own->node].block] == k) {
            enter_loop(&far, k, level);
            enter_loop(&near, k, level);
        }
        await(&far, listed->awaited_far, &level);
        await(&near, listed->awaited_near, &level);
        own->level = level;
        if (listed->kind != LISTED_ACCESS || listed->access == MW_STORE || listed->is_async)
            continue;
        batch *loads = listed->space == MW_GLOBAL || listed->space == MW_PRIVATE ? &far : &near;
        if (!loads->is_open)
            *loads = (batch){true, level, k};
        own->level = loads->level;
    }
    return true;
}
