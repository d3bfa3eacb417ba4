#include "model/sampling/pilot.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

#define GROUP_EFFORT 0.1e6 /* a group that takes more is left unfinished */

/* It ends early if this many groups' traits, which are logarithms, all agree this closely. */
enum { FEWEST_GROUPS = 20, MOST_GROUPS = 1024 };
#define ALIKE_TRAITS 0.1

typedef struct {
    mw_workload *workload;
    mw_hierarchy *memory;
    mw_scheduler *scheduler;
    const mw_budget *budget;
    mw_pilot *pilot;
    mw_tally group;
    mw_span *spans; /* of that group */
    double effort, weighted_effort;
} pilot_run;

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    while (b > 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static mw_tally *tally_of(void *context, uint64_t group)
{
    (void)group;
    return context;
}

/* Returns the logarithm of the range of addresses that a typical sector of the latest group came from. */
static double take_spans(const pilot_run *run, bool has_ended)
{
    double sectors = 0, reach = 0;
    for (size_t site = 0; site < run->workload->site_count; site++) {
        mw_span *seen = &run->spans[site], *all = &run->pilot->spans[site];
        if (seen->low > seen->high)
            continue;
        const double count = run->group.sites[site].n[MW_N_SECTORS];
        sectors += count;
        reach += count * log((double)(seen->high - seen->low) + run->memory->l2.hardware->l1.line_bytes);
        seen->is_open |= !has_ended;
        *all = mw_span_over(*all, *seen);
        *seen = MW_EMPTY_SPAN;
    }
    return sectors > 0 ? reach / sectors : NAN;
}

static bool run_group(pilot_run *run, uint64_t index, mw_glimpse *glimpse, mw_error *error)
{
    const mw_tally *group = &run->group;
    mw_tally_clear(&run->group);
    if (!mw_scheduler_start(run->scheduler,
                            (mw_dispatch){.first = index,
                                          .count = 1,
                                          .tally_of = tally_of,
                                          .context = &run->group,
                                          .spans = run->spans},
                            error) ||
        !mw_scheduler_run(run->scheduler, GROUP_EFFORT, error))
        return false;
    const bool has_ended = mw_scheduler_is_idle(run->scheduler);
    mw_scheduler_stop(run->scheduler);
    const double effort = mw_scheduler_effort(run->scheduler);
    double requests = 0, passes = 0;
    for (const mw_counts *site = group->sites; site < group->sites + group->site_count; site++) {
        requests += site->n[MW_N_REQUESTS];
        passes += site->n[MW_N_SECTORS] + site->n[MW_N_L1_WAVEFRONTS] + site->n[MW_N_LOCAL_WAVEFRONTS] +
                  site->n[MW_N_LOCAL_ATOMIC_WAVEFRONTS];
    }
    *glimpse = (mw_glimpse){index, {requests > 0 ? log(passes / requests) : NAN, take_spans(run, has_ended)}};
    run->effort += effort;
    run->weighted_effort += effort * group->effort;
    mw_tally_add(&run->pilot->tally, group);
    return true;
}

static bool are_alike(const mw_glimpse *glimpses, size_t count)
{
    for (size_t k = 1; k < count; k++)
        for (unsigned trait = 0; trait < MW_TRAIT_COUNT; trait++)
            if (fabs(glimpses[k].traits[trait] - glimpses->traits[trait]) > ALIKE_TRAITS)
                return false;
    return true;
}

static bool has_seen_enough(const pilot_run *run, const mw_glimpse *glimpses, size_t count)
{
    return run->effort >= run->budget->pilot ||
           (run->effort >= run->budget->least_pilot && count >= FEWEST_GROUPS && are_alike(glimpses, count));
}

/* Steps of the golden ratio: however early it stops, its groups are spread evenly, and they do not fall into
 * step with the rows of a grid. */
static bool run_groups(pilot_run *run, mw_glimpse *glimpses, mw_error *error)
{
    const uint64_t count = run->workload->group_count;
    uint64_t step = (uint64_t)((double)count * 0.6180339887) | 1, group = count / 2;
    while (greatest_common_divisor(count, step) != 1)
        step++;
    size_t done = 0;
    for (; done < count && done < MOST_GROUPS && !has_seen_enough(run, glimpses, done); done++) {
        if (!run_group(run, group, &glimpses[done], error))
            return false;
        group = (group + step) % count;
    }
    run->pilot->group_effort = run->weighted_effort / run->pilot->tally.effort;
    run->pilot->turnover_effort = run->effort / mw_l2_turnover(&run->memory->l2);
    run->pilot->phases = mw_find_phases(glimpses, done);
    return true;
}

bool mw_pilot_run(mw_workload *workload, mw_hierarchy *memory, mw_scheduler *scheduler,
                  const mw_budget *budget, mw_pilot *pilot, mw_error *error)
{
    const size_t sites = workload->site_count;
    pilot_run run = {
        .workload = workload, .memory = memory, .scheduler = scheduler, .budget = budget, .pilot = pilot};
    mw_glimpse *glimpses = mw_alloc(MOST_GROUPS, sizeof *glimpses, error);
    *pilot = (mw_pilot){.spans = mw_alloc(sites, sizeof(mw_span), error)};
    run.spans = mw_alloc(sites, sizeof(mw_span), error);
    for (size_t site = 0; pilot->spans && run.spans && site < sites; site++)
        pilot->spans[site] = run.spans[site] = MW_EMPTY_SPAN;
    workload->ops->rewind(workload);
    mw_sample_loops(workload, MW_PILOT_ALLOWANCE);
    const bool ok = glimpses && pilot->spans && run.spans && mw_tally_init(&pilot->tally, sites, error) &&
                    mw_tally_init(&run.group, sites, error) && run_groups(&run, glimpses, error);
    mw_scheduler_stop(scheduler);
    mw_tally_release(&run.group);
    free(run.spans);
    free(glimpses);
    return ok;
}

void mw_pilot_release(mw_pilot *pilot)
{
    mw_tally_release(&pilot->tally);
    free(pilot->spans);
}

static double size_of(double events, const double *work)
{
    return MW_EVENT_EFFORT * events + MW_INSTRUCTION_EFFORT * work[MW_PIPE_ISSUE];
}

double mw_guess_effort(const mw_pilot *pilot, double events, const double *work)
{
    return size_of(events, work) * pilot->tally.effort / size_of(pilot->tally.events, pilot->tally.work);
}
