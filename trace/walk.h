/* Runs a workload's groups to their end, for callers that want its events and not its timing. */
#ifndef MEMWALL_TRACE_WALK_H
#define MEMWALL_TRACE_WALK_H

#include "trace/workload.h"

/* Sees each event. It may set *stop to leave the rest of the group unrun. */
typedef bool (*mw_event_visitor)(void *context, unsigned warp, const mw_event *event, bool *stop,
                                 mw_error *error);

/* The group's warps take turns, an event each, and wait for one another at barriers. */
bool mw_walk_group(mw_workload *workload, uint64_t index, mw_event_visitor visit, void *context,
                   mw_error *error);

/* The k-th of `samples` groups spread over the launch, in rising order; every group if there are no more
 * than that. */
uint64_t mw_sample_group(uint64_t group_count, uint64_t samples, uint64_t k);

/* Marks a request whose listed addresses are evenly spaced from lane 0, which makes it smaller to store and
 * quicker to simulate. */
void mw_request_find_stride(mw_event *request);

/* The bytes that a request's lanes load from or store to global memory. An atomic does both. */
static inline unsigned mw_request_useful_bytes(const mw_site *site, const mw_event *request)
{
    const unsigned bytes = (unsigned)__builtin_popcountll(request->mask) * site->width_bytes;
    return mw_counts_as_useful(site) ? bytes * (site->access == MW_ATOMIC ? 2 : 1) : 0;
}

/* The same for a whole launch. Exact for a launch of up to a million or so
 * requests, and scaled from a sample of groups for a larger one. */
bool mw_count_useful_bytes(mw_workload *workload, double *bytes, mw_error *error);

#endif
