/* Runs groups of an outline with no memory system, and measures their work. */
#ifndef MEMWALL_MODEL_SAMPLING_SKIM_H
#define MEMWALL_MODEL_SAMPLING_SKIM_H

#include "model/sampling/traffic.h"

typedef struct {
    double requests, lanes;
    double excess; /* the further requests, if every warp of a group made as many as its busiest */
} mw_site_work;

/* What groups do, whatever their addresses. */
typedef struct {
    mw_site_work *sites;
    double work[MW_PIPE_COUNT];
    double events, barriers;

    /* A group goes at the pace of its slowest warp, from each barrier to the next. */
    double warp_steps[MW_STEP_COUNT];    /* summed over warps */
    double slowest_steps[MW_STEP_COUNT]; /* of that warp */

    double unluckiness; /* see mw_stratum */

    /* Lanes of global atomics, and those of them whose word was updated a moment before. */
    double atomic_lanes, hot_lanes;
} mw_work;

typedef struct mw_skimmer mw_skimmer;

/* One group on its way. */
typedef struct {
    mw_group *group; /* NULL once it has ended */
    mw_work work;
    double steps; /* what it has cost; see mw_sampling */
    bool has_guess;

    struct mw_skimmed_warp *warps;
    unsigned running, at_barrier;
    double barrier_weight;
} mw_skimmed;

/* With room for `count` groups at once. If there are several, they take turns as on a device. */
mw_skimmer *mw_skimmer_new(mw_workload *outline, const mw_hardware *hardware, size_t count, mw_error *error);
void mw_skimmer_free(mw_skimmer *skimmer);

mw_skimmed *mw_skimmer_open(mw_skimmer *skimmer, size_t place, uint64_t index, mw_error *error);

/* Gives each of its ready warps a turn. A round ends when every group has had one. */
bool mw_skim(mw_skimmer *skimmer, mw_skimmed *group, mw_error *error);
void mw_skimmer_end_round(mw_skimmer *skimmer);

/* Ends a group where it is. */
void mw_skimmer_cut(mw_skimmer *skimmer, mw_skimmed *group);

/* A path's rough length in cycles; only for comparing one with another. */
double mw_path_cycles(const mw_hardware *hardware, const double *steps);

#endif
