/* What the model says of one point: the waterfall from peak to effective bandwidth, and traffic by level. */
#include "plots/charts/charts.h"

enum { MAX_STEPS = 24, LOOK_TOTAL = 0, LOOK_LOSS = 1, LOOK_GAIN = 2 };

typedef struct {
    const char *names[MAX_STEPS + 2];
    double gbps[MAX_STEPS]; /* left after each step */
    size_t count;
} waterfall;

static mw_figure *new_figure(const mw_result *point, mw_error *error)
{
    mw_figure *figure = mw_figure_new(error);
    if (figure)
        figure->title = mw_label_of("%s%s%s: predicted, %s", point->case_name, *point->params ? " " : "",
                                    point->params, point->profile);
    return figure;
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

static void add_changes(mw_figure *figure, const waterfall *steps, bool gains)
{
    mw_figure_add_series(figure, "", MW_MARK_BOX, gains ? LOOK_GAIN : LOOK_LOSS);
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
    if (figure->series[figure->series_count - 1].datum_count == 0)
        figure->series_count--;
}

bool mw_add_waterfall(mw_gallery *gallery, const mw_result *point, const mw_table *steps, mw_error *error)
{
    waterfall found = {0};
    const mw_rows own = mw_result_details(point, steps);
    for (size_t row = own.first; row < own.end && found.count < MAX_STEPS; row++) {
        found.names[found.count] = mw_table_text(steps, row, "step");
        found.gbps[found.count++] = mw_table_number_or_nan(steps, row, "gbps");
    }
    if (found.count == 0)
        return true;
    mw_figure *figure = new_figure(point, error);
    if (!figure)
        return false;
    size_t rows = found.count;
    mw_figure_add_series(figure, "", MW_MARK_BOX, LOOK_TOTAL);
    add_total(figure, 0, found.gbps[0], found.names[0]);
    found.names[rows] = "predicted";
    add_total(figure, rows++, found.gbps[found.count - 1], "predicted");
    add_changes(figure, &found, false);
    add_changes(figure, &found, true);
    if (!isnan(mw_result_gbps(point, point->observed_seconds))) {
        mw_figure_add_series(figure, "", MW_MARK_BOX, MW_LOOK_BLACK);
        found.names[rows] = point->observed_kind;
        add_total(figure, rows++, mw_result_gbps(point, point->observed_seconds), point->observed_kind);
    }
    mw_figure_set_rows(figure, found.names, rows);
    figure->x.title = mw_label_of("bandwidth (GB/s)");
    mw_axis_cover_amounts(&figure->x, mw_figure_x_extent(figure), false);
    return mw_gallery_add(gallery, figure, mw_label_of("waterfall-%s", point->case_name).text,
                          point->case_name, error);
}

bool mw_add_traffic(mw_gallery *gallery, const mw_result *point, mw_error *error)
{
    static const char *const levels[MW_TRAFFIC_LEVELS] = {"local", "L1", "L2", "DRAM", "host"};
    mw_figure *figure = new_figure(point, error);
    if (!figure)
        return false;
    const char *names[MW_TRAFFIC_LEVELS + 1] = {"useful"};
    size_t rows = 1;
    mw_figure_add_series(figure, "", MW_MARK_BOX, LOOK_TOTAL);
    for (size_t level = 0; level < MW_TRAFFIC_LEVELS; level++) {
        const double bytes = point->traffic_bytes[level];
        if (isnan(bytes))
            continue;
        mw_label note = mw_label_rounded(bytes, MW_UNIT_BYTES);
        if (bytes / point->useful_bytes >= 0.01)
            note = mw_label_of("%s (%s×)", note.text,
                               mw_label_rounded(bytes / point->useful_bytes, MW_UNIT_PLAIN).text);
        names[rows] = levels[level];
        add_bar(figure, rows++, 0, bytes, levels[level], note.text);
    }
    if (rows > 1) {
        const double useful = isnan(point->useful_bytes) ? 0 : point->useful_bytes;
        mw_figure_add_series(figure, "", MW_MARK_BOX, LOOK_GAIN);
        add_bar(figure, 0, 0, useful, "useful", mw_label_rounded(useful, MW_UNIT_BYTES).text);
    }
    mw_figure_set_rows(figure, names, rows);
    figure->x = (mw_axis){.title = {"bytes moved"}, .unit = MW_UNIT_BYTES};
    mw_axis_cover_amounts(&figure->x, mw_figure_x_extent(figure), false);
    return mw_gallery_add(gallery, figure, mw_label_of("traffic-%s", point->case_name).text, point->case_name,
                          error);
}
