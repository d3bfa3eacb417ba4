#include "model/simulation/scheduler.h"

#include "base/alloc.h"
#include "model/simulation/issue_order.h"
#include "model/simulation/pipes.h"
#include "model/simulation/round_trips.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A warp that never waits still gives way, so that none runs far ahead of the clock. */
enum { TURN_EVENTS = 256, TURN_LINES = 128 };

/* A request without a stride goes lane by lane, and so did the instructions that made its addresses. */
#define LANES_EFFORT 3.0
#define LANE_INSTRUCTION_EFFORT 0.3
#define L1_LINE_EFFORT 0.4
#define L2_LINE_EFFORT 1.2

/* A hot spot shows only over a time in which each warp has had a few turns. */
enum { ROUND_TURNS = 2 };

#define AT_BARRIER 1e300
#define ENDED INFINITY

typedef struct {
    unsigned waits; /* turns that ended in a wait for memory */
    mw_round_trips round_trips;
    mw_warp_queue queue;
} warp;

typedef struct {
    double ready_ns; /* the earliest of its warps' */
    unsigned sm, running, at_barrier;
    uint32_t first_warp;
    uint32_t seed;
    bool has_met;      /* at a barrier */
    float skipped;     /* barriers that its next one stands for */
    double stopped_ns; /* when the last warp reached a barrier or its end */
    mw_group *group;
    mw_tally *tally;
} slot;

struct mw_scheduler {
    mw_workload *workload;
    mw_hierarchy *memory;
    const mw_hardware *hardware;
    mw_clock *clock;
    mw_pipe_costs costs;
    bool has_delays; /* an event has given some, and the profile takes them */
    mw_issue_order order;
    mw_dispatch groups; /* those that are left */
    uint64_t taken;

    slot *slots; /* the busy ones first, from the oldest */
    slot *emptied;
    size_t slot_count, busy_count;
    warp *warps;
    double *ready_ns; /* by warp, or AT_BARRIER or ENDED */
    mw_sm_pipes *sms;
    double dispatch_ns; /* when the next group can start */

    const warp *last_warp; /* to have had a turn */
    mw_counts *counts;     /* to which its stores are charged */
    size_t round_turns;
    double effort;
};

mw_scheduler *mw_scheduler_new(mw_workload *workload, mw_hierarchy *memory, unsigned sm_groups,
                               mw_error *error)
{
    mw_scheduler *scheduler = mw_alloc(1, sizeof *scheduler, error);
    if (!scheduler)
        return NULL;
    const size_t slots = (size_t)sm_groups * memory->sms, warps = slots * workload->group_warps;
    *scheduler = (mw_scheduler){.workload = workload,
                                .memory = memory,
                                .hardware = memory->l2.hardware,
                                .clock = &memory->l2.clock,
                                .costs = mw_pipe_costs_of(memory->l2.hardware),
                                .slots = mw_alloc(slots, sizeof(slot), error),
                                .emptied = mw_alloc(slots, sizeof(slot), error),
                                .slot_count = slots,
                                .warps = mw_alloc_lines((warps + 1) * sizeof(warp), error),
                                .ready_ns = mw_alloc(warps, sizeof(double), error),
                                .sms = mw_alloc(memory->sms, sizeof(mw_sm_pipes), error)};
    if (scheduler->slots && scheduler->emptied && scheduler->warps && scheduler->ready_ns && scheduler->sms &&
        mw_issue_order_init(&scheduler->order, workload, error))
        return scheduler;
    mw_scheduler_free(scheduler);
    return NULL;
}

static void close_group(const mw_scheduler *scheduler, slot *s)
{
    if (s->group)
        scheduler->workload->ops->close_group(s->group);
    s->group = NULL;
}

void mw_scheduler_stop(mw_scheduler *scheduler)
{
    while (scheduler->busy_count > 0)
        close_group(scheduler, &scheduler->slots[--scheduler->busy_count]);
    mw_l2_settle(&scheduler->memory->l2);
    mw_hierarchy_advance_clock(scheduler->memory,
                               scheduler->clock->now_ns + MW_LONGEST_FILL_TICKS * scheduler->clock->tick_ns);
}

void mw_scheduler_free(mw_scheduler *scheduler)
{
    if (!scheduler)
        return;
    mw_scheduler_stop(scheduler);
    for (size_t k = 0; scheduler->warps && k < scheduler->slot_count * scheduler->workload->group_warps; k++)
        mw_warp_queue_release(&scheduler->warps[k].queue);
    mw_issue_order_release(&scheduler->order);
    free(scheduler->slots);
    free(scheduler->emptied);
    free(scheduler->warps);
    free(scheduler->ready_ns);
    free(scheduler->sms);
    free(scheduler);
}

double mw_scheduler_effort(const mw_scheduler *scheduler)
{
    return scheduler->effort;
}

uint64_t mw_scheduler_next_group(const mw_scheduler *scheduler)
{
    return scheduler->groups.first;
}

bool mw_scheduler_is_idle(const mw_scheduler *scheduler)
{
    return scheduler->busy_count == 0;
}

/* Neighbours run on different SMs of a whole device, and must not share an L1 in a part of one. */
static uint64_t take_group(mw_scheduler *scheduler)
{
    mw_dispatch *groups = &scheduler->groups;
    const uint64_t index = groups->list ? *groups->list++ : groups->first++;
    groups->count--;
    if (groups->stripe > scheduler->memory->sms && ++scheduler->taken % scheduler->memory->sms == 0) {
        const uint64_t others = groups->stripe - scheduler->memory->sms, skipped = others < groups->count ? others : groups->count;
        groups->first += skipped;
        groups->count -= skipped;
    }
    return index;
}

/* Starts the next group as the youngest, in a place that is free from `ns`. */
static bool dispatch(mw_scheduler *scheduler, unsigned sm, uint32_t first_warp, double ns, mw_error *error)
{
    mw_workload *workload = scheduler->workload;
    const mw_dispatch *groups = &scheduler->groups;
    const uint64_t index = take_group(scheduler);
    scheduler->dispatch_ns =
        mw_later(scheduler->dispatch_ns, scheduler->clock->now_ns) + scheduler->hardware->dispatch.group_ns;
    const mw_hardware *h = scheduler->hardware;
    const double turnover_ns =
        h->dispatch.turnover_ns + h->dispatch.drain_ns + workload->group_warps * h->dispatch.warp_ns;
    slot *s = &scheduler->slots[scheduler->busy_count++];
    *s = (slot){.ready_ns = mw_later(ns + turnover_ns, scheduler->dispatch_ns),
                .sm = sm,
                .running = workload->group_warps,
                .first_warp = first_warp,
                .seed = mw_scramble((uint32_t)index),
                .group = workload->ops->open_group(workload, index, error),
                .tally = groups->tally_of(groups->context, index)};
    for (uint32_t k = first_warp; k < first_warp + workload->group_warps; k++) {
        warp *w = &scheduler->warps[k];
        scheduler->ready_ns[k] = s->ready_ns;
        w->waits = 0;
        mw_warp_queue_clear(&w->queue);
        w->round_trips = (mw_round_trips){0};
    }
    return s->group != NULL;
}

bool mw_scheduler_start(mw_scheduler *scheduler, mw_dispatch groups, mw_error *error)
{
    mw_scheduler_stop(scheduler);
    memset(scheduler->sms, 0, scheduler->memory->sms * sizeof *scheduler->sms);
    scheduler->groups = groups;
    scheduler->effort = scheduler->dispatch_ns = 0;
    scheduler->round_turns = scheduler->taken = 0;
    /* Consecutive groups go to different SMs, but no stride of groups keeps meeting in one. */
    const mw_interleave sms = mw_interleave_of(scheduler->memory->sms);
    for (uint32_t k = 0; k < scheduler->slot_count && scheduler->groups.count > 0; k++)
        if (!dispatch(scheduler, mw_index(sms, k), k * scheduler->workload->group_warps,
                      scheduler->clock->now_ns, error))
            return false;
    return true;
}

static void flush_stores(const mw_scheduler *scheduler, const slot *s)
{
    if (scheduler->memory->stores.count > 0)
        mw_hierarchy_flush_stores(scheduler->memory, s->sm, scheduler->counts);
}

/* A warp's progress within its turn. */
typedef struct {
    slot *slot;
    warp *warp;
    unsigned index;      /* in its group */
    double ns;           /* of its next instruction */
    double arrival_ns;   /* of all that it has asked for */
    uint32_t depth;      /* of its latest load */
    uint32_t last_depth; /* later depths wait for a miss */
    mw_source slowest;
    unsigned lines;
} turn;

static void count_effort(mw_scheduler *scheduler, mw_tally *tally, const mw_event *event, double effort)
{
    scheduler->effort += effort;
    tally->effort += effort * (1 + event->sampling.skipped);
}

static void do_work(mw_scheduler *scheduler, turn *t, const mw_event *event)
{
    mw_tally *tally = t->slot->tally;
    mw_sm_pipes *sm = &scheduler->sms[t->slot->sm];
    const double weight = 1 + (double)event->sampling.skipped, instructions = event->work[MW_PIPE_ISSUE];
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        tally->work[pipe] += weight * event->work[pipe];
    tally->events += weight;
    scheduler->has_delays |= event->work[MW_PIPE_DELAY] * scheduler->costs.delay > 0;
    count_effort(scheduler, tally, event, MW_EVENT_EFFORT + MW_INSTRUCTION_EFFORT * instructions);
    if (event->depth > t->depth && event->depth <= t->last_depth)
        t->ns = mw_later(t->ns, t->arrival_ns);
    t->ns = mw_later(t->ns + (scheduler->has_delays ? event->work[MW_PIPE_DELAY] * scheduler->costs.delay
                                                    : instructions * scheduler->costs.dependent_issue),
                     mw_occupy(sm, &sm->issue_ns, scheduler->clock, instructions * scheduler->costs.issue));
}

/* Returns how many lines left the SM. */
static unsigned issue(mw_scheduler *scheduler, turn *t, const mw_event *request)
{
    const slot *s = t->slot;
    mw_counts *counts = request->sampling.skipped > 0 ? s->tally->sampled_sites : s->tally->sites;
    if (counts != scheduler->counts)
        flush_stores(scheduler, s);
    scheduler->counts = counts;
    scheduler->clock->served_ns = scheduler->clock->now_ns;
    const mw_outcome outcome = mw_hierarchy_access(scheduler->memory, s->sm, request, counts);
    const double arrival_ns =
        mw_time_request(&scheduler->sms[s->sm], &scheduler->costs, scheduler->clock, &outcome, t->ns);
    s->tally->skipped[request->site] += request->sampling.skipped;
    count_effort(
        scheduler, s->tally, request,
        L1_LINE_EFFORT * outcome.lines + L2_LINE_EFFORT * outcome.lines_sent +
            (request->is_affine ? 0 : LANES_EFFORT + LANE_INSTRUCTION_EFFORT * request->work[MW_PIPE_ISSUE]));
    if (!scheduler->workload->sites[request->site].result_used)
        return outcome.lines_sent;
    mw_round_trips_add(&t->warp->round_trips, request, outcome, counts);
    t->arrival_ns = mw_later(t->arrival_ns, arrival_ns);
    t->depth = request->depth;
    t->lines = outcome.wait > t->slowest ? outcome.slow_lines
                                         : t->lines + (outcome.wait == t->slowest) * outcome.slow_lines;
    t->slowest = outcome.wait > t->slowest ? outcome.wait : t->slowest;
    /* A hit in the L1 takes its turn too, since the lines may be evicted meanwhile. */
    const bool is_late = outcome.lines > 1 && scheduler->memory->stores.count == 0 &&
                         arrival_ns > scheduler->clock->now_ns + scheduler->clock->tick_ns;
    if ((outcome.wait >= MW_FROM_L2 || is_late) && request->depth < t->last_depth)
        t->last_depth = request->depth;
    return outcome.lines_sent;
}

/* Stores merge only while warps are in step. A group's warps start so, come back from their first wait about
 * two at a time, and then drift apart. */
static turn start_turn(mw_scheduler *scheduler, slot *s, unsigned index)
{
    warp *w = &scheduler->warps[s->first_warp + index];
    const bool follows_partner = index % 2 == 1 && w->waits == 1 && scheduler->last_warp == w - 1;
    if (w->waits > 0 && !follows_partner)
        flush_stores(scheduler, s);
    scheduler->last_warp = w;
    scheduler->round_turns++;
    scheduler->memory->frame = s->first_warp + index;
    scheduler->memory->turn++;
    scheduler->memory->is_in_step = w->waits == 0 && !s->has_met;
    return (turn){.slot = s,
                  .warp = w,
                  .index = index,
                  .ns = mw_later(scheduler->ready_ns[s->first_warp + index], scheduler->clock->now_ns),
                  .last_depth = UINT32_MAX};
}

/* When the warp has all its data. The random part of the latency is exponential, and common to a pair of
 * warps.
 */
static double wake_ns(const mw_scheduler *scheduler, const turn *t)
{
    if (t->slowest < MW_FROM_L2)
        return mw_later(t->ns, t->arrival_ns);
    const uint32_t draw = mw_scramble(t->slot->seed + mw_scramble(t->warp->waits * 64 + t->index / 2));
    return mw_later(t->ns,
                    t->arrival_ns + scheduler->clock->spread_ns[t->slowest] *
                                        (mw_expected_excess(t->lines) - log((draw + 0.5) * 0x1p-32) - 1));
}

static double stop_warp(const mw_scheduler *scheduler, const turn *t, const mw_event *event)
{
    slot *s = t->slot;
    s->stopped_ns = mw_later(s->stopped_ns, wake_ns(scheduler, t));
    s->running--;
    if (event->kind == MW_WARP_END)
        return ENDED;
    s->at_barrier++;
    s->skipped = event->sampling.skipped;
    return AT_BARRIER;
}

static bool take_turn(mw_scheduler *scheduler, slot *s, unsigned index, mw_error *error)
{
    turn t = start_turn(scheduler, s, index);
    const mw_event *event = NULL;
    bool stops = false;
    for (unsigned events = 0, lines_sent = 0; !stops && events < TURN_EVENTS && lines_sent < TURN_LINES;
         events++) {
        if (!mw_next_event(&scheduler->order, &t.warp->queue, s->group, index, t.last_depth, &event, error))
            return false;
        if (!event)
            break;
        do_work(scheduler, &t, event);
        if (event->kind == MW_REQUEST)
            lines_sent += issue(scheduler, &t, event);
        stops = event->kind == MW_BARRIER || event->kind == MW_WARP_END;
    }
    scheduler->ready_ns[s->first_warp + index] =
        stops ? stop_warp(scheduler, &t, event) : wake_ns(scheduler, &t);
    t.warp->waits += t.slowest >= MW_FROM_L2;
    return true;
}

static void release_barrier(const mw_scheduler *scheduler, slot *s)
{
    s->ready_ns = s->stopped_ns +
                  scheduler->hardware->compute.barrier_cycles * 1e3 / scheduler->hardware->compute.clock_mhz;
    for (uint32_t k = s->first_warp; k < s->first_warp + scheduler->workload->group_warps; k++)
        if (scheduler->ready_ns[k] < ENDED)
            scheduler->ready_ns[k] = s->ready_ns;
    s->tally->barriers += 1 + s->skipped;
    s->has_met = true;
    s->running = s->at_barrier;
    s->at_barrier = 0;
}

/* Thousands of warps take turns, so that the host's caches have long forgotten the next one. */
static inline __attribute__((always_inline)) void prefetch_warp(const warp *w)
{
    for (size_t at = 0; at < offsetof(warp, queue.newest) + 2 * MW_HOST_LINE_BYTES; at += MW_HOST_LINE_BYTES)
        __builtin_prefetch((const char *)w + at, 1);
}

/* Warps that have not yet waited for memory stay in step, so a busy pipe does not part them. */
static bool run_slot(mw_scheduler *scheduler, slot *s, double end_ns, mw_error *error)
{
    const double *ready_ns = scheduler->ready_ns + s->first_warp;
    const warp *warps = scheduler->warps + s->first_warp;
    const mw_sm_pipes *sm = &scheduler->sms[s->sm];
    s->ready_ns = ENDED;
    for (unsigned k = 0; k < scheduler->workload->group_warps; k++) {
        if (ready_ns[k] < end_ns &&
            (sm->all_ns - scheduler->costs.queue < end_ns || warps[k].waits == 0 ||
             (k % 2 == 1 && warps[k].waits == 1 && scheduler->last_warp == &warps[k - 1]))) {
            prefetch_warp(&warps[k + 1]);
            if (!take_turn(scheduler, s, k, error))
                return false;
        }
        s->ready_ns = ready_ns[k] < s->ready_ns ? ready_ns[k] : s->ready_ns;
    }
    flush_stores(scheduler, s);
    if (s->running > 0)
        return true;
    if (s->at_barrier > 0) {
        release_barrier(scheduler, s);
    } else {
        s->tally->groups++;
        close_group(scheduler, s);
    }
    return true;
}

static bool replace_ended_groups(mw_scheduler *scheduler, double *next_ns, mw_error *error)
{
    size_t kept = 0, emptied = 0;
    for (const slot *s = scheduler->slots; s < scheduler->slots + scheduler->busy_count; s++)
        *(s->group ? &scheduler->slots[kept++] : &scheduler->emptied[emptied++]) = *s;
    scheduler->busy_count = kept;
    for (const slot *s = scheduler->emptied; s < scheduler->emptied + emptied && scheduler->groups.count > 0;
         s++) {
        if (!dispatch(scheduler, s->sm, s->first_warp, s->stopped_ns, error))
            return false;
        *next_ns = fmin(*next_ns, scheduler->slots[scheduler->busy_count - 1].ready_ns);
    }
    return true;
}

static bool run_tick(mw_scheduler *scheduler, mw_error *error)
{
    mw_clock *clock = scheduler->clock;
    const double end_ns = clock->now_ns + clock->tick_ns;
    double next_ns = INFINITY;
    bool has_ended_group = false;
    for (slot *s = scheduler->slots; s < scheduler->slots + scheduler->busy_count; s++) {
        const mw_sm_pipes *sm = &scheduler->sms[s->sm];
        if (mw_later(s->ready_ns, sm->all_ns - scheduler->costs.queue) < end_ns) {
            if (!run_slot(scheduler, s, end_ns, error))
                return false;
            has_ended_group |= !s->group;
        }
        const double ready_ns = mw_later(s->ready_ns, sm->all_ns - scheduler->costs.queue);
        next_ns = ready_ns < next_ns ? ready_ns : next_ns;
    }
    if (has_ended_group && !replace_ended_groups(scheduler, &next_ns, error))
        return false;
    if (scheduler->busy_count == 0 ||
        scheduler->round_turns >= ROUND_TURNS * scheduler->busy_count * scheduler->workload->group_warps) {
        mw_l2_end_round(&scheduler->memory->l2);
        scheduler->round_turns = 0;
    }
    if (scheduler->busy_count > 0)
        mw_hierarchy_advance_clock(scheduler->memory, next_ns);
    return true;
}

bool mw_scheduler_run(mw_scheduler *scheduler, double effort, mw_error *error)
{
    while (scheduler->busy_count > 0 && scheduler->effort < effort)
        if (!run_tick(scheduler, error))
            return false;
    return true;
}
