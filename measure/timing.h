/* When to stop warming up, how many launches to time, and which clock to believe. */
#ifndef MEMWALL_MEASURE_TIMING_H
#define MEMWALL_MEASURE_TIMING_H

#include "measure/prepared.h"

#include <stddef.h>

typedef bool (*mw_launcher)(void *context, mw_launch_times *times, mw_error *error);

/* Times what `launch` runs. It reads no clock but the times that it is given. */
bool mw_time_launches(mw_launcher launch, void *context, bool disturbed, mw_measurement *result,
                      mw_error *error);

/* Watches a series of launches for a device timer that disagrees with the host clock. Start from {0}. */
typedef struct {
    mw_launch_times first, last;
    size_t launches;
    size_t impossible;        /* launches that took no time, or longer than the host waited */
    double least_gap_seconds; /* between the host's time for a launch and the device's */
} mw_timer_check;

void mw_timer_check_add(mw_timer_check *check, const mw_launch_times *times);

/* What is wrong with the device's timer, or NULL. */
const char *mw_timer_fault(const mw_timer_check *check);

typedef struct {
    double median, low, high;
} mw_median;

/* Sorts the values, of which there is at least one. The 95% interval assumes no distribution; with fewer than
 * six values none exists, and it is their range. */
mw_median mw_median_of(double *values, size_t count);

#endif
