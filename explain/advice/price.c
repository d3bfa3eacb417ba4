#include "explain/advice/price.h"

#include "base/parallel.h"
#include "model/limits.h"

/* A rough gain between these may lie on the other side of MW_WORTHWHILE_GAIN. */
#define LEAST_DOUBTFUL_GAIN 1.04
#define MOST_DOUBTFUL_GAIN 1.25

static void report_trial(void *context, const char *activity, double share)
{
    const mw_predict_options *options = context;
    (void)activity;
    if (options->progress)
        options->progress(options->progress_context, "trying a fix", share);
}

static double global_bytes(const mw_workload *workload, const mw_prediction *prediction)
{
    double bytes = 0;
    for (size_t k = 0; k < workload->site_count; k++)
        bytes += mw_counts_as_useful(&workload->sites[k]) ? prediction->sites[k].useful_bytes : 0;
    return bytes;
}

static bool pads_rows(const mw_change *change)
{
    for (size_t k = 0; k < change->site_count; k++)
        if (change->sites[k].kind == MW_PAD)
            return true;
    return false;
}

/* A fix declares its new arrays in the kernel. Padding is taken to grow the launch's memory, if it has any.
 */
static void add_demands(const mw_change *change, mw_demands *demands)
{
    const unsigned merging = change->merging ? change->merging : 1;
    const bool is_dynamic = demands->dynamic_local_bytes && pads_rows(change);
    *(is_dynamic ? &demands->dynamic_local_bytes : &demands->static_local_bytes) += change->extra_local_bytes;
    demands->static_local_bytes *= merging;
    demands->dynamic_local_bytes *= merging;
    demands->registers += demands->registers ? change->extra_registers : 0;
}

static mw_price_of_fix price(const mw_advice_request *kernel, const mw_change *const *changes, size_t count,
                             bool is_rough)
{
    mw_price_of_fix outcome = {.limiter = ""};
    mw_error impossible;
    const mw_launch *launch = &changes[0]->launch;
    mw_workload *workload = launch->case_name ? kernel->open_launch(kernel->source, launch, &impossible)
                                              : kernel->open(kernel->source, &impossible);
    for (size_t k = 0; k < count; k++)
        if ((workload = mw_changed_workload(workload, changes[k], &impossible)))
            add_demands(changes[k], &workload->demands);
    mw_prediction prediction = {0};
    mw_predict_options original = kernel->options, options = original;
    options.useful_bytes = 0;
    options.is_rough = is_rough;
    options.threads = mw_threads_at_hand();
    options.progress = report_trial;
    options.progress_context = &original;
    if (workload && mw_check_limits(kernel->profile, workload, &impossible) &&
        mw_predict(workload, kernel->profile, &options, &prediction, &impossible)) {
        const double undone =
            global_bytes(kernel->workload, kernel->prediction) / global_bytes(workload, &prediction);
        outcome.seconds = prediction.seconds * (changes[0]->leaves_work && undone > 1 ? undone : 1);
        outcome.limiter = prediction.limiter;
        outcome.is_rough = prediction.is_rough;
        for (size_t k = 0; k < prediction.resource_count; k++)
            outcome.busy_seconds[k] = prediction.resources[k].busy_seconds;
    }
    mw_prediction_free(&prediction);
    mw_workload_close(workload);
    return outcome;
}

mw_price_of_fix mw_price(const mw_advice_request *kernel, const mw_change *const *changes, size_t count)
{
    return price(kernel, changes, count, false);
}

mw_price_of_fix mw_price_quickly(const mw_advice_request *kernel, const mw_change *const *changes,
                                 size_t count)
{
    const mw_price_of_fix rough = price(kernel, changes, count, true);
    const double gain = kernel->prediction->seconds / rough.seconds;
    return rough.is_rough && gain > LEAST_DOUBTFUL_GAIN && gain < MOST_DOUBTFUL_GAIN
               ? mw_price(kernel, changes, count)
               : rough;
}
