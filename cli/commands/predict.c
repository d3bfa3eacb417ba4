/* memwall predict: a row for each point. */
#include "cli/inputs.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 4096 };

/* What is kept of a point once its launch, which may hold the user's data, is freed. */
typedef struct {
    const char *case_name;
    char *label, *profile, *warning;
    const char *limiter;
    double seconds, useful_bytes, peak_gbps, sampled_share, sectors_per_request, l2_hit_rate;
    double dram_read_bytes, dram_write_bytes;
} row;

typedef struct {
    const mw_points *points;
    bool exact;
    row *rows;
} batch;

static double sectors_per_global_request(const mw_workload *workload, const mw_prediction *prediction)
{
    double sectors = 0, requests = 0;
    for (size_t k = 0; k < prediction->site_count; k++) {
        if (workload->sites[k].space == MW_GLOBAL) {
            sectors += prediction->sites[k].sectors;
            requests += prediction->sites[k].requests;
        }
    }
    return requests > 0 ? sectors / requests : NAN;
}

static bool keep_row(row *out, const mw_point *point, const mw_workload *workload,
                     const mw_prediction *prediction, mw_error *error)
{
    *out = (row){.case_name = point->case_name,
                 .label = mw_format(error, "%s", point->label),
                 .profile = mw_format(error, "%s", mw_profile_name(point->profile)),
                 .warning = mw_format(error, "%s", prediction->warning),
                 .limiter = prediction->limiter,
                 .seconds = prediction->seconds,
                 .useful_bytes = round(prediction->useful_bytes),
                 .peak_gbps = prediction->peak_gbps,
                 .sampled_share = prediction->sampled_share,
                 .sectors_per_request = sectors_per_global_request(workload, prediction),
                 .l2_hit_rate = prediction->l2_hit_rate,
                 .dram_read_bytes = round(prediction->dram_read_bytes),
                 .dram_write_bytes = round(prediction->dram_write_bytes)};
    return out->label && out->profile && out->warning;
}

static bool predict_point(void *context, size_t index, mw_error *error)
{
    const batch *work = context;
    mw_point *point = mw_points_get(work->points, index, error);
    mw_analysis analysis = {0};
    const bool ok = point && mw_point_analyse(point, work->exact ? MW_ANALYSE_EXACT : 0, &analysis, error) &&
                    keep_row(&work->rows[index], point, analysis.workload, &analysis.prediction, error);
    mw_analysis_release(&analysis);
    mw_point_free(point);
    return ok;
}

static double gbps_of(const row *r)
{
    return r->useful_bytes / r->seconds / 1e9;
}

static void add_full_row(mw_table *table, const row *r)
{
    mw_table_set_number(table, "seconds", r->seconds);
    mw_table_set_number(table, "useful_bytes", r->useful_bytes);
    mw_table_set_number(table, "gbps", gbps_of(r));
    mw_table_set_text(table, "limiter", r->limiter);
    mw_table_set_text(table, "profile", r->profile);
    mw_table_set_number(table, "sampled_share", r->sampled_share);
    mw_table_set_text(table, "warning", r->warning);
    mw_table_set_number(table, "sectors_per_request", r->sectors_per_request);
    mw_table_set_number(table, "l2_hit_rate", r->l2_hit_rate);
    mw_table_set_number(table, "dram_read_bytes", r->dram_read_bytes);
    mw_table_set_number(table, "dram_write_bytes", r->dram_write_bytes);
}

/* Tenths line up down a column, but would show a small value as nothing. */
static void set_tenths(mw_table *table, const char *column, double value)
{
    if (value < 1)
        mw_table_set_number(table, column, value);
    else
        mw_table_set_rounded(table, column, value, 1);
}

/* For a terminal: it fits 100 columns, and warnings go to stderr. */
static void add_short_row(mw_table *table, const row *r, bool names_profile)
{
    if (names_profile)
        mw_table_set_text(table, "profile", r->profile);
    mw_table_set_text(table, "time", mw_seconds_text(r->seconds).text);
    set_tenths(table, "GB/s", gbps_of(r));
    set_tenths(table, "% of peak", 100 * gbps_of(r) / r->peak_gbps);
    set_tenths(table, "sectors/request", r->sectors_per_request);
    mw_table_set_text(table, "limiter", r->limiter);
    if (*r->warning)
        fprintf(stderr, "memwall: %s%s%s: %s\n", r->case_name, *r->label ? " " : "", r->label, r->warning);
}

static bool print_rows(const mw_arguments *arguments, const row *rows, size_t count, mw_error *error)
{
    mw_format_kind format;
    mw_table *table = mw_argument_format(arguments, &format, error) ? mw_table_new(error) : NULL;
    if (!table)
        return false;
    for (size_t k = 0; k < count; k++) {
        mw_table_add_row(table);
        mw_table_set_text(table, "case", rows[k].case_name);
        mw_table_set_text(table, "params", rows[k].label);
        if (format == MW_FORMAT_TABLE)
            add_short_row(table, &rows[k], mw_argument_at(arguments, &mw_option_profile, 1) != NULL);
        else
            add_full_row(table, &rows[k]);
    }
    const bool ok = mw_print_table(arguments, table, error);
    mw_table_free(table);
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    unsigned long long jobs = 0;
    if (!mw_argument_integer(arguments, &mw_option_jobs, 1, MAX_JOBS, &jobs, error))
        return false;
    mw_points *points = mw_cli_points(arguments, true, error);
    if (!points)
        return false;
    const size_t count = mw_points_count(points);
    batch work = {.points = points,
                  .exact = mw_argument(arguments, &mw_option_exact) != NULL,
                  .rows = mw_alloc(count, sizeof *work.rows, error)};
    const bool ok = work.rows && mw_parallel_for(count, (unsigned)jobs, predict_point, &work, error) &&
                    print_rows(arguments, work.rows, count, error);
    for (size_t k = 0; work.rows && k < count; k++) {
        free(work.rows[k].label);
        free(work.rows[k].profile);
        free(work.rows[k].warning);
    }
    free(work.rows);
    mw_points_close(points);
    return ok;
}

static const mw_option *const options[] = {&mw_option_profile, MW_INPUT_OPTIONS, &mw_option_exact,
                                           &mw_option_format,  &mw_option_jobs,  NULL};

const mw_command mw_command_predict = {.name = "predict",
                                       .inputs = "INPUT...",
                                       .min_inputs = 1,
                                       .max_inputs = SIZE_MAX,
                                       .summary =
                                           "predict each point's time and bandwidth on modelled hardware",
                                       .options = options,
                                       .run = run};
