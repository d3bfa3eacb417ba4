/* The harness one step at a time: a launch that is built, filled and bound, ready to run. */
#ifndef MEMWALL_MEASURE_PREPARED_H
#define MEMWALL_MEASURE_PREPARED_H

#include "base/clock.h"
#include "measure/measure.h"

typedef struct mw_prepared mw_prepared;

/* The device and the launch must outlive the result. */
mw_prepared *mw_prepare(mw_device *device, const mw_launch *launch, mw_error *error);

/* The same, but buffers are shared, holding whatever they hold now: those that `lender` has under the same
 * name, or within a sequence those that it and its own lenders point into. */
mw_prepared *mw_prepare_sharing(const mw_prepared *lender, const mw_launch *launch, mw_error *error);
void mw_prepared_free(mw_prepared *prepared);

/* One launch by two clocks, each in seconds from an origin of its own. The host's span encloses the other. */
typedef struct {
    double device_start, device_end;
    double host_start, host_end;
} mw_launch_times;

/* Puts back the buffers marked `restore` that it does not borrow, if it has run since they were filled. */
bool mw_prepared_restore(mw_prepared *prepared, mw_error *error);

/* Launches once and waits. First, outside the timing, it restores, flushes the caches of a cold launch, and
 * replays any history. `times` may be NULL. */
bool mw_prepared_run(mw_prepared *prepared, mw_launch_times *times, mw_error *error);

/* Launches as an application would, with no events, which add microseconds to the host's wait; nothing is
 * restored or flushed. Then copies all of the buffer `result_name` to `out`, unless that name is NULL, and
 * waits. */
bool mw_prepared_run_plain(mw_prepared *prepared, const char *result_name, void *out, mw_error *error);

/* Like mw_prepared_run, with CUDA's profiler switched on for the launch alone. */
bool mw_prepared_run_profiled(mw_prepared *prepared, mw_error *error);

/* Copies part of the buffer argument `name` to the host. */
bool mw_prepared_read(const mw_prepared *prepared, const char *name, uint64_t offset, size_t bytes, void *out,
                      mw_error *error);

/* Whether the device has just idled or freed much memory, and so may run slow for a while. */
bool mw_device_is_disturbed(const mw_device *device);

#endif
