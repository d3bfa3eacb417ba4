/* Which groups to run, in what order, and where to count each. */
#ifndef MEMWALL_MODEL_SIMULATION_DISPATCH_H
#define MEMWALL_MODEL_SIMULATION_DISPATCH_H

#include "model/simulation/tally.h"

typedef struct {
    uint64_t first, count;
    const uint64_t *list; /* or NULL, for consecutive groups from `first` */
    unsigned stripe; /* unless 0, the SMs are a few of this many, and get only their part of those groups */
    mw_tally *(*tally_of)(void *context, uint64_t group);
    void *context;
    mw_span *spans; /* by site, to be widened; or NULL */
    uint64_t taken;
} mw_dispatch;

/* Neighbours run on different SMs of a whole device, and must not share an L1 in a part of one. */
static inline uint64_t mw_take_group(mw_dispatch *groups, unsigned sms)
{
    const uint64_t index = groups->list ? *groups->list++ : groups->first++;
    groups->count--;
    if (groups->stripe > sms && ++groups->taken % sms == 0) {
        const uint64_t others = groups->stripe - sms,
                       skipped = others < groups->count ? others : groups->count;
        groups->first += skipped;
        groups->count -= skipped;
    }
    return index;
}

#endif
