/* What the vendor's code adds to an explanation: CUDA's terms, unrolled copies, spills and private arrays. */
#include "base/alloc.h"
#include "engine/analysis.h"
#include "explain/code.h"
#include "explain/explain.h"
#include "tests/support/paper_device.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

enum { WARPS = 4, GROUPS = 256, ITEMS = 32 * WARPS * GROUPS, SLOTS = 8, REGISTERS = 32 };
enum { UNUSED_COPY, NARROW_COPY, WIDE_COPY, TILE, OTHER_TILE, SPILL, LATER_SPILL, ARRAY };

#define SITE(space, width, buffer, name, line, column)                                                  \
    {                                                                                                   \
        MW_LOAD, space, width, true, buffer, name, "k.cu", line, column, "s += a[i];", MW_ATOMIC_PLAIN, \
            false                                                                                       \
    }
static const mw_site sites[] = {[UNUSED_COPY] = SITE(MW_GLOBAL, 8, 0, "groups", 1, 5),
                                [NARROW_COPY] = SITE(MW_GLOBAL, 4, 0, "groups", 1, 5),
                                [WIDE_COPY] = SITE(MW_GLOBAL, 16, 0, "groups", 1, 9),
                                [TILE] = SITE(MW_LOCAL, 4, -1, "tile", 2, 5),
                                [OTHER_TILE] = SITE(MW_LOCAL, 4, -1, "halo", 2, 5),
                                [SPILL] = SITE(MW_PRIVATE, 4, -1, MW_SPILL_NAME, 1, 5),
                                [LATER_SPILL] = SITE(MW_PRIVATE, 4, -1, MW_SPILL_NAME, 2, 5),
                                [ARRAY] = SITE(MW_PRIVATE, 4, -1, "counts", 3, 5)};

static scripted_workload cuda_kernel(warp_script script)
{
    static const mw_buffer buffer = {"groups", 0, 32 * ITEMS, MW_IN_DEVICE};
    scripted_workload kernel = scripted(script, GROUPS, WARPS);
    mw_workload *w = &kernel.workload;
    w->sites = sites;
    w->site_count = MW_COUNT(sites);
    w->buffers = &buffer;
    w->buffer_count = 1;
    w->is_cuda = w->has_vendor_code = true;
    w->item_registers = REGISTERS;
    w->private_bytes = 4 * SLOTS;
    return kernel;
}

static mw_workload *open_again(const void *workload, mw_error *error)
{
    (void)error;
    return (mw_workload *)workload;
}

typedef struct {
    mw_access_row rows[MW_COUNT(sites)];
    size_t row_count;
    mw_fix best;
    double gain;
    char text[4096];
} outcome;

static outcome explain(scripted_workload kernel, const char *settings)
{
    mw_profile *profile = paper_profile(settings);
    const mw_workload *w = &kernel.workload;
    mw_analysis found;
    REQUIRE(mw_analyse(&(mw_subject){.open = open_again, .source = w, .profile = profile},
                       MW_ANALYSE_ACCESSES | MW_ANALYSE_ADVICE, &found, &test_error));
    outcome result = {.row_count = found.row_count, .best = found.advice.fixes[0]};
    result.gain = found.advice.count ? found.prediction.seconds / result.best.seconds : 0;
    memcpy(result.rows, found.rows, found.row_count * sizeof *found.rows);
    FILE *out = fmemopen(result.text, sizeof result.text - 1, "w");
    REQUIRE(out);
    mw_explain_summary(w, &found.prediction, out);
    mw_explain_accesses(w, found.rows, found.row_count, out);
    mw_explain_fixes(w, &found.advice, &found.prediction, out);
    mw_explain_footnote(w, &found.prediction, out);
    fclose(out);
    mw_analysis_release(&found);
    mw_profile_free(profile);
    CU_ASSERT(!w->is_cuda || !(strstr(result.text, "work-") || strcasestr(result.text, "private")));
    return result;
}

static void check_says(const outcome *result, const char *words)
{
    if (!strstr(result->text, words))
        fprintf(stderr, "no '%s' in:\n%s", words, result->text);
    CU_ASSERT_PTR_NOT_NULL(strstr(result->text, words));
}

static uint64_t first_item(uint64_t group, unsigned warp)
{
    return 32 * (group * WARPS + warp);
}

static void every_site(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    const unsigned site = NARROW_COPY + step, width = site < ARRAY ? sites[site].width_bytes : 0;
    if (site <= WIDE_COPY)
        *event = strided_request(site, width * first_item(group, warp), width);
    else if (site < ARRAY)
        *event = strided_request(site, 0, site < SPILL ? 128 : 0);
}

static void copies_share_a_row_and_so_do_spills(void)
{
    scripted_workload kernel = cuda_kernel(every_site);
    kernel.workload.local_bytes = 32 * 128;
    const outcome result = explain(kernel, "local.wavefront_cycles=50");
    REQUIRE(result.row_count == 4);
    CU_ASSERT(result.rows[0].site == &sites[WIDE_COPY] && result.rows[2].site == &sites[OTHER_TILE]);
    CHECK_NEAR(result.rows[0].useful_bytes, (4 + 16) * ITEMS, 1e-9);
    CHECK_NEAR(result.rows[0].lanes, 32, 1e-9);
    CHECK_NEAR(result.rows[3].useful_bytes, 2 * 4 * ITEMS, 1e-9);
    check_says(&result, "Limited by shared memory banks");
    check_says(&result, " shared  ");
    check_says(&result, "(what did not fit in registers)\n       load spill");
}

static void every_eighth(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step == 0)
        *event = strided_request(NARROW_COPY, 32 * first_item(group, warp), 32);
}

static void a_copy_that_never_runs_does_not_hide_a_fix(void)
{
    const outcome result = explain(cuda_kernel(every_eighth), "l2.bytes=64Ki dram.peak_gbps=1");
    CHECK_NEAR(result.gain, 8, 0.05);
    check_says(&result, "Pack the elements of groups");
    check_says(&result, "The code is the vendor's, with 32 registers a thread and no spills.\nOccupancy");
}

/* Each request comes after 10 instructions, of which it is one. */
static void private_loads(uint32_t site, int64_t stride, unsigned step, mw_event *event)
{
    if (step >= SLOTS)
        return;
    *event = strided_request(site, 0, 0);
    for (unsigned lane = 0; lane < 32; lane++)
        event->address[lane] = (4 * step + lane * (uint64_t)stride) % (4 * SLOTS);
    event->work[MW_PIPE_ISSUE] = 10;
}

static void reloads(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    (void)group, (void)warp;
    private_loads(step % 2 ? SPILL : LATER_SPILL, 0, step, event);
}

/* A request takes 90 cycles in the L1. Without it, 9 instructions of a cycle remain. */
#define SLOW_L1 "l1.wavefront_cycles=90 compute.dependent_cycles=1 dram.peak_gbps=1e4 dram.activate_ns=0.1"

static void spills(void)
{
    scripted_workload kernel = cuda_kernel(reloads);
    kernel.workload.spill_bytes = 4 * SLOTS;
    outcome result = explain(kernel, SLOW_L1);
    CU_ASSERT_EQUAL(result.best.issue, MW_ISSUE_SPILLS);
    CHECK_NEAR(result.gain, 10, 0.05);
    check_says(&result, "Allow 40 registers instead of 32, in __launch_bounds__");
    check_says(&result, "32 registers a thread and 32 B of spills");

    kernel.workload.is_cuda = false;
    result = explain(kernel, SLOW_L1 " compiler.max_registers=35");
    check_says(&result, "Hold up to 5 fewer values at once");
    check_says(&result, "needs up to 40 registers, and in a group of 128 it can have 35");
}

static void uniform_index(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    (void)group, (void)warp;
    private_loads(ARRAY, 0, step, event);
}

static void own_index(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    (void)group, (void)warp;
    private_loads(ARRAY, 4, step, event);
}

static void private_arrays(void)
{
    outcome result = explain(cuda_kernel(uniform_index), SLOW_L1);
    CHECK_NEAR(result.gain, 10, 0.05);
    check_says(&result, "keep counts in registers");
    check_says(&result, "Local-memory arrays, line 3");

    result = explain(cuda_kernel(own_index), SLOW_L1);
    CU_ASSERT(result.best.issue == MW_ISSUE_PRIVATE_ARRAYS && result.gain > 8);
    CU_ASSERT_STRING_EQUAL(result.best.limiter, "instruction issue"); /* so no two lanes meet in a bank */
    check_says(&result, "Move counts to 4 KiB of shared memory, as [k][threadIdx.x]");

    result = explain(cuda_kernel(own_index), SLOW_L1 " local.bytes=2Ki");
    check_says(&result, "give each thread less");
}

static void only_the_vendors_figures_are_known(void)
{
    scripted_workload kernel = cuda_kernel(every_eighth);
    mw_workload *w = &kernel.workload;
    CU_ASSERT(mw_code_of(w).registers == REGISTERS && mw_code_of(w).spill_bytes == 0);
    w->is_from_device = true;
    CU_ASSERT(mw_code_of(w).registers == REGISTERS && isnan(mw_code_of(w).spill_bytes));
    w->is_from_device = w->has_vendor_code = false;
    w->why_estimated = "ptxas failed\nat length";
    CU_ASSERT(isnan(mw_code_of(w).registers) && isnan(mw_code_of(w).spill_bytes));
    const outcome result = explain(kernel, "");
    check_says(&result, "The code is estimated, with about 32 registers a thread.\nWhy: ptxas failed.\n");
    w->has_vendor_totals = true;
    CU_ASSERT(mw_code_of(w).registers == REGISTERS && strcmp(mw_code_of(w).kind, "estimated") == 0);
    w->spill_bytes = 64;
    const outcome spilling = explain(kernel, "");
    check_says(&spilling, "Caution: the kernel spills registers, and the time leaves out that traffic.");
}

const mw_test mw_tests[] = {TEST(copies_share_a_row_and_so_do_spills),
                            TEST(a_copy_that_never_runs_does_not_hide_a_fix),
                            TEST(spills),
                            TEST(private_arrays),
                            TEST(only_the_vendors_figures_are_known),
                            {0}};
