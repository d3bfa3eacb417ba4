/* libmemwall, through its public header alone. */
#include "api/memwall.h"
#include "tests/support/suite.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 26, LOAD = 0, STORE = 1, LOCAL_LOAD = 2 };

static double figures[MEMWALL_HIGH_SECONDS + 1], site_shares[3];

/* Keeps the figures. `parameter` goes to the feed function. */
static bool predict(uint64_t groups, unsigned group_items, unsigned flags, memwall_feed feed, int parameter)
{
    memwall_profile *profile = memwall_profile_open("h100");
    memwall_launch *launch = memwall_launch_new(groups, group_items, flags | MEMWALL_COLD_CACHE);
    REQUIRE(profile && launch);
    const int global = memwall_launch_add_buffer(launch, MEMWALL_GLOBAL, BUFFER_BYTES);
    const int local = memwall_launch_add_buffer(launch, MEMWALL_LOCAL, 4096);
    REQUIRE(memwall_launch_add_site(launch, global, MEMWALL_LOAD, 4) == LOAD);
    REQUIRE(memwall_launch_add_site(launch, global, MEMWALL_STORE, 4) == STORE);
    REQUIRE(memwall_launch_add_site(launch, local, MEMWALL_LOAD, 4) == LOCAL_LOAD);
    memwall_prediction *prediction = memwall_predict(profile, launch, feed, &parameter, MEMWALL_EXACT);
    memwall_launch_free(launch);
    memwall_profile_free(profile);
    if (!prediction)
        return mw_fail(&test_error, "%s", memwall_error());
    for (int figure = 0; figure <= MEMWALL_HIGH_SECONDS; figure++)
        figures[figure] = memwall_prediction_get(prediction, (memwall_figure)figure);
    for (int site = 0; site <= LOCAL_LOAD; site++)
        site_shares[site] = memwall_prediction_site_share(prediction, site);
    CU_ASSERT(isnan(memwall_prediction_get(prediction, (memwall_figure)99)));
    CU_ASSERT(isnan(memwall_prediction_site_share(prediction, 3)));
    CU_ASSERT(*memwall_prediction_limiter(prediction) != '\0');
    memwall_prediction_free(prediction);
    return true;
}

static int read_strided(memwall_warp *warp, uint64_t first_item, unsigned lanes, void *stride)
{
    (void)lanes;
    const int bytes = *(int *)stride;
    memwall_warp_request_strided(warp, LOAD, MEMWALL_ALL_LANES, first_item * (uint64_t)bytes, bytes);
    return 0;
}

static int read_listed(memwall_warp *warp, uint64_t first_item, unsigned lanes, void *stride)
{
    uint64_t offsets[64];
    for (unsigned lane = 0; lane < lanes; lane++)
        offsets[lane] = (first_item + lane) * (uint64_t)(*(int *)stride);
    memwall_warp_request(warp, LOAD, MEMWALL_ALL_LANES, offsets);
    return 0;
}

static void traffic_follows_the_addresses(void)
{
    REQUIRE(predict(256, 256, 0, read_strided, 4));
    CHECK_NEAR(figures[MEMWALL_USEFUL_BYTES], 65536 * 4, 0);
    CHECK_NEAR(figures[MEMWALL_DRAM_READ_BYTES], 65536 * 4, 0.01);
    CHECK_NEAR(figures[MEMWALL_GBPS], 65536 * 4 / figures[MEMWALL_SECONDS] / 1e9, 1e-9);
    CHECK_NEAR(figures[MEMWALL_SAMPLED_SHARE], 1, 0);
    CU_ASSERT(site_shares[LOAD] > 0 && site_shares[STORE] == 0);
    REQUIRE(predict(256, 256, 0, read_strided, 64));
    CHECK_NEAR(figures[MEMWALL_DRAM_READ_BYTES], 65536 * 64, 0.01);
}

static void the_time_lies_in_its_interval(void)
{
    REQUIRE(predict(256, 256, 0, read_strided, 4));
    CU_ASSERT(figures[MEMWALL_LOW_SECONDS] > 0 && isfinite(figures[MEMWALL_HIGH_SECONDS]));
    CU_ASSERT(figures[MEMWALL_LOW_SECONDS] <= figures[MEMWALL_SECONDS]);
    CU_ASSERT(figures[MEMWALL_SECONDS] <= figures[MEMWALL_HIGH_SECONDS]);
}

static void listed_and_strided_requests_agree(void)
{
    REQUIRE(predict(100, 40, 0, read_strided, 24));
    const double seconds = figures[MEMWALL_SECONDS];
    REQUIRE(predict(100, 40, 0, read_listed, 24));
    CHECK_NEAR(figures[MEMWALL_SECONDS], seconds, 1e-9);
    CHECK_NEAR(figures[MEMWALL_USEFUL_BYTES], 100 * 40 * 4, 0); /* the second warp has 8 lanes */
}

typedef enum { INDEPENDENT, WAIT, BARRIER, COMPUTE } separator;

static int read_many(memwall_warp *warp, uint64_t first_item, unsigned lanes, void *between)
{
    (void)lanes;
    for (uint64_t k = 0; k < 200; k++) {
        memwall_warp_request_strided(warp, LOAD, 1, k * 4096 + first_item * 4, 0);
        if (*(int *)between == WAIT)
            memwall_warp_wait(warp);
        if (*(int *)between == BARRIER)
            memwall_warp_barrier(warp);
        if (*(int *)between == COMPUTE)
            memwall_warp_compute(warp, 10000);
    }
    return 0;
}

static void waits_barriers_and_instructions_take_time(void)
{
    REQUIRE(predict(1, 64, 0, read_many, INDEPENDENT));
    const double independent = figures[MEMWALL_SECONDS];
    for (int between = WAIT; between <= COMPUTE; between++) {
        REQUIRE(predict(1, 64, MEMWALL_BARRIERS, read_many, between));
        CU_ASSERT(figures[MEMWALL_SECONDS] > 2 * independent);
    }
}

static pthread_t caller;

static int read_on_the_callers_thread(memwall_warp *warp, uint64_t first_item, unsigned lanes, void *stride)
{
    return pthread_equal(pthread_self(), caller) ? read_strided(warp, first_item, lanes, stride) : 1;
}

static void the_feed_is_called_on_the_callers_thread(void)
{
    caller = pthread_self();
    CU_ASSERT(predict(4096, 256, 0, read_on_the_callers_thread, 4));
}

static int misbehave(memwall_warp *warp, uint64_t first_item, unsigned lanes, void *how)
{
    (void)first_item, (void)lanes;
    switch (*(int *)how) {
    case 0:
        memwall_warp_request_strided(warp, STORE, 2, BUFFER_BYTES - 4, 1);
        break;
    case 1:
        memwall_warp_request_strided(warp, LOCAL_LOAD, MEMWALL_ALL_LANES, 0, -4);
        break;
    case 2:
        memwall_warp_request_strided(warp, -1, MEMWALL_ALL_LANES, 0, 4);
        break;
    default:
        return 7;
    }
    memwall_warp_request_strided(warp, LOAD, MEMWALL_ALL_LANES, 0, 4); /* must not hide the mistake */
    return 0;
}

static void a_mistake_in_the_feed_fails_the_prediction(void)
{
    CHECK_FAILS(predict(1, 32, 0, misbehave, 0), "site 1, lane 1: 4 bytes at offset 67108861 are outside");
    CHECK_FAILS(predict(1, 32, 0, misbehave, 1), "offset -4 are outside a buffer of 4096 bytes");
    CHECK_FAILS(predict(1, 32, 0, misbehave, 2), "there is no site -1");
    CHECK_FAILS(predict(1, 32, 0, misbehave, 3), "the feed function returned 7");
    CHECK_FAILS(predict(1, 32, 0, read_many, BARRIER), "without MEMWALL_BARRIERS");
}

static bool error_says(const char *part)
{
    return strstr(memwall_error(), part) != NULL;
}

static void a_bad_declaration_is_refused(void)
{
    CU_ASSERT(!memwall_profile_open("h101") && error_says("h101"));
    CU_ASSERT(!memwall_launch_new(0, 32, 0) && error_says("groups, not 0"));
    CU_ASSERT(!memwall_launch_new(1, 2048, 0) && error_says("not 2048"));
    CU_ASSERT(!memwall_launch_new(1, 32, 8) && error_says("flags"));
    memwall_launch *launch = memwall_launch_new(1, 32, 0);
    REQUIRE(launch);
    CU_ASSERT(memwall_launch_add_buffer(launch, MEMWALL_GLOBAL, UINT64_MAX) == -1 && error_says("past"));
    CU_ASSERT(memwall_launch_add_site(launch, 0, MEMWALL_LOAD, 4) == -1 && error_says("no buffer 0"));
    CU_ASSERT(memwall_launch_add_buffer(launch, MEMWALL_GLOBAL, 64) == 0);
    CU_ASSERT(memwall_launch_add_site(launch, 0, MEMWALL_LOAD, 256) == -1 && error_says("not 256"));
    memwall_launch_free(launch);
}

static void a_profile_can_be_changed(void)
{
    memwall_profile *profile = memwall_profile_open("h100");
    REQUIRE(profile);
    CU_ASSERT_EQUAL(memwall_profile_warp_lanes(profile), 32);
    CU_ASSERT(memwall_profile_set(profile, "l2.bites", "1Mi") == -1 && error_says("l2.bites"));
    CU_ASSERT(memwall_profile_set(profile, "compute.warp_lanes", "64") == 0);
    CU_ASSERT_EQUAL(memwall_profile_warp_lanes(profile), 64);
    memwall_profile_free(profile);
}

const mw_test mw_tests[] = {TEST(traffic_follows_the_addresses),
                            TEST(the_time_lies_in_its_interval),
                            TEST(listed_and_strided_requests_agree),
                            TEST(waits_barriers_and_instructions_take_time),
                            TEST(the_feed_is_called_on_the_callers_thread),
                            TEST(a_mistake_in_the_feed_fails_the_prediction),
                            TEST(a_bad_declaration_is_refused),
                            TEST(a_profile_can_be_changed),
                            {0}};
