/* Parallel servers, such as L2 slices or DRAM channels: when each is next free, and how unevenly work falls
 * on them. In a round each resident warp has a turn or two. Their requests are under way together, so it
 * lasts as long as its busiest server. */
#ifndef MEMWALL_MODEL_MEMORY_BALANCE_H
#define MEMWALL_MODEL_MEMORY_BALANCE_H

#include "model/memory/clock.h"

#define MW_MOST_BLAMED 64

typedef struct {
    double free_ns;
    double load; /* in this round */
} mw_backlog;

typedef struct {
    unsigned servers;
    mw_clock *clock;
    mw_backlog *all;
    double run; /* how many pieces of work chance sends to a server together */

    /* In this round. Whoever raises the busiest server's load is to blame for that much of it. */
    double peak, squares;
    struct {
        double *count;
        double work;
    } blamed[MW_MOST_BLAMED];
    unsigned blamed_count;
} mw_balance;

bool mw_balance_init(mw_balance *balance, unsigned servers, mw_clock *clock, mw_error *error);
void mw_balance_release(mw_balance *balance);

void mw_balance_blame(mw_balance *balance, double *count, double new_peak);

/* `work` is in any unit, and takes the server `ns`. At the end of the round, *crowding gets its part of the
 * work that the other servers could have done meanwhile. */
static inline void mw_balance_add(mw_balance *balance, unsigned server, double work, double ns,
                                  double *crowding)
{
    mw_clock *clock = balance->clock;
    mw_backlog *s = &balance->all[server];
    const double start = s->free_ns > clock->now_ns ? s->free_ns : clock->now_ns, load = s->load + work;
    *s = (mw_backlog){start + ns, load};
    clock->served_ns = start > clock->served_ns ? start : clock->served_ns;
    balance->squares += work * work;
    if (__builtin_expect(load > balance->peak, 0))
        mw_balance_blame(balance, crowding, load);
}

void mw_balance_end_round(mw_balance *balance);
void mw_balance_drain(mw_balance *balance);

#endif
