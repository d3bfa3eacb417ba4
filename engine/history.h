/* What ran before a point's launch: in its case's sequence or [history], or in its trace. */
#ifndef MEMWALL_ENGINE_HISTORY_H
#define MEMWALL_ENGINE_HISTORY_H

#include "base/footprint.h"
#include "trace/file/trace.h"

/* Whether the kernel ran straight after the trace's previous one. The points of a sweep did not. */
bool mw_trace_kernel_follows(const mw_trace *trace, size_t kernel);

/* Lists the footprints of the kernels that it follows, as far back as a cache could remember. */
bool mw_trace_history(const mw_trace *trace, size_t kernel, mw_footprints *earlier, mw_error *error);

#endif
