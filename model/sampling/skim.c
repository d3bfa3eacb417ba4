#include "model/sampling/skim.h"

#include "base/alloc.h"
#include "base/vectorised.h"
#include "model/memory/mapping.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TURN_EVENTS = 1024, RECENT_WORDS = 256, OPEN_TRIPS = 16 };

/* What the skimming itself costs, in the units of mw_sampling. */
#define EVENT_STEPS 4.0
#define WARP_STEPS 4.0
#define LISTED_LANES_STEPS 16.0

#define LATE_SHARE 0.25 /* of its turns that a warp misses */

typedef enum { RUNNING, AT_BARRIER, ENDED } warp_state;

typedef struct mw_skimmed_warp {
    warp_state state;
    bool awaits_swap;
    double ready_round;
    uint32_t trips[OPEN_TRIPS];  /* the depths of its latest round trips, plus one */
    double steps[MW_STEP_COUNT]; /* since the last barrier */
} warp;

struct mw_skimmer {
    mw_workload *outline;
    const mw_hardware *hardware;
    mw_skimmed *groups;
    mw_site_work *sites;
    warp *warps;
    float *requests; /* by warp and site */
    size_t count;
    uint32_t turns;
    double round, next_round; /* of turns; the second is the first in which some warp is ready */
    uint64_t recent_words[RECENT_WORDS];
};

/* It shares no cache line with another thread's. */
mw_skimmer *mw_skimmer_new(mw_workload *outline, const mw_hardware *hardware, size_t count, mw_error *error)
{
    mw_skimmer *skimmer = mw_alloc_lines(sizeof *skimmer, error);
    if (!skimmer)
        return NULL;
    *skimmer = (mw_skimmer){
        .outline = outline,
        .hardware = hardware,
        .groups = mw_alloc_lines(count * sizeof(mw_skimmed), error),
        .sites = mw_alloc_lines(count * outline->site_count * sizeof(mw_site_work), error),
        .warps = mw_alloc_lines(count * outline->group_warps * sizeof(warp), error),
        .requests = mw_alloc_lines(count * outline->group_warps * outline->site_count * sizeof(float), error),
        .count = count,
        .next_round = INFINITY};
    if (skimmer->groups && skimmer->sites && skimmer->warps && skimmer->requests)
        return skimmer;
    mw_skimmer_free(skimmer);
    return NULL;
}

void mw_skimmer_free(mw_skimmer *skimmer)
{
    if (!skimmer)
        return;
    for (size_t k = 0; skimmer->groups && k < skimmer->count; k++)
        if (skimmer->groups[k].group)
            skimmer->outline->ops->close_group(skimmer->groups[k].group);
    free(skimmer->groups);
    free(skimmer->sites);
    free(skimmer->warps);
    free(skimmer->requests);
    free(skimmer);
}

mw_skimmed *mw_skimmer_open(mw_skimmer *skimmer, size_t place, uint64_t index, mw_error *error)
{
    mw_workload *outline = skimmer->outline;
    const size_t sites = outline->site_count, warps = outline->group_warps;
    mw_skimmed *group = &skimmer->groups[place];
    *group =
        (mw_skimmed){.group = outline->ops->open_group(outline, index, error),
                     .work.sites = memset(skimmer->sites + place * sites, 0, sites * sizeof(mw_site_work)),
                     .steps = WARP_STEPS * (double)warps + (double)sites,
                     .warps = memset(skimmer->warps + place * warps, 0, warps * sizeof(warp)),
                     .running = outline->group_warps};
    return group->group ? group : NULL;
}

double mw_path_cycles(const mw_hardware *hardware, const double *steps)
{
    return steps[MW_STEP_GLOBAL] * hardware->l2.latency_ns * hardware->compute.clock_mhz / 1e3 +
           steps[MW_STEP_LOCAL] * hardware->local.latency_cycles +
           steps[MW_STEP_INSTRUCTION] * hardware->compute.dependent_cycles;
}

static float *requests_of(const mw_skimmer *skimmer, const warp *w)
{
    return skimmer->requests + (size_t)(w - skimmer->warps) * skimmer->outline->site_count;
}

static void take_heat(mw_skimmer *skimmer, const mw_event *atomic, double weight, mw_work *work)
{
    const bool is_combined =
        atomic->is_affine && atomic->stride == 0 && skimmer->hardware->compiler.aggregates_atomics != 0;
    unsigned lanes = 0, hot = 0;
    for (uint64_t left = atomic->mask; left; left = is_combined ? 0 : left & (left - 1), lanes++) {
        const uint64_t address = mw_lane_address(atomic, (unsigned)__builtin_ctzll(left));
        uint64_t *recent =
            &skimmer->recent_words[(uint64_t)mw_scramble((uint32_t)address) * RECENT_WORDS >> 32];
        hot += *recent == address;
        *recent = address;
    }
    work->atomic_lanes += weight * lanes;
    work->hot_lanes += weight * hot;
}

/* Returns whether the warp then waits for global memory. */
static bool count_request(mw_skimmer *skimmer, mw_skimmed *group, warp *w, const mw_event *request,
                          double weight)
{
    const mw_site *site = &skimmer->outline->sites[request->site];
    mw_site_work *counts = &group->work.sites[request->site];
    counts->requests += weight;
    requests_of(skimmer, w)[request->site] += (float)weight;
    counts->lanes += weight * mw_lane_count(request->mask);
    group->steps += request->is_affine ? 0 : LISTED_LANES_STEPS;
    if (site->access == MW_ATOMIC && site->space == MW_GLOBAL)
        take_heat(skimmer, request, weight, &group->work);
    w->awaits_swap = site->atomic_form == MW_ATOMIC_COMPARE;
    uint32_t *trip = &w->trips[request->depth % OPEN_TRIPS];
    if (site->result_used && *trip != request->depth + 1) {
        *trip = request->depth + 1;
        w->steps[site->space == MW_LOCAL ? MW_STEP_LOCAL : MW_STEP_GLOBAL] += weight;
    }
    return site->result_used && site->space == MW_GLOBAL;
}

/* A warp that leaps over round trips sits out as many turns, or it would take more than its share of a queue.
 * The end is rounded to a sixteenth of the wait or so, so that warps wake together and few rounds are idle.
 */
static double round_after_leap(const mw_skimmer *skimmer, double trips)
{
    const double rounds = trips / (1 - LATE_SHARE), grain = exp2(fmax(floor(log2(rounds)) - 3, 0));
    return round((skimmer->round + rounds) / grain) * grain;
}

/* A plain conversion makes slow vector code. An integer below 2^52 is the low bits of the double 2^52 more.
 */
static double as_real(uint32_t count)
{
    const union {
        uint64_t bits;
        double real;
    } shifted = {UINT64_C(0x433) << 52 | count};
    return shifted.real - 0x1p52;
}

static bool take_turn(mw_skimmer *skimmer, mw_skimmed *group, unsigned index, mw_error *error)
{
    warp *w = &group->warps[index];
    _Alignas(MW_HOST_LINE_BYTES) mw_event event;
    for (unsigned events = 0; events < TURN_EVENTS; events++) {
        event.sampling = (mw_sampling){0};
        if (!skimmer->outline->ops->next(group->group, index, &event, error))
            return false;
        const double weight = 1 + (double)event.sampling.skipped;
        MW_ONE_VECTOR
        for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
            group->work.work[pipe] += weight * as_real(event.work[pipe]);
        w->steps[MW_STEP_INSTRUCTION] += weight * event.work[MW_PIPE_ISSUE];
        group->work.events += weight;
        group->steps += EVENT_STEPS + event.sampling.steps;
        group->has_guess |= event.sampling.is_guess;
        if (event.kind == MW_REQUEST && count_request(skimmer, group, w, &event, weight) &&
            skimmer->count > 1) {
            w->ready_round = weight > 1 ? round_after_leap(skimmer, weight) : 0;
            break;
        }
        if (event.kind == MW_BARRIER || event.kind == MW_WARP_END) {
            w->state = event.kind == MW_BARRIER ? AT_BARRIER : ENDED;
            group->running--;
            group->at_barrier += event.kind == MW_BARRIER;
            group->barrier_weight = event.kind == MW_BARRIER ? weight : group->barrier_weight;
            break;
        }
    }
    return true;
}

static void close_phase(const mw_skimmer *skimmer, mw_skimmed *group)
{
    warp *const end = group->warps + skimmer->outline->group_warps, *slowest = group->warps;
    double longest = 0, trips = 0;
    for (warp *w = group->warps; w < end; w++) {
        const double cycles = mw_path_cycles(skimmer->hardware, w->steps);
        trips += w->steps[MW_STEP_GLOBAL];
        slowest = cycles > longest ? w : slowest;
        longest = cycles > longest ? cycles : longest;
    }
    /* The largest of w sums of s random delays exceeds their mean by about ln(w) sqrt(s) of them. Only warps
     * about as long as the slowest take part, and a sampled phase holds the trips of several. */
    const double most_trips = slowest->steps[MW_STEP_GLOBAL];
    if (most_trips > 0 && trips > most_trips)
        group->work.unluckiness +=
            log(trips / most_trips) * sqrt(most_trips * (group->at_barrier ? group->barrier_weight : 1));
    for (unsigned kind = 0; kind < MW_STEP_COUNT; kind++) {
        group->work.slowest_steps[kind] += slowest->steps[kind];
        for (warp *w = group->warps; w < end; w++) {
            group->work.warp_steps[kind] += w->steps[kind];
            w->steps[kind] = 0;
        }
    }
}

/* Leaves the warps' counts at zero, for the next group. */
static void find_excess(const mw_skimmer *skimmer, mw_skimmed *group)
{
    const size_t sites = skimmer->outline->site_count, warps = skimmer->outline->group_warps;
    float *requests = requests_of(skimmer, group->warps);
    for (size_t site = 0; site < sites; site++) {
        double most = 0, all = 0;
        for (size_t k = site; group->work.sites[site].requests > 0 && k < warps * sites; k += sites) {
            most = requests[k] > most ? requests[k] : most;
            all += requests[k];
            requests[k] = 0;
        }
        group->work.sites[site].excess = most * (double)warps - all;
    }
}

void mw_skimmer_cut(mw_skimmer *skimmer, mw_skimmed *group)
{
    close_phase(skimmer, group);
    find_excess(skimmer, group);
    skimmer->outline->ops->close_group(group->group);
    group->group = NULL;
}

void mw_skimmer_end_round(mw_skimmer *skimmer)
{
    skimmer->round = isfinite(skimmer->next_round) ? skimmer->next_round : skimmer->round + 1;
    skimmer->next_round = INFINITY;
}

MW_VECTORISED MW_FLATTENED bool mw_skim(mw_skimmer *skimmer, mw_skimmed *group, mw_error *error)
{
    const unsigned warps = skimmer->outline->group_warps;
    for (unsigned k = 0; k < warps; k++) {
        const double ready_round = group->warps[k].ready_round;
        if (ready_round > skimmer->round) {
            skimmer->next_round = ready_round < skimmer->next_round ? ready_round : skimmer->next_round;
            continue;
        }
        if (group->warps[k].state == RUNNING)
            skimmer->next_round = skimmer->round + 1;
        /* Latencies vary, and put warps out of step. But swaps that keep failing fill their slice's queue,
         * and come back in order. */
        const bool is_late = skimmer->count > 1 && !group->warps[k].awaits_swap &&
                             mw_scramble(mw_scramble(++skimmer->turns)) < (uint32_t)(LATE_SHARE * UINT32_MAX);
        if (group->warps[k].state == RUNNING && !is_late && !take_turn(skimmer, group, k, error))
            return false;
    }
    if (group->running > 0)
        return true;
    if (group->at_barrier == 0) {
        mw_skimmer_cut(skimmer, group);
        return true;
    }
    close_phase(skimmer, group);
    for (warp *w = group->warps; w < group->warps + warps; w++)
        w->state = w->state == AT_BARRIER ? RUNNING : ENDED;
    group->work.barriers += group->barrier_weight;
    group->running = group->at_barrier;
    group->at_barrier = 0;
    return true;
}
