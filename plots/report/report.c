/* report.html: the summary, the worst points, and a section for each case. */
#include "base/alloc.h"
#include "base/dialect.h"
#include "base/document.h"
#include "base/embedded.h"
#include "base/text.h"
#include "plots/report/html.h"
#include "results/ranking.h"

#include <string.h>

enum { WORST_POINTS = 10, MOST_LISTED_ROWS = 100 };

static size_t count_observed(mw_result_list list, const char *kind)
{
    size_t count = 0;
    for (size_t k = 0; k < list.count; k++)
        count += !isnan(list.rows[k].observed_seconds) && strcmp(list.rows[k].observed_kind, kind) == 0;
    return count;
}

static void write_counts(FILE *out, const mw_results *results)
{
    const mw_result_list all = results->all;
    size_t predicted = 0, failed = 0, noisy = 0;
    for (size_t k = 0; k < all.count; k++) {
        predicted += all.rows[k].predicted_seconds > 0;
        failed += strlen(all.rows[k].failure) > 0 ? 1u : 0u;
        noisy += all.rows[k].noisy;
    }
    const size_t measured = count_observed(all, "measured"), recorded = count_observed(all, "recorded");
    fprintf(out, "<p>%zu point%s from %zu case%s: %zu predicted by the model", all.count,
            all.count == 1 ? "" : "s", results->case_count, results->case_count == 1 ? "" : "s", predicted);
    if (measured)
        fprintf(out, ", %zu measured on a device", measured);
    if (recorded)
        fprintf(out, ", %zu with a recorded time from a file", recorded);
    if (noisy)
        fprintf(out, ", %zu noisy", noisy);
    if (failed)
        fprintf(out, ", <a href=\"#cautions\">%zu failed</a>", failed);
    fputs(".</p>\n", out);
}

static mw_label joined(const char *first, const char *second)
{
    return mw_label_of("%s%s%s", first, *first && *second ? ", " : "", second);
}

static bool has_coverage(const mw_table *summary)
{
    for (size_t row = 0; row < mw_table_rows(summary); row++)
        if (*mw_table_text(summary, row, "coverage"))
            return true;
    return false;
}

/* The summary's rows for the whole run have no case. */
static void write_statistics(FILE *out, const mw_table *summary, bool by_case)
{
    const bool has_intervals = has_coverage(summary);
    const char *const headings[] = {"case",
                                    mw_table_has_column(summary, "subset") ? "profile, subset" : "profile",
                                    "against",
                                    ">points",
                                    ">mean error",
                                    ">95% interval",
                                    ">worst error",
                                    ">within 20%",
                                    ">bias",
                                    ">rank correlation",
                                    has_intervals ? ">coverage" : NULL,
                                    ">median half-width",
                                    NULL};
    mw_html_begin_table(out, "statistics", headings + !by_case);
    for (size_t row = 0; row < mw_table_rows(summary); row++) {
        if ((*mw_table_text(summary, row, "case") != '\0') != by_case)
            continue;
        const char *device = mw_table_text(summary, row, "device");
        const double low = mw_table_number_or_nan(summary, row, "mean_error_low"),
                     high = mw_table_number_or_nan(summary, row, "mean_error_high");
        fputs("<tr>", out);
        if (by_case)
            mw_html_text_cell(out, mw_table_text(summary, row, "case"));
        mw_html_text_cell(
            out, joined(mw_table_text(summary, row, "profile"), mw_table_text(summary, row, "subset")).text);
        mw_html_text_cell(out, joined(mw_table_text(summary, row, "observed_kind"), device).text);
        mw_html_element(out, "td", "class=\"number\"", mw_table_text(summary, row, "points"));
        mw_html_share_cell(out, mw_table_number_or_nan(summary, row, "mean_error"), false);
        mw_html_element(out, "td", "class=\"number\"",
                        isnan(low) ? "" : mw_label_of("%.1f to %.1f%%", 100 * low, 100 * high).text);
        mw_html_share_cell(out, mw_table_number_or_nan(summary, row, "worst_error"), false);
        mw_html_share_cell(out, mw_table_number_or_nan(summary, row, "share_within_20"), false);
        mw_html_share_cell(out, mw_table_number_or_nan(summary, row, "bias"), true);
        mw_html_number_cell(out, mw_table_number_or_nan(summary, row, "rank_correlation"), MW_UNIT_PLAIN);
        if (has_intervals) {
            mw_html_share_cell(out, mw_table_number_or_nan(summary, row, "coverage"), false);
            mw_html_share_cell(out, mw_table_number_or_nan(summary, row, "median_half_width"), false);
        }
        fputs("</tr>\n", out);
    }
    mw_html_end_table(out);
}

static bool write_summary(FILE *out, const mw_report *report, mw_error *error)
{
    fputs("<h2>Summary</h2>\n", out);
    write_counts(out, report->results);
    if (report->summary && mw_table_rows(report->summary) > 0) {
        write_statistics(out, report->summary, false);
        fputs("<p class=\"note\">Error is (predicted − observed) / observed, on time. Bias is its mean with "
              "the sign kept.</p>\n",
              out);
        if (has_coverage(report->summary))
            fputs("<p class=\"note\">Coverage is the share of observed times that lie inside their "
                  "prediction's "
                  "90% interval. That interval's half-width is a share of the predicted time.</p>\n",
                  out);
        if (report->results->case_count > 1) {
            fputs("<details><summary>By case</summary>", out);
            write_statistics(out, report->summary, true);
            fputs("</details>\n", out);
        }
    }
    if (!report->gallery->is_drawn && report->gallery->count > 0)
        fputs("<p class=\"note\">The charts were not drawn. Once gnuplot is installed, <code>memwall "
              "plot</code> draws them.</p>\n",
              out);
    return mw_html_charts(out, report->gallery, NULL, error);
}

/* Which optional columns a table of points needs. */
typedef struct {
    bool name, predicted, interval, observed, device, code, registers;
} point_columns;

static point_columns begin_points(FILE *out, mw_result_list list, bool with_name)
{
    point_columns has = {.name = with_name};
    for (size_t k = 0; k < list.count; k++) {
        has.predicted |= !isnan(list.rows[k].predicted_seconds);
        has.interval |= mw_result_has_interval(&list.rows[k]);
        has.observed |= !isnan(list.rows[k].observed_seconds);
        has.code |= *list.rows[k].code != '\0';
        has.registers |= *list.rows[k].registers != '\0';
        has.device |= strcmp(list.rows[k].device, list.rows->device) != 0;
    }
    const struct {
        const char *name;
        bool is_shown;
    } columns[] = {{"case", has.name},
                   {"params", true},
                   {"profile", has.predicted},
                   {">predicted", has.predicted},
                   {">90% interval", has.interval},
                   {">GB/s", has.predicted},
                   {"limiter", has.predicted},
                   {"served by", has.predicted},
                   {"source", has.observed},
                   {">time", has.observed},
                   {">GB/s", has.observed},
                   {">error", has.predicted && has.observed},
                   {"code", has.code},
                   {">registers", has.registers},
                   {">spill bytes", has.registers}};
    const char *headings[MW_COUNT(columns) + 1] = {NULL}, **next = headings;
    for (size_t k = 0; k < MW_COUNT(columns); k++)
        if (columns[k].is_shown)
            *next++ = columns[k].name;
    mw_html_begin_table(out, "points", headings);
    return has;
}

static void write_interval(FILE *out, const mw_result *row)
{
    const mw_short_text ends =
        mw_interval_text(row->predicted_low_seconds, " to ", row->predicted_high_seconds);
    mw_html_element(out, "td", "class=\"number\"", mw_result_has_interval(row) ? ends.text : "");
}

static void write_point(FILE *out, const mw_result *row, point_columns has)
{
    fputs("<tr>", out);
    if (has.name)
        mw_html_text_cell(out, row->case_name);
    mw_html_text_cell(out, row->params);
    if (has.predicted) {
        mw_html_text_cell(out, row->profile);
        mw_html_number_cell(out, row->predicted_seconds, MW_UNIT_SECONDS);
        if (has.interval)
            write_interval(out, row);
        mw_html_number_cell(out, mw_result_gbps(row, row->predicted_seconds), MW_UNIT_PLAIN);
        mw_html_text_cell(out, mw_reword(row->is_cuda, row->limiter).text);
        mw_html_text_cell(out, mw_space_word(row->is_cuda, row->served_by));
    }
    if (has.observed) {
        const mw_label source =
            mw_label_of("%s%s", joined(row->observed_kind, has.device ? row->device : "").text,
                        row->noisy ? " (noisy)" : "");
        mw_html_text_cell(out, isnan(row->observed_seconds) ? "" : source.text);
        mw_html_number_cell(out, row->observed_seconds, MW_UNIT_SECONDS);
        mw_html_number_cell(out, mw_result_gbps(row, row->observed_seconds), MW_UNIT_PLAIN);
    }
    if (has.predicted && has.observed)
        mw_html_share_cell(out, mw_result_error(row), true);
    if (has.code)
        mw_html_text_cell(out, row->code);
    if (has.registers) {
        mw_html_element(out, "td", "class=\"number\"", row->registers);
        mw_html_element(out, "td", "class=\"number\"", row->spill_bytes);
    }
    fputs("</tr>\n", out);
}

/* By error, or where nothing can be compared, by how little bandwidth a point gets. */
static double badness(const mw_result *row, bool by_error)
{
    const double seconds = isnan(row->observed_seconds) ? row->predicted_seconds : row->observed_seconds;
    return by_error ? fabs(mw_result_error(row)) : -mw_result_gbps(row, seconds);
}

static void write_worst(FILE *out, mw_result_list all)
{
    bool by_error = false;
    for (size_t k = 0; k < all.count; k++)
        by_error |= !isnan(mw_result_error(&all.rows[k]));
    const mw_result *worst[WORST_POINTS + 1];
    size_t count = 0;
    for (const mw_result *row = all.rows; row < all.rows + all.count; row++) {
        if (isnan(badness(row, by_error)))
            continue;
        size_t at = count;
        for (; at > 0 && badness(worst[at - 1], by_error) < badness(row, by_error); at--)
            worst[at] = worst[at - 1];
        worst[at] = row;
        count += count < WORST_POINTS;
    }
    if (count == 0)
        return;
    fprintf(out, "<h2>Worst points: %s</h2>", by_error ? "largest error" : "lowest bandwidth");
    const point_columns has = begin_points(out, all, true);
    for (size_t k = 0; k < count; k++)
        write_point(out, worst[k], has);
    mw_html_end_table(out);
}

static const char *remark_on(const mw_result *row, bool is_failure)
{
    return is_failure ? row->failure : row->warning;
}

/* Neighbouring points of one case with the same remark share a row. Counts the rows in *listed. */
static void write_remarks(FILE *out, mw_result_list list, bool are_failures, size_t *listed)
{
    for (const mw_result *row = list.rows, *end = row; row < list.rows + list.count; row = end) {
        const char *text = remark_on(row, are_failures);
        while (end < list.rows + list.count && strcmp(remark_on(end, are_failures), text) == 0)
            end++;
        if (!*text || ++*listed > MOST_LISTED_ROWS)
            continue;
        if (*listed == 1) {
            fputs("<h2 id=\"cautions\">Failures and cautions</h2>", out);
            mw_html_begin_table(out, "cautions", (const char *[]){"case", "params", "kind", "cause", NULL});
        }
        fputs("<tr>", out);
        mw_html_text_cell(out, row->case_name);
        mw_html_text_cell(out, end == row + 1
                                   ? row->params
                                   : mw_label_of("%s and %td more", row->params, end - row - 1).text);
        mw_html_text_cell(out, are_failures ? "failed" : "caution");
        mw_html_text_cell(out, text);
        fputs("</tr>\n", out);
    }
}

static void write_cautions(FILE *out, const mw_results *results)
{
    size_t listed = 0;
    for (size_t k = 0; k < results->case_count; k++)
        write_remarks(out, results->cases[k], true, &listed);
    for (size_t k = 0; k < results->case_count; k++)
        write_remarks(out, results->cases[k], false, &listed);
    if (listed > 0)
        mw_html_end_table(out);
    if (listed > MOST_LISTED_ROWS)
        fprintf(out, "<p class=\"note\">%zu more are in " MW_RESULTS_FILE ".</p>\n",
                listed - MOST_LISTED_ROWS);
}

static bool write_case(FILE *out, const mw_report *report, size_t index, mw_error *error)
{
    const mw_result_list list = report->results->cases[index];
    const mw_result *longest = mw_costliest_point(list, NULL);
    mw_html_element(out, "h2", mw_label_of("id=\"case-%zu\"", index + 1).text, list.rows->case_name);
    if (!mw_html_charts(out, report->gallery, list.rows->case_name, error))
        return false;
    mw_html_annotated_source(out, report->results, longest ? longest : list.rows);
    fprintf(out, "<details><summary>%zu point%s</summary>", list.count, list.count == 1 ? "" : "s");
    const point_columns has = begin_points(out, list, false);
    for (size_t k = 0; k < list.count && k < MOST_LISTED_ROWS; k++)
        write_point(out, &list.rows[k], has);
    mw_html_end_table(out);
    if (list.count > MOST_LISTED_ROWS)
        fputs("<p class=\"note\">The rest are in " MW_RESULTS_FILE ".</p>", out);
    fputs("</details>\n", out);
    return true;
}

static void write_facts(FILE *out, const mw_table *facts)
{
    fputs("<h2>How this was made</h2>\n<div class=\"scroll\"><table><tbody>\n", out);
    for (size_t row = 0; row < mw_table_rows(facts); row++) {
        fputs("<tr>", out);
        mw_html_text_cell(out, mw_table_text(facts, row, "name"));
        mw_html_text_cell(out, mw_table_text(facts, row, "value"));
        fputs("</tr>\n", out);
    }
    mw_html_end_table(out);
}

static bool write_page(FILE *out, const mw_report *report, mw_error *error)
{
    const mw_results *results = report->results;
    fprintf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>memwall report</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>memwall report</h1>\n<nav>",
        mw_embedded_text("plots/assets/report.css"));
    for (size_t k = 0; results->case_count > 1 && k < results->case_count; k++)
        mw_html_element(out, "a", mw_label_of("href=\"#case-%zu\"", k + 1).text,
                        results->cases[k].rows->case_name);
    fputs("</nav>\n", out);
    bool ok = write_summary(out, report, error);
    write_worst(out, results->all);
    write_cautions(out, results);
    for (size_t k = 0; ok && k < results->case_count; k++)
        ok = write_case(out, report, k, error);
    if (report->facts && mw_table_rows(report->facts) > 0)
        write_facts(out, report->facts);
    fputs("</body>\n</html>\n", out);
    return ok;
}

bool mw_report_save(const mw_report *report, const char *directory, mw_error *error)
{
    mw_document page;
    if (!mw_document_open(&page, error))
        return false;
    if (write_page(page.out, report, error))
        return mw_document_save(&page, directory, "report.html", error);
    mw_document_discard(&page);
    return false;
}
