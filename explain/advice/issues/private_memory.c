/* Spills, and arrays that the compiler could not keep in registers. */
#include "explain/advice/issues/culprits.h"

#include "base/alloc.h"
#include "base/text.h"
#include "explain/accesses.h"
#include "explain/advice/source.h"
#include "model/limits.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { REGISTER_BYTES = 4 };

static const mw_site_change in_register = {.kind = MW_DROP, .saved = 1};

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
    return mw_most_registers(kernel->profile, kernel->workload);
}

#define REGISTER_OPTION "-[-a-z]*maxrregcount[= ]*[0-9]+"

static bool has_register_cap(const mw_advice_request *kernel)
{
    const char *source = mw_source_of(kernel->launch);
    return source && (strstr(source, "__launch_bounds__") ||
                      mw_match(kernel->launch->options, REGISTER_OPTION, NULL, 0));
}

static void show_bounds(const mw_advice_request *kernel, size_t site, mw_fix *fix)
{
    mw_show(kernel, site, fix,
            kernel->workload->is_cuda ? "__global__ void __launch_bounds__(%u) ... /* and no -maxrregcount */"
                                      : "kernel __attribute__((reqd_work_group_size(%u, 1, 1))) void ... /* "
                                        "and no -cl-nv-maxrregcount */",
            kernel->workload->group_items);
}

/* Only the compiler knows how many registers it would take, so it is asked. */
bool mw_find_register_cap(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const frame_part spills = specimens_part(kernel, true);
    if (!spills.high || !has_register_cap(kernel) || !mw_culprits_matter(kernel, &spills.found, fix))
        return false;
    mw_error error;
    const char *options = kernel->launch->options;
    regmatch_t cap;
    if (!mw_match(options, REGISTER_OPTION, &cap, 1))
        cap = (regmatch_t){0};
    mw_launch *uncapped = mw_vary_launch(kernel, change,
                                         mw_format(&error,
                                                   "#undef __launch_bounds__\n#define __launch_bounds__(...) "
                                                   "__attribute__((launch_bounds(%u)))\n#line 1\n%s",
                                                   w->group_items, kernel->launch->source));
    uncapped->options = change->options =
        mw_format(&error, "%.*s%s", cap.rm_so, options, options + cap.rm_eo);
    mw_workload *other =
        change->source && change->options ? kernel->open_launch(kernel->source, uncapped, &error) : NULL;
    const unsigned registers = other && other->spill_bytes < w->spill_bytes ? other->item_registers : 0;
    mw_workload_close(other);
    fix->line = 0;
    mw_say(kernel, fix->remedy, "Lift the cap of %u registers, so that the compiler can take %u",
           w->item_registers, registers);
    mw_say(kernel, fix->evidence, "a work-item keeps %u B in private memory", w->spill_bytes);
    show_bounds(kernel, spills.found.worst, fix);
    return registers > w->item_registers;
}

bool mw_find_spills(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const frame_part spills = specimens_part(kernel, true);
    if (!spills.high || !mw_culprits_matter(kernel, &spills.found, fix))
        return false;
    fix->line = 0;
    change_part(w, true, in_register, change);
    /* Short of registers, a compiler takes the values one by one. With room, it interleaves them. */
    change->reschedules = true;
    const unsigned lacking = (unsigned)((spills.high - spills.low + REGISTER_BYTES - 1) / REGISTER_BYTES);
    if (w->item_registers + lacking <= register_limit(kernel)) {
        change->extra_registers = lacking;
        mw_say(kernel, fix->remedy,
               "Allow %u registers instead of %u{, in the build options|, in __launch_bounds__ or "
               "-maxrregcount|, with maxnreg}",
               w->item_registers + lacking, w->item_registers);
        mw_say(kernel, fix->evidence, "a work-item keeps %u registers' worth in private memory", lacking);
        fix->effort = MW_EDIT_A_LINE;
        show_bounds(kernel, spills.found.worst, fix);
        return !has_register_cap(kernel);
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
    const double passes = ceil((w->item_registers + lacking) / (0.9 * register_limit(kernel)));
    regmatch_t parts[4];
    const char *source = mw_source_of(kernel->launch);
    const bool has_array =
        source &&
        mw_match(source, "\n[ \t]+(" MW_IDENTIFIER " " MW_IDENTIFIER ")\\[([^]]*)\\]( *=[^;]*)?;", parts, 4);
    mw_show(kernel, spills.found.worst, fix,
            "#pragma unroll 1\nfor (int pass = 0; pass < %.0f; pass++) {\n"
            "    %s[(%s) / %.0f]; /* only this pass's values are live */\n    ...\n}",
            passes, has_array ? mw_snippet_of(source, parts[1]).text : "float values",
            has_array ? mw_snippet_of(source, parts[2]).text : "N", passes);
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

/* The size of the elements, since the compiler may move several at once. */
static unsigned narrowest(const mw_advice_request *kernel)
{
    unsigned bytes = MW_VECTOR_BYTES;
    for (const mw_site *site = kernel->workload->sites;
         site < kernel->workload->sites + kernel->workload->site_count; site++)
        bytes = is_in_part(site, false) && site->width_bytes < bytes ? site->width_bytes : bytes;
    return bytes;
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
        change_part(w, false, in_register, change);
        change->extra_registers = (unsigned)registers;
        mw_say(kernel, fix->remedy, "If #pragma unroll can make every index a constant, keep %s in registers",
               arrays.found.names);
        mw_say(kernel, fix->evidence, "a variable index puts %s of each work-item in private memory",
               size.text);
        mw_show(kernel, arrays.found.worst, fix,
                "#pragma unroll\nfor (int k = 0; k < %" PRIu64
                "; k++) /* a bound that the compiler knows */\n"
                "    if (k < count) ... $array[k] ...",
                how.bytes / narrowest(kernel));
        return true;
    }
    how.kind = MW_SHARE;
    how.count = mw_add_local_array(kernel, change, how.bytes * w->group_items);
    change_part(w, false, how, change);
    mw_say(kernel, fix->remedy, "Move %s to %s of local memory, as [k][{get_local_id(0)|threadIdx.x}]",
           arrays.found.names, mw_bytes_text((double)(how.bytes * w->group_items)).text);
    mw_say(kernel, fix->evidence, "each work-item has %s in private memory, which goes through the caches",
           size.text);
    mw_show(kernel, arrays.found.worst, fix,
            "$local $type $array[%" PRIu64 "][%u];\n... $array[$index][$me] ...",
            how.bytes / narrowest(kernel), w->group_items);
    return true;
}

/* The load that fills the arrays, if each element is written once, from one table that all work-items share.
 */
static const mw_site *copied_load(const mw_advice_request *kernel, uint64_t bytes)
{
    const mw_workload *w = kernel->workload;
    const mw_site *load = NULL;
    double stored = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        if (!is_in_part(&w->sites[k], false) || w->sites[k].access == MW_LOAD ||
            !kernel->specimens->sites[k].count)
            continue;
        const size_t from = w->sites[k].lineage.value_site - 1;
        if (from >= w->site_count || w->sites[from].buffer < 0 || w->sites[k].lineage.is_gathered ||
            (load && load->buffer != w->sites[from].buffer) || mw_array_has(kernel, from, MW_STORE) ||
            kernel->specimens->sites[from].high - kernel->specimens->sites[from].low > bytes)
            return NULL;
        load = &w->sites[from];
        stored += kernel->prediction->sites[k].useful_bytes;
    }
    return stored <= 1.1 * (double)bytes * (double)w->group_count * w->group_items ? load : NULL;
}

bool mw_find_private_copy(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    const frame_part arrays = specimens_part(kernel, false);
    if (!arrays.high || !mw_culprits_matter(kernel, &arrays.found, fix))
        return false;
    mw_site_change how = extent_of_arrays(kernel, &arrays);
    const mw_site *load = copied_load(kernel, how.bytes);
    if (!load)
        return false;
    how.kind = MW_LOOK_UP;
    how.count = w->buffers[load->buffer].base;
    how.pitch = (uint64_t)load->buffer;
    how.added = 2; /* a global address has 64 bits */
    const mw_site_change dropped = {.kind = MW_DROP, .saved = MW_ALL_INSTRUCTIONS};
    size_t reader = arrays.found.worst;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site *site = &w->sites[k];
        if (is_in_part(site, false) && site->access == MW_LOAD)
            change->sites[reader = k] = how;
        else if (is_in_part(site, false) || (site->buffer == load->buffer && !site->lineage.is_gathered))
            change->sites[k] = dropped;
    }
    mw_say(kernel, fix->remedy, "Read %s in place, and drop the copy in %s", load->name, arrays.found.names);
    mw_say(kernel, fix->evidence,
           "every work-item copies the same %s to private memory, which goes through the caches",
           mw_bytes_text((double)how.bytes).text);
    mw_show(kernel, reader, fix,
            "... %.60s[$index] ... /* for $array[...], with any arithmetic that the copy did */", load->name);
    return true;
}
