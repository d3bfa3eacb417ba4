/* Writes a fix's few lines of code, from a pattern that serves both OpenCL and CUDA. */
#include "explain/advice/issues/culprits.h"

#include "base/alloc.h"
#include "base/text.h"
#include "explain/accesses.h"
#include "explain/advice/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Triton works on whole blocks, so one pattern for each issue is enough. */
static const char *const triton_patterns[MW_ISSUE_COUNT] = {
    [MW_ISSUE_CHUNKS] = "k = tl.arange(0, BLOCK)\nx = tl.load($array + row * length + k, mask=k < length)",
    [MW_ISSUE_STRUCTS] = "x = tl.load($array_field + offsets)  # a tensor for each field",
    [MW_ISSUE_STRIDE] = "x = tl.load($array + rows[:, None] * stride + cols[None, :])  # cols are contiguous",
    [MW_ISSUE_HOT_ADDRESS] = "tl.atomic_add($array + tl.program_id(0) % COPIES * pitch + offsets, x)",
    [MW_ISSUE_HOT_ROWS] = ("copy = copies + (tl.program_id(0) % COPIES * HOT + row) * width\n"
                           "tl.atomic_add(tl.where(row < HOT, copy, $array + row * width) + cols, x)"),
    [MW_ISSUE_MISALIGNMENT] = "x = tl.load($array + tl.multiple_of(row * pitch, 32) + cols)",
    [MW_ISSUE_PARTIAL_WRITES] = "tl.store($array + rows[:, None] * 8 + tl.arange(0, 8)[None, :], x)",
    [MW_ISSUE_NARROW_ACCESSES] = "offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)  # a larger BLOCK",
    [MW_ISSUE_LITTLE_PARALLELISM] =
        "for k in range(tl.program_id(1) * BLOCK, n, tl.num_programs(1) * BLOCK): ...",
    [MW_ISSUE_SMALL_GROUPS] = "kernel[grid](..., BLOCK=larger, num_warps=more)",
    [MW_ISSUE_SPILLS] = "kernel[grid](..., BLOCK=BLOCK // 2)  # or twice the num_warps",
    [MW_ISSUE_UNAGGREGATED_ATOMICS] = "tl.atomic_add($array + row, tl.sum(x, axis=0))",
    [MW_ISSUE_RETRIES] = "tl.atomic_add($array + offsets, x)",
    [MW_ISSUE_UNSORTED_INDICES] = "indices, order = torch.sort(indices)  # result k belongs at order[k]",
    [MW_ISSUE_LAST_WAVE] = "kernel[(programs,)](...)  # a whole number of waves",
    [MW_ISSUE_CHANNEL_CAMPING] = "$array = torch.empty(rows, width + padding)[:, :width]",
    [MW_ISSUE_UNFUSED_KERNELS] =
        "x = ...  # what the first kernel stores to $array; use it here, with no tl.load",
    [MW_ISSUE_GROUP_ORDER] = "m, n = tl.swizzle2d(m, n, rows, cols, BAND)"};

void mw_show(const mw_advice_request *kernel, size_t site, mw_fix *fix, const char *format, ...)
{
    const mw_workload *w = kernel->workload;
    char pattern[sizeof fix->example];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    const mw_snippet array = mw_array_name(w, &w->sites[site], "data"),
                     index = mw_index_text(&w->sites[site], array.text),
                     type = mw_declared_type(kernel->launch, array.text);
    regmatch_t parts[2];
    const char *access = strstr(w->sites[site].text, array.text);
    const mw_snippet field =
        mw_names_a_field(&w->sites[site]) && access && mw_match(access, "]\\.(" MW_IDENTIFIER ")", parts, 2)
            ? mw_snippet_of(access, parts[1])
            : (mw_snippet){"x"};
    char split[2 * sizeof array.text];
    snprintf(split, sizeof split, "%s_%s", array.text, field.text);
#define EITHER(opencl, cuda) (w->is_cuda ? (cuda) : (opencl))
    const char *const words[][2] = {
        {"$array", array.text},
        {"$array_field", split},
        {"$field", field.text},
        {"$index", index.text},
        {"$type", type.text},
        {"$id", EITHER("get_global_id(0)", "blockIdx.x * blockDim.x + threadIdx.x")},
        {"$items", EITHER("get_global_size(0)", "gridDim.x * blockDim.x")},
        {"$me", EITHER("get_local_id(0)", "threadIdx.x")},
        {"$size", EITHER("get_local_size(0)", "blockDim.x")},
        {"$group", EITHER("get_group_id(0)", "blockIdx.x")},
        {"$local", EITHER("local", "__shared__")},
        {"$uint", EITHER("uint", "unsigned")},
        {"$barrier", EITHER("barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()")},
        {"$add", EITHER("atomic_add", "atomicAdd")},
        {"$min", EITHER("atomic_min", "atomicMin")},
        {"$max", EITHER("atomic_max", "atomicMax")},
        {"$and", EITHER("atomic_and", "atomicAnd")},
        {"$or", EITHER("atomic_or", "atomicOr")},
        {"$xor", EITHER("atomic_xor", "atomicXor")}};
#undef EITHER
    const char *triton = triton_patterns[fix->issue] ? triton_patterns[fix->issue] : "";
    mw_error ignored; /* the fix stands without its example */
    char *text = mw_replace_words(mw_dialect_of(w) == MW_TRITON_TERMS ? triton : pattern, words,
                                  MW_COUNT(words), &ignored);
    snprintf(fix->example, sizeof fix->example, "%s", text ? text : "");
    mw_utf8_repair(fix->example);
    free(text);
}
