/* What a baseline keeps of one point. Its numbers are rounded as the file has them, so a point that has not
 * changed equals its stored self. */
#ifndef MEMWALL_ENGINE_CHECK_SNAPSHOT_H
#define MEMWALL_ENGINE_CHECK_SNAPSHOT_H

#include "base/dialect.h"
#include "base/names.h"
#include "engine/points.h"

/* A hash of the sources that decide a prediction. The build writes it. */
extern const char mw_model_identity[];

#define MW_SAMPLED "sampled" /* a `simulation` that is not "exact" */

/* One row of `explain`'s table. */
typedef struct {
    const char *kind, *space, *buffer; /* "load", "global", "in" */
    const char *code;                  /* its line, without comments or spare blanks */
    const char *served_by;
    double requests;
    double per_request; /* sectors; in local or constant memory, passes */
    double moved_bytes, wasted_bytes, time_share;

    /* These are not stored, since they change when the access does not. `file` is NULL for a spill. */
    const char *file, *text;
    int line;
} mw_kept_access;

/* Texts are never NULL, and belong to `texts`. Until `has_run`, only the first three mean anything. */
typedef struct {
    const char *case_name, *params, *profile;
    bool has_run;

    /* Two predictions can be compared only if these agree. */
    const char *model, *hardware, *simulation, *tools, *code;

    const char *arguments; /* "in=[4096] n=64": each buffer's scalars, and each scalar's value */
    const char *data;      /* a hash of all that the case gives the kernel */
    double groups, group_items;

    double seconds, useful_bytes, dram_bytes, instructions;
    const char *limiter;

    double registers, spill_bytes, local_bytes, resident_warps;
    const char *occupancy_limit;

    mw_kept_access *accesses; /* in source order */
    size_t access_count, access_capacity;

    /* Not stored. */
    const char *failure; /* why it has not run, which may take several lines; or "" */
    bool has_no_case;    /* a captured launch that cannot be modelled */
    mw_dialect dialect;
    mw_names texts;
} mw_snapshot;

/* One that has not run. It is to be released even after a failure. */
bool mw_snapshot_start(mw_snapshot *snapshot, const char *case_name, const char *params, const char *profile,
                       mw_error *error);

/* The point was analysed with these flags, which include MW_ANALYSE_ACCESSES. */
bool mw_snapshot_take(mw_snapshot *snapshot, const mw_point *point, unsigned flags, mw_error *error);
bool mw_snapshot_fail(mw_snapshot *snapshot, const mw_error *cause, mw_error *error);
void mw_snapshot_release(mw_snapshot *snapshot);

/* Sets *kept to the snapshot's own copy of the text, as one line of UTF-8. */
bool mw_snapshot_keep(mw_snapshot *snapshot, const char *text, const char **kept, mw_error *error);

/* For qsort and bsearch: by case, parameters and profile. Numbers in them go by their values. */
int mw_snapshot_order(const void *a, const void *b);

#endif
