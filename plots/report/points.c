/* The report's tables of points. */
#include "plots/report/sections.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "base/text.h"
#include "plots/charts/sweep_space.h"
#include "results/ranking.h"

#include <string.h>

/* Which optional columns a table of points needs. */
typedef struct {
    bool name, predicted, interval, peak, observed, device, code, registers;
} point_columns;

static point_columns begin_points(FILE *out, mw_result_list list, bool with_name)
{
    point_columns has = {.name = with_name};
    for (size_t k = 0; k < list.count; k++) {
        has.predicted |= !isnan(list.rows[k].predicted_seconds);
        has.interval |= mw_result_has_interval(&list.rows[k]);
        has.peak |= list.rows[k].peak_gbps > 0 && list.rows[k].predicted_seconds > 0;
        has.observed |= !isnan(list.rows[k].observed_seconds);
        has.code |= !with_name && *list.rows[k].code != '\0';
        has.registers |= !with_name && *list.rows[k].registers != '\0';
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
                   {">% of peak", has.peak},
                   {"limiter", has.predicted},
                   {"served by", has.predicted},
                   {"source", has.observed},
                   {">time", has.observed},
                   {">GB/s", has.observed},
                   {">% of peak", has.observed && has.peak},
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

static void write_rate(FILE *out, const mw_result *row, double seconds, bool has_peak)
{
    const double percent = mw_result_percent_of_peak(row, seconds);
    mw_html_number_cell(out, mw_result_gbps(row, seconds), MW_UNIT_PLAIN);
    if (has_peak && percent > 100)
        mw_html_element(out, "td", "class=\"number\"", "above");
    else if (has_peak)
        mw_html_number_cell(out, percent, MW_UNIT_PLAIN);
}

static void write_point(FILE *out, const mw_cards *cards, const mw_result *row, point_columns has)
{
    fputs("<tr>", out);
    if (has.name)
        mw_html_text_cell(out, row->case_name);
    mw_html_text_cell(out, mw_params_for_readers(row->params).text);
    if (has.predicted) {
        mw_html_text_cell(out, mw_profile_mark(cards, row->profile).text);
        mw_html_number_cell(out, row->predicted_seconds, MW_UNIT_SECONDS);
        if (has.interval)
            write_interval(out, row);
        write_rate(out, row, row->predicted_seconds, has.peak);
        mw_html_text_cell(out, mw_reword(row->is_cuda, row->limiter).text);
        mw_html_text_cell(out, mw_space_word(row->is_cuda, row->served_by));
    }
    if (has.observed) {
        const mw_label source =
            mw_label_of("%s%s", mw_html_joined(row->observed_kind, has.device ? row->device : "").text,
                        row->noisy ? " (noisy)" : "");
        mw_html_text_cell(out, isnan(row->observed_seconds) ? "" : source.text);
        mw_html_number_cell(out, row->observed_seconds, MW_UNIT_SECONDS);
        write_rate(out, row, row->observed_seconds, has.peak);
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

void mw_html_points(FILE *out, const mw_results *results, mw_result_list list)
{
    fprintf(out, "<details><summary>%zu point%s</summary>", list.count, list.count == 1 ? "" : "s");
    const point_columns has = begin_points(out, list, false);
    for (size_t k = 0; k < list.count && k < MW_MOST_LISTED_ROWS; k++)
        write_point(out, &results->cards, &list.rows[k], has);
    mw_html_end_table(out);
    if (list.count > MW_MOST_LISTED_ROWS)
        fputs("<p class=\"note\">The rest are in " MW_RESULTS_FILE ".</p>", out);
    fputs("</details>\n", out);
}

static void write_worst(FILE *out, const mw_results *results, mw_badness by)
{
    const mw_result *worst[MW_WORST_POINTS];
    const size_t count = mw_worst_points(results->all, by, worst, MW_WORST_POINTS);
    if (count < 2)
        return;
    fprintf(out, "<h2>Worst points: %s</h2>",
            by == MW_LARGEST_ERROR       ? "largest error"
            : isnan(worst[0]->peak_gbps) ? "lowest bandwidth"
                                         : "furthest below the peak");
    const point_columns has = begin_points(out, results->all, true);
    for (size_t k = 0; k < count; k++)
        write_point(out, &results->cards, worst[k], has);
    mw_html_end_table(out);
}

void mw_html_worst_points(FILE *out, const mw_results *results)
{
    write_worst(out, results, MW_LARGEST_ERROR);
    write_worst(out, results, MW_FURTHEST_BELOW_PEAK);
}
