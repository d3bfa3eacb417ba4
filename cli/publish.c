#include "cli/publish.h"

#include "base/alloc.h"
#include "base/files.h"
#include "plots/report/brief.h"
#include "results/accuracy.h"
#include "results/manifest.h"

#include <stdlib.h>

const mw_option mw_option_chart = {
    "chart", 0, "KINDS",
    "sweep, scatter, waterfall, heatmap, errors, working-set, traffic, roofline, all or none"};
const mw_option mw_option_chart_format = {"chart-format", 0, "FORMATS",
                                          "pdf, png, svg, latex or terminal (default: pdf,png)"};
const mw_option mw_option_columns = {"columns", 0, "N",
                                     "charts are 1 (the default) or 2 columns of a paper wide"};
const mw_option mw_option_quantity = {"quantity", 0, "WHAT",
                                      "show bandwidth (the default), percent of the peak, or time"};
const mw_option mw_option_title = {"title", 0, "TEXT", "replace the charts' titles; '' leaves them out"};
const mw_option mw_option_x_title = {"x-title", 0, "TEXT", "what the x axis is called"};
const mw_option mw_option_y_title = {"y-title", 0, "TEXT", "what the y axis is called"};

static bool read_quantity(const mw_arguments *arguments, mw_quantity *quantity, mw_error *error)
{
    static const mw_choice quantities[] = {
        {"bandwidth", MW_SHOW_BANDWIDTH}, {"percent", MW_SHOW_PERCENT}, {"time", MW_SHOW_TIME}, {NULL, 0}};
    unsigned chosen = 0;
    if (!mw_cli_choices(arguments, &mw_option_quantity, quantities, &chosen, error))
        return false;
    *quantity = (mw_quantity)chosen;
    return (chosen & (chosen - 1)) == 0 || mw_fail_usage(error, "give one --quantity");
}

bool mw_cli_chart_options(const mw_arguments *arguments, const mw_option *format_alias,
                          mw_chart_options *options, mw_error *error)
{
    static const mw_choice kinds[] = {{"sweep", MW_CHART_SWEEP},
                                      {"scatter", MW_CHART_SCATTER},
                                      {"waterfall", MW_CHART_WATERFALL},
                                      {"heatmap", MW_CHART_HEATMAP},
                                      {"errors", MW_CHART_ERRORS},
                                      {"working-set", MW_CHART_WORKING_SET},
                                      {"traffic", MW_CHART_TRAFFIC},
                                      {"roofline", MW_CHART_ROOFLINE},
                                      {"all", MW_CHART_EVERY_KIND},
                                      {"none", 0},
                                      {NULL, 0}};
    static const mw_choice formats[] = {{"pdf", MW_CHART_PDF},           {"png", MW_CHART_PNG},
                                        {"svg", MW_CHART_SVG},           {"latex", MW_CHART_LATEX},
                                        {"terminal", MW_CHART_TERMINAL}, {NULL, 0}};
    const bool is_selection = !mw_argument(arguments, &mw_option_chart);
    *options = (mw_chart_options){.kinds = is_selection ? MW_CHART_EVERY_KIND : 0,
                                  .is_selection = is_selection,
                                  .title = mw_argument(arguments, &mw_option_title),
                                  .x_title = mw_argument(arguments, &mw_option_x_title),
                                  .y_title = mw_argument(arguments, &mw_option_y_title)};
    unsigned long long columns = 1;
    const bool ok = mw_cli_choices(arguments, &mw_option_chart, kinds, &options->kinds, error) &&
                    mw_cli_choices(arguments, &mw_option_chart_format, formats, &options->formats, error) &&
                    mw_cli_choices(arguments, format_alias, formats, &options->formats, error) &&
                    mw_argument_integer(arguments, &mw_option_columns, 1, 2, &columns, error) &&
                    read_quantity(arguments, &options->quantity, error);
    options->columns = (unsigned)columns;
    if (!options->formats)
        options->formats = MW_CHART_PDF | MW_CHART_PNG;
    return ok;
}

bool mw_cli_draw(const mw_arguments *arguments, mw_gallery *gallery, mw_error *error)
{
    if (mw_gallery_count(gallery) > 0 && !mw_gnuplot_is_installed()) {
        fputs("The charts' scripts and data are written, but not drawn: " MW_GNUPLOT_ADVICE ".\n", stderr);
        return true;
    }
    return mw_gallery_draw(gallery, arguments->jobs, stdout, error);
}

static void print_accuracy(const mw_table *summary)
{
    for (size_t row = 0; row < mw_table_rows(summary) && !*mw_table_text(summary, row, "case"); row++) {
        const char *device = mw_table_text(summary, row, "device"),
                   *subset = mw_table_text(summary, row, "subset");
        fprintf(stderr,
                "%s against %s times%s%s%s%s: mean error %.1f%%, worst %.1f%%; %.0f of %s within 20%%",
                mw_table_text(summary, row, "profile"), mw_table_text(summary, row, "observed_kind"),
                *device ? " of " : "", device, *subset ? ", " : "", subset,
                100 * mw_table_number_or_nan(summary, row, "mean_error"),
                100 * mw_table_number_or_nan(summary, row, "worst_error"),
                mw_table_number_or_nan(summary, row, "share_within_20") *
                    mw_table_number_or_nan(summary, row, "points"),
                mw_table_text(summary, row, "points"));
        if (*mw_table_text(summary, row, "coverage"))
            fprintf(stderr, "; %.0f%% inside their 90%% interval",
                    100 * mw_table_number_or_nan(summary, row, "coverage"));
        fputc('\n', stderr);
    }
}

bool mw_cli_publish(const mw_arguments *arguments, const mw_chart_options *options, const mw_results *results,
                    const char *source, const char *directory, mw_error *error)
{
    mw_chart_options with_pictures = *options;
    if (!(options->formats & MW_CHART_SVG))
        with_pictures.formats |= MW_CHART_PNG; /* the report needs one of the two */
    json_t *manifest = NULL;
    mw_table *summary = NULL, *facts = NULL;
    mw_gallery *gallery = NULL;
    char *charts = mw_format(error, "%s/charts", directory);
    bool ok = charts && mw_manifest_read(source, &manifest, error) &&
              (facts = mw_manifest_facts(manifest, error)) &&
              (summary = mw_accuracy_summary(results, error)) && mw_make_directory(directory, error) &&
              (gallery = mw_gallery_new(charts, &with_pictures, error)) &&
              mw_gallery_add_results(gallery, results, error);
    if (ok) {
        /* A chart that cannot be drawn does not cost the report. */
        const bool is_drawn = mw_cli_draw(arguments, gallery, error);
        ok = mw_report_save(&(mw_report){results, summary, facts, gallery}, directory, error) && is_drawn;
        print_accuracy(summary);
    }
    if (ok)
        fprintf(stderr, "Report: %s/report.html\n", directory);
    json_decref(manifest);
    mw_table_free(summary);
    mw_table_free(facts);
    mw_gallery_free(gallery);
    free(charts);
    return ok;
}

static bool print_points(const mw_arguments *arguments, const mw_results *results, mw_error *error)
{
    const mw_format_kind format = arguments->format;
    if (format == MW_FORMAT_CSV || format == MW_FORMAT_JSON)
        return mw_table_write(results->table, format, stdout, error);
    mw_table *brief = mw_brief_points(results, error);
    const bool ok = brief && mw_table_write(brief, format, stdout, error);
    mw_table_free(brief);
    return ok;
}

static bool save_summary(const mw_results *results, const char *directory, mw_error *error)
{
    mw_table *summary = mw_accuracy_summary(results, error);
    const bool ok = summary && mw_save_folder_table(summary, directory, MW_SUMMARY_FILE, error);
    mw_table_free(summary);
    return ok;
}

bool mw_cli_present_folder(const mw_arguments *arguments, const mw_chart_options *options,
                           const char *directory, mw_error *error)
{
    mw_results *results = mw_results_open(directory, NULL, error);
    /* Printing comes last, as a reader that closes the pipe ends this program. */
    const bool ok = results && save_summary(results, directory, error) &&
                    mw_cli_publish(arguments, options, results, directory, directory, error) &&
                    print_points(arguments, results, error);
    mw_results_free(results);
    return ok;
}
