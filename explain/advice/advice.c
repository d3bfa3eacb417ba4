#include "explain/advice/advice.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "explain/advice/issues/finders.h"
#include "explain/advice/price.h"

#include <stdlib.h>

enum { MOST_THREADS = 4 }; /* each holds a whole simulated device */

/* A smaller change comes before a better one if it leaves at most this much more time, and saves this share
 * of what the other saves. */
#define TOLERATED_SLOWDOWN 1.5
#define LEAST_SAVING 0.6

#define LEAST_JOINT_GAIN 1.2 /* over the best fix alone; several estimates err more than one */

static const char *const names[MW_ISSUE_COUNT] = {[MW_ISSUE_CHUNKS] = "private chunks",
                                                  [MW_ISSUE_STRUCTS] = "array of structs",
                                                  [MW_ISSUE_STRIDE] = "stride",
                                                  [MW_ISSUE_HOT_ADDRESS] = "hot address",
                                                  [MW_ISSUE_MISALIGNMENT] = "misalignment",
                                                  [MW_ISSUE_PARTIAL_WRITES] = "partial writes",
                                                  [MW_ISSUE_BANK_CONFLICTS] = "bank conflicts",
                                                  [MW_ISSUE_NARROW_ACCESSES] = "narrow accesses",
                                                  [MW_ISSUE_LITTLE_PARALLELISM] = "too little parallelism",
                                                  [MW_ISSUE_SMALL_GROUPS] = "too small a group",
                                                  [MW_ISSUE_SPILLS] = "spills",
                                                  [MW_ISSUE_PRIVATE_ARRAYS] = "private arrays",
                                                  [MW_ISSUE_DIVERGENT_CONSTANTS] = "divergent constants",
                                                  [MW_ISSUE_SWAPPED_IDS] = "swapped ids",
                                                  [MW_ISSUE_GLOBAL_HISTOGRAM] = "global histogram",
                                                  [MW_ISSUE_UNAGGREGATED_ATOMICS] = "unaggregated atomics",
                                                  [MW_ISSUE_RETRIES] = "retries",
                                                  [MW_ISSUE_HOT_ROWS] = "hot rows",
                                                  [MW_ISSUE_UNSORTED_INDICES] = "unsorted indices",
                                                  [MW_ISSUE_ALIASING] = "missing restrict",
                                                  [MW_ISSUE_UNTILED_REUSE] = "untiled reuse",
                                                  [MW_ISSUE_LAST_WAVE] = "thin last wave",
                                                  [MW_ISSUE_UNEVEN_ROWS] = "uneven rows",
                                                  [MW_ISSUE_CHANNEL_CAMPING] = "channel camping",
                                                  [MW_ISSUE_GROUP_ORDER] = "order of groups",
                                                  [MW_ISSUE_UNFUSED_KERNELS] = "unfused kernels"};

/* An issue may have several remedies. */
static const struct {
    mw_issue issue;
    mw_effort effort;
    mw_finder *find;
} remedies[] = {{MW_ISSUE_SWAPPED_IDS, MW_EDIT_A_LINE, mw_find_swapped_ids},
                {MW_ISSUE_ALIASING, MW_EDIT_A_LINE, mw_find_aliasing},
                {MW_ISSUE_LAST_WAVE, MW_EDIT_A_LINE, mw_find_last_wave},
                {MW_ISSUE_SMALL_GROUPS, MW_EDIT_A_LINE, mw_find_small_groups},
                {MW_ISSUE_DIVERGENT_CONSTANTS, MW_EDIT_A_LINE, mw_find_divergent_constants},
                {MW_ISSUE_BANK_CONFLICTS, MW_EDIT_A_LINE, mw_find_padding},
                {MW_ISSUE_BANK_CONFLICTS, MW_EDIT_THE_KERNEL, mw_find_swizzle},
                {MW_ISSUE_RETRIES, MW_EDIT_A_LINE, mw_find_retries},
                {MW_ISSUE_PRIVATE_ARRAYS, MW_EDIT_A_LINE, mw_find_private_copy},
                {MW_ISSUE_PRIVATE_ARRAYS, MW_EDIT_THE_KERNEL, mw_find_private_arrays},
                {MW_ISSUE_SPILLS, MW_EDIT_A_LINE, mw_find_register_cap},
                {MW_ISSUE_SPILLS, MW_EDIT_THE_KERNEL, mw_find_spills},
                {MW_ISSUE_NARROW_ACCESSES, MW_EDIT_THE_KERNEL, mw_find_pieces},
                {MW_ISSUE_NARROW_ACCESSES, MW_EDIT_THE_KERNEL, mw_find_narrow_items},
                {MW_ISSUE_NARROW_ACCESSES, MW_EDIT_THE_KERNEL, mw_find_narrow_loops},
                {MW_ISSUE_GLOBAL_HISTOGRAM, MW_EDIT_THE_KERNEL, mw_find_histogram},
                {MW_ISSUE_UNAGGREGATED_ATOMICS, MW_EDIT_THE_KERNEL, mw_find_counter},
                {MW_ISSUE_UNAGGREGATED_ATOMICS, MW_EDIT_THE_KERNEL, mw_find_colliding_lanes},
                {MW_ISSUE_UNTILED_REUSE, MW_EDIT_THE_KERNEL, mw_find_reuse},
                {MW_ISSUE_UNEVEN_ROWS, MW_EDIT_THE_KERNEL, mw_find_uneven_rows},
                {MW_ISSUE_UNEVEN_ROWS, MW_EDIT_THE_DATA, mw_find_long_rows},
                {MW_ISSUE_GROUP_ORDER, MW_EDIT_THE_KERNEL, mw_find_group_order},
                {MW_ISSUE_LITTLE_PARALLELISM, MW_EDIT_THE_KERNEL, mw_find_little_parallelism},
                {MW_ISSUE_CHUNKS, MW_EDIT_THE_DATA, mw_find_strides},
                {MW_ISSUE_STRUCTS, MW_EDIT_THE_DATA, mw_find_strides},
                {MW_ISSUE_STRIDE, MW_EDIT_THE_DATA, mw_find_strides},
                {MW_ISSUE_HOT_ADDRESS, MW_EDIT_THE_DATA, mw_find_hot_address},
                {MW_ISSUE_HOT_ROWS, MW_EDIT_THE_DATA, mw_find_hot_rows},
                {MW_ISSUE_MISALIGNMENT, MW_EDIT_THE_DATA, mw_find_misalignment},
                {MW_ISSUE_PARTIAL_WRITES, MW_EDIT_THE_DATA, mw_find_partial_writes},
                {MW_ISSUE_CHANNEL_CAMPING, MW_EDIT_THE_DATA, mw_find_camping},
                {MW_ISSUE_UNSORTED_INDICES, MW_EDIT_THE_DATA, mw_find_unsorted_indices}};

enum { MOST_TRIALS = MW_COUNT(remedies) };
_Static_assert((int)MOST_TRIALS <= (int)MW_MOST_FIXES, "advice has room for every remedy");

const char *mw_issue_name(mw_issue issue)
{
    return names[issue];
}

typedef struct {
    mw_change change;
    mw_fix fix;
} trial;

typedef struct {
    const mw_advice_request *kernel;
    trial all[MOST_TRIALS];
    size_t count;
} trials;

static bool run_trial(void *context, size_t index, mw_error *error)
{
    (void)error;
    trials *t = context;
    trial *one = &t->all[index];
    const mw_price_of_fix price = mw_price_quickly(t->kernel, (const mw_change *[]){&one->change}, 1);
    one->fix.seconds = price.seconds;
    one->fix.limiter = price.limiter;
    return true;
}

static bool is_nearly_as_good(const mw_fix *fix, const mw_fix *best, double seconds)
{
    return fix->seconds <= TOLERATED_SLOWDOWN * best->seconds &&
           seconds >= MW_WORTHWHILE_GAIN * fix->seconds &&
           seconds - fix->seconds >= LEAST_SAVING * (seconds - best->seconds);
}

/* Of the trials that are not yet ranked, the smallest change that is nearly as good as the best. */
static const trial *choose(const trials *t, const bool *is_ranked)
{
    const trial *best = NULL;
    for (const trial *one = t->all; one < t->all + t->count; one++)
        if (one->fix.seconds > 0 && !is_ranked[one - t->all] &&
            (!best || one->fix.seconds < best->fix.seconds))
            best = one;
    const trial *chosen = best;
    for (const trial *one = t->all; best && one < t->all + t->count; one++) {
        const mw_fix *fix = &one->fix;
        if (fix->seconds > 0 && !is_ranked[one - t->all] &&
            is_nearly_as_good(fix, &best->fix, t->kernel->prediction->seconds) &&
            (fix->effort != chosen->fix.effort ? fix->effort < chosen->fix.effort
                                               : fix->seconds < chosen->fix.seconds))
            chosen = one;
    }
    return chosen;
}

static bool shares_out_anew(const mw_change *c)
{
    return c->widening || c->folding || c->parts || c->merging || c->band || c->launch.case_name;
}

static bool share_sites(const mw_change *a, const mw_change *b)
{
    for (size_t k = 0; k < a->site_count; k++)
        if (a->sites[k].kind != MW_KEEP && b->sites[k].kind != MW_KEEP)
            return true;
    return false;
}

/* Edited source has other sites, and the sites that staging adds are numbered for one change alone. */
static bool clash(const mw_change *a, const mw_change *b)
{
    return a->source || b->source || a->leaves_work || b->leaves_work ||
           (shares_out_anew(a) && shares_out_anew(b)) || (a->staged_count && b->staged_count) ||
           share_sites(a, b);
}

static bool outdoes(const trial *earlier, const trial *later)
{
    const mw_fix *a = &earlier->fix, *b = &later->fix;
    return a->seconds < MW_WORTHWHILE_GAIN * b->seconds && a->effort <= b->effort &&
           (a->issue == b->issue || share_sites(&earlier->change, &later->change) ||
            (earlier->change.source && a->line == b->line));
}

/* Groups are merged last, and otherwise shared out first. A fix that loses is left out, and one that neither
 * gains nor joins the others is needless. */
static void price_together(const mw_advice_request *kernel, const trial *const *ranked, mw_advice *advice)
{
    const mw_change *chosen[MOST_TRIALS], *layers[MOST_TRIALS];
    const double seconds = kernel->prediction->seconds;
    double best = seconds;
    size_t chosen_count = 0, layer_count = 0;
    for (size_t k = 0; ranked[k]; k++) {
        mw_fix *fix = &advice->fixes[k];
        bool fits = fix->seconds < MW_WORTHWHILE_GAIN * seconds;
        for (size_t other = 0; fits && other < chosen_count; other++)
            fits = !clash(chosen[other], &ranked[k]->change);
        if (fits)
            chosen[chosen_count++] = &ranked[k]->change;
        fix->is_outdone |= !fits && MW_WORTHWHILE_GAIN * fix->seconds > seconds;
        best = fix->seconds < best ? fix->seconds : best;
    }
    for (int place = 0; place < 3; place++)
        for (size_t k = 0; k < chosen_count; k++)
            if (place == (chosen[k]->merging ? 2 : !shares_out_anew(chosen[k])))
                layers[layer_count++] = chosen[k];
    const double together = layer_count > 1 ? mw_price_quickly(kernel, layers, layer_count).seconds : 0;
    advice->together_seconds = LEAST_JOINT_GAIN * together <= best ? together : 0;
}

static void rank(const trials *t, mw_advice *advice)
{
    const mw_advice_request *kernel = t->kernel;
    const trial *ranked[MOST_TRIALS + 1] = {0};
    bool is_ranked[MOST_TRIALS] = {0};
    for (const trial *next; (next = choose(t, is_ranked)); is_ranked[next - t->all] = true) {
        ranked[advice->count] = next;
        advice->fixes[advice->count] = next->fix;
        for (size_t k = 0; k < advice->count; k++)
            advice->fixes[advice->count].is_outdone |= outdoes(ranked[k], next);
        advice->count++;
    }
    price_together(kernel, ranked, advice);
    const bool has_fix =
        ranked[0] && advice->fixes->seconds * MW_WORTHWHILE_GAIN <= kernel->prediction->seconds;
    mw_find_scattered(kernel, has_fix ? &ranked[0]->change : NULL, advice);
}

static void release_change(mw_change *change)
{
    free(change->source);
    free(change->options);
    mw_id_map_free(&change->hot_lines);
}

bool mw_advise(const mw_advice_request *request, mw_advice *advice, mw_error *error)
{
    const size_t site_count = request->workload->site_count;
    *advice = (mw_advice){.waste = mw_waste_of(request->workload, request->profile, request->prediction)};
    if (!mw_count_turnout(request->workload, &advice->turnout, error))
        return false;
    trials *t = mw_alloc(1, sizeof *t, error);
    mw_site_change *room = t ? mw_alloc(MOST_TRIALS * site_count, sizeof *room, error) : NULL;
    if (!room) {
        free(t);
        return false;
    }
    t->kernel = request;
    for (size_t k = 0; k < MOST_TRIALS && site_count; k++) {
        trial *next = &t->all[t->count];
        *next = (trial){{.sites = room + k * site_count, .site_count = site_count},
                        {.issue = remedies[k].issue, .effort = remedies[k].effort}};
        if (remedies[k].find(request, &next->change, &next->fix))
            t->count++;
        else
            release_change(&next->change);
    }
    const unsigned threads = mw_threads_at_hand();
    const bool ok =
        mw_parallel_for(t->count, threads < MOST_THREADS ? threads : MOST_THREADS, run_trial, t, error);
    if (ok)
        rank(t, advice);
    for (size_t k = 0; k < t->count; k++)
        release_change(&t->all[k].change);
    free(room);
    free(t);
    return ok;
}
