/* A case with one point has nothing to sweep along: its sources become bars. */
#include "plots/charts/charts.h"

#define HALF_HEIGHT 0.32
#define WIDEST_NAME 90 /* in points, so that the bars and their notes keep some room */

static void add_bar(mw_figure *figure, const mw_sweep_space *space, size_t index)
{
    const mw_source *source = &space->sources[index];
    const mw_result *row = mw_source_first_row(space, source);
    const double value = mw_sweep_space_value(space, row, mw_source_seconds(source, row)), y = (double)index;
    const mw_extent interval =
        source->is_predicted ? mw_source_interval(space, source, row) : (mw_extent){NAN, NAN};
    const mw_unit unit = figure->x.unit;
    mw_label note = mw_label_rounded(value, unit);
    if (!isnan(interval.low))
        note = mw_label_of("%s (%s to %s)", note.text, mw_label_rounded(interval.low, unit).text,
                           mw_label_rounded(interval.high, unit).text);
    mw_figure_add_series(figure, "", MW_MARK_BOX, mw_source_look(space, source));
    mw_figure_add_box(figure, (mw_extent){0, value}, (mw_extent){y - HALF_HEIGHT, y + HALF_HEIGHT}, value,
                      mw_label_of("%s %s", mw_source_name(space, source).text, row->params).text);
    mw_figure_add_note(figure, MW_NOTE_AFTER, fmax(value, interval.high), y, note.text);
}

static void add_whiskers(mw_figure *figure, const mw_sweep_space *space)
{
    mw_figure_add_series(figure, MW_INTERVAL_NAME, MW_MARK_WHISKER, MW_LOOK_BLACK);
    for (size_t k = 0; k < space->predicted_count; k++) {
        const mw_result *row = mw_source_first_row(space, &space->sources[k]);
        mw_figure_add_box(figure, mw_source_interval(space, &space->sources[k], row),
                          (mw_extent){(double)k, (double)k}, NAN, row->params);
    }
    mw_figure_drop_empty_series(figure);
}

/* Each is a track that its card's bar runs along. */
static void add_peaks(mw_figure *figure, const mw_sweep_space *space)
{
    mw_figure_add_series(figure, MW_PEAK_NAME, MW_MARK_TRACK, 0);
    for (size_t k = 0; k < space->predicted_count; k++) {
        const double peak = mw_source_peak(space, &space->sources[k]), y = (double)k;
        mw_figure_add_box(figure, (mw_extent){0, peak}, (mw_extent){y - 0.44, y + 0.44}, peak,
                          space->sources[k].hardware);
    }
    mw_figure_drop_empty_series(figure);
}

bool mw_add_bars(mw_gallery *gallery, const mw_sweep_space *space, const char *name, mw_topic topic,
                 mw_error *error)
{
    const mw_result *first = space->results.rows;
    mw_figure *figure = mw_figure_new(error);
    if (!figure)
        return false;
    figure->title = mw_sweep_space_title(space, mw_point_name(first).text);
    const mw_source *last = &space->sources[space->source_count ? space->source_count - 1 : 0];
    if (space->compares_cards && mw_has_one_device(space) && *last->hardware)
        figure->title = mw_label_of("%s: against %s", figure->title.text, last->hardware);
    figure->footnote = mw_stars_note(space->cards, space->results);
    mw_sweep_space_title_axis(space, &figure->x);
    add_peaks(figure, space);
    mw_label labels[MW_MAX_SOURCES];
    const char *rows[MW_MAX_SOURCES];
    for (size_t k = 0; k < space->source_count; k++) {
        add_bar(figure, space, k);
        labels[k] = space->compares_cards
                        ? mw_label_shorten(mw_source_short_name(space, &space->sources[k]).text, WIDEST_NAME,
                                           MW_MEDIUM_IMAGE)
                        : mw_label_of("%s", space->sources[k].kind);
        rows[k] = labels[k].text;
    }
    add_whiskers(figure, space);
    mw_figure_set_rows(figure, rows, space->source_count);
    mw_axis_cover_amounts(&figure->x, mw_figure_x_extent(figure), false);
    return mw_gallery_add(gallery, figure, name, topic, error);
}
