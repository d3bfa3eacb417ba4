/* Times a trace on a real device, by a kernel that reads the trace's addresses and makes the same accesses.
 */
#ifndef MEMWALL_ENGINE_INPUTS_REPLAY_H
#define MEMWALL_ENGINE_INPUTS_REPLAY_H

#include "case/case.h"
#include "trace/workload.h"

/* A case with two points: the replay, and the same walk of the addresses with no accesses made. `path` names
 * it. *useful_bytes is the trace's own count. */
mw_case *mw_replay_case(mw_workload *workload, const char *path, double *useful_bytes, mw_error *error);

#endif
