/* Chooses the charts for a set of results. */
#include "plots/charts/charts.h"

#include "results/ranking.h"

#include <string.h>

enum { MOST_EXPLAINED_CASES = 3, MOST_WORST_DRAWN = 3 };

static double share_of_peak(mw_result_list list)
{
    const mw_result *point = mw_costliest_point(list, NULL);
    return point ? mw_result_percent_of_peak(point, point->predicted_seconds) : NAN;
}

/* Whether the case is among those furthest below the peak, or the options ask for all. */
static bool falls_furthest(const mw_gallery *gallery, const mw_results *results, size_t index)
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

static bool has_waterfall(const mw_gallery *gallery, const mw_result *point)
{
    for (const mw_chart *chart = gallery->charts; chart < gallery->charts + gallery->count; chart++)
        if (chart->topic.is_among_worst && chart->topic.point == point)
            return true;
    return false;
}

/* The case's costliest point on each profile. A selection has it if it is far below the peak or got advice.
 */
static bool explain_case(mw_gallery *gallery, const mw_results *results, size_t index,
                         const mw_sweep_space *space, mw_error *error)
{
    const unsigned kinds = gallery->options.kinds;
    const bool is_wanted = falls_furthest(gallery, results, index);
    bool ok = true;
    for (size_t source = 0; ok && source < space->predicted_count; source++) {
        const mw_result *point = mw_costliest_point(space->results, space->sources[source].hardware);
        const mw_rows advice = mw_result_details(point, results->advice);
        const mw_topic topic = {.case_name = point->case_name, .point = point};
        if (is_wanted || advice.first < advice.end)
            ok = (!(kinds & MW_CHART_ROOFLINE) || mw_add_roofline(gallery, results, topic, error)) &&
                 (!(kinds & MW_CHART_WATERFALL) || mw_add_waterfall(gallery, results, topic, error)) &&
                 (!(kinds & MW_CHART_TRAFFIC) || mw_add_traffic(gallery, results, topic, error));
    }
    return ok;
}

static bool add_case(mw_gallery *gallery, const mw_results *results, size_t index, mw_error *error)
{
    const unsigned kinds = gallery->options.kinds;
    mw_sweep_space space;
    const bool ok = mw_sweep_space_open(results->cases[index], &results->cards, gallery->options.quantity,
                                        &space, error) &&
                    (!(kinds & MW_CHART_SWEEP) || mw_add_sweeps(gallery, &space, error)) &&
                    (!(kinds & MW_CHART_HEATMAP) || mw_add_heatmaps(gallery, &space, error)) &&
                    (!(kinds & MW_CHART_WORKING_SET) || mw_add_working_sets(gallery, &space, error)) &&
                    explain_case(gallery, results, index, &space, error);
    mw_sweep_space_close(&space);
    return ok;
}

/* Neighbours in a sweep tell the same story, so each waterfall is of another case, profile or limiter. */
static bool add_worst(mw_gallery *gallery, const mw_results *results, mw_badness by, mw_error *error)
{
    const mw_result *worst[MW_WORST_POINTS];
    const size_t count = mw_worst_points(results->all, by, worst, MW_WORST_POINTS);
    bool ok = true;
    for (size_t k = 0, drawn = 0; ok && k < count && drawn < MOST_WORST_DRAWN; k++) {
        const mw_result *point = worst[k];
        bool is_new = true;
        for (const mw_result **other = worst; other < worst + k; other++)
            is_new &= strcmp((*other)->case_name, point->case_name) != 0 ||
                      strcmp((*other)->profile, point->profile) != 0 ||
                      strcmp((*other)->limiter, point->limiter) != 0;
        drawn += is_new;
        if (is_new && !has_waterfall(gallery, point))
            ok = mw_add_waterfall(gallery, results,
                                  (mw_topic){point->case_name, point, .is_among_worst = true}, error);
    }
    return ok;
}

bool mw_gallery_add_results(mw_gallery *gallery, const mw_results *results, mw_error *error)
{
    const unsigned kinds = gallery->options.kinds;
    bool ok = (!(kinds & MW_CHART_SCATTER) || mw_add_scatter(gallery, results, error)) &&
              (!(kinds & MW_CHART_ERRORS) || mw_add_errors(gallery, results, error));
    for (size_t k = 0; ok && k < results->case_count; k++)
        ok = add_case(gallery, results, k, error);
    /* With no more points than cases, each has had its chance of a waterfall. */
    const bool has_all = results->all.count == results->case_count &&
                         (!gallery->options.is_selection || results->case_count <= MOST_EXPLAINED_CASES);
    return ok && (!(kinds & MW_CHART_WATERFALL) || has_all ||
                  (add_worst(gallery, results, MW_FURTHEST_BELOW_PEAK, error) &&
                   add_worst(gallery, results, MW_LARGEST_ERROR, error)));
}
