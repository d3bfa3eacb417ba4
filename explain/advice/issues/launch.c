/* Performance issues in how a kernel's work is shared out. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"
#include "model/timing/resources.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    AMPLE_GROUP_ITEMS = 256,
    MOST_MERGING = 64,
    MOST_PARTS = 1 << 14,
    FEWEST_PART_REQUESTS = 8,
    PART_ALIGNMENT = 128,
    WIDE_ENOUGH_BYTES = 16
};

static double warp_count(const mw_workload *workload)
{
    return (double)workload->group_count * workload->group_warps;
}

/* How many of these groups the whole device could hold, by its slots. */
static double group_capacity(const mw_advice_request *kernel)
{
    const mw_hardware *h = mw_profile_hardware(kernel->profile);
    return h->compute.units *
           fmin(floor(h->compute.max_warps / kernel->workload->group_warps), h->compute.max_groups);
}

/* Whether DRAM is so busy that sharing the same accesses out differently cannot help. */
static bool is_saturated(const mw_prediction *prediction)
{
    const mw_resource_load *loads = prediction->resources;
    return fmax(loads[MW_RESOURCE_DRAM_BUS].busy_seconds, loads[MW_RESOURCE_DRAM_ROWS].busy_seconds) >
           0.9 * prediction->seconds;
}

static const char *vector_of(unsigned element_bytes)
{
    if (element_bytes == 8)
        return "{vector|double2 or longlong2}";
    return element_bytes == 4 ? "{vector|float4 or int4}" : "{vector|uint4}";
}

/* Only where each work-item handles one element of each array, so that it could as well handle several. */
bool mw_find_narrow_accesses(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    unsigned widest = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!seen->count)
            continue;
        if (w->sites[k].space != MW_GLOBAL || w->sites[k].access == MW_ATOMIC || !mw_has_stride(seen) ||
            seen->count > seen->groups || (seen->stride && seen->stride != w->sites[k].width_bytes) ||
            !mw_array_of(kernel, k).bytes)
            return false;
        if (seen->stride && w->sites[k].width_bytes > widest) {
            widest = w->sites[k].width_bytes;
            fix->file = w->sites[k].file;
            fix->line = w->sites[k].line;
        }
    }
    const uint64_t factor = widest ? WIDE_ENOUGH_BYTES / widest : 0;
    if (factor < 2 || w->has_barriers || is_saturated(kernel->prediction) ||
        (double)w->group_count < (double)factor * group_capacity(kernel))
        return false;
    for (size_t k = 0; k < w->site_count; k++) {
        if (!kernel->specimens->sites[k].stride)
            continue;
        const mw_buffer array = mw_array_of(kernel, k);
        change->sites[k] =
            (mw_site_change){.kind = MW_WIDEN, .base = array.base, .bytes = array.bytes, .count = factor};
    }
    change->widening = factor;
    mw_say(kernel, fix->evidence, "a work-item moves only %u B at a time, so few bytes are in flight",
           widest);
    if (mw_dialect_of(w) == MW_TRITON_TERMS)
        mw_say(kernel, fix->remedy, "Make the block %" PRIu64 " times as large, with the same num_warps",
               factor);
    else
        mw_say(kernel, fix->remedy, "Give each work-item %" PRIu64 " elements, as one %s", factor,
               mw_reword(w->is_cuda, vector_of(widest)).text);
    return true;
}

/* Each part takes up the loop where the last one stops. Where there is no regular step, it takes another
 * stretch of the array. */
static void shift_parts(const mw_advice_request *kernel, mw_change *change)
{
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!mw_is_seen(kernel, k, MW_GLOBAL) || seen->count == seen->groups)
            continue;
        const mw_buffer array = mw_array_of(kernel, k);
        const double trips = kernel->prediction->sites[k].requests / warp_count(kernel->workload);
        const double shift =
            mw_has_step(seen)
                ? (double)seen->step * round(trips / (double)change->parts)
                : floor((double)array.bytes / (double)change->parts / PART_ALIGNMENT) * PART_ALIGNMENT;
        change->sites[k].part_shift = array.bytes ? (int64_t)fmod(shift, (double)array.bytes) : 0;
        change->sites[k].part_base = array.base;
        change->sites[k].part_bytes = array.bytes;
    }
}

bool mw_find_little_parallelism(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    double requests = 0;
    for (size_t k = 0; k < w->site_count; k++)
        requests += kernel->prediction->sites[k].requests / warp_count(w);
    uint64_t parts = 1;
    while ((double)(w->group_count * parts) < 0.7 * group_capacity(kernel) && parts < MOST_PARTS &&
           requests >= (double)(2 * parts * FEWEST_PART_REQUESTS))
        parts *= 2;
    if (parts == 1 || is_saturated(kernel->prediction))
        return false;
    change->parts = parts;
    change->part_requests = (uint64_t)round(requests / (double)parts);
    shift_parts(kernel, change);
    mw_say(kernel, fix->evidence, "the launch has %.0f warp%s, and the device holds %.0f at once",
           warp_count(w), warp_count(w) == 1 ? "" : "s",
           hardware->compute.units * hardware->compute.max_warps);
    mw_say(kernel, fix->remedy,
           "If the loop can be divided, share it among %" PRIu64
           " times as many {work-items|threads|programs}",
           parts);
    return true;
}

bool mw_find_small_groups(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const mw_hardware *h = mw_profile_hardware(kernel->profile);
    const bool fills_warps = 2 * w->group_items <= w->warp_lanes;
    unsigned merging = 1;
    /* Stop while each SM still gets a few groups, or the last to finish would hold up the rest. */
    while (2 * merging * w->group_items <= AMPLE_GROUP_ITEMS && merging < MOST_MERGING &&
           (double)(2 * merging * w->local_bytes) <= h->local.bytes / 4 &&
           (double)w->group_count / (2 * merging) >= (fills_warps ? 1 : 4) * h->compute.units)
        merging *= 2;
    const bool lacks_slots = h->compute.max_groups * w->group_warps < h->compute.max_warps;
    const double dispatch_seconds = kernel->prediction->resources[MW_RESOURCE_DISPATCH].busy_seconds;
    const bool waits_for_dispatch = dispatch_seconds > 0.5 * kernel->prediction->seconds;
    if (merging == 1 ||
        !(fills_warps || ((lacks_slots || waits_for_dispatch) && !is_saturated(kernel->prediction))))
        return false;
    change->merging = merging;
    if (fills_warps)
        mw_say(kernel, fix->evidence, "a group of %u leaves most of a warp's %u lanes idle", w->group_items,
               w->warp_lanes);
    else if (waits_for_dispatch)
        mw_say(kernel, fix->evidence, "just starting %" PRIu64 " groups takes %s", w->group_count,
               mw_seconds_text(dispatch_seconds).text);
    else
        mw_say(kernel, fix->evidence, "an SM holds %.0f groups, too few of this size to fill it",
               h->compute.max_groups);
    if (mw_dialect_of(w) == MW_TRITON_TERMS)
        mw_say(kernel, fix->remedy, "Use num_warps=%u instead of %u, with %u times the work in a program",
               merging * w->group_warps, w->group_warps, merging);
    else
        mw_say(kernel, fix->remedy, "Use work-groups of %u{| threads} instead of %u",
               merging * w->group_items, w->group_items);
    return true;
}
