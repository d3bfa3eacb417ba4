/* Advice in plain words, and as a table. */
#ifndef MEMWALL_EXPLAIN_FIXES_H
#define MEMWALL_EXPLAIN_FIXES_H

#include "base/table.h"
#include "explain/advice/advice.h"

/* The best few fixes with their gains, or why there is none. */
void mw_explain_fixes(const mw_advice *advice, const mw_prediction *prediction, FILE *out);

/* Adds a row for every issue found, whatever its fix gains. */
void mw_tabulate_fixes(const mw_advice *advice, const mw_prediction *prediction, const char *case_name,
                       const char *label, const char *profile_name, mw_table *table);

/* "1.25", "1.8" or "12": as many digits as the model can stand behind. */
int mw_gain_decimals(double gain);

#endif
