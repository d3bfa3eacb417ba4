/* What the simulation counted of some groups. */
#ifndef MEMWALL_MODEL_SIMULATION_TALLY_H
#define MEMWALL_MODEL_SIMULATION_TALLY_H

#include "model/memory/counts.h"
#include "trace/workload.h"

typedef struct {
    size_t site_count;
    mw_counts *sites;

    /* The requests of a sampled loop that stand for others too, and how many others, by site. */
    mw_counts *sampled_sites;
    double *skipped;

    /* These include what was skipped. */
    double work[MW_PIPE_COUNT];
    double barriers; /* that whole groups passed */
    double events, effort;

    double groups; /* that ended */
} mw_tally;

bool mw_tally_init(mw_tally *tally, size_t site_count, mw_error *error);
void mw_tally_release(mw_tally *tally);
void mw_tally_clear(mw_tally *tally);

/* Leaves the counts of `to` all in its `sites`, with the skipped requests included. Returns the requests that
 * were simulated. */
double mw_tally_add(mw_tally *to, const mw_tally *from);

#endif
