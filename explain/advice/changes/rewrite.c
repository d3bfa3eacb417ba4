/* The workload that applies a change: it shares out the groups anew, and passes each request through its
 * site's rewrite. */
#include "explain/advice/changes/rewriting.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    ADDRESSING_INSTRUCTIONS = 10, /* for one access: the work-item's id, its index and the access itself */
    INSERTED_INSTRUCTIONS = 2,    /* for an inserted event, with its address */
    SHUFFLE_DELAY = 14,           /* cycles: the mean of a shuffle and an addition */
    MOST_DROPS = 1024             /* in a row, before the work is reported */
};

typedef struct {
    mw_workload workload;
    mw_workload *inner;
    const mw_change *change;
    bool inserts;
} rewritten;

/* One of the original's groups. It is open from when the first warp reaches it until the last has left. */
typedef struct {
    mw_group *group;
    unsigned ended;
} fold;

typedef struct {
    const rewritten *owner;
    mw_rewriting rewriting;
    uint64_t part, fold_count;
    fold *folds;
    mw_rewritten_warp *warps;
    mw_insertion *insertions;
    double *slots;
} rewritten_group;

void mw_insert(const mw_rewriting *r, mw_insertion insertion)
{
    if (insertion.repeats > 0 && r->own->count < MW_MOST_INSERTIONS)
        r->own->insertions[r->own->count++] = insertion;
}

static void take_insertion(mw_rewritten_warp *own, mw_event *event)
{
    mw_insertion *next = &own->insertions[own->first];
    for (mw_pipe pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        event->work[pipe] = pipe == MW_PIPE_ISSUE || pipe == MW_PIPE_DELAY ? INSERTED_INSTRUCTIONS : 0;
    event->kind = next->kind;
    event->site = next->site;
    event->depth = next->depth;
    event->sampling = (mw_sampling){.skipped = next->weight - 1};
    event->mask = next->mask;
    event->is_affine = true;
    event->address[0] = next->address;
    event->stride = next->stride;
    next->address += (uint64_t)next->step;
    if (--next->repeats == 0 && ++own->first == own->count)
        own->first = own->count = 0;
}

static void shift_part(const rewritten_group *group, const mw_site_change *how, mw_event *request)
{
    const int64_t bytes = (int64_t)how->bytes;
    const uint64_t shift = (uint64_t)(how->part_shift % bytes * (int64_t)group->part % bytes + bytes);
    mw_list_addresses(request);
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        const uint64_t address = request->address[lane];
        request->address[lane] = address - how->base < how->bytes
                                     ? how->base + (address - how->base + shift) % how->bytes
                                     : address;
    }
    mw_request_find_stride(request);
}

static double rewrite(rewritten_group *group, const mw_site_change *how, mw_event *request, double weight)
{
    if (group->part && how->part_shift)
        shift_part(group, how, request);
    if (how->kind == MW_KEEP)
        return weight;
    if (how->kind < MW_SORT_KEY)
        return mw_move_lanes(&group->rewriting, how, request, weight);
    return how->kind < MW_PRIVATISE ? mw_thin_request(&group->rewriting, how, request, weight)
                                    : mw_stage_request(&group->rewriting, how, request, weight);
}

/* Adds the work of `weight` events, of which `kept` remain. What is saved or added is mostly integer work,
 * and the schedule's delays go with the number of instructions. A wider work-item finds its addresses once,
 * but does the rest for each element. */
static void add_work(const mw_change *change, const mw_site_change *how, const mw_event *event, double weight,
                     double kept, double *work)
{
    const double issued = event->work[MW_PIPE_ISSUE], saved = fmin(how->saved, issued);
    const double more = how->added * kept - saved * (weight - kept);
    for (mw_pipe pipe = 0; pipe < MW_PIPE_COUNT; pipe++) {
        const bool is_addressing = pipe == MW_PIPE_ISSUE || pipe == MW_PIPE_INTEGER;
        double own = event->work[pipe];
        const double once = is_addressing ? fmin(own, ADDRESSING_INSTRUCTIONS) : 0;
        own = change->widening ? once + (own - once) * (double)change->widening : own;
        if (is_addressing)
            work[pipe] += fmax(own * weight + more + (pipe == MW_PIPE_INTEGER ? weight - kept : 0), 0);
        else if (pipe == MW_PIPE_DELAY && issued > 0)
            work[pipe] += own * (weight + more / issued);
        else
            work[pipe] += own * (how->saved == MW_ALL_INSTRUCTIONS ? kept : weight);
    }
}

/* The vendor's code charges a block's arithmetic at its end, apart from the requests whose addresses it
 * finds. */
static void spend_credit(double *credit, double *work)
{
    const double integer = work[MW_PIPE_INTEGER] + work[MW_PIPE_MULTIPLY],
                 spent = fmin(fmin(*credit, integer), work[MW_PIPE_ISSUE] / 2);
    if (spent <= 0)
        return;
    work[MW_PIPE_INTEGER] *= 1 - spent / integer;
    work[MW_PIPE_MULTIPLY] *= 1 - spent / integer;
    work[MW_PIPE_DELAY] *= 1 - spent / work[MW_PIPE_ISSUE];
    work[MW_PIPE_ISSUE] -= spent;
    *credit -= spent;
}

/* Rows of groups are taken a band at a time; the last band may be lower. */
static uint64_t inner_index(const rewritten *owner, uint64_t index)
{
    const mw_change *c = owner->change;
    const uint64_t count = owner->inner->group_count;
    if (!c->band)
        return index % count;
    const uint64_t first = index / (c->band * c->row) * c->band, left = count / c->row - first,
                   height = left < c->band ? left : c->band, within = index - first * c->row;
    return (first + within % height) * c->row + within / height;
}

static bool next_of_inner(rewritten_group *group, unsigned warp, mw_event *event, mw_error *error)
{
    const rewritten *owner = group->owner;
    mw_workload *inner = owner->inner;
    mw_rewritten_warp *own = &group->warps[warp];
    fold *at = &group->folds[own->fold];
    const uint64_t index = group->rewriting.index + own->fold * owner->workload.group_count;
    at->group = at->group ? at->group : inner->ops->open_group(inner, inner_index(owner, index), error);
    event->sampling = (mw_sampling){0};
    if (!at->group || !inner->ops->next(at->group, warp, event, error))
        return false;
    event->depth += own->depth_shift;
    own->depth = event->depth > own->depth ? event->depth : own->depth;
    if (event->kind == MW_WARP_END && own->fold + 1 < group->fold_count) {
        event->kind = MW_WORK;
        own->depth_shift = own->depth + 1;
        own->fold++;
        if (++at->ended == inner->group_warps) {
            inner->ops->close_group(at->group);
            at->group = NULL;
        }
        return true;
    }
    /* The other warps of the group may have stopped short of a barrier, so none passes it. */
    if (owner->change->part_requests && own->requests >= owner->change->part_requests)
        event->kind = MW_WARP_END;
    return true;
}

static void end_warp(rewritten_group *group, mw_event *event)
{
    mw_rewriting *r = &group->rewriting;
    mw_end_staging(r);
    if (!r->own->count)
        return;
    mw_insert(r, (mw_insertion){.kind = MW_WARP_END, .depth = r->own->depth + 1, .repeats = 1, .weight = 1});
    take_insertion(r->own, event);
}

/* Passes over the dropped requests. What remains of their instructions goes with the next event. */
static bool next(mw_group *opaque, unsigned warp, mw_event *event, mw_error *error)
{
    static const mw_site_change unchanged = {MW_KEEP};
    rewritten_group *group = (rewritten_group *)opaque;
    const mw_change *change = group->owner->change;
    mw_rewritten_warp *own = group->rewriting.own = &group->warps[warp];
    group->rewriting.warp = warp;
    double work[MW_PIPE_COUNT] = {0}, kept = 0;
    uint32_t steps = 0;
    for (unsigned drops = 0; kept == 0; drops++) {
        if (own->count) {
            take_insertion(own, event);
            kept = 1 + (double)event->sampling.skipped;
            add_work(change, &unchanged, event, kept, kept, work);
            break;
        }
        if (!next_of_inner(group, warp, event, error))
            return false;
        const bool is_request = event->kind == MW_REQUEST;
        const mw_site_change *how =
            is_request && event->site < change->site_count ? &change->sites[event->site] : &unchanged;
        const double weight = 1 + (double)event->sampling.skipped;
        kept = is_request ? rewrite(group, how, event, weight) : weight;
        add_work(change, how, event, weight, kept, work);
        own->requests += is_request && kept > 0;
        steps += event->sampling.steps;
        own->credit += how->simpler * weight;
        if (how->saved > event->work[MW_PIPE_ISSUE] && how->saved != MW_ALL_INSTRUCTIONS)
            own->credit += (how->saved - event->work[MW_PIPE_ISSUE]) * (weight - kept);

        if (event->kind == MW_WORK && change->folding)
            kept = 0;
        if (kept == 0 && drops >= MOST_DROPS) {
            event->kind = MW_WORK;
            kept = 1;
        }
        if (event->kind == MW_WARP_END) {
            work[MW_PIPE_ISSUE] += change->final_instructions;
            work[MW_PIPE_DELAY] +=
                change->final_instructions * SHUFFLE_DELAY * (event->work[MW_PIPE_DELAY] > 0);
        }
        if (event->kind == MW_WARP_END && change->staged_count)
            end_warp(group, event);
    }
    spend_credit(&own->credit, work);
    if (change->reschedules)
        work[MW_PIPE_DELAY] = fmin(work[MW_PIPE_DELAY], work[MW_PIPE_ISSUE]);
    for (mw_pipe pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        event->work[pipe] = (uint32_t)fmin(round(work[pipe] / kept), UINT32_MAX);
    event->sampling.skipped = (float)(kept - 1);
    event->sampling.steps = steps;
    return true;
}

static void close_group(mw_group *opaque)
{
    rewritten_group *group = (rewritten_group *)opaque;
    for (uint64_t k = 0; group->folds && k < group->fold_count; k++)
        if (group->folds[k].group)
            group->owner->inner->ops->close_group(group->folds[k].group);
    free(group->folds);
    free(group->warps);
    free(group->insertions);
    free(group->slots);
    free(group->rewriting.tiles);
    free(group);
}

static mw_group *open_group(mw_workload *workload, uint64_t index, mw_error *error)
{
    const rewritten *owner = (const rewritten *)workload;
    const mw_change *change = owner->change;
    const size_t warps = workload->group_warps, room = owner->inserts ? MW_MOST_INSERTIONS : 0;
    const uint64_t count = owner->inner->group_count,
                   folds = change->folding ? (count - index - 1) / workload->group_count + 1 : 1;
    rewritten_group *group = mw_alloc(1, sizeof *group, error);
    if (!group)
        return NULL;
    *group =
        (rewritten_group){.owner = owner,
                          .rewriting = {.inner = owner->inner,
                                        .change = change,
                                        .index = index,
                                        .tiles = mw_alloc(change->tile_requests ? change->staged_count : 0,
                                                          sizeof(mw_tile_lines), error)},
                          .part = index / count,
                          .fold_count = folds,
                          .folds = mw_alloc(folds, sizeof(fold), error),
                          .warps = mw_alloc(warps, sizeof(mw_rewritten_warp), error),
                          .insertions = mw_alloc(warps * room, sizeof(mw_insertion), error),
                          .slots = mw_alloc(warps * change->slot_count, sizeof(double), error)};
    if (!group->rewriting.tiles || !group->folds || !group->warps || !group->insertions || !group->slots) {
        close_group((mw_group *)group);
        return NULL;
    }
    for (unsigned k = 0; k < warps; k++) {
        group->warps[k].insertions = group->insertions + k * room;
        group->warps[k].slots = group->slots + (size_t)k * change->slot_count;
        group->rewriting.own = &group->warps[group->rewriting.warp = k];
        if (change->staged_count)
            mw_start_staging(&group->rewriting);
    }
    return (mw_group *)group;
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
    mw_sample_loops(owner->inner, owner->change->part_requests ? 0 : allowance);
}

static mw_workload *rewritten_workload(mw_workload *inner, const mw_change *change, mw_error *error);

static mw_workload *open_outline(mw_workload *workload, mw_error *error)
{
    const rewritten *owner = (const rewritten *)workload;
    return rewritten_workload(owner->inner->ops->open_outline(owner->inner, error), owner->change, error);
}

static uint64_t count_alike(mw_workload *workload, uint64_t first)
{
    const rewritten *owner = (const rewritten *)workload;
    const uint64_t count = owner->inner->group_count, left = workload->group_count - first;
    if (owner->change->band || owner->change->folding) {
        const uint64_t longer = count % workload->group_count; /* the groups with one fold more */
        return mw_count_alike(owner->inner, 0) < count ? 1 : first < longer ? longer - first : left;
    }
    const uint64_t alike = mw_count_alike(owner->inner, first % count);
    return alike < left ? alike : left;
}

static void describe_site(const mw_site_change *how, mw_site *site)
{
    site->width_bytes = how->width_bytes ? how->width_bytes : site->width_bytes;
    if (how->kind == MW_SHARE || how->kind >= MW_PRIVATISE) {
        site->space = MW_LOCAL;
        site->buffer = -1;
    }
    if (how->kind == MW_GLOBALISE || how->kind == MW_LOOK_UP)
        site->space = MW_GLOBAL;
    if (how->kind == MW_LOOK_UP)
        site->buffer = (int)how->pitch;
    if (how->kind == MW_FIRST_TRY) {
        site->atomic_form = MW_ATOMIC_PLAIN;
        site->result_used = false;
    }
}

static mw_workload *rewritten_workload(mw_workload *inner, const mw_change *change, mw_error *error)
{
    static const mw_workload_ops plain = {open_group,     next,         close_group, rewind_workload,
                                          close_workload, sample_loops, NULL,        count_alike},
                                 outlined = {open_group,     next,         close_group,  rewind_workload,
                                             close_workload, sample_loops, open_outline, count_alike};
    rewritten *outer = inner ? mw_alloc(1, sizeof *outer, error) : NULL;
    mw_site *sites =
        outer ? mw_alloc(inner->site_count + 2 * change->staged_count, sizeof *sites, error) : NULL;
    if (!sites) {
        free(outer);
        mw_workload_close(inner);
        return NULL;
    }
    *outer = (rewritten){*inner, inner, change, change->staged_count || change->widening};
    for (size_t k = 0; k < inner->site_count; k++) {
        sites[k] = inner->sites[k];
        if (k < change->site_count)
            describe_site(&change->sites[k], &sites[k]);
    }
    mw_describe_staging(inner, change, sites + inner->site_count);
    mw_workload *w = &outer->workload;
    w->ops = inner->ops->open_outline ? &outlined : &plain;
    w->sites = sites;
    w->site_count += 2 * change->staged_count;
    w->has_barriers |= change->staged_count > 0;
    w->local_bytes += change->extra_local_bytes;
    w->item_registers += change->extra_registers;
    const uint64_t fewer = change->widening + change->folding;
    w->group_count = fewer ? (w->group_count + fewer - 1) / fewer : w->group_count;
    w->group_count *= change->parts ? change->parts : 1;
    return w;
}

mw_workload *mw_changed_workload(mw_workload *inner, const mw_change *change, mw_error *error)
{
    mw_workload *workload = rewritten_workload(inner, change, error);
    return change->merging ? mw_merged_workload(workload, change->merging, error) : workload;
}
