#include "explain/advice/specimens.h"

#include "base/alloc.h"
#include "trace/ranges.h"
#include "trace/walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_GROUP_EVENTS = 1 << 20, /* far enough to meet the sites after a long loop */
    LATER_GROUP_EVENTS = 1 << 14,
    MOST_SITES = 2048,
    MOST_DISTANCES = MW_SPECIMEN_GROUPS * MW_SPECIMEN_RUN * MW_MAX_LANES
};

typedef struct {
    mw_specimens *specimens;
    unsigned char group;
    unsigned warp;
    size_t events_left, sites_seen;
} watch;

static bool keep_request(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    watch *w = context;
    *stop = --w->events_left == 0;
    if (warp != w->warp || event->kind != MW_REQUEST)
        return true;
    mw_site_specimens *site = &w->specimens->sites[event->site];
    if (site->count >= MW_SPECIMEN_RUN && site->group_of[site->count - MW_SPECIMEN_RUN] == w->group)
        return true;
    if (!site->requests) {
        if (w->sites_seen++ >= MOST_SITES)
            return true;
        site->requests = mw_alloc(MW_COUNT(site->group_of), sizeof *event, error);
        if (!site->requests)
            return false;
    }
    site->groups += !site->count || site->group_of[site->count - 1] != w->group;
    site->group_of[site->count] = w->group;
    site->requests[site->count++] = *event;
    return true;
}

/* The value that more than half have, if there is one (Boyer and Moore's vote), and its share. */
static int64_t majority(const int64_t *values, size_t count, double *share)
{
    int64_t leader = 0;
    size_t lead = 0, votes = 0;
    for (size_t k = 0; k < count; k++) {
        leader = lead ? leader : values[k];
        lead = values[k] == leader ? lead + 1 : lead - 1;
    }
    for (size_t k = 0; k < count; k++)
        votes += values[k] == leader;
    *share = count ? (double)votes / (double)count : 0;
    return leader;
}

static double rising_share_of(const mw_site_specimens *site)
{
    double pairs = 0, rises = 0;
    for (const mw_event *request = site->requests; request < site->requests + site->count; request++) {
        for (uint64_t lanes = request->mask, rest; (rest = lanes & (lanes - 1)); lanes = rest) {
            pairs++;
            rises += mw_lane_address(request, (unsigned)__builtin_ctzll(rest)) >
                     mw_lane_address(request, (unsigned)__builtin_ctzll(lanes));
        }
    }
    return pairs > 0 ? rises / pairs : 0;
}

static void summarise(mw_site_specimens *site, unsigned width_bytes)
{
    int64_t strides[MOST_DISTANCES], steps[MOST_DISTANCES];
    size_t stride_count = 0, step_count = 0;
    site->low = UINT64_MAX;
    for (unsigned k = 0; k < site->count; k++) {
        const mw_event *request = &site->requests[k];
        const mw_range span = mw_request_span(request, width_bytes);
        site->low = span.start < site->low ? span.start : site->low;
        site->high = span.end > site->high ? span.end : site->high;
        const uint64_t earlier = k && site->group_of[k - 1] == site->group_of[k] ? request[-1].mask : 0;
        for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
            const unsigned lane = (unsigned)__builtin_ctzll(lanes);
            const uint64_t address = mw_lane_address(request, lane);
            if (lane && request->mask >> (lane - 1) & 1)
                strides[stride_count++] = (int64_t)(address - mw_lane_address(request, lane - 1));
            if (earlier >> lane & 1)
                steps[step_count++] = (int64_t)(address - mw_lane_address(request - 1, lane));
        }
    }
    site->stride = majority(strides, stride_count, &site->stride_share);
    site->step = majority(steps, step_count, &site->step_share);
    site->rising_share = site->count ? rising_share_of(site) : 0;
}

bool mw_specimens_take(mw_workload *workload, mw_specimens *specimens, mw_error *error)
{
    *specimens = (mw_specimens){.sites = mw_alloc(workload->site_count, sizeof *specimens->sites, error)};
    if (!specimens->sites)
        return false;
    specimens->site_count = workload->site_count;
    workload->ops->rewind(workload);
    mw_sample_loops(workload, INFINITY); /* so that a long loop with no access takes no time */
    watch w = {.specimens = specimens};
    for (; w.group < MW_SPECIMEN_GROUPS && w.group < workload->group_count; w.group++) {
        w.events_left = w.group ? LATER_GROUP_EVENTS : FIRST_GROUP_EVENTS;
        w.warp =
            w.group % 2 ? w.group % workload->group_warps : 0; /* some sites are the first warp's alone */
        if (!mw_walk_group(workload, mw_sample_group(workload->group_count, MW_SPECIMEN_GROUPS, w.group),
                           keep_request, &w, error))
            return false;
    }
    mw_sample_loops(workload, 0);
    for (size_t k = 0; k < specimens->site_count; k++)
        summarise(&specimens->sites[k], workload->sites[k].width_bytes);
    return true;
}

void mw_specimens_free(mw_specimens *specimens)
{
    for (size_t k = 0; k < specimens->site_count; k++)
        free(specimens->sites[k].requests);
    free(specimens->sites);
    *specimens = (mw_specimens){0};
}
