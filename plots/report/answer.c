/* What the report opens with: where the time goes, why, and what to change. */
#include "plots/report/sections.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "base/text.h"
#include "plots/charts/sweep_space.h"
#include "results/levels.h"
#include "results/manifest.h"
#include "results/ranking.h"

#include <stdlib.h>
#include <string.h>

/* The first few kernels are described even without advice. */
enum { MOST_RANKED = 10, ALWAYS_DESCRIBED = 3 };

typedef struct {
    FILE *out;
    const mw_results *results;
    double total_seconds; /* of a captured program's launches on this profile; otherwise 0 */
} answer;

static mw_label gain_text(double gain)
{
    return mw_label_of("%.*f times faster", mw_gain_decimals(gain), gain);
}

static bool is_worthwhile(const mw_table *fixes, size_t row, const char *how)
{
    return strcmp(mw_table_text(fixes, row, "worthwhile"), how) == 0;
}

static bool has_advice(const mw_results *results, const mw_result *point)
{
    const mw_rows rows = mw_result_details(point, results->advice);
    return rows.first < rows.end;
}

static void write_link(const answer *a, const mw_result *point)
{
    size_t index = 0;
    while (point >= a->results->cases[index].rows + a->results->cases[index].count)
        index++;
    mw_html_element(a->out, "a", mw_label_of("href=\"#case-%zu\"", index + 1).text,
                    mw_point_name(point).text);
}

static void write_ranked(const answer *a, const mw_result *point)
{
    const mw_table *fixes = a->results->fixes;
    const mw_rows rows = mw_result_details(point, fixes);
    fputs("<tr><td>", a->out);
    write_link(a, point);
    fputs("</td>", a->out);
    mw_html_number_cell(a->out, mw_result_cost(point), MW_UNIT_SECONDS);
    if (a->total_seconds > 0) {
        mw_html_bar_cell(a->out, mw_result_cost(point) / a->total_seconds);
        mw_html_number_cell(a->out, point->launches, MW_UNIT_PLAIN);
    }
    mw_html_text_cell(a->out, mw_reword(point->is_cuda, point->limiter).text);
    mw_label best = mw_label_of("%s", has_advice(a->results, point) ? "none" : "not sought");
    if (rows.first < rows.end && is_worthwhile(fixes, rows.first, "yes"))
        best = gain_text(mw_table_number_or_nan(fixes, rows.first, "gain"));
    else if (rows.first < rows.end && is_worthwhile(fixes, rows.first, "together"))
        best = mw_label_of("several together");
    mw_html_text_cell(a->out, best.text);
    fputs("</tr>\n", a->out);
}

static void write_ranking(const answer *a, const mw_result *const *kernels, size_t count)
{
    const char *const of_program[] = {"kernel",     ">predicted time", ">share", ">launches",
                                      "limited by", "first fix",       NULL};
    const char *const of_cases[] = {"kernel", ">predicted time", "limited by", "first fix", NULL};
    mw_html_begin_table(a->out, "ranking", a->total_seconds > 0 ? of_program : of_cases);
    for (size_t k = 0; k < count && k < MOST_RANKED; k++)
        write_ranked(a, kernels[k]);
    mw_html_end_table(a->out);
}

static void write_time(const answer *a, const mw_result *point)
{
    fprintf(a->out, "<b>%s</b> predicted", mw_seconds_text(point->predicted_seconds).text);
    if (point->launches > 1)
        fprintf(a->out, " for each of %.0f launches", point->launches);
    if (mw_result_has_interval(point))
        fprintf(a->out, " (90%% interval: %s)",
                mw_interval_text(point->predicted_low_seconds, " to ", point->predicted_high_seconds).text);
    if (!isnan(point->observed_seconds))
        mw_html_text(a->out, mw_label_of(", and %s %s%s%s", mw_seconds_text(point->observed_seconds).text,
                                         point->observed_kind, *point->device ? " on " : "", point->device)
                                 .text);
    fputs(". ", a->out);
}

/* A share of DRAM's peak says nothing of a kernel whose data comes from elsewhere. */
static void write_bandwidth(FILE *out, const mw_result *point)
{
    const double gbps = mw_result_gbps(point, point->predicted_seconds), *bytes = point->traffic_bytes,
                 percent = mw_result_percent_of_peak(point, point->predicted_seconds),
                 dram_bytes = fmax(bytes[MW_DRAM_LEVEL], 0);
    const bool has_traffic = !isnan(bytes[MW_L1_LEVEL]);
    if (isnan(gbps))
        return;
    const mw_label use =
        mw_label_of("uses %s at %s", mw_bytes_text(point->useful_bytes).text, mw_label_rate(gbps).text);
    if (bytes[MW_HOST_LEVEL] > dram_bytes)
        fprintf(out, "It %s, from the host's memory.", use.text);
    else if (has_traffic && (percent > 100 || dram_bytes < point->useful_bytes / 2))
        fprintf(out, "The caches serve it: it %s, and DRAM moves %s.", use.text,
                dram_bytes > 0 ? mw_bytes_text(dram_bytes).text : "nothing");
    else if (percent > 100)
        fprintf(out, "The caches serve it: it %s.", use.text);
    else if (isnan(percent))
        fprintf(out, "It %s.", use.text);
    else
        fprintf(out, "It %s, which is <b>%s%% of the peak</b>.", use.text,
                mw_label_rounded(percent, MW_UNIT_PLAIN).text);
}

static void write_cause(const answer *a, const mw_result *point, const char *cause)
{
    if (!*point->limiter)
        return;
    fputs("<p>Limited by ", a->out);
    mw_html_element(a->out, "b", "", mw_reword(point->is_cuda, point->limiter).text);
    for (size_t level = 0; level <= MW_SM_LEVEL; level++) {
        const mw_level_load load = mw_level_load_of(a->results, point, level);
        if (strcmp(load.resource, point->limiter) == 0)
            fprintf(a->out, ", for %.0f%% of the time", 100 * load.busy_share);
    }
    fputs(". ", a->out);
    mw_html_text(a->out, cause);
    fputs("</p>\n", a->out);
}

static void write_fix(FILE *out, const mw_table *fixes, size_t row, bool is_cuda)
{
    const char *line = mw_table_text(fixes, row, "line"), *example = mw_table_text(fixes, row, "example");
    fputs("<li>", out);
    mw_html_element(out, "b", "", mw_table_text(fixes, row, "fix"));
    fprintf(out, " <span class=\"gain\">%s</span><br><span class=\"note\">",
            is_worthwhile(fixes, row, "yes") ? gain_text(mw_table_number_or_nan(fixes, row, "gain")).text
                                             : "no gain alone");
    mw_html_text(out, mw_reword(is_cuda, mw_table_text(fixes, row, "fault")).text);
    if (*line)
        mw_html_text(out, mw_label_of(", %s:%s", mw_table_text(fixes, row, "file"), line).text);
    fputs(": ", out);
    mw_html_text(out, mw_table_text(fixes, row, "evidence"));
    fputs(".</span>", out);
    if (*example)
        mw_html_element(out, "pre", "", example);
    fputs("</li>\n", out);
}

static void write_fixes(const answer *a, const mw_result *point, size_t finding)
{
    const mw_table *fixes = a->results->fixes, *advice = a->results->advice;
    const mw_rows rows = mw_result_details(point, fixes);
    const char *verdict = mw_table_text(advice, finding, "verdict"),
               *failure = mw_table_text(advice, finding, "failure");
    const double together = mw_table_number_or_nan(advice, finding, "together_gain");
    size_t shown = 0;
    for (size_t row = rows.first; row < rows.end; row++) {
        if (is_worthwhile(fixes, row, "no"))
            continue;
        fputs(shown++ ? "" : "<ol class=\"fixes\">\n", a->out);
        write_fix(a->out, fixes, row, point->is_cuda);
    }
    fputs(shown ? "</ol>\n" : "", a->out);
    if (together > 0)
        fprintf(a->out, "<p>Together: <span class=\"gain\">%s</span></p>\n", gain_text(together).text);
    if (*verdict)
        mw_html_element(a->out, "p", "class=\"verdict\"", verdict);
    if (*failure) {
        fputs("<p class=\"verdict\">The search for fixes failed: ", a->out);
        mw_html_text(a->out, failure);
        fputs("</p>", a->out);
    }
}

static void write_kernel(const answer *a, const mw_result *point)
{
    const mw_rows finding = mw_result_details(point, a->results->advice);
    fputs("<section class=\"kernel\"><h4>", a->out);
    write_link(a, point);
    fputs("</h4>\n<p>", a->out);
    write_time(a, point);
    write_bandwidth(a->out, point);
    fputs("</p>\n", a->out);
    write_cause(a, point, mw_table_text(a->results->advice, finding.first, "cause"));
    mw_html_costliest_access(a->out, a->results, point);
    if (finding.first < finding.end)
        write_fixes(a, point, finding.first);
    fputs("</section>\n", a->out);
}

/* They are in no ranking, though one of them may be what the program waits for. */
static void write_unmodelled(const answer *a, const char *profile)
{
    const mw_result_list all = a->results->all;
    size_t count = 0;
    double theirs = 0, whole = 0;
    for (const mw_result *row = all.rows; row < all.rows + all.count; row++) {
        if (strcmp(row->profile, profile) != 0)
            continue;
        const double seconds = fmax(row->observed_seconds * row->launches, 0);
        count += *row->reason != '\0';
        theirs += *row->reason ? seconds : 0;
        whole += seconds;
    }
    if (count == 0)
        return;
    fprintf(a->out, "<p>This leaves out %zu kernel%s that <a href=\"#cautions\">could not be modelled</a>",
            count, count == 1 ? "" : "s");
    if (theirs > 0)
        fprintf(a->out, ", with <b>%.0f%% of the observed time</b>", 100 * theirs / whole);
    fputs(".</p>\n", a->out);
}

static void write_profile(answer *a, const char *profile, const mw_result *const *kernels, size_t count)
{
    const mw_results *results = a->results;
    a->total_seconds = 0;
    for (size_t k = 0; !isnan(kernels[0]->launches) && k < results->case_count; k++) {
        const mw_result *point = mw_costliest_point(results->cases[k], profile);
        a->total_seconds += point ? mw_result_cost(point) : 0;
    }
    const bool is_uncalibrated = mw_is_uncalibrated(&results->cards, profile);
    mw_html_element(a->out, "h3", "",
                    mw_label_of("On %s%s", profile,
                                is_uncalibrated ? "* (the card was never run to calibrate this profile)" : "")
                        .text);
    if (count > 1)
        write_ranking(a, kernels, count);
    write_unmodelled(a, profile);
    for (size_t k = 0; k < count; k++)
        if (k < ALWAYS_DESCRIBED || has_advice(results, kernels[k]))
            write_kernel(a, kernels[k]);
}

bool mw_html_answer(FILE *out, const mw_results *results, mw_error *error)
{
    if (!mw_costliest_point(results->all, NULL) || results->cards.profiles.count == 0)
        return true;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): a list of pointers */
    const mw_result **kernels = mw_alloc(MW_MAX_ADVISED, sizeof *kernels, error);
    if (!kernels)
        return false;
    answer a = {.out = out, .results = results};
    fputs("<h2 id=\"answer\">Where the time goes, and what to change</h2>\n", out);
    for (size_t k = 0; k < results->cards.profiles.count; k++) {
        const char *profile = results->cards.profiles.names[k];
        const size_t count = mw_costliest_kernels(results, profile, kernels, MW_MAX_ADVISED);
        if (count > 0)
            write_profile(&a, profile, kernels, count);
    }
    bool is_any_swept = false;
    for (size_t k = 0; k < results->case_count; k++)
        is_any_swept |= mw_is_swept(results->cases[k]);
    fprintf(out, "<p class=\"note\">%s%s</p>\n",
            is_any_swept ? "Of a sweep, this shows the longest launch. " : "",
            mw_table_rows(results->advice) > 0
                ? "Gains are predicted, by running the model on the changed kernel."
                : "These results hold no fixes; <code>memwall run</code> seeks them, unless it is given "
                  "<code>--advice 0</code>.");
    free(kernels);
    return true;
}
