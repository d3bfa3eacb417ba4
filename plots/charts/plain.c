/* A line, bar or point chart of any table's columns. */
#include "plots/charts/charts.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SERIES = MW_LOOK_COUNT + 1, MOST_POINTS_MARKED = 40 };

typedef struct {
    const mw_table *table;
    const mw_plain_chart *chart;
    const mw_chart_options *options;
    mw_dimension x, groups;
    size_t series_count;
    bool bars_lie_down; /* names read better down the side than along the bottom */
    mw_axis positions, amounts;
} plain;

typedef struct {
    double position, amount;
    size_t row;
} plain_point;

static bool check_column(const mw_table *table, const char *column, mw_error *error)
{
    if (!column || mw_table_has_column(table, column))
        return true;
    char known[1024] = "";
    for (size_t k = 0; k < mw_table_columns(table); k++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", k ? ", " : "",
                 mw_table_column_name(table, k));
    return mw_fail_usage(error, "there is no column '%s'; the columns are %s", column, known);
}

static const char *group_of(const plain *p, size_t row)
{
    return p->chart->series ? mw_table_text(p->table, row, p->chart->series) : "";
}

static bool read_row(plain *p, size_t row, mw_extent *amounts, mw_error *error)
{
    bool has_amount = false;
    for (size_t k = 0; k < p->chart->y_count; k++) {
        double amount;
        if (!mw_table_number(p->table, row, p->chart->y[k], &amount, error))
            return false;
        if (p->chart->log_y && amount <= 0)
            return mw_fail(error, "column '%s' holds %g, which a logarithmic axis cannot show",
                           p->chart->y[k], amount);
        has_amount |= isfinite(amount);
        mw_extent_add(amounts, amount);
    }
    const char *x = mw_table_text(p->table, row, p->chart->x);
    if (!has_amount || !*x)
        return true;
    if (p->chart->log_x && !(mw_number_in(x) > 0))
        return mw_fail(error, "column '%s' holds '%s', which a logarithmic axis cannot show", p->chart->x, x);
    return mw_names_add(&p->x.values, x, NULL, error) &&
           mw_names_add(&p->groups.values, group_of(p, row), NULL, error);
}

static void make_axes(plain *p, mw_extent amounts)
{
    const mw_plain_chart *chart = p->chart;
    p->x.name = mw_label_of("%s", chart->x);
    if (chart->style == MW_PLAIN_BAR)
        mw_dimension_as_categories(&p->x, &p->positions);
    else
        mw_dimension_as_scale(&p->x, chart->log_x, &p->positions);
    p->bars_lie_down = chart->style == MW_PLAIN_BAR && !mw_dimension_is_numeric(&p->x);
    const char *x_title = p->options->x_title, *y_title = p->options->y_title;
    if (x_title || p->bars_lie_down)
        p->positions.title = mw_label_of("%s", x_title ? x_title : "");

    p->amounts.unit = mw_dimension_unit(&(mw_dimension){.name = mw_label_of("%s", chart->y[0])});
    p->amounts.title = mw_label_of("%s", y_title ? y_title : chart->y_count == 1 ? chart->y[0] : "");
    if (chart->style == MW_PLAIN_BAR && chart->log_y)
        amounts.low /= 2; /* so that the shortest bar has some length */
    mw_axis_cover_amounts(&p->amounts, amounts, chart->log_y);
}

static bool read_table(plain *p, mw_error *error)
{
    const mw_plain_chart *chart = p->chart;
    bool ok = check_column(p->table, chart->x, error) && check_column(p->table, chart->series, error);
    for (size_t k = 0; ok && k < chart->y_count; k++)
        ok = check_column(p->table, chart->y[k], error);
    mw_extent amounts = MW_NO_EXTENT;
    for (size_t row = 0; ok && row < mw_table_rows(p->table); row++)
        ok = read_row(p, row, &amounts, error);
    if (!ok || !mw_dimension_sort(&p->x, error))
        return false;
    p->series_count = p->groups.values.count * chart->y_count;
    if (p->series_count == 0)
        return mw_fail(error, "no row has both '%s' and '%s'", chart->x, chart->y[0]);
    if (p->series_count > MOST_SERIES)
        return mw_fail(error,
                       "that makes %zu series, but only %d can be told apart; choose rows with --where",
                       p->series_count, MOST_SERIES);
    make_axes(p, amounts);
    return true;
}

static int by_position(const void *first, const void *second)
{
    const plain_point *a = first, *b = second;
    return a->position != b->position ? (a->position < b->position ? -1 : 1)
                                      : (a->row > b->row) - (a->row < b->row);
}

static size_t collect(const plain *p, const char *group, const char *column, plain_point *points)
{
    size_t count = 0;
    for (size_t row = 0; row < mw_table_rows(p->table); row++) {
        const plain_point point = {
            mw_dimension_position(&p->x, &p->positions, mw_table_text(p->table, row, p->chart->x)),
            mw_table_number_or_nan(p->table, row, column), row};
        if (strcmp(group_of(p, row), group) == 0 && isfinite(point.position) && isfinite(point.amount))
            points[count++] = point;
    }
    qsort(points, count, sizeof *points, by_position);
    return count;
}

static void add_bar(mw_figure *figure, const plain *p, size_t series, const plain_point *point,
                    const char *about)
{
    const double thickness = 0.76 / (double)p->series_count, base = p->amounts.log ? p->amounts.low : 0;
    const double start = point->position - 0.38 + thickness * (double)series;
    const mw_extent across = {start, start + thickness},
                    along = {fmin(base, point->amount), fmax(base, point->amount)};
    if (!p->bars_lie_down) {
        mw_figure_add_box(figure, across, along, point->amount, about);
        return;
    }
    mw_figure_add_box(figure, along, across, point->amount, about);
    if (p->series_count == 1 && p->x.values.count <= 100)
        mw_figure_add_note(figure, MW_NOTE_AFTER, along.high, point->position,
                           mw_label_rounded(point->amount, p->amounts.unit).text);
}

static mw_label series_name(const plain *p, const char *group, const char *column)
{
    const mw_plain_chart *chart = p->chart;
    /* A bare number in the key would not say what it is. */
    const mw_label named =
        isnan(mw_number_in(group)) ? mw_label_of("%s", group) : mw_label_of("%s=%s", chart->series, group);
    return chart->y_count == 1 ? named : mw_label_of("%s%s%s", named.text, *group ? ", " : "", column);
}

static bool add_series(mw_figure *figure, const plain *p, size_t series, plain_point *points, mw_error *error)
{
    /* Neighbouring bars differ most in lightness in this order. */
    static const unsigned bar_looks[MOST_SERIES] = {0, 2, 1, 5, MW_LOOK_BLACK, 3, 4};
    const char *group = p->groups.values.names[series / p->chart->y_count],
               *column = p->chart->y[series % p->chart->y_count];
    const size_t count = collect(p, group, column, points);
    const bool is_bars = p->chart->style == MW_PLAIN_BAR;
    const mw_mark line = count > MOST_POINTS_MARKED ? MW_MARK_BARE_LINE : MW_MARK_LINE;
    const mw_mark mark = is_bars                              ? MW_MARK_BOX
                         : p->chart->style == MW_PLAIN_POINTS ? MW_MARK_HOLLOW_POINT
                                                              : line;
    mw_figure_add_series(figure, series_name(p, group, column).text, mark,
                         is_bars ? bar_looks[series] : (unsigned)series);
    for (size_t k = 0; k < count; k++) {
        const char *x = mw_table_text(p->table, points[k].row, p->chart->x);
        if (is_bars && k > 0 && points[k].position == points[k - 1].position)
            return mw_fail(error,
                           "several rows have %s=%s, and one bar would hide another; use --series or --where",
                           p->chart->x, x);
        if (is_bars)
            add_bar(figure, p, series, &points[k], x);
        else
            mw_figure_add_point(figure, points[k].position, points[k].amount, x);
    }
    return true;
}

static mw_figure *draw(const plain *p, mw_error *error)
{
    plain_point *points = mw_alloc(mw_table_rows(p->table), sizeof *points, error);
    mw_figure *figure = points ? mw_figure_new(error) : NULL;
    if (figure) {
        figure->x = p->bars_lie_down ? p->amounts : p->positions;
        figure->y = p->bars_lie_down ? p->positions : p->amounts;
        if (p->bars_lie_down) {
            mw_figure_set_rows(figure, (const char *const *)p->x.values.names, p->x.values.count);
            figure->row_height = fmax(MW_LINE_HEIGHT + 1, 6.5 * (double)p->series_count);
        }
        for (size_t k = 0; k < p->series_count && !figure->failed; k++)
            figure->failed |= !add_series(figure, p, k, points, error);
    }
    free(points);
    return figure;
}

bool mw_gallery_add_plain(mw_gallery *gallery, const mw_table *table, const mw_plain_chart *chart,
                          mw_error *error)
{
    plain p = {.table = table, .chart = chart, .options = &gallery->options};
    const bool ok =
        read_table(&p, error) && mw_gallery_add(gallery, draw(&p, error), chart->name, (mw_topic){0}, error);
    mw_names_free(&p.x.values);
    mw_names_free(&p.groups.values);
    return ok;
}
