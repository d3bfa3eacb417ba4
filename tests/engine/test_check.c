/* The rule of `memwall check`, and the matching of accesses, on snapshots that are written out here. */
#include "base/alloc.h"
#include "engine/check/compare.h"
#include "engine/check/match.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

/* 1,000 requests that each use 128 bytes. */
static mw_kept_access load(const char *buffer, const char *code, double sectors)
{
    return (mw_kept_access){.kind = "load",
                            .space = "global",
                            .buffer = buffer,
                            .code = code,
                            .served_by = "DRAM",
                            .requests = 1000,
                            .per_request = sectors,
                            .moved_bytes = 32000 * sectors,
                            .wasted_bytes = 32000 * (sectors - 4)};
}

static mw_snapshot kernel(double seconds, mw_kept_access *accesses, size_t count)
{
    mw_snapshot s = {.has_run = true,
                     .arguments = "a=[1000]",
                     .seconds = seconds,
                     .useful_bytes = 128000 * (double)count,
                     .dram_bytes = 1e6,
                     .accesses = accesses,
                     .access_count = count};
    s.model = s.hardware = s.simulation = s.tools = s.code = s.data = s.limiter = s.occupancy_limit = "";
    return s;
}

/* `first_reason` is a part of it, or NULL if there must be none. */
static void expect(const mw_snapshot *before, const mw_snapshot *now, mw_check_verdict verdict,
                   const char *first_reason)
{
    mw_comparison c;
    REQUIRE(mw_compare_snapshots(before, now, MW_DEFAULT_TOLERANCE, &c, &test_error));
    CU_ASSERT_STRING_EQUAL(mw_check_verdict_name(c.verdict), mw_check_verdict_name(verdict));
    CU_ASSERT(first_reason ? c.reason_count && strstr(c.reasons[0].what.text, first_reason)
                           : !c.reason_count);
    free(c.reasons);
}

static void time_may_move_by_the_tolerance(void)
{
    const struct {
        double seconds;
        mw_check_verdict verdict;
    } rows[] = {{1.099, MW_SAME}, {1.101, MW_REGRESSED}, {0.91, MW_SAME}, {0.9, MW_IMPROVED}};
    const mw_snapshot before = kernel(1, NULL, 0);
    for (size_t k = 0; k < MW_COUNT(rows); k++) {
        const mw_snapshot now = kernel(rows[k].seconds, NULL, 0);
        expect(&before, &now, rows[k].verdict, NULL);
    }
}

static void a_sample_of_atomics_may_move_further(void)
{
    mw_snapshot before = kernel(1, NULL, 0);
    before.simulation = MW_SAMPLED;
    before.limiter = "L2 atomics";
    mw_snapshot now = before;
    now.seconds = 1.19;
    expect(&before, &now, MW_SAME, NULL);
    now.seconds = 1.21;
    expect(&before, &now, MW_REGRESSED, NULL);
    now.seconds = 1.19;
    before.simulation = now.simulation = "exact";
    expect(&before, &now, MW_REGRESSED, NULL);
}

static void waste_fails_unless_it_buys_time(void)
{
    mw_kept_access a[] = {load("a", "a[i]", 4)}, b[] = {load("a", "a[2 * i]", 8)};
    const mw_snapshot before = kernel(1, a, 1), as_fast = kernel(1, b, 1), faster = kernel(0.5, b, 1);
    expect(&before, &as_fast, MW_REGRESSED, "4.0 -> 8.0 sectors");
    expect(&before, &faster, MW_IMPROVED, "4.0 -> 8.0 sectors");
}

static void a_spill_is_named(void)
{
    mw_snapshot before = kernel(1, NULL, 0), now = kernel(2, NULL, 0);
    before.registers = 96;
    now.registers = 64;
    now.spill_bytes = 120;
    now.dialect = MW_CUDA_TERMS;
    expect(&before, &now, MW_REGRESSED, "a new spill: 0 -> 120 bytes a thread, with 96 -> 64 registers");
}

/* As when atomics meet at one address. The other access waits longer too. */
static void an_edited_access_is_named_for_its_time_alone(void)
{
    mw_kept_access a[] = {load("a", "a[i]", 4), load("b", "b[i]", 4)},
                   b[] = {load("a", "a[i]", 4), load("b", "b[i * pitch]", 4)};
    a[0].time_share = b[0].time_share = 0.6;
    a[1].time_share = b[1].time_share = 0.4;
    const mw_snapshot before = kernel(1, a, 2), now = kernel(3, b, 2);
    expect(&before, &now, MW_REGRESSED, "load b:");
}

static void a_resized_case_is_judged_for_its_size(void)
{
    const mw_snapshot before = kernel(1, NULL, 0);
    const struct {
        const char *arguments;
        double size, dram_size, seconds;
        mw_check_verdict verdict;
    } rows[] = {{"a=[2000]", 2, 2, 2, MW_RESIZED},   {"a=[2000]", 2, 2, 2.3, MW_REGRESSED},
                {"a=[2000]", 2, 6, 5, MW_RESIZED},   {"a=[500]", 0.5, 0.5, 1, MW_RESIZED},
                {"a=[1000]", 2, 2, 2, MW_REGRESSED}, {"a=[1000] b=[1000]", 2, 2, 2, MW_REGRESSED}};
    for (size_t k = 0; k < MW_COUNT(rows); k++) {
        mw_snapshot small = before, now = kernel(rows[k].seconds, NULL, 0);
        small.useful_bytes = 1000;
        now.useful_bytes = 1000 * rows[k].size;
        now.dram_bytes *= rows[k].dram_size;
        now.arguments = rows[k].arguments;
        expect(&small, &now, rows[k].verdict, "");
    }
}

static void accesses_find_their_former_selves(void)
{
    mw_kept_access a[] = {load("a", "x = a[i];", 4),     load("a", "y += w * a[row + j];", 4),
                          load("old", "z = old[k];", 4), load("b", "s += b[j];", 4),
                          load("b", "s += b[j];", 32),   load("c", "t = c[i];", 4)};
    mw_kept_access b[] = {load("a", "first = a[0];", 4), load("a", "y += w * a[row + 2 * j];", 8),
                          load("a", "x = a[i];", 4),     load("renamed", "z = renamed[k];", 4),
                          load("b", "s += b[j];", 32),   load("c", "t = c[i];", 4)};
    b[5].kind = "atomic";
    const mw_snapshot before = kernel(1, a, MW_COUNT(a)), now = kernel(1, b, MW_COUNT(b));
    const mw_kept_access *const wanted[] = {NULL, &a[1], &a[0], &a[2], &a[4], NULL};
    const mw_kept_access **former = mw_match_accesses(&before, &now, &test_error);
    REQUIRE(former);
    for (size_t k = 0; k < MW_COUNT(b); k++)
        CU_ASSERT_PTR_EQUAL(former[k], wanted[k]);
    free(former);
}

const mw_test mw_tests[] = {TEST(time_may_move_by_the_tolerance),
                            TEST(a_sample_of_atomics_may_move_further),
                            TEST(waste_fails_unless_it_buys_time),
                            TEST(a_spill_is_named),
                            TEST(an_edited_access_is_named_for_its_time_alone),
                            TEST(a_resized_case_is_judged_for_its_size),
                            TEST(accesses_find_their_former_selves),
                            {0}};
