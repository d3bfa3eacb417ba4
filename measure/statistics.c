/* The median of some timings, and how sure it is. */
#include "measure/timing.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

mw_median mw_median_of(double *values, size_t count)
{
    gsl_sort(values, 1, count);

    /* The number of values below the true median is binomial. Trim each end while the chance that the median
     * lies in what was trimmed stays within 2.5%. */
    unsigned trimmed = 0;
    while (trimmed + 1 < count / 2 && gsl_cdf_binomial_P(trimmed + 1, 0.5, (unsigned)count) <= 0.025)
        trimmed++;
    return (mw_median){gsl_stats_median_from_sorted_data(values, 1, count), values[trimmed],
                       values[count - 1 - trimmed]};
}
