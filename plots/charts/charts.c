/* Chooses the charts for a set of results. */
#include "plots/charts/charts.h"

#include "results/ranking.h"

#include <string.h>

enum { MOST_EXPLAINED_CASES = 3 };

static double share_of_peak(mw_result_list list)
{
    const mw_result *point = mw_costliest_point(list, NULL);
    return point ? mw_result_gbps(point, point->predicted_seconds) / point->peak_gbps : NAN;
}

/* A selection explains the cases that fall furthest below the peak. */
static bool is_explained(const mw_gallery *gallery, const mw_results *results, size_t index)
{
    const double share = share_of_peak(results->cases[index]);
    size_t lower = 0;
    for (size_t k = 0;
         gallery->options.is_selection && k < results->case_count && lower < MOST_EXPLAINED_CASES; k++) {
        const double other = share_of_peak(results->cases[k]);
        lower += other < share || (other == share && k < index);
    }
    return lower < MOST_EXPLAINED_CASES;
}

/* The case's longest launch, on each profile. */
static bool explain_case(mw_gallery *gallery, const mw_results *results, const mw_sweep_space *space,
                         mw_error *error)
{
    const mw_result *longest = mw_costliest_point(space->results, NULL);
    const unsigned kinds = gallery->options.kinds;
    bool ok = true;
    for (size_t source = 0; ok && longest && source < space->predicted_count; source++) {
        const mw_result *row = space->results.rows, *end = row + space->results.count;
        while (row < end && (strcmp(row->params, longest->params) != 0 ||
                             isnan(mw_source_seconds(&space->sources[source], row))))
            row++;
        if (row < end)
            ok = (!(kinds & MW_CHART_WATERFALL) ||
                  mw_add_waterfall(gallery, row, results->waterfall, error)) &&
                 (!(kinds & MW_CHART_TRAFFIC) || mw_add_traffic(gallery, row, error));
    }
    return ok;
}

static bool add_case(mw_gallery *gallery, const mw_results *results, size_t index, mw_error *error)
{
    const unsigned kinds = gallery->options.kinds;
    mw_sweep_space space;
    const bool ok = mw_sweep_space_open(results->cases[index], &space, error) &&
                    (!(kinds & MW_CHART_SWEEP) || mw_add_sweeps(gallery, &space, error)) &&
                    (!(kinds & MW_CHART_HEATMAP) || mw_add_heatmaps(gallery, &space, error)) &&
                    (!(kinds & MW_CHART_WORKING_SET) || mw_add_working_sets(gallery, &space, error)) &&
                    (!is_explained(gallery, results, index) || explain_case(gallery, results, &space, error));
    mw_sweep_space_close(&space);
    return ok;
}

bool mw_gallery_add_results(mw_gallery *gallery, const mw_results *results, mw_error *error)
{
    const unsigned kinds = gallery->options.kinds;
    bool ok = (!(kinds & MW_CHART_SCATTER) || mw_add_scatter(gallery, results, error)) &&
              (!(kinds & MW_CHART_ERRORS) || mw_add_errors(gallery, results, error));
    for (size_t k = 0; ok && k < results->case_count; k++)
        ok = add_case(gallery, results, k, error);
    return ok;
}
