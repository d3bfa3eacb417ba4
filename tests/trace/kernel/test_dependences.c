/* Dependences and instruction counts, worked out on paper. Each event is followed by its depth. */
#include "tests/trace/kernel/tracing.h"

#include <stdio.h>

#define LAUNCH "global = 32\nlocal = 32\n[args]\nin = uint[8192] of i\nout = uint[8192]\nn = 8"
#define BODY " in, global uint *out, int n) {\nconst int i = get_global_id(0);\nuint x = i;\n"
#define KERNEL "kernel void k(global const uint *restrict" BODY
#define ALIASED_KERNEL "kernel void k(global const uint *" BODY

static void check_depths(const char *source, const char *expected)
{
    const trace t = begin_trace(source, LAUNCH, &like_nvidia);
    CHECK_TEXT(describe_warp(t.workload, SHOW_DEPTHS), expected);
    end_trace(t);
}

static void independent_loads_fly_together(void)
{
    check_depths(KERNEL "out[i] = in[i] + in[i + 100]; }", "L0 L0 S1 end1");
    check_depths(KERNEL "out[i] = in[in[i]] + in[i + 100]; }", "L0 L1 L0 S2 end2");
}

static void a_branch_waits_for_its_condition(void)
{
    check_depths(KERNEL "if (in[i] < 99) out[i] = in[i + 100]; }", "L0 L1 S2 end2");
}

static void loads_fly_across_short_branches(void)
{
    check_depths(KERNEL "if (i > 0) x += in[i - 1];\nif (i < n) x *= in[i + 100];\nout[i] = x; }",
                 "L0 L0 S1 end1");
    check_depths(KERNEL
                 "for (int k = i; k < i + 4 * n; k += 8) if (in[k] != 9999) x += in[k + 100];\nout[i] = x; }",
                 "L0 L1 L0 L1 L0 L1 L0 L1 S2 end2");
}

static void a_load_stays_behind_a_store_that_may_alias(void)
{
    check_depths(KERNEL "out[i] = in[i];\nout[i + 100] = in[i + 100]; }", "L0 S1 L0 S1 end1");
    check_depths(ALIASED_KERNEL "out[i] = in[i];\nout[i + 100] = in[i + 100]; }", "L0 S1 L1 S2 end2");
}

static void counted_loops_are_unrolled(void)
{
    check_depths(KERNEL "for (int k = i; k < i + n; k++) x += in[32 * k];\nout[i] = x; }",
                 "L0 L0 L0 L0 L1 L1 L1 L1 S2 end2");
    check_depths(KERNEL "for (int k = 0; k < n + 4; k++) x += in[32 * k + i];\nout[i] = x; }",
                 "L0 L0 L0 L0 L0 L0 L0 L0 L0 L0 L1 L1 S2 end2");
    check_depths(KERNEL "#pragma unroll 2\nfor (int k = 0; k < n; k++) x += in[32 * k + i];\nout[i] = x; }",
                 "L0 L0 L1 L1 L2 L2 L3 L3 S4 end4");
    check_depths(KERNEL "for (int k = 0; k < 6; k++) x += in[32 * k + i];\nout[i] = x; }",
                 "L0 L0 L0 L0 L0 L0 S1 end1");
}

static void iterations_that_are_left_over_run_alone(void)
{
    check_depths(KERNEL "for (int k = 0; k < n - 2; k++) x += in[32 * k + i];\nout[i] = x; }",
                 "L0 L1 L2 L2 L2 L2 S3 end3");
    check_depths(KERNEL "for (int k = n - 1; k > 0; k--) x += in[32 * k + i];\nout[i] = x; }",
                 "L0 L1 L2 L3 L3 L3 L3 S4 end4");
    /* Odd lanes have five iterations, and even lanes four. */
    check_depths(KERNEL "for (int k = 0; k < n / 2 + i % 2; k++) x += in[32 * k + i];\nout[i] = x; }",
                 "L0 L1 L1 L1 L1 S2 end2");
}

static void other_loops_have_one_load_in_flight(void)
{
    check_depths(KERNEL "for (int k = 0; k < n; k++) x = in[x];\nout[i] = x; }",
                 "L0 L1 L2 L3 L4 L5 L6 L7 S8 end8");
    check_depths(KERNEL "for (uint k = i; k < 16 * n; k += get_global_size(0)) x += in[k];\nout[i] = x; }",
                 "L0 L1 L2 L3 S4 end4");
}

static void registers_limit_the_loads_in_flight(void)
{
    check_depths(
        KERNEL "uint4 sum = 0;\nfor (int k = 0; k < 10; k++) sum += ((global const uint4 *)in)[32 * k + i];\n"
               "((global uint4 *)out)[i] = sum; }",
        "L0 L0 L0 L0 L1 L1 L1 L1 L2 L2 S3 end3");
}

static void an_atomic_is_awaited_only_if_it_is_read(void)
{
    check_depths(KERNEL "atomic_inc(out + i); }", "A0 end0");
    check_depths(KERNEL "out[i + 100] = atomic_inc(out + i); }", "A0 S1 end1");
}

static void add_up(void *totals, uint64_t group, unsigned warp, const mw_event *event)
{
    (void)group, (void)warp;
    for (int pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        ((int64_t *)totals)[pipe] += event->work[pipe];
}

/* What storing `value` costs in one pipe, beyond storing x. */
static int64_t extra_work(const char *value, mw_pipe pipe)
{
    int64_t totals[2][MW_PIPE_COUNT] = {{0}};
    for (int k = 0; k < 2; k++) {
        char source[256];
        snprintf(source, sizeof source, KERNEL "x = in[i];\nout[i] = %s; }", k ? value : "x");
        const trace t = begin_trace(source, LAUNCH, &like_nvidia);
        REQUIRE(run_groups(t.workload, 0, 1, add_up, totals[k]));
        end_trace(t);
    }
    return totals[1][pipe] - totals[0][pipe];
}

static void instructions_count_even_if_their_values_do_not(void)
{
    CU_ASSERT_EQUAL(extra_work("x ^ x >> 7", MW_PIPE_INTEGER), 2);
    CU_ASSERT_EQUAL(extra_work("x * x + n", MW_PIPE_ISSUE), 1);
    CU_ASSERT_EQUAL(extra_work("x / 7", MW_PIPE_ISSUE), 3);
    CU_ASSERT_EQUAL(extra_work("x / n", MW_PIPE_ISSUE), 17);
    CU_ASSERT_EQUAL(extra_work("as_uint(native_sin(as_float(x)))", MW_PIPE_SPECIAL), 1);
    CU_ASSERT_EQUAL(extra_work("(double)x * 0.3 + 1", MW_PIPE_DOUBLE), 1);
}

static void a_short_branch_costs_even_if_no_lane_takes_it(void)
{
    int64_t totals[MW_PIPE_COUNT] = {0};
    const trace t =
        begin_trace(KERNEL "if (i > 99) out[i + 100] = in[i];\nout[i] = x; }", LAUNCH, &like_nvidia);
    REQUIRE(run_groups(t.workload, 0, 1, add_up, totals));
    CU_ASSERT_EQUAL(totals[MW_PIPE_MASKED], 2);
    end_trace(t);
}

static unsigned registers_of(const char *source)
{
    const trace t = begin_trace(source, LAUNCH, &like_nvidia);
    const unsigned registers = t.workload->item_registers;
    end_trace(t);
    return registers;
}

static void only_values_that_must_be_held_take_registers(void)
{
    CU_ASSERT(registers_of(KERNEL "for (int r = 0; r < n; r++) for (uint k = 0; k < 48; k++) x = x * r + "
                                  "in[(i * i + k) ^ r];\nout[i] = x; }") <= 32);
    CU_ASSERT(registers_of(
                  KERNEL
                  "uint sums[48] = {0};\nfor (int r = 0; r < n; r++) for (int k = 0; k < 48; k++) sums[k] = "
                  "sums[k] * r + in[r + k];\nfor (int k = 0; k < 48; k++) out[32 * k + i] = sums[k]; }") >
              48);
}

const mw_test mw_tests[] = {TEST(loads_fly_across_short_branches),
                            TEST(a_short_branch_costs_even_if_no_lane_takes_it),
                            TEST(only_values_that_must_be_held_take_registers),
                            TEST(independent_loads_fly_together),
                            TEST(a_branch_waits_for_its_condition),
                            TEST(a_load_stays_behind_a_store_that_may_alias),
                            TEST(counted_loops_are_unrolled),
                            TEST(iterations_that_are_left_over_run_alone),
                            TEST(other_loops_have_one_load_in_flight),
                            TEST(registers_limit_the_loads_in_flight),
                            TEST(an_atomic_is_awaited_only_if_it_is_read),
                            TEST(instructions_count_even_if_their_values_do_not),
                            {0}};
