/* What a part of the simulation counted. */
#ifndef MEMWALL_MODEL_SIMULATION_TALLY_H
#define MEMWALL_MODEL_SIMULATION_TALLY_H

#include "model/memory/counts.h"
#include "trace/workload.h"

/* The kinds of step on a warp's path. */
typedef enum { MW_STEP_GLOBAL, MW_STEP_LOCAL, MW_STEP_INSTRUCTION, MW_STEP_COUNT } mw_step;

typedef struct {
    mw_counts *sites;
    double work[MW_PIPE_COUNT];
    double groups, barriers; /* finished groups, and barriers that whole groups passed */

    /* A group goes at the pace of its slowest warp, from each barrier to the next. */
    double warp_steps[MW_STEP_COUNT];          /* summed over warps */
    double slowest_steps[MW_STEP_COUNT];       /* summed over groups */
    double group_cycles, longest_group_cycles; /* rough lengths of those paths, for their ratio */

    double effort; /* of simulating all this: a count, so that the same input always gets the same sample */
} mw_tally;

#endif
