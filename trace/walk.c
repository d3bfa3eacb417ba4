#include "trace/walk.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { TRIAL_EVENTS = 1 << 20, TRIAL_ALLOWANCE = 4096, FEWEST_SAMPLES = 8 };

typedef enum { RUNNING, AT_BARRIER, ENDED } warp_state;

static bool run_warps(const mw_workload *workload, mw_group *group, warp_state *states,
                      mw_event_visitor visit, void *context, mw_error *error)
{
    const unsigned warps = workload->group_warps;
    unsigned running = warps, waiting = 0;
    bool stop = false;
    mw_event event = {0};
    for (unsigned warp = 0; running && !stop; warp = warp + 1 < warps ? warp + 1 : 0) {
        if (states[warp] != RUNNING)
            continue;
        if (!workload->ops->next(group, warp, &event, error) || !visit(context, warp, &event, &stop, error))
            return false;
        if (event.kind == MW_REQUEST || event.kind == MW_WORK)
            continue;
        states[warp] = event.kind == MW_BARRIER ? AT_BARRIER : ENDED;
        waiting += event.kind == MW_BARRIER;
        if (--running)
            continue;
        for (unsigned k = 0; k < warps; k++)
            states[k] = states[k] == AT_BARRIER ? RUNNING : ENDED;
        running = waiting;
        waiting = 0;
    }
    return true;
}

bool mw_walk_group(mw_workload *workload, uint64_t index, mw_event_visitor visit, void *context,
                   mw_error *error)
{
    warp_state *states = mw_alloc(workload->group_warps, sizeof *states, error);
    mw_group *group = states ? workload->ops->open_group(workload, index, error) : NULL;
    const bool ok = group && run_warps(workload, group, states, visit, context, error);
    if (group)
        workload->ops->close_group(group);
    free(states);
    return ok;
}

uint64_t mw_sample_group(uint64_t group_count, uint64_t samples, uint64_t k)
{
    if (samples >= group_count)
        return k;
    const uint64_t size = group_count / samples, spare = group_count % samples;
    const uint64_t first = k * size + (uint64_t)((double)k / (double)samples * (double)spare);
    /* A varying place in each stretch, or a 2-D launch would be sampled down one column. */
    const uint64_t scrambled = ((k + 1) * 0x9E3779B97F4A7C15u) >> 20;
    return first + scrambled % size;
}

void mw_request_find_stride(mw_event *request)
{
    const uint64_t mask = request->mask;
    request->is_affine = false;
    request->stride = 0;
    if (mask < 3 || (mask & (mask + 1)))
        return;
    const uint64_t stride = request->address[1] - request->address[0];
    for (unsigned lane = 0; lane < MW_MAX_LANES && mask >> lane; lane++)
        if (request->address[lane] != request->address[0] + lane * stride ||
            request->address[lane] >= MW_ADDRESS_LIMIT)
            return;
    request->is_affine = true;
    request->stride = (int64_t)stride;
}

static bool spend_event(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)warp, (void)event, (void)error;
    *stop = ++*(uint64_t *)context >= TRIAL_EVENTS;
    return true;
}

bool mw_try_groups(mw_workload *workload, mw_error *error)
{
    const uint64_t groups = workload->group_count;
    uint64_t first_events = 0, last_events = 0;
    mw_sample_loops(workload, TRIAL_ALLOWANCE);
    bool ok = mw_walk_group(workload, 0, spend_event, &first_events, error) &&
              (groups == 1 || mw_walk_group(workload, groups - 1, spend_event, &last_events, error));
    const uint64_t samples = TRIAL_EVENTS / (first_events + 1) + FEWEST_SAMPLES;
    for (uint64_t k = 0, events = 0; ok && k < samples && k + 2 < groups; k++)
        ok =
            mw_walk_group(workload, 1 + mw_sample_group(groups - 2, samples, k), spend_event, &events, error);
    mw_sample_loops(workload, 0);
    workload->ops->rewind(workload);
    return ok;
}
