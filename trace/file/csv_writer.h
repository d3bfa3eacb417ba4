/* A workload as a CSV of accesses, which memwall can read back. */
#ifndef MEMWALL_TRACE_FILE_CSV_WRITER_H
#define MEMWALL_TRACE_FILE_CSV_WRITER_H

#include "trace/workload.h"

#include <stdio.h>

/* Writes the first `groups` groups. `name` is for messages. */
bool mw_trace_write_csv(mw_workload *workload, uint64_t groups, FILE *out, const char *name, mw_error *error);

#endif
