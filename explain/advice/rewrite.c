/* Changes where each access goes, and how much of the work a group does. */
#include "explain/advice/change.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An array that grows moves to the top half of the address space, which no buffer uses. */
#define SPARE_ADDRESSES (UINT64_C(1) << 47)
enum { SPARE_REGION_BITS = 40, SPARE_REGIONS = 127 };

enum {
    ADDRESSING_INSTRUCTIONS = 10
}; /* for one access: the work-item's id, its index and the access itself */

typedef struct {
    mw_workload workload;
    mw_workload *inner;
    const mw_change *change;
} rewritten;

typedef struct {
    uint64_t requests;                           /* so far */
    uint64_t packed_ends[MW_MOST_PACKED_ARRAYS]; /* where its next lane goes, or 0 before the first */
} warp_progress;

typedef struct {
    const rewritten *owner;
    mw_group *inner;
    uint64_t index, part;
    warp_progress warps[];
} rewritten_group;

static uint64_t spare_address(const mw_site_change *change, uint64_t offset)
{
    const uint64_t region = (change->base >> 7) % SPARE_REGIONS;
    return SPARE_ADDRESSES + (region << SPARE_REGION_BITS) + offset % (UINT64_C(1) << SPARE_REGION_BITS);
}

static uint64_t new_address(const mw_site_change *c, uint64_t address, unsigned lane, unsigned width,
                            uint64_t group)
{
    const uint64_t offset = address - c->base;
    if (offset >= c->bytes)
        return address;
    switch (c->kind) {
    case MW_TRANSPOSE:
        return c->base + offset % c->pitch * c->count + offset / c->pitch * width;
    case MW_ALIGN: {
        const uint64_t excess = (address - lane * width) % c->pitch;
        return excess <= address ? address - excess : address;
    }
    case MW_FILL:
        return (c->count > 1 ? spare_address(c, offset * c->count) : address) / c->pitch * c->pitch;
    case MW_PAD:
        return address + offset / c->pitch * c->count;
    case MW_REPLICATE:
        return spare_address(c, offset + group % c->count * c->pitch);
    case MW_WIDEN:
        return c->base + offset * c->count % c->bytes;
    default:
        return address;
    }
}

static uint64_t packed_address(uint64_t *end, uint64_t address, unsigned width)
{
    *end = (*end ? *end : address) + width;
    return *end - width;
}

/* As [element][work-item], so that lanes fall in different banks whatever their indices. */
static uint64_t shared_address(const mw_site_change *c, uint64_t address, unsigned width, uint64_t item,
                               uint64_t items)
{
    const uint64_t offset = (address - c->base) % c->bytes;
    return c->count + (offset / width * items + item) * width;
}

static void rewrite_request(rewritten_group *group, unsigned warp, mw_event *request)
{
    const mw_workload *inner = group->owner->inner;
    const mw_site_change *c = &group->owner->change->sites[request->site];
    const bool shifts = group->part && c->part_shift && c->part_bytes;
    if (c->kind == MW_KEEP && !shifts)
        return;
    const unsigned width = inner->sites[request->site].width_bytes;
    const int64_t bytes = (int64_t)c->part_bytes;
    const uint64_t shift =
        shifts ? (uint64_t)(c->part_shift % bytes * (int64_t)group->part % bytes + bytes) : 0;
    const uint64_t first = request->address[0];
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        uint64_t address =
            request->is_affine ? first + lane * (uint64_t)request->stride : request->address[lane];
        if (shifts && address - c->part_base < c->part_bytes)
            address = c->part_base + (address - c->part_base + shift) % c->part_bytes;
        if (c->kind == MW_PACK)
            address = packed_address(&group->warps[warp].packed_ends[c->count], address, width);
        else if (c->kind == MW_SHARE)
            address = shared_address(c, address, width, warp * inner->warp_lanes + lane, inner->group_items);
        else
            address = new_address(c, address, lane, width, group->index);
        request->address[lane] = address;
    }
    mw_request_find_stride(request);
}

/* A wider work-item finds its addresses once, but does the rest of its arithmetic for each element. */
static void widen_work(uint64_t factor, mw_event *event)
{
    for (mw_pipe pipe = 0; pipe < MW_PIPE_COUNT; pipe++) {
        const uint32_t once = pipe == MW_PIPE_ISSUE || pipe == MW_PIPE_INTEGER ? ADDRESSING_INSTRUCTIONS : 0;
        if (event->work[pipe] > once)
            event->work[pipe] =
                (uint32_t)fmin(once + (double)(event->work[pipe] - once) * (double)factor, UINT32_MAX);
    }
}

/* Passes over the dropped requests. The instructions before them remain. */
static bool next_kept(rewritten_group *group, unsigned warp, mw_event *event, mw_error *error)
{
    uint32_t carried[MW_PIPE_COUNT] = {0};
    warp_progress *progress = &group->warps[warp];
    for (;;) {
        if (!group->owner->inner->ops->next(group->inner, warp, event, error))
            return false;
        for (mw_pipe pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
            if (__builtin_add_overflow(event->work[pipe], carried[pipe], &event->work[pipe]))
                event->work[pipe] = UINT32_MAX;
        if (event->kind != MW_REQUEST || group->owner->change->sites[event->site].kind != MW_DROP)
            return true;
        progress->requests++;
        memcpy(carried, event->work, sizeof carried);
        carried[MW_PIPE_ISSUE] -= carried[MW_PIPE_ISSUE] > 0;
    }
}

static bool next(mw_group *opaque, unsigned warp, mw_event *event, mw_error *error)
{
    rewritten_group *group = (rewritten_group *)opaque;
    if (!next_kept(group, warp, event, error))
        return false;
    const mw_change *change = group->owner->change;
    if (change->widening)
        widen_work(change->widening, event);
    /* The other warps of the group may have stopped short of a barrier, so none passes it. */
    if (change->parts && group->warps[warp].requests >= change->part_requests)
        event->kind = MW_WARP_END;
    if (event->kind == MW_REQUEST) {
        group->warps[warp].requests++;
        rewrite_request(group, warp, event);
    }
    return true;
}

static mw_group *open_group(mw_workload *workload, uint64_t index, mw_error *error)
{
    const rewritten *owner = (const rewritten *)workload;
    rewritten_group *group =
        mw_alloc(1, sizeof *group + workload->group_warps * sizeof(warp_progress), error);
    if (!group)
        return NULL;
    *group = (rewritten_group){.owner = owner, .index = index, .part = index / owner->inner->group_count};
    group->inner = owner->inner->ops->open_group(owner->inner, index % owner->inner->group_count, error);
    if (group->inner)
        return (mw_group *)group;
    free(group);
    return NULL;
}

static void close_group(mw_group *opaque)
{
    rewritten_group *group = (rewritten_group *)opaque;
    group->owner->inner->ops->close_group(group->inner);
    free(group);
}

static void rewind_workload(mw_workload *workload)
{
    mw_workload *inner = ((rewritten *)workload)->inner;
    inner->ops->rewind(inner);
}

static void close_workload(mw_workload *workload)
{
    mw_workload_close(((rewritten *)workload)->inner);
    free((void *)workload->sites);
    free(workload);
}

/* A part ends after so many requests, which a leap would overshoot. */
static void sample_loops(mw_workload *workload, double allowance)
{
    const rewritten *owner = (const rewritten *)workload;
    mw_sample_loops(owner->inner, owner->change->parts ? 0 : allowance);
}

static mw_workload *open_outline(mw_workload *workload, mw_error *error)
{
    const rewritten *owner = (const rewritten *)workload;
    return mw_rewritten_workload(owner->inner->ops->open_outline(owner->inner, error), owner->change, error);
}

static uint64_t count_alike(mw_workload *workload, uint64_t first)
{
    mw_workload *inner = ((rewritten *)workload)->inner;
    const uint64_t alike = mw_count_alike(inner, first % inner->group_count),
                   left = workload->group_count - first;
    return alike < left ? alike : left;
}

mw_workload *mw_rewritten_workload(mw_workload *inner, const mw_change *change, mw_error *error)
{
    static const mw_workload_ops plain = {open_group,     next,         close_group, rewind_workload,
                                          close_workload, sample_loops, NULL,        count_alike},
                                 outlined = {open_group,     next,         close_group,  rewind_workload,
                                             close_workload, sample_loops, open_outline, count_alike};
    rewritten *outer = inner ? mw_alloc(1, sizeof *outer, error) : NULL;
    mw_site *sites = outer ? mw_alloc(inner->site_count, sizeof *sites, error) : NULL;
    if (!sites) {
        free(outer);
        mw_workload_close(inner);
        return NULL;
    }
    for (size_t k = 0; k < inner->site_count; k++) {
        sites[k] = inner->sites[k];
        if (change->sites[k].kind == MW_FILL)
            sites[k].width_bytes = (unsigned)change->sites[k].pitch;
        if (change->sites[k].kind == MW_WIDEN)
            sites[k].width_bytes *= (unsigned)change->sites[k].count;
        if (change->sites[k].kind == MW_SHARE)
            sites[k].space = MW_LOCAL;
        if (change->sites[k].kind == MW_GLOBALISE)
            sites[k].space = MW_GLOBAL;
    }
    *outer = (rewritten){*inner, inner, change};
    outer->workload.ops = inner->ops->open_outline ? &outlined : &plain;
    outer->workload.sites = sites;
    outer->workload.local_bytes += change->extra_local_bytes;
    outer->workload.item_registers += change->extra_registers;
    if (change->widening)
        outer->workload.group_count = (inner->group_count + change->widening - 1) / change->widening;
    if (change->parts)
        outer->workload.group_count *= change->parts;
    return &outer->workload;
}

mw_workload *mw_changed_workload(mw_workload *inner, const mw_change *change, mw_error *error)
{
    mw_workload *workload = mw_rewritten_workload(inner, change, error);
    return change->merging ? mw_merged_workload(workload, change->merging, error) : workload;
}
