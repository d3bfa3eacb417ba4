#include "trace/ranges.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_GAP_BYTES = 64 * 1024, MOST_RANGES = 1024 };

mw_range mw_request_span(const mw_event *request, unsigned width_bytes)
{
    uint64_t lanes = request->mask, low = UINT64_MAX, high = 0;
    if (request->is_affine) /* the first and the last lane are enough */
        lanes = (lanes & (0 - lanes)) | UINT64_C(1) << (63 - __builtin_clzll(lanes));
    for (; lanes; lanes &= lanes - 1) {
        const uint64_t address = mw_lane_address(request, (unsigned)__builtin_ctzll(lanes));
        low = address < low ? address : low;
        high = address > high ? address : high;
    }
    return (mw_range){low, high + width_bytes};
}

static uint64_t gap_bytes(const mw_ranges *set)
{
    return (uint64_t)FIRST_GAP_BYTES << set->coarseness;
}

/* How many ranges start at or below the address. */
static size_t count_up_to(const mw_ranges *set, uint64_t address)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (set->ranges[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int mw_ranges_find(const mw_ranges *set, mw_range part)
{
    const size_t after = count_up_to(set, part.start);
    return after && part.end <= set->ranges[after - 1].end ? (int)after - 1 : -1;
}

static mw_range joined(mw_range a, mw_range b)
{
    return (mw_range){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

void mw_ranges_limit(mw_ranges *set, size_t most)
{
    while (set->count > most) {
        set->coarseness++;
        size_t last = 0;
        for (size_t k = 1; k < set->count; k++) {
            if (set->ranges[k].start <= set->ranges[last].end + gap_bytes(set))
                set->ranges[last] = joined(set->ranges[last], set->ranges[k]);
            else
                set->ranges[++last] = set->ranges[k];
        }
        set->count = last + 1;
    }
}

static bool add(mw_ranges *set, mw_range range, mw_error *error)
{
    /* Ranges first to last - 1 are near enough to join it. */
    const size_t last = count_up_to(set, range.end + gap_bytes(set));
    size_t first = last;
    while (first && set->ranges[first - 1].end + gap_bytes(set) >= range.start)
        range = joined(range, set->ranges[--first]);
    if (last != first + 1) {
        if (!mw_grow(set->ranges, set->capacity, set->count, error))
            return false;
        memmove(&set->ranges[first + 1], &set->ranges[last], (set->count - last) * sizeof range);
        set->count = set->count + 1 - (last - first);
    }
    set->ranges[first] = range;
    mw_ranges_limit(set, MOST_RANGES);
    return true;
}

bool mw_ranges_add_request(mw_ranges *set, const mw_event *request, unsigned width_bytes, mw_error *error)
{
    const mw_range span = mw_request_span(request, width_bytes);
    if (span.end - span.start <= gap_bytes(set))
        return add(set, span, error);
    if (mw_ranges_find(set, span) >= 0)
        return true;
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const uint64_t address = mw_lane_address(request, (unsigned)__builtin_ctzll(lanes));
        if (!add(set, (mw_range){address, address + width_bytes}, error))
            return false;
    }
    return true;
}

void mw_ranges_free(mw_ranges *set)
{
    free(set->ranges);
    *set = (mw_ranges){0};
}
