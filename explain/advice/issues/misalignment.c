/* Contiguous requests that straddle one sector or line more than they need. */
#include "explain/advice/issues/culprits.h"

#include "model/hardware.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* What a contiguous site's requests should start on: a line if they are that long, and else a sector. */
static uint64_t alignment_for(const mw_advice_request *kernel, size_t site)
{
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    const mw_workload *w = kernel->workload;
    const double bytes = fmin(w->warp_lanes, w->group_items) * w->sites[site].width_bytes;
    if (bytes < hardware->coalescer.sector_bytes)
        return 1;
    const bool is_one_run = kernel->specimens->sites[site].stride_share > 0.99;
    return (uint64_t)(is_one_run && bytes >= hardware->l1.line_bytes ? hardware->l1.line_bytes
                                                                     : hardware->coalescer.sector_bytes);
}

/* How far past that the k-th specimen starts, or would if all its lanes were active. */
static uint64_t excess_of(const mw_advice_request *kernel, size_t site, unsigned k)
{
    const mw_event *request = &kernel->specimens->sites[site].requests[k];
    const unsigned lane = (unsigned)__builtin_ctzll(request->mask);
    return (mw_lane_address(request, lane) - lane * kernel->workload->sites[site].width_bytes) %
           alignment_for(kernel, site);
}

/* Returns the first excess that is not 0, and whether all are the same. */
static uint64_t misalignment_of(const mw_advice_request *kernel, size_t site, bool *is_constant)
{
    const unsigned count = kernel->specimens->sites[site].count;
    uint64_t first = 0;
    unsigned misaligned = 0, alike = 0;
    for (unsigned k = 0; mw_is_contiguous(kernel, site) && k < count; k++) {
        const uint64_t excess = excess_of(kernel, site, k);
        first = first ? first : excess;
        misaligned += excess != 0;
        alike += excess == first && excess;
    }
    *is_constant = alike == count;
    return 3 * misaligned >= count ? first : 0;
}

/* A stencil reads one array at several offsets, and they cannot all be aligned. */
static bool is_in_stencil(const mw_advice_request *kernel, size_t site)
{
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_share_an_array(kernel, site, k) && mw_is_contiguous(kernel, k) &&
            kernel->workload->sites[k].access == kernel->workload->sites[site].access &&
            excess_of(kernel, k, 0) != excess_of(kernel, site, 0) &&
            (uint64_t)llabs((int64_t)(kernel->specimens->sites[k].low - kernel->specimens->sites[site].low)) <
                alignment_for(kernel, site))
            return true;
    return false;
}

/* Positions that a counter or a list of offsets hands out leave no room for padding. */
static bool is_packed_by_data(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    const mw_site *sites = kernel->workload->sites;
    const uint32_t index = sites[site].lineage.index_site;
    return sites[site].lineage.is_gathered &&
           (!index || sites[index - 1].access != MW_LOAD || sites[index - 1].space != MW_GLOBAL ||
            seen->stride_share < 1 || !kernel->workload->is_regular);
}

bool mw_find_misalignment(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    mw_culprits found = {0};
    bool is_constant;
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        if (!misalignment_of(kernel, k, &is_constant) || is_in_stencil(kernel, k) ||
            is_packed_by_data(kernel, k))
            continue;
        change->sites[k] =
            (mw_site_change){.kind = MW_ALIGN, .bytes = UINT64_MAX, .pitch = alignment_for(kernel, k)};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    const uint64_t excess = misalignment_of(kernel, found.worst, &is_constant),
                   alignment = alignment_for(kernel, found.worst);
    mw_say(kernel, fix->evidence, "%s request starts %" PRIu64 " B past a boundary of %" PRIu64 " B",
           is_constant ? "each" : "a typical", excess, alignment);
    mw_say(kernel, fix->remedy,
           is_constant ? "Shift %s so that a warp starts on a multiple of %" PRIu64 " B"
                       : "Pad the rows of %s to a multiple of %" PRIu64 " B",
           found.names, alignment);
    const uint64_t width = kernel->workload->sites[found.worst].width_bytes,
                   elements = (alignment + width - 1) / width;
    if (is_constant)
        mw_show(kernel, found.worst, fix,
                "$array = allocation + %" PRIu64 "; /* on the host, with that many elements more */",
                (alignment - excess) / width);
    else
        mw_show(kernel, found.worst, fix,
                "pitch = (width + %" PRIu64 ") / %" PRIu64 " * %" PRIu64
                ";\n... $array[row * pitch + column] ...",
                elements - 1, elements, elements);
    return true;
}
