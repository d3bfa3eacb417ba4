/* A measured OpenCL kernel is traced from the PTX that its driver made. An H100's is recorded here. */
#include "base/files.h"
#include "tests/trace/kernel/tracing.h"

#include <stdlib.h>
#include <string.h>

static trace half_stores(char *driver_ptx)
{
    mw_codegen codegen = like_nvidia;
    codegen.sm_arch = 90;
    mw_tracer *tracer = test_tracer();
    char *source = mw_read_text("kernels/hard/half-stores.cl", &test_error);
    REQUIRE(source);
    trace t = {
        launch_of(source,
                  "options = -DSTORES=1\nglobal = 32\n[args]\nin = half[256]\nout = half[256]\nby = 2"),
        NULL};
    free(source);
    t.launch->driver_ptx = driver_ptx;
    t.workload = mw_tracer_open(tracer, t.launch, &codegen, &test_error);
    REQUIRE(t.workload);
    return t;
}

static void the_driver_splits_a_vector_of_halves(void)
{
    trace t = half_stores(mw_read_text("tests/data/listings/half-stores-driver.ptx", &test_error));
    CHECK_TEXT(describe_warp(t.workload, SHOW_WIDTHS), "L2 L2 L2 L2 L2 L2 L2 L2 S2 S2 S2 S2 S2 S2 S2 S2 end");
    CU_ASSERT_STRING_EQUAL(t.workload->sites[0].name, "in");
    CU_ASSERT_EQUAL(t.workload->sites[0].line, 5);
    end_trace(t);
}

static void ptx_that_cannot_be_read_leaves_the_estimate_and_says_why(void)
{
    trace t = half_stores(strdup(".version 9.0\n.target sm_90\n.address_size 64\n.novelty"));
    CHECK_TEXT(describe_warp(t.workload, SHOW_WIDTHS), "L16 S16 end");
    CU_ASSERT(!t.workload->has_vendor_code && strstr(t.workload->why_estimated, "its PTX:4: "));
    end_trace(t);
}

const mw_test mw_tests[] = {
    TEST(the_driver_splits_a_vector_of_halves),
    TEST(ptx_that_cannot_be_read_leaves_the_estimate_and_says_why),
    {0},
};
