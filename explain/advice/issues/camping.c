/* Rows whose length sends them all to the same few channels of DRAM or slices of the L2. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"
#include "explain/advice/probe.h"

#include <inttypes.h>
#include <math.h>

#define LEAST_SKEW 2

enum { PROBED_EVENTS = 4096 };

typedef struct {
    size_t site;
    uint64_t block_bytes, first, divisor;
    uint64_t warps; /* those that have been seen */
} spacing;

static void note_warp(void *context, uint64_t group, unsigned warp, const mw_event *request)
{
    (void)group;
    spacing *s = context;
    if (request->site != s->site || s->warps >> warp % 64 & 1)
        return;
    const uint64_t block = mw_first_address(request) / s->block_bytes;
    s->first = s->warps ? s->first : block;
    s->warps |= UINT64_C(1) << warp % 64;
    s->divisor = mw_common_divisor(s->divisor, block > s->first ? block - s->first : s->first - block);
}

/* The length of a row: the distance between lanes, or else between a group's warps, or else between groups.
 */
static uint64_t pitch_of(const mw_advice_request *kernel, size_t site, uint64_t block_bytes)
{
    if (mw_stride_of(kernel, site) >= block_bytes)
        return mw_stride_of(kernel, site);
    spacing s = {.site = site, .block_bytes = block_bytes};
    if (mw_probe(kernel, 1, PROBED_EVENTS, note_warp, &s) && s.divisor > 1)
        return s.divisor * block_bytes;
    mw_event first, second;
    if (kernel->workload->group_count < 2 || !mw_first_request(kernel, 0, site, &first) ||
        !mw_first_request(kernel, 1, site, &second) || mw_first_address(&second) < mw_first_address(&first))
        return 0;
    return mw_first_address(&second) - mw_first_address(&first);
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
