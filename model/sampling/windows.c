#include "model/sampling/windows.h"

#include "base/alloc.h"
#include "model/memory/conservation.h"
#include "model/timing/wave.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Budgets; see MW_EVENT_EFFORT. */
#define WARM_EFFORT 6e6
#define LEAST_WARM_EFFORT 1.5e6 /* for the L1s, and for the groups to fall out of step */
#define WARM_WAVES 4            /* or this many waves, if that is less */
#define BATCH_EFFORT 0.25e6     /* between looks at the caches */
#define WINDOW_EFFORT 1e6
#define WAVE_EFFORT 10e6 /* a wave that takes more is run in miniature */
#define PART_WAVE_EFFORT 2.5e6
#define MINIATURE_EFFORT 1.5e6
#define MOST_EFFORT 14e6
#define STRAGGLER_EFFORT 2e6

/* A warp's first few requests at a site are not like its later ones. */
#define SETTLING_REQUESTS 3

/* The L2 is warm once this many times its capacity has passed through it. */
#define WARM_TURNOVER 1.5

/* The standard errors of a window of one wave, and of a miniature, against the whole launch. */
#define ONE_WAVE_ERROR 0.02
#define MINIATURE_ERROR 0.03

static mw_tally *tally_of(void *context, uint64_t group)
{
    mw_sample *sample = context;
    return &sample->samples[sample->strata.runs[mw_run_of(&sample->strata, group)].stratum].running;
}

static bool start(mw_sample *sample, mw_dispatch groups, double allowance, mw_error *error)
{
    mw_scheduler_stop(sample->scheduler);
    sample->workload->ops->rewind(sample->workload);
    mw_sample_loops(sample->workload, allowance);
    mw_hierarchy_start_launch(sample->memory);
    groups.tally_of = tally_of;
    groups.context = sample;
    return mw_scheduler_start(sample->scheduler, groups, error);
}

static bool run_until(mw_sample *sample, double effort, double expected, mw_error *error)
{
    mw_scheduler *scheduler = sample->scheduler;
    while (!mw_scheduler_is_idle(scheduler) && mw_scheduler_effort(scheduler) < effort) {
        if (!mw_scheduler_run(scheduler, fmin(mw_scheduler_effort(scheduler) + BATCH_EFFORT, effort), error))
            return false;
        mw_report_progress(sample->options, "simulating", mw_scheduler_effort(scheduler) / expected);
    }
    return true;
}

static void close_counts(const mw_sample *sample)
{
    mw_l2_end_round(&sample->memory->l2);
#ifndef NDEBUG
    for (size_t k = 0; k < sample->strata.count; k++) {
        const mw_tally *tally = &sample->samples[k].running;
        for (size_t site = 0; tally->events > 0 && site < tally->site_count; site++) {
            assert(mw_conserves_bytes(sample->hardware, &sample->workload->sites[site], &tally->sites[site]));
            assert(mw_conserves_bytes(sample->hardware, &sample->workload->sites[site],
                                      &tally->sampled_sites[site]));
        }
    }
#endif
}

static void end_warming(mw_sample *sample)
{
    close_counts(sample);
    mw_tally_clear(&sample->batch);
    for (size_t k = 0; k < sample->strata.count; k++) {
        mw_tally_add(&sample->batch, &sample->samples[k].running);
        mw_tally_clear(&sample->samples[k].running);
    }
    mw_tally_add(&sample->warming, &sample->batch);
    mw_dram_restart_counts(&sample->memory->l2.dram);
}

/* A window speaks for the strata that have nothing better. */
static void keep_counts(mw_sample *sample)
{
    close_counts(sample);
    for (size_t k = 0; k < sample->strata.count; k++) {
        mw_stratum_sample *s = &sample->samples[k];
        sample->simulated_requests += mw_tally_add(&sample->pooled, &s->running);
        if (!s->is_settled)
            mw_tally_add(&s->kept, &s->running);
        mw_tally_clear(&s->running);
    }
}

static void read_channels(const mw_sample *sample, mw_traffic *traffic)
{
    const mw_dram *dram = &sample->memory->l2.dram;
    double bytes = 0;
    for (size_t k = 0; k < traffic->channel_count; k++)
        bytes += dram->channel_bytes[k];
    for (size_t k = 0; k < traffic->channel_count; k++)
        traffic->channel_shares[k] = bytes > 0 ? dram->channel_bytes[k] / bytes : 0;
}

static double launch_effort(const mw_sample *sample)
{
    return mw_effort_between(sample, 0, sample->workload->group_count, MW_ALL_STRATA);
}

bool mw_is_small(const mw_sample *sample)
{
    const double effort = launch_effort(sample),
                 waves = (double)sample->workload->group_count / (double)sample->wave_groups;
    return effort / waves <= WAVE_EFFORT && effort <= WARM_EFFORT + fmax(WINDOW_EFFORT, effort / waves);
}

/* Empties the L2, or takes the data to be there if it all fits. */
static void start_anew(mw_sample *sample)
{
    mw_l2_clear(&sample->memory->l2);
    sample->memory->l2.assumes_resident =
        !sample->workload->cold_cache && mw_footprint_bytes(sample) <= sample->hardware->l2.bytes;
}

static bool run_last_groups(mw_sample *sample, double effort, mw_error *error)
{
    const uint64_t count = sample->workload->group_count, first = mw_group_before(sample, count, effort);
    start_anew(sample);
    sample->memory->l2.assumes_resident &= first > 0;
    return start(sample, (mw_dispatch){.first = first, .count = count - first}, INFINITY, error) &&
           run_until(sample, sample->options->exact ? INFINITY : MOST_EFFORT, effort, error);
}

/* The pilot says how much should fill the L2, but groups bring in less if they share their data. */
static bool run_previous_launch(mw_sample *sample, mw_error *error)
{
    const double filling = 1.1 * WARM_TURNOVER * sample->pilot.turnover_effort;
    if (2 * filling < WARM_EFFORT && mw_footprint_bytes(sample) > 2 * sample->hardware->l2.bytes) {
        if (!run_last_groups(sample, filling, error))
            return false;
        if (mw_l2_turnover(&sample->memory->l2) >= WARM_TURNOVER)
            return true;
    }
    return run_last_groups(sample, WARM_EFFORT, error);
}

bool mw_run_whole(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    if (sample->workload->cold_cache)
        start_anew(sample);
    else if (!run_previous_launch(sample, error))
        return false;
    end_warming(sample);
    if (!start(sample, (mw_dispatch){.count = sample->workload->group_count}, INFINITY, error) ||
        !run_until(sample, sample->options->exact ? INFINITY : 2 * MOST_EFFORT, launch_effort(sample), error))
        return false;
    sample->is_whole = mw_scheduler_is_idle(sample->scheduler);
    keep_counts(sample);
    read_channels(sample, traffic);
    traffic->doubt = sample->is_whole ? (mw_doubt){.surveyed = 1} : traffic->doubt;
    return true;
}

/* More warming can only turn misses into hits, so it is not needed for data that is assumed resident with
 * room to spare, nor once the only misses are those that no cache avoids. */
static bool warm_up(mw_sample *sample, double wave_effort, double most_effort, mw_error *error)
{
    const mw_l2 *l2 = &sample->memory->l2;
    const bool fits_easily =
        l2->assumes_resident && mw_footprint_bytes(sample) <= sample->hardware->l2.bytes * 0.7;
    const double least = fmin(fmax(WARM_WAVES * wave_effort, BATCH_EFFORT), LEAST_WARM_EFFORT);
    double effort = 0;
    bool is_warm;
    do {
        effort += BATCH_EFFORT;
        if (!run_until(sample, fmin(effort, most_effort), most_effort + WINDOW_EFFORT, error))
            return false;
        end_warming(sample);
        is_warm =
            fits_easily || mw_l2_turnover(l2) >= WARM_TURNOVER || mw_streams_once(sample, &sample->batch);
    } while (effort < most_effort && !(is_warm && effort >= least));
    return true;
}

/* Until that group has started. Efforts are only guesses, so they would not say when. */
static bool warm_until(mw_sample *sample, uint64_t group, double wave_effort, mw_error *error)
{
    mw_scheduler *scheduler = sample->scheduler;
    while (mw_scheduler_next_group(scheduler) <= group && mw_scheduler_effort(scheduler) < MOST_EFFORT)
        if (!run_until(sample, mw_scheduler_effort(scheduler) + wave_effort / 8, WARM_EFFORT, error))
            return false;
    end_warming(sample);
    return true;
}

/* The effort is as the pilot would have it, and so measures progress through the launch. */
static bool measure(mw_sample *sample, double effort, mw_error *error)
{
    mw_scheduler *scheduler = sample->scheduler;
    const double start = mw_scheduler_effort(scheduler);
    for (double done = 0; done < effort && !mw_scheduler_is_idle(scheduler) &&
                          mw_scheduler_effort(scheduler) < start + MOST_EFFORT;) {
        if (!run_until(sample, mw_scheduler_effort(scheduler) + fmax((effort - done) / 4, effort / 200),
                       start + effort, error))
            return false;
        done = 0;
        for (size_t k = 0; k < sample->strata.count; k++)
            done += mw_guess_effort(&sample->pilot, sample->samples[k].running.events,
                                    sample->samples[k].running.work);
    }
    keep_counts(sample);
    return true;
}

static double life_so_far(const mw_sample *sample, size_t stratum, mw_traffic *traffic)
{
    mw_extrapolate(sample, traffic);
    const mw_group_cost cost = mw_group_cost_of(sample->hardware, traffic, &traffic->strata[stratum]);
    return mw_wave_life(sample->hardware, &cost, (double)sample->wave_groups).seconds;
}

static void add_doubt(const mw_sample *sample, size_t stratum, double error, mw_traffic *traffic)
{
    traffic->doubt.error = hypot(traffic->doubt.error, error * fmin(sample->samples[stratum].importance, 1));
}

/* The device stays full from the warming through the window, which is a whole number of waves so that it
 * sees every part of the kernel equally. Its first half gives a second estimate, whose distance from the
 * whole's is its error. Warming may end early only if the stratum is everywhere, since the window then moves.
 */
static bool run_steady_flow(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                            mw_error *error)
{
    const uint64_t count = sample->workload->group_count, median = mw_median_member(sample, stratum);
    const bool is_everywhere = mw_is_everywhere(sample, stratum);
    const double waves = wave_effort > WINDOW_EFFORT ? 1 : 2 * ceil(WINDOW_EFFORT / wave_effort / 2),
                 window = waves * wave_effort,
                 warm = sample->memory->l2.assumes_resident && !is_everywhere
                            ? LEAST_WARM_EFFORT
                            : fmin(fmax(WARM_TURNOVER * sample->pilot.turnover_effort, LEAST_WARM_EFFORT),
                                   WARM_EFFORT);
    const uint64_t centred = mw_group_before(sample, median, warm + window / 2),
                   latest = mw_group_before(sample, count, warm + window + wave_effort),
                   first = centred < latest || !is_everywhere ? centred : latest;
    const double room = mw_effort_between(sample, first, count, MW_ALL_STRATA) - window - wave_effort / 2;
    if (!start(sample, (mw_dispatch){.first = first, .count = count - first}, INFINITY, error) ||
        !(is_everywhere ? warm_up(sample, wave_effort, fmin(WARM_EFFORT, room), error)
                        : warm_until(sample, mw_group_before(sample, median, (window - wave_effort) / 2),
                                     wave_effort, error)))
        return false;
    if (waves < 2) {
        add_doubt(sample, stratum, ONE_WAVE_ERROR, traffic);
        return measure(sample, window, error);
    }
    if (!measure(sample, window / 2, error))
        return false;
    const double half = life_so_far(sample, stratum, traffic);
    if (!measure(sample, window / 2, error))
        return false;
    add_doubt(sample, stratum, log(half / life_so_far(sample, stratum, traffic)), traffic);
    return true;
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
    mw_dispatch groups = {.first = mw_wave_around(whole, mw_median_member(whole, stratum)),
                          .count = wave,
                          .stripe = whole->memory->sms};
    if (wave_effort > 1.5 * MINIATURE_EFFORT || count < 3 * wave) {
        const double allowance = wave_effort > 3 * MINIATURE_EFFORT
                                     ? allowance_for(small, 2 * MINIATURE_EFFORT, (double)small->wave_groups)
                                     : INFINITY;
        return start(small, groups, allowance, error) &&
               run_until(small, MOST_EFFORT / 2, 2 * MINIATURE_EFFORT, error);
    }
    groups.first = groups.first > wave ? groups.first - wave : 0;
    groups.first = groups.first < count - 3 * wave ? groups.first : count - 3 * wave;
    groups.count = count - groups.first;
    if (!start(small, groups, INFINITY, error) || !run_until(small, wave_effort, 2 * wave_effort, error))
        return false;
    end_warming(small);
    return run_until(small, 2 * wave_effort, 2 * wave_effort, error);
}

/* Whole groups on a few SMs, which have their share of the L2 and of DRAM. */
static bool run_miniature(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                          mw_error *error)
{
    const double units = fmin(sample->hardware->compute.units, (double)sample->wave_groups),
                 partitions = sample->hardware->l2.partitions;
    /* The same number in each partition, so that the slices are evenly used. */
    const double sms =
        fmin(partitions * fmax(floor(units * MINIATURE_EFFORT / wave_effort / partitions), 1), units);
    const mw_hardware hardware = mw_miniature_of(sample, sms, units);
    mw_sample small = *sample;
    small.wave_groups = (uint64_t)ceil((double)sample->wave_groups * sms / units);
    small.memory = mw_hierarchy_new(&hardware, sample->workload, traffic->occupancy.l1_bytes, error);
    small.scheduler =
        small.memory ? mw_scheduler_new(sample->workload, small.memory, traffic->occupancy.sm_groups, error)
                     : NULL;
    mw_scheduler_stop(sample->scheduler);
    for (size_t site = 0; small.memory && site < sample->workload->site_count; site++)
        small.memory->is_resident[site] = mw_is_common(sample, sample->workload->sites[site].buffer);
    if (small.memory)
        small.memory->l2.assumes_resident = sample->memory->l2.assumes_resident;
    const bool ok =
        small.scheduler && run_in_miniature(sample, &small, stratum, wave_effort * sms / units, error);
    add_doubt(sample, stratum, MINIATURE_ERROR, traffic);
    if (ok && sample->pooled.events == 0)
        read_channels(&small, traffic);
    mw_scheduler_free(small.scheduler);
    mw_hierarchy_free(small.memory);
    sample->warming = small.warming;
    sample->batch = small.batch;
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
    if (!start(sample, (mw_dispatch){.first = first, .count = count - first}, INFINITY, error) ||
        !warm_up(sample, INFINITY, PART_WAVE_EFFORT, error) ||
        !run_until(sample, mw_scheduler_effort(sample->scheduler) + PART_WAVE_EFFORT, 2 * PART_WAVE_EFFORT,
                   error))
        return false;
    read_channels(sample, traffic);
    end_warming(sample);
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

static bool run_long_wave(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                          mw_error *error)
{
    if (!run_miniature(sample, stratum, wave_effort, traffic, error))
        return false;
    keep_counts(sample);
    for (size_t site = 0; site < sample->workload->site_count; site++)
        if (mw_sharing_of(sample, site) != MW_UNSHARED)
            return run_start_of_wave(sample, stratum, traffic, error);
    return true;
}

bool mw_run_window(mw_sample *sample, size_t stratum, mw_traffic *traffic, mw_error *error)
{
    const uint64_t first = mw_wave_around(sample, mw_median_member(sample, stratum));
    const double wave_effort = mw_effort_between(sample, first, first + sample->wave_groups, MW_ALL_STRATA);
    const bool is_first = sample->pooled.events == 0;
    mw_scheduler_stop(sample->scheduler);
    if (is_first)
        start_anew(sample);
    mw_l2_restart_turnover(&sample->memory->l2);
    if (wave_effort > WAVE_EFFORT)
        return run_long_wave(sample, stratum, wave_effort, traffic, error);
    if (!run_steady_flow(sample, stratum, wave_effort, traffic, error))
        return false;
    if (is_first)
        read_channels(sample, traffic);
    return true;
}

static bool has_twin(const mw_sample *sample, size_t stratum)
{
    for (size_t k = 0; k < sample->strata.count; k++)
        if (k != stratum && sample->samples[k].had_window &&
            sample->strata.strata[k].heat == sample->strata.strata[stratum].heat)
            return true;
    return false;
}

/* A few groups reach few slices, and so seem to crowd them. On a full device they crowd as the rest do. */
static void borrow_crowding(const mw_sample *sample, mw_counts *sites)
{
    for (size_t site = 0; site < sample->workload->site_count; site++) {
        const double *pooled = sample->pooled.sites[site].n, *warming = sample->warming.sites[site].n,
                     *seen = pooled[MW_N_SECTORS] > warming[MW_N_SECTORS] ? pooled : warming;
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
    const size_t most = (sample->wave_groups - 1) / unsettled + 1;
    uint64_t *groups = mw_alloc(most * unsettled, sizeof *groups, error);
    if (!groups)
        return false;
    for (size_t k = 0; k < sample->strata.count; k++) {
        const double affordable = STRAGGLER_EFFORT / (double)unsettled / sample->samples[k].group_effort;
        if (sample->samples[k].is_settled)
            continue;
        if (!sample->samples[k].had_window ||
            sample->samples[k].kept.groups == 0) /* it saw only how they start */
            mw_tally_clear(&sample->samples[k].kept);
        count += mw_list_members(sample, k, (size_t)fmin(ceil(affordable), (double)most), groups + count);
    }
    const double allowance = STRAGGLER_EFFORT / (double)(unsettled * sample->workload->group_warps) / 8;
    mw_dram_restart_counts(&sample->memory->l2.dram);
    const bool ok = start(sample, (mw_dispatch){.count = count, .list = groups},
                          fmax(allowance, MW_PILOT_ALLOWANCE), error) &&
                    run_until(sample, 3 * STRAGGLER_EFFORT, STRAGGLER_EFFORT, error);
    mw_scheduler_stop(sample->scheduler);
    for (size_t k = 0; k < sample->strata.count; k++) {
        if (!has_twin(sample, k))
            continue;
        borrow_crowding(sample, sample->samples[k].running.sites);
        borrow_crowding(sample, sample->samples[k].running.sampled_sites);
    }
    keep_counts(sample);
    free(groups);
    return ok;
}
