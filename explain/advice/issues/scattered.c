/* Accesses that follow no pattern, and so have no fix that the model can try. */
#include "explain/advice/issues/culprits.h"

#include "model/hardware.h"

#include <stdio.h>

void mw_find_scattered(const mw_advice_request *kernel, const mw_change *mended, mw_advice *advice)
{
    const double sector_bytes = mw_profile_hardware(kernel->profile)->coalescer.sector_bytes;
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_site_cost *cost = &kernel->prediction->sites[k];
        if (mended && mended->sites[k].kind != MW_KEEP)
            continue;
        if (mw_is_seen(kernel, k, MW_GLOBAL) && !mw_has_stride(&kernel->specimens->sites[k]) &&
            !mw_walks_uneven_runs(kernel, k) && cost->sectors > 2 * cost->requests &&
            cost->sectors * sector_bytes >= 1.9 * cost->useful_bytes)
            mw_accuse(kernel, k, &found);
    }
    advice->scattered_share = found.time_share;
    snprintf(advice->scattered_names, sizeof advice->scattered_names, "%s", found.names);
}
