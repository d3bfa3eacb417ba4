/* Fits a profile to a device. Measuring needs only OpenCL, and fitting only the tracer; a table of times,
 * which can be stored as CSV, is all that passes between them. See docs/profiles.md. */
#ifndef MEMWALL_ENGINE_CALIBRATION_CALIBRATION_H
#define MEMWALL_ENGINE_CALIBRATION_CALIBRATION_H

#include "base/table.h"
#include "measure/measure.h"
#include "model/profile.h"

typedef struct {
    /* Called from one thread at a time. */
    void (*advance)(const char *activity, size_t done, size_t count);
    void (*note)(const char *text);
} mw_calibration_progress;

/* A microbenchmark that the device cannot run is noted and left out. */
mw_table *mw_calibration_measure(mw_device *device, const mw_calibration_progress *progress, mw_error *error);

mw_table *mw_calibration_read(const char *path, mw_error *error);

/* Starts from `facts`, which may be NULL, and keeps those of its values that are marked as published. */
mw_profile *mw_calibration_fit(const mw_table *times, const mw_profile *facts, unsigned threads,
                               const mw_calibration_progress *progress, mw_error *error);

#endif
