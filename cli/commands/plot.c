/* memwall plot: charts, tables and the report again from saved results, or a plain chart of any CSV. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/files.h"
#include "cli/publish.h"
#include "plots/figure/label.h"
#include "plots/report/brief.h"
#include "plots/report/pivot.h"
#include "results/accuracy.h"

#include <stdlib.h>
#include <string.h>

static const mw_option option_format = {"format", 'f', "FORMATS", "the same as --chart-format"};
static const mw_option option_where = {"where", 0, "COLUMN=VALUE",
                                       "use only these rows; values of one column are alternatives"};
static const mw_option option_tables = {"tables", 0, "FORMATS",
                                        "export the points, by card too, and the summary: latex or markdown"};
static const mw_option option_x = {"x", 'x', "COLUMN", "draw a plain chart of any CSV, along this column"};
static const mw_option option_y = {"y", 'y', "COLUMN",
                                   "plain chart: the values; repeat it for several series"};
static const mw_option option_series = {"series", 0, "COLUMN",
                                        "plain chart: a series for each value of this column"};
static const mw_option option_style = {"style", 0, "STYLE", "plain chart: line (the default), bar or points"};
static const mw_option option_log = {"log", 0, "AXES", "plain chart: logarithmic x, y or x,y"};
static const mw_option option_name = {"name", 0, "NAME",
                                      "plain chart: the name of its files (default: the CSV's, and -chart)"};

enum { TABLE_LATEX = 1, TABLE_MARKDOWN = 2, LOG_X = 1, LOG_Y = 2 };

typedef struct {
    const mw_arguments *arguments;
    const char *input;
    char *directory; /* -o, or the input's folder */
    const char **conditions;
    mw_chart_options charts;
    unsigned tables;
} request;

static char *directory_for(const char *output, const char *input, mw_error *error)
{
    const int folder_length = (int)(mw_file_name_of(input) - input) - 1;
    if (output || mw_is_folder(input))
        return mw_format(error, "%s", output ? output : input);
    return folder_length < 0 ? mw_format(error, ".")
                             : mw_format(error, "%.*s", folder_length ? folder_length : 1, input);
}

/* Frees the table. */
static bool export_table(const request *r, mw_table *table, const char *name, mw_error *error)
{
    const bool ok =
        table &&
        (mw_table_rows(table) == 0 ||
         (mw_make_directory(r->directory, error) &&
          (!(r->tables & TABLE_LATEX) ||
           mw_table_save_in(table, MW_FORMAT_LATEX, r->directory, mw_label_of("%s.tex", name).text, error)) &&
          (!(r->tables & TABLE_MARKDOWN) || mw_table_save_in(table, MW_FORMAT_MARKDOWN, r->directory,
                                                             mw_label_of("%s.md", name).text, error))));
    if (ok && mw_table_rows(table) > 0)
        fprintf(stderr, "Table: %s/%s.%s\n", r->directory, name,
                r->tables == TABLE_LATEX      ? "tex"
                : r->tables == TABLE_MARKDOWN ? "md"
                                              : "{tex,md}");
    mw_table_free(table);
    return ok;
}

/* A table for each case that is swept, and one for all the others. */
static bool export_pivots(const request *r, const mw_results *results, mw_error *error)
{
    mw_result *others = mw_alloc(results->all.count, sizeof *others, error);
    size_t count = 0;
    mw_names taken = {0};
    bool ok = others != NULL;
    for (const mw_result_list *rows = results->cases; ok && rows < results->cases + results->case_count;
         rows++) {
        mw_label name;
        if (mw_is_swept(*rows)) {
            ok = mw_label_claim_file_name(&taken, mw_label_of("pivot-%s", rows->rows->case_name).text, &name,
                                          error) &&
                 export_table(r, mw_pivot(*rows, &results->cards, r->charts.quantity, error), name.text,
                              error);
        } else {
            memcpy(others + count, rows->rows, rows->count * sizeof *others);
            count += rows->count;
        }
    }
    ok = ok && (count == 0 ||
                export_table(
                    r, mw_pivot((mw_result_list){others, count}, &results->cards, r->charts.quantity, error),
                    "cases", error));
    mw_names_free(&taken);
    free(others);
    return ok;
}

static bool export_tables(const request *r, const mw_results *results, mw_error *error)
{
    mw_table *summary = mw_accuracy_summary(results, error);
    const bool ok = summary && export_table(r, mw_brief_points(results, error), "points", error) &&
                    export_pivots(r, results, error) &&
                    export_table(r, mw_brief_summary(summary, error), "summary", error);
    mw_table_free(summary);
    return ok;
}

static bool finish_gallery(const request *r, mw_gallery *gallery, const char *directory, mw_error *error)
{
    const size_t count = mw_gallery_count(gallery);
    if (count == 0)
        return mw_fail(error, "%s has no data for that kind of chart; docs/charts.md says what each needs",
                       r->input);
    if (!mw_cli_draw(r->arguments, gallery, error))
        return false;
    fprintf(stderr, "%zu chart%s in %s\n", count, count == 1 ? "" : "s", directory);
    return true;
}

/* Chosen charts go straight into the folder that -o names. */
static bool draw_charts_alone(const request *r, const mw_results *results, mw_error *error)
{
    char *directory =
        mw_format(error, "%s%s", r->directory, mw_argument(r->arguments, &mw_option_output) ? "" : "/charts");
    mw_gallery *gallery = directory ? mw_gallery_new(directory, &r->charts, error) : NULL;
    const bool ok = gallery && mw_gallery_add_results(gallery, results, error) &&
                    finish_gallery(r, gallery, directory, error);
    mw_gallery_free(gallery);
    free(directory);
    return ok;
}

static bool plot_results(const request *r, mw_error *error)
{
    mw_results *results = mw_results_open(r->input, r->conditions, error);
    if (!results)
        return false;
    const bool is_everything =
        r->charts.is_selection && !*r->conditions && r->charts.formats != MW_CHART_TERMINAL;
    bool ok = !r->tables || export_tables(r, results, error);
    if (ok && is_everything && !r->tables)
        ok = mw_cli_publish(r->arguments, &r->charts, results, r->input, r->directory, error);
    else if (ok && r->charts.kinds && !(r->tables && r->charts.is_selection))
        ok = draw_charts_alone(r, results, error);
    mw_results_free(results);
    return ok;
}

static bool describe_plain_chart(const mw_arguments *arguments, mw_plain_chart *chart, mw_error *error)
{
    static const mw_choice styles[] = {
        {"line", MW_PLAIN_LINE}, {"bar", MW_PLAIN_BAR}, {"points", MW_PLAIN_POINTS}, {NULL, 0}};
    static const mw_choice axes[] = {{"x", LOG_X}, {"y", LOG_Y}, {"xy", LOG_X | LOG_Y}, {NULL, 0}};
    unsigned style = 0, log = 0;
    if (!mw_cli_choices(arguments, &option_style, styles, &style, error) ||
        !mw_cli_choices(arguments, &option_log, axes, &log, error))
        return false;
    chart->style = (mw_plain_style)style;
    chart->x = mw_argument(arguments, &option_x);
    chart->series = mw_argument(arguments, &option_series);
    chart->log_x = log & LOG_X;
    chart->log_y = log & LOG_Y;
    while (chart->y[chart->y_count])
        chart->y_count++;
    if (style > MW_PLAIN_POINTS)
        return mw_fail_usage(error, "give one --style");
    return (chart->x && chart->y_count > 0) || mw_fail_usage(error, "a plain chart needs both -x and -y");
}

/* A chart's data file is named after the chart, and must not replace the CSV that it came from. */
static bool check_input_survives(const request *r, const char *file, const char *name, mw_error *error)
{
    char *data = mw_format(error, "%s/%s.csv", r->directory, mw_label_file_name(name).text);

    const bool ok =
        data &&
        (!mw_is_same_file(data, file) ||
         mw_fail_usage(error, "the chart's data would replace %s; choose another --name or -o", file));
    free(data);
    return ok;
}

static bool plot_plain(const request *r, mw_error *error)
{
    const char *name = mw_argument(r->arguments, &option_name);
    const char **columns = mw_argument_list(r->arguments, &option_y, NULL, error);
    char *file = mw_results_file(r->input, error);
    const char *stem = mw_file_name_of(file ? file : "");
    const mw_label usual_name =
        mw_label_of("%.*s-chart", (int)(strrchr(stem, '.') ? strrchr(stem, '.') - stem : 100), stem);
    mw_plain_chart chart = {.name = name ? name : usual_name.text, .y = columns};
    mw_table *table = NULL;
    mw_gallery *gallery = NULL;
    const bool ok = columns && file && describe_plain_chart(r->arguments, &chart, error) &&
                    check_input_survives(r, file, chart.name, error) &&
                    (table = mw_table_where(file, (const char *[]){chart.x, NULL}, r->conditions, error)) &&
                    (gallery = mw_gallery_new(r->directory, &r->charts, error)) &&
                    mw_gallery_add_plain(gallery, table, &chart, error) &&
                    finish_gallery(r, gallery, r->directory, error);
    mw_gallery_free(gallery);
    mw_table_free(table);
    free(file);
    free(columns);
    return ok;
}

static bool asks_for_plain_chart(const mw_arguments *arguments)
{
    const mw_option *const options[] = {&option_x,     &option_y,   &option_series,
                                        &option_style, &option_log, &option_name};
    for (size_t k = 0; k < MW_COUNT(options); k++)
        if (mw_argument(arguments, options[k]))
            return true;
    return false;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    static const mw_choice tables[] = {{"latex", TABLE_LATEX}, {"markdown", TABLE_MARKDOWN}, {NULL, 0}};
    request r = {.arguments = arguments, .input = arguments->inputs[0]};
    if (!mw_cli_chart_options(arguments, &option_format, &r.charts, error) ||
        !mw_cli_choices(arguments, &option_tables, tables, &r.tables, error))
        return false;
    const bool is_plain = asks_for_plain_chart(arguments);
    if (is_plain && (r.tables || !r.charts.is_selection || r.charts.quantity))
        return mw_fail_usage(error,
                             "--chart, --quantity and --tables are for results, not for a plain chart");
    r.directory = directory_for(mw_argument(arguments, &mw_option_output), r.input, error);
    r.conditions = mw_argument_list(arguments, &option_where, NULL, error);
    const bool ok =
        r.directory && r.conditions && (is_plain ? plot_plain(&r, error) : plot_results(&r, error));
    free(r.directory);
    free(r.conditions);
    return ok;
}

MW_COMMAND(plot, "DIR|CSV", 1, 1,
           "draw charts, tables and the report from saved results, or a chart of any CSV", &mw_option_output,
           MW_CHART_OPTIONS, &option_format, &option_where, &option_tables, &option_x, &option_y,
           &option_series, &option_style, &option_log, &option_name, &mw_option_jobs);
