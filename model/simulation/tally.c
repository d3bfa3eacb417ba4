#include "model/simulation/tally.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

bool mw_tally_init(mw_tally *tally, size_t site_count, mw_error *error)
{
    *tally = (mw_tally){.site_count = site_count,
                        .sites = mw_alloc(site_count, sizeof(mw_counts), error),
                        .sampled_sites = mw_alloc(site_count, sizeof(mw_counts), error),
                        .skipped = mw_alloc(site_count, sizeof(double), error)};
    return tally->sites && tally->sampled_sites && tally->skipped;
}

void mw_tally_release(mw_tally *tally)
{
    free(tally->sites);
    free(tally->sampled_sites);
    free(tally->skipped);
}

void mw_tally_clear(mw_tally *tally)
{
    if (tally->events == 0)
        return;
    const size_t count = tally->site_count;
    *tally = (mw_tally){.site_count = count,
                        .sites = memset(tally->sites, 0, count * sizeof(mw_counts)),
                        .sampled_sites = memset(tally->sampled_sites, 0, count * sizeof(mw_counts)),
                        .skipped = memset(tally->skipped, 0, count * sizeof(double))};
}

double mw_tally_add(mw_tally *to, const mw_tally *from)
{
    double simulated = 0;
    for (size_t site = 0; from->events > 0 && site < from->site_count; site++) {
        const double *plain = from->sites[site].n, *sampled = from->sampled_sites[site].n;
        const double weight =
            sampled[MW_N_REQUESTS] > 0 ? 1 + from->skipped[site] / sampled[MW_N_REQUESTS] : 1;
        for (unsigned k = 0; k < MW_N_COUNT; k++)
            to->sites[site].n[k] += plain[k] + weight * sampled[k];
        simulated += plain[MW_N_REQUESTS] + sampled[MW_N_REQUESTS];
    }
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        to->work[pipe] += from->work[pipe];
    to->barriers += from->barriers;
    to->events += from->events;
    to->effort += from->effort;
    to->groups += from->groups;
    return simulated;
}
