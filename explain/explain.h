/* A prediction in plain words, on one screen. */
#ifndef MEMWALL_EXPLAIN_EXPLAIN_H
#define MEMWALL_EXPLAIN_EXPLAIN_H

#include "explain/accesses.h"

/* The share of the time for which the limiting resource is busy. */
double mw_limiter_share(const mw_prediction *prediction);

/* The result, what limits it, and the waterfall. */
void mw_explain_summary(const mw_prediction *prediction, FILE *out);

/* A row for each of the costliest accesses, with its source line and what is wrong with it. */
void mw_explain_accesses(const mw_access_row *rows, size_t count, FILE *out);

/* Occupancy, how much was sampled, and any warning. */
void mw_explain_footnote(const mw_prediction *prediction, FILE *out);

#endif
