#include "model/sampling/runs.h"

#include "model/memory/conservation.h"

#include <assert.h>
#include <math.h>

#define BATCH_EFFORT 0.1e6 /* between looks at the caches, at most */
#define HALF_FIT 4         /* times the L2 */

static mw_tally *tally_of(void *context, uint64_t group)
{
    mw_sample *sample = context;
    if (group < sample->followed_count)
        return &sample->followed[group];
    return &sample->samples[mw_stratum_of(&sample->strata, group)].running;
}

bool mw_start_run(mw_sample *sample, mw_dispatch groups, double allowance, mw_error *error)
{
    mw_scheduler_stop(sample->scheduler);
    sample->workload->ops->rewind(sample->workload);
    mw_sample_loops(sample->workload, allowance);
    mw_hierarchy_start_launch(sample->memory);
    groups.tally_of = tally_of;
    groups.context = sample;
    return mw_scheduler_start(sample->scheduler, groups, error);
}

bool mw_run_until(mw_sample *sample, double effort, double expected, mw_error *error)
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

void mw_end_warming(mw_sample *sample)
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
void mw_keep_counts(mw_sample *sample)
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

void mw_forget_counts(mw_sample *sample)
{
    for (size_t k = 0; k < sample->strata.count; k++)
        mw_tally_clear(&sample->samples[k].kept);
    mw_tally_add(&sample->warming, &sample->pooled);
    mw_tally_clear(&sample->pooled);
    mw_dram_restart_counts(&sample->memory->l2.dram);
    sample->simulated_requests = 0;
}

void mw_read_channels(const mw_sample *sample, mw_traffic *traffic)
{
    const mw_dram *dram = &sample->memory->l2.dram;
    double bytes = 0;
    for (size_t k = 0; k < traffic->channel_count; k++)
        bytes += dram->channel_bytes[k];
    for (size_t k = 0; k < traffic->channel_count; k++)
        traffic->channel_shares[k] = bytes > 0 ? dram->channel_bytes[k] / bytes : 0;
}

/* More warming can only turn misses into hits, so it is not needed once the only misses are those that no
 * cache avoids. For data that is assumed resident it can only show the sets that overflow, which takes a full
 * cache. */
static bool is_warm(const mw_sample *sample, double reachable_turnover)
{
    const mw_l2 *l2 = &sample->memory->l2;
    /* What chance leaves of data that half fits takes longer to settle. */
    const bool half_fits =
        mw_footprint_bytes(sample) < HALF_FIT * sample->hardware->l2.bytes && mw_is_scattered(sample);
    return mw_l2_turnover(l2) >= (half_fits ? 2 : 1) * MW_WARM_TURNOVER ||
           (l2->assumes_resident ? mw_fits_easily(sample) || reachable_turnover < MW_EASY_FIT
                                 : mw_streams_once(sample, &sample->batch));
}

bool mw_warm_up(mw_sample *sample, double least_effort, double most_effort, mw_error *error)
{
    const mw_l2 *l2 = &sample->memory->l2;
    const double batch = fmin(BATCH_EFFORT, sample->budget->least_window);
    for (double effort = 0; effort < most_effort;) {
        const uint64_t before = mw_scheduler_next_group(sample->scheduler);
        const double turnover = mw_l2_turnover(l2), start = effort;
        if (!mw_run_until(sample, fmin(effort + batch, most_effort), most_effort + sample->budget->window,
                          error))
            return false;
        mw_end_warming(sample);
        effort = mw_scheduler_effort(sample->scheduler);
        /* Groups can cost far less than the survey says, and some must be left to count. */
        const uint64_t next = mw_scheduler_next_group(sample->scheduler),
                       left = sample->workload->group_count - next;
        if (mw_scheduler_is_idle(sample->scheduler) ||
            (next > before && left < 4 * (next - before) + sample->wave_groups / 2) ||
            (effort >= least_effort &&
             is_warm(sample,
                     turnover + (mw_l2_turnover(l2) - turnover) * (most_effort - start) / (effort - start))))
            break;
    }
    return true;
}

void mw_add_doubt(const mw_sample *sample, size_t stratum, double error, mw_traffic *traffic)
{
    traffic->doubt.error = hypot(traffic->doubt.error, error * fmin(sample->samples[stratum].importance, 1));
}
