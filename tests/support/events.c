#include "tests/support/events.h"

#include "tests/support/suite.h"
#include "trace/walk.h"

typedef struct {
    unsigned warp;
    mw_event *events;
    size_t count, most;
} collection;

static bool collect(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)stop, (void)error;
    collection *c = context;
    if (warp == c->warp && c->count++ < c->most)
        c->events[c->count - 1] = *event;
    return true;
}

size_t test_warp_events(mw_workload *workload, uint64_t group, unsigned warp, mw_event *events, size_t most)
{
    collection c = {.warp = warp, .events = events, .most = most};
    REQUIRE(mw_walk_group(workload, group, collect, &c, &test_error));
    return c.count;
}

typedef struct {
    const mw_workload *workload;
    bool with_timing;
    uint64_t hash;
} digest;

static void mix(digest *d, uint64_t value)
{
    d->hash = (d->hash ^ value ^ d->hash >> 29) * 0x9E3779B97F4A7C15u + 1;
}

static bool digest_event(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)stop, (void)error;
    digest *d = context;
    mix(d, warp * 4 + event->kind);
    for (unsigned pipe = 0; d->with_timing && pipe < MW_PIPE_COUNT; pipe++)
        mix(d, (uint64_t)event->work[pipe] << 32 | event->depth);
    if (event->kind != MW_REQUEST)
        return true;
    const mw_site *site = &d->workload->sites[event->site];
    mix(d, site->width_bytes * 16 + site->space * 4 + site->access);
    mix(d, d->with_timing && site->bypasses_l1);
    mix(d, event->mask);
    for (unsigned lane = 0; lane < MW_MAX_LANES; lane++)
        if (event->mask >> lane & 1)
            mix(d, mw_lane_address(event, lane));
    return true;
}

uint64_t test_workload_digest(mw_workload *workload, bool with_timing)
{
    digest d = {workload, with_timing, workload->group_items * 128 + workload->warp_lanes};
    for (uint64_t group = 0; group < workload->group_count; group++)
        REQUIRE(mw_walk_group(workload, group, digest_event, &d, &test_error));
    workload->ops->rewind(workload);
    return d.hash;
}
