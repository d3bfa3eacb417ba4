/* Runs tasks in other processes, so that one which hangs or crashes takes nothing else with it. A worker
 * lives on from task to task, and keeps what it has built.
 *
 * Workers are forked: the caller must have one thread, and must never have used OpenCL. */
#ifndef MEMWALL_ENGINE_BATCH_WORKERS_H
#define MEMWALL_ENGINE_BATCH_WORKERS_H

#include "base/error.h"

#include <jansson.h>

typedef struct {
    /* Called in a worker, on its own copy of `context`. Returns an object, or NULL if the task fails. */
    json_t *(*work)(void *context, size_t task, mw_error *error);

    /* Called here as each task ends, with its result or with {"failure": cause, "is_usage": as in mw_error}.
     * Failing stops the work. */
    bool (*finish)(void *context, size_t task, json_t *result, mw_error *error);

    void *context;
    size_t task_count;
    unsigned processes; /* 0: one for each core that this process may use */
    double timeout_seconds;
    bool retire_after_failure; /* a driver's error may leave its context unusable */
    const bool *is_enough;     /* may be NULL; once `finish` sets it, no more tasks start */
} mw_workers;

bool mw_workers_run(const mw_workers *workers, mw_error *error);

/* The same, but in this process, one task after another, and with no timeout. */
bool mw_workers_run_here(const mw_workers *workers, mw_error *error);

#endif
