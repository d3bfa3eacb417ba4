/* How unevenly work falls on parallel servers, such as L2 slices or DRAM channels. The requests of one round
 * are in flight together, so a round lasts as long as its busiest server. */
#ifndef MEMWALL_MODEL_MEMORY_BALANCE_H
#define MEMWALL_MODEL_MEMORY_BALANCE_H

#include "base/error.h"

typedef struct {
    unsigned servers;
    double *load; /* in this round */
    double round_squares;
    double sum, critical; /* over the finished rounds: all work, and that of each round's busiest server */
} mw_balance;

bool mw_balance_init(mw_balance *balance, unsigned servers, mw_error *error);
void mw_balance_release(mw_balance *balance);

static inline void mw_balance_add(mw_balance *balance, unsigned server, double work)
{
    balance->load[server] += work;
    balance->round_squares += work * work;
}

void mw_balance_end_round(mw_balance *balance);

/* Forgets the finished rounds. */
void mw_balance_restart(mw_balance *balance);

/* Time taken over the time that an even load would take: from 1 to the number of servers. */
double mw_balance_skew(const mw_balance *balance);

#endif
