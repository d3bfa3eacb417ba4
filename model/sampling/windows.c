#include "model/sampling/windows.h"

#include "model/sampling/runs.h"

#include <math.h>

#define WHOLE_EFFORT (2 * MW_MOST_EFFORT)

/* A narrow device must shorten the wave this many times, and to this effort. */
#define LEAST_NARROWING 3
#define LONGEST_NARROW_EFFORT 1e6

#define FILLING_EFFORT 1.5 /* of a wave, for each line of the L2 */

/* A launch that inherits this share of its data needs no more warming than one that follows itself. */
#define RESIDENT_SHARE 0.9

static double launch_effort(const mw_sample *sample)
{
    return mw_effort_between(sample, 0, sample->workload->group_count, MW_ALL_STRATA);
}

/* A window needs room to warm the L2 in, and two waves before it. */
bool mw_is_small(const mw_sample *sample)
{
    const mw_budget *budget = sample->budget;
    const double effort = launch_effort(sample),
                 wave = effort * (double)sample->wave_groups / (double)sample->workload->group_count,
                 filling = mw_fits_easily(sample) ? 0 : MW_WARM_TURNOVER * sample->pilot.turnover_effort;
    /* Only a run that empties a queue is sure to meet its long tasks. */
    if (mw_may_be_uneven_queue(sample))
        return effort <= WHOLE_EFFORT;
    return wave <= budget->wave &&
           effort <= fmin(fmax(fmax(2 * wave, filling), budget->whole), budget->warming) +
                         fmax(budget->window, wave);
}

/* Empties the L2, or takes the data to be there if it all fits. */
static void start_anew(mw_sample *sample)
{
    const bool is_warm = sample->options->earlier ? sample->inheritance.share >= RESIDENT_SHARE
                                                  : !sample->workload->cold_cache;
    mw_l2_clear(&sample->memory->l2);
    sample->memory->l2.assumes_resident =
        is_warm && !sample->memory->l2.is_private && mw_footprint_bytes(sample) <= sample->hardware->l2.bytes;
}

static bool run_last_groups(mw_sample *sample, double effort, mw_error *error)
{
    const uint64_t count = sample->workload->group_count, first = mw_group_before(sample, count, effort);
    start_anew(sample);
    sample->memory->l2.assumes_resident &= first > 0;
    return mw_start_run(sample, (mw_dispatch){.first = first, .count = count - first}, INFINITY, error) &&
           mw_run_until(sample, sample->options->exact ? INFINITY : MW_MOST_EFFORT, effort, error);
}

/* The pilot says how much should fill the L2, but groups bring in less if they share their data. */
static bool run_previous_launch(mw_sample *sample, mw_error *error)
{
    const double filling = 1.1 * MW_WARM_TURNOVER * sample->pilot.turnover_effort;
    if (2 * filling < sample->budget->warming &&
        mw_footprint_bytes(sample) > 2 * sample->hardware->l2.bytes) {
        if (!run_last_groups(sample, filling, error))
            return false;
        if (mw_l2_turnover(&sample->memory->l2) >= MW_WARM_TURNOVER)
            return true;
    }
    return run_last_groups(sample, sample->budget->warming, error);
}

bool mw_run_whole(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    const bool is_known_resident = !sample->options->exact &&
                                   launch_effort(sample) > sample->budget->least_warming &&
                                   mw_fits_easily(sample);
    if (sample->workload->cold_cache || sample->options->earlier || is_known_resident)
        start_anew(sample);
    else if (!run_previous_launch(sample, error))
        return false;
    mw_end_warming(sample);
    if (!mw_follow_groups(sample, error) ||
        !mw_start_run(sample, (mw_dispatch){.count = sample->workload->group_count}, INFINITY, error) ||
        !mw_run_until(sample, sample->options->exact ? INFINITY : WHOLE_EFFORT, launch_effort(sample), error))
        return false;
    sample->is_whole = mw_scheduler_is_idle(sample->scheduler);
    mw_sort_followed_groups(sample);
    mw_keep_counts(sample);
    mw_read_channels(sample, traffic);
    traffic->doubt = sample->is_whole ? (mw_doubt){.surveyed = 1} : traffic->doubt;
    return true;
}

/* A group that comes back to its own data finds it in the L2 only if all the others leave it room. A
 * miniature has that right, and a narrow device has not. */
static bool needs_only_miniature(const mw_sample *sample, double wave_effort)
{
    const double lines = sample->hardware->l2.bytes / sample->hardware->l2.line_bytes;
    return sample->budget->is_rough && wave_effort > FILLING_EFFORT * lines &&
           mw_widest_sharing(sample) == MW_UNSHARED && !mw_fits_easily(sample);
}

/* Scattered accesses find in the L2 what chance has left there, however many SMs make them. So a few SMs with
 * the whole L2 will do, and their waves are short. For other accesses that is only roughly so, and not at all
 * for data that many groups share while it passes through the L2. */
static bool can_be_narrow(const mw_sample *sample, size_t stratum, double wave_effort)
{
    const double shortest = wave_effort * mw_sms_for(sample, 0) / sample->hardware->compute.units;
    return wave_effort > LEAST_NARROWING * sample->budget->narrow_wave && shortest < LONGEST_NARROW_EFFORT &&
           sample->strata.strata[stratum].heat == 0 &&
           sample->workload->group_count >= 2 * sample->wave_groups &&
           (mw_is_scattered(sample) ||
            (sample->budget->is_rough && mw_widest_sharing(sample) < MW_SHARED_BY_MANY &&
             !needs_only_miniature(sample, wave_effort)));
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
    if (is_first && can_be_narrow(sample, stratum, wave_effort)) {
        const mw_doubt doubt = traffic->doubt;
        if (!mw_run_narrow_flow(sample, stratum, wave_effort, traffic, error))
            return false;
        if (!mw_is_crowded(sample, stratum, traffic))
            return true;
        traffic->doubt = doubt;
        mw_forget_counts(sample);
    }
    if (wave_effort > sample->budget->wave || needs_only_miniature(sample, wave_effort))
        return mw_run_long_wave(sample, stratum, wave_effort, traffic, error);
    if (!mw_run_flow(sample, stratum, wave_effort, traffic, error))
        return false;
    if (is_first)
        mw_read_channels(sample, traffic);
    return true;
}
