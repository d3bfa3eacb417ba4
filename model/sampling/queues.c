/* Groups that take their work from a queue get other tasks in the simulation than they got in the survey, so
 * a group's id does not say which stratum it belongs to. The first wave's groups are therefore counted one by
 * one, and sorted into strata afterwards by what they did: post-stratification (Cochran, 1977). */
#include "model/sampling/sample.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

#define MOST_FOLLOWED_SITES 2e5 /* of all the groups; each takes about 1 KiB */
#define MOVED_FACTOR 1.5        /* between a stratum's shares of the events in the survey and in the run */

bool mw_may_be_uneven_queue(const mw_sample *sample)
{
    const mw_strata *strata = &sample->strata;
    const uint64_t wave = sample->wave_groups;
    if (!strata->steers_itself || mw_effort_between(sample, 0, wave, MW_ALL_STRATA) <
                                      mw_effort_between(sample, wave, strata->group_count, MW_ALL_STRATA))
        return false;
    for (size_t k = 1; k < strata->run_count && strata->runs[k].first < wave; k++)
        if (strata->strata[strata->runs[k].stratum].octave != strata->strata[strata->runs[0].stratum].octave)
            return true;
    return false;
}

bool mw_follow_groups(mw_sample *sample, mw_error *error)
{
    const size_t sites = sample->workload->site_count;
    if (!mw_may_be_uneven_queue(sample) || (double)sample->wave_groups * (double)sites > MOST_FOLLOWED_SITES)
        return true;
    sample->followed = mw_alloc(sample->wave_groups, sizeof *sample->followed, error);
    bool ok = sample->followed != NULL;
    while (ok && sample->followed_count < sample->wave_groups)
        ok = mw_tally_init(&sample->followed[sample->followed_count++], sites, error);
    return ok;
}

/* Retries make the run's events more or fewer than the survey's, in every stratum alike. */
static bool has_work_moved(const mw_sample *sample, double *run_over_survey)
{
    const mw_strata *strata = &sample->strata;
    double events[MW_MOST_STRATA] = {0}, run = 0, surveyed = 0;
    for (size_t group = 0; group < sample->followed_count; group++)
        events[mw_stratum_of(strata, group)] += sample->followed[group].events;
    for (size_t k = 0; k < strata->count; k++) {
        events[k] += sample->samples[k].running.events;
        run += events[k];
        surveyed += strata->strata[k].work.events;
    }
    *run_over_survey = run / surveyed;
    for (size_t k = 0; k < strata->count; k++)
        if (fabs(log(events[k] / strata->strata[k].work.events / *run_over_survey)) > log(MOVED_FACTOR))
            return true;
    return false;
}

static size_t nearest_stratum(const mw_strata *strata, double events)
{
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < strata->count; k++) {
        const double distance = fabs(log(events * strata->strata[k].groups / strata->strata[k].work.events));
        nearest = distance < least ? k : nearest;
        least = fmin(distance, least);
    }
    return nearest;
}

void mw_sort_followed_groups(mw_sample *sample)
{
    if (!mw_may_be_uneven_queue(sample))
        return;
    mw_l2_end_round(&sample->memory->l2); /* which still owes the groups their crowding */
    double run_over_survey;
    sample->has_moved_work = has_work_moved(sample, &run_over_survey);
    for (size_t group = 0; group < sample->followed_count; group++) {
        const mw_tally *tally = &sample->followed[group];
        const size_t stratum = sample->has_moved_work
                                   ? nearest_stratum(&sample->strata, tally->events / run_over_survey)
                                   : mw_stratum_of(&sample->strata, group);
        mw_tally_add(&sample->samples[stratum].running, tally);
    }
}

void mw_release_followed_groups(mw_sample *sample)
{
    for (size_t group = 0; group < sample->followed_count; group++)
        mw_tally_release(&sample->followed[group]);
    free(sample->followed);
}
