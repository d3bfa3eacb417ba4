/* A results folder or CSV, and its rows. docs/experiments.md describes the files. */
#ifndef MEMWALL_RESULTS_RESULTS_H
#define MEMWALL_RESULTS_RESULTS_H

#include "base/table.h"

#define MW_RESULTS_FILE "results.csv"
#define MW_SUMMARY_FILE "summary.csv"
#define MW_WATERFALL_FILE "waterfall.csv"
#define MW_ACCESSES_FILE "accesses.csv"
#define MW_CODE_FILE "code.csv"
#define MW_SOURCES_FILE "sources.csv"

enum { MW_TRAFFIC_LEVELS = 5, MW_CACHE_LEVELS = 2 };

/* The columns of bytes moved, from local memory outwards. */
extern const char *const mw_traffic_columns[MW_TRAFFIC_LEVELS];

/* What is unknown is "" or NaN. */
typedef struct {
    const char *case_name, *params, *profile, *device;
    const char *subset; /* the user's name for points whose errors are reported apart from the others' */
    const char *observed_kind; /* "measured" or "recorded"; "observed" where the file does not say */
    const char *limiter, *served_by, *warning, *failure;
    const char *code, *registers, *spill_bytes;                              /* as results.csv spells them */
    double predicted_seconds, predicted_low_seconds, predicted_high_seconds; /* a 90% interval */
    double observed_seconds, observed_low_seconds, observed_high_seconds;    /* a 95% interval */
    double useful_bytes, working_set_bytes, peak_gbps;
    double traffic_bytes[MW_TRAFFIC_LEVELS], cache_bytes[MW_CACHE_LEVELS];
    bool noisy, above_peak;
    const char *why_estimated; /* these two are from the folder's code.csv */
    bool is_cuda;
} mw_result;

/* A run of results: those of one case, or of all. */
typedef struct {
    const mw_result *rows;
    size_t count;
} mw_result_list;

typedef struct {
    mw_result_list all; /* grouped by case, and otherwise in the file's order */
    mw_result_list *cases;
    size_t case_count;
    mw_table *table;                                 /* which the rows' texts point into */
    mw_table *waterfall, *accesses, *code, *sources; /* empty where there is no such file */
} mw_results;

/* `path` is a folder that `run` wrote, or a CSV from `run`, `predict` or `measure`. Only the rows that meet
 * the conditions are kept: see mw_table_where. */
mw_results *mw_results_open(const char *path, const char *const *conditions, mw_error *error);
void mw_results_free(mw_results *results);

/* A folder's results.csv, or else the path itself. Free it with free(). */
char *mw_results_file(const char *path, mw_error *error);

/* Saves one of the folder's tables. Without rows, results.csv keeps a header, and any other file is removed.
 */
bool mw_save_folder_table(const mw_table *table, const char *directory, const char *name, mw_error *error);

/* Reads a CSV, and keeps the rows that meet the conditions, a list of "COLUMN=VALUE" that ends with NULL or
 * is NULL. Several values for one column are alternatives. Each key in `params` counts as a column. */
mw_table *mw_table_where(const char *path, const char *const *required, const char *const *conditions,
                         mw_error *error);

double mw_result_gbps(const mw_result *result, double seconds);

/* The one definition of an error; NaN without both. */
static inline double mw_relative_error(double predicted, double observed)
{
    return (predicted - observed) / observed;
}

/* That error, on time. */
double mw_result_error(const mw_result *result);

bool mw_result_has_interval(const mw_result *result); /* around its prediction */

/* The point that stands for a case where only one is shown: the longest predicted launch. NULL if none. */
const mw_result *mw_results_longest(mw_result_list list);

/* Whether a row of `waterfall` or `accesses` belongs to this result. */
bool mw_result_owns(const mw_result *result, const mw_table *details, size_t row);

#endif
