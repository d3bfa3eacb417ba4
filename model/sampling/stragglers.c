/* Samples the strata whose groups are few, or lie too far apart for a window. */
#include "model/sampling/runs.h"
#include "model/sampling/windows.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

static bool has_twin(const mw_sample *sample, size_t stratum)
{
    for (size_t k = 0; k < sample->strata.count; k++)
        if (k != stratum && sample->samples[k].had_window &&
            sample->strata.strata[k].heat == sample->strata.strata[stratum].heat)
            return true;
    return false;
}

/* A few groups reach few slices, and so seem to crowd them. On a full device they crowd as the rest do. */
static void borrow_crowding(const mw_sample *sample, size_t stratum, mw_counts *sites)
{
    for (size_t site = 0; site < sample->workload->site_count; site++) {
        const mw_counts *as_hot = mw_sample_as_hot(sample, stratum, site);
        const double *pooled = sample->pooled.sites[site].n, *warming = sample->warming.sites[site].n,
                     *seen = as_hot                                         ? as_hot->n
                             : pooled[MW_N_SECTORS] > warming[MW_N_SECTORS] ? pooled
                                                                            : warming;
        double *n = sites[site].n;
        for (unsigned k = MW_N_CROWDED_READ_NS; k <= MW_N_CROWDED_BYTES && seen[MW_N_SECTORS] > 0; k++)
            n[k] = seen[k] * n[MW_N_SECTORS] / seen[MW_N_SECTORS];
    }
}

bool mw_run_stragglers(mw_sample *sample, mw_error *error)
{
    size_t unsettled = 0, count = 0;
    for (size_t k = 0; k < sample->strata.count; k++)
        unsettled += !sample->samples[k].is_settled;
    if (unsettled == 0)
        return true;
    const double effort = sample->budget->stragglers;
    const size_t most = (sample->wave_groups - 1) / unsettled + 1;
    uint64_t *groups = mw_alloc(most * unsettled, sizeof *groups, error);
    if (!groups)
        return false;
    for (size_t k = 0; k < sample->strata.count; k++) {
        const double affordable = effort / (double)unsettled / sample->samples[k].group_effort;
        if (sample->samples[k].is_settled)
            continue;
        if (!sample->samples[k].had_window ||
            sample->samples[k].kept.groups == 0) /* it saw only how they start */
            mw_tally_clear(&sample->samples[k].kept);
        count += mw_list_members(sample, k, (size_t)fmin(ceil(affordable), (double)most), groups + count);
    }
    const double allowance = effort / (double)(unsettled * sample->workload->group_warps) / 8;
    mw_dram_restart_counts(&sample->memory->l2.dram);
    const bool ok = mw_start_run(sample, (mw_dispatch){.count = count, .list = groups},
                                 fmax(allowance, MW_PILOT_ALLOWANCE), error) &&
                    mw_run_until(sample, 3 * effort, effort, error);
    mw_scheduler_stop(sample->scheduler);
    for (size_t k = 0; k < sample->strata.count; k++) {
        if (!has_twin(sample, k))
            continue;
        borrow_crowding(sample, k, sample->samples[k].running.sites);
        borrow_crowding(sample, k, sample->samples[k].running.sampled_sites);
    }
    mw_keep_counts(sample);
    free(groups);
    return ok;
}
