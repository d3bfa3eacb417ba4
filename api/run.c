/* Running a study. */
#include "api/launch.h"
#include "api/result.h"
#include "api/study.h"
#include "base/alloc.h"
#include "base/document.h"

#include <stdlib.h>

typedef enum { PREDICT, EXPLAIN, MEASURE, TUNE } verb;

typedef struct {
    const memwall_study *study;
    verb what;
    unsigned flags, measured;
} order;

static mw_points *open_points(const order *o, mw_error *error)
{
    const memwall_study *study = o->study;
    if (study->names.count == 0)
        return mw_fail_null(error, "the study has no input");
    if (study->profiles.count == 0 && o->what != MEASURE)
        return mw_fail_null(error, "the study has no profile");
    mw_input_extras *extras = mw_alloc(study->names.count, sizeof *extras, error);
    if (!extras)
        return NULL;
    for (size_t k = 0; k < study->names.count; k++) {
        const mw_api_input *input = &study->inputs[k];
        extras[k] = (mw_input_extras){input->label,
                                      {input->lines, input->line_count, study->files, study->file_count}};
    }
    const mw_points_request request = {.inputs = study->names.items,
                                       .input_count = study->names.count,
                                       .settings = study->settings.items,
                                       .setting_count = study->settings.count,
                                       .profiles = study->profiles.items,
                                       .profile_count = o->what == MEASURE ? 0 : study->profiles.count,
                                       .constraints = study->constraints.items,
                                       .constraint_count = study->constraints.count,
                                       .extras = extras};
    mw_points *points = mw_points_open(&request, error);
    free(extras);
    return points;
}

static bool do_work(const order *o, mw_study *work, memwall_result *result, FILE *text, mw_error *error)
{
    const mw_api_texts *settings = &o->study->settings;
    const mw_explain_request request = {.input = o->study->names.items[0],
                                        .settings =
                                            settings->count ? settings->items : (const char *[]){NULL},
                                        .advises = !(o->flags & MEMWALL_NO_ADVICE),
                                        .text = text,
                                        .accesses = result->tables[MEMWALL_ACCESSES],
                                        .fixes = result->tables[MEMWALL_FIXES]};
    const bool ok = o->what == PREDICT   ? mw_study_predict(work, error)
                    : o->what == EXPLAIN ? mw_study_explain(work, &request, error)
                    : o->what == MEASURE ? mw_study_measure(work, error)
                                         : mw_study_tune(work, o->measured, error);
    if (!ok || mw_table_rows(work->rows) > 0)
        return ok;
    const size_t failed = mw_table_rows(work->failures);
    return failed == 1
               ? mw_fail(error, "%s", work->first_failure.message)
               : mw_fail(error, "all %zu points failed. The first: %s", failed, work->first_failure.message);
}

static bool fill(const order *o, const mw_points *points, memwall_result *result, mw_error *error)
{
    mw_document text, notes;
    if (!mw_document_open(&text, error))
        return false;
    bool ok = mw_document_open(&notes, error);
    if (ok) {
        mw_study work = {
            .points = points,
            .analyse = mw_points_analyse,
            .flags = o->flags & MEMWALL_EXACT ? MW_ANALYSE_EXACT : 0,
            .is_thorough = o->flags & MEMWALL_THOROUGH,
            .device = {o->study->device, o->flags & MEMWALL_ISOLATE, o->study->timeout_seconds, NULL},
            .notes = notes.out,
            .rows = result->tables[MEMWALL_ROWS],
            .failures = result->tables[MEMWALL_FAILURES]};
        ok = (result->notes = mw_document_finish(&notes, do_work(o, &work, result, text.out, error), error));
    }
    return (result->explanation = mw_document_finish(&text, ok, error));
}

static memwall_result *run(order o, unsigned known_flags)
{
    mw_error *error = mw_api_error();
    if (o.flags & ~known_flags)
        return mw_fail_null(error, "this call does not take the flags %#x", o.flags & ~known_flags);
    const locale_t callers = mw_use_c_locale();
    mw_points *points = open_points(&o, error);
    memwall_result *result = points ? mw_api_result_new(error) : NULL;
    if (result && !fill(&o, points, result, error)) {
        memwall_result_free(result);
        result = NULL;
    }
    mw_points_close(points);
    uselocale(callers);
    return result;
}

memwall_result *memwall_study_predict(const memwall_study *study, unsigned flags)
{
    return run((order){study, PREDICT, flags, 0}, MEMWALL_EXACT);
}

memwall_result *memwall_study_explain(const memwall_study *study, unsigned flags)
{
    return run((order){study, EXPLAIN, flags, 0}, MEMWALL_EXACT | MEMWALL_NO_ADVICE);
}

memwall_result *memwall_study_measure(const memwall_study *study, unsigned flags)
{
    return run((order){study, MEASURE, flags, 0}, MEMWALL_ISOLATE);
}

memwall_result *memwall_study_tune(const memwall_study *study, unsigned measured, unsigned flags)
{
    return run((order){study, TUNE, flags, measured}, MEMWALL_EXACT | MEMWALL_THOROUGH | MEMWALL_ISOLATE);
}
