/* One point against its baseline: a verdict, and the reasons for it. docs/check.md has the rule. */
#ifndef MEMWALL_ENGINE_CHECK_COMPARE_H
#define MEMWALL_ENGINE_CHECK_COMPARE_H

#include "engine/check/snapshot.h"

#define MW_DEFAULT_TOLERANCE 0.1

typedef enum {
    MW_REGRESSED,
    MW_BROKEN,  /* it ran in the baseline, and now fails */
    MW_FAILED,  /* it is new, and fails */
    MW_STALE,   /* the baseline was predicted in another way */
    MW_RESIZED, /* its problem has another size, and it is no worse for that size */
    MW_IMPROVED,
    MW_FIXED, /* it failed in the baseline, and now runs */
    MW_SAME,
    MW_NEW,
    MW_STILL_FAILING,
    MW_NOT_MODELLED, /* a launch that a capture could make no case of */
    MW_MISSING,      /* only the baseline has it */
    MW_VERDICT_COUNT
} mw_check_verdict;

const char *mw_check_verdict_name(mw_check_verdict verdict);

typedef struct {
    const mw_kept_access *before, *now; /* both NULL unless it is about an access; `before` if that is new */
    mw_sentence what;
} mw_reason;

typedef struct {
    const mw_snapshot *before, *now; /* either may be NULL */
    mw_check_verdict verdict;

    /* What the baseline's traffic and time are multiplied by: 1, unless the problem has another size. */
    double scale, time_scale;
    bool is_slower, is_more_wasteful;

    mw_reason *reasons; /* the weightiest first */
    size_t reason_count, reason_capacity;
} mw_comparison;

/* `tolerance` is a share. Free the reasons with free(), even after a failure. */
bool mw_compare_snapshots(const mw_snapshot *before, const mw_snapshot *now, double tolerance,
                          mw_comparison *comparison, mw_error *error);

/* Over all its accesses. */
double mw_moved_bytes(const mw_snapshot *snapshot);
double mw_wasted_bytes(const mw_snapshot *snapshot);

/* Adds a reason that is about no access. The format is in OpenCL's terms. */
bool mw_add_reason(mw_comparison *comparison, mw_error *error, const char *format, ...) MW_PRINTF(3, 4);

/* causes.c: adds the accesses, and the facts about the whole kernel, that account for the verdict. */
bool mw_add_causes(mw_comparison *comparison, double tolerance, mw_error *error);

#endif
