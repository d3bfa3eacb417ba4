/* Recorded launches, from memwall or from another tool, as workloads. See docs/traces.md. */
#ifndef MEMWALL_TRACE_FILE_TRACE_H
#define MEMWALL_TRACE_FILE_TRACE_H

#include "trace/workload.h"

typedef struct mw_trace mw_trace;

typedef struct {
    const char *name;      /* the kernel's or the case's; may be "" */
    const char *label;     /* the point's label, if it was traced from a case, or "" */
    uint64_t useful_bytes; /* the case's own count, or 0 */
} mw_trace_kernel;

/* Tells the format from the contents. Another tool's trace is read here, once, into a temporary file. */
mw_trace *mw_trace_open(const char *path, mw_error *error);
void mw_trace_close(mw_trace *trace);

/* Whether `path` is a folder that holds an Accel-Sim kernel list. */
bool mw_is_trace_folder(const char *path);

/* At least 1. */
size_t mw_trace_kernel_count(const mw_trace *trace);
const mw_trace_kernel *mw_trace_describe(const mw_trace *trace, size_t kernel);

/* A checksum of all that the trace records. It reads the whole trace, once. Safe from several threads. */
bool mw_trace_checksum(mw_trace *trace, uint64_t *checksum, mw_error *error);

/* Safe from several threads. The trace must outlive the workload. */
mw_workload *mw_trace_workload(const mw_trace *trace, size_t kernel, mw_error *error);

#endif
