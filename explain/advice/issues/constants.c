/* Lanes that want different words of constant memory, which serves one at a time. */
#include "explain/advice/issues/culprits.h"

bool mw_find_divergent_constants(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_site_cost *costs = kernel->prediction->sites;
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        if (mw_is_seen(kernel, k, MW_CONSTANT) && costs[k].wavefronts >= 2 * costs[k].requests) {
            change->sites[k].kind = MW_GLOBALISE;
            mw_accuse(kernel, k, &found);
        }
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_say(kernel, fix->evidence, "lanes want different addresses, so a request takes %.0f passes",
           costs[found.worst].wavefronts / costs[found.worst].requests);
    mw_say(kernel, fix->remedy, "Declare %s {global instead of constant|__device__ instead of __constant__}",
           found.names);
    mw_show(kernel, found.worst, fix,
            kernel->workload->is_cuda
                ? "__device__ $type $array[...]; /* or pass it as a const __restrict__ pointer */"
                : "kernel void f(..., global const $type *restrict $array)");
    return true;
}
