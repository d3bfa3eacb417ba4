/* Neighbouring lanes that are far apart: a private chunk each, an array of structs, or a plain stride. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"
#include "explain/accesses.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_UNROLLING = 16, USUAL_STRUCT_BYTES = 128, MOST_PACKED_ARRAYS = 4 };

/* Unrolled copies of one access, or its pieces. */
static bool are_one_in_source(const mw_site *a, const mw_site *b)
{
    return a->line && a->column && a->line == b->line && a->column == b->column && a->access == b->access;
}

/* What else does a work-item touch between its own element and its neighbour's? Most of it, with one access
 * of the source: a chunk. Other places, with other accesses: fields of a struct. */
mw_issue mw_kind_of_stride(const mw_advice_request *kernel, size_t site)
{
    const mw_workload *w = kernel->workload;
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    const uint64_t stride = mw_stride_of(kernel, site);
    const bool loops_within = mw_has_step(seen) && seen->step && (uint64_t)llabs(seen->step) < stride;
    double walked_bytes = kernel->prediction->sites[site].useful_bytes;
    bool has_copies = false, has_fields = false;
    for (size_t k = 0; k < w->site_count; k++) {
        if (!mw_share_an_array(kernel, site, k) || mw_stride_of(kernel, k) != stride ||
            mw_first_address(kernel->specimens->sites[k].requests) % stride ==
                mw_first_address(seen->requests) % stride)
            continue;
        /* PTX gives all the fields in a statement one column. */
        const bool is_copy = loops_within || (are_one_in_source(&w->sites[site], &w->sites[k]) &&
                                              !(w->is_cuda && mw_names_a_field(&w->sites[site])));
        walked_bytes += is_copy ? kernel->prediction->sites[k].useful_bytes : 0;
        has_copies |= is_copy;
        has_fields |= !is_copy;
    }
    if ((loops_within || has_copies) &&
        walked_bytes >= 0.4 * (double)stride * (double)w->group_count * w->group_items)
        return MW_ISSUE_CHUNKS;
    return has_fields && stride <= MW_LARGEST_STRUCT_BYTES ? MW_ISSUE_STRUCTS : MW_ISSUE_STRIDE;
}

static bool steps_along_uneven_runs(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && !mw_has_stride(seen) && seen->rising_share > 0.95 &&
           seen->step > 0 && seen->step_share > 0.5 &&
           seen->step <= MOST_UNROLLING * (int64_t)kernel->workload->sites[site].width_bytes;
}

/* The remainder of an unrolled loop may make too few trips to show a step of its own. */
bool mw_walks_uneven_runs(const mw_advice_request *kernel, size_t site)
{
    const mw_site *sites = kernel->workload->sites;
    for (size_t k = 0; mw_is_seen(kernel, site, MW_GLOBAL) && k < kernel->workload->site_count; k++)
        if ((k == site ||
             (are_one_in_source(&sites[site], &sites[k]) && sites[site].buffer == sites[k].buffer)) &&
            steps_along_uneven_runs(kernel, k))
            return true;
    return false;
}

static bool find_uneven_chunks(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    mw_culprits found = {0};
    uint64_t bases[MOST_PACKED_ARRAYS];
    unsigned arrays = 0;
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        if (!mw_walks_uneven_runs(kernel, k))
            continue;
        const uint64_t base = mw_array_of(kernel, k).base;
        unsigned array = 0;
        while (array < arrays && bases[array] != base)
            array++;
        if (array == MOST_PACKED_ARRAYS)
            continue;
        bases[array] = base;
        arrays += array == arrays;
        change->sites[k] = (mw_site_change){.kind = MW_PACK, .slot = array};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_say(kernel, fix->evidence, "each work-item walks a run of its own length, as in rows of CSR");
    mw_say(kernel, fix->remedy, "Interleave each warp's runs in %s, as sliced ELLPACK does", found.names);
    mw_show(kernel, found.worst, fix,
            "for (int k = 0; k < length[row]; k++) /* each slice of 32 rows is stored column by column */\n"
            "    ... $array[slice_start[row / 32] + k * 32 + row %% 32] ...");
    change->slot_count = arrays;
    return true;
}

/* A kernel that reads rows and writes columns cannot be rid of both by a layout. */
static bool is_transposing(const mw_advice_request *kernel, size_t site)
{
    const mw_site *sites = kernel->workload->sites;
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_is_contiguous(kernel, k) &&
            (sites[k].lineage.value_site == site + 1 || sites[site].lineage.value_site == k + 1) &&
            mw_array_of(kernel, k).bytes == mw_array_of(kernel, site).bytes)
            return true;
    return false;
}

static void show_stride(const mw_advice_request *kernel, size_t site, uint64_t stride, mw_fix *fix)
{
    const uint64_t elements = stride / kernel->workload->sites[site].width_bytes;
    if (fix->issue == MW_ISSUE_CHUNKS)
        mw_show(kernel, site, fix, "for (size_t i = $id; i < n; i += $items)\n    ... $array[i] ...");
    else if (mw_names_a_field(&kernel->workload->sites[site]))
        mw_show(kernel, site, fix, "... $array_field[$index] ... /* for $array[$index].$field */");
    else if (fix->issue == MW_ISSUE_STRUCTS)
        mw_show(kernel, site, fix, "... $array[field * n + i] ... /* for $array[i * fields + field] */");
    else if (stride <= MW_LARGEST_STRUCT_BYTES)
        mw_show(kernel, site, fix, "... packed[i] ... /* which holds $array[$index] */");
    else if (is_transposing(kernel, site))
        mw_show(
            kernel, site, fix,
            "$local $type tile[32][33];\ntile[y][x] = ...; /* x is $me, and runs along a row */\n$barrier;\n"
            "... = tile[x][y]; /* and now along a row of the result */");
    else
        mw_show(kernel, site, fix,
                "... $array[column * rows + row] ... /* for $array[row * %" PRIu64 " + column] */", elements);
}

static void describe_stride(const mw_advice_request *kernel, const mw_culprits *found, uint64_t stride,
                            mw_fix *fix)
{
    const mw_short_text distance = mw_bytes_text((double)stride);
    if (fix->issue == MW_ISSUE_CHUNKS) {
        mw_say(kernel, fix->evidence, "each work-item walks its own %s, so lanes are that far apart",
               distance.text);
        if (mw_dialect_of(kernel->workload) == MW_TRITON_TERMS)
            mw_say(kernel, fix->remedy, "Take neighbouring elements of %s at once, with tl.arange along them",
                   found->names);
        else /* a struct that is copied whole looks like an unrolled loop */
            mw_say(kernel, fix->remedy,
                   "Interleave the work-items in %s, as {[k * items + id]|a grid-stride loop does}%s",
                   found->names,
                   kernel->workload->is_cuda && stride <= USUAL_STRUCT_BYTES
                       ? ", or split its structs into arrays"
                       : "");
    } else if (fix->issue == MW_ISSUE_STRUCTS) {
        mw_say(kernel, fix->evidence, "each request takes one field from structs of %s", distance.text);
        mw_say(kernel, fix->remedy, "Split %s into an array for each field", found->names);
    } else {
        mw_say(kernel, fix->evidence, "neighbouring lanes are %s apart, as in %s", distance.text,
               stride <= MW_LARGEST_STRUCT_BYTES ? "one field of an array of structs"
                                                 : "a column of a matrix");
        mw_say(kernel, fix->remedy,
               stride <= MW_LARGEST_STRUCT_BYTES ? "Pack the elements of %s that are used side by side"
                                                 : "Transpose %s, or {pass it through a local tile|pass it "
                                                   "through a __shared__ tile|move it in 2-D blocks}",
               found->names);
    }
}

bool mw_find_strides(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        if (!mw_is_strided(kernel, k) || mw_kind_of_stride(kernel, k) != fix->issue)
            continue;
        const mw_buffer array = mw_array_of(kernel, k);
        const uint64_t stride = mw_stride_of(kernel, k), lanes = kernel->workload->warp_lanes;
        const uint64_t records = ((array.bytes + stride - 1) / stride + lanes - 1) / lanes * lanes;
        change->sites[k] = (mw_site_change){.kind = MW_TRANSPOSE,
                                            .base = array.base,
                                            .bytes = array.bytes,
                                            .pitch = stride,
                                            .count = records};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return fix->issue == MW_ISSUE_CHUNKS && find_uneven_chunks(kernel, change, fix);
    describe_stride(kernel, &found, mw_stride_of(kernel, found.worst), fix);
    show_stride(kernel, found.worst, mw_stride_of(kernel, found.worst), fix);
    if (fix->issue == MW_ISSUE_STRIDE && mw_stride_of(kernel, found.worst) > MW_LARGEST_STRUCT_BYTES &&
        is_transposing(kernel, found.worst)) {
        fix->effort = MW_EDIT_THE_KERNEL;
        mw_say(
            kernel, fix->remedy,
            "Pass %s through {a local tile|a __shared__ tile|2-D blocks}, so that both sides run along rows",
            found.names);
    }
    return true;
}
