/* A first look at a launch: scattered groups, run one at a time with their loops cut very short. It tells
 * what the launch costs to simulate, how much room its data takes, and where its accesses change in kind. */
#ifndef MEMWALL_MODEL_SAMPLING_PILOT_H
#define MEMWALL_MODEL_SAMPLING_PILOT_H

#include "model/sampling/budget.h"
#include "model/sampling/phases.h"
#include "model/simulation/scheduler.h"

#define MW_PILOT_ALLOWANCE 32.0

typedef struct {
    mw_tally tally;
    mw_span *spans; /* by site */
    mw_phases phases;
    double group_effort;    /* as it was run, in the groups that most of the launch's work belongs to */
    double turnover_effort; /* that fills the L2 once, if groups share no data */
} mw_pilot;

bool mw_pilot_run(mw_workload *workload, mw_hierarchy *memory, mw_scheduler *scheduler,
                  const mw_budget *budget, mw_pilot *pilot, mw_error *error);
void mw_pilot_release(mw_pilot *pilot);

/* Of simulating these events and instructions. */
double mw_guess_effort(const mw_pilot *pilot, double events, const double *work);

#endif
