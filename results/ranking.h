/* Which points deserve a reader's attention. Among equals, the earlier row wins. */
#ifndef MEMWALL_RESULTS_RANKING_H
#define MEMWALL_RESULTS_RANKING_H

#include "results/results.h"

/* The predicted time of all its launches. */
double mw_result_cost(const mw_result *result);

/* The point that stands for a case on a profile, or on any with NULL. It is NULL if none was predicted. */
const mw_result *mw_costliest_point(mw_result_list list, const char *profile);

/* That point of each of the costliest cases, in falling order. Returns how many, up to `most`. */
size_t mw_costliest_kernels(const mw_results *results, const char *profile, const mw_result **found,
                            size_t most);

/* Whether the row is among the `most` costliest kernels of its profile. */
bool mw_is_among_costliest(const mw_results *results, const mw_result *row, size_t most);

typedef enum { MW_FURTHEST_BELOW_PEAK, MW_LARGEST_ERROR } mw_badness;

enum { MW_WORST_POINTS = 10 }; /* that a reader is shown */

/* The worst first. Where no peak is known, the first kind goes by bandwidth. */
size_t mw_worst_points(mw_result_list list, mw_badness by, const mw_result **found, size_t most);

#endif
