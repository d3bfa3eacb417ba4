#include "results/ranking.h"

#include <math.h>
#include <string.h>

typedef double (*score)(const mw_result *row);

/* Keeps `found` in falling order of score, and returns its new length. */
static size_t offer(const mw_result *row, score score_of, const mw_result **found, size_t count, size_t most)
{
    if (!row || isnan(score_of(row)))
        return count;
    size_t at = count;
    for (; at > 0 && score_of(found[at - 1]) < score_of(row); at--)
        if (at < most)
            found[at] = found[at - 1];
    if (at < most)
        found[at] = row;
    return count + (count < most);
}

double mw_result_cost(const mw_result *result)
{
    return result->predicted_seconds * (isnan(result->launches) ? 1 : result->launches);
}

const mw_result *mw_costliest_point(mw_result_list list, const char *profile)
{
    const mw_result *costliest = NULL;
    for (const mw_result *row = list.rows; row < list.rows + list.count; row++)
        if (!profile || strcmp(row->profile, profile) == 0)
            offer(row, mw_result_cost, &costliest, costliest != NULL, 1);
    return costliest;
}

size_t mw_costliest_kernels(const mw_results *results, const char *profile, const mw_result **found,
                            size_t most)
{
    size_t count = 0;
    for (size_t k = 0; k < results->case_count; k++)
        count = offer(mw_costliest_point(results->cases[k], profile), mw_result_cost, found, count, most);
    return count;
}

bool mw_is_among_costliest(const mw_results *results, const mw_result *row, size_t most)
{
    size_t costlier = 0;
    bool stands_for_its_case = false;
    for (size_t k = 0; k < results->case_count && costlier < most; k++) {
        const mw_result *other = mw_costliest_point(results->cases[k], row->profile);
        stands_for_its_case |= other == row;
        costlier += other && (mw_result_cost(other) > mw_result_cost(row) ||
                              (mw_result_cost(other) == mw_result_cost(row) && other < row));
    }
    return stands_for_its_case && costlier < most;
}

static double slowness(const mw_result *row)
{
    return -mw_result_gbps(row, mw_result_seconds(row));
}

static double distance_below_peak(const mw_result *row)
{
    return slowness(row) / row->peak_gbps;
}

static double size_of_error(const mw_result *row)
{
    return fabs(mw_result_error(row));
}

static size_t highest(mw_result_list list, score score_of, const mw_result **found, size_t most)
{
    size_t count = 0;
    for (const mw_result *row = list.rows; row < list.rows + list.count; row++)
        count = offer(row, score_of, found, count, most);
    return count;
}

size_t mw_worst_points(mw_result_list list, mw_badness by, const mw_result **found, size_t most)
{
    const size_t count =
        highest(list, by == MW_LARGEST_ERROR ? size_of_error : distance_below_peak, found, most);
    return count || by == MW_LARGEST_ERROR ? count : highest(list, slowness, found, most);
}
