/* A table for a paper: a row for each point, and a group of columns for each card. */
#ifndef MEMWALL_PLOTS_REPORT_PIVOT_H
#define MEMWALL_PLOTS_REPORT_PIVOT_H

#include "plots/plots.h"

/* Of one case, or of several that have a point each. With no quantity, it has bandwidth and percentage. */
mw_table *mw_pivot(mw_result_list rows, const mw_cards *cards, mw_quantity quantity, mw_error *error);

#endif
