/* A row for each point's prediction. */
#include "engine/study/study.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "base/parallel.h"
#include "base/text.h"
#include "explain/code.h"

#include <math.h>
#include <stdlib.h>

static double sectors_per_global_request(const mw_workload *workload, const mw_prediction *prediction)
{
    double sectors = 0, requests = 0;
    for (size_t k = 0; workload && k < prediction->site_count; k++) {
        if (workload->sites[k].space == MW_GLOBAL) {
            sectors += prediction->sites[k].sectors;
            requests += prediction->sites[k].requests;
        }
    }
    return requests > 0 ? sectors / requests : NAN;
}

static double gbps_of(const mw_prediction *found)
{
    return round(found->useful_bytes) / found->seconds / 1e9;
}

/* Tenths line up down a column, but would show a small value as nothing. */
static void set_tenths(mw_table *table, const char *column, double value)
{
    if (value < 1)
        mw_table_set_number(table, column, value);
    else
        mw_table_set_rounded(table, column, value, 1);
}

/* The plain table is for a terminal, so it has few columns. */
static void set_brief(mw_table *table, const mw_workload *workload, const mw_prediction *found)
{
    const double gbps = gbps_of(found);
    mw_table_set_text(table, "time", workload ? mw_seconds_text(found->seconds).text : "");
    set_tenths(table, "GB/s", gbps);
    set_tenths(table, "% of peak", 100 * gbps / found->peak_gbps);
    set_tenths(table, "sectors/request", sectors_per_global_request(workload, found));
    mw_table_set_text(table, "limiter",
                      workload ? mw_reword(workload->is_cuda, found->limiter).text : "not modelled");
    mw_table_set_text(table, "code", workload ? mw_code_of(workload).kind : "");
    mw_table_set_text(table, "90% interval",
                      workload ? mw_interval_text(found->low_seconds, "-", found->high_seconds).text : "");
}

static void set_full(mw_table *table, const mw_workload *workload, const mw_prediction *found,
                     const char *profile)
{
    mw_table_set_number(table, "seconds", found->seconds);
    mw_table_set_number(table, "useful_bytes", round(found->useful_bytes));
    mw_table_set_number(table, "gbps", gbps_of(found));
    mw_table_set_text(table, "limiter", found->limiter);
    mw_table_set_text(table, "profile", profile);
    mw_table_set_number(table, "sampled_share", found->sampled_share);
    mw_table_set_text(table, "warning", found->warning);
    mw_table_set_number(table, "sectors_per_request", sectors_per_global_request(workload, found));
    mw_table_set_number(table, "l2_hit_rate", found->l2_hit_rate);
    mw_table_set_number(table, "dram_read_bytes", round(found->dram_read_bytes));
    mw_table_set_number(table, "dram_write_bytes", round(found->dram_write_bytes));
    mw_tabulate_code(workload, table);
    mw_table_set_number(table, "low_seconds", found->low_seconds);
    mw_table_set_number(table, "high_seconds", found->high_seconds);
}

bool mw_tabulate_prediction(const mw_study *study, size_t index, const mw_analysis *found, const char *reason,
                            mw_table *table, mw_error *error)
{
    static const mw_prediction none = {.seconds = NAN,
                                       .low_seconds = NAN,
                                       .high_seconds = NAN,
                                       .useful_bytes = NAN,
                                       .limiter = "",
                                       .sampled_share = NAN,
                                       .dram_read_bytes = NAN,
                                       .dram_write_bytes = NAN,
                                       .l2_hit_rate = NAN};
    const mw_prediction *prediction = found ? &found->prediction : &none;
    const mw_workload *workload = found ? found->workload : NULL;
    const char *profile = mw_points_profile_name(study->points, index);
    if (!mw_study_start_row(study, index, table, error))
        return false;
    if (study->is_brief && mw_points_profile_count(study->points) > 1)
        mw_table_set_text(table, "profile", profile);
    if (study->is_brief)
        set_brief(table, workload, prediction);
    else
        set_full(table, workload, prediction, profile);
    mw_tabulate_captured(mw_points_captured(study->points, index), reason, study->is_brief, table);
    if (!study->is_brief)
        mw_table_set_number(table, "percent_of_peak", 100 * gbps_of(prediction) / prediction->peak_gbps);
    return true;
}

typedef struct {
    const mw_study *study;
    mw_outcome *outcomes;
    unsigned flags;
    const size_t *list; /* or NULL, for all */
} predictions;

static bool fill_outcome(const mw_study *study, size_t index, const mw_analysis *found, const char *reason,
                         mw_outcome *outcome, mw_error *error)
{
    const char *remark = found ? found->prediction.warning : reason;
    outcome->is_rough = found && found->prediction.is_rough;
    outcome->seconds = found ? found->prediction.seconds : NAN;
    for (size_t k = 0; found && k < found->workload->buffer_count; k++)
        outcome->buffer_bytes += (double)found->workload->buffers[k].bytes;
    return (outcome->row = mw_table_new(error)) &&
           mw_tabulate_prediction(study, index, found, reason, outcome->row, error) &&
           (!study->is_brief || !*remark || (outcome->remark = mw_format(error, "%s", remark)));
}

static void release_outcome(mw_outcome *outcome)
{
    mw_table_free(outcome->row);
    free(outcome->failure);
    free(outcome->remark);
    *outcome = (mw_outcome){0};
}

static bool predict_point(void *context, size_t place, mw_error *error)
{
    const predictions *all = context;
    const mw_study *study = all->study;
    const size_t index = all->list ? all->list[place] : place;
    mw_outcome *outcome = &all->outcomes[index];
    release_outcome(outcome);
    mw_error cause = {0};
    mw_point *point = study->analyse(study->points, index, all->flags, &cause);
    if (!point && !mw_points_captured(study->points, index)) {
        if ((outcome->failure = mw_alloc(1, sizeof cause, error)))
            *outcome->failure = cause;
        return outcome->failure != NULL;
    }
    const bool ok = fill_outcome(study, index, point ? &point->analysis : NULL, point ? "" : cause.message,
                                 outcome, error);
    mw_point_free(point);
    return ok;
}

static bool predict_all(mw_study *study, predictions *all, size_t count, mw_error *error)
{
    bool ok = mw_parallel_for(count, study->threads, predict_point, all, error);
    for (size_t place = 0; ok && place < count; place++) {
        const size_t index = all->list ? all->list[place] : place;
        const mw_error *failure = all->outcomes[index].failure;
        ok = !failure || mw_study_record_failure(study, index, failure, error);
    }
    return ok;
}

mw_outcome *mw_study_outcomes(mw_study *study, unsigned more_flags, mw_error *error)
{
    const size_t count = mw_points_count(study->points);
    predictions all = {study, mw_alloc(count, sizeof *all.outcomes, error), study->flags | more_flags, NULL};
    if (all.outcomes && predict_all(study, &all, count, error))
        return all.outcomes;
    mw_outcomes_free(all.outcomes, count);
    return NULL;
}

bool mw_study_refine(mw_study *study, mw_outcome *outcomes, const size_t *list, size_t count, mw_error *error)
{
    return predict_all(study, &(predictions){study, outcomes, study->flags, list}, count, error);
}

void mw_outcomes_free(mw_outcome *outcomes, size_t count)
{
    for (size_t k = 0; outcomes && k < count; k++)
        release_outcome(&outcomes[k]);
    free(outcomes);
}

static void take(mw_study *study, const mw_outcome *outcome)
{
    mw_table_copy_row(study->rows, outcome->row, 0);
    if (!outcome->remark)
        return;
    fputs("memwall: ", study->notes);
    mw_write_point_name(outcome->row, 0, study->notes);
    fprintf(study->notes, ": %s\n", outcome->remark);
}

bool mw_study_predict(mw_study *study, mw_error *error)
{
    const size_t count = mw_points_count(study->points);
    mw_outcome *outcomes = mw_study_outcomes(study, 0, error);
    if (!outcomes)
        return false;
    for (size_t k = 0; k < count; k++)
        if (outcomes[k].row)
            take(study, &outcomes[k]);
    mw_outcomes_free(outcomes, count);
    return true;
}
