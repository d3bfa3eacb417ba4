#include "measure/timing.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_SAMPLES = 255,
    USUAL_SAMPLES = 31,
    INTERVAL_SAMPLES = 6, /* the fewest that have a 95% interval */
    MIN_SAMPLES = 3
};

/* After large buffers are freed an H100 runs a steady 20% slow for tens of milliseconds, which would pass for
 * settled. Clocks that ramp up after idling do the same. */
static const double disturbed_warm_up_seconds = 0.12;
static const double min_warm_up_seconds = 0.03;
static const double max_warm_up_seconds = 0.5;
static const double window_seconds = 0.01;
static const double settled_share = 0.01;
static const double timer_step_seconds = 0.25e-6; /* changes smaller than this say nothing */

static const double sampling_seconds = 0.15;
static const double slow_sampling_seconds = 3; /* beyond this, do without a full interval */
static const double tight_share = 0.01;
static const double noisy_share = 0.05;

static const double timer_tolerance = 0.1;
static const double max_launch_overhead_seconds = 0.005;

void mw_timer_check_add(mw_timer_check *check, const mw_launch_times *times)
{
    const double device_seconds = times->device_end - times->device_start;
    const double host_seconds = times->host_end - times->host_start;
    if (check->launches++ == 0) {
        check->first = *times;
        check->least_gap_seconds = INFINITY;
    }
    check->last = *times;
    check->impossible += device_seconds <= 0 || device_seconds > host_seconds * (1 + timer_tolerance);
    check->least_gap_seconds = fmin(check->least_gap_seconds, host_seconds - device_seconds);
}

const char *mw_timer_fault(const mw_timer_check *check)
{
    const mw_launch_times *first = &check->first, *last = &check->last;
    if (check->launches < 2)
        return NULL;
    if (check->impossible * 2 > check->launches)
        return "gives impossible times";

    /* A short launch hides a wrong tick in its overhead; the span of the whole series does not. */
    const double span = last->device_end - first->device_start;
    if (span > (last->host_end - first->host_start) * (1 + timer_tolerance))
        return "runs fast";
    if (span < (last->host_start - first->host_end) * (1 - timer_tolerance))
        return "runs slow";
    if (check->least_gap_seconds > max_launch_overhead_seconds + last->device_end - last->device_start)
        return "misses most of the launch";
    return NULL;
}

typedef struct {
    mw_launcher launch;
    void *context;
    mw_timer_check timer;
    double device_seconds[MAX_SAMPLES], host_seconds[MAX_SAMPLES];
    size_t count;
    double began; /* the host's time at the first of these samples */
} series;

static bool add_sample(series *s, mw_error *error)
{
    mw_launch_times times;
    if (!s->launch(s->context, &times, error))
        return false;
    mw_timer_check_add(&s->timer, &times);
    if (s->count == 0)
        s->began = times.host_start;
    s->device_seconds[s->count] = times.device_end - times.device_start;
    s->host_seconds[s->count++] = times.host_end - times.host_start;
    return true;
}

static double elapsed_seconds(const series *s)
{
    return s->timer.last.host_end - s->began;
}

static mw_median summarise(series *s)
{
    return mw_median_of(mw_timer_fault(&s->timer) ? s->host_seconds : s->device_seconds, s->count);
}

static bool within(double low, double high, double share)
{
    return fabs(high - low) <= share * fmin(low, high) + timer_step_seconds;
}

/* Launches until the medians of two windows in a row agree. */
static bool warm_up(series *s, double least_seconds, bool *settled, mw_error *error)
{
    double previous = 0;
    for (unsigned window = 1;; window++) {
        s->count = 0;
        do {
            if (!add_sample(s, error))
                return false;
        } while (s->count < MAX_SAMPLES && elapsed_seconds(s) < window_seconds);

        const double median = summarise(s).median;
        const double warmed_seconds = s->timer.last.host_end - s->timer.first.host_start;
        *settled = window > 1 && within(previous, median, settled_share);
        if (*settled ? warmed_seconds >= least_seconds : window > 2 && warmed_seconds >= max_warm_up_seconds)
            return true;
        previous = median;
    }
}

static bool has_enough(series *s)
{
    if (s->count < MIN_SAMPLES)
        return false;
    if (s->count < INTERVAL_SAMPLES)
        return elapsed_seconds(s) >= slow_sampling_seconds;
    if (s->count == MAX_SAMPLES || elapsed_seconds(s) >= sampling_seconds)
        return true;
    if (s->count % USUAL_SAMPLES != 0)
        return false;
    const mw_median time = summarise(s);
    return within(time.low, time.high, tight_share);
}

/* Timers count nanoseconds; the digits beyond are left over from subtracting timestamps. */
static double whole_nanoseconds(double seconds)
{
    return round(seconds * 1e9) / 1e9;
}

bool mw_time_launches(mw_launcher launch, void *context, bool disturbed, mw_measurement *result,
                      mw_error *error)
{
    series s = {.launch = launch, .context = context};
    bool settled;
    if (!warm_up(&s, disturbed ? disturbed_warm_up_seconds : min_warm_up_seconds, &settled, error))
        return false;
    for (s.count = 0; !has_enough(&s);)
        if (!add_sample(&s, error))
            return false;

    const mw_median time = summarise(&s);
    *result = (mw_measurement){.seconds = whole_nanoseconds(time.median),
                               .low_seconds = whole_nanoseconds(time.low),
                               .high_seconds = whole_nanoseconds(time.high),
                               .samples = (unsigned)s.count,
                               .noisy = !settled || !within(time.low, time.high, noisy_share)};
    const char *fault = mw_timer_fault(&s.timer);
    if (fault)
        snprintf(result->warning, sizeof result->warning,
                 "the device's timer %s; this is the host's time, which includes the cost of a launch",
                 fault);
    return true;
}
