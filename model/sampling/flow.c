/* A window of consecutive groups on a device that stays full, until its counts are steady. */
#include "model/sampling/runs.h"

#include "base/alloc.h"
#include "model/timing/wave.h"

#include <math.h>

#define WARM_WAVES 4 /* are enough, even if they take less than the budget gives */

/* A window is long enough once doubling it moves its estimate by less. */
#define STEADY_CHANGE 0.01

/* The standard error of a window of one wave or less against the whole launch. */
#define ONE_WAVE_ERROR 0.02

/* A site is fairly seen if a window has half as many of its requests as whole groups would, and if their
 * costs agree within a tenth. The others together may have this share of the requests, and of the sectors. */
#define UNSEEN_SHARE 0.005
#define FAIR_REQUESTS 0.5
#define FAIR_COSTS 0.1

/* Until that group has started. Efforts are only guesses, so they would not say when. */
static bool warm_until(mw_sample *sample, uint64_t group, double wave_effort, mw_error *error)
{
    mw_scheduler *scheduler = sample->scheduler;
    while (mw_scheduler_next_group(scheduler) <= group && mw_scheduler_effort(scheduler) < MW_MOST_EFFORT)
        if (!mw_run_until(sample, mw_scheduler_effort(scheduler) + wave_effort / 8, sample->budget->warming,
                          error))
            return false;
    mw_end_warming(sample);
    return true;
}

/* The effort is as the pilot would have it, and so measures progress through the launch. */
static bool measure(mw_sample *sample, double effort, mw_error *error)
{
    mw_scheduler *scheduler = sample->scheduler;
    const double start = mw_scheduler_effort(scheduler);
    for (double done = 0; done < effort && !mw_scheduler_is_idle(scheduler) &&
                          mw_scheduler_effort(scheduler) < start + MW_MOST_EFFORT;) {
        if (!mw_run_until(sample, mw_scheduler_effort(scheduler) + fmax((effort - done) / 4, effort / 200),
                          start + effort, error))
            return false;
        done = 0;
        for (size_t k = 0; k < sample->strata.count; k++)
            done += mw_guess_effort(&sample->pilot, sample->samples[k].running.events,
                                    sample->samples[k].running.work);
    }
    mw_keep_counts(sample);
    return true;
}

static double life_of(const mw_sample *sample, const mw_traffic *traffic, const mw_stratum *stratum)
{
    const mw_hardware *h = sample->hardware;
    const mw_group_cost cost = mw_group_cost_of(h, traffic, stratum);
    const double places = traffic->occupancy.sm_groups * h->compute.units;
    return mw_wave_life(h, &cost, fmin(places, (double)sample->workload->group_count)).seconds;
}

static double life_so_far(const mw_sample *sample, size_t stratum, mw_traffic *traffic)
{
    mw_extrapolate(sample, traffic);
    return life_of(sample, traffic, &traffic->strata[stratum]);
}

bool mw_is_crowded(const mw_sample *sample, size_t stratum, const mw_traffic *traffic)
{
    mw_stratum even = traffic->strata[stratum];
    for (unsigned k = MW_N_CROWDED_READ_NS; k <= MW_N_CROWDED_BYTES; k++)
        even.total.n[k] = 0;
    return life_of(sample, traffic, &traffic->strata[stratum]) >
           sample->budget->crowded_life * life_of(sample, traffic, &even);
}

static bool is_fairly_seen(const double *part, const double *whole, double due_requests)
{
    static const mw_count signs[] = {MW_N_SECTORS, MW_N_L1_WAVEFRONTS, MW_N_LOCAL_WAVEFRONTS,
                                     MW_N_PORT_REQUESTS};
    if (part[MW_N_REQUESTS] <= FAIR_REQUESTS * due_requests || whole[MW_N_REQUESTS] == 0)
        return false;
    for (size_t k = 0; k < MW_COUNT(signs); k++) {
        const double own = part[signs[k]] / part[MW_N_REQUESTS],
                     usual = whole[signs[k]] / whole[MW_N_REQUESTS];
        if (fabs(own - usual) > FAIR_COSTS * fmax(own, usual))
            return false;
    }
    return true;
}

/* Part of a wave speaks for the whole only if a group's early requests are like its late ones. The pilot's
 * groups ran to their ends, so they tell. */
static bool is_like_whole_groups(const mw_sample *sample, size_t stratum)
{
    const mw_work *work = &sample->strata.strata[stratum].work;
    const mw_tally *kept = &sample->samples[stratum].kept;
    double sectors = 0, unseen_sectors = 0, unseen_share = 0;
    for (size_t site = 0; site < kept->site_count; site++) {
        const double *whole = sample->pilot.tally.sites[site].n,
                     share = work->sites[site].requests / work->events;
        sectors += whole[MW_N_SECTORS];
        if (is_fairly_seen(kept->sites[site].n, whole, share * kept->events))
            continue;
        unseen_share += share;
        unseen_sectors += whole[MW_N_SECTORS];
    }
    return unseen_share <= UNSEEN_SHARE && unseen_sectors <= UNSEEN_SHARE * sectors;
}

typedef struct {
    double waves, change;
    bool is_steady;
} growth;

/* The window doubles until its estimate stops moving. It passes through whole numbers of waves, which see
 * every part of the kernel equally. */
static bool grow_window(mw_sample *sample, size_t stratum, double wave_effort, double least_effort,
                        double most_waves, mw_traffic *traffic, growth *w, mw_error *error)
{
    const double least = least_effort / wave_effort;
    *w =
        (growth){.waves = least > 0.5 ? fmin(ceil(least), fmax(most_waves / 2, 1)) : exp2(ceil(log2(least)))};
    if (!measure(sample, w->waves * wave_effort, error))
        return false;
    for (double life = life_so_far(sample, stratum, traffic); w->waves < most_waves && !w->is_steady;) {
        const double more = fmin(w->waves, most_waves - w->waves), before = life;
        if (!measure(sample, more * wave_effort, error))
            return false;
        w->waves += more;
        life = life_so_far(sample, stratum, traffic);
        w->change = fabs(log(life / before));
        w->is_steady = w->change < STEADY_CHANGE && !mw_is_crowded(sample, stratum, traffic) &&
                       (w->waves >= 2 || (sample->budget->is_hasty && is_like_whole_groups(sample, stratum)));
    }
    return true;
}

/* A first look takes the place of the rest of the warming, and is forgotten unless it finds the counts
 * steady. A window's last move is its error. */
static bool measure_until_steady(mw_sample *sample, size_t stratum, double wave_effort, double most_waves,
                                 double room, mw_traffic *traffic, mw_error *error)
{
    const mw_budget *budget = sample->budget;
    const double unsettled =
        fmin(fmin(WARM_WAVES * wave_effort, budget->settling), room) - mw_scheduler_effort(sample->scheduler);
    growth w = {0};
    if (unsettled >= 2 * budget->least_window && sample->pooled.events == 0) {
        const double waves = unsettled / wave_effort;
        if (!grow_window(sample, stratum, wave_effort, budget->least_window,
                         waves >= 1 ? round(waves) : exp2(round(log2(waves))), traffic, &w, error))
            return false;
        w.is_steady |= mw_scheduler_is_idle(sample->scheduler); /* there is nothing more to see */
        if (!w.is_steady)
            mw_forget_counts(sample);
    }
    if (!w.is_steady &&
        !grow_window(sample, stratum, wave_effort, w.waves > 0 ? budget->window / 2 : budget->least_window,
                     most_waves, traffic, &w, error))
        return false;
    mw_add_doubt(sample, stratum, w.waves < 2 ? ONE_WAVE_ERROR : w.change, traffic);
    return true;
}

/* Warming may end early only if the stratum is everywhere, since the window then moves. */
bool mw_run_flow(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic, mw_error *error)
{
    const mw_budget *budget = sample->budget;
    const uint64_t count = sample->workload->group_count, median = mw_median_member(sample, stratum);
    const bool is_everywhere = mw_is_everywhere(sample, stratum);
    const double waves = wave_effort > budget->window ? 1 : 2 * ceil(budget->window / wave_effort / 2),
                 window = waves * wave_effort,
                 warm = sample->memory->l2.assumes_resident && !is_everywhere
                            ? budget->least_warming
                            : fmin(fmax(MW_WARM_TURNOVER * sample->pilot.turnover_effort,
                                        fmax(budget->least_warming, budget->settling)),
                                   budget->warming);
    const uint64_t centred = mw_group_before(sample, median, warm + window / 2),
                   latest = mw_group_before(sample, count, warm + window + wave_effort),
                   first = centred < latest || !is_everywhere ? centred : latest;
    const double room = mw_effort_between(sample, first, count, MW_ALL_STRATA) - window - wave_effort / 2;
    const double least = fmin(WARM_WAVES * wave_effort / (budget->is_hasty ? 2 : 1), budget->least_warming);
    if (!mw_start_run(sample, (mw_dispatch){.first = first, .count = count - first}, INFINITY, error))
        return false;
    if (is_everywhere)
        return mw_warm_up(sample, least, fmin(budget->warming, room), error) &&
               measure_until_steady(sample, stratum, wave_effort, waves, room, traffic, error);
    return warm_until(sample, mw_group_before(sample, median, (window - wave_effort) / 2), wave_effort,
                      error) &&
           measure_until_steady(sample, stratum, wave_effort, waves, 0, traffic, error);
}
