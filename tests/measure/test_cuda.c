/* The CUDA back end. ctest runs this on the mock driver, and as measure.gpu_cuda on a real card if there is
 * one. */
#include "base/alloc.h"
#include "base/files.h"
#include "case/case.h"
#include "tests/measure/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `rest` starts on line 4, still under [case]. */
static mw_launch *launch_of(const char *entry, const char *rest)
{
    char *ptx = mw_read_text("tests/data/measure/kernels.ptx", &test_error), text[1024];
    REQUIRE(ptx);
    test_file("k.ptx", ptx);
    free(ptx);
    test_file("ten.txt", "10\n");
    snprintf(text, sizeof text, "[case]\nkernel = k.ptx\nentry = %s\n%s\n", entry, rest);
    mw_case *c = mw_case_open(test_file("k.ini", text), &test_error);
    mw_launch *launch = c ? mw_case_launch(c, 0, &test_error) : NULL;
    mw_case_free(c);
    REQUIRE(launch);
    return launch;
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

static void buffers_are_placed_restored_and_refilled(void)
{
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    mw_launch *launch = launch_of("count", "grid = 1\nblock = 1\n[args]\na = uint[] from ten.txt");
    CU_ASSERT_EQUAL(count_to_three(device, launch), 13);
    CU_ASSERT_EQUAL(count_to_three(device, launch), 13);
    launch->args->placement = MW_IN_HOST;
    CU_ASSERT_EQUAL(count_to_three(device, launch), 13);
    launch->args->restore = launch->cold_cache = true;
    CU_ASSERT_EQUAL(count_to_three(device, launch), 11);
    mw_launch_free(launch);
    mw_device_close(device);
}

static void the_kernel_gets_its_values_and_sizes(void)
{
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    mw_launch *launch = launch_of("echo", "grid = 2, 5\nblock = 64\nshared = 60Ki\n[args]\nsmall = -7\nout = "
                                          "uint[7]\nreal = 2\nlarge = 4G\nnothing = null");
    mw_prepared *prepared = mw_prepare(device, launch, &test_error);
    uint32_t out[7];
    REQUIRE(prepared && mw_prepared_run_plain(prepared, "out", out, &test_error));
    const uint32_t expected[] = {(uint32_t)-7, 0x40000000, 4000000000, 0, 5, 64, 61440};
    CU_ASSERT_EQUAL(memcmp(out, expected, sizeof out), 0);
    mw_prepared_free(prepared);
    mw_launch_free(launch);
    mw_device_close(device);
}

static void check_refused(mw_device *device, const char *entry, const char *rest, const char *cause)
{
    mw_launch *launch = launch_of(entry, rest);
    mw_measurement result;
    CHECK_FAILS(mw_measure(device, launch, &result, &test_error), cause);
    mw_launch_free(launch);
}

static void launches_that_cannot_run_are_refused_with_their_cause(void)
{
    static const char *const cases[][3] = {
        {"count", "grid = 2Gi\nblock = 1\n[args]\na = uint[1]",
         "k.ini: the grid has 2147483648 blocks along x"},
        {"count", "grid = 1\nblock = 1, 1, 65\n[args]\na = uint[1]",
         "k.ini: the block has 65 threads along z"},
        {"count", "grid = 1\nblock = 64, 32\n[args]\na = uint[1]", "1024 threads in a block, not 2048"},
        {"count", "global = 1\nshared = 1Mi\n[args]\na = uint[1]", "needs 1048576 bytes of shared memory"},
        {"count", "global = 1\n[args]\na = uint[200G]", "k.ini:6: 'a' needs"},
        {"count", "global = 1\n[args]\na = uint[1] in svm-fine", "k.ini:6: SVM is OpenCL's"},
        {"fixed_block", "grid = 1\nblock = 256", "128"},
        {"from_opencl", "global = 1", "k.ptx:50: only OpenCL sets %envreg3"}};
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    for (size_t k = 0; k < MW_COUNT(cases); k++)
        check_refused(device, cases[k][0], cases[k][1], cases[k][2]);
    mw_device_close(device);
}

/* The last, since the process can use CUDA no more. */
static void a_fault_is_named_by_every_later_launch(void)
{
    mw_device *device = open_device_or_skip(NULL, MW_RUNS_CUDA);
    check_refused(device, "count", "global = 1\n[params]\nn = 1,\n[args]\na = null",
                  "k.ini: cannot run the kernel: an illegal memory access");
    check_refused(device, "count", "global = 1\n[args]\na = uint[1]", "and k n=1 faulted");
    mw_device_close(device);
}

const mw_test mw_tests[] = {TEST(buffers_are_placed_restored_and_refilled),
                            TEST(the_kernel_gets_its_values_and_sizes),
                            TEST(launches_that_cannot_run_are_refused_with_their_cause),
                            TEST(a_fault_is_named_by_every_later_launch),
                            {0}};
