#include "engine/analysis.h"

#include "base/parallel.h"
#include "model/limits.h"
#include "trace/footprints.h"

#include <stdlib.h>

/* Takes the workload, which may be NULL after a failure. */
static mw_workload *if_it_launches(const mw_subject *subject, mw_workload *workload, mw_error *error)
{
    if (!workload || mw_check_limits(subject->profile, workload, error))
        return workload;
    mw_workload_close(workload);
    return NULL;
}

static mw_workload *open_subject(const void *context, mw_error *error)
{
    const mw_subject *subject = context;
    return if_it_launches(subject, subject->open(subject->source, error), error);
}

static mw_workload *open_variant(const void *context, const mw_launch *launch, mw_error *error)
{
    const mw_subject *subject = context;
    return if_it_launches(subject, subject->open_launch(subject->source, launch, error), error);
}

static bool analyse(const mw_subject *subject, unsigned flags, const mw_footprints *own,
                    mw_analysis *analysis, mw_error *error)
{
    const mw_profile *profile = subject->profile;
    const mw_predict_options options = {.exact = flags & MW_ANALYSE_EXACT,
                                        .is_rough = flags & MW_ANALYSE_ROUGH,
                                        .useful_bytes = subject->useful_bytes,
                                        .threads = subject->keeps_to_thread ? 1 : mw_threads_at_hand(),
                                        .earlier = own ? subject->earlier : NULL,
                                        .own = own,
                                        .progress = subject->listener.report,
                                        .progress_context = subject->listener.context};
    mw_workload *workload = analysis->workload;
    if (!mw_predict(workload, profile, &options, &analysis->prediction, error))
        return false;
    if (flags & MW_ANALYSE_ACCESSES) {
        analysis->rows =
            mw_access_rows(workload, profile, &analysis->prediction, &analysis->row_count, error);
        if (!analysis->rows)
            return false;
    }
    if ((flags & (MW_ANALYSE_SPECIMENS | MW_ANALYSE_ADVICE | MW_ANALYSE_FUSION)) &&
        !mw_specimens_take(workload, &analysis->specimens, error))
        return false;
    const mw_advice_request request = {workload,    &analysis->specimens, profile, &analysis->prediction,
                                       options,     open_subject,         subject, subject->launch,
                                       open_variant};
    if (flags & MW_ANALYSE_FUSION)
        mw_weigh_fusion(&request, &analysis->fusion);
    return !(flags & MW_ANALYSE_ADVICE) || mw_advise(&request, &analysis->advice, error);
}

/* Taking the footprints also runs the first and the last group, which make most over-reads. */
bool mw_analyse(const mw_subject *subject, unsigned flags, mw_analysis *analysis, mw_error *error)
{
    mw_workload *workload = open_subject(subject, error);
    *analysis = (mw_analysis){.workload = workload};
    const bool follows_others = subject->earlier && subject->earlier->count > 0;
    mw_footprints own = {0};
    const bool ok = workload &&
                    (!(follows_others || workload->overread) || mw_take_footprints(workload, &own, error)) &&
                    analyse(subject, flags, follows_others ? &own : NULL, analysis, error);
    free(own.items);
    return ok;
}

void mw_analysis_release(mw_analysis *analysis)
{
    mw_specimens_free(&analysis->specimens);
    free(analysis->rows);
    mw_prediction_free(&analysis->prediction);
    mw_workload_close(analysis->workload);
}
