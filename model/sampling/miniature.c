/* Samples a stratum on a few SMs, where one wave of the whole device is too long to simulate or more than is
 * needed. */
#include "model/sampling/runs.h"

#include <math.h>

/* Of the budget for the start of a wave. Its groups start in step, and stay so for long. */
#define LEAST_WARM_SHARE 0.6

#define FEWEST_SMS 2 /* one reaches too few channels to load them evenly */

/* Its standard error against the whole launch. */
#define MINIATURE_ERROR 0.03

/* A warp's first few requests at a site are not like its later ones. */
#define SETTLING_REQUESTS 3

/* It takes more SMs to load DRAM's channels evenly than to load the L2. */
static double miniature_effort(const mw_sample *sample)
{
    const bool stays_in_l2 = sample->memory->l2.assumes_resident && mw_fits_easily(sample);
    return sample->budget->miniature / (stays_in_l2 && sample->budget->is_hasty ? 2 : 1);
}

static double allowance_for(const mw_sample *sample, double effort, double groups)
{
    return MW_PILOT_ALLOWANCE * fmax(effort / groups / sample->pilot.group_effort, 1);
}

/* The first wave is counted as it starts, in step, only if no other follows it or it is too long to repeat.
 * If it is too long even to run once, its loops are sampled. */
static bool run_in_miniature(const mw_sample *whole, mw_sample *small, size_t stratum, double wave_effort,
                             mw_error *error)
{
    const uint64_t count = whole->workload->group_count, wave = whole->wave_groups;
    const double effort = miniature_effort(whole);
    mw_dispatch groups = {.first = mw_wave_around(whole, mw_median_member(whole, stratum)),
                          .count = wave,
                          .stripe = whole->memory->sms};
    if (wave_effort > 1.5 * effort || count < 3 * wave) {
        const double allowance = wave_effort > 3 * effort
                                     ? allowance_for(small, 2 * effort, (double)small->wave_groups)
                                     : INFINITY;
        return mw_start_run(small, groups, allowance, error) &&
               mw_run_until(small, 7 * effort, 2 * effort, error);
    }
    groups.first = groups.first > wave ? groups.first - wave : 0;
    groups.first = groups.first < count - 3 * wave ? groups.first : count - 3 * wave;
    groups.count = count - groups.first;
    if (!mw_start_run(small, groups, INFINITY, error) ||
        !mw_run_until(small, wave_effort, 2 * wave_effort, error))
        return false;
    mw_end_warming(small);
    return mw_run_until(small, 2 * wave_effort, 2 * wave_effort, error);
}

/* A few SMs touch scattered blocks, where the whole device would touch them all. Each block's lines go to one
 * slice and one channel, so chance alone makes the load more uneven. */
static void allow_for_blocks(const mw_hardware *h, mw_l2 *l2)
{
    l2->pipelines.run = fmax(h->l2.interleave_bytes / h->l2.line_bytes, 1);
    l2->dram.balance.run = fmax(h->dram.interleave_bytes / h->l2.line_bytes, 1);
}

/* The same number in each partition, so that the slices are evenly used. */
double mw_sms_for(const mw_sample *sample, double share)
{
    const double units = fmin(sample->hardware->compute.units, (double)sample->wave_groups),
                 partitions = sample->hardware->l2.partitions;
    return fmin(partitions * fmax(floor(units * share / partitions), ceil(FEWEST_SMS / partitions)), units);
}

bool mw_open_miniature(mw_sample *sample, const mw_hardware *hardware, const mw_traffic *traffic,
                       mw_sample *small, mw_error *error)
{
    const double units = fmin(sample->hardware->compute.units, (double)sample->wave_groups);
    mw_scheduler_stop(sample->scheduler);
    *small = *sample;
    small->wave_groups = (uint64_t)ceil((double)sample->wave_groups * hardware->compute.units / units);
    small->memory = mw_hierarchy_new(hardware, sample->workload, traffic->occupancy.l1_bytes, error);
    small->scheduler = small->memory
                           ? mw_scheduler_new(sample->workload, small->memory, traffic->occupancy.sm_groups,
                                              sample->options->threads, error)
                           : NULL;
    if (!small->scheduler)
        return false;
    small->memory->l2.assumes_resident = sample->memory->l2.assumes_resident;
    return mw_l2_inherit(&small->memory->l2, sample->memory->l2.inheritance, error);
}

void mw_close_miniature(mw_sample *sample, mw_sample *small)
{
    mw_scheduler_free(small->scheduler);
    mw_hierarchy_free(small->memory);
    sample->pooled = small->pooled;
    sample->warming = small->warming;
    sample->batch = small->batch;
    sample->simulated_requests = small->simulated_requests;
}

/* Whole groups on a few SMs, which have their share of the L2 and of DRAM. */
static bool run_miniature(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                          mw_error *error)
{
    const double units = fmin(sample->hardware->compute.units, (double)sample->wave_groups),
                 sms = mw_sms_for(sample, miniature_effort(sample) / wave_effort);
    const mw_hardware hardware = mw_miniature_of(sample, sms, units);
    mw_sample small;
    bool ok = mw_open_miniature(sample, &hardware, traffic, &small, error);
    for (size_t site = 0; ok && site < sample->workload->site_count; site++)
        small.memory->site_paths[site].is_resident =
            mw_is_common(sample, sample->workload->sites[site].buffer);
    if (ok)
        allow_for_blocks(&hardware, &small.memory->l2);
    ok = ok && run_in_miniature(sample, &small, stratum, wave_effort * sms / units, error);

    mw_add_doubt(sample, stratum, MINIATURE_ERROR, traffic);
    if (ok && sample->pooled.events == 0)
        mw_read_channels(&small, traffic);
    mw_close_miniature(sample, &small);
    return ok;
}

/* The miniature ran its groups to their ends, and so has the better mixture of requests. */
static void take_shared_site(mw_counts *counts, const mw_counts *seen)
{
    const double by_requests = counts->n[MW_N_REQUESTS] / seen->n[MW_N_REQUESTS],
                 by_sectors = counts->n[MW_N_SECTORS] / seen->n[MW_N_SECTORS];
    for (unsigned k = MW_N_FIRST_CACHED; k < MW_N_COUNT; k++)
        counts->n[k] = seen->n[k] * (k < MW_N_FIRST_WAIT ? by_sectors : by_requests);
}

/* A miniature misses what SMs share. So the whole device runs as much of the wave as it can afford, and tells
 * what the caches make of the shared sites that it reaches. */
static bool run_start_of_wave(mw_sample *sample, size_t stratum, mw_traffic *traffic, mw_error *error)
{
    const uint64_t count = sample->workload->group_count,
                   first = mw_wave_around(sample, mw_median_member(sample, stratum));
    const double part = sample->budget->start_of_wave;
    if (!mw_start_run(sample, (mw_dispatch){.first = first, .count = count - first}, INFINITY, error) ||
        !mw_warm_up(sample, LEAST_WARM_SHARE * part, part, error) ||
        !mw_run_until(sample, mw_scheduler_effort(sample->scheduler) + part, 2 * part, error))
        return false;
    mw_read_channels(sample, traffic);
    mw_end_warming(sample);
    const double warps = (double)sample->wave_groups * sample->workload->group_warps;
    for (size_t site = 0; site < sample->workload->site_count; site++) {
        const mw_counts *seen = &sample->batch.sites[site];
        const mw_sharing sharing = mw_sharing_of(sample, site);
        if (sharing == MW_UNSHARED ||
            seen->n[MW_N_REQUESTS] <
                (sharing == MW_SHARED_BY_MANY ? sample->hardware->compute.units : SETTLING_REQUESTS * warps))
            continue;
        take_shared_site(&sample->pooled.sites[site], seen);
        for (size_t k = 0; k < sample->strata.count; k++)
            if (!sample->samples[k].is_settled)
                take_shared_site(&sample->samples[k].kept.sites[site], seen);
    }
    return true;
}

bool mw_run_long_wave(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                      mw_error *error)
{
    if (!run_miniature(sample, stratum, wave_effort, traffic, error))
        return false;
    mw_keep_counts(sample);
    return mw_widest_sharing(sample) == MW_UNSHARED || run_start_of_wave(sample, stratum, traffic, error);
}

bool mw_run_narrow_flow(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                        mw_error *error)
{
    const double units = sample->hardware->compute.units,
                 sms = mw_sms_for(sample, sample->budget->narrow_wave / wave_effort);
    mw_hardware hardware = mw_miniature_of(sample, sms, units);
    hardware.l2.bytes = sample->hardware->l2.bytes;
    hardware.l3.bytes = sample->hardware->l3.bytes;
    const bool is_first = sample->pooled.events == 0;
    mw_sample small;
    bool ok = mw_open_miniature(sample, &hardware, traffic, &small, error);
    if (ok && !mw_is_scattered(sample))
        allow_for_blocks(&hardware, &small.memory->l2);
    ok = ok && mw_run_flow(&small, stratum, wave_effort * sms / units, traffic, error);
    if (ok && is_first)
        mw_read_channels(&small, traffic);
    mw_close_miniature(sample, &small);
    return ok;
}
