/* Each kind of chart. One that the results give no data for adds nothing, and that is no failure. */
#ifndef MEMWALL_PLOTS_CHARTS_CHARTS_H
#define MEMWALL_PLOTS_CHARTS_CHARTS_H

#include "plots/charts/sweep_space.h"
#include "plots/gallery.h"

/* Of one kind for one case, when the options ask for a selection. */
enum { MW_MOST_SELECTED_CHARTS = 4 };

/* Of one case. */
bool mw_add_sweeps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error);
bool mw_add_working_sets(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error);
bool mw_add_heatmaps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error);

/* Of one point. */
bool mw_add_waterfall(mw_gallery *gallery, const mw_result *point, const mw_table *steps, mw_error *error);
bool mw_add_traffic(mw_gallery *gallery, const mw_result *point, mw_error *error);

/* Of every case. */
bool mw_add_scatter(mw_gallery *gallery, const mw_results *results, mw_error *error);
bool mw_add_errors(mw_gallery *gallery, const mw_results *results, mw_error *error);

/* In the key, beside the observations' error bars, which are of another kind. */
#define MW_INTERVAL_NAME "90% prediction interval"

#endif
