/* Accesses of a few bytes where one of 16 would do: the pieces of one record, the elements of neighbouring
 * work-items, or those of a loop's next trips. */
#include "explain/advice/issues/culprits.h"

#include "explain/advice/probe.h"
#include "explain/advice/source.h"

#include <math.h>
#include <stdio.h>

enum { WORD_BYTES = 4 };
enum { LOOP_INSTRUCTIONS = 4 }; /* an access, its address, and the loop's counter and branch */

static uint64_t first_address(const mw_advice_request *kernel, size_t site)
{
    return mw_first_address(kernel->specimens->sites[site].requests);
}

/* The largest power of two, up to a vector, that divides every lane's address less `skip`. */
static unsigned alignment_of(const mw_advice_request *kernel, size_t site, uint64_t skip)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    uint64_t bits = MW_VECTOR_BYTES;
    for (const mw_event *request = seen->requests; request < seen->requests + seen->count; request++)
        for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1)
            bits |= mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) - skip;
    return (unsigned)(bits & -bits);
}

/* Whether `other` is made as often, and each of its lanes lies within `bytes` from `skip` before the site's.
 */
static bool is_piece(const mw_advice_request *kernel, size_t site, size_t other, uint64_t skip,
                     uint64_t bytes)
{
    const mw_site *sites = kernel->workload->sites;
    const mw_site_cost *costs = kernel->prediction->sites;
    if (!mw_is_seen(kernel, other, MW_GLOBAL) || sites[other].access != sites[site].access)
        return false;
    const uint64_t distance = first_address(kernel, other) - first_address(kernel, site);
    const mw_event *a = kernel->specimens->sites[site].requests,
                   *b = kernel->specimens->sites[other].requests;
    bool is_near = distance + skip < bytes && a->mask == b->mask &&
                   fabs(costs[other].requests - costs[site].requests) <= 0.1 * costs[site].requests;
    for (uint64_t lanes = a->mask; is_near && lanes; lanes &= lanes - 1)
        is_near = mw_lane_address(b, (unsigned)__builtin_ctzll(lanes)) -
                      mw_lane_address(a, (unsigned)__builtin_ctzll(lanes)) ==
                  distance;
    return is_near;
}

/* If the site and others that are still free cover the `bytes` from `skip` before it, one of them does it
 * all: the first load, or the last store. Returns its change, or NULL. */
static mw_site_change *join_pieces(const mw_advice_request *kernel, size_t site, uint64_t skip,
                                   unsigned bytes, mw_change *change)
{
    const mw_workload *w = kernel->workload;
    const uint64_t start = first_address(kernel, site) - skip;
    uint64_t covered = 0;
    size_t leader = site;
    for (size_t k = site; k < w->site_count; k++) {
        if (change->sites[k].kind != MW_KEEP || !is_piece(kernel, site, k, skip, bytes) ||
            w->sites[k].width_bytes > bytes)
            continue;
        covered |= ((UINT64_C(1) << w->sites[k].width_bytes) - 1) << (first_address(kernel, k) - start);
        leader = w->sites[k].access == MW_STORE ? k : leader;
    }
    if (covered != (UINT64_C(1) << bytes) - 1)
        return NULL;
    for (size_t k = site; k < w->site_count; k++)
        if (change->sites[k].kind == MW_KEEP && is_piece(kernel, site, k, skip, bytes))
            change->sites[k] = (mw_site_change){.kind = MW_DROP, .saved = w->sites[k].width_bytes >= 4};
    const mw_buffer array = mw_array_of(kernel, site);
    change->sites[leader] = (mw_site_change){.kind = MW_WIDEN,
                                             .base = array.base,
                                             .bytes = array.bytes,
                                             .count = 1,
                                             .skip = first_address(kernel, leader) - start,
                                             .width_bytes = bytes};
    return &change->sites[leader];
}

static bool is_plain(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && s->access != MW_ATOMIC && !s->bypasses_l1 &&
           mw_array_of(kernel, site).bytes;
}

/* By a pointer to words, because NVIDIA's OpenCL splits vload and vstore into their elements. */
static void show_vector(const mw_advice_request *kernel, size_t site, const char *before, unsigned bytes,
                        mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const unsigned width = bytes & -bytes;
    const char *vector = width == 16  ? "uint4"
                         : width == 8 ? "uint2"
                         : width == 4 ? "$uint"
                                      : "unsigned short",
               *space = w->is_cuda ? "" : "global ";
    char whole[48];
    snprintf(whole, sizeof whole, "struct { %s part[%u]; }", vector, bytes / width);
    const bool is_store = w->sites[site].access == MW_STORE;
    mw_show(kernel, site, fix,
            "%s%s%s%sunion { %s all; $type each[%u / sizeof($type)]; } v;\n%s((%s%s%s *)$array)[i]%s", before,
            width < bytes ? "typedef " : "", width < bytes ? whole : "", width < bytes ? " words;\n" : "",
            width < bytes ? "words" : vector, bytes, is_store ? "... /* fill v.each */\n" : "v.all = ", space,
            is_store ? "" : "const ", width < bytes ? "words" : vector,
            is_store ? " = v.all;" : "; /* then use v.each */");
}

bool mw_find_pieces(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    for (size_t k = 0; k < w->site_count; k++)
        for (unsigned bytes = MW_VECTOR_BYTES; is_plain(kernel, k) && bytes > w->sites[k].width_bytes;
             bytes /= 2)
            if (change->sites[k].kind == MW_KEEP &&
                alignment_of(kernel, k, first_address(kernel, k) % bytes) >= bytes)
                join_pieces(kernel, k, first_address(kernel, k) % bytes, bytes, change);
    unsigned bytes = 0;
    for (size_t k = w->site_count;
         k-- > 0;) { /* backwards, so that of equals a store is blamed: they cost more */
        if (change->sites[k].kind != MW_KEEP)
            mw_accuse(kernel, k, &found);
        bytes = change->sites[k].width_bytes > bytes ? change->sites[k].width_bytes : bytes;
    }
    if (mw_dialect_of(w) == MW_TRITON_TERMS || !mw_culprits_matter(kernel, &found, fix))
        return false;
    const mw_site *worst = &w->sites[found.worst];
    mw_say(kernel, fix->evidence,
           "a work-item %ss neighbouring bytes %u at a time, and each request touches the same sectors again",
           mw_access_names[worst->access], worst->width_bytes);
    mw_say(kernel, fix->remedy, "Move each work-item's part of %s as one vector of %u B", found.names, bytes);
    show_vector(kernel, found.worst, "", bytes, fix);
    return true;
}

/* Whether lanes share a few addresses, which rise with them. */
static bool is_shared(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    return mw_has_stride(seen) && seen->stride == 0 && !kernel->workload->sites[site].lineage.is_gathered;
}

/* Joins each work-item's pieces, and returns the most bytes that one of them has in an array; or 0 if some
 * array is not shared out element by element. */
static unsigned join_elements(const mw_advice_request *kernel, mw_change *change, size_t *widest)
{
    const mw_workload *w = kernel->workload;
    unsigned most = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!seen->count &&
            kernel->prediction->sites[k].time_share > 0.01) /* some groups are unlike the rest */
            return 0;
        if (!seen->count || change->sites[k].kind != MW_KEEP || w->sites[k].space == MW_CONSTANT)
            continue;
        if (!is_plain(kernel, k) || !mw_has_stride(seen) || mw_is_looped(kernel, k) || seen->stride < 0 ||
            seen->stride > MW_VECTOR_BYTES)
            return 0;
        const mw_buffer array = mw_array_of(kernel, k);
        const unsigned bytes = (unsigned)seen->stride;
        if (is_shared(kernel, k))
            change->sites[k] = (mw_site_change){.kind = MW_WIDEN, .base = array.base, .bytes = array.bytes};
        else if (!bytes ||
                 !join_pieces(kernel, k,
                              (first_address(kernel, k) - (bytes & (bytes - 1) ? array.base : 0)) % bytes,
                              bytes, change))
            return 0;
        *widest = bytes > most ? k : *widest;
        most = bytes > most ? bytes : most;
    }
    return most;
}

/* The array stretches from where the first work-item is. A run that starts anywhere, or has gaps, is still
 * loaded in pieces; it would gain nothing to store it so. */
static bool widen_site(const mw_advice_request *kernel, size_t site, unsigned factor, mw_site_change *how)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    const mw_site *s = &kernel->workload->sites[site];
    mw_event first;
    if (mw_first_request(kernel, 0, site, &first) && first.mask & 1 &&
        first.address[0] - how->skip - how->base < how->bytes) {
        how->bytes -= first.address[0] - how->skip - how->base;
        how->base = first.address[0] - how->skip;
    }
    how->count = factor;
    if (!how->width_bytes)
        return true;
    const unsigned all = how->width_bytes * factor, vector = all & -all;
    const bool is_aligned =
        seen->stride_share == 1 && (first_address(kernel, site) - how->skip) % vector == 0;
    how->width_bytes = is_aligned ? vector : s->width_bytes;
    how->pitch = all / how->width_bytes;
    return is_aligned || s->access == MW_LOAD;
}

/* A wider load needs a register for each further word. */
static unsigned extra_registers(const mw_advice_request *kernel, const mw_change *change)
{
    uint64_t bytes = 0;
    for (size_t k = 0; k < change->site_count; k++) {
        const mw_site_change *how = &change->sites[k];
        const unsigned width = how->width_bytes * (how->kind == MW_WIDEN ? (unsigned)how->pitch : 1);
        bytes += kernel->workload->sites[k].access == MW_LOAD && width > WORD_BYTES ? width - WORD_BYTES : 0;
    }
    return (unsigned)fmin((double)bytes / WORD_BYTES, kernel->workload->item_registers);
}

/* Only where each work-item handles one element of each array, so that it could as well handle several. */
bool mw_find_narrow_items(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    size_t widest = 0;
    const unsigned bytes = join_elements(kernel, change, &widest),
                   factor = bytes ? 1U << (unsigned)log2((double)MW_VECTOR_BYTES / bytes) : 0;
    if (factor < 2 || w->has_barriers || w->has_shuffles || mw_is_saturated(kernel) ||
        (double)w->group_count < (double)factor * mw_wave_groups(kernel))
        return false;
    for (size_t k = 0; k < w->site_count; k++)
        if (change->sites[k].kind == MW_WIDEN && !widen_site(kernel, k, factor, &change->sites[k]))
            return false;
    change->widening = factor;
    change->extra_registers = extra_registers(kernel, change);
    fix->file = w->sites[widest].file;
    fix->line = w->sites[widest].line;
    mw_say(kernel, fix->evidence, "a work-item moves only %u B at a time, so few bytes are in flight", bytes);
    if (mw_dialect_of(w) == MW_TRITON_TERMS)
        mw_say(kernel, fix->remedy, "Make the block %u times as large, with the same num_warps", factor);
    else
        mw_say(kernel, fix->remedy, "Give each work-item %u times the elements, and move them as vectors",
               factor);
    char before[96];
    snprintf(before, sizeof before, "size_t i = $id; /* in a launch 1/%u the size */\n", factor);
    show_vector(kernel, widest, before, bytes * factor, fix);
    return true;
}

static bool streams_in_loop(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    return is_plain(kernel, site) && mw_is_contiguous(kernel, site) && mw_has_step(seen) &&
           seen->step >= (int64_t)kernel->workload->warp_lanes * seen->stride;
}

static bool has_own_result(const mw_advice_request *kernel, size_t site)
{
    const mw_workload *w = kernel->workload;
    return mw_is_contiguous(kernel, site) && w->sites[site].access == MW_STORE &&
           !streams_in_loop(kernel, site) &&
           kernel->prediction->sites[site].useful_bytes / w->sites[site].width_bytes >=
               0.9 * (double)w->group_count * w->group_items;
}

/* A loop down a work-item's own column cannot take its neighbours' elements. Its addresses are those of a
 * grid-stride loop with a partial sum for each work-item, but only the second asks for the launch's size. */
static bool walks_own_column(const mw_advice_request *kernel, size_t site)
{
    const char *source = mw_source_of(kernel->launch);
    const bool knows_launch =
        source && mw_match(source, "get_global_size|get_num_groups|get_local_size|gridDim", NULL, 0);
    if (mw_is_seen(kernel, site, MW_GLOBAL) && mw_is_looped(kernel, site))
        return is_shared(kernel, site) ||
               (has_own_result(kernel, site) && !kernel->specimens->sites[site].step);
    return has_own_result(kernel, site) && !knows_launch;
}

bool mw_find_narrow_loops(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    unsigned widest = 0;
    double trips = 0;
    bool has_results = false;
    for (size_t k = 0; k < w->site_count; k++) {
        if (walks_own_column(kernel, k))
            return false;
        has_results |= has_own_result(kernel, k);
        if (!streams_in_loop(kernel, k) || w->sites[k].width_bytes >= MW_VECTOR_BYTES)
            continue;
        mw_accuse(kernel, k, &found);
        widest = w->sites[k].width_bytes > widest ? w->sites[k].width_bytes : widest;
        trips = fmax(trips, kernel->prediction->sites[k].requests / mw_warp_count(w));
    }
    unsigned factor = widest ? MW_VECTOR_BYTES / widest : 0;
    while (factor > trips)
        factor /= 2;
    if (factor < 2 || !w->is_regular || mw_has_serial_loop(w) || mw_is_saturated(kernel) ||
        !mw_culprits_matter(kernel, &found, fix))
        return false;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_buffer array = mw_array_of(kernel, k);
        const unsigned width = w->sites[k].width_bytes;
        if (!streams_in_loop(kernel, k) || width >= MW_VECTOR_BYTES)
            continue;
        if (first_address(kernel, k) % (width * factor) != 0)
            return false;
        change->sites[k] = (mw_site_change){.kind = MW_VECTORISE,
                                            .base = array.base,
                                            .bytes = array.bytes,
                                            .pitch = (uint64_t)kernel->specimens->sites[k].step,
                                            .count = factor,
                                            .width_bytes = width * factor,
                                            .slot = change->slot_count++,
                                            .saved = LOOP_INSTRUCTIONS - (width < 4)};
    }
    const unsigned width = w->sites[found.worst].width_bytes;
    mw_say(kernel, fix->evidence,
           "each trip of the loop moves only %u B for a work-item, so few bytes are in flight", width);
    mw_say(kernel, fix->remedy, "%s %u elements of %s in each trip, as one vector",
           has_results ? "If the results are partial sums, take" : "Take", factor, found.names);
    char before[96];
    snprintf(before, sizeof before, "/* In the loop, whose i now counts to n / %u: */\n", factor);
    show_vector(kernel, found.worst, before, width * factor, fix);
    return true;
}
