#include "model/simulation/scheduler.h"

#include "base/alloc.h"
#include "model/simulation/issue_order.h"
#include "model/simulation/round_trips.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A warp that never waits still gives way, as it would when the queues to the L2 fill. */
enum { TURN_EVENTS = 256, TURN_LINES = 128 };
enum { STAGGER_REQUESTS = 48 };

/* A round is one wait for memory, in which an L1 makes about this many passes. Schedulers favour the same
 * warps each time, so the groups that come after that starve, and leave the cache to the others. */
#define ROUND_WAVEFRONTS 1000

/* What each thing costs to simulate, relative to the others. A request without a stride goes lane by lane,
 * and so did the instructions that made its addresses. */
#define EVENT_EFFORT 1.0
#define INSTRUCTION_EFFORT 0.15
#define LANES_EFFORT 3.0
#define LANE_INSTRUCTION_EFFORT 0.3
#define L1_LINE_EFFORT 0.4
#define L2_LINE_EFFORT 1.2

/* Typical cycles of each mw_step; only for comparing one group's length with another's. */
static const double step_cycles[MW_STEP_COUNT] = {400, 30, 4};

typedef enum { RUNNING, AT_BARRIER, ENDED } warp_state;

typedef struct {
    warp_state state;
    unsigned waits;              /* turns that ended in a wait for memory */
    double steps[MW_STEP_COUNT]; /* since the last barrier */
    mw_round_trips round_trips;
    mw_warp_queue queue;
} warp;

typedef struct {
    mw_group *group;
    warp *warps;
    unsigned sm, running, at_barrier;
    bool has_met; /* at a barrier */
    double cycles;
} slot;

struct mw_scheduler {
    mw_workload *workload;
    mw_hierarchy *memory;
    mw_issue_order order;
    slot *slots; /* the busy ones first */
    warp *warps;
    const warp *last_warp; /* to have had a turn */
    size_t slot_count, busy_count;
    double *sm_wavefronts; /* in this round */
    uint64_t next_group, end_group;
};

mw_scheduler *mw_scheduler_new(mw_workload *workload, mw_hierarchy *memory, unsigned sm_groups,
                               mw_error *error)
{
    mw_scheduler *scheduler = mw_alloc(1, sizeof *scheduler, error);
    if (!scheduler)
        return NULL;
    *scheduler =
        (mw_scheduler){.workload = workload, .memory = memory, .slot_count = (size_t)sm_groups * memory->sms};
    scheduler->slots = mw_alloc(scheduler->slot_count, sizeof *scheduler->slots, error);
    scheduler->warps =
        mw_alloc_lines((scheduler->slot_count * workload->group_warps + 1) * sizeof(warp), error);
    scheduler->sm_wavefronts = mw_alloc(memory->sms, sizeof(double), error);
    if (scheduler->slots && scheduler->warps && scheduler->sm_wavefronts &&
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

static void drop_groups(mw_scheduler *scheduler)
{
    while (scheduler->busy_count > 0)
        close_group(scheduler, &scheduler->slots[--scheduler->busy_count]);
}

void mw_scheduler_free(mw_scheduler *scheduler)
{
    if (!scheduler)
        return;
    drop_groups(scheduler);
    for (size_t k = 0; scheduler->warps && k < scheduler->slot_count * scheduler->workload->group_warps; k++)
        mw_warp_queue_release(&scheduler->warps[k].queue);
    mw_issue_order_release(&scheduler->order);
    free(scheduler->slots);
    free(scheduler->warps);
    free(scheduler->sm_wavefronts);
    free(scheduler);
}

bool mw_scheduler_is_idle(const mw_scheduler *scheduler)
{
    return scheduler->busy_count == 0;
}

static bool dispatch(mw_scheduler *scheduler, slot *s, mw_error *error)
{
    mw_workload *workload = scheduler->workload;
    s->group = workload->ops->open_group(workload, scheduler->next_group++, error);
    s->running = workload->group_warps;
    s->at_barrier = 0;
    s->has_met = false;
    s->cycles = 0;
    for (warp *w = s->warps; w < s->warps + workload->group_warps; w++) {
        w->state = RUNNING;
        w->waits = 0;
        mw_warp_queue_clear(&w->queue);
        w->round_trips = (mw_round_trips){0};
        for (unsigned step = 0; step < MW_STEP_COUNT; step++)
            w->steps[step] = 0;
    }
    return s->group != NULL;
}

bool mw_scheduler_start(mw_scheduler *scheduler, uint64_t first, uint64_t count, mw_error *error)
{
    drop_groups(scheduler);
    scheduler->next_group = first;
    scheduler->end_group = first + count;
    /* Consecutive groups go to different SMs, but no stride of groups keeps meeting in one. */
    const mw_interleave sms = mw_interleave_of(scheduler->memory->sms);
    for (size_t k = 0; k < scheduler->slot_count && k < count; k++) {
        slot *s = &scheduler->slots[scheduler->busy_count++];
        *s = (slot){.warps = scheduler->warps + k * scheduler->workload->group_warps,
                    .sm = mw_index(sms, (uint32_t)k)};
        if (!dispatch(scheduler, s, error))
            return false;
    }
    return true;
}

/* Ends a phase between barriers: all the group's warps have stopped. */
static void close_phase(const mw_scheduler *scheduler, slot *s, mw_tally *tally)
{
    for (unsigned step = 0; step < MW_STEP_COUNT; step++) {
        double slowest = 0;
        for (warp *w = s->warps; w < s->warps + scheduler->workload->group_warps; w++) {
            tally->warp_steps[step] += w->steps[step];
            slowest = w->steps[step] > slowest ? w->steps[step] : slowest;
            w->steps[step] = 0;
        }
        tally->slowest_steps[step] += slowest;
        s->cycles += slowest * step_cycles[step];
    }
}

static void release_barrier(const mw_scheduler *scheduler, slot *s)
{
    for (warp *w = s->warps; w < s->warps + scheduler->workload->group_warps; w++)
        if (w->state == AT_BARRIER)
            w->state = RUNNING;
    s->has_met = true;
    s->running = s->at_barrier;
    s->at_barrier = 0;
}

static void stop_warp(slot *s, warp *w, const mw_event *event)
{
    w->state = event->kind == MW_BARRIER ? AT_BARRIER : ENDED;
    s->at_barrier += w->state == AT_BARRIER;
    s->running--;
}

static bool next_event(mw_scheduler *scheduler, slot *s, warp *w, uint32_t last_depth, const mw_event **event,
                       mw_error *error)
{
    return mw_next_event(&scheduler->order, &w->queue, s->group, (unsigned)(w - s->warps), last_depth, event,
                         error);
}

static void count_work(warp *w, const mw_event *event, mw_tally *tally)
{
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        tally->work[pipe] += event->work[pipe];
    w->steps[MW_STEP_INSTRUCTION] += event->work[MW_PIPE_ISSUE];
    tally->effort += EVENT_EFFORT + INSTRUCTION_EFFORT * event->work[MW_PIPE_ISSUE];
}

static mw_outcome issue(const mw_scheduler *scheduler, const slot *s, warp *w, const mw_event *request,
                        mw_tally *tally)
{
    const double *wavefronts = &tally->sites[request->site].n[MW_N_L1_WAVEFRONTS], before = *wavefronts;
    mw_outcome outcome = mw_hierarchy_access(scheduler->memory, s->sm, request, tally->sites);
    scheduler->sm_wavefronts[s->sm] += *wavefronts - before;
    tally->effort += L1_LINE_EFFORT * outcome.lines + L2_LINE_EFFORT * outcome.lines_sent;
    if (!request->is_affine)
        tally->effort += LANES_EFFORT + LANE_INSTRUCTION_EFFORT * request->work[MW_PIPE_ISSUE];
    if (scheduler->workload->sites[request->site].result_used)
        w->steps[outcome.wait == MW_FROM_LOCAL ? MW_STEP_LOCAL : MW_STEP_GLOBAL] +=
            mw_round_trips_add(&w->round_trips, request, outcome, tally->sites);
    else
        outcome.wait = MW_FROM_LOCAL;
    return outcome;
}

/* Stores merge only while warps are in step. A group's warps start so, come back from their first wait about
 * two at a time, and then drift apart. */
static void start_turn(mw_scheduler *scheduler, const slot *s, const warp *w, mw_tally *tally)
{
    const bool follows_partner = (w - s->warps) % 2 == 1 && w->waits == 1 && scheduler->last_warp == w - 1;
    if (w->waits > 0 && !follows_partner)
        mw_hierarchy_flush_stores(scheduler->memory, s->sm, tally->sites);
    scheduler->last_warp = w;
    scheduler->memory->frame = (size_t)(w - scheduler->warps);
    scheduler->memory->turn++;
    scheduler->memory->is_in_step = w->waits == 0 && !s->has_met;
}

static bool take_turn(mw_scheduler *scheduler, slot *s, warp *w, mw_tally *tally, mw_error *error)
{
    start_turn(scheduler, s, w, tally);
    uint32_t last_depth = UINT32_MAX; /* later depths wait for a miss */
    for (unsigned events = 0, lines_sent = 0; events < TURN_EVENTS && lines_sent < TURN_LINES; events++) {
        const mw_event *event;
        if (!next_event(scheduler, s, w, last_depth, &event, error))
            return false;
        if (!event)
            break;
        count_work(w, event, tally);
        if (event->kind != MW_REQUEST) {
            stop_warp(s, w, event);
            break;
        }
        const mw_outcome outcome = issue(scheduler, s, w, event, tally);
        lines_sent += outcome.lines_sent;
        if (outcome.wait >= MW_FROM_L2 && event->depth < last_depth)
            last_depth = event->depth;
    }

    w->waits += last_depth != UINT32_MAX;
    return true;
}

static bool finish_group(mw_scheduler *scheduler, slot *s, mw_tally *tally, mw_error *error)
{
    tally->groups++;
    tally->group_cycles += s->cycles;
    tally->longest_group_cycles = fmax(tally->longest_group_cycles, s->cycles);
    close_group(scheduler, s);
    return scheduler->next_group == scheduler->end_group || dispatch(scheduler, s, error);
}

/* Thousands of warps take turns, so that the host's caches have long forgotten the next one. */
static inline __attribute__((always_inline)) void prefetch_warp(const warp *w)
{
    for (size_t at = 0; at < offsetof(warp, queue.newest) + 2 * MW_HOST_LINE_BYTES; at += MW_HOST_LINE_BYTES)
        __builtin_prefetch((const char *)w + at, 1);
}

static bool run_slot(mw_scheduler *scheduler, slot *s, mw_tally *tally, mw_error *error)
{
    for (warp *w = s->warps; w < s->warps + scheduler->workload->group_warps; w++) {
        prefetch_warp(w + 1);
        if (w->state == RUNNING && !take_turn(scheduler, s, w, tally, error))
            return false;
    }
    mw_hierarchy_flush_stores(scheduler->memory, s->sm, tally->sites);
    if (s->running > 0)
        return true;
    close_phase(scheduler, s, tally);
    if (s->at_barrier == 0)
        return finish_group(scheduler, s, tally, error);
    tally->barriers++;
    release_barrier(scheduler, s);
    return true;
}

static void drop_idle_slots(mw_scheduler *scheduler)
{
    size_t kept = 0;
    for (size_t k = 0; k < scheduler->busy_count; k++)
        if (scheduler->slots[k].group)
            scheduler->slots[kept++] = scheduler->slots[k];
    scheduler->busy_count = kept;
}

bool mw_scheduler_run(mw_scheduler *scheduler, mw_tally *tally, double effort, mw_error *error)
{
    while (scheduler->busy_count > 0 && tally->effort < effort) {
        memset(scheduler->sm_wavefronts, 0, scheduler->memory->sms * sizeof(double));
        for (slot *s = scheduler->slots; s < scheduler->slots + scheduler->busy_count; s++)
            if (scheduler->sm_wavefronts[s->sm] < ROUND_WAVEFRONTS && !run_slot(scheduler, s, tally, error))
                return false;
        drop_idle_slots(scheduler);
        mw_l2_end_round(&scheduler->memory->l2);
    }
    return true;
}

static bool skip_requests(mw_scheduler *scheduler, slot *s, unsigned count, mw_error *error)
{
    for (unsigned k = 0; k < count && s->running > 0; k++) {
        for (warp *w = s->warps; w < s->warps + scheduler->workload->group_warps; w++) {
            if (w->state != RUNNING)
                continue;
            const mw_event *event;
            if (!next_event(scheduler, s, w, UINT32_MAX, &event, error))
                return false;
            if (event->kind != MW_REQUEST)
                stop_warp(s, w, event);
        }
        if (s->running == 0)
            release_barrier(scheduler, s);
    }
    return true;
}

bool mw_scheduler_stagger(mw_scheduler *scheduler, mw_error *error)
{
    for (slot *s = scheduler->slots; s < scheduler->slots + scheduler->busy_count; s++)
        if (!skip_requests(scheduler, s, s->sm * STAGGER_REQUESTS / scheduler->memory->sms, error))
            return false;
    return true;
}
