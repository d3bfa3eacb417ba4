#include "model/memory/balance.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

bool mw_balance_init(mw_balance *balance, unsigned servers, mw_clock *clock, mw_error *error)
{
    *balance = (mw_balance){
        .servers = servers, .clock = clock, .run = 1, .all = mw_alloc(servers, sizeof(mw_backlog), error)};
    return balance->all != NULL;
}

void mw_balance_release(mw_balance *balance)
{
    free(balance->all);
}

void mw_balance_blame(mw_balance *balance, double *count, double new_peak)
{
    unsigned k = 0;
    while (k < balance->blamed_count && k + 1 < MW_MOST_BLAMED && balance->blamed[k].count != count)
        k++;
    if (k == balance->blamed_count)
        balance->blamed[balance->blamed_count++].work = 0;
    balance->blamed[k].count = count;
    balance->blamed[k].work += new_peak - balance->peak;
    balance->peak = new_peak;
}

void mw_balance_end_round(mw_balance *balance)
{
    if (balance->squares == 0)
        return;
    double sum = 0;
    for (unsigned k = 0; k < balance->servers; k++) {
        sum += balance->all[k].load;
        balance->all[k].load = 0;
    }
    /* Chance alone puts some server this far above the mean. Queues carry such an excess into the next round,
     * where it evens out, so only the rest is crowding. */
    const double chance =
        sqrt(2 * log(balance->servers) * balance->run * balance->squares / balance->servers);
    const double lost = fmax((balance->peak - chance) * balance->servers - sum, 0);
    for (unsigned k = 0; k < balance->blamed_count; k++)
        *balance->blamed[k].count += lost * balance->blamed[k].work / balance->peak;
    balance->peak = balance->squares = balance->blamed_count = 0;
}

void mw_balance_drain(mw_balance *balance)
{
    for (unsigned k = 0; k < balance->servers; k++)
        balance->all[k].free_ns = 0;
}
