/* Predictions against observations over every case: the scatter, and the distribution of error. */
#include "plots/charts/charts.h"

#include "base/alloc.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BAND 0.2 /* of error in time */

typedef struct {
    mw_result_list all;
    const mw_cards *cards;
    size_t count; /* of rows with both times */
    const mw_result *first;
    bool shows_time, has_one_pairing, has_one_kind, has_subsets;
    bool shows_error; /* as the scatter's height, in place of the prediction */
} comparison;

static comparison compare(const mw_results *results)
{
    comparison c = {
        .all = results->all, .cards = &results->cards, .has_one_pairing = true, .has_one_kind = true};
    for (const mw_result *row = c.all.rows; row < c.all.rows + c.all.count; row++) {
        if (isnan(mw_result_error(row)))
            continue;
        c.first = c.count++ ? c.first : row;
        c.shows_time |= isnan(row->useful_bytes);
        c.has_subsets |= strlen(row->subset) > 0;
        c.has_one_kind &= strcmp(row->observed_kind, c.first->observed_kind) == 0;
        c.has_one_pairing &=
            strcmp(row->profile, c.first->profile) == 0 && strcmp(row->device, c.first->device) == 0;
    }
    return c;
}

static const char *observed_kind(const comparison *c)
{
    return c->has_one_kind ? c->first->observed_kind : "observed";
}

static mw_label pairing_of(const comparison *c, const mw_result *row)
{
    return mw_label_of("%s against %s",
                       *row->profile ? mw_profile_mark(c->cards, row->profile).text : "model",
                       *row->device ? row->device : row->observed_kind);
}

typedef enum { BY_NOTHING, BY_SUBSET, BY_PAIRING, BY_CASE, BY_LIMITER } division;

static mw_label title_of(const comparison *c, division by)
{
    return mw_label_of("%zu point%s%s%s%s", c->count, c->count == 1 ? "" : "s",
                       by == BY_LIMITER ? " by limiter" : "", c->has_one_pairing ? ": " : "",
                       c->has_one_pairing ? pairing_of(c, c->first).text : "");
}

static mw_label group_of(const comparison *c, division by, const mw_result *row)
{
    const char *const names[] = {
        [BY_SUBSET] = row->subset, [BY_CASE] = row->case_name, [BY_LIMITER] = row->limiter};
    if (by == BY_NOTHING || by == BY_PAIRING)
        return by == BY_PAIRING ? pairing_of(c, row) : mw_label_of("%s", "");
    return mw_label_of("%s%s%s", *names[by] ? names[by] : "other", c->has_one_pairing ? "" : ", ",
                       c->has_one_pairing ? "" : pairing_of(c, row).text);
}

/* The rows with both times, divided among at most as many groups as there are looks. */
typedef struct {
    size_t count;
    mw_label names[MW_LOOK_COUNT];
    unsigned tints[MW_LOOK_COUNT]; /* as in mw_series */
    size_t *of_row;                /* SIZE_MAX for a row without both times */
} grouping;

/* Gives each name its group. Subsets keep their order where all fit, so that their looks do not depend on
 * their sizes. Otherwise the largest come first, and the rest share the last group. Clears `sizes`. */
static void rank_groups(const mw_names *names, division by, size_t *sizes, size_t *group_of_name,
                        grouping *groups)
{
    const bool all_fit = names->count <= MW_LOOK_COUNT;
    groups->count = all_fit ? names->count : MW_LOOK_COUNT;
    groups->names[MW_LOOK_COUNT - 1] = mw_label_of("other");
    for (size_t k = 0; k < names->count; k++)
        group_of_name[k] = MW_LOOK_COUNT - 1;
    for (size_t group = 0; group < groups->count - !all_fit; group++) {
        size_t next = group;
        for (size_t k = 0; !(all_fit && by == BY_SUBSET) && k < names->count; k++)
            next = sizes[k] > sizes[next] ? k : next;
        groups->names[group] = by == BY_SUBSET ? mw_label_of("%s (%zu)", names->names[next], sizes[next])
                                               : mw_label_of("%s", names->names[next]);
        group_of_name[next] = group;
        sizes[next] = 0;
    }
}

/* A group that is all of one profile, among several cards, has that card's colour. */
static void tint_groups(const comparison *c, grouping *groups)
{
    for (size_t group = 0; mw_colour_is_for_cards(c->cards) && group < groups->count; group++) {
        unsigned *tint = &groups->tints[group];
        for (size_t k = 0; k < c->all.count; k++) {
            const unsigned own = mw_profile_look(c->cards, c->all.rows[k].profile) + 1;
            if (groups->of_row[k] == group)
                *tint = *tint == 0 || *tint == own ? own : MW_LOOK_BLACK + 1;
        }
    }
}

/* The caller frees `of_row`. */
static bool group_rows(const comparison *c, division by, grouping *groups, mw_error *error)
{
    mw_names names = {0};
    size_t *sizes = mw_alloc(c->all.count, 2 * sizeof *sizes, error);
    size_t *of_row = groups->of_row = mw_alloc(c->all.count, sizeof *of_row, error);
    bool ok = sizes && of_row;
    for (size_t k = 0; ok && k < c->all.count; k++) {
        of_row[k] = SIZE_MAX;
        if (!isnan(mw_result_error(&c->all.rows[k])) &&
            (ok = mw_names_add(&names, group_of(c, by, &c->all.rows[k]).text, &of_row[k], error)))
            sizes[of_row[k]]++;
    }
    if (ok) {
        size_t *group_of_name = sizes + c->all.count;
        rank_groups(&names, by, sizes, group_of_name, groups);
        for (size_t k = 0; k < c->all.count; k++)
            of_row[k] = of_row[k] == SIZE_MAX ? SIZE_MAX : group_of_name[of_row[k]];
        tint_groups(c, groups);
    }
    mw_names_free(&names);
    free(sizes);
    return ok;
}

static double value_of(const comparison *c, const mw_result *row, double seconds)
{
    return c->shows_time ? seconds : mw_result_gbps(row, seconds);
}

static double height_of(const comparison *c, const mw_result *row, double seconds)
{
    return c->shows_error ? mw_relative_error(seconds, row->observed_seconds) : value_of(c, row, seconds);
}

static void add_scattered(mw_figure *figure, const comparison *c, const mw_result *row)
{
    const double a = height_of(c, row, row->predicted_low_seconds),
                 b = height_of(c, row, row->predicted_high_seconds);
    const mw_extent interval =
        mw_result_has_interval(row) ? (mw_extent){fmin(a, b), fmax(a, b)} : (mw_extent){NAN, NAN};
    mw_figure_add_interval(figure, value_of(c, row, row->observed_seconds),
                           height_of(c, row, row->predicted_seconds), interval,
                           mw_label_of("%s %s", row->case_name, row->params).text);
}

static void add_groups(mw_figure *figure, const comparison *c, const grouping *groups)
{
    for (unsigned group = 0; group < groups->count; group++) {
        mw_figure_add_series(figure, groups->names[group].text, MW_MARK_HOLLOW_POINT,
                             group == MW_LOOK_COUNT - 1 ? MW_LOOK_BLACK : group);
        mw_figure_set_interval_kind(figure, MW_INTERVAL_HAIRLINES);
        figure->series[figure->series_count - 1].tint = groups->tints[group];
        for (size_t k = 0; k < c->all.count; k++)
            if (groups->of_row[k] == group)
                add_scattered(figure, c, &c->all.rows[k]);
    }
}

static mw_extent extent_of_values(const comparison *c)
{
    mw_extent values = MW_NO_EXTENT;
    for (const mw_result *row = c->all.rows; row < c->all.rows + c->all.count; row++) {
        if (isnan(mw_result_error(row)))
            continue;
        mw_extent_add(&values, value_of(c, row, row->observed_seconds));
        mw_extent_add(&values, value_of(c, row, row->predicted_seconds));
    }
    return values;
}

/* The line on which a perfect prediction lies, and the band around it. */
static void add_agreement(mw_figure *figure, const comparison *c)
{
    const mw_extent ratio =
        c->shows_time ? (mw_extent){1 - BAND, 1 + BAND} : (mw_extent){1 / (1 + BAND), 1 / (1 - BAND)};
    const double ends[] = {figure->x.low, figure->x.high};
    mw_figure_add_series(figure, "", MW_MARK_BAND, 0);
    /* gnuplot 5.4 distorts a band that it has to clip, so this one bends where it meets the frame. */
    const double bends[] = {ends[0], fmin(ends[0] / ratio.low, ends[1] / ratio.high),
                            fmax(ends[0] / ratio.low, ends[1] / ratio.high), ends[1]};
    for (const double *x = bends; x < bends + MW_COUNT(bends); x++) {
        const mw_extent band =
            c->shows_error ? (mw_extent){-BAND, BAND}
                           : (mw_extent){fmax(ratio.low * *x, ends[0]), fmin(ratio.high * *x, ends[1])};
        mw_figure_add_interval(figure, *x, c->shows_error ? 0 : *x, band, "");
    }
    mw_figure_add_series(figure, "", MW_MARK_GUIDE, 0);
    for (size_t k = 0; k < 2; k++)
        mw_figure_add_point(figure, ends[k], c->shows_error ? 0 : ends[k], "");
}

static mw_figure *draw_scatter(const comparison *c, const mw_results *results, mw_error *error)
{
    /* Dozens of cases cannot be told apart by shape, but a few limiting resources can. */
    const division by = c->has_subsets                         ? BY_SUBSET
                        : !c->has_one_pairing                  ? BY_PAIRING
                        : results->case_count <= MW_LOOK_COUNT ? BY_CASE
                                                               : BY_LIMITER;
    grouping groups = {0};
    mw_figure *figure = group_rows(c, by, &groups, error) ? mw_figure_new(error) : NULL;
    if (figure) {
        const char *quantity = c->shows_time ? "time" : "bandwidth (GB/s)";
        const mw_extent values = extent_of_values(c);
        figure->title = title_of(c, by);
        figure->footnote = mw_stars_note(c->cards, c->all);
        figure->x.unit = c->shows_time ? MW_UNIT_SECONDS : MW_UNIT_PLAIN;
        mw_axis_cover(&figure->x, (mw_extent){values.low / (1 + BAND), values.high * (1 + BAND)}, true);
        add_agreement(figure, c);
        add_groups(figure, c, &groups);
        mw_figure_name_intervals(figure, MW_INTERVAL_NAME);
        mw_figure_add_series(figure, "±20% in time", MW_MARK_BAND, 0); /* drawn first, but last in the key */
        figure->is_square = !c->shows_error;
        figure->y = figure->x;
        figure->x.title = mw_label_of("%s %s", observed_kind(c), quantity);
        figure->y.title = mw_label_of("predicted %s", quantity);
        if (c->shows_error) {
            figure->y = (mw_axis){.title = {"error in predicted time"}, .unit = MW_UNIT_PERCENT};
            mw_axis_cover(&figure->y, mw_figure_y_extent(figure), false);
        }
    }
    free(groups.of_row);
    return figure;
}

bool mw_add_scatter(mw_gallery *gallery, const mw_results *results, mw_error *error)
{
    comparison c = compare(results);
    if (c.count == 0)
        return true;
    if (!mw_gallery_add(gallery, draw_scatter(&c, results, error), "scatter", (mw_topic){0}, error))
        return false;
    /* Over many decades the band is a sliver, and the errors need a chart of their own. */
    const mw_extent values = extent_of_values(&c);
    c.shows_error = values.high > 1000 * values.low;
    return !c.shows_error ||
           mw_gallery_add(gallery, draw_scatter(&c, results, error), "scatter-error", (mw_topic){0}, error);
}

/* The histogram reaches from -reach to +reach, with one bar more on each side for all that lies beyond. */
enum { BINS = 20 };

static double histogram_reach(const comparison *c)
{
    static const double reaches[] = {0.1, 0.2, 0.5};
    for (size_t k = 0; k < MW_COUNT(reaches); k++) {
        size_t inside = 0;
        for (size_t row = 0; row < c->all.count; row++)
            inside += fabs(mw_result_error(&c->all.rows[row])) <= reaches[k];
        if ((double)inside >= 0.95 * (double)c->count)
            return reaches[k];
    }
    return 1;
}

/* Adds a group's bars on top of `heights`, and raises them. */
static void stack_bars(mw_figure *figure, const comparison *c, const grouping *groups, unsigned group,
                       double reach, double *heights)
{
    const double width = 2 * reach / BINS;
    double counts[BINS + 2] = {0};
    for (size_t k = 0; k < c->all.count; k++)
        if (groups->of_row[k] == group)
            counts[(size_t)fmin(fmax(floor((mw_result_error(&c->all.rows[k]) + reach) / width) + 1, 0),
                                BINS + 1)]++;
    /* Bars have no shape to tell two of one colour apart. */
    bool is_tinted = groups->tints[group] > 0;
    for (size_t k = 0; k < groups->count; k++)
        for (size_t other = 0; other < k; other++)
            is_tinted &= groups->tints[k] != groups->tints[other];
    mw_figure_add_series(figure, groups->names[group].text, MW_MARK_BOX,
                         is_tinted ? groups->tints[group] - 1 : group);
    for (size_t bin = 0; bin < BINS + 2; bin++) {
        const double from = ((double)bin - 1) * width - reach;
        if (counts[bin] > 0)
            mw_figure_add_box(figure, (mw_extent){from, from + width},
                              (mw_extent){heights[bin], heights[bin] + counts[bin]}, counts[bin], "");
        heights[bin] += counts[bin];
    }
}

static void draw_histogram(mw_figure *figure, const comparison *c, const grouping *groups)
{
    const double reach = histogram_reach(c), width = 2 * reach / BINS;
    double heights[BINS + 2] = {0};
    for (unsigned group = 0; group < groups->count; group++)
        stack_bars(figure, c, groups, group, reach, heights);
    if (heights[0] > 0)
        mw_figure_add_note(figure, MW_NOTE_RULE, -reach, 0, mw_label_of("all below -%g%%", 100 * reach).text);
    if (heights[BINS + 1] > 0)
        mw_figure_add_note(figure, MW_NOTE_RULE, reach, 0, mw_label_of("all above +%g%%", 100 * reach).text);
    figure->x = (mw_axis){.title = mw_label_of("error in predicted time, against %s", observed_kind(c)),
                          .unit = MW_UNIT_PERCENT,
                          .low = -reach - 1.5 * width,
                          .high = reach + 1.5 * width};
    figure->y.title = mw_label_of("points");
    mw_axis_cover_amounts(&figure->y, (mw_extent){0, fmax(mw_figure_y_extent(figure).high, 5)}, false);
}

bool mw_add_errors(mw_gallery *gallery, const mw_results *results, mw_error *error)
{
    enum { FEWEST_SELECTED_POINTS = 5 };
    const comparison c = compare(results);
    if (c.count < (gallery->options.is_selection ? FEWEST_SELECTED_POINTS : 1))
        return true;
    const division by = c.has_subsets ? BY_SUBSET : c.has_one_pairing ? BY_NOTHING : BY_PAIRING;
    grouping groups = {0};
    mw_figure *figure = group_rows(&c, by, &groups, error) ? mw_figure_new(error) : NULL;
    if (figure) {
        figure->title = title_of(&c, by);
        figure->footnote = mw_stars_note(c.cards, c.all);
        draw_histogram(figure, &c, &groups);
    }
    free(groups.of_row);
    return mw_gallery_add(gallery, figure, "errors", (mw_topic){0}, error);
}
