/* Lines that every group updates. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"
#include "model/hardware.h"

#include <stdio.h>

enum { COPIES = 64, COPY_ALIGNMENT = 512 };

static bool touches_line(const mw_event *request, uint64_t line, uint64_t line_bytes)
{
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1)
        if (mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) / line_bytes == line)
            return true;
    return false;
}

bool mw_is_hot(const mw_site_specimens *seen, uint64_t line_bytes)
{
    for (uint64_t lanes = seen->groups >= 3 ? seen->requests->mask : 0; lanes; lanes &= lanes - 1) {
        const uint64_t line = mw_lane_address(seen->requests, (unsigned)__builtin_ctzll(lanes)) / line_bytes;
        unsigned groups = 0;
        for (unsigned k = 0; k < seen->count; k++)
            groups |= (unsigned)touches_line(&seen->requests[k], line, line_bytes) << seen->group_of[k];
        if (4 * (unsigned)__builtin_popcount(groups) >= 3 * seen->groups)
            return true;
    }
    return false;
}

bool mw_find_hot_address(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const uint64_t line_bytes = (uint64_t)mw_profile_hardware(kernel->profile)->l2.line_bytes;
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!mw_is_seen(kernel, k, MW_GLOBAL) || kernel->workload->sites[k].access == MW_LOAD ||
            !mw_is_hot(seen, line_bytes))
            continue;
        /* The specimens miss the ends of a table that is used all over. */
        const mw_buffer array = mw_array_of(kernel, k);
        const bool is_whole = array.bytes && array.bytes <= 2 * (seen->high - seen->low);
        const uint64_t base = (is_whole ? array.base : seen->low) / line_bytes * line_bytes;
        const uint64_t end = is_whole ? array.base + array.bytes : seen->high;
        const uint64_t pitch = (end - base + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT;
        change->sites[k] = (mw_site_change){
            .kind = MW_REPLICATE, .base = base, .bytes = pitch, .pitch = pitch, .count = COPIES};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_say(kernel, fix->evidence,
           "all groups take turns at the same lines. Merging the copies is not counted");
    mw_say(kernel, fix->remedy,
           "Keep %d copies of %s, %s apart, and pick one by {group|blockIdx.x|tl.program_id}", COPIES,
           found.names, mw_bytes_text((double)change->sites[found.worst].pitch).text);
    return true;
}
