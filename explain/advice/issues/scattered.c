/* Accesses that follow no pattern. Where a list of indices scatters them, and the order of the work is free,
 * sorting the list mends them. */
#include "explain/advice/issues/culprits.h"

#include "explain/advice/probe.h"

#include <stdio.h>
#include <stdlib.h>

enum { CENSUS_GROUPS = 64, CENSUS_EVENTS = 64, MOST_OFFSETS = 4096 };

static bool is_scattered(const mw_advice_request *kernel, size_t site)
{
    const mw_site_cost *cost = &kernel->prediction->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && !mw_has_stride(&kernel->specimens->sites[site]) &&
           !mw_walks_uneven_runs(kernel, site) && cost->sectors > 2 * cost->requests &&
           cost->sectors * mw_profile_hardware(kernel->profile)->coalescer.sector_bytes >=
               1.9 * cost->useful_bytes;
}

void mw_find_scattered(const mw_advice_request *kernel, const mw_change *mended, mw_advice *advice)
{
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (!(mended && mended->sites[k].kind != MW_KEEP) && is_scattered(kernel, k))
            mw_accuse(kernel, k, &found);
    advice->scattered_share = found.time_share;
    snprintf(advice->scattered_names, sizeof advice->scattered_names, "%s", found.names);
}

static double lanes_of(const mw_advice_request *kernel, size_t site)
{
    return kernel->prediction->sites[site].useful_bytes / mw_lane_bytes(&kernel->workload->sites[site]);
}

/* The list is read once, in order, and each index makes a result of its own. Sorting the columns of a sparse
 * matrix, whose rows are summed, would break it. */
static bool is_sortable_list(const mw_advice_request *kernel, size_t list)
{
    const mw_workload *w = kernel->workload;
    double indices = 0, results = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        indices += w->sites[k].buffer == w->sites[list].buffer ? lanes_of(kernel, k) : 0;
        results += w->sites[k].space == MW_GLOBAL && w->sites[k].access != MW_LOAD ? lanes_of(kernel, k) : 0;
    }
    return w->sites[list].buffer >= 0 && !w->sites[list].lineage.is_gathered &&
           mw_is_contiguous(kernel, list) && !mw_array_has(kernel, list, MW_STORE) && w->is_regular &&
           (indices <= 1.1 * results || indices <= 1.1 * (double)w->group_count * w->group_items);
}

typedef struct {
    size_t site;
    uint64_t base, offsets[MOST_OFFSETS];
    size_t count;
} census;

static void note_offsets(void *context, uint64_t group, unsigned warp, const mw_event *request)
{
    (void)group;
    census *c = context;
    for (uint64_t lanes = request->site == c->site && warp < 2 ? request->mask : 0;
         lanes && c->count < MOST_OFFSETS; lanes &= lanes - 1)
        c->offsets[c->count++] = mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) - c->base;
}

static int rising(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Returns the size of the table's entries, which is what divides all distances; or 0. */
static uint64_t take_quantiles(const mw_advice_request *kernel, size_t site, mw_change *change)
{
    census c = {.site = site, .base = mw_array_of(kernel, site).base};
    if (!mw_probe(kernel, CENSUS_GROUPS, CENSUS_EVENTS, note_offsets, &c) || c.count < 2)
        return 0;
    qsort(c.offsets, c.count, sizeof *c.offsets, rising);
    for (size_t k = 0; k <= MW_QUANTILES; k++)
        change->quantiles[k] = c.offsets[k * (c.count - 1) / MW_QUANTILES];
    uint64_t entry_bytes = 0;
    for (size_t k = 1; k < c.count; k++)
        entry_bytes = mw_common_divisor(entry_bytes, c.offsets[k] - c.offsets[0]);
    return entry_bytes;
}

bool mw_find_unsorted_indices(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    for (size_t k = 0; k < w->site_count; k++) {
        const uint32_t list = w->sites[k].lineage.index_site;
        if (list && (double)mw_array_of(kernel, k).bytes > mw_profile_hardware(kernel->profile)->l1.bytes &&
            w->sites[k].buffer >= 0 && is_scattered(kernel, k) && is_sortable_list(kernel, list - 1))
            mw_accuse(kernel, k, &found);
    }
    /* Updates of one hot word take turns in any order. */
    if (!mw_culprits_matter(kernel, &found, fix) ||
        (w->sites[found.worst].access != MW_LOAD && kernel->prediction->slice_skew > 1.5))
        return false;
    const mw_site *worst = &w->sites[found.worst], *list = &w->sites[worst->lineage.index_site - 1];
    const uint64_t entry_bytes = take_quantiles(kernel, found.worst, change);
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_buffer array = mw_array_of(kernel, k);
        const uint32_t key = w->sites[k].lineage.index_site;
        /* One sort orders every table that the same index reaches, if their entries are alike. */
        if (!key || w->sites[key - 1].buffer != list->buffer ||
            array.bytes != w->buffers[worst->buffer].bytes ||
            (w->sites[k].buffer != worst->buffer && key != worst->lineage.index_site))
            continue;
        mw_site_change *rank = &change->sites[key - 1];
        if (rank->kind == MW_KEEP) {
            *rank = (mw_site_change){.kind = MW_SORT_KEY,
                                     .base = w->buffers[list->buffer].base,
                                     .bytes = w->buffers[list->buffer].bytes,
                                     .slot = change->slot_count};
            change->slot_count += 2;
        }
        change->sites[k] = (mw_site_change){.kind = MW_SORT,
                                            .base = array.base,
                                            .bytes = array.bytes,
                                            .pitch = entry_bytes,
                                            .slot = rank->slot};
    }
    const mw_site_cost *cost = &kernel->prediction->sites[found.worst];
    mw_say(kernel, fix->remedy, "If the order of the work is free, sort %s, or bin it by its high bits",
           list->name);
    mw_say(kernel, fix->evidence,
           "a request touches %.0f sectors of %s. The sort is not counted, so it pays when the indices serve "
           "many launches",
           cost->sectors / cost->requests, worst->name);
    mw_show(kernel, worst->lineage.index_site - 1, fix,
            w->is_cuda ? "thrust::sequence(order, order + n);\nthrust::sort_by_key($array, $array + n, "
                         "order); /* item k is now the old order[k] */"
                       : "qsort(pairs, n, sizeof *pairs, by_index); /* on the host: $array[k] with item k's "
                         "other data */");
    return entry_bytes > 0;
}
