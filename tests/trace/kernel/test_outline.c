/* Sampled loops, outlines and proofs that groups are alike, against running everything. */
#include "tests/trace/kernel/tracing.h"

#include <math.h>
#include <string.h>

#define KERNEL                                                                             \
    "kernel void k(global const uint *restrict in, global uint *restrict out, uint n) {\n" \
    "const uint i = get_global_id(0);\nuint x = 0;\n"
#define END "\nout[i] = x; }"
#define ONE_GROUP "global = 64\nlocal = 64\n[args]\nout = uint[64]\n"

typedef struct {
    double events; /* that were run */
    double requests, lanes, instructions, barriers;
    uint64_t highest_address;
    bool has_guess;
} totals;

static void add_event(void *state, uint64_t group, unsigned warp, const mw_event *event)
{
    totals *t = state;
    const double weight = 1 + (double)event->sampling.skipped;
    (void)group, (void)warp;
    t->events++;
    t->instructions += weight * event->work[MW_PIPE_ISSUE];
    t->barriers += event->kind == MW_BARRIER ? weight : 0;
    t->has_guess |= event->sampling.is_guess;
    if (event->kind != MW_REQUEST)
        return;
    t->requests += weight;
    t->lanes += weight * __builtin_popcountll(event->mask);
    const uint64_t address = mw_lane_address(event, (unsigned)__builtin_ctzll(event->mask));
    t->highest_address = event->site == 0 && address > t->highest_address ? address : t->highest_address;
}

static totals total_of(mw_workload *workload, uint64_t first, uint64_t count, double allowance)
{
    totals t = {0};
    workload->ops->rewind(workload);
    mw_sample_loops(workload, allowance);
    REQUIRE(run_groups(workload, first, count, add_event, &t));
    return t;
}

static void check_same_work(totals sampled, totals full, double tolerance)
{
    CHECK_NEAR(sampled.requests, full.requests, tolerance);
    CHECK_NEAR(sampled.lanes, full.lanes, tolerance);
    CHECK_NEAR(sampled.barriers, full.barriers, tolerance);
    CHECK_NEAR(sampled.instructions, full.instructions, tolerance + 0.001);
}

/* Both the sampled launch and its outline must run less than `share` of the events. */
static void check_sampling(const char *source, const char *rest, double share, double tolerance)
{
    const trace t = begin_trace(source, rest, &like_nvidia);
    mw_workload *outline = t.workload->ops->open_outline(t.workload, &test_error);
    REQUIRE(outline);
    const totals full = total_of(t.workload, 0, 1, 0), sampled = total_of(t.workload, 0, 1, 600),
                 outlined = total_of(outline, 0, 1, 600);
    if (tolerance == 0) /* otherwise it gives only the cost of a request */
        check_same_work(sampled, full, 0);
    check_same_work(outlined, full, tolerance);
    CU_ASSERT(sampled.events < share * full.events && outlined.events < share * full.events);
    CU_ASSERT_EQUAL(outlined.has_guess, tolerance > 0);
    CHECK_NEAR((double)(sampled.highest_address - t.workload->buffers[0].base),
               (double)(full.highest_address - t.workload->buffers[0].base), 0.3);
    mw_workload_close(outline);
    end_trace(t);
}

static void a_long_loop_keeps_its_totals(void)
{
    check_sampling(KERNEL "for (uint j = i; j < n; j += 64) x += in[j];" END,
                   ONE_GROUP "in = uint[3M]\nn = 3M", 0.05, 0);
    check_sampling(KERNEL "for (int j = n - 1 - i; j >= 0; j -= 64) x += in[j];" END,
                   ONE_GROUP "in = uint[3M]\nn = 3M", 0.05, 0);
}

static void lanes_leave_a_loop_at_their_own_times(void)
{
    check_sampling(KERNEL "for (uint j = 0; j < n * (i % 3) + i; j++) x += in[j];" END,
                   ONE_GROUP "in = uint[1M]\nn = 20k", 0.1, 0);
}

static void a_step_that_only_some_lanes_take_is_leapt_over(void)
{
    check_sampling(KERNEL "uint at = i;\nfor (uint j = 0; j < n; j++) { x += in[at];\n"
                          "if (i < 48) { out[i] = x; at += 64; } }" END,
                   ONE_GROUP "in = uint[3M]\nn = 40k", 0.05, 0);
}

static void warps_leap_over_barriers_together(void)
{
    check_sampling(
        "kernel void k(global const uint *in, global uint *out, uint n) {\nlocal uint tile[64];\n"
        "const uint i = get_global_id(0);\nuint x = 0;\nfor (uint j = 0; j < n; j++) {\n"
        "if (i < 32) tile[i] = in[j * 32 + i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nx += tile[i % 32 ^ 1];\n"
        "barrier(CLK_LOCAL_MEM_FENCE); }" END,
        ONE_GROUP "in = uint[1M]\nn = 30k", 0.05, 0);
}

static void nested_loops_multiply(void)
{
    check_sampling(KERNEL
                   "for (uint j = 0; j < n; j++) for (uint m = 0; m < n; m++) x = 3 * x + in[j * n + m];" END,
                   ONE_GROUP "in = uint[1M]\nn = 700", 0.05, 0);
}

static void a_loop_that_branches_on_data_is_estimated(void)
{
    check_sampling(KERNEL "for (uint j = i; j < n; j += 64) if (in[j] < j / 64) out[i] = ++x;" END,
                   ONE_GROUP "in = uint[3M] of random(50k)\nn = 3M", 0.05, 0.01);
}

static void a_loop_with_no_access_takes_no_time(void)
{
    const trace t = begin_trace(KERNEL "x = in[i];\nfor (uint j = 0; j < n; j++) x = x * x + 3;" END,
                                ONE_GROUP "in = uint[64]\nn = 4000M", &like_nvidia);
    const totals sampled = total_of(t.workload, 0, 1, INFINITY);
    CU_ASSERT(sampled.events < 20 && sampled.instructions > 2 * 4e9 && sampled.instructions < 8 * 4e9);
    end_trace(t);
}

static void random_kernels_have_true_outlines(void)
{
    for (unsigned seed = 0; seed < random_kernel_count(25); seed++) {
        mw_launch *launch = random_launch(seed);
        mw_workload *workload = mw_tracer_open(test_tracer(), launch, &like_nvidia, &test_error);
        mw_workload *outline = workload ? workload->ops->open_outline(workload, &test_error) : NULL;
        REQUIRE(outline);
        const uint64_t groups = workload->group_count;
        check_same_work(total_of(outline, 0, groups, INFINITY), total_of(workload, 0, groups, 0), 0);
        mw_workload_close(outline);
        end_trace((trace){launch, workload});
    }
}

/* The first groups of the runs that are proven alike. */
static void check_runs(const char *body, const char *sizes, const char *expected)
{
    char source[512], rest[256], runs[256] = "";
    snprintf(source, sizeof source, KERNEL "%s }", body);
    snprintf(rest, sizeof rest, "%s\n[args]\nin = uint[1M]\nout = uint[1M]\nn = 50000", sizes);
    const trace t = begin_trace(source, rest, &like_nvidia);
    for (uint64_t first = 0; first < t.workload->group_count && strlen(runs) < 24;
         first += mw_count_alike(t.workload, first))
        snprintf(runs + strlen(runs), sizeof runs - strlen(runs), "%s%u", first ? " " : "", (unsigned)first);
    CHECK_TEXT(runs, expected);
    end_trace(t);
}

static void groups_are_alike_until_a_branch_parts_them(void)
{
    const char *const line = "global = 64000\nlocal = 64";
    check_runs("out[i] = in[in[i]];", line, "0");
    check_runs("if (i < n) out[i] = 1;", line, "0 781 782");
    check_runs("if (get_group_id(0) == 77) for (uint j = 0; j < n; j++) out[j] = j;", line, "0 77 78");
    check_runs("if (get_local_id(0) < 5) out[i] = 1;", line, "0");
    check_runs("if (get_global_id(0) > 0 && get_global_id(1) < 8) out[i] = 1;",
               "global = 80, 16\nlocal = 8, 8", "0 1 10 11");
}

static void nothing_is_proven_of_data_or_of_growing_loops(void)
{
    const char *const line = "global = 256\nlocal = 64";
    check_runs("if (in[i] > 5) out[i] = 1;", line, "0 1 2 3");
    check_runs("for (uint j = 0; j < i; j++) out[j] = j;", line, "0 1 2 3");
    check_runs("atomic_inc(out + i / 100);", line, "0 1 2 3");
}

static void check_regular(const char *source, bool expected)
{
    const trace t = begin_trace(source, ONE_GROUP "in = uint[1M]\nn = 100", &like_nvidia);
    CU_ASSERT_EQUAL(t.workload->is_regular, expected);
    end_trace(t);
}

static void data_that_decides_a_loop_is_irregular(void)
{
    check_regular(KERNEL "for (uint j = 0; j < n; j++) if (in[j] > 5) out[j] = 1;" END, true);
    check_regular(KERNEL "for (uint j = 0; j < in[i]; j++) x += in[j];" END, false);
    check_regular(KERNEL "if (in[i] == 7) for (uint j = 0; j < n; j++) x += in[j];" END, false);
}

const mw_test mw_tests[] = {
    TEST(a_long_loop_keeps_its_totals),
    TEST(lanes_leave_a_loop_at_their_own_times),
    TEST(a_step_that_only_some_lanes_take_is_leapt_over),
    TEST(warps_leap_over_barriers_together),
    TEST(nested_loops_multiply),
    TEST(a_loop_that_branches_on_data_is_estimated),
    TEST(a_loop_with_no_access_takes_no_time),
    TEST(random_kernels_have_true_outlines),
    TEST(groups_are_alike_until_a_branch_parts_them),
    TEST(nothing_is_proven_of_data_or_of_growing_loops),
    TEST(data_that_decides_a_loop_is_irregular),
    {0},
};
