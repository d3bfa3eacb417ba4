/* The shape of one case's results: its swept parameters, and where its times come from. */
#ifndef MEMWALL_PLOTS_CHARTS_SWEEP_SPACE_H
#define MEMWALL_PLOTS_CHARTS_SWEEP_SPACE_H

#include "base/names.h"
#include "plots/charts/hardware.h"
#include "plots/plots.h"

enum { MW_MAX_DIMENSIONS = 16, MW_MAX_SOURCES = 12 };

/* A parameter, or a column of a plain chart. */
typedef struct {
    mw_label name;
    mw_names values;
} mw_dimension;

/* One profile's predictions, or one device's times. */
typedef struct {
    bool is_predicted;
    const char *hardware, *kind;
} mw_source;

typedef struct {
    mw_result_list results;
    const mw_cards *cards;
    mw_dimension dimensions[MW_MAX_DIMENSIONS]; /* those with the most values first */
    size_t dimension_count;
    size_t varying_count;              /* with more than one value */
    mw_source sources[MW_MAX_SOURCES]; /* predictions first */
    size_t source_count, predicted_count;
    bool compares_cards; /* it has several sources of one kind */
    unsigned known;      /* the quantities that every time gives */
    mw_quantity quantity;
} mw_sweep_space;

/* Close it even after a failure. */
bool mw_sweep_space_open(mw_result_list results, const mw_cards *cards, mw_quantity wanted,
                         mw_sweep_space *space, mw_error *error);
void mw_sweep_space_close(mw_sweep_space *space);

/* The value of the named parameter in a label such as "T=float4 bytes=16777216", or "". */
mw_label mw_param_value(const char *params, const char *name);

/* A row's label for readers, without the parameters of the first `skipped` dimensions or those that never
 * vary.
 */
mw_label mw_other_params(const mw_sweep_space *space, const mw_result *row, size_t skipped);

/* The same with sizes as people write them, where that is exact: "T=float4 bytes=16 MiB". */
mw_label mw_params_for_readers(const char *params);
mw_label mw_point_name(const mw_result *point); /* its case, and those */

/* NaN unless the row has a time from this source. */
double mw_source_seconds(const mw_source *source, const mw_result *row);
const mw_result *mw_source_first_row(const mw_sweep_space *space, const mw_source *source);
mw_label mw_source_name(const mw_sweep_space *space, const mw_source *source);

/* A driver's name for a device is long, so it gives way to its profile's, or is left for the caller to give
 * once if there is only one. */
mw_label mw_source_short_name(const mw_sweep_space *space, const mw_source *source);

static inline bool mw_has_one_device(const mw_sweep_space *space)
{
    return space->source_count == space->predicted_count + 1;
}

unsigned mw_source_look(const mw_sweep_space *space, const mw_source *source);

/* A member of mw_result on which all the source's rows agree, or NaN. */
double mw_source_constant(const mw_sweep_space *space, const mw_source *source, size_t member_offset);

/* These three are in the space's quantity, and NaN where there is none. */
double mw_source_peak(const mw_sweep_space *space, const mw_source *source);
mw_extent mw_source_interval(const mw_sweep_space *space, const mw_source *source, const mw_result *row);
double mw_sweep_space_value(const mw_sweep_space *space, const mw_result *row, double seconds);
void mw_sweep_space_title_axis(const mw_sweep_space *space, mw_axis *axis);

/* Unless cards are compared, the title names the hardware, so that the key need not. */
mw_label mw_sweep_space_title(const mw_sweep_space *space, const char *subject);

/* NaN if the text is no number. */
double mw_number_in(const char *text);

/* Sizes and times are known by their names: "bytes", "l2.bytes", "low_seconds". */
mw_unit mw_dimension_unit(const mw_dimension *dimension);
bool mw_dimension_is_numeric(const mw_dimension *dimension);

/* Puts numeric values in rising order. */
bool mw_dimension_sort(mw_dimension *dimension, mw_error *error);

/* Makes the axis a row of the dimension's values, evenly spaced. */
void mw_dimension_as_categories(const mw_dimension *dimension, mw_axis *axis);

/* Makes the axis a scale if the values allow, with ticks at the values if they are few. */
void mw_dimension_as_scale(const mw_dimension *dimension, bool log, mw_axis *axis);

/* Where a value lies on an axis made by either of those. */
double mw_dimension_position(const mw_dimension *dimension, const mw_axis *axis, const char *value);

#endif
