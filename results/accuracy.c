#include "results/accuracy.h"

#include "base/alloc.h"
#include "base/names.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* Each array has room for `count`, and `work` for twice that. */
static void describe(const double *predicted, const double *observed, size_t count, double *work,
                     mw_accuracy *accuracy)
{
    const double band = 0.2 + 1e-12; /* so that 1.2 against 1 counts, however it rounds */
    double *errors = work, *sizes = work + count;
    size_t within = 0;
    for (size_t k = 0; k < count; k++) {
        errors[k] = mw_relative_error(predicted[k], observed[k]);
        sizes[k] = fabs(errors[k]);
        within += sizes[k] <= band;
    }
    accuracy->mean_error = gsl_stats_mean(sizes, 1, count);
    accuracy->worst_error = gsl_stats_max(sizes, 1, count);
    accuracy->share_within_20 = (double)within / (double)count;
    accuracy->bias = gsl_stats_mean(errors, 1, count);
    if (count < 2)
        return;
    const double reach =
        gsl_cdf_tdist_Pinv(0.975, (double)count - 1) * gsl_stats_sd(sizes, 1, count) / sqrt((double)count);
    accuracy->mean_error_low = fmax(accuracy->mean_error - reach, 0);
    accuracy->mean_error_high = accuracy->mean_error + reach;
    accuracy->rank_correlation = gsl_stats_spearman(predicted, 1, observed, 1, count, work);
}

bool mw_accuracy_of(const double *predicted_seconds, const double *observed_seconds, size_t count,
                    mw_accuracy *accuracy, mw_error *error)
{
    *accuracy = (mw_accuracy){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    double *predicted = mw_alloc(count, 4 * sizeof *predicted, error);
    if (!predicted)
        return false;
    double *observed = predicted + count, *work = observed + count;
    for (size_t k = 0; k < count; k++) {
        if (!isfinite(mw_relative_error(predicted_seconds[k], observed_seconds[k])) ||
            observed_seconds[k] < 0)
            continue;
        predicted[accuracy->points] = predicted_seconds[k];
        observed[accuracy->points++] = observed_seconds[k];
    }
    if (accuracy->points > 0)
        describe(predicted, observed, accuracy->points, work, accuracy);
    free(predicted);
    return true;
}

#define STATISTIC(member) .name = #member, .offset = offsetof(mw_accuracy, member)
const mw_key mw_accuracy_statistics[] = {{STATISTIC(mean_error)},       {STATISTIC(mean_error_low)},
                                         {STATISTIC(mean_error_high)},  {STATISTIC(worst_error)},
                                         {STATISTIC(share_within_20)},  {STATISTIC(bias)},
                                         {STATISTIC(rank_correlation)}, {0}};

static void set_cells(mw_table *table, mw_accuracy *accuracy)
{
    mw_table_set_number(table, "points", (double)accuracy->points);
    for (const mw_key *statistic = mw_accuracy_statistics; statistic->name; statistic++)
        mw_table_set_number(table, statistic->name, *mw_key_value(statistic, accuracy));
}

static double is_inside(double low, double high, double observed)
{
    return low <= high && observed > 0 ? (double)(low <= observed && observed <= high) : NAN;
}

static double half_width(double low, double high, double predicted)
{
    return low <= high && predicted > 0 ? (high - low) / 2 / predicted : NAN;
}

static double mean_of(double *figures, size_t count) /* NOLINT(readability-non-const-parameter) */
{
    double sum = 0; /* exact, unlike GSL's running mean, so that 9 of 10 is 0.9 */
    for (size_t k = 0; k < count; k++)
        sum += figures[k];
    return sum / (double)count;
}

static double median_of(double *figures, size_t count)
{
    return gsl_stats_median(figures, 1, count);
}

const mw_interval_statistic mw_interval_statistics[] = {
    {"coverage", true, is_inside, mean_of}, {"median_half_width", false, half_width, median_of}, {0}};

/* Over the pairing's points that have both times and an interval. `figures` has room for the list. */
static void set_interval_cells(mw_table *table, mw_result_list list, const size_t *pairing_of, size_t pairing,
                               double *figures)
{
    for (const mw_interval_statistic *statistic = mw_interval_statistics; statistic->name; statistic++) {
        size_t count = 0;
        for (size_t k = 0; k < list.count; k++) {
            const mw_result *row = &list.rows[k];
            if (pairing_of[k] == pairing && mw_result_has_interval(row) && !isnan(row->observed_seconds))
                figures[count++] = statistic->of_point(
                    row->predicted_low_seconds, row->predicted_high_seconds,
                    statistic->is_of_observed ? row->observed_seconds : row->predicted_seconds);
        }
        mw_table_set_number(table, statistic->name, count ? statistic->pool(figures, count) : NAN);
    }
}

/* Numbers each row's pairing of profile and device, and within it the subset. */
static bool number_pairings(mw_result_list list, size_t *pairing_of, size_t *count, mw_error *error)
{
    mw_names pairings = {0};
    bool ok = true;
    for (size_t k = 0; ok && k < list.count; k++) {
        const mw_result *row = &list.rows[k];
        char *name =
            mw_format(error, "%s\n%s\n%s\n%s", row->profile, row->device, row->observed_kind, row->subset);
        ok = name && mw_names_add(&pairings, name, &pairing_of[k], error);
        free(name);
    }
    *count = pairings.count;
    mw_names_free(&pairings);
    return ok;
}

static bool summarise(mw_table *summary, mw_result_list list, const char *case_name, bool has_subsets,
                      mw_error *error)
{
    size_t *pairing_of = mw_alloc(list.count, sizeof *pairing_of, error), pairings = 0;
    double *times = mw_alloc(list.count, 2 * sizeof *times, error);
    bool ok = pairing_of && times && number_pairings(list, pairing_of, &pairings, error);
    for (size_t pairing = 0; ok && pairing < pairings; pairing++) {
        const mw_result *example = NULL;
        for (size_t k = 0; k < list.count; k++) {
            example = pairing_of[k] == pairing ? &list.rows[k] : example;
            times[k] = pairing_of[k] == pairing ? list.rows[k].predicted_seconds : NAN;
            times[list.count + k] = list.rows[k].observed_seconds;
        }
        mw_accuracy accuracy;
        ok = mw_accuracy_of(times, times + list.count, list.count, &accuracy, error);
        if (!ok || !example || accuracy.points == 0)
            continue;
        mw_table_add_row(summary);
        mw_table_set_text(summary, "case", case_name);
        mw_table_set_text(summary, "profile", example->profile);
        mw_table_set_text(summary, "device", example->device);
        mw_table_set_text(summary, "observed_kind", example->observed_kind);
        if (has_subsets)
            mw_table_set_text(summary, "subset", example->subset);
        set_cells(summary, &accuracy);
        set_interval_cells(summary, list, pairing_of, pairing, times);
    }
    free(pairing_of);
    free(times);
    return ok;
}

mw_table *mw_accuracy_summary(const mw_results *results, mw_error *error)
{
    mw_table *summary = mw_table_new(error);
    const bool has_subsets = mw_table_has_column(results->table, "subset");
    bool ok = summary && summarise(summary, results->all, "", has_subsets, error);
    for (size_t k = 0; ok && k < results->case_count; k++)
        ok = summarise(summary, results->cases[k], results->cases[k].rows->case_name, has_subsets, error);
    if (ok)
        return summary;
    mw_table_free(summary);
    return NULL;
}
