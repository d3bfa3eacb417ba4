/* Joins neighbouring work-groups into larger ones. Groups that are smaller than a warp share one. */
#include "explain/advice/changes/change.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    mw_workload workload;
    mw_workload *inner;
    unsigned merging, sharing; /* inner groups in each group, and in each warp */
} merged;

typedef struct {
    mw_group *group; /* NULL beyond the launch's end */
    mw_event *head;  /* when sharing a warp: its next event */
    bool has_head;
} member;

typedef struct {
    const merged *owner;
    mw_event *heads;
    member members[];
} merged_group;

static bool next_of_member(const merged_group *group, unsigned index, unsigned warp, mw_event *event,
                           mw_error *error)
{
    const mw_workload *inner = group->owner->inner;
    if (index >= group->owner->merging || !group->members[index].group) {
        *event = (mw_event){.kind = MW_WARP_END};
        return true;
    }
    if (!inner->ops->next(group->members[index].group, warp, event, error))
        return false;
    if (event->kind == MW_REQUEST && inner->sites[event->site].space == MW_LOCAL) /* each keeps its own */
        for (uint64_t lanes = event->is_affine ? 1 : event->mask; lanes; lanes &= lanes - 1)
            event->address[__builtin_ctzll(lanes)] += index * inner->local_bytes;
    return true;
}

/* Work goes before requests, those before barriers, and those before ends. Among requests, the earliest in
 * the program. */
static bool goes_before(const mw_event *a, const mw_event *b)
{
    if (a->kind == b->kind)
        return a->kind == MW_REQUEST && a->site < b->site;
    return a->kind == MW_WORK || (b->kind != MW_WORK && a->kind < b->kind);
}

static void join_lanes(mw_event *event, const mw_event *part, unsigned first_lane)
{
    event->depth = part->depth > event->depth ? part->depth : event->depth;
    for (uint64_t lanes = part->kind == MW_REQUEST ? part->mask : 0; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        event->mask |= UINT64_C(1) << (first_lane + lane) % MW_MAX_LANES;
        event->address[(first_lane + lane) % MW_MAX_LANES] = mw_lane_address(part, lane);
    }
}

static bool next_of_shared_warp(merged_group *group, unsigned warp, mw_event *event, mw_error *error)
{
    const unsigned sharing = group->owner->sharing, first = warp * sharing;
    member *members = group->members + first;
    const mw_event *leader = members->head;
    for (unsigned k = 0; k < sharing; k++) {
        if (!members[k].has_head && !next_of_member(group, first + k, 0, members[k].head, error))
            return false;
        members[k].has_head = true;
        leader = goes_before(members[k].head, leader) ? members[k].head : leader;
    }
    *event = (mw_event){.kind = leader->kind, .sampling = leader->sampling, .site = leader->site};
    memcpy(event->work, leader->work, sizeof event->work);
    for (unsigned k = 0; k < sharing; k++) {
        if (goes_before(event, members[k].head))
            continue;
        join_lanes(event, members[k].head, k * group->owner->inner->group_items);
        members[k].has_head = false;
    }
    mw_request_find_stride(event);
    return true;
}

static bool next(mw_group *opaque, unsigned warp, mw_event *event, mw_error *error)
{
    merged_group *group = (merged_group *)opaque;
    const unsigned warps = group->owner->inner->group_warps;
    return group->owner->sharing > 1 ? next_of_shared_warp(group, warp, event, error)
                                     : next_of_member(group, warp / warps, warp % warps, event, error);
}

static void close_group(mw_group *opaque)
{
    merged_group *group = (merged_group *)opaque;
    for (unsigned k = 0; k < group->owner->merging; k++)
        if (group->members[k].group)
            group->owner->inner->ops->close_group(group->members[k].group);
    free(group->heads);
    free(group);
}

static mw_group *open_group(mw_workload *workload, uint64_t index, mw_error *error)
{
    const merged *owner = (const merged *)workload;
    const unsigned member_count =
        owner->sharing > 1 ? workload->group_warps * owner->sharing : owner->merging;
    merged_group *group = mw_alloc(1, sizeof *group + member_count * sizeof(member), error);
    if (!group)
        return NULL;
    group->owner = owner;
    group->heads = mw_alloc(owner->sharing > 1 ? member_count : 0, sizeof(mw_event), error);
    bool ok = group->heads;
    for (unsigned k = 0; ok && k < member_count; k++) {
        const uint64_t inner_index = index * owner->merging + k;
        group->members[k].head = owner->sharing > 1 ? &group->heads[k] : NULL;
        if (k < owner->merging && inner_index < owner->inner->group_count) {
            group->members[k].group = owner->inner->ops->open_group(owner->inner, inner_index, error);
            ok = group->members[k].group;
        }
    }
    if (ok)
        return (mw_group *)group;
    close_group((mw_group *)group);
    return NULL;
}

static void rewind_workload(mw_workload *workload)
{
    mw_workload *inner = ((merged *)workload)->inner;
    inner->ops->rewind(inner);
}

static void close_workload(mw_workload *workload)
{
    mw_workload_close(((merged *)workload)->inner);
    free(workload);
}

static void sample_loops(mw_workload *workload, double allowance)
{
    mw_sample_loops(((merged *)workload)->inner, allowance);
}

static mw_workload *open_outline(mw_workload *workload, mw_error *error)
{
    const merged *owner = (const merged *)workload;
    return mw_merged_workload(owner->inner->ops->open_outline(owner->inner, error), owner->merging, error);
}

static uint64_t count_alike(mw_workload *workload, uint64_t first)
{
    const merged *owner = (const merged *)workload;
    const uint64_t alike = mw_count_alike(owner->inner, first * owner->merging) / owner->merging;
    return alike > 0 ? alike : 1;
}

mw_workload *mw_merged_workload(mw_workload *inner, unsigned merging, mw_error *error)
{
    static const mw_workload_ops plain = {open_group,     next,         close_group, rewind_workload,
                                          close_workload, sample_loops, NULL,        count_alike},
                                 outlined = {open_group,     next,         close_group,  rewind_workload,
                                             close_workload, sample_loops, open_outline, count_alike};
    merged *outer = inner ? mw_alloc(1, sizeof *outer, error) : NULL;
    if (!outer) {
        mw_workload_close(inner);
        return NULL;
    }
    const unsigned sharing =
        inner->group_items < inner->warp_lanes ? inner->warp_lanes / inner->group_items : 1;
    *outer = (merged){*inner, inner, merging, sharing};
    mw_workload *workload = &outer->workload;
    workload->ops = inner->ops->open_outline ? &outlined : &plain;
    workload->group_count = (inner->group_count + merging - 1) / merging;
    workload->group_items *= merging;
    workload->group_warps = (inner->group_warps * merging + sharing - 1) / sharing;
    workload->local_bytes *= merging;
    return workload;
}
