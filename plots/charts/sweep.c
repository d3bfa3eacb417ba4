/* Bandwidth along a swept parameter, or along the working set that it changes. Predictions are lines in a
 * band, and observations are points with error bars. Each value of the further parameters is a group. The
 * groups have a colour each if the key stays short, and a panel each if not or if colour is for cards. */
#include "plots/charts/charts.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS_MARKED = 32, MOST_POINTS_MARKED_IN_A_PANEL = 16 };

typedef struct {
    double x;
    size_t group;
    const mw_result *row;
} placed_row;

typedef struct {
    const mw_sweep_space *space;
    bool by_working_set;
    mw_axis x;
    mw_names groups;
    placed_row *rows; /* by group, then by x */
    bool has_panels;
    size_t first_group, end_group; /* of the chart being drawn */
} sweep;

static int by_group_and_x(const void *first, const void *second)
{
    const placed_row *a = first, *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->x != b->x ? (a->x < b->x ? -1 : 1) : (a->row > b->row) - (a->row < b->row);
}

/* Values that crowd towards the low end need a logarithmic axis. If zero is among them, they are spaced
 * evenly. */
static void choose_parameter_axis(const mw_dimension *dimension, mw_axis *axis)
{
    enum { MOST_EVENLY_SPACED = 16 };
    char *const *values = dimension->values.names;
    const size_t count = dimension->values.count;
    const double low = mw_number_in(values[0]), middle = mw_number_in(values[(count - 1) / 2]),
                 high = mw_number_in(values[count - 1]);
    const bool is_crowded = count > 2 && middle - low < 0.3 * (high - low);
    if (count <= 2 || (is_crowded && low <= 0 && count <= MOST_EVENLY_SPACED))
        mw_dimension_as_categories(dimension, axis);
    else
        mw_dimension_as_scale(dimension, is_crowded, axis);
}

static mw_extent working_set_extent(const mw_sweep_space *space)
{
    mw_extent extent = MW_NO_EXTENT;
    for (size_t k = 0; k < space->results.count; k++)
        mw_extent_add(&extent, space->results.rows[k].working_set_bytes);
    return extent;
}

static bool place_rows(sweep *s, mw_error *error)
{
    const mw_sweep_space *space = s->space;
    const mw_dimension *dimension = &space->dimensions[0];
    s->rows = mw_alloc(space->results.count, sizeof *s->rows, error);
    for (size_t k = 0; s->rows && k < space->results.count; k++) {
        const mw_result *row = &space->results.rows[k];
        double x = s->by_working_set
                       ? row->working_set_bytes
                       : mw_dimension_position(dimension, &s->x,
                                               mw_param_value(row->params, dimension->name.text).text);
        s->rows[k] = (placed_row){isnan(x) ? INFINITY : x, 0, row};
        if (!mw_names_add(&s->groups, mw_other_params(space, row, 1).text, &s->rows[k].group, error))
            return false;
    }
    if (s->rows)
        qsort(s->rows, space->results.count, sizeof *s->rows, by_group_and_x);
    return s->rows != NULL;
}

/* With several profiles and devices, each time is in several rows. It is drawn once. */
static void add_points(mw_figure *figure, const sweep *s, size_t group, const mw_source *source,
                       bool only_noisy)
{
    const char *last_params = NULL;
    for (const placed_row *at = s->rows; at < s->rows + s->space->results.count; at++) {
        const double seconds = at->group == group ? mw_source_seconds(source, at->row) : NAN;
        if (isnan(seconds) || (only_noisy && !at->row->noisy) ||
            (last_params && strcmp(last_params, at->row->params) == 0))
            continue;
        last_params = at->row->params;
        const mw_extent interval =
            only_noisy ? (mw_extent){NAN, NAN} : mw_source_interval(s->space, source, at->row);
        mw_figure_add_interval(figure, at->x, mw_sweep_space_value(s->space, at->row, seconds), interval,
                               at->row->params);
    }
}

static mw_mark mark_for(const sweep *s, const mw_source *source)
{
    if (!source->is_predicted)
        return s->space->predicted_count ? MW_MARK_POINT : MW_MARK_SOLID_LINE;
    const size_t most = s->has_panels ? MOST_POINTS_MARKED_IN_A_PANEL : MOST_POINTS_MARKED;
    return s->space->dimensions[0].values.count > most ? MW_MARK_BARE_LINE : MW_MARK_LINE;
}

static void add_series(mw_figure *figure, const sweep *s, const mw_source *source, const char *name,
                       unsigned look)
{
    mw_figure_add_series(figure, name, mark_for(s, source), look);
    if (source->is_predicted)
        mw_figure_set_interval_kind(figure, s->x.is_categories ? MW_INTERVAL_STRIPS : MW_INTERVAL_RIBBON);
}

static void add_all_groups(mw_figure *figure, const sweep *s, const mw_source *source, bool only_noisy)
{
    for (size_t group = s->first_group; group < s->end_group; group++) {
        figure->panel = s->has_panels ? group - s->first_group : 0;
        add_points(figure, s, group, source, only_noisy);
    }
}

/* Black samples of a prediction and an observation, for a key whose other entries explain only colours. */
static void name_kinds(mw_figure *figure, const sweep *s)
{
    const mw_source *sources = s->space->sources;
    for (size_t k = 0; k < s->space->source_count; k++) {
        size_t first = 0;
        while (strcmp(sources[first].kind, sources[k].kind) != 0)
            first++;
        if (first == k)
            mw_figure_add_series(figure, sources[k].kind, mark_for(s, &sources[k]), MW_LOOK_BLACK);
    }
}

static void colour_groups(mw_figure *figure, const sweep *s)
{
    for (size_t group = s->first_group; group < s->end_group; group++) {
        for (size_t k = 0; k < s->space->source_count; k++) {
            add_series(figure, s, &s->space->sources[k],
                       k ? "" : mw_params_for_readers(s->groups.names[group]).text,
                       (unsigned)(group - s->first_group));
            add_points(figure, s, group, &s->space->sources[k], false);
        }
    }
    if (s->space->source_count > 1)
        name_kinds(figure, s);
}

static bool is_a_profiles_card(const mw_sweep_space *space, const mw_source *observed)
{
    for (size_t k = 0; k < space->predicted_count; k++)
        if (mw_source_look(space, &space->sources[k]) == mw_source_look(space, observed))
            return true;
    return false;
}

static void colour_sources(mw_figure *figure, const sweep *s)
{
    const mw_sweep_space *space = s->space;
    bool are_paired = true; /* each device is the card of a profile, whose name in the key serves both */
    for (size_t k = space->predicted_count; k < space->source_count; k++)
        are_paired &= is_a_profiles_card(space, &space->sources[k]);
    for (const mw_source *source = space->sources; source < space->sources + space->source_count; source++) {
        mw_label name =
            space->compares_cards ? mw_source_name(space, source) : mw_label_of("%s", source->kind);
        if (space->compares_cards && are_paired)
            name = source->is_predicted ? mw_profile_mark(space->cards, source->hardware) : (mw_label){""};
        add_series(figure, s, source, name.text, mw_source_look(space, source));
        add_all_groups(figure, s, source, false);
    }
    if (space->compares_cards && are_paired && space->source_count > space->predicted_count)
        name_kinds(figure, s);
}

static void add_noise_rings(mw_figure *figure, const sweep *s)
{
    mw_figure_add_series(figure, "noisy", MW_MARK_RING, 0);
    for (size_t k = s->space->predicted_count; k < s->space->source_count; k++)
        add_all_groups(figure, s, &s->space->sources[k], true);
    mw_figure_drop_empty_series(figure);
}

/* A straight line of the newest series, in every panel. */
static void add_line(mw_figure *figure, mw_extent x, mw_extent y, const char *about)
{
    for (size_t panel = 0; panel == 0 || panel < figure->panel_count; panel++) {
        figure->panel = panel;
        mw_figure_add_point(figure, x.low, y.low, about);
        mw_figure_add_point(figure, x.high, y.high, about);
    }
}

static void add_peaks(mw_figure *figure, const sweep *s)
{
    const mw_sweep_space *space = s->space;
    const bool one_each = space->compares_cards && space->quantity == MW_SHOW_BANDWIDTH;
    const size_t before = figure->datum_count;
    for (size_t k = 0; k < space->predicted_count && (k == 0 || one_each); k++) {
        const mw_source *source = &space->sources[k];
        const double peak = mw_source_peak(space, source);
        mw_figure_add_series(figure, one_each ? "" : MW_PEAK_NAME, one_each ? MW_MARK_PEAK : MW_MARK_GUIDE,
                             one_each ? mw_source_look(space, source) : 1);
        add_line(figure, (mw_extent){s->x.low, s->x.high}, (mw_extent){peak, peak},
                 one_each ? mw_label_of("%s's peak", source->hardware).text : "");
        mw_figure_drop_empty_series(figure);
    }
    if (one_each && figure->datum_count > before)
        mw_figure_add_series(figure, MW_PEAK_NAME, MW_MARK_PEAK, MW_LOOK_BLACK);
}

/* One card's caches are named above the plot. Those of several, or in panels, would not fit there. */
static void add_cache_sizes(mw_figure *figure, const sweep *s)
{
    const mw_sweep_space *space = s->space;
    mw_label levels = {""};
    for (size_t level = 0; level < MW_CACHE_LEVELS; level++) {
        const size_t before = figure->datum_count;
        for (const mw_source *source = space->sources; source < space->sources + space->predicted_count;
             source++) {
            const double bytes =
                mw_source_constant(space, source, offsetof(mw_result, cache_bytes) + level * sizeof(double));
            const mw_label name =
                mw_label_of("L%zu %s", level + 1, mw_label_number(bytes, MW_UNIT_BYTES).text);
            if (!(bytes > s->x.low && bytes < s->x.high))
                continue;
            if (!space->compares_cards && !s->has_panels) {
                mw_figure_add_note(figure, MW_NOTE_RULE, bytes, 0, name.text);
                continue;
            }
            mw_figure_add_series(figure, "", MW_MARK_RULE, mw_source_look(space, source));
            add_line(figure, (mw_extent){bytes, bytes}, (mw_extent){figure->y.low, figure->y.high},
                     name.text);
        }
        if (figure->datum_count > before)
            levels = mw_label_of("%s%sL%zu", levels.text, *levels.text ? ", " : "", level + 1);
    }
    if (*levels.text)
        mw_figure_add_series(figure, mw_label_of("%s size", levels.text).text, MW_MARK_RULE, MW_LOOK_BLACK);
}

static mw_figure *draw_groups(const sweep *s, mw_error *error)
{
    const mw_sweep_space *space = s->space;
    mw_figure *figure = mw_figure_new(error);
    if (!figure)
        return NULL;
    figure->title = mw_sweep_space_title(space, space->results.rows->case_name);
    figure->footnote = mw_stars_note(space->cards, space->results);
    figure->x = s->x;
    for (size_t group = s->first_group; s->has_panels && group < s->end_group; group++)
        figure->panels[figure->panel_count++] = mw_params_for_readers(s->groups.names[group]);
    (s->groups.count > 1 && !s->has_panels ? colour_groups : colour_sources)(figure, s);
    const bool is_plain = s->has_panels && space->predicted_count == space->source_count;
    mw_figure_name_intervals(figure, is_plain ? "90% interval" : MW_INTERVAL_NAME);
    add_noise_rings(figure, s);
    /* Neither a distant peak nor one very wide interval may flatten the curves. */
    const double highest = mw_figure_y_extent(figure).high;
    if (figure->datum_count > 0)
        add_peaks(figure, s);
    const mw_extent values = mw_figure_y_extent(figure);
    const bool log = mw_extent_is_wide(values) || values.high > 4 * highest;
    mw_sweep_space_title_axis(space, &figure->y);
    mw_axis_cover_amounts(&figure->y, mw_figure_y_reach(figure, log ? 4 : 1.5), log);
    if (s->by_working_set)
        add_cache_sizes(figure, s);
    return figure;
}

/* Whether the groups' names would take more than about three lines of the key. */
static bool key_would_be_long(const sweep *s, unsigned columns)
{
    enum { SAMPLE_WIDTH = 28, LINE_WIDTH = 220 };
    double widest = 0;
    for (size_t k = 0; k < s->groups.count; k++)
        widest = fmax(widest, mw_text_width(mw_params_for_readers(s->groups.names[k]).text, MW_MEDIUM_IMAGE));
    const double in_a_line = fmax(floor(columns * LINE_WIDTH / (SAMPLE_WIDTH + widest)), 1);
    return s->groups.count > MW_LOOK_COUNT || (double)s->groups.count > 3 * in_a_line;
}

/* Groups that one chart has no room for are shared evenly among several. */
static bool add_charts(mw_gallery *gallery, sweep *s, const char *name, mw_topic topic, mw_error *error)
{
    const mw_sweep_space *space = s->space;
    bool ok = place_rows(s, error);
    const size_t count = s->groups.count, room = gallery->options.columns > 1 ? MW_MAX_PANELS : 8;
    s->has_panels = count > 1 && (space->compares_cards || mw_colour_is_for_cards(space->cards) ||
                                  key_would_be_long(s, gallery->options.columns));
    const size_t charts = (count + room - 1) / room;
    for (size_t k = 0; ok && k < charts && (!gallery->options.is_selection || k < MW_MOST_SELECTED_CHARTS);
         k++) {
        s->first_group = k * count / charts;
        s->end_group = (k + 1) * count / charts;
        ok = mw_gallery_add(gallery, draw_groups(s, error), name, topic, error);
    }
    free(s->rows);
    mw_names_free(&s->groups);
    return ok;
}

static bool add_sweep(mw_gallery *gallery, const mw_sweep_space *space, const char *kind,
                      unsigned titled_axes, mw_error *error)
{
    const mw_topic topic = {.case_name = space->results.rows->case_name, .titled_axes = titled_axes};
    const mw_label name = mw_label_of("%s-%s", kind, topic.case_name);
    if (space->varying_count == 0)
        return mw_add_bars(gallery, space, name.text, topic, error);
    sweep s = {.space = space};
    choose_parameter_axis(&space->dimensions[0], &s.x);
    return add_charts(gallery, &s, name.text, topic, error);
}

bool mw_add_sweeps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error)
{
    /* Cards with different peaks compare fairly only by their shares of them. */
    const bool adds_percent = gallery->options.is_selection && !gallery->options.quantity &&
                              space->predicted_count > 1 && (space->known & MW_SHOW_PERCENT);
    if (!add_sweep(gallery, space, "sweep", MW_X_AXIS | MW_Y_AXIS, error))
        return false;
    if (!adds_percent)
        return true;
    mw_sweep_space in_percent = *space;
    in_percent.quantity = MW_SHOW_PERCENT;
    return add_sweep(gallery, &in_percent, "percent", space->varying_count ? MW_X_AXIS : 0, error);
}

/* A selection has the curve only where it has some length, and crosses the size of a cache. */
static bool crosses_a_cache(const mw_sweep_space *space, mw_extent sizes)
{
    bool crosses = false;
    for (size_t k = 0; k < space->results.count; k++)
        for (size_t level = 0; level < MW_CACHE_LEVELS; level++) {
            const double bytes = space->results.rows[k].cache_bytes[level];
            crosses |= bytes > sizes.low && bytes < sizes.high;
        }
    return crosses && space->dimensions[0].values.count > 3;
}

/* The factor by which the first dimension changes the working set, while the others stay as in `base`. */
static double stretch_of(const mw_sweep_space *space, const mw_result *base)
{
    const mw_label others = mw_other_params(space, base, 1);
    mw_extent sizes = MW_NO_EXTENT;
    for (const mw_result *row = space->results.rows; row < space->results.rows + space->results.count; row++)
        if (strcmp(mw_other_params(space, row, 1).text, others.text) == 0)
            mw_extent_add(&sizes, row->working_set_bytes);
    return sizes.high / sizes.low;
}

/* A view of the space, which borrows its values, with the parameter that sets the working set first. */
static mw_sweep_space led_by_working_set(const mw_sweep_space *space)
{
    const mw_result *base = space->results.rows;
    while (isnan(base->working_set_bytes))
        base++;
    mw_sweep_space best = *space;
    for (size_t k = 1; k < space->varying_count; k++) {
        mw_sweep_space view = *space;
        view.dimensions[0] = space->dimensions[k];
        view.dimensions[k] = space->dimensions[0];
        if (stretch_of(&view, base) > 1.1 * stretch_of(&best, base))
            best = view;
    }
    return best;
}

bool mw_add_working_sets(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error)
{
    const mw_extent sizes = working_set_extent(space);
    if (space->varying_count == 0 || sizes.low >= sizes.high)
        return true;
    const mw_sweep_space view = led_by_working_set(space);
    if (gallery->options.is_selection && !crosses_a_cache(&view, sizes))
        return true;
    sweep s = {
        .space = &view, .by_working_set = true, .x = {.title = {"working set"}, .unit = MW_UNIT_BYTES}};
    mw_axis_cover(&s.x, sizes, true);
    const mw_topic topic = {.case_name = space->results.rows->case_name, .titled_axes = MW_Y_AXIS};
    return add_charts(gallery, &s, mw_label_of("working-set-%s", topic.case_name).text, topic, error);
}
