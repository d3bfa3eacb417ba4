/* A launch of two dimensions whose lanes run down the columns. The fix is made in the source, and compiled.
 */
#include "explain/advice/issues/culprits.h"

#include "base/alloc.h"
#include "base/text.h"
#include "explain/advice/probe.h"
#include "explain/advice/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOTH_WAYS(a, b) \
    {a, b},             \
    {                   \
        b, a            \
    }
#define CALL(name) BOTH_WAYS(name "(0)", name "(1)")
#define FIELD(name) BOTH_WAYS(name ".x", name ".y")

static const char *const swaps[][2] = {
    CALL("get_global_id"),  CALL("get_local_id"),   CALL("get_group_id"), CALL("get_global_size"),
    CALL("get_local_size"), CALL("get_num_groups"), FIELD("threadIdx"),   FIELD("blockIdx"),
    FIELD("blockDim"),      FIELD("gridDim"),       FIELD("%tid"),        FIELD("%ctaid"),
    FIELD("%ntid"),         FIELD("%nctaid")};

/* Macros also reach a dimension that is itself a macro, and the kernel's headers. */
#define SWAPPED(name) "#define " name "(d) " name "((d) < 2 ? 1 - (d) : (d))\n"
static const char swapping_macros[] = SWAPPED("get_global_id") SWAPPED("get_local_id") SWAPPED("get_group_id")
    SWAPPED("get_global_size") SWAPPED("get_local_size") SWAPPED("get_num_groups") "#line 1\n";

static void swap_sizes(uint64_t *sizes)
{
    const uint64_t x = sizes[0];
    sizes[0] = sizes[1];
    sizes[1] = x;
}

/* Code that does not care for the group's shape keeps it, so that a warp covers as long a row as it did a
 * column. Otherwise the shape turns too, and the launch is the same but for its names. */
static bool choose_shape(const mw_advice_request *kernel, mw_launch *swapped)
{
    const uint64_t *local = kernel->launch->local,
                   side = local[0] / mw_common_divisor(local[0], local[1]) * local[1],
                   square[] = {side, side, 1};
    swap_sizes(swapped->global);
    swap_sizes(swapped->offset);
    const bool fits = side && swapped->global[0] % side == 0 && swapped->global[1] % side == 0;
    if (fits && !kernel->workload->has_barriers && mw_does_the_same(kernel, swapped, square, true))
        return true;
    swap_sizes(swapped->local);
    return mw_does_the_same(kernel, swapped, local, true);
}

/* The changed lines that come last before the access. */
static void show_lines(const mw_advice_request *kernel, const mw_launch *swapped, const char *after,
                       size_t site, mw_fix *fix)
{
    char lines[2][160] = {"", ""};
    const char *before = mw_source_of(kernel->launch);
    for (int line = 1; before && after && line <= fix->line; line++) {
        const size_t length = strcspn(after, "\r\n"), indent = strspn(after, " \t");
        if (strncmp(before, after, length) != 0) {
            const bool has_both = mw_match(
                after, "^[^\n]*(\\(0\\)[^\n]*\\(1\\)|\\(1\\)[^\n]*\\(0\\)|\\.x[^\n]*\\.y|\\.y[^\n]*\\.x)",
                NULL, 0);
            memcpy(lines[0], has_both ? (char[sizeof *lines]){""} : lines[1], sizeof *lines);
            snprintf(lines[1], sizeof *lines, "%.*s\n", (int)(length - indent < 150 ? length - indent : 150),
                     after + indent);
        }
        before = mw_line_start(before, 2);
        after = mw_line_start(after, 2);
    }
    if (!*lines[1])
        snprintf(lines[1], sizeof *lines, "/* Exchange %s. */\n",
                 kernel->workload->is_cuda ? ".x and .y in threadIdx, blockIdx, blockDim and gridDim"
                                           : "dimensions 0 and 1 in get_global_id and its like");
    const uint64_t *local = swapped->local, *global = swapped->global;
    const bool is_cuda = kernel->workload->is_cuda;
    mw_show(kernel, site, fix, "%s%s/* %s %" PRIu64 " x %" PRIu64 ", %s %" PRIu64 " x %" PRIu64 " */",
            lines[0], lines[1], is_cuda ? "grid" : "global size", global[0] / (is_cuda ? local[0] : 1),
            global[1] / (is_cuda ? local[1] : 1), is_cuda ? "block" : "local size", local[0], local[1]);
}

/* Swapping is worth a prediction only if it leaves fewer sectors to fetch. */
static bool has_fewer_sectors(const mw_advice_request *kernel, const mw_launch *swapped,
                              const mw_culprits *found)
{
    mw_error error;
    mw_specimens seen = {0};
    mw_workload *workload = kernel->open_launch(kernel->source, swapped, &error);
    const bool ok = workload && mw_specimens_take(workload, &seen, &error);
    bool is_mended = false;
    const mw_site *worst = &kernel->workload->sites[found->worst];
    for (size_t k = 0; ok && k < workload->site_count; k++)
        is_mended |= seen.sites[k].count && workload->sites[k].buffer == worst->buffer &&
                     workload->sites[k].access == worst->access &&
                     (uint64_t)llabs(seen.sites[k].stride) < mw_stride_of(kernel, found->worst);
    mw_specimens_free(&seen);
    mw_workload_close(workload);
    return is_mended;
}

bool mw_find_swapped_ids(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    if (!kernel->launch || kernel->launch->global[1] < 2 || w->has_shuffles ||
        mw_dialect_of(w) == MW_TRITON_TERMS)
        return false;
    mw_culprits found = {0};
    for (size_t k = 0; k < w->site_count; k++)
        if (mw_is_strided(kernel, k) && mw_stride_of(kernel, k) > MW_VECTOR_BYTES * 4)
            mw_accuse(kernel, k, &found);
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_error error;
    const char *text = kernel->launch->source;
    char *source = w->is_cuda ? mw_replace_words(text, swaps, MW_COUNT(swaps), &error)
                              : mw_format(&error, "%s%s", swapping_macros, text);
    mw_launch *swapped = source ? mw_vary_launch(kernel, change, source) : NULL;
    if (!swapped || !choose_shape(kernel, swapped) || !has_fewer_sectors(kernel, swapped, &found))
        return false;
    mw_say(kernel, fix->evidence,
           "{id 0|x} runs down the columns of %s, so neighbouring lanes are a row apart", found.names);
    mw_say(kernel, fix->remedy, "Swap the ids, so that {get_global_id(0)|threadIdx.x} runs along a row");
    char *edited = mw_replace_words(text, swaps, MW_COUNT(swaps), &error);
    show_lines(kernel, swapped, edited, found.worst, fix);
    free(edited);
    return true;
}
