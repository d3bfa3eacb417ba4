/* A prediction in plain words, on one screen. A CUDA kernel's is in CUDA's terms. */
#ifndef MEMWALL_EXPLAIN_EXPLAIN_H
#define MEMWALL_EXPLAIN_EXPLAIN_H

#include "base/dialect.h"
#include "base/table.h"
#include "explain/accesses.h"
#include "explain/advice/advice.h"
#include "explain/advice/specimens.h"
#include "model/predict.h"

/* The result with its interval, what limits it, and the waterfall. */
void mw_explain_summary(const mw_workload *workload, const mw_prediction *prediction, FILE *out);

/* A row for each of the costliest accesses, with its source line and what is wrong with it. */
void mw_explain_accesses(const mw_workload *workload, const mw_access_row *rows, size_t count, FILE *out);

/* Whose code it is, its registers and spills, occupancy, how much was sampled, and any warning. */
void mw_explain_footnote(const mw_workload *workload, const mw_prediction *prediction, FILE *out);

/* limiter.c: what a limiter means, and how much may be claimed of it. */

/* The share of the time for which the limiter is busy; NaN if it is not among the prediction's resources. */
double mw_limiter_share(const mw_prediction *prediction);

/* A sentence in OpenCL's terms, or "". */
const char *mw_limiter_meaning(const mw_prediction *prediction);

/* Whether the limiter is a part of the hardware that works for most of the time, as opposed to a wait. */
bool mw_limiter_is_busy_hardware(const mw_prediction *prediction);

/* Whether that part is also so full, wherever in its interval the time lies, that little is left to gain. */
bool mw_is_at_hardware_limit(const mw_prediction *prediction);

/* stalls.c: why warps wait. */

/* The largest few reasons, and a blank line. Nothing if the prediction has none. */
void mw_explain_stalls(const mw_workload *workload, const mw_prediction *prediction, FILE *out);

/* Sets `low_seconds`, `high_seconds` and `stalls` in the newest row. */
void mw_tabulate_interval_and_stalls(const mw_prediction *prediction, mw_table *table);

/* compare.c: two predictions side by side. */

/* Calls them A and B. */
void mw_explain_difference(const mw_prediction *a, const mw_prediction *b, bool is_cuda, FILE *out);

/* draw.c: pictures, in text, of which lanes touch which sectors and banks. */

/* A typical request of each of the rows that has one. */
void mw_draw_accesses(const mw_workload *workload, const mw_specimens *specimens, const mw_profile *profile,
                      const mw_access_row *rows, size_t count, FILE *out);

/* fixes.c: advice in plain words, and as a table. */

/* The best few fixes with their gains, or why there is none. */
void mw_explain_fixes(const mw_workload *workload, const mw_advice *advice, const mw_prediction *prediction,
                      FILE *out);

/* What to say of a kernel for which no fix is worthwhile. */
mw_sentence mw_verdict(const mw_workload *workload, const mw_advice *advice, const mw_prediction *prediction);

void mw_print_example(const mw_fix *fix, FILE *out);

/* Adds a row for every issue found, whatever its fix gains. */
void mw_tabulate_fixes(const mw_workload *workload, const mw_advice *advice, const mw_prediction *prediction,
                       const char *case_name, const char *label, const char *profile_name, mw_table *table);

/* Breaks the text into lines that fit a screen. */
void mw_print_wrapped(int first_indent, int indent, const char *text, FILE *out);

#endif
