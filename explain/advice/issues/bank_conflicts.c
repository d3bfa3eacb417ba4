/* Lanes that meet in a bank of local memory. */
#include "explain/advice/issues/culprits.h"

#include "explain/advice/source.h"
#include "model/memory/banks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TRIED_SPECIMENS = 4, LONGEST_ROW_BYTES = 4096 };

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

static bool is_in_array(const mw_advice_request *kernel, size_t site, size_t other)
{
    const mw_site *sites = kernel->workload->sites;
    return sites[other].space == MW_LOCAL && strcmp(sites[other].name, sites[site].name) == 0;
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
        if (is_in_array(kernel, site, k) && kernel->specimens->sites[k].count) {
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
        if (is_in_array(kernel, site, k))
            change->sites[k] = padding;
    change->extra_local_bytes += (high - low + pitch - 1) / pitch * padding.count;
    return padding;
}

/* The compiler may move several elements at once. */
static unsigned element_bytes(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    const mw_snippet name = mw_declared_type(kernel->launch, s->name);
    mw_type type;
    return mw_type_parse(name.text, &type) && mw_type_bytes(type) < s->width_bytes ? mw_type_bytes(type)
                                                                                   : s->width_bytes;
}

static bool find_conflicts(const mw_advice_request *kernel, mw_culprits *found, mw_fix *fix)
{
    if (mw_dialect_of(kernel->workload) == MW_TRITON_TERMS) /* its compiler lays out the arrays */
        return false;
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_is_seen(kernel, k, MW_LOCAL) && conflict_degree(kernel, k) >= 1.5)
            mw_accuse(kernel, k, found);
    if (!mw_culprits_matter(kernel, found, fix))
        return false;
    const mw_site_cost *cost = &kernel->prediction->sites[found->worst];
    mw_say(kernel, fix->evidence, "lanes meet in the same banks, so a request takes %.0f passes",
           cost->wavefronts / cost->requests);
    return true;
}

bool mw_find_padding(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    mw_culprits found = {0};
    if (!find_conflicts(kernel, &found, fix))
        return false;
    const mw_site_change padding = pad_array(kernel, found.worst, change);
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_is_seen(kernel, k, MW_LOCAL) && change->sites[k].kind == MW_KEEP &&
            conflict_degree(kernel, k) >= 1.5)
            pad_array(kernel, k, change);
    const uint64_t width = kernel->workload->sites[found.worst].width_bytes;
    const uint64_t row = padding.pitch / width, padded = (padding.pitch + padding.count) / width;
    if (padding.pitch == mw_stride_of(kernel, found.worst)) {
        const uint64_t scale = width / element_bytes(kernel, found.worst);
        mw_say(kernel, fix->remedy, "Pad %s from %" PRIu64 " to %" PRIu64 " elements a row", found.names,
               row * scale, padded * scale);
        mw_show(kernel, found.worst, fix, "$local $type $array[ROWS][%" PRIu64 "];", padded * scale);
        return true;
    }
    fix->effort = MW_EDIT_THE_KERNEL;
    mw_say(kernel, fix->remedy, "Pad %s with %" PRIu64 " B after every %" PRIu64 " elements", found.names,
           padding.count, row);
    mw_show(kernel, found.worst, fix,
            "#define PADDED(i) ((i) + (i) / %" PRIu64 " * %" PRIu64 ") /* for its size, and every index */\n"
            "... $array[PADDED($index)] ...",
            row, padded - row);
    return true;
}

/* The passes that the whole launch would spend on the array, by a few specimens of its accesses. */
static double swizzled_passes(const mw_advice_request *kernel, size_t site, const mw_site_change *how)
{
    const mw_banks banks = mw_banks_for(mw_profile_hardware(kernel->profile));
    double passes = 0;
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        const unsigned count = !is_in_array(kernel, site, k)   ? 0
                               : seen->count < TRIED_SPECIMENS ? seen->count
                                                               : TRIED_SPECIMENS;
        for (unsigned j = 0; j < count; j++) {
            const mw_event *original = &seen->requests[j * seen->count / count];
            mw_event request = {.mask = original->mask};
            for (uint64_t lanes = request.mask; lanes; lanes &= lanes - 1) {
                const unsigned lane = (unsigned)__builtin_ctzll(lanes);
                request.address[lane] = mw_swizzled(how, mw_lane_address(original, lane));
            }
            passes += mw_data_wavefronts(&banks, &kernel->workload->sites[k], &request) *
                      kernel->prediction->sites[k].requests / count;
        }
    }
    return passes;
}

/* Tries each length of row, and each set of its number's bits. Any of them permutes the pieces within a row
 * of banks, so it is right for any kernel, even one that already swizzles. */
bool mw_find_swizzle(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    if (!find_conflicts(kernel, &found, fix))
        return false;
    const uint64_t bank_row = (uint64_t)(hardware->local.banks * hardware->local.bank_bytes);
    mw_site_change best = {.kind = MW_SWIZZLE,
                           .base = UINT64_MAX,
                           .bytes = UINT32_MAX,
                           .pitch = bank_row,
                           .skip = (uint64_t)hardware->local.bank_bytes,
                           .added = 1};
    for (size_t k = 0; k < w->site_count; k++) {
        if (!is_in_array(kernel, found.worst, k) || !kernel->specimens->sites[k].count)
            continue;
        best.skip = w->sites[k].width_bytes > best.skip ? w->sites[k].width_bytes : best.skip;
        best.base = kernel->specimens->sites[k].low < best.base ? kernel->specimens->sites[k].low : best.base;
    }
    double fewest = 0.8 * swizzled_passes(kernel, found.worst, &best);
    for (mw_site_change how = best; how.pitch <= LONGEST_ROW_BYTES; how.pitch *= 2) {
        for (how.count = bank_row / how.skip; how.count-- > 1;) {
            const double passes = swizzled_passes(kernel, found.worst, &how);
            best = passes < fewest ? how : best;
            fewest = fmin(fewest, passes);
        }
    }
    if (!best.count)
        return false;
    for (size_t k = 0; k < w->site_count; k++)
        if (is_in_array(kernel, found.worst, k))
            change->sites[k] = best;
    const uint64_t element = element_bytes(kernel, found.worst);
    char scale[32] = "";
    if (best.skip > element)
        snprintf(scale, sizeof scale, " * %" PRIu64, best.skip / element);
    mw_say(kernel, fix->remedy, "Swizzle the %" PRIu64 " B pieces of %s with an XOR of their row", best.skip,
           mw_array_name(w, &w->sites[found.worst], "the array").text);
    mw_show(kernel, found.worst, fix,
            "#define SWIZZLE(i) ((i) ^ ((i) / %" PRIu64 " & %" PRIu64
            ")%s) /* around every index, counted from the start */\n"
            "... $array[SWIZZLE(%s)] ...",
            best.pitch / element, best.count, scale,
            strstr(w->sites[found.worst].text, "][") ? "row * WIDTH + column" : "$index");
    return true;
}
