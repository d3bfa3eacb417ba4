/* Stores that leave most of a sector to be read and merged. */
#include "explain/advice/issues/culprits.h"

#include "model/memory/coalescer.h"

#include <math.h>
#include <stdio.h>

/* The share of their sectors' bytes that a store's requests write. */
static double coverage_of(const mw_advice_request *kernel, size_t site)
{
    const mw_coalescer coalescer = mw_coalescer_for(mw_profile_hardware(kernel->profile));
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    double written = 0, sectors = 0;
    mw_transactions touched;
    for (unsigned k = 0; k < seen->count; k++) {
        mw_coalesce(&coalescer, &kernel->workload->sites[site], &seen->requests[k], &touched);
        sectors += touched.sectors;
        for (const mw_transaction *line = touched.lines; line < touched.lines + touched.count; line++)
            for (unsigned sector = 0; sector < MW_MAX_SECTORS; sector++)
                written += line->sectors >> sector & 1 ? __builtin_popcount(line->written[sector]) / 32.0 : 0;
    }
    return written / sectors;
}

/* A store that leaves most of its sectors untouched, where the kernel neither reads nor writes the rest. */
static bool is_partial_write(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    if (!mw_is_seen(kernel, site, MW_GLOBAL) || s->access != MW_STORE ||
        s->width_bytes >= hardware->coalescer.sector_bytes || mw_is_contiguous(kernel, site) ||
        !mw_array_of(kernel, site).bytes ||
        mw_is_hot(&kernel->specimens->sites[site], (uint64_t)hardware->l2.line_bytes))
        return false;
    if (mw_is_strided(kernel, site) && (mw_kind_of_stride(kernel, site) != MW_ISSUE_STRIDE ||
                                        mw_stride_of(kernel, site) > MW_LARGEST_STRUCT_BYTES))
        return false;
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_share_an_array(kernel, site, k) && kernel->workload->sites[k].access != MW_STORE && *s->name)
            return false;
    return coverage_of(kernel, site) <= 0.6;
}

bool mw_find_partial_writes(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const double sector_bytes = mw_profile_hardware(kernel->profile)->coalescer.sector_bytes;
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        if (!is_partial_write(kernel, k))
            continue;
        const mw_buffer array = mw_array_of(kernel, k);
        /* Strided elements have room between them; scattered ones must be given it. */
        const uint64_t growth = mw_is_strided(kernel, k) ? 1 : (uint64_t)lround(1 / coverage_of(kernel, k));
        change->sites[k] = (mw_site_change){.kind = MW_FILL,
                                            .base = array.base,
                                            .bytes = array.bytes,
                                            .pitch = (uint64_t)sector_bytes,
                                            .count = growth,
                                            .width_bytes = (unsigned)sector_bytes};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_say(kernel, fix->evidence,
           "a store covers %.0f B of a %.0f B sector, so the rest must be read and merged",
           coverage_of(kernel, found.worst) * sector_bytes, sector_bytes);
    mw_say(kernel, fix->remedy,
           change->sites[found.worst].count > 1
               ? "Pad the elements of %s to %.0f B, and write each in one request"
               : "Write whole sectors of %s, %.0f B in one request",
           found.names, sector_bytes);
    const unsigned lanes = (unsigned)sector_bytes / kernel->workload->sites[found.worst].width_bytes;
    mw_show(kernel, found.worst, fix,
            "size_t id = $id, i = id / %u; /* %u lanes for each element */\n"
            "$array[position(i) * %u + id %% %u] = id %% %u ? 0 : value;",
            lanes, lanes, lanes, lanes, lanes);
    return true;
}
