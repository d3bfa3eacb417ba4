/* A few real requests of each site, and the regularities in them. */
#ifndef MEMWALL_EXPLAIN_ADVICE_SPECIMENS_H
#define MEMWALL_EXPLAIN_ADVICE_SPECIMENS_H

#include "trace/workload.h"

enum { MW_SPECIMEN_GROUPS = 8, MW_SPECIMEN_RUN = 8 };

typedef struct {
    /* From one warp of each group that was run, its first MW_SPECIMEN_RUN requests. */
    mw_event *requests;
    unsigned char group_of[MW_SPECIMEN_GROUPS * MW_SPECIMEN_RUN];
    unsigned count, groups;

    int64_t stride;      /* the usual distance from a lane to the next */
    double stride_share; /* of neighbouring active lanes, those that are this far apart */
    int64_t step;        /* the usual distance that a lane moves from one request to its next */
    double step_share;
    double rising_share; /* of active lanes, those at a higher address than the one before */
    uint64_t low, high;  /* the bytes that they touch lie in [low, high) */
} mw_site_specimens;

typedef struct {
    mw_site_specimens *sites; /* parallel to the workload's; `count` is 0 for one that was not seen */
    size_t site_count;
} mw_specimens;

/* Free it even after a failure. */
bool mw_specimens_take(mw_workload *workload, mw_specimens *specimens, mw_error *error);
void mw_specimens_free(mw_specimens *specimens);

/* Rows of a 2-D group break a stride now and then, and an outer loop breaks a step. */
static inline bool mw_has_stride(const mw_site_specimens *site)
{
    return site->stride_share >= 0.7;
}

static inline bool mw_has_step(const mw_site_specimens *site)
{
    return site->step_share >= 0.6;
}

#endif
