/* The timing rules, against a simulated device whose true speed and timer faults are known. */
#include "tests/support/suite.h"

#include "measure/timing.h"

#include <string.h>

typedef struct {
    double seconds;      /* a launch, once warm */
    double slow_until;   /* 20% slower until then */
    double ramp_until;   /* from half speed to full speed, until then */
    double jitter_share; /* added to launches in a pattern of seven */
    double tick_scale;   /* of the device's timer; 1 is right */
    bool ends_early;     /* the timer stops as soon as the launch starts */
    unsigned fails_at;
    double now;
    unsigned launches;
} fake_device;

static bool fake_launch(void *context, mw_launch_times *times, mw_error *error)
{
    const double overhead = 10e-6;
    fake_device *device = context;
    if (++device->launches == device->fails_at)
        return mw_fail(error, "the device fell off the bus");
    double seconds = device->seconds * (1 + device->jitter_share * (device->launches % 7));
    if (device->now < device->slow_until)
        seconds *= 1.2;
    if (device->now < device->ramp_until)
        seconds *= 2 - device->now / device->ramp_until;
    const double start = device->now + overhead / 2;
    *times = (mw_launch_times){start * device->tick_scale,
                               (start + (device->ends_early ? 1e-6 : seconds)) * device->tick_scale,
                               device->now, device->now + seconds + overhead};
    device->now = times->host_end;
    return true;
}

static mw_measurement measure(fake_device *device, bool disturbed)
{
    mw_measurement result;
    REQUIRE(mw_time_launches(fake_launch, device, disturbed, &result, &test_error));
    return result;
}

/* The ranks are those of published tables for the sign test. */
static void the_interval_uses_the_binomial_ranks(void)
{
    static const struct {
        size_t count;
        double low, high;
    } expected[] = {{1, 1, 1}, {3, 1, 3}, {6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {31, 10, 22}, {100, 40, 61}};
    for (size_t k = 0; k < sizeof expected / sizeof *expected; k++) {
        double values[100];
        for (size_t i = 0; i < expected[k].count; i++)
            values[i] = (double)(expected[k].count - i);
        const mw_median result = mw_median_of(values, expected[k].count);
        CHECK_NEAR(result.median, (double)(expected[k].count + 1) / 2, 0);
        CHECK_NEAR(result.low, expected[k].low, 0);
        CHECK_NEAR(result.high, expected[k].high, 0);
    }
}

static void a_steady_device_is_measured_quickly(void)
{
    fake_device device = {.seconds = 100e-6, .tick_scale = 1};
    const mw_measurement result = measure(&device, false);
    CHECK_NEAR(result.seconds, 100e-6, 1e-6);
    CU_ASSERT_EQUAL(result.samples, 31);
    CU_ASSERT_FALSE(result.noisy);
    CU_ASSERT_STRING_EQUAL(result.warning, "");
    CU_ASSERT(device.now < 0.05);
}

static void a_slow_plateau_after_a_release_is_waited_out(void)
{
    fake_device device = {.seconds = 100e-6, .slow_until = 0.09, .tick_scale = 1};
    CHECK_NEAR(measure(&device, true).seconds, 100e-6, 1e-6);
}

static void a_ramping_clock_is_waited_out(void)
{
    fake_device device = {.seconds = 1e-3, .ramp_until = 0.3, .tick_scale = 1};
    const mw_measurement result = measure(&device, false);
    CHECK_NEAR(result.seconds, 1e-3, 1e-6);
    CU_ASSERT_FALSE(result.noisy);
}

static void scattered_times_are_flagged(void)
{
    fake_device device = {.seconds = 10e-3, .jitter_share = 0.1, .tick_scale = 1};
    const mw_measurement result = measure(&device, false);
    CU_ASSERT(result.noisy);
    CU_ASSERT(result.low_seconds < result.seconds && result.seconds < result.high_seconds);
    CU_ASSERT(device.now < 1);
}

static void a_long_launch_runs_few_times(void)
{
    fake_device device = {.seconds = 5, .tick_scale = 1};
    CU_ASSERT_EQUAL(measure(&device, true).samples, 3);
    CU_ASSERT_EQUAL(device.launches, 5);
}

static void a_wrong_timer_gives_way_to_the_host_clock(void)
{
    const fake_device devices[] = {{.seconds = 5e-6, .tick_scale = 0.024},
                                   {.seconds = 5e-6, .tick_scale = 2},
                                   {.seconds = 1e-3, .tick_scale = 83},
                                   {.seconds = 1e-3, .tick_scale = 0},
                                   {.seconds = 20e-3, .tick_scale = 1, .ends_early = true}};
    for (size_t k = 0; k < sizeof devices / sizeof *devices; k++) {
        fake_device device = devices[k];
        const mw_measurement result = measure(&device, false);
        CHECK_NEAR(result.seconds, device.seconds + 10e-6, 1e-6);
        CU_ASSERT_PTR_NOT_NULL(strstr(result.warning, "host's time"));
    }
}

static void a_failed_launch_ends_the_measurement(void)
{
    fake_device device = {.seconds = 1e-3, .tick_scale = 1, .fails_at = 45};
    mw_measurement result;
    CHECK_FAILS(mw_time_launches(fake_launch, &device, false, &result, &test_error), "fell off");
}

const mw_test mw_tests[] = {TEST(the_interval_uses_the_binomial_ranks),
                            TEST(a_steady_device_is_measured_quickly),
                            TEST(a_slow_plateau_after_a_release_is_waited_out),
                            TEST(a_ramping_clock_is_waited_out),
                            TEST(scattered_times_are_flagged),
                            TEST(a_long_launch_runs_few_times),
                            TEST(a_wrong_timer_gives_way_to_the_host_clock),
                            TEST(a_failed_launch_ends_the_measurement),
                            {0}};
