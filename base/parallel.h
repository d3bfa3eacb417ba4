/* Independent jobs, spread over threads. */
#ifndef MEMWALL_BASE_PARALLEL_H
#define MEMWALL_BASE_PARALLEL_H

#include "base/error.h"

#include <stddef.h>

typedef bool (*mw_job)(void *context, size_t index, mw_error *error);

/* Runs jobs 0 to count - 1, started in order, on `threads` threads (0: one for each core that this process
 * may use). After a failure no new job starts, and the error is that of the lowest failed index. */
bool mw_parallel_for(size_t count, unsigned threads, mw_job job, void *context, mw_error *error);

/* The cores that this process may use. */
unsigned mw_core_count(void);

#endif
