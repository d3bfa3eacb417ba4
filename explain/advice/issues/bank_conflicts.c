/* Lanes that meet in a bank of local memory. */
#include "explain/advice/issues/culprits.h"

#include "model/memory/banks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* How many times more passes than its bytes need. */
static double conflict_degree(const mw_advice_request *kernel, size_t site)
{
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    const mw_banks banks = mw_banks_for(hardware);
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    mw_site as_load = kernel->workload->sites[site]; /* padding cannot part atomics on one word */
    as_load.access = MW_LOAD;
    double passes = 0, fewest = 0;
    for (unsigned k = 0; k < seen->count; k++) {
        passes += mw_data_wavefronts(&banks, &as_load, &seen->requests[k]);
        fewest += ceil((double)__builtin_popcountll(seen->requests[k].mask) * as_load.width_bytes /
                       (hardware->local.banks * hardware->local.bank_bytes));
    }
    return passes / fewest;
}

/* Every access to the array moves with it. Returns the padding for one row. */
static mw_site_change pad_array(const mw_advice_request *kernel, size_t site, mw_change *change)
{
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    const mw_site *sites = kernel->workload->sites;
    const uint64_t bank_row = (uint64_t)(hardware->local.banks * hardware->local.bank_bytes),
                   stride = mw_stride_of(kernel, site);
    const uint64_t pitch = 2 * stride >= bank_row ? stride : bank_row;
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        if (mw_is_seen(kernel, k, MW_LOCAL) && strcmp(sites[k].name, sites[site].name) == 0) {
            low = kernel->specimens->sites[k].low < low ? kernel->specimens->sites[k].low : low;
            high = kernel->specimens->sites[k].high > high ? kernel->specimens->sites[k].high : high;
        }
    }
    const mw_site_change padding = {.kind = MW_PAD,
                                    .base = low,
                                    .bytes = UINT32_MAX,
                                    .pitch = pitch,
                                    .count =
                                        (uint64_t)fmax(sites[site].width_bytes, hardware->local.bank_bytes)};
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (sites[k].space == MW_LOCAL && strcmp(sites[k].name, sites[site].name) == 0)
            change->sites[k] = padding;
    change->extra_local_bytes += (high - low + pitch - 1) / pitch * padding.count;
    return padding;
}

bool mw_find_bank_conflicts(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    if (mw_dialect_of(kernel->workload) == MW_TRITON_TERMS) /* its compiler lays out the arrays */
        return false;
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_is_seen(kernel, k, MW_LOCAL) && conflict_degree(kernel, k) >= 1.5)
            mw_accuse(kernel, k, &found);
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    const mw_site_change padding = pad_array(kernel, found.worst, change);
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_is_seen(kernel, k, MW_LOCAL) && change->sites[k].kind == MW_KEEP &&
            conflict_degree(kernel, k) >= 1.5)
            pad_array(kernel, k, change);
    const uint64_t width = kernel->workload->sites[found.worst].width_bytes;
    const mw_site_cost *cost = &kernel->prediction->sites[found.worst];
    mw_say(kernel, fix->evidence, "lanes meet in the same banks, so a request takes %.0f passes",
           cost->wavefronts / cost->requests);
    const uint64_t row = padding.pitch / width, padded = (padding.pitch + padding.count) / width;
    if (padding.pitch == mw_stride_of(kernel, found.worst))
        mw_say(kernel, fix->remedy, "Pad %s from %" PRIu64 " to %" PRIu64 " elements a row", found.names, row,
               padded);
    else
        mw_say(kernel, fix->remedy, "Pad %s with %" PRIu64 " B after every %" PRIu64 " elements", found.names,
               padding.count, row);
    return true;
}
