/* How far predictions lie from observations. Error is (predicted - observed) / observed, on time. */
#ifndef MEMWALL_RESULTS_ACCURACY_H
#define MEMWALL_RESULTS_ACCURACY_H

#include "base/keys.h"
#include "results/results.h"

/* Shares, not percentages. What too few points cannot give is NaN. */
typedef struct {
    size_t points;
    double mean_error, worst_error;         /* without the sign */
    double mean_error_low, mean_error_high; /* the mean's 95% confidence interval, by Student's t */
    double share_within_20;                 /* of points whose error is at most 0.2 either way */
    double bias;             /* the mean error with its sign: positive where predictions are slow */
    double rank_correlation; /* Spearman's */
} mw_accuracy;

/* A pair counts if both its times are finite and the observed one is positive. Predicting zero is -100%. */
bool mw_accuracy_of(const double *predicted_seconds, const double *observed_seconds, size_t count,
                    mw_accuracy *accuracy, mw_error *error);

/* The members after `points`, under the names that summary.csv and queries give them. */
extern const mw_key mw_accuracy_statistics[];

/* A statistic of predictions' intervals: a figure for each point, and the way that they are pooled. */
typedef struct {
    const char *name;    /* in summary.csv and in queries */
    bool is_of_observed; /* `seconds` is the observed time, and not the predicted one */
    double (*of_point)(double low, double high, double seconds); /* NaN leaves the point out */
    double (*pool)(double *figures, size_t count);               /* at least one, which it may reorder */
} mw_interval_statistic;

/* `coverage`, the share of observed times inside their intervals, and `median_half_width`, as a share of the
 * predicted time. Ends with {0}. */
extern const mw_interval_statistic mw_interval_statistics[];

/* summary.csv: a row for each pairing of profile and device over all cases, whose `case` is empty, and then
 * the same for each case. Subsets are never pooled: each has rows of its own. */
mw_table *mw_accuracy_summary(const mw_results *results, mw_error *error);

#endif
