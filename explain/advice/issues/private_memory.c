/* Spills, and arrays that the compiler could not keep in registers. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"
#include "explain/accesses.h"
#include "model/hardware.h"

#include <math.h>

enum { REGISTER_BYTES = 4, LOCAL_ALIGNMENT = 128 };

/* The spills, or all the other private sites. */
typedef struct {
    mw_culprits found;
    uint64_t low, high;
    bool lanes_differ; /* in their indices */
} frame_part;

static bool is_in_part(const mw_site *site, bool of_spills)
{
    return site->space == MW_PRIVATE && mw_is_spill(site) == of_spills;
}

static frame_part specimens_part(const mw_advice_request *kernel, bool of_spills)
{
    frame_part part = {.low = UINT64_MAX};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!is_in_part(&kernel->workload->sites[k], of_spills))
            continue;
        mw_accuse(kernel, k, &part.found);
        if (!seen->count)
            continue;
        part.low = seen->low < part.low ? seen->low : part.low;
        part.high = seen->high > part.high ? seen->high : part.high;
        part.lanes_differ |= seen->stride || (seen->stride_share > 0 && seen->stride_share < 1);
    }
    part.low = part.high ? part.low : 0;
    return part;
}

static void change_part(const mw_workload *w, bool of_spills, mw_site_change how, mw_change *change)
{
    for (size_t k = 0; k < w->site_count; k++)
        if (is_in_part(&w->sites[k], of_spills))
            change->sites[k] = how;
}

/* The most that a work-item may have, if a group is still to fit in an SM. */
static double register_limit(const mw_advice_request *kernel)
{
    const mw_hardware *h = mw_profile_hardware(kernel->profile);
    const mw_workload *w = kernel->workload;
    return fmin(h->compiler.max_registers, floor(h->compute.registers / (w->group_warps * w->warp_lanes)));
}

bool mw_find_spills(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const frame_part spills = specimens_part(kernel, true);
    if (!spills.high || !mw_culprits_matter(kernel, &spills.found, fix))
        return false;
    fix->line = 0;
    change_part(w, true, (mw_site_change){.kind = MW_DROP}, change);
    const unsigned lacking = (unsigned)((spills.high - spills.low + REGISTER_BYTES - 1) / REGISTER_BYTES);
    if (w->item_registers + lacking <= register_limit(kernel)) {
        change->extra_registers = lacking;
        mw_say(kernel, fix->remedy,
               "Allow %u registers instead of %u{, in the build options|, in __launch_bounds__ or "
               "-maxrregcount|, with maxnreg}",
               w->item_registers + lacking, w->item_registers);
        mw_say(kernel, fix->evidence, "a work-item keeps %u registers' worth in private memory", lacking);
        return true;
    }
    change->extra_registers = (unsigned)fmax(register_limit(kernel) - w->item_registers, 0);
    const bool is_triton = mw_dialect_of(w) == MW_TRITON_TERMS;
    char allowance[48] = "";
    if (change->extra_registers)
        snprintf(allowance, sizeof allowance, ", and allow %u registers",
                 w->item_registers + change->extra_registers);
    mw_say(kernel, fix->remedy, "Hold up to %u fewer values at once, %s%s", lacking - change->extra_registers,
           is_triton ? "with smaller blocks" : "by unrolling less or splitting the kernel", allowance);
    mw_say(kernel, fix->evidence,
           "a work-item needs up to %u registers, and in a group of %u it can have %.0f. Any added work is "
           "not counted",
           w->item_registers + lacking, w->group_items, register_limit(kernel));
    return true;
}

/* The specimens are only of a loop's first trips, so the arrays are taken to be all of the frame but the
 * spills. A recording from a device does not say where its frame starts. */
static mw_site_change extent_of_arrays(const mw_advice_request *kernel, const frame_part *arrays)
{
    const frame_part spills = specimens_part(kernel, true);
    const uint64_t base = kernel->workload->is_from_device ? arrays->low : 0;
    const double rest = (double)kernel->workload->private_bytes - (double)(base + spills.high - spills.low);
    return (mw_site_change){.base = base,
                            .bytes = (uint64_t)fmax(rest, (double)(arrays->high - arrays->low))};
}

bool mw_find_private_arrays(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const frame_part arrays = specimens_part(kernel, false);
    if (!arrays.high || !mw_culprits_matter(kernel, &arrays.found, fix))
        return false;
    mw_site_change how = extent_of_arrays(kernel, &arrays);
    const mw_short_text size = mw_bytes_text((double)how.bytes);
    const double registers = ceil((double)how.bytes / REGISTER_BYTES);
    if (!arrays.lanes_differ && w->item_registers + registers <= register_limit(kernel)) {
        change_part(w, false, (mw_site_change){.kind = MW_DROP}, change);
        change->extra_registers = (unsigned)registers;
        mw_say(kernel, fix->remedy, "If #pragma unroll can make every index a constant, keep %s in registers",
               arrays.found.names);
        mw_say(kernel, fix->evidence, "a variable index puts %s of each work-item in private memory",
               size.text);
        return true;
    }
    how.kind = MW_SHARE;
    how.count = (w->local_bytes + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
    change_part(w, false, how, change);
    change->extra_local_bytes = how.count - w->local_bytes + how.bytes * w->group_items;
    mw_say(kernel, fix->remedy, "Move %s to %s of local memory, as [k][{get_local_id(0)|threadIdx.x}]",
           arrays.found.names, mw_bytes_text((double)(how.bytes * w->group_items)).text);
    mw_say(kernel, fix->evidence, "each work-item has %s in private memory, which goes through the caches",
           size.text);
    return true;
}
