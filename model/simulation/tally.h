/* What the simulation counted of some groups. */
#ifndef MEMWALL_MODEL_SIMULATION_TALLY_H
#define MEMWALL_MODEL_SIMULATION_TALLY_H

#include "model/memory/counts.h"
#include "trace/workload.h"

/* The addresses that a launch has been seen to touch in one buffer. */
typedef struct {
    uint64_t low, high;
    bool is_open;      /* it was last seen before a leap, or in a group that was stopped, so it may go on */
    bool is_scattered; /* the lines of some request were in no order */
    bool lags;         /* a leap has left its addresses behind, so it stays open */
} mw_span;

#define MW_EMPTY_SPAN ((mw_span){.low = UINT64_MAX})

static inline mw_span mw_span_over(mw_span a, mw_span b)
{
    return (mw_span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, a.is_open || b.is_open,
                     a.is_scattered || b.is_scattered, a.lags || b.lags};
}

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
