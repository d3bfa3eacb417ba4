#include "plots/report/brief.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "plots/figure/label.h"

#include <math.h>
#include <string.h>

void mw_brief_amount(mw_table *table, const char *column, double value)
{
    const double decimals = value > 0 ? 2 - floor(log10(value * 1.0005)) : 0;
    mw_table_set_rounded(table, column, value, (int)fmin(fmax(decimals, 0), 12));
}

static void set_percent(mw_table *table, const char *column, double share)
{
    mw_table_set_rounded(table, column, 100 * share, 1);
}

/* A column that would say the same in every row is left out. */
static bool varies(const mw_table *table, const char *column)
{
    for (size_t row = 1; row < mw_table_rows(table); row++)
        if (strcmp(mw_table_text(table, row, column), mw_table_text(table, 0, column)) != 0)
            return true;
    return false;
}

typedef struct {
    const char *observed_kind; /* NULL if nothing was observed */
    bool predicted, subset, profile, device, time, note, code, peak;
} point_columns;

static const char *note_on(const mw_result *row)
{
    return *row->failure ? "failed" : row->above_peak ? "above peak" : row->noisy ? "noisy" : "";
}

static point_columns columns_for(const mw_results *results)
{
    point_columns has = {.subset = varies(results->table, "subset"),
                         .profile = varies(results->table, "profile"),
                         .device = varies(results->table, "device")};
    for (const mw_result *row = results->all.rows; row < results->all.rows + results->all.count; row++) {
        const bool is_observed = !isnan(row->observed_seconds);
        has.predicted |= !isnan(row->predicted_seconds);
        has.time |= is_observed && isnan(row->useful_bytes);
        has.peak |= !isnan(mw_result_percent_of_peak(row, row->predicted_seconds));
        has.code |= *row->code != '\0';
        has.note |= strlen(note_on(row)) > 0;
        if (is_observed)
            has.observed_kind = !has.observed_kind || strcmp(has.observed_kind, row->observed_kind) == 0
                                    ? row->observed_kind
                                    : "observed";
    }
    return has;
}

static void set_result(mw_table *table, const char *kind, const mw_result *row, double seconds, bool as_time)
{
    const double value = as_time ? 1e6 * seconds : mw_result_gbps(row, seconds);
    mw_brief_amount(table, mw_label_of("%s %s", kind, as_time ? "µs" : "GB/s").text, value);
}

mw_table *mw_brief_points(const mw_results *results, mw_error *error)
{
    const point_columns has = columns_for(results);
    mw_table *table = mw_table_new(error);
    for (const mw_result *row = results->all.rows; table && row < results->all.rows + results->all.count;
         row++) {
        mw_table_add_row(table);
        mw_table_set_text(table, "case", row->case_name);
        mw_table_set_text(table, "params", row->params);
        if (has.subset)
            mw_table_set_text(table, "subset", row->subset);
        if (has.profile)
            mw_table_set_text(table, "profile", row->profile);
        if (has.device)
            mw_table_set_text(table, "device", row->device);
        if (has.predicted)
            set_result(table, "predicted", row, row->predicted_seconds, has.time);
        if (has.observed_kind)
            set_result(table, has.observed_kind, row, row->observed_seconds, has.time);
        if (has.predicted && has.observed_kind)
            set_percent(table, "time error %", mw_result_error(row));
        if (has.predicted) {
            mw_table_set_text(table, "limiter", mw_reword(row->is_cuda, row->limiter).text);
            mw_table_set_text(table, "served by", mw_space_word(row->is_cuda, row->served_by));
        }
        if (has.note)
            mw_table_set_text(table, "note", note_on(row));
        if (has.code)
            mw_table_set_text(table, "code", row->code);
        if (has.peak)
            mw_brief_amount(table, "predicted % of peak",
                            mw_result_percent_of_peak(row, row->predicted_seconds));
    }
    return table;
}

mw_table *mw_brief_summary(const mw_table *summary, mw_error *error)
{
    static const char *const shares[][2] = {{"mean_error", "mean error %"},
                                            {"worst_error", "worst error %"},
                                            {"share_within_20", "% within 20%"},
                                            {"bias", "bias %"}};
    const bool has_profile = varies(summary, "profile"), has_device = varies(summary, "device");
    const bool has_subset = varies(summary, "subset");
    mw_table *table = mw_table_new(error);
    for (size_t row = 0; table && row < mw_table_rows(summary); row++) {
        const char *case_name = mw_table_text(summary, row, "case");
        mw_table_add_row(table);
        mw_table_set_text(table, "case", *case_name ? case_name : "all cases");
        if (has_subset)
            mw_table_set_text(table, "subset", mw_table_text(summary, row, "subset"));
        if (has_profile)
            mw_table_set_text(table, "profile", mw_table_text(summary, row, "profile"));
        if (has_device)
            mw_table_set_text(table, "device", mw_table_text(summary, row, "device"));
        mw_table_set_number(table, "points", mw_table_number_or_nan(summary, row, "points"));
        for (size_t k = 0; k < MW_COUNT(shares); k++)
            set_percent(table, shares[k][1], mw_table_number_or_nan(summary, row, shares[k][0]));
        mw_table_set_rounded(table, "rank correlation",
                             mw_table_number_or_nan(summary, row, "rank_correlation"), 3);
        if (*mw_table_text(summary, row, "coverage")) {
            set_percent(table, "% inside interval", mw_table_number_or_nan(summary, row, "coverage"));
            set_percent(table, "median half-width %",
                        mw_table_number_or_nan(summary, row, "median_half_width"));
        }
    }
    return table;
}
