/* Finds an endless loop early. A warp is refused once it has run too long, but when thousands take turns,
 * none would get that far for hours. So a copy of the group of one that has run unusually long is sent ahead
 * on its own. Most endless loops then soon come back to a state that they were in before (Brent, 1980). */
#include "trace/kernel/interpreter/interpreter.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* The other warps run a little too, since the suspect may be waiting for one of them. */
enum { SUSPECT_TURN_EVENTS = 1024, OTHER_TURN_EVENTS = 16 };

/* A group that takes its work from a queue would take all of it, so it goes only this far ahead. */
enum { STEERED_INSTRUCTIONS = 100000 };

static bool take_turn(mw_group *group, unsigned index, unsigned events, mw_error *error)
{
    mw_event event = {.kind = MW_REQUEST};
    while ((event.kind == MW_REQUEST || event.kind == MW_WORK) && events-- > 0)
        if (!mw_interpret_warp(group, index, &event, error))
            return false;
    return true;
}

/* The warps that a barrier does not hold are those that have passed the fewest. */
static bool run_round(mw_group *group, unsigned suspect, mw_error *error)
{
    const unsigned warps = group->interpreter->workload.group_warps;
    uint32_t fewest = UINT32_MAX;
    for (unsigned k = 0; k < warps; k++)
        if (!warp_of(group, k)->has_ended && warp_of(group, k)->barriers < fewest)
            fewest = warp_of(group, k)->barriers;
    for (unsigned k = 0; k < warps; k++)
        if (!warp_of(group, k)->has_ended && warp_of(group, k)->barriers == fewest &&
            !take_turn(group, k, k == suspect ? SUSPECT_TURN_EVENTS : OTHER_TURN_EVENTS, error))
            return false;
    return true;
}

static bool is_same_from(const void *a, const void *b, size_t first, size_t end)
{
    return memcmp((const uint8_t *)a + first, (const uint8_t *)b + first, end - first) == 0;
}

/* In all that decides what they do next, but global memory. */
static bool are_in_same_state(mw_group *now, mw_group *before)
{
    const interpreter *m = now->interpreter;
    for (unsigned k = 0; k < m->workload.group_warps; k++) {
        const warp *a = warp_of(now, k), *b = warp_of(before, k);
        if (a->next_step != b->next_step || a->mask != b->mask || a->waiting_count != b->waiting_count ||
            a->has_ended != b->has_ended || now->barriers - a->barriers != before->barriers - b->barriers ||
            !is_same_from(a, b, m->registers_at, m->warp_bytes))
            return false;
    }
    return is_same_from(now, before, m->local_at, m->group_bytes);
}

static bool refuse_cycle(mw_group *group, unsigned index, mw_error *error)
{
    const context c = {
        .interpreter = group->interpreter, .group = group, .warp = warp_of(group, index), .error = error};
    return mw_item_fault(
        &c, c.interpreter->program->steps[c.warp->next_step - 1].source, first_lane(c.warp->mask),
        "is in an endless loop: it keeps coming back to the same values. (A loop that waits for "
        "another work-group, or for a work-item of its own warp, cannot be traced)");
}

static bool run_to_end(mw_group *group, unsigned index, mw_group *earlier, mw_error *error)
{
    interpreter *m = group->interpreter;
    const uint64_t far_enough = 2 * warp_of(group, index)->instructions + STEERED_INSTRUCTIONS;
    uint64_t earlier_changes = 0;
    for (uint64_t round = 1; !warp_of(group, index)->has_ended; round++) {
        if ((round & (round - 1)) == 0) {
            memcpy(earlier, group, m->group_bytes);
            earlier_changes = m->stores.changes;
        }
        if (!run_round(group, index, error))
            return false;
        if (m->stores.changes == earlier_changes && are_in_same_state(group, earlier))
            return refuse_cycle(group, index, error);
        if (m->stores.changes != earlier_changes && m->allowance > 0 &&
            warp_of(group, index)->instructions > far_enough) {
            m->longest_warp = far_enough;
            break;
        }
    }
    return true;
}

bool mw_check_warp_ends(mw_group *group, unsigned index, mw_error *error)
{
    interpreter *m = group->interpreter;
    const overlay stores = m->stores;
    mw_group *copy = mw_alloc_lines(m->group_bytes, error), *earlier = mw_alloc_lines(m->group_bytes, error);
    bool ok = copy && earlier && mw_overlay_copy(&stores, &m->stores, error);
    if (ok) {
        ok = run_to_end(memcpy(copy, group, m->group_bytes), index, earlier, error);
        mw_overlay_clear(&m->stores);
    }
    m->stores = stores;
    free(copy);
    free(earlier);
    return ok;
}
