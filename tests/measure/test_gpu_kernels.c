/* What only a real NVIDIA card can show of the CUDA back end. Without one this is skipped. */
#include "tests/case/contents_samples.h"
#include "tests/case/formulas.h"
#include "tests/measure/device.h"

static mw_launch *launch_in(const char *file, const char *source, const char *rest)
{
    test_file(file, source);
    char *text = mw_format(&test_error, "[case]\nkernel = %s\n%s\n", file, rest);
    mw_case *c = text ? mw_case_open(test_file("k.ini", text), &test_error) : NULL;
    mw_launch *launch = c ? mw_case_launch(c, 0, &test_error) : NULL;
    mw_case_free(c);
    free(text);
    REQUIRE(launch);
    return launch;
}

/* The device must fail where the host does, and otherwise give its bits. Returns whether they failed. */
static bool check_contents(mw_device *device, const char *buffer)
{
    char rest[FORMULA_BYTES + 64];
    snprintf(rest, sizeof rest, "global = 1\n[args]\na = %s", buffer);
    mw_launch *launch = launch_in(
        "k.ptx", ".version 6.0\n.target sm_50\n.address_size 64\n.entry k(.param .u64 a) { ret; }\n", rest);
    const size_t bytes = launch->args->bytes;
    char *expected = mw_alloc(bytes, 2, &test_error);
    REQUIRE(expected);
    mw_error cause;
    const bool fails = !mw_contents_read(launch->args->contents, 0, bytes, expected, &cause);
    mw_prepared *prepared = mw_prepare(device, launch, &test_error);
    if (fails) {
        CHECK_FAILS(prepared, cause.message);
    } else {
        REQUIRE(prepared && mw_prepared_read(prepared, "a", 0, bytes, expected + bytes, &test_error));
        CU_assertImplementation(memcmp(expected, expected + bytes, bytes) == 0, __LINE__, buffer, __FILE__,
                                "", CU_FALSE);
    }
    free(expected);
    mw_prepared_free(prepared);
    mw_launch_free(launch);
    return fails;
}

static void computed_contents_are_the_hosts(void)
{
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    for (size_t k = 0; k < MW_COUNT(sound_contents); k++)
        CU_ASSERT_FALSE(check_contents(device, sound_contents[k]));
    for (size_t k = 0; k < MW_COUNT(failing_contents); k++)
        CU_ASSERT_TRUE(check_contents(device, failing_contents[k]));
    CU_ASSERT_FALSE(check_contents(device, "uchar[256Mi + 999] of i % 251"));
    for (uint64_t seed = 1; seed <= 60; seed++) {
        char buffer[FORMULA_BYTES];
        formula(seed, 0, buffer);
        check_contents(device, buffer);
    }
    mw_device_close(device);
}

static void run_and_read(const char *source, const char *rest, float *out)
{
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    mw_launch *launch = launch_in("k.cu", source, rest);
    mw_prepared *prepared = mw_prepare(device, launch, &test_error);
    REQUIRE(prepared && mw_prepared_run_plain(prepared, "out", out, &test_error));
    mw_prepared_free(prepared);
    mw_launch_free(launch);
    mw_device_close(device);
}

static void variables_take_their_arguments(void)
{
    float out[3];
    run_and_read("__constant__ float taps[8]; __constant__ float gain; __device__ int table[64];\n"
                 "struct pair { char tag; double scale; };\n"
                 "__global__ void k(pair p, float *out, int i)\n"
                 "{ out[0] = taps[i] * gain; out[1] = table[i]; out[2] = p.tag * p.scale; }\n",
                 "global = 1\n[args]\nout = float[3]\ni = 5\np = (3, 0.5)\ntaps = float[8] of i + 1\ngain = "
                 "2.5\ntable = int[64] of i * i",
                 out);
    CHECK_NEAR(out[0], 15, 0);
    CHECK_NEAR(out[1], 25, 0);
    CHECK_NEAR(out[2], 1.5, 0);
}

static void a_grid_can_synchronise(void)
{
    float out[2];
    run_and_read("#include <cooperative_groups.h>\n"
                 "__global__ void k(float *out)\n"
                 "{ atomicAdd(out, 1); cooperative_groups::this_grid().sync(); out[1] = out[0]; }\n",
                 "grid = 8\nblock = 32\n[args]\nout = float[2] of 0", out);
    CHECK_NEAR(out[1], 256, 0);
}

static void opencl_leaves_its_ptx_with_lines(void)
{
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    mw_launch *launch = launch_in("k.cl", "kernel void k(global int *a)\n{\n    a[0] = 1;\n}\n",
                                  "global = 1\n[args]\na = int[1]");
    REQUIRE(mw_take_driver_ptx(device, launch, &test_error) && launch->driver_ptx);
    CU_ASSERT(strstr(launch->driver_ptx, ".entry k") && strstr(launch->driver_ptx, ".loc"));
    mw_launch_free(launch);
    mw_device_close(device);
}

const mw_test mw_tests[] = {TEST(computed_contents_are_the_hosts),
                            TEST(variables_take_their_arguments),
                            TEST(a_grid_can_synchronise),
                            TEST(opencl_leaves_its_ptx_with_lines),
                            {0}};
