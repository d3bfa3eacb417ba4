/* Widths, loads in flight and spills, as they are read from the SASS of the installed tools. */
#include "base/files.h"
#include "cuda/tools.h"
#include "model/sampling/useful_bytes.h"
#include "tests/trace/kernel/tracing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const mw_workload *workload;
    unsigned spill_stores, spill_loads;
    unsigned depth, loads_at_depth, most_in_flight;
} tally;

static void count(void *state, uint64_t group, unsigned warp, const mw_event *event)
{
    tally *t = state;
    if (group || warp || event->kind != MW_REQUEST)
        return;
    const mw_site *site = &t->workload->sites[event->site];
    if (strcmp(site->name, MW_SPILL_NAME) == 0)
        *(site->access == MW_LOAD ? &t->spill_loads : &t->spill_stores) += site->width_bytes;
    if (site->space != MW_GLOBAL || site->access != MW_LOAD)
        return;
    t->loads_at_depth = event->depth == t->depth ? t->loads_at_depth + 1 : 1;
    t->depth = event->depth;
    t->most_in_flight = t->loads_at_depth > t->most_in_flight ? t->loads_at_depth : t->most_in_flight;
}

static trace begin_listed(const char *source, const char *rest)
{
    if (!mw_cuda_tool_path(MW_PTXAS, &test_error) || !mw_cuda_tool_path(MW_NVDISASM, &test_error))
        skip_suite(test_error.message);
    mw_codegen codegen = like_nvidia;
    codegen.sm_arch = 90;
    const trace t = begin_trace(source, rest, &codegen);
    if (!t.workload->has_vendor_code && strstr(t.workload->why_estimated, "cannot find"))
        skip_suite(t.workload->why_estimated);
    REQUIRE(t.workload->has_vendor_code);
    return t;
}

static tally tally_of(const char *source, const char *rest)
{
    const trace t = begin_listed(source, rest);
    tally found = {.workload = t.workload};
    CU_ASSERT(run_groups(t.workload, 0, 1, count, &found));
    end_trace(t);
    return found;
}

#define SUM(pragma)                                                                \
    "kernel void k(global const float *a, global float *out, int n) {\n"           \
    "float sum = 0;\n" pragma "\nfor (int i = 0; i < n; i++) sum += a[32L * i];\n" \
    "out[get_global_id(0)] = sum; }"

static void ptxas_unrolls_a_loop_again(void)
{
    const char *rest = "global = 32\n[args]\na = float[4Ki]\nout = float[32]\nn = 128";
    CU_ASSERT_EQUAL(tally_of(SUM("#pragma unroll 1"), rest).most_in_flight, 1);
    CU_ASSERT_EQUAL(tally_of(SUM(""), rest).most_in_flight, 16);
}

static void a_constant_argument_is_read_from_global_memory(void)
{
    const trace t = begin_listed("kernel void k(constant float *table, global float *out) {\n"
                                 "out[get_global_id(0)] = table[get_local_id(0) & 15]; }",
                                 "global = 32\n[args]\ntable = float[16]\nout = float[32]");
    CHECK_TEXT(describe_warp(t.workload, SHOW_WIDTHS), "L4 S4 end");
    double useful_bytes = 0;
    CU_ASSERT(mw_count_useful_bytes(t.workload, &useful_bytes, &test_error));
    CHECK_NEAR(useful_bytes, 32 * 4, 0);
    end_trace(t);
}

/* At most 255 of its 384 values stay in registers. */
static void every_iteration_pays_for_its_spills(void)
{
#define SPILLS(steps) \
    "options = -DLIVE=384\nglobal = 32\n[args]\nin = float[32]\nout = float[32]\nsteps = " #steps
    char *source = mw_read_text("kernels/hard/spills.cl", &test_error);
    REQUIRE(source);
    const tally few = tally_of(source, SPILLS(2)), more = tally_of(source, SPILLS(12));
    const unsigned stored = (more.spill_stores - few.spill_stores) / 10;
    CU_ASSERT(stored >= 4 * (384 - 255) && stored < 4 * 200);
    CU_ASSERT_EQUAL(more.spill_loads - few.spill_loads, 10 * stored);
    free(source);
}

const mw_test mw_tests[] = {
    TEST(ptxas_unrolls_a_loop_again),
    TEST(a_constant_argument_is_read_from_global_memory),
    TEST(every_iteration_pays_for_its_spills),
    {0},
};
