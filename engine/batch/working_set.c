/* A buffer is streamed if the launch passes over it once, in a pattern. The amounts alone cannot tell that:
 * 4 Mi random reads of a table of 4 Mi elements move as much as a copy of it would. So pairs of neighbouring
 * groups are run. In a stream they start ever further along, or always the same distance apart. */
#include "engine/batch/working_set.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <math.h>
#include <stdlib.h>

enum { PAIRS = 12, GROUP_EVENTS = 1 << 13, LOOP_ALLOWANCE = 32, SECTOR_BYTES = 32 };

/* Passes over a buffer, from which it counts as reused. */
#define MANY_PASSES 1.5

/* A buffer with less of the busiest one's traffic, such as a few coefficients, does not set the speed. */
#define TELLING_SHARE 0.3

/* A sample that spans this much of a buffer has only missed its ends. */
#define NEARLY_ALL 0.75

typedef struct {
    uint64_t low, high;
    double bytes[MW_ATOMIC + 1], sectors; /* by the kind of access, as an update is only one pass */
    uint64_t start, earlier_start;        /* where this group began, and the one sampled before it */
    unsigned groups;                      /* that have touched it */
    bool is_touched;                      /* by this group */
    uint64_t step;                        /* within the latest pair */
    unsigned rises, falls, repeated_steps;
} usage;

typedef struct {
    const mw_workload *workload;
    usage *buffers;
    unsigned events;
} walker;

static usage *usage_of(const walker *w, const mw_event *request)
{
    const mw_space space = w->workload->sites[request->site].space;
    const uint64_t address = mw_first_address(request);
    for (size_t k = 0; (space == MW_GLOBAL || space == MW_CONSTANT) && k < w->workload->buffer_count; k++)
        if (address - w->workload->buffers[k].base < w->workload->buffers[k].bytes)
            return &w->buffers[k];
    return NULL;
}

static bool note_event(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)warp, (void)error;
    walker *w = context;
    *stop = ++w->events >= GROUP_EVENTS;
    usage *u = event->kind == MW_REQUEST ? usage_of(w, event) : NULL;
    if (!u)
        return true;
    const mw_site *site = &w->workload->sites[event->site];
    const double times = 1 + event->sampling.skipped;
    for (uint64_t mask = event->mask, previous = UINT64_MAX; mask; mask &= mask - 1) {
        const uint64_t address = mw_lane_address(event, (unsigned)__builtin_ctzll(mask));
        u->start = u->is_touched ? u->start : address;
        u->is_touched = true;
        u->low = u->high == 0 || address < u->low ? address : u->low;
        u->high = address + site->width_bytes > u->high ? address + site->width_bytes : u->high;
        u->bytes[site->access] += address == previous ? 0 : times * site->width_bytes;
        u->sectors += address / SECTOR_BYTES == previous / SECTOR_BYTES ? 0 : times;
        previous = address;
    }
    return true;
}

static void end_group(usage *u, const mw_buffer *buffer, bool ends_pair, bool is_cut_short)
{
    if (!u->is_touched)
        return;
    if (is_cut_short) { /* it could have gone on to anywhere */
        u->low = buffer->base;
        u->high = buffer->base + buffer->bytes;
    }
    if (u->groups++ > 0) {
        u->rises += u->start > u->earlier_start;
        u->falls += u->start < u->earlier_start;
    }
    if (ends_pair) {
        u->repeated_steps += u->start - u->earlier_start == u->step;
        u->step = u->start - u->earlier_start;
    }
    u->earlier_start = u->start;
    u->is_touched = false;
}

/* Returns the number of groups that it ran, or 0 if one failed. The first and the last are among them. */
static uint64_t walk_pairs(walker *w, mw_workload *workload)
{
    const uint64_t count = workload->group_count, samples = count < 2ull * PAIRS ? count : 2ull * PAIRS;
    for (uint64_t k = 0; k < samples; k++) {
        const uint64_t pair = k / 2,
                       first = samples == count ? 2 * pair
                               : pair == 0      ? 0
                               : pair == PAIRS - 1
                                   ? count - 2
                                   : 2 + 2 * mw_sample_group(count / 2 - 2, PAIRS - 2, pair - 1);
        mw_error ignored;
        w->events = 0;
        if (!mw_walk_group(workload, first + k % 2, note_event, w, &ignored))
            return 0;
        for (size_t b = 0; b < workload->buffer_count; b++)
            end_group(&w->buffers[b], &workload->buffers[b], k % 2, w->events >= GROUP_EVENTS);
    }
    return samples;
}

static bool is_streamed(const usage *u, double bytes, double scale)
{
    const double passes =
        scale * fmax(fmax(u->bytes[MW_LOAD], u->bytes[MW_STORE]), u->bytes[MW_ATOMIC]) / bytes;
    const bool has_pattern = !u->rises || !u->falls || 4 * u->repeated_steps >= u->groups;
    return has_pattern && passes < MANY_PASSES;
}

double mw_working_set_bytes(mw_workload *workload)
{
    mw_error ignored;
    walker w = {.workload = workload, .buffers = mw_alloc(workload->buffer_count, sizeof(usage), &ignored)};
    workload->ops->rewind(workload);
    mw_sample_loops(workload, LOOP_ALLOWANCE);
    const uint64_t samples = w.buffers && workload->buffer_count ? walk_pairs(&w, workload) : 0;
    mw_sample_loops(workload, 0);
    workload->ops->rewind(workload);

    double all = 0, reused = 0, most_sectors = 0;
    for (size_t k = 0; samples && k < workload->buffer_count; k++)
        most_sectors = fmax(most_sectors, w.buffers[k].sectors);
    for (size_t k = 0; samples && k < workload->buffer_count; k++) {
        const usage *u = &w.buffers[k];
        const double span = (double)(u->high - u->low), whole = (double)workload->buffers[k].bytes;
        const double bytes = span >= NEARLY_ALL * whole ? whole : span;
        all += bytes;
        if (span > 0 && u->sectors >= TELLING_SHARE * most_sectors &&
            !is_streamed(u, bytes, (double)workload->group_count / (double)samples))
            reused += bytes;
    }
    free(w.buffers);
    return reused > 0 ? reused : all > 0 ? all : NAN;
}
