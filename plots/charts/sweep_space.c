#include "plots/charts/sweep_space.h"

#include "base/params.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

double mw_number_in(const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    return end != text && !*end && fabs(value) < 1e100 ? value : NAN;
}

mw_label mw_param_value(const char *params, const char *name)
{
    mw_param_span param;
    return mw_find_param(params, name, &param) ? mw_label_of("%.*s", param.value_length, param.value)
                                               : (mw_label){""};
}

mw_unit mw_dimension_unit(const mw_dimension *dimension)
{
    if (mw_ends_with(dimension->name.text, "bytes"))
        return MW_UNIT_BYTES;
    if (mw_ends_with(dimension->name.text, "seconds"))
        return MW_UNIT_SECONDS;
    size_t powers_of_two = 0;
    for (size_t k = 0; k < dimension->values.count; k++) {
        const double value = mw_number_in(dimension->values.names[k]);
        powers_of_two += value >= 1 && exp2(round(log2(value))) == value;
    }
    return 2 * powers_of_two > dimension->values.count ? MW_UNIT_BINARY : MW_UNIT_PLAIN;
}

static mw_label value_for_readers(const char *value, mw_unit unit)
{
    return isnan(mw_number_in(value)) ? mw_label_of("%s", value) : mw_label_number(mw_number_in(value), unit);
}

mw_label mw_other_params(const mw_sweep_space *space, const mw_result *row, size_t skipped)
{
    mw_label label = {""};
    for (size_t k = skipped; k < space->varying_count; k++) {
        const mw_dimension *dimension = &space->dimensions[k];
        const mw_label value = mw_param_value(row->params, dimension->name.text);
        label =
            mw_label_of("%s%s%s=%s", label.text, k > skipped ? " " : "", dimension->name.text, value.text);
    }
    return label;
}

mw_label mw_params_for_readers(const char *params)
{
    if (!strchr(params, '='))
        return mw_label_of("%s", params);
    mw_label label = {""};
    for (mw_param_span param; mw_next_param(&params, &param);) {
        const mw_label name = mw_label_of("%.*s", param.name_length, param.name);
        mw_label value = mw_label_of("%.*s", param.value_length, param.value);
        double number = mw_number_in(value.text), whole = number;
        while (whole >= 1024)
            whole /= 1024;
        if (number >= 1024 && whole == floor(whole))
            value =
                mw_label_number(number, mw_ends_with(name.text, "bytes") ? MW_UNIT_BYTES : MW_UNIT_BINARY);
        label = mw_label_of("%s%s%s=%s", label.text, *label.text ? " " : "", name.text, value.text);
    }
    return label;
}

mw_label mw_point_name(const mw_result *point)
{
    return mw_label_of("%s%s%s", point->case_name, *point->params ? " " : "",
                       mw_params_for_readers(point->params).text);
}

bool mw_dimension_is_numeric(const mw_dimension *dimension)
{
    for (size_t k = 0; k < dimension->values.count; k++)
        if (isnan(mw_number_in(dimension->values.names[k])))
            return false;
    return dimension->values.count > 0;
}

static int by_number(const void *a, const void *b)
{
    const double first = mw_number_in(*(char *const *)a), second = mw_number_in(*(char *const *)b);
    return (first > second) - (first < second);
}

bool mw_dimension_sort(mw_dimension *dimension, mw_error *error)
{
    if (!mw_dimension_is_numeric(dimension))
        return true;
    mw_names old = dimension->values;
    qsort(old.names, old.count, sizeof *old.names, by_number);
    dimension->values = (mw_names){0};
    bool ok = true;
    for (size_t k = 0; ok && k < old.count; k++)
        ok = mw_names_add(&dimension->values, old.names[k], NULL, error);
    mw_names_free(&old);
    return ok;
}

void mw_dimension_as_categories(const mw_dimension *dimension, mw_axis *axis)
{
    axis->title = dimension->name;
    axis->unit = mw_dimension_unit(dimension);
    mw_axis_set_categories(axis, (const char *const *)dimension->values.names, dimension->values.count);
    for (size_t k = 0; k < axis->tick_count; k++)
        axis->ticks[k].label = value_for_readers(axis->ticks[k].label.text, axis->unit);
}

void mw_dimension_as_scale(const mw_dimension *dimension, bool log, mw_axis *axis)
{
    enum { MOST_TICKED_VALUES = 10 };
    const size_t count = dimension->values.count;
    mw_dimension_as_categories(dimension, axis);
    if (count < 2 || !mw_dimension_is_numeric(dimension))
        return;
    mw_extent extent = MW_NO_EXTENT;
    for (size_t k = 0; k < count; k++)
        mw_extent_add(&extent, mw_number_in(dimension->values.names[k]));
    axis->is_categories = false;
    mw_axis_cover(axis, extent, log);
    axis->tick_count = count <= MOST_TICKED_VALUES ? count : 0;
    for (size_t k = 0; k < axis->tick_count; k++)
        axis->ticks[k].at = mw_number_in(dimension->values.names[k]);
}

double mw_dimension_position(const mw_dimension *dimension, const mw_axis *axis, const char *value)
{
    size_t number = 0;
    if (!axis->is_categories)
        return mw_number_in(value);
    return mw_names_find(&dimension->values, value, &number) ? (double)number : NAN;
}

static bool note_params(mw_sweep_space *space, const char *params, mw_error *error)
{
    for (mw_param_span param; mw_next_param(&params, &param);) {
        const mw_label name = mw_label_of("%.*s", param.name_length, param.name);
        const mw_label value = mw_label_of("%.*s", param.value_length, param.value);
        size_t k = 0;
        while (k < space->dimension_count && strcmp(space->dimensions[k].name.text, name.text) != 0)
            k++;
        if (k == MW_MAX_DIMENSIONS)
            continue;
        if (k == space->dimension_count)
            space->dimensions[space->dimension_count++].name = name;
        if (!mw_names_add(&space->dimensions[k].values, value.text, NULL, error))
            return false;
    }
    return true;
}

/* Numbers make a better x axis than names, and many values a better one than few. */
static size_t merit(const mw_dimension *dimension)
{
    const size_t count = dimension->values.count;
    return count < 2 ? 0 : mw_dimension_is_numeric(dimension) ? 3 * count : count;
}

static bool order_dimensions(mw_sweep_space *space, mw_error *error)
{
    mw_dimension *dimensions = space->dimensions;
    for (size_t k = 0; k < space->dimension_count; k++) {
        if (!mw_dimension_sort(&dimensions[k], error))
            return false;
        space->varying_count += dimensions[k].values.count > 1;
        for (size_t at = k; at > 0 && merit(&dimensions[at]) > merit(&dimensions[at - 1]); at--) {
            const mw_dimension moved = dimensions[at];
            dimensions[at] = dimensions[at - 1];
            dimensions[at - 1] = moved;
        }
    }
    return true;
}

double mw_source_seconds(const mw_source *source, const mw_result *row)
{
    if (source->is_predicted)
        return strcmp(row->profile, source->hardware) == 0 ? row->predicted_seconds : NAN;
    const bool matches =
        strcmp(row->device, source->hardware) == 0 && strcmp(row->observed_kind, source->kind) == 0;
    return matches ? row->observed_seconds : NAN;
}

const mw_result *mw_source_first_row(const mw_sweep_space *space, const mw_source *source)
{
    const mw_result *row = space->results.rows, *end = row + space->results.count;
    while (row + 1 < end && isnan(mw_source_seconds(source, row)))
        row++;
    return row;
}

mw_label mw_source_name(const mw_sweep_space *space, const mw_source *source)
{
    return mw_label_of("%s%s%s", source->kind, *source->hardware ? ", " : "",
                       source->is_predicted ? mw_profile_mark(space->cards, source->hardware).text
                                            : source->hardware);
}

mw_label mw_source_short_name(const mw_sweep_space *space, const mw_source *source)
{
    const mw_cards *cards = space->cards;
    if (source->is_predicted)
        return space->predicted_count == space->source_count && *source->hardware
                   ? mw_profile_mark(cards, source->hardware)
                   : mw_source_name(space, source);
    const size_t card = mw_card_of_device(cards, source->hardware);
    if (card < cards->profiles.count)
        return mw_label_of("%s, %s", source->kind, cards->profiles.names[card]);
    return mw_has_one_device(space) ? mw_label_of("%s", source->kind) : mw_source_name(space, source);
}

unsigned mw_source_look(const mw_sweep_space *space, const mw_source *source)
{
    if (source->is_predicted)
        return mw_profile_look(space->cards, source->hardware);
    /* One device may have both measured and recorded times. */
    for (const mw_source *other = space->sources + space->predicted_count; other < source; other++)
        if (strcmp(other->hardware, source->hardware) == 0)
            return MW_LOOK_GREY;
    return mw_card_look(mw_card_of_device(space->cards, source->hardware));
}

double mw_source_constant(const mw_sweep_space *space, const mw_source *source, size_t member_offset)
{
    mw_extent extent = MW_NO_EXTENT;
    for (const mw_result *row = space->results.rows; row < space->results.rows + space->results.count; row++)
        if (!isnan(mw_source_seconds(source, row)))
            mw_extent_add(&extent, *(const double *)(const void *)((const char *)row + member_offset));
    return fabs(extent.high - extent.low) <= 1e-9 * extent.high ? extent.low
                                                                : NAN; /* a peak may be derived */
}

double mw_source_peak(const mw_sweep_space *space, const mw_source *source)
{
    if (space->quantity == MW_SHOW_BANDWIDTH)
        return mw_source_constant(space, source, offsetof(mw_result, peak_gbps));
    return space->quantity == MW_SHOW_PERCENT ? 100 : NAN;
}

mw_extent mw_source_interval(const mw_sweep_space *space, const mw_source *source, const mw_result *row)
{
    if (source->is_predicted && !mw_result_has_interval(row))
        return (mw_extent){NAN, NAN};
    const double low = source->is_predicted ? row->predicted_low_seconds : row->observed_low_seconds,
                 high = source->is_predicted ? row->predicted_high_seconds : row->observed_high_seconds;
    const double a = mw_sweep_space_value(space, row, low), b = mw_sweep_space_value(space, row, high);
    return a < b ? (mw_extent){a, b} : (mw_extent){b, a};
}

static void find_sources(mw_sweep_space *space, bool is_predicted)
{
    const size_t first = space->source_count;
    for (const mw_result *row = space->results.rows; row < space->results.rows + space->results.count;
         row++) {
        const mw_source source = is_predicted ? (mw_source){true, row->profile, "predicted"}
                                              : (mw_source){false, row->device, row->observed_kind};
        if (isnan(mw_source_seconds(&source, row)))
            continue;
        if (isnan(row->useful_bytes))
            space->known = MW_SHOW_TIME;
        else if (isnan(row->peak_gbps) && (is_predicted || space->predicted_count == 0))
            space->known &= ~(unsigned)MW_SHOW_PERCENT;
        size_t k = first;
        while (k < space->source_count && isnan(mw_source_seconds(&space->sources[k], row)))
            k++;
        if (k == space->source_count && k < MW_MAX_SOURCES)
            space->sources[space->source_count++] = source;
    }
}

bool mw_sweep_space_open(mw_result_list results, const mw_cards *cards, mw_quantity wanted,
                         mw_sweep_space *space, mw_error *error)
{
    *space = (mw_sweep_space){
        .results = results, .cards = cards, .known = MW_SHOW_PERCENT | MW_SHOW_BANDWIDTH | MW_SHOW_TIME};
    find_sources(space, true);
    space->predicted_count = space->source_count;
    find_sources(space, false);
    space->compares_cards = space->predicted_count > 1 || space->source_count - space->predicted_count > 1;
    space->quantity = wanted ? wanted : MW_SHOW_BANDWIDTH;
    while (!(space->known & space->quantity))
        space->quantity *= 2;
    for (size_t k = 0; k < results.count; k++)
        if (!note_params(space, results.rows[k].params, error))
            return false;
    return order_dimensions(space, error);
}

void mw_sweep_space_close(mw_sweep_space *space)
{
    for (size_t k = 0; k < space->dimension_count; k++)
        mw_names_free(&space->dimensions[k].values);
}

double mw_sweep_space_value(const mw_sweep_space *space, const mw_result *row, double seconds)
{
    if (space->quantity == MW_SHOW_PERCENT)
        return mw_result_percent_of_peak(row, seconds);
    return space->quantity == MW_SHOW_TIME ? seconds : mw_result_gbps(row, seconds);
}

void mw_sweep_space_title_axis(const mw_sweep_space *space, mw_axis *axis)
{
    /* Where the key names cards alone, the axis says where the figures come from. */
    bool has_one_kind = space->source_count > 0;
    for (size_t k = 1; k < space->source_count; k++)
        has_one_kind &= strcmp(space->sources[k].kind, space->sources->kind) == 0;
    const char *kind = has_one_kind ? space->sources->kind : "";
    if (space->quantity == MW_SHOW_BANDWIDTH)
        axis->title = mw_label_of("%s bandwidth (GB/s)", has_one_kind ? kind : "effective");
    else
        axis->title = mw_label_of("%s%s%s", kind, has_one_kind ? " " : "",
                                  space->quantity == MW_SHOW_TIME ? "time" : "% of DRAM peak");
    axis->unit = space->quantity == MW_SHOW_TIME ? MW_UNIT_SECONDS : MW_UNIT_PLAIN;
}

mw_label mw_sweep_space_title(const mw_sweep_space *space, const char *subject)
{
    mw_label title = mw_label_of("%s", subject);
    const char *joint = ": ";
    for (size_t k = 0; !space->compares_cards && k < space->source_count; k++) {
        const mw_source *source = &space->sources[k];
        if (!*source->hardware)
            continue;
        title = mw_label_of("%s%s%s", title.text, joint,
                            source->is_predicted ? mw_profile_mark(space->cards, source->hardware).text
                                                 : source->hardware);
        joint = " against ";
    }
    return title;
}
