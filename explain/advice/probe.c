#include "explain/advice/probe.h"

#include "trace/walk.h"

enum { MOST_COMPARED_EVENTS = 1 << 21, FIRST_EVENTS = 1 << 14 };

typedef struct {
    mw_request_visitor visit;
    void *context;
    uint64_t group, events_left;
} walker;

static bool see_event(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)error;
    walker *w = context;
    if (event->kind == MW_REQUEST)
        w->visit(w->context, w->group, warp, event);
    *stop = --w->events_left == 0;
    return true;
}

bool mw_probe(const mw_advice_request *kernel, uint64_t groups, uint64_t events, mw_request_visitor visit,
              void *context)
{
    mw_workload *workload = kernel->workload;
    mw_error error;
    bool ok = true;
    workload->ops->rewind(workload);
    for (uint64_t k = 0; ok && k < groups && k < workload->group_count; k++) {
        walker w = {visit, context, mw_sample_group(workload->group_count, groups, k), events};
        ok = mw_walk_group(workload, w.group, see_event, &w, &error);
    }
    return ok;
}

/* Sums of hashes, so that the order does not matter. */
typedef struct {
    const mw_workload *workload;
    uint64_t accesses, schedule;
} digest;

static uint64_t mix(uint64_t number)
{
    number = (number ^ number >> 31) * UINT64_C(0x9E3779B97F4A7C15);
    return (number ^ number >> 29) * UINT64_C(0xD6E8FEB86659FD93);
}

static void add_to_digest(void *context, uint64_t group, unsigned warp, const mw_event *request)
{
    (void)group, (void)warp;
    digest *d = context;
    const mw_site *site = &d->workload->sites[request->site];
    d->schedule +=
        mix((uint64_t)request->depth << 32 | site->width_bytes << 8 | site->access << 4 | site->space);
    for (uint64_t lanes = site->space == MW_GLOBAL ? request->mask : 0; lanes; lanes &= lanes - 1)
        d->accesses += mix(mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) << 2 | site->access);
}

static bool digest_corner(mw_workload *workload, const mw_launch *launch, const uint64_t extent[3], digest *d)
{
    *d = (digest){.workload = workload};
    walker w = {add_to_digest, d, 0, MOST_COMPARED_EVENTS};
    const uint64_t across = extent[0] / launch->local[0], down = extent[1] / launch->local[1];
    mw_error error;
    bool ok = true;
    workload->ops->rewind(workload);
    for (uint64_t k = 0; ok && k < across * down; k++)
        ok = mw_walk_group(workload, k / across * (launch->global[0] / launch->local[0]) + k % across,
                           see_event, &w, &error) &&
             w.events_left > 0;
    return ok;
}

bool mw_does_the_same(const mw_advice_request *kernel, const mw_launch *variant, const uint64_t extent[3],
                      bool swaps)
{
    mw_error error;
    mw_workload *other = kernel->open_launch(kernel->source, variant, &error);
    digest before, after;
    const bool is_same =
        other && digest_corner(kernel->workload, kernel->launch, extent, &before) &&
        digest_corner(other, variant, (uint64_t[]){extent[swaps], extent[!swaps], 1}, &after) &&
        before.accesses == after.accesses;
    mw_workload_close(other);
    return is_same;
}

static bool digest_start(mw_workload *workload, digest *d)
{
    *d = (digest){.workload = workload};
    mw_error error;
    workload->ops->rewind(workload);
    return mw_walk_group(workload, 0, see_event, &(walker){add_to_digest, d, 0, FIRST_EVENTS}, &error);
}

bool mw_runs_differently(const mw_advice_request *kernel, const mw_launch *variant)
{
    mw_error error;
    mw_workload *other = kernel->open_launch(kernel->source, variant, &error);
    digest before, after;
    const bool differs = other && digest_start(kernel->workload, &before) && digest_start(other, &after) &&
                         (before.accesses != after.accesses || before.schedule != after.schedule);
    mw_workload_close(other);
    return differs;
}

typedef struct {
    size_t site, events_left;
    mw_event *request;
} search;

static bool take_first(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)warp, (void)error;
    search *s = context;
    if (event->kind == MW_REQUEST && event->site == s->site)
        *s->request = *event;
    *stop = s->request->mask || --s->events_left == 0;
    return true;
}

bool mw_first_request(const mw_advice_request *kernel, uint64_t group, size_t site, mw_event *request)
{
    mw_error error;
    request->mask = 0;
    return mw_walk_group(kernel->workload, group, take_first, &(search){site, FIRST_EVENTS, request},
                         &error) &&
           request->mask;
}
