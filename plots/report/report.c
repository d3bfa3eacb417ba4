/* report.html: the answer, what to beware of, the errors, the worst points, and a section for each case. */
#include "base/document.h"
#include "base/embedded.h"
#include "plots/charts/sweep_space.h"
#include "plots/report/sections.h"
#include "results/levels.h"
#include "results/ranking.h"

#include <string.h>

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
            out, mw_html_joined(mw_table_text(summary, row, "profile"), mw_table_text(summary, row, "subset"))
                     .text);
        mw_html_text_cell(out, mw_html_joined(mw_table_text(summary, row, "observed_kind"), device).text);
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
    if (report->summary && mw_table_rows(report->summary) > 0) {
        fputs("<h2>Predictions against observations</h2>\n", out);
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
    mw_html_begin_charts(out, report->gallery);
    return mw_html_end_charts(out, report->gallery, (mw_topic){0}, error);
}

/* The memory system, and the charts, of the case's costliest point on one profile. */
static bool write_point(FILE *out, const mw_report *report, const mw_result *point, mw_error *error)
{
    const mw_label params = mw_params_for_readers(point->params);
    mw_html_element(out, "h3", "",
                    mw_label_of("On %s%s%s", mw_profile_mark(&report->results->cards, point->profile).text,
                                *params.text ? ", at " : "", params.text)
                        .text);
    mw_html_begin_charts(out, report->gallery);
    mw_html_hierarchy(out, report->results, point);
    return mw_html_end_charts(out, report->gallery, (mw_topic){.case_name = point->case_name, .point = point},
                              error);
}

static bool write_case(FILE *out, const mw_report *report, size_t index, mw_error *error)
{
    const mw_results *results = report->results;
    const mw_result_list list = results->cases[index];
    const mw_result *costliest = mw_costliest_point(list, NULL);
    mw_html_element(out, "h2", mw_label_of("id=\"case-%zu\"", index + 1).text, list.rows->case_name);
    mw_html_begin_charts(out, report->gallery);
    bool ok = mw_html_end_charts(out, report->gallery, (mw_topic){.case_name = list.rows->case_name}, error);
    for (size_t k = 0; ok && k < results->cards.profiles.count; k++) {
        const mw_result *point = mw_costliest_point(list, results->cards.profiles.names[k]);
        if (point && (point->traffic_bytes[MW_L1_LEVEL] > 0 || point->traffic_bytes[MW_LOCAL_LEVEL] > 0))
            ok = write_point(out, report, point, error);
    }
    mw_html_annotated_source(out, results, costliest ? costliest : list.rows);
    mw_html_points(out, results, list);
    return ok;
}

static bool write_worst(FILE *out, const mw_report *report, mw_error *error)
{
    mw_html_worst_points(out, report->results);
    mw_html_begin_charts(out, report->gallery);
    return mw_html_end_charts(out, report->gallery, (mw_topic){.is_among_worst = true}, error);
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

static void write_contents(FILE *out, const mw_results *results)
{
    fputs("<h2>The cases</h2>\n<nav>", out);
    for (size_t k = 0; k < results->case_count; k++)
        mw_html_element(out, "a", mw_label_of("href=\"#case-%zu\"", k + 1).text,
                        results->cases[k].rows->case_name);
    fputs("</nav>\n", out);
}

static bool write_page(FILE *out, const mw_report *report, mw_error *error)
{
    const mw_results *results = report->results;
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>memwall report</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>memwall report</h1>\n",
            mw_embedded_text("plots/assets/report.css"));
    write_counts(out, results);
    bool ok = mw_html_answer(out, results, error) && mw_html_cautions(out, results, error) &&
              write_summary(out, report, error) && write_worst(out, report, error);
    if (results->case_count > 1)
        write_contents(out, results);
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
