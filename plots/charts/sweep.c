/* Bandwidth along a swept parameter, or along the working set that it changes. Predictions are lines in a
 * band, and observations are points with error bars. Further parameters make a group of series for each of
 * their values. */
#include "plots/charts/charts.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS_MARKED = 32 };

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
    size_t looks_per_group;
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

static mw_extent interval_of(const mw_sweep_space *space, const mw_source *source, const mw_result *row)
{
    if (source->is_predicted && !mw_result_has_interval(row))
        return (mw_extent){NAN, NAN};
    const double low = source->is_predicted ? row->predicted_low_seconds : row->observed_low_seconds,
                 high = source->is_predicted ? row->predicted_high_seconds : row->observed_high_seconds;
    const double a = mw_sweep_space_value(space, row, low), b = mw_sweep_space_value(space, row, high);
    return a < b ? (mw_extent){a, b} : (mw_extent){b, a};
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
            only_noisy ? (mw_extent){NAN, NAN} : interval_of(s->space, source, at->row);
        mw_figure_add_interval(figure, at->x, mw_sweep_space_value(s->space, at->row, seconds), interval,
                               at->row->params);
    }
}

static mw_mark mark_for(const sweep *s, const mw_source *source)
{
    if (!source->is_predicted)
        return s->space->predicted_count ? MW_MARK_POINT : MW_MARK_SOLID_LINE;
    return s->space->dimensions[0].values.count > MOST_POINTS_MARKED ? MW_MARK_BARE_LINE : MW_MARK_LINE;
}

/* With one source of each kind, the title names the hardware, and the key is short. */
static mw_label name_in_key(const sweep *s, const mw_source *source)
{
    return s->looks_per_group == 1 ? mw_label_of("%s", source->kind) : mw_source_name(source);
}

static mw_label title_of(const sweep *s)
{
    mw_label title = mw_label_of("%s", s->space->results.rows->case_name);
    const char *joint = ": ";
    for (size_t k = 0; s->looks_per_group == 1 && k < s->space->source_count; k++) {
        if (!*s->space->sources[k].hardware)
            continue;
        title = mw_label_of("%s%s%s", title.text, joint, s->space->sources[k].hardware);
        joint = " against ";
    }
    return title;
}

/* Where a group has one look, the key names the groups and the sources apart, and so stays short. */
static void add_group(mw_figure *figure, const sweep *s, size_t group, size_t first_look)
{
    const mw_sweep_space *space = s->space;
    for (size_t k = 0; k < space->source_count; k++) {
        const mw_source *source = &space->sources[k];
        const size_t among_its_kind = source->is_predicted ? k : k - space->predicted_count;
        mw_label name = name_in_key(s, source);
        unsigned look = (unsigned)((first_look + among_its_kind) % MW_LOOK_COUNT);
        if (s->groups.count == 1)
            look = k == space->predicted_count ? MW_LOOK_BLACK
                                               : (unsigned)(k - (k > space->predicted_count)) % MW_LOOK_COUNT;
        else if (s->looks_per_group == 1)
            name = mw_label_of("%s", k == 0 ? s->groups.names[group] : "");
        else
            name = mw_label_of("%s, %s", s->groups.names[group], name.text);
        mw_figure_add_series(figure, name.text, mark_for(s, source), look);
        if (source->is_predicted)
            mw_figure_set_interval_kind(figure, s->x.is_categories ? MW_INTERVAL_STRIPS : MW_INTERVAL_RIBBON);
        add_points(figure, s, group, source, false);
    }
}

static void add_noise_rings(mw_figure *figure, const sweep *s, size_t first_group, size_t end_group)
{
    const size_t before = figure->datum_count;
    mw_figure_add_series(figure, "noisy", MW_MARK_RING, 0);
    for (size_t group = first_group; group < end_group; group++)
        for (size_t k = s->space->predicted_count; k < s->space->source_count; k++)
            add_points(figure, s, group, &s->space->sources[k], true);
    if (figure->datum_count == before)
        figure->series_count--;
}

/* A quantity of the profile that every row agrees on, or NaN. */
static double common_value(const mw_sweep_space *space, size_t member_offset)
{
    mw_extent extent = MW_NO_EXTENT;
    for (size_t k = 0; k < space->results.count; k++)
        mw_extent_add(&extent,
                      *(const double *)(const void *)((const char *)&space->results.rows[k] + member_offset));
    return extent.low == extent.high ? extent.low : NAN;
}

static void add_guides(mw_figure *figure, const sweep *s)
{
    const double peak = common_value(s->space, offsetof(mw_result, peak_gbps));
    const mw_extent values = mw_figure_y_extent(figure);
    if (!s->space->shows_time && peak < 2 * values.high && peak > values.low / 2) {
        mw_figure_add_series(figure, "DRAM peak", MW_MARK_GUIDE, 1);
        mw_figure_add_point(figure, s->x.low, peak, "");
        mw_figure_add_point(figure, s->x.high, peak, "");
    }
    for (size_t level = 0; s->by_working_set && level < MW_CACHE_LEVELS; level++) {
        const double bytes =
            common_value(s->space, offsetof(mw_result, cache_bytes) + level * sizeof(double));
        if (bytes > s->x.low && bytes < s->x.high)
            mw_figure_add_note(
                figure, MW_NOTE_RULE, bytes, 0,
                mw_label_of("L%zu %s", level + 1, mw_label_number(bytes, MW_UNIT_BYTES).text).text);
    }
}

static mw_figure *draw_groups(const sweep *s, size_t first_group, size_t end_group, mw_error *error)
{
    const mw_sweep_space *space = s->space;
    mw_figure *figure = mw_figure_new(error);
    if (!figure)
        return NULL;
    figure->title = title_of(s);
    figure->x = s->x;
    for (size_t group = first_group; group < end_group; group++)
        add_group(figure, s, group, (group - first_group) * s->looks_per_group);
    for (size_t k = 0; s->groups.count > 1 && s->looks_per_group == 1 && k < space->source_count; k++)
        mw_figure_add_series(figure, space->sources[k].kind, mark_for(s, &space->sources[k]), MW_LOOK_BLACK);
    mw_figure_name_intervals(figure, MW_INTERVAL_NAME);
    add_noise_rings(figure, s, first_group, end_group);
    add_guides(figure, s);
    /* One very wide interval must not flatten the curves. */
    const bool log = mw_extent_is_wide(mw_figure_y_extent(figure));
    mw_sweep_space_title_axis(space, &figure->y);
    mw_axis_cover_amounts(&figure->y, mw_figure_y_reach(figure, log ? 4 : 1.5), log);
    return figure;
}

/* More groups than there are looks go on further charts. */
static bool add_charts(mw_gallery *gallery, sweep *s, const char *kind, mw_error *error)
{
    const size_t observed_count = s->space->source_count - s->space->predicted_count;
    s->looks_per_group =
        observed_count > s->space->predicted_count ? observed_count : s->space->predicted_count;
    bool ok = place_rows(s, error);
    const size_t per_chart =
        s->looks_per_group && s->looks_per_group < MW_LOOK_COUNT ? MW_LOOK_COUNT / s->looks_per_group : 1;
    const size_t most = gallery->options.is_selection ? MW_MOST_SELECTED_CHARTS * per_chart : s->groups.count;
    const char *case_name = s->space->results.rows->case_name;
    for (size_t first = 0; ok && first < s->groups.count && first < most; first += per_chart) {
        const size_t end = first + per_chart < s->groups.count ? first + per_chart : s->groups.count;
        ok = mw_gallery_add(gallery, draw_groups(s, first, end, error),
                            mw_label_of("%s-%s", kind, case_name).text, case_name, error);
    }
    free(s->rows);
    mw_names_free(&s->groups);
    return ok;
}

static const mw_result *first_row_of(const mw_sweep_space *space, const mw_source *source)
{
    const mw_result *row = space->results.rows, *end = row + space->results.count;
    while (row + 1 < end && isnan(mw_source_seconds(source, row)))
        row++;
    return row;
}

static void add_bar(mw_figure *figure, const mw_sweep_space *space, size_t index)
{
    const mw_source *source = &space->sources[index];
    const mw_result *row = first_row_of(space, source);
    const double value = mw_sweep_space_value(space, row, mw_source_seconds(source, row)), y = (double)index;
    const mw_extent interval = source->is_predicted ? interval_of(space, source, row) : (mw_extent){NAN, NAN};
    const mw_unit unit = figure->x.unit;
    mw_label note = mw_label_rounded(value, unit);
    if (!isnan(interval.low))
        note = mw_label_of("%s (%s to %s)", note.text, mw_label_rounded(interval.low, unit).text,
                           mw_label_rounded(interval.high, unit).text);
    mw_figure_add_series(figure, mw_source_name(source).text, MW_MARK_BOX,
                         (unsigned)(2 * index + index / 3) % MW_LOOK_COUNT);
    mw_figure_add_box(figure, (mw_extent){0, value}, (mw_extent){y - 0.32, y + 0.32}, value, row->params);
    mw_figure_add_note(figure, MW_NOTE_AFTER, fmax(value, interval.high), y, note.text);
}

static void add_whiskers(mw_figure *figure, const mw_sweep_space *space)
{
    const size_t before = figure->datum_count;
    mw_figure_add_series(figure, MW_INTERVAL_NAME, MW_MARK_WHISKER, MW_LOOK_BLACK);
    for (size_t k = 0; k < space->predicted_count; k++) {
        const mw_result *row = first_row_of(space, &space->sources[k]);
        mw_figure_add_box(figure, interval_of(space, &space->sources[k], row),
                          (mw_extent){(double)k, (double)k}, NAN, row->params);
    }
    if (figure->datum_count == before)
        figure->series_count--;
}

/* A case with one point has nothing to sweep along: its sources become bars. */
static bool add_single_point(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error)
{
    const mw_result *first = space->results.rows;
    mw_figure *figure = mw_figure_new(error);
    if (!figure)
        return false;
    figure->title = mw_label_of("%s %s", first->case_name, first->params);
    mw_sweep_space_title_axis(space, &figure->x);
    for (size_t k = 0; k < space->source_count; k++)
        add_bar(figure, space, k);
    add_whiskers(figure, space);
    const char *kinds[MW_MAX_SOURCES];
    for (size_t k = 0; k < space->source_count; k++)
        kinds[k] = space->sources[k].kind;
    mw_figure_set_rows(figure, kinds, space->source_count);
    mw_axis_cover_amounts(&figure->x, mw_figure_x_extent(figure), false);
    return mw_gallery_add(gallery, figure, mw_label_of("sweep-%s", first->case_name).text, first->case_name,
                          error);
}

bool mw_add_sweeps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error)
{
    if (space->varying_count == 0)
        return add_single_point(gallery, space, error);
    sweep s = {.space = space};
    choose_parameter_axis(&space->dimensions[0], &s.x);
    return add_charts(gallery, &s, "sweep", error);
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

bool mw_add_working_sets(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error)
{
    const mw_extent sizes = working_set_extent(space);
    if (space->varying_count == 0 || sizes.low >= sizes.high ||
        (gallery->options.is_selection && !crosses_a_cache(space, sizes)))
        return true;
    sweep s = {
        .space = space, .by_working_set = true, .x = {.title = {"working set"}, .unit = MW_UNIT_BYTES}};
    mw_axis_cover(&s.x, sizes, true);
    return add_charts(gallery, &s, "working-set", error);
}
