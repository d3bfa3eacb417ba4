/* Bandwidth over two swept parameters: a map for each source, all on one colour scale. */
#include "plots/charts/charts.h"

#include <string.h>

static mw_extent extent_of_values(const mw_sweep_space *space)
{
    mw_extent extent = MW_NO_EXTENT;
    for (const mw_result *row = space->results.rows; row < space->results.rows + space->results.count;
         row++) {
        mw_extent_add(&extent, mw_sweep_space_value(space, row, row->predicted_seconds));
        mw_extent_add(&extent, mw_sweep_space_value(space, row, row->observed_seconds));
    }
    return extent;
}

static void add_cell(mw_figure *figure, const mw_sweep_space *space, const mw_result *row, double value)
{
    const mw_dimension *across = &space->dimensions[0], *up = &space->dimensions[1];
    const double x =
        mw_dimension_position(across, &figure->x, mw_param_value(row->params, across->name.text).text);
    const double y = mw_dimension_position(up, &figure->y, mw_param_value(row->params, up->name.text).text);
    const bool is_dark = mw_axis_share(&figure->colour, value) < 0.55;
    mw_figure_add_box(figure, (mw_extent){x - 0.5, x + 0.5}, (mw_extent){y - 0.5, y + 0.5}, value,
                      row->params);
    mw_figure_add_note(figure, is_dark ? MW_NOTE_CENTRED_WHITE : MW_NOTE_CENTRED, x, y,
                       mw_label_rounded(value, figure->colour.unit).text);
}

/* `slice` holds the values of any further parameters. */
static bool add_map(mw_gallery *gallery, const mw_sweep_space *space, const mw_source *source,
                    const char *slice, mw_error *error)
{
    const char *case_name = space->results.rows->case_name;
    const mw_extent values = extent_of_values(space);
    mw_figure *figure = mw_figure_new(error);
    if (!figure)
        return false;
    figure->title = mw_label_of("%s%s%s: %s", case_name, *slice ? " " : "", mw_params_for_readers(slice).text,
                                mw_source_name(space, source).text);
    if (source->is_predicted)
        figure->footnote =
            mw_stars_note(space->cards, (mw_result_list){mw_source_first_row(space, source), 1});
    figure->has_colour_bar = true;
    mw_dimension_as_categories(&space->dimensions[0], &figure->x);
    mw_dimension_as_categories(&space->dimensions[1], &figure->y);
    mw_sweep_space_title_axis(space, &figure->colour);
    mw_axis_cover(&figure->colour, values, mw_extent_is_wide(values));
    mw_figure_add_series(figure, "", MW_MARK_CELL, 0);

    mw_names drawn = {0};
    for (const mw_result *row = space->results.rows; row < space->results.rows + space->results.count;
         row++) {
        const double value = mw_sweep_space_value(space, row, mw_source_seconds(source, row));
        if (isnan(value) || mw_names_find(&drawn, row->params, NULL) ||
            strcmp(mw_other_params(space, row, 2).text, slice) != 0)
            continue;
        figure->failed |= !mw_names_add(&drawn, row->params, NULL, error);
        add_cell(figure, space, row, value);
    }
    mw_names_free(&drawn);
    return mw_gallery_add(gallery, figure, mw_label_of("heatmap-%s-%s", case_name, source->kind).text,
                          (mw_topic){.case_name = case_name}, error);
}

bool mw_add_heatmaps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error)
{
    if (space->varying_count < 2)
        return true;
    mw_names slices = {0};
    bool ok = true;
    for (size_t k = 0; ok && k < space->results.count; k++)
        ok = mw_names_add(&slices, mw_other_params(space, &space->results.rows[k], 2).text, NULL, error);
    const size_t first_chart = gallery->count;
    for (size_t slice = 0; ok && slice < slices.count; slice++) {
        if (gallery->options.is_selection && gallery->count - first_chart >= MW_MOST_SELECTED_CHARTS)
            break;
        for (size_t k = 0; ok && k < space->source_count; k++)
            ok = add_map(gallery, space, &space->sources[k], slices.names[slice], error);
    }
    mw_names_free(&slices);
    return ok;
}
