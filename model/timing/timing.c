/* Groups start in order, each as soon as a place is free: list scheduling (Graham, 1966). Equal groups thus
 * run in waves. Unequal ones are followed through time as a fluid. Each step solves the network for the
 * mixture that is resident, ages every cohort at its stratum's pace, and gives the places of those that end
 * to the next in the queue. */
#include "model/timing/timing.h"

#include <math.h>

/* The steps that a launch is cut into, and the most cohorts that are resident. */
enum { STEPS = 512, MOST_COHORTS = 2048 };

/* Short groups are strung together into cohorts that last this many steps, so that none is stepped over. */
#define COHORT_STEPS 4.0

/* A device that holds less than this share of the groups that it began with is running a tail. */
#define TAIL_SHARE 0.1

/* Groups that start together. */
typedef struct {
    double places;
    double lives; /* left to run in each, in the stratum's mean lives */
    unsigned stratum;
} cohort;

typedef struct {
    const mw_hardware *hardware;
    const mw_traffic *traffic;
    mw_group_cost costs[MW_MOST_STRATA];
    mw_life lone[MW_MOST_STRATA], crowded[MW_MOST_STRATA], lives[MW_MOST_STRATA];
    double places, step_seconds;

    size_t next_cell;
    double cell_groups; /* that are left of it */
    cohort cohorts[MOST_COHORTS];
    size_t cohort_count;
} schedule;

static void add_stalls(mw_timing *timing, const mw_life *life, double lives)
{
    for (unsigned k = 0; k < MW_STALL_COUNT; k++)
        timing->stall_seconds[k] += lives * life->stall_seconds[k];
}

static void run_waves(const mw_hardware *hardware, const mw_traffic *traffic, double places,
                      mw_timing *timing)
{
    const mw_group_cost cost = mw_group_cost_of(hardware, traffic, traffic->strata);
    const double groups = traffic->all.groups, full_waves = floor(groups / places),
                 last_groups = groups - full_waves * places;
    const mw_life full = full_waves > 0 ? mw_wave_life(hardware, &cost, places) : (mw_life){0},
                  last = last_groups > 0 ? mw_wave_life(hardware, &cost, last_groups) : (mw_life){0};
    add_stalls(timing, &full, full_waves * places);
    add_stalls(timing, &last, last_groups);
    timing->seconds += full_waves * full.seconds + last.seconds;
    timing->latency_seconds = mw_idle_seconds(&cost) * ceil(groups / places);
}

/* Joins a cohort that would end within half a step of it, if there is one. */
static void admit(schedule *s, cohort new)
{
    cohort *nearest = NULL;
    const bool has_room = s->cohort_count + MW_MOST_STRATA < MOST_COHORTS;
    double least =
        has_room ? fmin(s->step_seconds / 2 / s->lives[new.stratum].seconds, new.lives / 16) : INFINITY;
    for (cohort *c = s->cohorts; c < s->cohorts + s->cohort_count; c++) {
        if (c->stratum == new.stratum && fabs(c->lives - new.lives) <= least) {
            least = fabs(c->lives - new.lives);
            nearest = c;
        }
    }
    if (!nearest) {
        s->cohorts[s->cohort_count++] = new;
        return;
    }
    nearest->places += new.places;
    nearest->lives += (new.lives - nearest->lives) * new.places / nearest->places;
}

/* The places have been free for `seconds` already. */
static void fill(schedule *s, double places, double seconds)
{
    const mw_traffic *traffic = s->traffic;
    while (places > 1e-9 && s->next_cell < traffic->cell_count) {
        const mw_cell *cell = &traffic->cells[s->next_cell];
        const double strung = fmax(
            fmin(floor(COHORT_STEPS * s->step_seconds / (cell->length * s->crowded[cell->stratum].seconds)),
                 cell->groups),
            1);
        const double taken = fmin(places, s->cell_groups / strung), lives = strung * cell->length;
        admit(s,
              (cohort){taken, lives - fmin(seconds / s->lives[cell->stratum].seconds, lives), cell->stratum});
        places -= taken;
        s->cell_groups -= taken * strung;
        if (s->cell_groups < 1e-9 * cell->groups && ++s->next_cell < traffic->cell_count)
            s->cell_groups = cell[1].groups;
    }
}

static void take_step(schedule *s, mw_timing *timing)
{
    double resident[MW_MOST_STRATA] = {0}, occupied = 0, soonest = INFINITY, latest = 0;
    for (const cohort *c = s->cohorts; c < s->cohorts + s->cohort_count; c++) {
        resident[c->stratum] += c->places;
        occupied += c->places;
    }
    mw_mixed_lives(s->hardware, s->costs, s->lone, resident, s->traffic->stratum_count, s->lives);
    for (const cohort *c = s->cohorts; c < s->cohorts + s->cohort_count; c++) {
        soonest = fmin(soonest, c->lives * s->lives[c->stratum].seconds);
        latest = fmax(latest, c->lives * s->lives[c->stratum].seconds);
    }
    /* Once none is waiting, those that are left speed up as the others end. */
    const bool is_draining = s->next_cell == s->traffic->cell_count;
    const double seconds = fmin(fmax(soonest, s->step_seconds / (is_draining ? 4 : 1)), latest);
    double freed = 0, free_seconds = 0;
    size_t kept = 0;
    for (size_t k = 0; k < s->cohort_count; k++) {
        cohort c = s->cohorts[k];
        const mw_life *life = &s->lives[c.stratum];
        const double left = c.lives * life->seconds - seconds;
        add_stalls(timing, life, c.places * fmin(c.lives, seconds / life->seconds));
        c.lives = left / life->seconds;
        if (left > 1e-9 * seconds) {
            s->cohorts[kept++] = c;
        } else {
            freed += c.places;
            free_seconds -= c.places * left;
        }
    }
    s->cohort_count = kept;
    fill(s, freed, freed > 0 ? free_seconds / freed : 0);
    timing->seconds += seconds;
    timing->tail_seconds += is_draining && occupied < TAIL_SHARE * s->places ? seconds : 0;
}

static void run_fluid(const mw_hardware *hardware, const mw_traffic *traffic, double places,
                      mw_timing *timing)
{
    schedule s = {.hardware = hardware,
                  .traffic = traffic,
                  .places = fmin(places, traffic->all.groups),
                  .cell_groups = traffic->cells->groups};
    double crowded_seconds = 0, longest = 0, longest_idle = 0, mean_idle = 0;
    for (size_t k = 0; k < traffic->stratum_count; k++) {
        const double groups = traffic->strata[k].groups;
        s.costs[k] = mw_group_cost_of(hardware, traffic, &traffic->strata[k]);
        s.lone[k] = mw_wave_life(hardware, &s.costs[k], 1);
        s.lives[k] = s.crowded[k] = mw_wave_life(hardware, &s.costs[k], s.places);
        crowded_seconds += s.crowded[k].seconds * groups / s.places;
        mean_idle += mw_idle_seconds(&s.costs[k]) * groups / traffic->all.groups;
    }
    for (const mw_cell *cell = traffic->cells; cell < traffic->cells + traffic->cell_count; cell++) {
        longest = fmax(longest, cell->length * s.lone[cell->stratum].seconds);
        longest_idle = fmax(longest_idle, cell->length * mw_idle_seconds(&s.costs[cell->stratum]));
    }
    s.step_seconds = fmax(crowded_seconds, longest / 8) / STEPS;
    for (fill(&s, s.places, 0); s.cohort_count > 0;)
        take_step(&s, timing);
    /* One late wave of groups like the rest is not a tail. */
    if (longest_idle < 4 * mean_idle)
        timing->tail_seconds = 0;
    timing->latency_seconds =
        fmax(mean_idle * ceil(traffic->all.groups / places), longest_idle - timing->tail_seconds);
}

/* A warp that ends gives up its slot and its registers, so more groups are resident if their warps differ. */
static double count_places(const mw_hardware *hardware, const mw_traffic *traffic)
{
    const mw_occupancy *occupancy = &traffic->occupancy;
    double held = 0, used = 0;
    for (size_t k = 0; hardware->compute.frees_warps != 0 && k < traffic->stratum_count; k++) {
        mw_stratum s = traffic->strata[k];
        const mw_group_cost slowest = mw_group_cost_of(hardware, traffic, &s);
        s.slowest = s.total;
        s.straggle = 1;
        const mw_group_cost mean = s.barriers < 1 ? mw_group_cost_of(hardware, traffic, &s) : slowest;
        held += s.groups * mw_idle_seconds(&slowest);
        used += s.groups * mw_idle_seconds(&mean);
    }
    const double groups =
        used > 0 ? fmin(floor(occupancy->sm_groups * held / used), occupancy->most_groups) : 0;
    return fmax(groups, occupancy->sm_groups) * hardware->compute.units;
}

/* The memory system comes up to speed over about the ramp's own time, so a shorter kernel loses only a part.
 */
static double launch_seconds(const mw_hardware *hardware, const mw_traffic *traffic, double running_seconds)
{
    const double ramp = traffic->all.total.n[MW_N_PORT_REQUESTS] > 0 ? hardware->dispatch.ramp_ns * 1e-9 : 0;
    return hardware->dispatch.launch_us * (traffic->is_cuda ? hardware->dispatch.cuda_launch_share : 1) *
               1e-6 +
           (ramp > 0 ? ramp * (1 - exp(-running_seconds / ramp)) : 0);
}

mw_timing mw_time(const mw_hardware *hardware, const mw_traffic *traffic)
{
    mw_timing timing = {0};
    for (const mw_stratum *s = traffic->strata; s < traffic->strata + traffic->stratum_count; s++)
        for (mw_resource resource = 0; resource < MW_RESOURCE_COUNT; resource++)
            timing.busy_seconds[resource] += mw_busy_seconds(resource, hardware, s, &s->total);
    (traffic->cell_count == 1 ? run_waves : run_fluid)(hardware, traffic, count_places(hardware, traffic),
                                                       &timing);
    timing.launch_seconds = launch_seconds(hardware, traffic, timing.seconds);
    timing.seconds += timing.launch_seconds;
    return timing;
}

double mw_rough_seconds(const mw_hardware *hardware, const mw_traffic *traffic)
{
    if (traffic->cell_count == 1)
        return mw_time(hardware, traffic).seconds;
    const double places = fmin(count_places(hardware, traffic), traffic->all.groups);
    double crowded = 0, longest = 0;
    for (const mw_stratum *s = traffic->strata; s < traffic->strata + traffic->stratum_count; s++) {
        const mw_group_cost cost = mw_group_cost_of(hardware, traffic, s);
        crowded += mw_wave_life(hardware, &cost, places).seconds * s->groups / places;
        longest = fmax(longest, mw_idle_seconds(&cost));
    }
    return launch_seconds(hardware, traffic, fmax(crowded, longest)) + fmax(crowded, longest);
}
