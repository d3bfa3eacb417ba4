/* Everything that a launch asks of the device, in counts: the result of simulation, and the input of timing.
 */
#ifndef MEMWALL_MODEL_SIMULATION_TRAFFIC_H
#define MEMWALL_MODEL_SIMULATION_TRAFFIC_H

#include "model/simulation/occupancy.h"
#include "model/simulation/tally.h"

typedef struct {
    mw_counts total, *sites;
    size_t site_count;
    double work[MW_PIPE_COUNT];

    bool is_cuda;
    double groups, group_warps;
    double barriers; /* in one group */
    mw_occupancy occupancy;
    double straggle[MW_STEP_COUNT]; /* a group's slowest warp over its mean warp */
    double longest_group;           /* over the mean group */

    double slice_skew, atomic_skew, channel_skew; /* see mw_balance_skew */
    double *channel_shares;                       /* of the DRAM bytes */
    size_t channel_count;

    double sampled_share;
    bool saw_whole_groups; /* false if the detailed window covered only part of a long loop */
} mw_traffic;

/* Simulates all of the launch if `exact` or if it is small, and otherwise a sample. */
bool mw_simulate(mw_workload *workload, const mw_hardware *hardware, bool exact, mw_traffic *traffic,
                 mw_error *error);
void mw_traffic_release(mw_traffic *traffic);

/* `profiled` holds whole groups from all over the launch, and says how much each site asks for. `windows` say
 * what becomes of it in the caches: each site takes its rates from the first of them that saw it. */
void mw_extrapolate(const mw_tally *profiled, const mw_tally *const *windows, size_t window_count,
                    mw_traffic *traffic);

#endif
