/* STREAM's verification passes correct runs and catches wrong ones. */
#include "tests/measure/device.h"

#include "case/case.h"
#include "measure/stream/verify.h"

static mw_launch *float_launch(const char *name)
{
    mw_case *c = mw_case_open(name, &test_error);
    REQUIRE(c && mw_case_set(c, "n", "20001", &test_error) && mw_case_set(c, "T", "float", &test_error));
    mw_launch *launch = mw_case_launch(c, 0, &test_error);
    mw_case_free(c);
    REQUIRE(launch);
    return launch;
}

/* 2,500 rounds take the values through the subnormal floats. */
static void correct_float_runs_pass_however_long(void)
{
    mw_device *device = open_test_device();
    for (unsigned rounds = 100; rounds <= 2500; rounds *= 5) {
        const mw_stream_request request = {MW_STREAM_COPY, MW_STREAM_DOT, 301, rounds, .is_float = true};
        mw_stream_result result;
        REQUIRE(mw_stream_measure(device, &request, &result, &test_error));
        const mw_stream_times dot = result.kernels[MW_STREAM_DOT];
        CU_ASSERT(0 < dot.min_seconds && dot.min_seconds < dot.mean_seconds &&
                  dot.mean_seconds < dot.max_seconds);
    }
    mw_device_close(device);
}

static void one_element_left_out_fails(void)
{
    const mw_stream_request request = {MW_STREAM_TRIAD, MW_STREAM_TRIAD, 20001, 2, .is_float = true};
    mw_device *device = open_test_device();
    mw_launch *triad = float_launch("stream/triad");
    triad->args[triad->arg_count - 1].values->integer = 20000;
    mw_prepared *prepared = mw_prepare(device, triad, &test_error);
    REQUIRE(prepared && mw_prepared_run(prepared, NULL, &test_error));
    double seconds = 0;
    CHECK_FAILS(mw_stream_verify_arrays(&request, triad, prepared, &seconds, &test_error),
                "a[]: element 20000");
    mw_prepared_free(prepared);
    mw_launch_free(triad);
    mw_device_close(device);
}

static void a_dot_product_slightly_off_fails(void)
{
    enum { COUNT = 20001 };
    const mw_stream_request no_change = {MW_STREAM_DOT, MW_STREAM_DOT, COUNT, 2, .is_float = true};
    mw_launch *triad = float_launch("stream/triad"), *dot = float_launch("stream/dot");
    static float a[COUNT], b[COUNT];
    REQUIRE(mw_contents_read(dot->args[0].contents, 0, sizeof a, a, &test_error));
    REQUIRE(mw_contents_read(dot->args[1].contents, 0, sizeof b, b, &test_error));
    double sum = 0;
    for (size_t k = 0; k < COUNT; k++)
        sum += (double)a[k] * b[k];
    CU_ASSERT(mw_stream_verify_dot(&no_change, triad, dot, sum, &test_error));
    CHECK_FAILS(mw_stream_verify_dot(&no_change, triad, dot, sum * 1.0001, &test_error), "failed on sum");
    mw_launch_free(triad);
    mw_launch_free(dot);
}

const mw_test mw_tests[] = {TEST(correct_float_runs_pass_however_long),
                            TEST(one_element_left_out_fails),
                            TEST(a_dot_product_slightly_off_fails),
                            {0}};
