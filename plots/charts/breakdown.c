/* What the model says of one point: the waterfall from peak to effective bandwidth, and traffic by level. */
#include "plots/charts/charts.h"

#include "base/dialect.h"

enum { MAX_STEPS = 24 };

typedef struct {
    const char *names[MAX_STEPS + 2];
    double gbps[MAX_STEPS]; /* left after each step */
    size_t count;
} waterfall;

mw_figure *mw_point_figure(const mw_results *results, const mw_result *point, mw_error *error)
{
    mw_figure *figure = mw_figure_new(error);
    if (!figure)
        return NULL;
    figure->title = mw_label_of("%s: predicted, %s", mw_point_name(point).text,
                                mw_profile_mark(&results->cards, point->profile).text);
    figure->footnote = mw_stars_note(&results->cards, (mw_result_list){point, 1});
    return figure;
}

/* The totals have the card's colour, and these set other bars apart. */
static unsigned contrast(const mw_results *results, bool is_gain)
{
    if (mw_colour_is_for_cards(&results->cards))
        return is_gain ? MW_LOOK_PALE : MW_LOOK_GREY;
    return is_gain ? 2 : 1;
}

static void add_bar(mw_figure *figure, size_t row, double from, double to, const char *name, const char *note)
{
    const double y = (double)row, half_height = 0.32;
    mw_figure_add_box(figure, (mw_extent){fmin(from, to), fmax(from, to)},
                      (mw_extent){y - half_height, y + half_height}, to - from, name);
    mw_figure_add_note(figure, MW_NOTE_AFTER, fmax(from, to), y, note);
}

static void add_total(mw_figure *figure, size_t row, double gbps, const char *name)
{
    add_bar(figure, row, 0, gbps, name, mw_label_rounded(gbps, MW_UNIT_PLAIN).text);
}

static void add_changes(mw_figure *figure, const waterfall *steps, bool gains, unsigned look)
{
    mw_figure_add_series(figure, "", MW_MARK_BOX, look);
    for (size_t k = 1; k < steps->count; k++) {
        const double change = steps->gbps[k] - steps->gbps[k - 1];
        const double shown = fabs(change) < 1e-5 * steps->gbps[k] ? 0 : fabs(change);
        const mw_label note = mw_label_of("%s%s",
                                          shown == 0 ? ""
                                          : gains    ? "+"
                                                     : "-",
                                          mw_label_rounded(shown, MW_UNIT_PLAIN).text);
        if ((change > 0) == gains)
            add_bar(figure, k, steps->gbps[k - 1], steps->gbps[k], steps->names[k], note.text);
    }
    mw_figure_drop_empty_series(figure);
}

bool mw_add_waterfall(mw_gallery *gallery, const mw_results *results, mw_topic topic, mw_error *error)
{
    const mw_result *point = topic.point;
    const mw_table *steps = results->waterfall;
    const bool in_percent = gallery->options.quantity == MW_SHOW_PERCENT && point->peak_gbps > 0;
    const double scale = in_percent ? 100 / point->peak_gbps : 1;
    waterfall found = {0};
    const mw_rows own = mw_result_details(point, steps);
    for (size_t row = own.first; row < own.end && found.count < MAX_STEPS; row++) {
        found.names[found.count] = mw_table_text(steps, row, "step");
        found.gbps[found.count++] = scale * mw_table_number_or_nan(steps, row, "gbps");
    }
    if (found.count == 0)
        return true;
    if (found.count > 1 && found.gbps[1] > found.gbps[0]) /* only a launch that hardly touches DRAM does so */
        found.names[1] = "served by caches";
    mw_figure *figure = mw_point_figure(results, point, error);
    if (!figure)
        return false;
    size_t rows = found.count;
    mw_figure_add_series(figure, "", MW_MARK_BOX, mw_profile_look(&results->cards, point->profile));
    add_total(figure, 0, found.gbps[0], found.names[0]);
    found.names[rows] = "predicted";
    add_total(figure, rows++, found.gbps[found.count - 1], "predicted");
    add_changes(figure, &found, false, contrast(results, false));
    add_changes(figure, &found, true, contrast(results, true));
    if (!isnan(mw_result_gbps(point, point->observed_seconds))) {
        mw_figure_add_series(figure, "", MW_MARK_BOX, MW_LOOK_BLACK);
        found.names[rows] = point->observed_kind;
        add_total(figure, rows++, scale * mw_result_gbps(point, point->observed_seconds),
                  point->observed_kind);
    }
    mw_figure_set_rows(figure, found.names, rows);
    figure->x.title = mw_label_of("%s", in_percent ? "% of DRAM peak" : "bandwidth (GB/s)");
    mw_axis_cover_amounts(&figure->x, mw_figure_x_extent(figure), false);
    return mw_gallery_add(
        gallery, figure,
        mw_label_of("%s-%s", topic.is_among_worst ? "worst" : "waterfall", point->case_name).text, topic,
        error);
}

bool mw_add_traffic(mw_gallery *gallery, const mw_results *results, mw_topic topic, mw_error *error)
{
    const mw_result *point = topic.point;
    mw_figure *figure = mw_point_figure(results, point, error);
    if (!figure)
        return false;
    const char *names[MW_TRAFFIC_LEVELS + 1] = {"useful"};
    size_t rows = 1;
    mw_figure_add_series(figure, "", MW_MARK_BOX, mw_profile_look(&results->cards, point->profile));
    for (size_t level = 0; level < MW_TRAFFIC_LEVELS; level++) {
        const double bytes = point->traffic_bytes[level];
        if (isnan(bytes))
            continue;
        mw_label note = mw_label_rounded(bytes, MW_UNIT_BYTES);
        if (bytes / point->useful_bytes >= 0.01)
            note = mw_label_of("%s (%s×)", note.text,
                               mw_label_rounded(bytes / point->useful_bytes, MW_UNIT_PLAIN).text);
        const char *name = names[rows] = mw_space_word(point->is_cuda, mw_traffic_level_names[level]);
        add_bar(figure, rows++, 0, bytes, name, note.text);
    }
    if (rows > 1) {
        const double useful = isnan(point->useful_bytes) ? 0 : point->useful_bytes;
        mw_figure_add_series(figure, "", MW_MARK_BOX, contrast(results, true));
        add_bar(figure, 0, 0, useful, "useful", mw_label_rounded(useful, MW_UNIT_BYTES).text);
    }
    mw_figure_set_rows(figure, names, rows);
    figure->x = (mw_axis){.title = {"bytes moved"}, .unit = MW_UNIT_BYTES};
    mw_axis_cover_amounts(&figure->x, mw_figure_x_extent(figure), false);
    return mw_gallery_add(gallery, figure, mw_label_of("traffic-%s", point->case_name).text, topic, error);
}
