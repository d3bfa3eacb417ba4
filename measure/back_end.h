/* A back end runs launches through one vendor's interface. Each has a folder here and a row in device.c. Its
 * devices join one list, so the device that the user chooses decides which back end measures. */
#ifndef MEMWALL_MEASURE_BACK_END_H
#define MEMWALL_MEASURE_BACK_END_H

#include "measure/prepared.h"

/* But for `list` and `open`, these are the functions of prepared.h and measure.h. */
typedef struct {
    /* Describes up to `room` devices, and returns how many. With none, `absence` says what to install. */
    size_t (*list)(mw_device_info *devices, size_t room, mw_error *absence);
    mw_device *(*open)(size_t index, mw_error *error); /* by its place in that list */
    void (*close)(mw_device *device);
    mw_prepared *(*prepare)(mw_device *device, const mw_launch *launch, const mw_prepared *lender,
                            mw_error *error);
    void (*release)(mw_prepared *prepared);
    bool (*run)(mw_prepared *prepared, mw_launch_times *times, mw_error *error);
    bool (*run_plain)(mw_prepared *prepared, const char *result_name, void *out, mw_error *error);
    bool (*read)(const mw_prepared *prepared, const char *name, uint64_t offset, size_t bytes, void *out,
                 mw_error *error);
} mw_back_end;

/* A back end embeds each of these two as the first member of its own. */
struct mw_device {
    const mw_back_end *back_end;
    mw_device_info info;
    double last_launch_time, last_release_time; /* by mw_clock_seconds; the latter of a buffer */
};

struct mw_prepared {
    mw_device *device;
};

extern const mw_back_end mw_opencl_back_end;

#endif
