#include "model/simulation/scheduler.h"

#include "base/alloc.h"
#include "model/simulation/lookahead.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A hot spot shows only over a time in which each warp has had a few turns. */
enum { ROUND_TURNS = 2 };

mw_scheduler *mw_scheduler_new(mw_workload *workload, mw_hierarchy *memory, unsigned sm_groups,
                               unsigned threads, mw_error *error)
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
                                .warps = mw_alloc_lines(warps * sizeof(warp), error),
                                .ready_ns = mw_alloc(warps, sizeof(double), error),
                                .sms = mw_alloc(memory->sms, sizeof(mw_sm_pipes), error)};
    if (scheduler->slots && scheduler->emptied && scheduler->warps && scheduler->ready_ns && scheduler->sms &&
        (scheduler->recorder =
             mw_recorder_new(workload, &memory->router, memory->sms, slots, threads, error)) &&
        mw_issue_order_init(&scheduler->order, workload, scheduler->recorder, error))
        return scheduler;
    mw_scheduler_free(scheduler);
    return NULL;
}

static void close_group(const mw_scheduler *scheduler, slot *s)
{
    if (s->tape)
        mw_return_tape(scheduler->recorder, s->tape);
    s->tape = NULL;
}

void mw_scheduler_stop(mw_scheduler *scheduler)
{
    mw_recorder_stop(scheduler->recorder);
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
    if (scheduler->recorder)
        mw_scheduler_stop(scheduler);
    mw_recorder_free(scheduler->recorder);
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

/* Starts the next group as the youngest, in a place that is free from `ns`. */
static bool dispatch(mw_scheduler *scheduler, unsigned sm, uint32_t first_warp, double ns, mw_error *error)
{
    mw_workload *workload = scheduler->workload;
    const mw_dispatch *groups = &scheduler->groups;
    const uint64_t index = mw_take_group(&scheduler->groups, scheduler->memory->sms);
    const mw_hardware *h = scheduler->hardware;
    scheduler->dispatch_ns =
        mw_later(scheduler->dispatch_ns, scheduler->clock->now_ns) + mw_dispatch_ns(h, workload->group_warps);
    const double turnover_ns =
        h->dispatch.turnover_ns + h->dispatch.drain_ns + workload->group_warps * h->dispatch.warp_ns;
    slot *s = &scheduler->slots[scheduler->busy_count++];
    *s = (slot){.ready_ns = mw_later(ns + turnover_ns, scheduler->dispatch_ns),
                .sm = sm,
                .running = workload->group_warps,
                .first_warp = first_warp,
                .index = index,
                .seed = mw_scramble((uint32_t)index),
                .tape = mw_take_tape(scheduler->recorder, error),
                .tally = groups->tally_of(groups->context, index)};
    if (!s->tape)
        return false;
    s->tracks = mw_tracks_of(s->tape);
    for (uint32_t k = first_warp; k < first_warp + workload->group_warps; k++) {
        warp *w = &scheduler->warps[k];
        scheduler->ready_ns[k] = s->ready_ns;
        w->waits = 0;
        mw_warp_queue_clear(&w->queue);
        w->round_trips.used = 0;
    }
    return true;
}

bool mw_scheduler_start(mw_scheduler *scheduler, mw_dispatch groups, mw_error *error)
{
    mw_scheduler_stop(scheduler);
    memset(scheduler->sms, 0, scheduler->memory->sms * sizeof *scheduler->sms);
    scheduler->groups = groups;
    scheduler->effort = scheduler->dispatch_ns = 0;
    scheduler->round_turns = 0;
    mw_recorder_start(scheduler->recorder, groups);
    /* Consecutive groups go to different SMs, but no stride of groups keeps meeting in one. */
    const mw_interleave sms = mw_interleave_of(scheduler->memory->sms);
    for (uint32_t k = 0; k < scheduler->slot_count && scheduler->groups.count > 0; k++)
        if (!dispatch(scheduler, mw_index(sms, k), k * scheduler->workload->group_warps,
                      scheduler->clock->now_ns, error))
            return false;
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
            if (!mw_take_turn(scheduler, s, k, error))
                return false;
        }
        s->ready_ns = ready_ns[k] < s->ready_ns ? ready_ns[k] : s->ready_ns;
    }
    mw_flush_stores(scheduler, s);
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
        *(s->tape ? &scheduler->slots[kept++] : &scheduler->emptied[emptied++]) = *s;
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
    mw_lookahead ahead = {.end_ns = end_ns};
    for (slot *s = scheduler->slots; s < scheduler->slots + scheduler->busy_count; s++) {
        const mw_sm_pipes *sm = &scheduler->sms[s->sm];
        if (mw_is_ready(scheduler, s, end_ns)) {
            mw_look_ahead(scheduler, &ahead, s);
            if (!run_slot(scheduler, s, end_ns, error))
                return false;
            has_ended_group |= !s->tape;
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
