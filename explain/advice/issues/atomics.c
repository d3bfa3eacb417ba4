/* Atomics that take turns at the L2, where a group or a warp could have settled most of them itself. */
#include "explain/advice/issues/culprits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* What a group may declare on any recent card. */
enum { MOST_PRIVATE_BYTES = 48 << 10, REDUCTION_INSTRUCTIONS = 10, UPDATES_FOR_A_BIN = 8 };

bool mw_is_reduction(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && s->access == MW_ATOMIC && !s->result_used &&
           s->atomic_form != MW_ATOMIC_COMPARE && s->lineage.update != MW_UPDATE_OTHER;
}

/* The last is the functor of CUDA's cooperative groups. */
static const struct {
    const char *atomic, *identity, *functor;
} operations[] = {
    [MW_UPDATE_UNKNOWN] = {"$add", "0", "plus"},   [MW_UPDATE_SUM] = {"$add", "0", "plus"},
    [MW_UPDATE_MIN] = {"$min", "HIGHEST", "less"}, [MW_UPDATE_MAX] = {"$max", "LOWEST", "greater"},
    [MW_UPDATE_AND] = {"$and", "~0", "bit_and"},   [MW_UPDATE_OR] = {"$or", "0", "bit_or"},
    [MW_UPDATE_XOR] = {"$xor", "0", "bit_xor"},    [MW_UPDATE_OTHER] = {"$add", "0", "plus"}};

const char *mw_atomic_word(const mw_site *site)
{
    return operations[site->lineage.update].atomic;
}

bool mw_is_only_reduced(const mw_advice_request *kernel, size_t site)
{
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (mw_share_an_array(kernel, site, k) && kernel->workload->sites[k].access == MW_ATOMIC &&
            !mw_is_reduction(kernel, k))
            return false;
    return mw_is_reduction(kernel, site) && !mw_array_has(kernel, site, MW_LOAD);
}

static bool is_one_word(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    return seen->groups > 1 && seen->high - seen->low == kernel->workload->sites[site].width_bytes;
}

static double updates_of(const mw_advice_request *kernel, size_t site)
{
    return kernel->prediction->sites[site].useful_bytes / mw_lane_bytes(&kernel->workload->sites[site]);
}

/* The sites of one array share its copy. Fails if there are too many arrays. */
static bool stage(const mw_advice_request *kernel, size_t site, mw_site_change how, mw_change *change)
{
    while (how.slot < change->staged_count && change->sites[change->staged[how.slot].site].base != how.base)
        how.slot++;
    if (how.slot == MW_MOST_STAGED)
        return false;
    if (how.slot == change->staged_count) {
        change->staged[change->staged_count++].site = site;
        how.count = mw_add_local_array(kernel, change, how.bytes);
    } else {
        how.count = change->sites[change->staged[how.slot].site].count;
    }
    change->sites[site] = how;
    return true;
}

/* Groups that would spend longer on their copies than on their updates take the work of several. */
static void fold_groups(const mw_advice_request *kernel, double updates, double bins, mw_change *change)
{
    const mw_workload *w = kernel->workload;
    const double waves = floor((double)w->group_count / mw_wave_groups(kernel));
    if (updates / (double)w->group_count < UPDATES_FOR_A_BIN * bins && waves >= 2 && !w->has_barriers)
        change->folding = (uint64_t)fmin(ceil((double)w->group_count / mw_wave_groups(kernel)), 1024);
}

bool mw_find_histogram(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    double updates = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_buffer array = mw_array_of(kernel, k);
        if (!mw_is_only_reduced(kernel, k) || is_one_word(kernel, k) || !array.bytes ||
            array.bytes > MOST_PRIVATE_BYTES || mw_is_contiguous(kernel, k) ||
            !stage(kernel, k,
                   (mw_site_change){.kind = MW_PRIVATISE, .base = array.base, .bytes = array.bytes}, change))
            continue;
        updates += updates_of(kernel, k);
        mw_accuse(kernel, k, &found);
    }
    if (mw_dialect_of(w) == MW_TRITON_TERMS ||
        change->extra_local_bytes + w->local_bytes > MOST_PRIVATE_BYTES ||
        !mw_culprits_matter(kernel, &found, fix))
        return false;
    const uint64_t bins = change->sites[found.worst].bytes / w->sites[found.worst].width_bytes;
    fold_groups(kernel, updates, (double)bins, change);
    mw_say(kernel, fix->evidence,
           "each of %" PRIu64 " bins gets about %.0f updates, which take turns in the L2", bins,
           updates / (double)bins);
    char loop[64] = "";
    if (change->folding)
        mw_say(kernel, loop, ", and let %" PRIu64 " groups loop over the input",
               (w->group_count + change->folding - 1) / change->folding);
    mw_say(kernel, fix->remedy, "Give each group its own copy of %s in local memory%s", found.names, loop);
    const char *atomic = mw_atomic_word(&w->sites[found.worst]);
    mw_show(kernel, found.worst, fix,
            "$local $type own[%" PRIu64 "];\n"
            "for (int k = $me; k < %" PRIu64 "; k += $size) own[k] = %s;\n"
            "$barrier;\n"
            "%s%s(&own[$index], ...);\n"
            "$barrier;\n"
            "for (int k = $me; k < %" PRIu64 "; k += $size) %s(&$array[k], own[k]);",
            bins, bins, operations[w->sites[found.worst].lineage.update].identity,
            change->folding ? "for (int i = $id; i < n; i += $items) " : "", atomic, bins, atomic);
    return true;
}

static void describe_counter(const mw_advice_request *kernel, const mw_culprits *found, mw_fix *fix)
{
    const mw_site *site = &kernel->workload->sites[found->worst];
    mw_say(kernel, fix->evidence, "%.0f requests take turns at one address",
           kernel->prediction->sites[found->worst].requests);
    if (site->result_used) {
        mw_say(kernel, fix->remedy,
               "Count in local memory, and let each group take its positions from %s at once", found->names);
        mw_show(kernel, found->worst, fix,
                "$local $type taken, first;\n"
                "if ($me == 0) taken = 0;\n"
                "$barrier;\n"
                "$type own = wanted ? $add(&taken, 1) : 0;\n"
                "$barrier;\n"
                "if ($me == 0) first = $add($array, taken);\n"
                "$barrier; /* all must get here; the position is first + own */");
        return;
    }
    mw_say(kernel, fix->remedy, "Reduce within each group, and update %s once for it", found->names);
    const mw_update update = site->lineage.update;
    const char *atomic = mw_atomic_word(site);
    char in_warp[160] = "";
    if (kernel->workload->is_cuda)
        snprintf(in_warp, sizeof in_warp,
                 "auto warp = cg::coalesced_threads();\nx = cg::reduce(warp, x, cg::%s<$type>());\nif "
                 "(warp.thread_rank() == 0) ",
                 operations[update].functor);
    mw_show(kernel, found->worst, fix,
            "$local $type own;\nif ($me == 0) own = %s;\n$barrier;\n%s%s(&own, x);\n$barrier;\nif ($me == 0) "
            "%s($array, own);",
            operations[update].identity, in_warp, atomic, atomic);
}

/* A counter that hands out positions gives the same set of them either way. One that most warps of a group do
 * not ask has been aggregated already, or is a queue of whole groups. */
bool mw_find_counter(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site *s = &w->sites[k];
        const bool gives_positions = mw_is_seen(kernel, k, MW_GLOBAL) && s->access == MW_ATOMIC &&
                                     s->result_used && s->atomic_form != MW_ATOMIC_COMPARE &&
                                     s->lineage.update == MW_UPDATE_SUM && !s->lineage.is_real &&
                                     !w->has_barriers && w->is_regular;
        const mw_site_change how = {.kind = gives_positions ? MW_AGGREGATE : MW_PRIVATISE,
                                    .base = kernel->specimens->sites[k].low,
                                    .bytes = s->width_bytes,
                                    .added = REDUCTION_INSTRUCTIONS};
        if ((gives_positions || mw_is_only_reduced(kernel, k)) && is_one_word(kernel, k) &&
            kernel->prediction->sites[k].requests > 1.5 * (double)w->group_count &&
            (!change->staged_count || change->sites[change->staged->site].kind == how.kind) &&
            stage(kernel, k, how, change))
            mw_accuse(kernel, k, &found);
    }
    if (mw_busy_share(kernel, MW_RESOURCE_ATOMICS) < 0.1 || !mw_culprits_matter(kernel, &found, fix))
        return false;
    describe_counter(kernel, &found, fix);
    return true;
}

bool mw_find_colliding_lanes(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!mw_is_reduction(kernel, k) || seen->stride != 0 || seen->stride_share < 0.5)
            continue;
        change->sites[k] = (mw_site_change){.kind = MW_COMBINE, .added = 2 * REDUCTION_INSTRUCTIONS};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_say(kernel, fix->evidence, "neighbouring lanes update the same element, one after another");
    mw_say(kernel, fix->remedy, "Reduce the lanes that share an element of %s, and update it once",
           found.names);
    const mw_update update = w->sites[found.worst].lineage.update;
    if (w->is_cuda)
        mw_show(kernel, found.worst, fix,
                "auto peers = cg::labeled_partition(cg::coalesced_threads(), $index);\n"
                "x = cg::reduce(peers, x, cg::%s<$type>());\n"
                "if (peers.thread_rank() == 0) %s(&$array[$index], x);",
                operations[update].functor, mw_atomic_word(&w->sites[found.worst]));
    else
        mw_show(kernel, found.worst, fix,
                "keys[me] = $index, values[me] = x; /* in local memory */\n$barrier;\n"
                "if (me == 0 || keys[me - 1] != keys[me]) /* the first of each run */\n"
                "    %s(&$array[keys[me]], reduce_run(keys, values, me));",
                mw_atomic_word(&w->sites[found.worst]));
    return true;
}

static bool is_emulated_atomic(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && s->atomic_form == MW_ATOMIC_COMPARE &&
           s->lineage.update != MW_UPDATE_UNKNOWN && s->lineage.update != MW_UPDATE_OTHER;
}

static void show_native_atomic(const mw_advice_request *kernel, size_t site, mw_fix *fix)
{
    const mw_site *s = &kernel->workload->sites[site];
    const bool is_double = s->width_bytes == 8;
    if (s->lineage.is_real && s->lineage.update != MW_UPDATE_SUM)
        mw_show(kernel, site, fix,
                "/* Numbers that are not negative are ordered as their bits are. */\n%s(%s&$array[$index], "
                "%s(x));",
                mw_atomic_word(s), kernel->workload->is_cuda ? "(int *)" : "(global int *)",
                kernel->workload->is_cuda ? "__float_as_int" : "as_int");
    else if (s->lineage.is_real && !kernel->workload->is_cuda)
        mw_show(kernel, site, fix,
                "atomic_fetch_add((global atomic_%s *)&$array[$index], x); /* with cl_ext_float_atomics, or "
                "on NVIDIA: */\n"
                "asm volatile(\"red.global.add.f%d [%%0], %%1;\" :: \"l\"(&$array[$index]), \"%c\"(x));",
                is_double ? "double" : "float", is_double ? 64 : 32, is_double ? 'd' : 'f');
    else
        mw_show(kernel, site, fix, "%s(&$array[$index], x);", mw_atomic_word(s));
}

/* Only a loop of one plain operation has an atomic that does the same. */
bool mw_find_retries(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    for (size_t k = 0; k < w->site_count; k++) {
        if (!is_emulated_atomic(kernel, k))
            continue;
        change->sites[k] = (mw_site_change){.kind = MW_FIRST_TRY, .saved = MW_ALL_INSTRUCTIONS};
        mw_accuse(kernel, k, &found);
        for (size_t other = 0; other < w->site_count; other++)
            if (mw_share_an_array(kernel, k, other) && w->sites[other].access == MW_LOAD)
                change->sites[other] = (mw_site_change){
                    .kind = MW_DROP, .saved = mw_is_looped(kernel, other) ? MW_ALL_INSTRUCTIONS : 1};
    }
    change->slot_count = 1 + MW_MAX_LANES;
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    mw_say(kernel, fix->evidence,
           "a compare-and-swap waits for its answer, and must try again whenever another got there first");
    mw_say(kernel, fix->remedy, "Update %s with one atomic, in place of the loop", found.names);
    show_native_atomic(kernel, found.worst, fix);
    return true;
}
