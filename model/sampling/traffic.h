/* Everything that a launch asks of the device, in counts: the result of simulation, and the input of timing.
 */
#ifndef MEMWALL_MODEL_SAMPLING_TRAFFIC_H
#define MEMWALL_MODEL_SAMPLING_TRAFFIC_H

#include "model/memory/counts.h"
#include "model/predict.h"
#include "model/simulation/occupancy.h"

/* The kinds of step on a warp's path. */
typedef enum { MW_STEP_GLOBAL, MW_STEP_LOCAL, MW_STEP_INSTRUCTION, MW_STEP_COUNT } mw_step;

/* Groups that are alike enough to be timed as one, and what they ask for together. */
typedef struct {
    double groups, group_warps;
    mw_counts total;
    double work[MW_PIPE_COUNT];
    double barriers;    /* in one group */
    mw_counts slowest;  /* the waits, if every warp were its group's slowest */
    double straggle;    /* that warp's instructions over the mean warp's */
    double unluckiness; /* the random delays that a group loses by waiting for its unluckiest warp, if every
                           trip had one */
    double slice_ns;    /* at the rates with which its crowding was counted */
} mw_stratum;

#define MW_MOST_STRATA 48

/* Groups of one stratum and nearly one length, from one part of the launch. */
typedef struct {
    double first, last; /* their indices */
    double groups;
    double length; /* over the stratum's mean */
    unsigned stratum;
} mw_cell;

/* What the sample leaves unknown. */
typedef struct {
    double error;        /* the standard error of the time, as a share of it */
    double surveyed;     /* the share of the groups whose work is known */
    bool may_miss_tail;  /* one of the others may be far longer than any that was seen */
    bool misses_history; /* the others' stores would have changed the work of those that were seen */
    bool is_cut_short;   /* a group had not ended when the budget did */
} mw_doubt;

typedef struct {
    mw_stratum all; /* every group together */
    mw_counts *sites;
    size_t site_count;
    mw_stratum *strata;
    mw_cell *cells; /* in the order in which they start */
    size_t stratum_count, cell_count;

    bool is_cuda;
    double group_warps;
    mw_occupancy occupancy;
    double *channel_shares; /* of the DRAM bytes */
    size_t channel_count;

    double sampled_share, inherited_share, debt_bytes;
    bool is_rough;
    mw_doubt doubt;
} mw_traffic;

/* Simulates all of the launch if it is small or the options ask for that, and otherwise a sample. */
bool mw_simulate(mw_workload *workload, const mw_hardware *hardware, const mw_predict_options *options,
                 mw_traffic *traffic, mw_error *error);
void mw_traffic_release(mw_traffic *traffic);

static inline void mw_report_progress(const mw_predict_options *options, const char *activity, double share)
{
    if (options->progress)
        options->progress(options->progress_context, activity, share < 1 ? share : 1);
}

#endif
