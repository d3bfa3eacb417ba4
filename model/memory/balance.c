#include "model/memory/balance.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool mw_balance_init(mw_balance *balance, unsigned servers, mw_clock *clock, mw_error *error)
{
    *balance = (mw_balance){.servers = servers,
                            .clock = clock,
                            .free_ns = mw_alloc(servers, sizeof(double), error),
                            .load = mw_alloc(servers, sizeof(double), error)};
    return balance->free_ns && balance->load;
}

void mw_balance_release(mw_balance *balance)
{
    free(balance->free_ns);
    free(balance->load);
}

void mw_balance_end_round(mw_balance *balance)
{
    if (balance->round_squares == 0)
        return;
    double sum = 0, peak = 0;
    for (unsigned k = 0; k < balance->servers; k++) {
        sum += balance->load[k];
        peak = balance->load[k] > peak ? balance->load[k] : peak;
    }
    /* Chance alone puts some server this far above the mean. Queues carry such an excess into the next round,
     * where it evens out, so only the rest is skew. */
    const double chance = sqrt(2 * log(balance->servers) * balance->round_squares / balance->servers);
    balance->critical += fmax(peak - chance, sum / balance->servers);
    balance->sum += sum;
    balance->round_squares = 0;
    memset(balance->load, 0, balance->servers * sizeof *balance->load);
}

void mw_balance_drain(mw_balance *balance)
{
    memset(balance->free_ns, 0, balance->servers * sizeof *balance->free_ns);
}

void mw_balance_restart(mw_balance *balance)
{
    balance->sum = balance->critical = 0;
}

double mw_balance_skew(const mw_balance *balance)
{
    return balance->sum > 0 ? balance->critical * balance->servers / balance->sum : 1;
}
