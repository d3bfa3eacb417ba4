/* Parallel servers, such as L2 slices or DRAM channels: when each is next free, and how unevenly work falls
 * on them. In a round each resident warp has about one turn. Its requests are in flight together, so it lasts
 * as long as its busiest server. */
#ifndef MEMWALL_MODEL_MEMORY_BALANCE_H
#define MEMWALL_MODEL_MEMORY_BALANCE_H

#include "model/memory/clock.h"

typedef struct {
    unsigned servers;
    mw_clock *clock;
    double *free_ns;
    double *load; /* in this round */
    double round_squares;
    double sum, critical; /* over the finished rounds: all work, and that of each round's busiest server */
} mw_balance;

bool mw_balance_init(mw_balance *balance, unsigned servers, mw_clock *clock, mw_error *error);
void mw_balance_release(mw_balance *balance);

/* `work` is in any unit, and takes the server `ns`. */
static inline void mw_balance_add(mw_balance *balance, unsigned server, double work, double ns)
{
    mw_clock *clock = balance->clock;
    const double start = balance->free_ns[server] > clock->now_ns ? balance->free_ns[server] : clock->now_ns;
    balance->free_ns[server] = start + ns;
    clock->served_ns = start > clock->served_ns ? start : clock->served_ns;
    balance->load[server] += work;
    balance->round_squares += work * work;
}

void mw_balance_end_round(mw_balance *balance);
void mw_balance_drain(mw_balance *balance);

/* Forgets the finished rounds. */
void mw_balance_restart(mw_balance *balance);

/* Time taken over the time that an even load would take: from 1 to the number of servers. */
double mw_balance_skew(const mw_balance *balance);

#endif
