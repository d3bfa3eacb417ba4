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

/* Runs the first group, the last and a sample of the rest, to find such faults as an access out of bounds. */
bool mw_try_groups(mw_workload *workload, mw_error *error);

#endif
