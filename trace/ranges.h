/* The address ranges that a launch touches, in bounded memory. A zeroed set is empty. */
#ifndef MEMWALL_TRACE_RANGES_H
#define MEMWALL_TRACE_RANGES_H

#include "trace/workload.h"

typedef struct {
    uint64_t start, end; /* `end` is one past the last byte */
} mw_range;

/* Sorted and apart. Ranges with a small gap are joined, and "small" grows while there are too many. */
typedef struct {
    mw_range *ranges;
    size_t count, capacity;
    unsigned coarseness;
} mw_ranges;

/* From the lowest byte of any active lane to the highest. */
mw_range mw_request_span(const mw_event *request, unsigned width_bytes);

bool mw_ranges_add_request(mw_ranges *set, const mw_event *request, unsigned width_bytes, mw_error *error);

/* Joins the nearest ranges until at most `most` remain. */
void mw_ranges_limit(mw_ranges *set, size_t most);

/* The index of the range that holds all of `part`, or -1. */
int mw_ranges_find(const mw_ranges *set, mw_range part);
void mw_ranges_free(mw_ranges *set);

#endif
