/* How much data a launch asks the caches to hold. */
#ifndef MEMWALL_ENGINE_BATCH_WORKING_SET_H
#define MEMWALL_ENGINE_BATCH_WORKING_SET_H

#include "trace/workload.h"

/* The bytes that it reuses or picks from at random. If it mostly streams, all that it touches, since only its
 * next launch can reuse anything. NaN if its buffers are unknown, or it cannot be run. */
double mw_working_set_bytes(mw_workload *workload);

#endif
