/* Each kind of chart. One that the results give no data for adds nothing, and that is no failure. */
#ifndef MEMWALL_PLOTS_CHARTS_CHARTS_H
#define MEMWALL_PLOTS_CHARTS_CHARTS_H

#include "plots/charts/sweep_space.h"
#include "plots/gallery.h"
#include "results/levels.h"

/* Of one kind for one case, when the options ask for a selection. */
enum { MW_MOST_SELECTED_CHARTS = 4 };

/* Of one case. */
bool mw_add_sweeps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error);
bool mw_add_working_sets(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error);
bool mw_add_heatmaps(mw_gallery *gallery, const mw_sweep_space *space, mw_error *error);
bool mw_add_bars(mw_gallery *gallery, const mw_sweep_space *space, const char *name, mw_topic topic,
                 mw_error *error);

/* Of the topic's point. */
bool mw_add_waterfall(mw_gallery *gallery, const mw_results *results, mw_topic topic, mw_error *error);
bool mw_add_traffic(mw_gallery *gallery, const mw_results *results, mw_topic topic, mw_error *error);
bool mw_add_roofline(mw_gallery *gallery, const mw_results *results, mw_topic topic, mw_error *error);

/* An empty figure with the point's title. */
mw_figure *mw_point_figure(const mw_results *results, const mw_result *point, mw_error *error);

/* Of every case. */
bool mw_add_scatter(mw_gallery *gallery, const mw_results *results, mw_error *error);
bool mw_add_errors(mw_gallery *gallery, const mw_results *results, mw_error *error);

/* In the key, beside the observations' error bars, which are of another kind. */
#define MW_INTERVAL_NAME "90% prediction interval"

#define MW_PEAK_NAME "DRAM peak"

#endif
