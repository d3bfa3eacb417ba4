/* The workload behind the API. When the model first pulls from a warp, the user's function records all of
 * that warp's steps; they are then played back one by one. */
#include "api/launch.h"

#include "base/alloc.h"

#include <stdlib.h>

/* Keeps a feed function that never ends from taking all the memory. */
enum { MAX_WARP_STEPS = 1 << 22 };

typedef struct {
    mw_event_kind kind;
    uint32_t instructions, depth, site;
    uint64_t mask;
    bool is_affine;
    int64_t stride;
    uint64_t first; /* lane 0's address if affine, and otherwise its index in the warp's addresses */
} step;

struct memwall_warp {
    const memwall_launch *launch;
    unsigned lanes;
    step *steps;
    size_t step_count, step_capacity, played;
    uint64_t *addresses;
    size_t address_count, address_capacity;

    /* While recording. */
    uint32_t depth, instructions;
    bool has_loads_in_flight, failed;
    mw_error *error;
};

typedef struct {
    mw_workload workload;
    const memwall_launch *launch;
    memwall_feed feed;
    void *user;
} fed_workload;

struct mw_group {
    const fed_workload *source;
    uint64_t index;
    memwall_warp warps[];
};

static bool append(memwall_warp *warp, step added)
{
    if (warp->step_count == MAX_WARP_STEPS)
        return mw_fail(warp->error, "a warp may make at most %d requests", MAX_WARP_STEPS);
    if (!mw_grow(warp->steps, warp->step_capacity, warp->step_count, warp->error))
        return false;
    added.depth = warp->depth;
    added.instructions = warp->instructions;
    warp->instructions = 0;
    warp->steps[warp->step_count++] = added;
    return true;
}

void memwall_warp_compute(memwall_warp *warp, uint32_t instructions)
{
    const uint32_t room = UINT32_MAX - warp->instructions;
    warp->instructions += instructions < room ? instructions : room;
}

void memwall_warp_wait(memwall_warp *warp)
{
    warp->depth += warp->has_loads_in_flight;
    warp->has_loads_in_flight = false;
}

void memwall_warp_barrier(memwall_warp *warp)
{
    if (warp->failed)
        return;
    memwall_warp_wait(warp);
    if (warp->launch->flags & MEMWALL_BARRIERS)
        warp->failed = !append(warp, (step){.kind = MW_BARRIER});
    else
        warp->failed = !mw_fail(warp->error, "a barrier, in a launch made without MEMWALL_BARRIERS");
}

static bool check_bounds(const memwall_warp *warp, int site, unsigned lane, uint64_t offset)
{
    const uint64_t bytes = warp->launch->site_extents[site].bytes;
    const unsigned width = warp->launch->sites[site].width_bytes;
    if (offset < bytes && width <= bytes - offset)
        return true;
    return mw_fail(warp->error,
                   "site %d, lane %u: %u bytes at offset %lld are outside a buffer of %llu bytes", site, lane,
                   width, (long long)offset, (unsigned long long)bytes);
}

static bool store_addresses(memwall_warp *warp, uint64_t base, const uint64_t *offsets, step *request)
{
    if (!mw_reserve(&warp->addresses, &warp->address_capacity, warp->address_count + warp->lanes,
                    sizeof *warp->addresses, warp->error))
        return false;
    request->first = warp->address_count;
    for (unsigned lane = 0; lane < warp->lanes; lane++)
        warp->addresses[warp->address_count++] = request->mask >> lane & 1 ? base + offsets[lane] : 0;
    return true;
}

/* `offsets` is for a request that is not affine. */
static bool add_request(memwall_warp *warp, int site, step request, const uint64_t *offsets)
{
    if (site < 0 || (size_t)site >= warp->launch->site_count)
        return mw_fail(warp->error, "there is no site %d", site);
    request.kind = MW_REQUEST;
    request.site = (uint32_t)site;
    request.mask &= UINT64_MAX >> (MW_MAX_LANES - warp->lanes);
    if (!request.mask)
        return true;
    for (unsigned lane = 0; lane < warp->lanes; lane++)
        if ((request.mask >> lane & 1) &&
            !check_bounds(warp, site, lane,
                          request.is_affine ? request.first + lane * (uint64_t)request.stride
                                            : offsets[lane]))
            return false;
    const uint64_t base = warp->launch->site_extents[site].base;
    if (request.is_affine)
        request.first += base;
    else if (!store_addresses(warp, base, offsets, &request))
        return false;
    memwall_warp_compute(warp, 1);
    warp->has_loads_in_flight |= warp->launch->sites[site].result_used;
    return append(warp, request);
}

void memwall_warp_request(memwall_warp *warp, int site, uint64_t mask, const uint64_t *offsets)
{
    if (!warp->failed)
        warp->failed = !add_request(warp, site, (step){.mask = mask}, offsets);
}

void memwall_warp_request_strided(memwall_warp *warp, int site, uint64_t mask, uint64_t first_offset,
                                  int64_t stride_bytes)
{
    const step request = {.mask = mask, .is_affine = true, .stride = stride_bytes, .first = first_offset};
    if (!warp->failed)
        warp->failed = !add_request(warp, site, request, NULL);
}

static bool record(mw_group *group, unsigned index, mw_error *error)
{
    const fed_workload *source = group->source;
    const unsigned full = source->workload.warp_lanes, items = source->workload.group_items;
    const uint64_t first_item = group->index * items + index * full;
    const unsigned left = items - index * full;
    memwall_warp *warp = &group->warps[index];
    *warp = (memwall_warp){.launch = source->launch, .lanes = left < full ? left : full, .error = error};
    const int status = source->feed(warp, first_item, warp->lanes, source->user);
    if (warp->failed)
        return false;
    if (status != 0)
        return mw_fail(error, "the feed function returned %d for work-item %llu", status,
                       (unsigned long long)first_item);
    memwall_warp_wait(warp);
    return append(warp, (step){.kind = MW_WARP_END});
}

static bool next(mw_group *group, unsigned index, mw_event *event, mw_error *error)
{
    memwall_warp *warp = &group->warps[index];
    if (!warp->launch && !record(group, index, error))
        return false;
    const step *played = &warp->steps[warp->played++];
    event->kind = played->kind;
    for (int pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        event->work[pipe] = pipe == MW_PIPE_ISSUE ? played->instructions : 0;
    event->depth = played->depth;
    event->site = played->site;
    event->mask = played->mask;
    event->is_affine = played->is_affine;
    event->stride = played->stride;
    event->address[0] = played->first;
    if (played->kind == MW_REQUEST && !played->is_affine)
        for (unsigned lane = 0; lane < warp->lanes; lane++)
            event->address[lane] = warp->addresses[played->first + lane];
    return true;
}

static mw_group *open_group(mw_workload *workload, uint64_t index, mw_error *error)
{
    mw_group *group = mw_alloc(1, sizeof *group + workload->group_warps * sizeof *group->warps, error);
    if (group) {
        group->source = (const fed_workload *)workload;
        group->index = index;
    }
    return group;
}

static void close_group(mw_group *group)
{
    for (unsigned k = 0; group && k < group->source->workload.group_warps; k++) {
        free(group->warps[k].steps);
        free(group->warps[k].addresses);
    }
    free(group);
}

static void rewind_workload(mw_workload *workload)
{
    (void)workload; /* it remembers no stores */
}

static void close_workload(mw_workload *workload)
{
    free(workload);
}

mw_workload *mw_api_workload(const void *source, mw_error *error)
{
    const mw_api_source *given = source;
    const memwall_launch *launch = given->launch;
    const unsigned warp_lanes = given->warp_lanes;
    static const mw_workload_ops ops = {.open_group = open_group,
                                        .next = next,
                                        .close_group = close_group,
                                        .rewind = rewind_workload,
                                        .close = close_workload};
    fed_workload *fed = mw_alloc(1, sizeof *fed, error);
    if (!fed)
        return NULL;
    *fed = (fed_workload){.launch = launch, .feed = given->feed, .user = given->user};
    fed->workload = (mw_workload){.ops = &ops,
                                  .group_count = launch->groups,
                                  .group_items = launch->group_items,
                                  .warp_lanes = warp_lanes,
                                  .group_warps = (launch->group_items + warp_lanes - 1) / warp_lanes,
                                  .local_bytes = launch->local_bytes,
                                  .has_barriers = launch->flags & MEMWALL_BARRIERS,
                                  .cold_cache = launch->flags & MEMWALL_COLD_CACHE,
                                  .sites = launch->sites,
                                  .site_count = launch->site_count,
                                  .buffers = launch->buffers,
                                  .buffer_count = launch->buffer_count,
                                  .why_estimated = "the library's caller describes it"};
    return &fed->workload;
}
