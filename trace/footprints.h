/* Estimates what a launch touches, from a sample of its groups. */
#ifndef MEMWALL_TRACE_FOOTPRINTS_H
#define MEMWALL_TRACE_FOOTPRINTS_H

#include "base/footprint.h"
#include "trace/workload.h"

/* Adds a step to the list, with a footprint for each buffer that it reads or writes in the device's memory.
 * A site whose buffer is unknown has one of its own. */
bool mw_take_footprints(mw_workload *workload, mw_footprints *list, mw_error *error);

#endif
