/* Tables for readers: few columns, plain headings and rounded numbers. */
#ifndef MEMWALL_PLOTS_REPORT_BRIEF_H
#define MEMWALL_PLOTS_REPORT_BRIEF_H

#include "results/results.h"

/* Three significant digits, but all of those before the point. */
void mw_brief_amount(mw_table *table, const char *column, double value);

mw_table *mw_brief_points(const mw_results *results, mw_error *error);

/* From a table with the columns of summary.csv. */
mw_table *mw_brief_summary(const mw_table *summary, mw_error *error);

#endif
