/* memwall predict: a row for each point. */
#include "cli/inputs.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "base/parallel.h"
#include "base/text.h"
#include "explain/code.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Points end in any order, and are printed in theirs. */
typedef struct {
    mw_table *table;
    char *warning; /* for stderr, or NULL */
} row;

typedef struct {
    const mw_arguments *arguments;
    const mw_points *points;
    row *rows;
} batch;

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

/* A captured launch that cannot be modelled keeps its row, with every column but no prediction. */
static bool add_row(const batch *work, size_t index, const mw_analysis *found, const char *reason,
                    mw_error *error)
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
    const bool is_brief = work->arguments->format == MW_FORMAT_TABLE;
    const char *name, *profile = mw_points_profile_name(work->points, index),
                      *remark = found ? prediction->warning : reason;
    row *out = &work->rows[index];
    char *label = mw_points_label(work->points, index, &name, error);
    bool ok = label && (out->table = mw_table_new(error));
    if (ok) {
        mw_table_add_row(out->table);
        mw_table_set_text(out->table, "case", name);
        mw_table_set_text(out->table, "params", label);
        if (is_brief && mw_argument_at(work->arguments, &mw_option_profile, 1))
            mw_table_set_text(out->table, "profile", profile);
        if (is_brief)
            set_brief(out->table, workload, prediction);
        else
            set_full(out->table, workload, prediction, profile);
        mw_cli_tabulate_captured(mw_points_captured(work->points, index), reason, is_brief, out->table);
        if (!is_brief)
            mw_table_set_number(out->table, "percent_of_peak",
                                100 * gbps_of(prediction) / prediction->peak_gbps);
    }
    if (ok && is_brief && *remark)
        ok = (out->warning =
                  mw_format(error, "memwall: %s%s%s: %s\n", name, *label ? " " : "", label, remark));
    free(label);
    return ok;
}

static bool predict_point(void *context, size_t index, mw_error *error)
{
    const batch *work = context;
    mw_point *point = mw_cli_analyse(work->points, index, mw_cli_exactness(work->arguments), error);
    if (!point && !mw_points_captured(work->points, index))
        return false;
    const mw_error cause = point ? (mw_error){0} : *error;
    const bool ok = add_row(work, index, point ? &point->analysis : NULL, cause.message, error);
    mw_point_free(point);
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_points *points = mw_cli_points(arguments, true, error);
    const size_t count = points ? mw_points_count(points) : 0;
    batch work = {arguments, points, points ? mw_alloc(count, sizeof(row), error) : NULL};
    const bool ok = work.rows && mw_parallel_for(count, arguments->jobs, predict_point, &work, error);
    for (size_t k = 0; work.rows && k < count; k++) {
        if (ok) {
            mw_table_copy_row(arguments->table, work.rows[k].table, 0);
            fputs(work.rows[k].warning ? work.rows[k].warning : "", stderr);
        }
        mw_table_free(work.rows[k].table);
        free(work.rows[k].warning);
    }
    free(work.rows);
    mw_points_close(points);
    return ok && mw_print_table(arguments, error);
}

MW_COMMAND(predict, "INPUT...", 1, SIZE_MAX, "predict each point's time and bandwidth on modelled hardware",
           &mw_option_profile, MW_INPUT_OPTIONS, &mw_option_exact, &mw_option_format, &mw_option_jobs);
