#include "explain/advice/advice.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "explain/advice/issues/finders.h"

#include <stdlib.h>

enum { MOST_THREADS = 4 }; /* each holds a whole simulated device */

static const struct {
    const char *name;
    mw_issue_finder find;
} issues[MW_ISSUE_COUNT] = {
    [MW_ISSUE_CHUNKS] = {"private chunks", mw_find_strides},
    [MW_ISSUE_STRUCTS] = {"array of structs", mw_find_strides},
    [MW_ISSUE_STRIDE] = {"stride", mw_find_strides},
    [MW_ISSUE_HOT_ADDRESS] = {"hot address", mw_find_hot_address},
    [MW_ISSUE_MISALIGNMENT] = {"misalignment", mw_find_misalignment},
    [MW_ISSUE_PARTIAL_WRITES] = {"partial writes", mw_find_partial_writes},
    [MW_ISSUE_BANK_CONFLICTS] = {"bank conflicts", mw_find_bank_conflicts},
    [MW_ISSUE_NARROW_ACCESSES] = {"narrow accesses", mw_find_narrow_accesses},
    [MW_ISSUE_LITTLE_PARALLELISM] = {"too little parallelism", mw_find_little_parallelism},
    [MW_ISSUE_SMALL_GROUPS] = {"too small a group", mw_find_small_groups},
    [MW_ISSUE_SPILLS] = {"spills", mw_find_spills},
    [MW_ISSUE_PRIVATE_ARRAYS] = {"private arrays", mw_find_private_arrays},
    [MW_ISSUE_DIVERGENT_CONSTANTS] = {"divergent constants", mw_find_divergent_constants},
};

const char *mw_issue_name(mw_issue issue)
{
    return issues[issue].name;
}

/* A change for each issue found, and perhaps one more for all of them. */
typedef struct {
    const mw_advice_request *kernel;
    mw_change changes[MW_ISSUE_COUNT + 1];
    mw_fix fixes[MW_ISSUE_COUNT + 1];
    size_t count;
} trials;

/* Adds what does not clash with the changes already there, and returns whether any of it was new. */
static bool combine(mw_change *all, const mw_change *one, size_t site_count)
{
    bool is_new = one->merging || one->parts;
    for (size_t k = 0; one->widening && k < site_count; k++)
        if (all->sites[k].kind != MW_KEEP)
            return false;
    for (size_t k = 0; k < site_count; k++) {
        mw_site_change *site = &all->sites[k];
        if (site->kind == MW_KEEP && one->sites[k].kind != MW_KEEP) {
            *site = one->sites[k];
            is_new = true;
        }
        if (one->parts) { /* found after every rewrite */
            site->part_shift = one->sites[k].part_shift;
            site->part_base = one->sites[k].part_base;
            site->part_bytes = one->sites[k].part_bytes;
        }
    }
    all->extra_local_bytes += one->extra_local_bytes;
    all->extra_registers += one->extra_registers;
    /* Only one issue sets each of these. */
    all->widening += one->widening;
    all->parts += one->parts;
    all->part_requests += one->part_requests;
    all->merging += one->merging;
    return is_new;
}

static void report_trial(void *context, const char *activity, double share)
{
    const mw_predict_options *options = &((const trials *)context)->kernel->options;
    (void)activity;
    if (options->progress)
        options->progress(options->progress_context, "trying a fix", share);
}

/* A change that cannot run, such as padding that no longer fits in local memory, is no advice: its time stays
 * 0. */
static bool run_trial(void *context, size_t index, mw_error *error)
{
    trials *t = context;
    const mw_advice_request *kernel = t->kernel;
    mw_workload *workload =
        mw_changed_workload(kernel->open(kernel->source, error), &t->changes[index], error);
    if (!workload)
        return false;
    mw_prediction prediction = {0};
    mw_error impossible;
    const mw_predict_options options = {.exact = kernel->options.exact,
                                        .earlier = kernel->options.earlier,
                                        .own = kernel->options.own,
                                        .progress = report_trial,
                                        .progress_context = t};
    if (mw_predict(workload, kernel->profile, &options, &prediction, &impossible)) {
        t->fixes[index].seconds = prediction.seconds;
        t->fixes[index].limiter = prediction.limiter;
    }
    mw_prediction_free(&prediction);
    mw_workload_close(workload);
    return true;
}

static int by_time(const void *left, const void *right)
{
    const mw_fix *a = left, *b = right;
    return a->seconds != b->seconds ? (a->seconds > b->seconds) - (a->seconds < b->seconds)
                                    : (int)a->issue - (int)b->issue;
}

static double reuse_of(const mw_advice_request *kernel)
{
    const mw_workload *w = kernel->workload;
    double accessed = 0, held = 0;
    for (size_t k = 0; k < w->site_count; k++)
        accessed += w->sites[k].space == MW_GLOBAL ? kernel->prediction->sites[k].useful_bytes : 0;
    for (size_t k = 0; k < w->buffer_count; k++)
        held += (double)w->buffers[k].bytes;
    return held > 0 ? accessed / held : 0;
}

bool mw_advise(const mw_advice_request *request, mw_advice *advice, mw_error *error)
{
    const size_t site_count = request->workload->site_count;
    *advice = (mw_advice){.reuse = reuse_of(request)};
    for (size_t k = 0; k < site_count; k++)
        if (request->workload->sites[k].space == MW_PRIVATE)
            advice->private_share += request->prediction->sites[k].time_share;
    mw_site_change *room = mw_alloc((MW_ISSUE_COUNT + 1) * site_count, sizeof *room, error);
    if (!room)
        return false;
    trials t = {.kernel = request};
    mw_change all = {.sites = room + MW_ISSUE_COUNT * site_count};
    size_t combined = 0;
    for (mw_issue issue = 0; issue < MW_ISSUE_COUNT; issue++) {
        t.changes[t.count] = (mw_change){.sites = room + issue * site_count};
        t.fixes[t.count] = (mw_fix){.issue = issue};
        if (issues[issue].find(request, &t.changes[t.count], &t.fixes[t.count]))
            combined += combine(&all, &t.changes[t.count++], site_count);
    }
    t.changes[t.count] = all;
    const unsigned cores = mw_core_count();
    const bool ok = mw_parallel_for(t.count + (combined > 1), cores < MOST_THREADS ? cores : MOST_THREADS,
                                    run_trial, &t, error);
    const mw_change *best = NULL;
    double best_seconds = request->prediction->seconds / MW_WORTHWHILE_GAIN;
    for (size_t k = 0; k < t.count; k++) {
        if (t.fixes[k].seconds <= 0)
            continue;
        advice->fixes[advice->count++] = t.fixes[k];
        if (t.fixes[k].seconds < best_seconds) {
            best = &t.changes[k];
            best_seconds = t.fixes[k].seconds;
        }
    }
    qsort(advice->fixes, advice->count, sizeof *advice->fixes, by_time);
    advice->together_seconds = t.fixes[t.count].seconds;
    mw_find_scattered(request, best, advice);
    free(room);
    return ok;
}
