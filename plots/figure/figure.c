#include "plots/figure/figure.h"

#include "base/alloc.h"

#include <stdlib.h>

mw_figure *mw_figure_new(mw_error *error)
{
    mw_figure *figure = mw_alloc(1, sizeof *figure, error);
    if (figure)
        figure->error = error;
    return figure;
}

void mw_figure_free(mw_figure *figure)
{
    if (!figure)
        return;
    free(figure->data);
    free(figure->notes);
    free(figure);
}

void mw_figure_add_series(mw_figure *figure, const char *name, mw_mark mark, unsigned look)
{
    if (figure->series_count < MW_MAX_SERIES)
        figure->series[figure->series_count++] =
            (mw_series){.name = mw_label_of("%s", name), .mark = mark, .look = look};
    else
        figure->failed = !mw_fail(figure->error, "a chart has room for %d series", MW_MAX_SERIES);
}

void mw_figure_set_interval_kind(mw_figure *figure, mw_interval_kind kind)
{
    figure->series[figure->series_count - 1].interval_kind = kind;
}

void mw_figure_drop_empty_series(mw_figure *figure)
{
    if (figure->series[figure->series_count - 1].datum_count == 0)
        figure->series_count--;
}

void mw_figure_name_intervals(mw_figure *figure, const char *name)
{
    const mw_series *example = NULL;
    bool has_one_look = true;
    for (const mw_series *series = figure->series; series < figure->series + figure->series_count; series++) {
        if (!mw_series_has_backdrop(series))
            continue;
        has_one_look &= !example || example->look == series->look;
        example = series;
    }
    if (!example)
        return;
    mw_figure_add_series(figure, name, MW_MARK_INTERVAL, has_one_look ? example->look : MW_LOOK_BLACK);
    mw_figure_set_interval_kind(figure, example->interval_kind);
}

static void add_datum(mw_figure *figure, mw_datum datum, const char *about)
{
    if (figure->failed || !isfinite(datum.x) || !isfinite(datum.y))
        return;
    figure->failed = !mw_grow(figure->data, figure->datum_capacity, figure->datum_count, figure->error);
    if (figure->failed)
        return;
    datum.series = figure->series_count - 1;
    datum.panel = figure->panel;
    datum.about = mw_label_of("%s", about);
    figure->data[figure->datum_count++] = datum;
    figure->series[datum.series].datum_count++;
    figure->series[datum.series].has_intervals |= isfinite(datum.y_low) && isfinite(datum.y_high);
}

void mw_figure_add_interval(mw_figure *figure, double x, double y, mw_extent interval, const char *about)
{
    const mw_datum datum = {.x = x,
                            .y = y,
                            .x_low = NAN,
                            .x_high = NAN,
                            .y_low = interval.low,
                            .y_high = interval.high,
                            .value = NAN};
    add_datum(figure, datum, about);
}

void mw_figure_add_point(mw_figure *figure, double x, double y, const char *about)
{
    mw_figure_add_interval(figure, x, y, (mw_extent){NAN, NAN}, about);
}

void mw_figure_add_box(mw_figure *figure, mw_extent x, mw_extent y, double value, const char *about)
{
    const mw_datum datum = {.x = (x.low + x.high) / 2,
                            .y = (y.low + y.high) / 2,
                            .x_low = x.low,
                            .x_high = x.high,
                            .y_low = y.low,
                            .y_high = y.high,
                            .value = value};
    add_datum(figure, datum, about);
}

void mw_figure_add_note(mw_figure *figure, mw_note_kind kind, double x, double y, const char *text)
{
    if (figure->failed || !isfinite(x) || !isfinite(y))
        return;
    figure->failed = !mw_grow(figure->notes, figure->note_capacity, figure->note_count, figure->error);
    if (!figure->failed)
        figure->notes[figure->note_count++] = (mw_note){kind, x, y, mw_label_of("%s", text)};
}

mw_extent mw_figure_x_extent(const mw_figure *figure)
{
    mw_extent extent = MW_NO_EXTENT;
    for (size_t k = 0; k < figure->datum_count; k++) {
        mw_extent_add(&extent, figure->data[k].x);
        mw_extent_add(&extent, figure->data[k].x_low);
        mw_extent_add(&extent, figure->data[k].x_high);
    }
    return extent;
}

mw_extent mw_figure_y_extent(const mw_figure *figure)
{
    mw_extent extent = MW_NO_EXTENT;
    for (size_t k = 0; k < figure->datum_count; k++) {
        mw_extent_add(&extent, figure->data[k].y);
        if (mw_series_has_backdrop(&figure->series[figure->data[k].series]))
            continue;
        mw_extent_add(&extent, figure->data[k].y_low);
        mw_extent_add(&extent, figure->data[k].y_high);
    }
    return extent;
}

mw_extent mw_figure_y_reach(const mw_figure *figure, double factor)
{
    const mw_extent data = mw_figure_y_extent(figure);
    mw_extent all = data;
    for (size_t k = 0; k < figure->datum_count; k++) {
        mw_extent_add(&all, figure->data[k].y_low);
        mw_extent_add(&all, figure->data[k].y_high);
    }
    return (mw_extent){fmax(all.low, data.low / factor), fmin(all.high, data.high * factor)};
}

void mw_figure_set_rows(mw_figure *figure, const char *const *names, size_t count)
{
    mw_axis_set_categories(&figure->y, names, count);
    figure->y.low = figure->y.high;
    figure->y.high = -0.5;
    figure->row_height = 14;
}
