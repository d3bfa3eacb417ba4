/* When each of an SM's pipes is next free, and so when a request's data arrives. */
#ifndef MEMWALL_MODEL_SIMULATION_PIPES_H
#define MEMWALL_MODEL_SIMULATION_PIPES_H

#include "model/memory/hierarchy.h"

/* The nanoseconds of one of each thing. */
typedef struct {
    double issue, dependent_issue, delay, wavefront, sector;
    double queue;
    double share_of_misses; /* not a time: one line over l1.lines_in_flight */
} mw_pipe_costs;

typedef struct {
    double issue_ns, data_ns, port_ns, misses_ns;
    double all_ns; /* the latest of those: until then no warp has a turn */
} mw_sm_pipes;

static inline mw_pipe_costs mw_pipe_costs_of(const mw_hardware *h)
{
    const double cycle = 1e3 / h->compute.clock_mhz;
    return (mw_pipe_costs){cycle * h->compute.issue_cycles, cycle * h->compute.dependent_cycles,
                           cycle * h->compute.delay_share,  cycle * h->l1.wavefront_cycles,
                           cycle * h->l1.fill_cycles,       cycle * h->l1.queue_cycles,
                           1 / h->l1.lines_in_flight};
}

static inline double mw_later(double a, double b)
{
    return a > b ? a : b;
}

/* Returns when the pipe has finished. */
static inline double mw_occupy(mw_sm_pipes *sm, double *free_ns, const mw_clock *clock, double ns)
{
    *free_ns = mw_later(*free_ns, clock->now_ns) + ns;
    sm->all_ns = mw_later(sm->all_ns, *free_ns);
    return *free_ns;
}

/* When the data of a request that a warp makes at `ns` arrives, but for the random part of its latency. By
 * Little's law, a line that is away for the time t takes up t / l1.lines_in_flight of the SM's room for
 * misses.
 */
static inline double mw_time_request(mw_sm_pipes *sm, const mw_pipe_costs *costs, const mw_clock *clock,
                                     const mw_outcome *outcome, double ns)
{
    ns = mw_later(ns, mw_occupy(sm, &sm->data_ns, clock, outcome->wavefronts * costs->wavefront));
    if (outcome->sectors_moved > 0)
        ns = mw_later(ns, mw_occupy(sm, &sm->port_ns, clock, outcome->sectors_moved * costs->sector));
    if (outcome->lines_sent > 0) {
        const double away_ns = clock->served_ns - clock->now_ns +
                               mw_later(clock->latency_ns[outcome->wait], clock->latency_ns[MW_FROM_L2]);
        mw_occupy(sm, &sm->misses_ns, clock, outcome->lines_sent * costs->share_of_misses * away_ns);
    }
    return mw_later(ns, clock->served_ns) + clock->latency_ns[outcome->wait];
}

#endif
