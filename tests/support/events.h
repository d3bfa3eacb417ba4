/* A workload's events in an array, for tests of whatever produces or rewrites them. */
#ifndef MEMWALL_TESTS_SUPPORT_EVENTS_H
#define MEMWALL_TESTS_SUPPORT_EVENTS_H

#include "trace/workload.h"

/* Runs a group, and keeps up to `most` of one warp's events. Returns how many that warp had. */
size_t test_warp_events(mw_workload *workload, uint64_t group, unsigned warp, mw_event *events, size_t most);

/* A hash of every event and of each site's kind, which does not depend on how either is stored. Instruction
 * counts and depths are left out unless `with_timing`. */
uint64_t test_workload_digest(mw_workload *workload, bool with_timing);

#endif
