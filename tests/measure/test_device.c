/* The OpenCL back end, on PoCL. */
#include "tests/measure/device.h"

#include "base/alloc.h"
#include "case/case.h"

#include <string.h>

/* One source for most tests, since each build takes PoCL a while. */
static const char kernels[] =
    "typedef float real;\n"
    "typedef struct { char tag; long count; real scale; } settings;\n"
    "kernel void count(global uint *a) { a[get_global_id(0)] += 1; }\n"
    "kernel void values(global float *out, local float *tile, short s, float3 v, real step, settings given)\n"
    "{ tile[3] = s; out[0] = tile[3]; out[1] = v.z; out[2] = step; out[3] = given.tag * given.count * "
    "given.scale; }\n";

/* The first line of `args` is line 7 of the case. */
static mw_launch *launch_of(const char *source, const char *entry, const char *args)
{
    test_file("k.cl", source);
    char text[1024];
    snprintf(text, sizeof text, "[case]\nkernel = k.cl\nentry = %s\nglobal = 1\nlocal = 1\n[args]\n%s\n",
             entry, args);
    mw_case *c = mw_case_open(test_file("k.ini", text), &test_error);
    REQUIRE(c);
    mw_launch *launch = mw_case_launch(c, 0, &test_error);
    mw_case_free(c);
    REQUIRE(launch);
    return launch;
}

static void check_contents(mw_device *device, const char *arg)
{
    mw_launch *launch = launch_of(kernels, "count", arg);
    const size_t bytes = launch->args->bytes;
    char *expected = mw_alloc(bytes, 2, &test_error);
    mw_prepared *prepared = mw_prepare(device, launch, &test_error);
    REQUIRE(expected && prepared);
    REQUIRE(mw_contents_read(launch->args->contents, 0, bytes, expected, &test_error));
    REQUIRE(mw_prepared_read(prepared, "a", 0, bytes, expected + bytes, &test_error));
    CU_ASSERT_EQUAL(memcmp(expected, expected + bytes, bytes), 0);
    CHECK_FAILS(mw_prepared_read(prepared, "a", 1, bytes, expected, &test_error), "past the end");
    free(expected);
    mw_prepared_free(prepared);
    mw_launch_free(launch);
}

static void the_device_holds_the_contents_that_the_tracer_sees(void)
{
    mw_device *device = open_test_device();
    test_file("column.txt", "5\n7\n11\n");
    check_contents(device, "a = uint[] from column.txt");
    check_contents(device, "a = float3[100003]");
    check_contents(device, "a = half[1001]");
    check_contents(device, "a = uchar[1001] of random(256)");
    check_contents(device, "a = double[999] of shuffle(i, 999) - hash(i / 3) % 7");
    check_contents(device, "a = {char, uint, float3}[999] of {i, shuffle(zipf(999, 1.1), 999)}");
    check_contents(device, "a = uint[] from column_indices(power_law(999, 8, 2.1))");
    mw_device_close(device);
}

/* a[0] after three launches that each add 1 to it. */
static uint32_t count_to_three(mw_device *device, const mw_launch *launch)
{
    mw_prepared *prepared = mw_prepare(device, launch, &test_error);
    REQUIRE(prepared);
    for (int k = 0; k < 3; k++)
        REQUIRE(mw_prepared_run(prepared, NULL, &test_error));
    uint32_t first = 0;
    REQUIRE(mw_prepared_read(prepared, "a", 0, sizeof first, &first, &test_error));
    mw_prepared_free(prepared);
    return first;
}

static void buffers_are_restored_only_when_marked_and_refilled_when_reused(void)
{
    mw_device *device = open_test_device();
    mw_launch *launch = launch_of(kernels, "count", "a = uint[4] of 10");
    CU_ASSERT_EQUAL(count_to_three(device, launch), 13);
    CU_ASSERT_EQUAL(count_to_three(device, launch), 13);
    launch->args->restore = true;
    CU_ASSERT_EQUAL(count_to_three(device, launch), 11);
    launch->cold_cache = true;
    CU_ASSERT_EQUAL(count_to_three(device, launch), 11);
    mw_launch_free(launch);
    mw_device_close(device);
}

static void each_placement_works_or_is_refused(void)
{
    mw_device *device = open_test_device();
    const mw_device_info *info = mw_device_describe(device);
    mw_launch *launch = launch_of(kernels, "count", "a = uint[4] of 10");
    for (mw_placement where = MW_IN_HOST; where <= MW_IN_SVM_FINE; where++) {
        launch->args->placement = where;
        if (where == MW_IN_HOST || (where == MW_IN_SVM_FINE ? info->has_fine_svm : info->has_coarse_svm))
            CU_ASSERT_EQUAL(count_to_three(device, launch), 13)
        else
            CHECK_FAILS(mw_prepare(device, launch, &test_error), "-grained SVM");
    }
    mw_launch_free(launch);
    mw_device_close(device);
}

static void values_are_bound_by_name_and_laid_out_by_type(void)
{
    mw_device *device = open_test_device();
    mw_launch *launch = launch_of(kernels, "values",
                                  "given = {3, 5G, 0.5}\nstep = 2.5\nv = {1, 2, 0.25}\ns = -7\n"
                                  "tile = local float[4]\nout = float[4]");
    mw_prepared *prepared = mw_prepare(device, launch, &test_error);
    float out[4];
    REQUIRE(prepared && mw_prepared_run(prepared, NULL, &test_error));
    REQUIRE(mw_prepared_read(prepared, "out", 0, sizeof out, out, &test_error));
    CHECK_NEAR(out[0], -7, 0);
    CHECK_NEAR(out[1], 0.25, 0);
    CHECK_NEAR(out[2], 2.5, 0);
    CHECK_NEAR(out[3], 7.5e9, 1e-6);
    mw_prepared_free(prepared);
    mw_launch_free(launch);
    mw_device_close(device);
}

static void check_refused(mw_device *device, const char *source, const char *entry, const char *args,
                          const char *place, const char *cause)
{
    mw_launch *launch = launch_of(source, entry, args);
    mw_measurement result;
    CHECK_FAILS(mw_measure(device, launch, &result, &test_error), cause);
    CHECK_FAILS(false, place);
    mw_launch_free(launch);
}

static void bad_input_is_refused_with_its_place_and_cause(void)
{
    mw_device *device = open_test_device();
    check_refused(device, "\nkernel void f(global int *a) { a[0] = missing; }", "f", "a = int[1]",
                  "k.cl:2:", "missing");
    check_refused(device, kernels, "cuont", "a = uint[1]", "k.ini:3:", "no kernel 'cuont'");
    check_refused(device, kernels, "count", "a = uint[100G]", "k.ini:7:", "largest buffer");
    check_refused(device, kernels, "count", "a = 5", "k.ini:7:", "the kernel takes a buffer");
    check_refused(device, kernels, "count", "a = uint[1M] of 5 / (i - 654321)", "k.ini:7:", "by zero");
    check_refused(device, kernels, "values",
                  "given = {3, 5}\nstep = 1\nv = 1\ns = 1\ntile = local float[4]\nout = float[4]",
                  "k.ini:7:", "do not make a settings");
    check_refused(device, kernels, "values",
                  "v = {1, 2}\ngiven = {3, 5, 1}\nstep = 1\ns = 1\ntile = local float[4]\nout = float[4]",
                  "k.ini:7:", "takes 3 values");
    check_refused(device, kernels, "values",
                  "given = {3, 5G, 0.5}\nstep = 2.5\nv = 1\ns = 1\ntile = local float[64Mi]\nout = float[4]",
                  "k.ini", "local memory");
    mw_device_close(device);
}

const mw_test mw_tests[] = {TEST(the_device_holds_the_contents_that_the_tracer_sees),
                            TEST(buffers_are_restored_only_when_marked_and_refilled_when_reused),
                            TEST(each_placement_works_or_is_refused),
                            TEST(values_are_bound_by_name_and_laid_out_by_type),
                            TEST(bad_input_is_refused_with_its_place_and_cause),
                            {0}};
