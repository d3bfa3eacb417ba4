/* Every point against a baseline, as a table and in words. */
#ifndef MEMWALL_ENGINE_CHECK_REPORT_H
#define MEMWALL_ENGINE_CHECK_REPORT_H

#include "engine/check/baseline.h"
#include "engine/check/compare.h"

typedef struct {
    mw_comparison *items; /* the fresh points, and then those that only the baseline has */
    size_t count;
    size_t verdicts[MW_VERDICT_COUNT];
} mw_check;

/* Both baselines are settled, and outlive the check. It is to be released even after a failure. */
bool mw_check_make(const mw_baseline *stored, const mw_baseline *fresh, double tolerance, mw_check *check,
                   mw_error *error);
void mw_check_release(mw_check *check);

/* A row for each point. */
bool mw_check_tabulate(const mw_check *check, mw_format_kind format, mw_table *table, mw_error *error);

/* A paragraph for each point that has reasons, which the plain table leaves out. */
void mw_check_explain(const mw_check *check, FILE *out);

/* "1 regressed, 3 same" */
mw_sentence mw_check_tally(const mw_check *check);

#endif
