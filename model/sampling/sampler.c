/* Decides what to simulate, by stratified sampling in the manner of SimPoint (Sherwood and others, 2002).
 *
 * 1. A pilot runs scattered groups, to find where the accesses change in kind (pilot.c).
 * 2. A survey counts every group's requests and instructions without their addresses (survey.c), and sorts
 * the groups into strata (strata.c).
 * 3. Windows of consecutive groups run on the whole device, until every stratum that matters has been seen. A
 *    stratum whose groups lie too far apart for that sends a few of them (windows.c, flow.c, miniature.c,
 * stragglers.c).
 * 4. Each site's requests in each stratum are priced at what they cost there (extrapolate.c).
 *
 * A sparse matrix of short rows and one long one thus has two strata. The first gets a window in mid-launch,
 * and the group with the long row is run by itself. */
#include "model/sampling/survey.h"
#include "model/sampling/windows.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WINDOWS = 4 };

/* The standard error of a rough sample against a full one. */
#define ROUGH_ERROR 0.03

/* A stratum that decides less of the time borrows the others' rates. */
#define LEAST_IMPORTANCE 0.02

/* A stratum gets a window if it makes up this much of the wave around its median. */
#define LEAST_DENSITY 0.25

/* It is settled once one of its groups has ended, and the windows have seen this share of its events, or this
 * many. */
#define ENOUGH_SHARE 0.25
#define ENOUGH_EVENTS 5000.0

/* A stratum matters by its share of the work or of the hot atomics, or by how long one of its groups lasts.
 */
static void weigh_strata(const mw_sample *sample)
{
    const mw_strata *strata = &sample->strata;
    double size = 0, cycles = 0, hot_lanes = 0;
    for (const mw_surveyed_stratum *s = strata->strata; s < strata->strata + strata->count; s++) {
        size += mw_guess_effort(&sample->pilot, s->work.events, s->work.work);
        cycles += mw_path_cycles(sample->hardware, s->work.slowest_steps);
        hot_lanes += s->work.hot_lanes;
    }
    for (size_t k = 0; k < strata->count; k++) {
        const mw_surveyed_stratum *s = &strata->strata[k];
        const double own_size = mw_guess_effort(&sample->pilot, s->work.events, s->work.work),
                     own_cycles = mw_path_cycles(sample->hardware, s->work.slowest_steps);
        mw_stratum_sample *plan = &sample->samples[k];
        plan->group_effort = own_size / s->groups;
        plan->importance = fmax(own_size / size,
                                own_cycles / (cycles + 1) * fmax((double)sample->wave_groups / s->groups, 1));
        if (s->heat > 0 || s->phase > 0)
            plan->importance =
                fmax(plan->importance, s->phase > 0 ? LEAST_IMPORTANCE : s->work.hot_lanes / hot_lanes);
    }
}

static bool is_dense(const mw_sample *sample, size_t stratum)
{
    const uint64_t first = mw_wave_around(sample, mw_median_member(sample, stratum)),
                   end = first + sample->wave_groups;
    return sample->strata.strata[stratum].groups >= LEAST_DENSITY * (double)sample->wave_groups &&
           mw_effort_between(sample, first, end, stratum) >=
               LEAST_DENSITY * mw_effort_between(sample, first, end, MW_ALL_STRATA);
}

static bool has_seen_all_sites(const mw_sample *sample, size_t stratum)
{
    const mw_work *work = &sample->strata.strata[stratum].work;
    for (size_t site = 0; site < sample->workload->site_count; site++)
        if (sample->samples[stratum].kept.sites[site].n[MW_N_REQUESTS] == 0 &&
            work->sites[site].requests >= LEAST_IMPORTANCE * work->events)
            return false;
    return true;
}

/* A window speaks only for strata of its target's kind, since it may have met just the edge of another. */
static void settle_strata(const mw_sample *sample, size_t target)
{
    const mw_surveyed_stratum *strata = sample->strata.strata;
    for (size_t k = 0; k < sample->strata.count; k++) {
        mw_stratum_sample *s = &sample->samples[k];
        const bool is_like_target =
            strata[k].phase == strata[target].phase && strata[k].heat == strata[target].heat;
        const bool has_enough =
            s->kept.groups > 0 && s->kept.events >= fmin(ENOUGH_SHARE * strata[k].work.events, ENOUGH_EVENTS);
        if (s->is_settled)
            continue;
        s->is_settled = has_seen_all_sites(sample, k) &&
                        ((k == target && is_dense(sample, k)) || (is_like_target && has_enough));
        if (!is_like_target && s->importance >= LEAST_IMPORTANCE)
            mw_tally_clear(&s->kept);
    }
    sample->samples[target].had_window = true;
}

/* The stratum with the most work comes first, since the others may be seen in its window. */
static size_t next_target(const mw_sample *sample)
{
    size_t best = MW_ALL_STRATA;
    double most = 0;
    for (size_t k = 0; k < sample->strata.count; k++) {
        const mw_stratum_sample *s = &sample->samples[k];
        const double effort = s->group_effort * sample->strata.strata[k].groups;
        if (effort > most && !s->is_settled && !s->had_window && s->importance >= LEAST_IMPORTANCE &&
            is_dense(sample, k)) {
            best = k;
            most = effort;
        }
    }
    return best;
}

static size_t most_numerous(const mw_sample *sample)
{
    size_t best = 0;
    for (size_t k = 1; k < sample->strata.count; k++)
        best = sample->strata.strata[k].groups > sample->strata.strata[best].groups ? k : best;
    return best;
}

/* A site that nothing has run has no rates to borrow. */
static bool can_borrow(const mw_sample *sample, size_t stratum)
{
    for (size_t site = 0; site < sample->workload->site_count; site++)
        if (sample->strata.strata[stratum].work.sites[site].requests > 0 &&
            sample->pooled.sites[site].n[MW_N_REQUESTS] + sample->warming.sites[site].n[MW_N_REQUESTS] +
                    sample->pilot.tally.sites[site].n[MW_N_REQUESTS] ==
                0)
            return false;
    return true;
}

static bool run_windows(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    for (unsigned k = 0; k < MOST_WINDOWS; k++) {
        size_t target = next_target(sample);
        if (target == MW_ALL_STRATA && k > 0)
            break;
        target = target == MW_ALL_STRATA ? most_numerous(sample) : target;
        if (!mw_run_window(sample, target, traffic, error))
            return false;
        settle_strata(sample, target);
    }
    for (size_t k = 0; k < sample->strata.count; k++) {
        mw_stratum_sample *s = &sample->samples[k];
        s->is_settled = (s->is_settled || s->importance < LEAST_IMPORTANCE) && can_borrow(sample, k);
    }
    return mw_run_stragglers(sample, error);
}

static bool make_room(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    const size_t count = traffic->stratum_count = sample->strata.count, sites = traffic->site_count;
    traffic->cells = sample->strata.cells;
    traffic->cell_count = sample->strata.cell_count;
    sample->strata.cells = NULL;
    traffic->strata = mw_alloc(count, sizeof *traffic->strata, error);
    traffic->sites = mw_alloc(sites, sizeof *traffic->sites, error);
    traffic->channel_shares = mw_alloc(traffic->channel_count, sizeof(double), error);
    sample->samples = mw_alloc(count, sizeof *sample->samples, error);
    bool ok = traffic->strata && traffic->sites && traffic->channel_shares && sample->samples &&
              mw_tally_init(&sample->pooled, sites, error) && mw_tally_init(&sample->warming, sites, error) &&
              mw_tally_init(&sample->batch, sites, error);
    for (size_t k = 0; ok && k < count; k++)
        ok = mw_tally_init(&sample->samples[k].running, sites, error) &&
             mw_tally_init(&sample->samples[k].kept, sites, error);
    return ok;
}

static bool take_sample(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    if (!mw_pilot_run(sample->workload, sample->memory, sample->scheduler, sample->budget, &sample->pilot,
                      error))
        return false;
    sample->strata = (mw_strata){.hardware = sample->hardware, .phases = sample->pilot.phases};
    if (!mw_survey_launch(sample->workload, sample->options, sample->wave_groups, &sample->strata,
                          &traffic->doubt, error) ||
        !make_room(sample, traffic, error))
        return false;
    weigh_strata(sample);
    if (!(sample->options->exact || mw_is_small(sample) ? mw_run_whole(sample, traffic, error)
                                                        : run_windows(sample, traffic, error)))
        return false;
    if (!sample->is_whole && mw_may_be_uneven_queue(sample))
        traffic->doubt.misses_history = traffic->doubt.may_miss_tail = true;
    traffic->is_rough = sample->budget->is_rough;
    traffic->doubt.error =
        hypot(traffic->doubt.error, traffic->is_rough && !sample->is_whole ? ROUGH_ERROR : 0);
    mw_extrapolate(sample, traffic);
    if (sample->hardware->l3.bytes > 0) {
        if (!mw_find_residency(sample, traffic, error))
            return false;
        mw_extrapolate(sample, traffic);
    }
    mw_settle_debt(sample, traffic);
    return true;
}

static bool build_device(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    mw_workload *workload = sample->workload;
    if (!mw_occupancy_of(sample->hardware, workload, &traffic->occupancy, error))
        return false;
    sample->wave_groups = (uint64_t)fmin(traffic->occupancy.sm_groups * sample->hardware->compute.units,
                                         (double)workload->group_count);
    sample->memory = mw_hierarchy_new(sample->hardware, workload, traffic->occupancy.l1_bytes, error);
    sample->scheduler = sample->memory
                            ? mw_scheduler_new(workload, sample->memory, traffic->occupancy.sm_groups,
                                               sample->options->threads, error)
                            : NULL;
    return sample->scheduler != NULL;
}

static bool inherit(mw_sample *sample, mw_traffic *traffic, mw_error *error)
{
    const mw_predict_options *options = sample->options;
    traffic->inherited_share = NAN;
    if (!options->earlier)
        return true;
    const bool ok = mw_find_inheritance(sample->hardware, sample->workload, options->earlier, options->own,
                                        &sample->inheritance, error) &&
                    mw_l2_inherit(&sample->memory->l2, &sample->inheritance, error);
    traffic->inherited_share = sample->inheritance.share;
    traffic->debt_bytes = sample->inheritance.debt_bytes;
    return ok;
}

static void release_sample(mw_sample *sample)
{
    mw_scheduler_free(sample->scheduler);
    mw_sample_loops(sample->workload, 0);
    mw_hierarchy_free(sample->memory);
    for (size_t k = 0; sample->samples && k < sample->strata.count; k++) {
        mw_tally_release(&sample->samples[k].running);
        mw_tally_release(&sample->samples[k].kept);
    }
    free(sample->samples);
    free(sample->l3_misses);
    mw_release_followed_groups(sample);
    mw_tally_release(&sample->pooled);
    mw_tally_release(&sample->warming);
    mw_tally_release(&sample->batch);
    mw_strata_release(&sample->strata);
    mw_pilot_release(&sample->pilot);
    free(sample->inheritance.ranges);
}

bool mw_simulate(mw_workload *workload, const mw_hardware *hardware, const mw_predict_options *options,
                 mw_traffic *traffic, mw_error *error)
{
    *traffic = (mw_traffic){.site_count = workload->site_count,
                            .is_cuda = workload->is_cuda,
                            .group_warps = workload->group_warps,
                            .channel_count = (size_t)hardware->dram.channels};
    if (workload->group_count == 0 || workload->group_warps == 0)
        return mw_fail(error, "the launch has no work-items");
    mw_sample sample = {.workload = workload,
                        .hardware = hardware,
                        .options = options,
                        .budget = mw_budget_of(workload, options)};
    const bool ok = build_device(&sample, traffic, error) && inherit(&sample, traffic, error) &&
                    take_sample(&sample, traffic, error);
    release_sample(&sample);
    if (!ok)
        mw_traffic_release(traffic);
    return ok;
}

void mw_traffic_release(mw_traffic *traffic)
{
    free(traffic->sites);
    free(traffic->strata);
    free(traffic->cells);
    free(traffic->channel_shares);
    *traffic = (mw_traffic){0};
}
