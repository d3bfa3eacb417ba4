#include "trace/footprints.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <math.h>
#include <stdlib.h>

enum { LINE_BYTES = 128, MOST_GROUPS = 64, FEWEST_GROUPS = 6, LOOP_ALLOWANCE = 128 };
enum { EVENTS = 1 << 18, GROUP_EVENTS = 1 << 17 };

/* Of the groups' numbers with their first addresses: beyond it, the launch sweeps the buffer in order. */
#define ORDERLY_CORRELATION 0.7

/* Of each line, on average. */
#define MANY_TOUCHES 8

typedef struct {
    uint64_t low, high;
    double lines, inner_lines; /* of the first and the last group, and of the others */
    bool is_read, is_written;
    uint64_t latest_group; /* plus 1 */
    double n, x, y, xx, xy, yy, origin;
} range;

typedef struct {
    const mw_workload *workload;
    range *ranges; /* one for each buffer, and then for each site */
    uint64_t group, events, last_event;
    bool is_inner;
} walker;

/* NULL for the host's memory, which the L2 does not keep. */
static range *range_of(const walker *w, const mw_event *request)
{
    const mw_workload *workload = w->workload;
    const uint64_t address = mw_lane_address(request, (unsigned)__builtin_ctzll(request->mask));
    int buffer = workload->sites[request->site].buffer;
    for (size_t k = 0; buffer < 0 && k < workload->buffer_count; k++)
        if (address - workload->buffers[k].base < workload->buffers[k].bytes)
            buffer = (int)k;
    if (buffer < 0)
        return &w->ranges[workload->buffer_count + request->site];
    const mw_placement placement = workload->buffers[buffer].placement;
    return placement == MW_IN_HOST || placement == MW_IN_SVM_FINE ? NULL : &w->ranges[buffer];
}

static void note_start(range *r, uint64_t group, uint64_t address)
{
    r->origin = r->n > 0 ? r->origin : (double)address;
    const double x = (double)group, y = (double)address - r->origin;
    r->latest_group = group + 1;
    r->n++;
    r->x += x;
    r->y += y;
    r->xx += x * x;
    r->xy += x * y;
    r->yy += y * y;
}

static bool note_event(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)warp, (void)error;
    walker *w = context;
    *stop = ++w->events >= w->last_event;
    const mw_site *site = event->kind == MW_REQUEST ? &w->workload->sites[event->site] : NULL;
    range *r = site && (site->space == MW_GLOBAL || site->space == MW_CONSTANT) ? range_of(w, event) : NULL;
    if (!r)
        return true;
    double lines = 0;
    for (uint64_t mask = event->mask, previous = UINT64_MAX; mask; mask &= mask - 1) {
        const uint64_t address = mw_lane_address(event, (unsigned)__builtin_ctzll(mask));
        if (r->latest_group != w->group + 1)
            note_start(r, w->group, address);
        r->low = r->high == 0 || address < r->low ? address : r->low;
        r->high = address + site->width_bytes > r->high ? address + site->width_bytes : r->high;
        lines += address / LINE_BYTES != previous;
        previous = address / LINE_BYTES;
    }
    *(w->is_inner ? &r->inner_lines : &r->lines) += lines * (1 + event->sampling.skipped);
    r->is_read |= site->access == MW_LOAD;
    r->is_written |= site->access != MW_LOAD;
    return true;
}

static bool walk(walker *w, mw_workload *workload, uint64_t group, mw_error *error)
{
    w->group = group;
    w->last_event = w->events + GROUP_EVENTS;
    const bool ok = mw_walk_group(workload, group, note_event, w, error);
    /* A group that was cut short could go on to anywhere. */
    for (size_t k = 0; w->events >= w->last_event && k < workload->buffer_count; k++) {
        if (w->ranges[k].high > 0) {
            w->ranges[k].low = workload->buffers[k].base;
            w->ranges[k].high = workload->buffers[k].base + workload->buffers[k].bytes;
        }
    }
    return ok;
}

/* The first and the last group give the ends of most ranges. Sets *scale to the groups that each of the
 * others stands for. */
static bool walk_sample(walker *w, mw_workload *workload, double *scale, mw_error *error)
{
    const uint64_t count = workload->group_count, inner = count > 2 ? count - 2 : 0;
    bool ok = walk(w, workload, 0, error);
    const uint64_t affordable = EVENTS / (w->events + 1) + FEWEST_GROUPS,
                   wanted = affordable < MOST_GROUPS ? affordable : MOST_GROUPS,
                   samples = wanted < inner ? wanted : inner;
    w->is_inner = true;
    for (uint64_t k = 0; ok && k < samples; k++)
        ok = walk(w, workload, 1 + mw_sample_group(inner, samples, k), error);
    w->is_inner = false;
    *scale = samples ? (double)inner / (double)samples : 0;
    return ok && (count == 1 || walk(w, workload, count - 1, error));
}

static mw_order order_of(const range *r, double touches)
{
    const double spread = (r->n * r->xx - r->x * r->x) * (r->n * r->yy - r->y * r->y);
    const double correlation = spread > 0 ? (r->n * r->xy - r->x * r->y) / sqrt(spread) : 0;
    if (fabs(correlation) <= ORDERLY_CORRELATION && touches >= MANY_TOUCHES)
        return MW_THROUGHOUT;
    if (spread <= 0)
        return MW_FORWARDS;
    return correlation > ORDERLY_CORRELATION    ? MW_FORWARDS
           : correlation < -ORDERLY_CORRELATION ? MW_BACKWARDS
                                                : MW_ANY_ORDER;
}

bool mw_take_footprints(mw_workload *workload, mw_footprints *list, mw_error *error)
{
    const size_t count = workload->buffer_count + workload->site_count;
    const unsigned step = list->count ? list->items[list->count - 1].step + 1 : 0;
    walker w = {.workload = workload, .ranges = mw_alloc(count, sizeof(range), error)};
    double scale = 0;
    mw_sample_loops(workload, LOOP_ALLOWANCE);
    bool ok = w.ranges && walk_sample(&w, workload, &scale, error);
    mw_sample_loops(workload, 0);
    workload->ops->rewind(workload);
    for (const range *r = w.ranges; ok && r < w.ranges + count; r++) {
        if (r->high == 0)
            continue;
        const double bytes = (r->lines + scale * r->inner_lines) * LINE_BYTES;
        ok = mw_footprints_add(list,
                               (mw_footprint){r->low, r->high, fmin(bytes / (double)(r->high - r->low), 1),
                                              order_of(r, bytes / (double)(r->high - r->low)), r->is_read,
                                              r->is_written, step},
                               error);
    }
    free(w.ranges);
    return ok;
}
