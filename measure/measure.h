/* The harness: times a launch on a real device. */
#ifndef MEMWALL_MEASURE_MEASURE_H
#define MEMWALL_MEASURE_MEASURE_H

#include "case/launch.h"

/* What the driver reports. Sizes of caches in particular may be wrong. */
typedef struct {
    char name[256], vendor[128], platform[128], driver[128];
    bool is_gpu;
    unsigned compute_units, clock_mhz;
    unsigned warp_lanes; /* the preferred multiple of the work-group size; 0 until the device is open */
    uint64_t memory_bytes, max_buffer_bytes, local_bytes, cache_bytes, max_group_items;
    bool has_doubles, has_coarse_svm, has_fine_svm;
} mw_device_info;

/* Every device of every back end. Having none is no failure, but `error` then says what to install. Free the
 * list with free(). */
bool mw_devices_list(mw_device_info **devices, size_t *count, mw_error *error);

typedef struct mw_device mw_device;

/* `choice` is an index or part of a name. NULL picks the first GPU, and failing that the first device. */
mw_device *mw_device_open(const char *choice, mw_error *error);
void mw_device_close(mw_device *device);
const mw_device_info *mw_device_describe(const mw_device *device);

typedef struct {
    double seconds;                   /* the median launch */
    double low_seconds, high_seconds; /* its 95% confidence interval */
    unsigned samples;
    bool noisy;        /* the interval is wide, or the timings never settled */
    char warning[256]; /* "" or a caution, such as a device timer that disagrees with the host clock */
} mw_measurement;

/* The device keeps built programs and allocations for later launches that can use them. */
bool mw_measure(mw_device *device, const mw_launch *launch, mw_measurement *result, mw_error *error);

#endif
