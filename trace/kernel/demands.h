/* Works out what a launch asks of a device, for the model to hold against a profile's limits. */
#ifndef MEMWALL_TRACE_KERNEL_DEMANDS_H
#define MEMWALL_TRACE_KERNEL_DEMANDS_H

#include "trace/kernel/front_end.h"

/* The result borrows from the launch and from `compiled`. */
bool mw_find_demands(const mw_launch *launch, const mw_codegen *codegen, const mw_compiled *compiled,
                     mw_demands *demands, mw_error *error);

#endif
