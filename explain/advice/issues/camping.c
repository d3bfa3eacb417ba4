/* Rows whose length sends them all to the same few channels of DRAM or slices of the L2. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

#define LEAST_SKEW 1.5

/* What divides the distances between the places where the site's warps, or its lanes, are at one moment. */
static uint64_t pitch_of(const mw_advice_request *kernel, size_t site, uint64_t block_bytes)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    if (mw_stride_of(kernel, site) >= block_bytes)
        return mw_stride_of(kernel, site);
    uint64_t pitch = 0, start = 0;
    for (unsigned k = 0; k < seen->count; k++) {
        const mw_event *request = &seen->requests[k];
        const uint64_t block = mw_first_address(request) / block_bytes;
        start = k ? start : block;
        if (k && seen->group_of[k] != seen->group_of[k - 1])
            pitch = mw_common_divisor(pitch, block > start ? block - start : start - block);
    }
    if (pitch < 2 && mw_has_step(seen) && seen->step > 0)
        return (uint64_t)seen->step;
    return pitch * block_bytes;
}

bool mw_find_camping(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_hardware *h = mw_profile_hardware(kernel->profile);
    const mw_prediction *p = kernel->prediction;
    const bool is_dram =
        p->channel_skew >= LEAST_SKEW &&
        fmax(mw_busy_share(kernel, MW_RESOURCE_DRAM_BUS), mw_busy_share(kernel, MW_RESOURCE_DRAM_ROWS)) > 0.5;
    if (!is_dram && !(p->slice_skew >= LEAST_SKEW && mw_busy_share(kernel, MW_RESOURCE_L2) > 0.5))
        return false;
    const uint64_t block_bytes = (uint64_t)(is_dram ? h->dram.interleave_bytes : h->l2.interleave_bytes);
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_buffer array = mw_array_of(kernel, k);
        if (!mw_is_seen(kernel, k, MW_GLOBAL) || kernel->workload->sites[k].lineage.is_gathered ||
            !array.bytes)
            continue;
        const uint64_t pitch = pitch_of(kernel, k, block_bytes);
        if (pitch % block_bytes ||
            mw_common_divisor(pitch / block_bytes, (uint64_t)(is_dram ? h->dram.channels : h->l2.slices)) <
                2 ||
            !pitch)
            continue;
        change->sites[k] = (mw_site_change){
            .kind = MW_PAD, .base = array.base, .bytes = array.bytes, .pitch = pitch, .count = block_bytes};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    const uint64_t pitch = change->sites[found.worst].pitch,
                   width = kernel->workload->sites[found.worst].width_bytes;
    mw_say(kernel, fix->evidence,
           "accesses lie a multiple of %s apart, so the busiest %s has %.1f times its share",
           mw_bytes_text((double)pitch).text, is_dram ? "channel of DRAM" : "slice of the L2",
           is_dram ? p->channel_skew : p->slice_skew);
    mw_say(kernel, fix->remedy, "Pad each row of %s by %" PRIu64 " B", found.names, block_bytes);
    mw_show(kernel, found.worst, fix,
            "pitch = %" PRIu64 " + %" PRIu64 ";\n... $array[row * pitch + column] ...", pitch / width,
            block_bytes / width);
    return true;
}
