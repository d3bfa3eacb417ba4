/* Scales what was simulated up to the whole launch. */
#include "model/simulation/traffic.h"

#include <math.h>

/* Counts that were charged in one tally and given back in the next can end just below zero. */
static void scale_counts(const mw_counts *from, unsigned first, unsigned end, double factor, mw_counts *to)
{
    for (unsigned k = first; k < end; k++)
        to->n[k] = fmax(from->n[k] * factor, 0);
}

static void extrapolate_site(const mw_counts *profiled, double profiled_scale, const mw_counts *window,
                             mw_counts *site)
{
    scale_counts(profiled, 0, MW_N_FIRST_CACHED, profiled_scale, site);
    if (window->n[MW_N_REQUESTS] == 0)
        return;
    const double by_requests = site->n[MW_N_REQUESTS] / window->n[MW_N_REQUESTS];
    const double by_sectors =
        window->n[MW_N_SECTORS] > 0 ? site->n[MW_N_SECTORS] / window->n[MW_N_SECTORS] : by_requests;
    scale_counts(window, MW_N_FIRST_CACHED, MW_N_FIRST_WAIT, by_sectors, site);
    scale_counts(window, MW_N_FIRST_WAIT, MW_N_COUNT, by_requests, site);
}

static void extrapolate_paths(const mw_tally *profiled, mw_traffic *traffic)
{
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        traffic->work[pipe] = profiled->work[pipe] * traffic->groups / profiled->groups;
    for (unsigned step = 0; step < MW_STEP_COUNT; step++)
        traffic->straggle[step] =
            profiled->warp_steps[step] > 0
                ? profiled->slowest_steps[step] * traffic->group_warps / profiled->warp_steps[step]
                : 1;
    traffic->barriers = profiled->barriers / profiled->groups;
    traffic->longest_group = profiled->group_cycles > 0
                                 ? profiled->longest_group_cycles * profiled->groups / profiled->group_cycles
                                 : 1;
}

void mw_extrapolate(const mw_tally *profiled, const mw_tally *const *windows, size_t window_count,
                    mw_traffic *traffic)
{
    double simulated_requests = 0;
    for (size_t site = 0; site < traffic->site_count; site++) {
        const mw_counts *window = &profiled->sites[site];
        for (size_t k = window_count; k-- > 0;)
            if (windows[k]->sites[site].n[MW_N_REQUESTS] > 0)
                window = &windows[k]->sites[site];
        extrapolate_site(&profiled->sites[site], traffic->groups / profiled->groups, window,
                         &traffic->sites[site]);
        simulated_requests += windows[0]->sites[site].n[MW_N_REQUESTS];
        for (unsigned k = 0; k < MW_N_COUNT; k++)
            traffic->total.n[k] += traffic->sites[site].n[k];
    }
    const double requests = traffic->total.n[MW_N_REQUESTS];
    traffic->sampled_share = requests > simulated_requests ? simulated_requests / requests : 1;
    extrapolate_paths(profiled, traffic);
}
