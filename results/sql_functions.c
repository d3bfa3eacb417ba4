/* What memwall adds to SQL: its error statistics, the median, and a point's parameters. */
#include "results/query.h"

#include "base/alloc.h"
#include "base/number.h"
#include "base/params.h"
#include "results/accuracy.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

/* A group's values, a list for each argument. */
typedef struct {
    double *values[2];
    size_t count, capacities[2];
} sample;

/* SQLite would take a text for 0. */
static double number_of(sqlite3_context *context, sqlite3_value *value)
{
    if (sqlite3_value_numeric_type(value) == SQLITE_TEXT)
        sqlite3_result_error(context, "a statistic was given a text that is no number", -1);
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

static void collect(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    mw_error ignored;
    sample *s = sqlite3_aggregate_context(context, sizeof *s);
    for (int k = 0; k < count; k++) {
        if (!s || !mw_grow(s->values[k], s->capacities[k], s->count, &ignored)) {
            sqlite3_result_error_nomem(context);
            return;
        }
        s->values[k][s->count] = number_of(context, arguments[k]);
    }
    if (s && !isnan(s->values[0][s->count]))
        s->count++;
}

/* The function's own data is its row of mw_accuracy_statistics, or NULL for the median. NaN becomes NULL. */
static void conclude(sqlite3_context *context)
{
    const mw_key *statistic = sqlite3_user_data(context);
    sample *s = sqlite3_aggregate_context(context, 0);
    mw_accuracy accuracy;
    mw_error error;
    if (!s)
        return;
    if (!statistic)
        sqlite3_result_double(context, s->count ? gsl_stats_median(s->values[0], 1, s->count) : NAN);
    else if (mw_accuracy_of(s->values[0], s->values[1], s->count, &accuracy, &error))
        sqlite3_result_double(context, *mw_key_value(statistic, &accuracy));
    else
        sqlite3_result_error_nomem(context);
    free(s->values[0]);
    free(s->values[1]);
}

/* These two functions' own data is their row of mw_interval_statistics. */
static void collect_interval(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const mw_interval_statistic *statistic = sqlite3_user_data(context);
    const double figure = statistic->of_point(
        number_of(context, arguments[0]), number_of(context, arguments[1]), number_of(context, arguments[2]));
    mw_error ignored;
    sample *s = sqlite3_aggregate_context(context, sizeof *s);
    if (!s || !mw_grow(s->values[0], s->capacities[0], s->count, &ignored))
        sqlite3_result_error_nomem(context);
    else if (!isnan(figure))
        s->values[0][s->count++] = figure;
}

static void conclude_intervals(sqlite3_context *context)
{
    const mw_interval_statistic *statistic = sqlite3_user_data(context);
    sample *s = sqlite3_aggregate_context(context, 0);
    if (!s)
        return;
    sqlite3_result_double(context, s->count ? statistic->pool(s->values[0], s->count) : NAN);
    free(s->values[0]);
}

static void relative_error(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_result_double(
        context, mw_relative_error(number_of(context, arguments[0]), number_of(context, arguments[1])));
}

static void param(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *params = (const char *)sqlite3_value_text(arguments[0]),
               *name = (const char *)sqlite3_value_text(arguments[1]);
    mw_param_span found;
    if (!params || !name || !mw_find_param(params, name, &found))
        return;
    char *end;
    const double number = mw_strtod(found.value, &end);
    if (found.value_length > 0 && end == found.value + found.value_length && isfinite(number))
        sqlite3_result_double(context, number);
    else
        sqlite3_result_text(context, found.value, found.value_length,
                            SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
}

int mw_sql_add_functions(sqlite3 *database)
{
    int status = sqlite3_create_function(database, "relative_error", 2, SQLITE_UTF8, NULL, relative_error,
                                         NULL, NULL) |
                 sqlite3_create_function(database, "param", 2, SQLITE_UTF8, NULL, param, NULL, NULL) |
                 sqlite3_create_function(database, "median", 1, SQLITE_UTF8, NULL, NULL, collect, conclude);
    for (const mw_key *statistic = mw_accuracy_statistics; statistic->name; statistic++)
        status |= sqlite3_create_function(database, statistic->name, 2, SQLITE_UTF8, (void *)statistic, NULL,
                                          collect, conclude);
    for (const mw_interval_statistic *statistic = mw_interval_statistics; statistic->name; statistic++)
        status |= sqlite3_create_function(database, statistic->name, 3, SQLITE_UTF8, (void *)statistic, NULL,
                                          collect_interval, conclude_intervals);
    return status;
}
