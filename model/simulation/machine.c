#include "model/simulation/machine.h"

#include "base/alloc.h"
#include "model/simulation/issue_order.h"
#include "model/simulation/stages.h"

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
    mw_stages stages;
    mw_warp_queue queue;
} warp;

typedef struct {
    mw_group *group;
    warp *warps;
    unsigned unit, running, at_barrier;
    double cycles;
} slot;

struct mw_machine {
    mw_workload *workload;
    mw_hierarchy *memory;
    mw_issue_order order;
    slot *slots; /* the busy ones first */
    warp *warps;
    const warp *last_warp; /* to have had a turn */
    size_t slot_count, busy_count;
    double *unit_wavefronts; /* in this round */
    uint64_t next_group, end_group;
};

mw_machine *mw_machine_new(mw_workload *workload, mw_hierarchy *memory, unsigned unit_groups, mw_error *error)
{
    mw_machine *machine = mw_alloc(1, sizeof *machine, error);
    if (!machine)
        return NULL;
    *machine = (mw_machine){
        .workload = workload, .memory = memory, .slot_count = (size_t)unit_groups * memory->units};
    machine->slots = mw_alloc(machine->slot_count, sizeof *machine->slots, error);
    machine->warps = mw_alloc_lines((machine->slot_count * workload->group_warps + 1) * sizeof(warp), error);
    machine->unit_wavefronts = mw_alloc(memory->units, sizeof(double), error);
    if (machine->slots && machine->warps && machine->unit_wavefronts &&
        mw_issue_order_init(&machine->order, workload, error))
        return machine;
    mw_machine_free(machine);
    return NULL;
}

static void close_group(const mw_machine *machine, slot *s)
{
    if (s->group)
        machine->workload->ops->close_group(s->group);
    s->group = NULL;
}

static void drop_groups(mw_machine *machine)
{
    while (machine->busy_count > 0)
        close_group(machine, &machine->slots[--machine->busy_count]);
}

void mw_machine_free(mw_machine *machine)
{
    if (!machine)
        return;
    drop_groups(machine);
    for (size_t k = 0; machine->warps && k < machine->slot_count * machine->workload->group_warps; k++)
        mw_warp_queue_release(&machine->warps[k].queue);
    mw_issue_order_release(&machine->order);
    free(machine->slots);
    free(machine->warps);
    free(machine->unit_wavefronts);
    free(machine);
}

bool mw_machine_is_idle(const mw_machine *machine)
{
    return machine->busy_count == 0;
}

static bool dispatch(mw_machine *machine, slot *s, mw_error *error)
{
    mw_workload *workload = machine->workload;
    s->group = workload->ops->open_group(workload, machine->next_group++, error);
    s->running = workload->group_warps;
    s->at_barrier = 0;
    s->cycles = 0;
    for (warp *w = s->warps; w < s->warps + workload->group_warps; w++) {
        w->state = RUNNING;
        w->waits = 0;
        mw_warp_queue_clear(&w->queue);
        w->stages = (mw_stages){0};
        for (unsigned step = 0; step < MW_STEP_COUNT; step++)
            w->steps[step] = 0;
    }
    return s->group != NULL;
}

bool mw_machine_start(mw_machine *machine, uint64_t first, uint64_t count, mw_error *error)
{
    drop_groups(machine);
    machine->next_group = first;
    machine->end_group = first + count;
    /* Consecutive groups go to different units, but no stride of groups keeps meeting in one. */
    const mw_places units = mw_places_of(machine->memory->units);
    for (size_t k = 0; k < machine->slot_count && k < count; k++) {
        slot *s = &machine->slots[machine->busy_count++];
        *s = (slot){.warps = machine->warps + k * machine->workload->group_warps,
                    .unit = mw_place(units, (uint32_t)k)};
        if (!dispatch(machine, s, error))
            return false;
    }
    return true;
}

/* Ends a stretch between barriers: all the group's warps have stopped. */
static void close_phase(const mw_machine *machine, slot *s, mw_tally *tally)
{
    for (unsigned step = 0; step < MW_STEP_COUNT; step++) {
        double slowest = 0;
        for (warp *w = s->warps; w < s->warps + machine->workload->group_warps; w++) {
            tally->warp_steps[step] += w->steps[step];
            slowest = w->steps[step] > slowest ? w->steps[step] : slowest;
            w->steps[step] = 0;
        }
        tally->slowest_steps[step] += slowest;
        s->cycles += slowest * step_cycles[step];
    }
}

static void release_barrier(const mw_machine *machine, slot *s)
{
    for (warp *w = s->warps; w < s->warps + machine->workload->group_warps; w++)
        if (w->state == AT_BARRIER)
            w->state = RUNNING;
    s->running = s->at_barrier;
    s->at_barrier = 0;
}

static void stop_warp(slot *s, warp *w, const mw_event *event)
{
    w->state = event->kind == MW_BARRIER ? AT_BARRIER : ENDED;
    s->at_barrier += w->state == AT_BARRIER;
    s->running--;
}

static bool next_event(mw_machine *machine, slot *s, warp *w, uint32_t last_stage, const mw_event **event,
                       mw_error *error)
{
    return mw_next_event(&machine->order, &w->queue, s->group, (unsigned)(w - s->warps), last_stage, event,
                         error);
}

static void count_work(warp *w, const mw_event *event, mw_tally *tally)
{
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        tally->work[pipe] += event->work[pipe];
    w->steps[MW_STEP_INSTRUCTION] += event->work[MW_PIPE_ISSUE];
    tally->effort += EVENT_EFFORT + INSTRUCTION_EFFORT * event->work[MW_PIPE_ISSUE];
}

static mw_outcome issue(const mw_machine *machine, const slot *s, warp *w, const mw_event *request,
                        mw_tally *tally)
{
    const double *wavefronts = &tally->sites[request->site].n[MW_N_L1_WAVEFRONTS], before = *wavefronts;
    mw_outcome outcome = mw_hierarchy_access(machine->memory, s->unit, request, tally->sites);
    machine->unit_wavefronts[s->unit] += *wavefronts - before;
    tally->effort += L1_LINE_EFFORT * outcome.lines + L2_LINE_EFFORT * outcome.lines_sent;
    if (!request->is_affine)
        tally->effort += LANES_EFFORT + LANE_INSTRUCTION_EFFORT * request->work[MW_PIPE_ISSUE];
    if (machine->workload->sites[request->site].result_used)
        w->steps[outcome.wait == MW_FROM_LOCAL ? MW_STEP_LOCAL : MW_STEP_GLOBAL] +=
            mw_stages_add(&w->stages, request, outcome, tally->sites);
    else
        outcome.wait = MW_FROM_LOCAL;
    return outcome;
}

/* Stores merge only while warps are in step. A group's warps start so, come back from their first wait about
 * two at a time, and then drift apart. */
static void start_turn(mw_machine *machine, const slot *s, const warp *w, mw_tally *tally)
{
    const bool follows_partner = (w - s->warps) % 2 == 1 && w->waits == 1 && machine->last_warp == w - 1;
    if (w->waits > 0 && !follows_partner)
        mw_hierarchy_flush_stores(machine->memory, s->unit, tally->sites);
    machine->last_warp = w;
    machine->memory->turn++;
    machine->memory->is_in_step = w->waits == 0;
}

static bool take_turn(mw_machine *machine, slot *s, warp *w, mw_tally *tally, mw_error *error)
{
    start_turn(machine, s, w, tally);
    uint32_t last_stage = UINT32_MAX; /* later stages wait for a miss */
    for (unsigned events = 0, lines_sent = 0; events < TURN_EVENTS && lines_sent < TURN_LINES; events++) {
        const mw_event *event;
        if (!next_event(machine, s, w, last_stage, &event, error))
            return false;
        if (!event)
            break;
        count_work(w, event, tally);
        if (event->kind != MW_REQUEST) {
            stop_warp(s, w, event);
            break;
        }
        const mw_outcome outcome = issue(machine, s, w, event, tally);
        lines_sent += outcome.lines_sent;
        if (outcome.wait >= MW_FROM_L2 && event->stage < last_stage)
            last_stage = event->stage;
    }

    w->waits += last_stage != UINT32_MAX;
    return true;
}

static bool finish_group(mw_machine *machine, slot *s, mw_tally *tally, mw_error *error)
{
    tally->groups++;
    tally->group_cycles += s->cycles;
    tally->longest_group_cycles = fmax(tally->longest_group_cycles, s->cycles);
    close_group(machine, s);
    return machine->next_group == machine->end_group || dispatch(machine, s, error);
}

/* Thousands of warps take turns, so that the host's caches have long forgotten the next one. */
static inline __attribute__((always_inline)) void prefetch_warp(const warp *w)
{
    for (size_t at = 0; at < offsetof(warp, queue.newest) + 2 * MW_HOST_LINE_BYTES; at += MW_HOST_LINE_BYTES)
        __builtin_prefetch((const char *)w + at, 1);
}

static bool run_slot(mw_machine *machine, slot *s, mw_tally *tally, mw_error *error)
{
    for (warp *w = s->warps; w < s->warps + machine->workload->group_warps; w++) {
        prefetch_warp(w + 1);
        if (w->state == RUNNING && !take_turn(machine, s, w, tally, error))
            return false;
    }
    mw_hierarchy_flush_stores(machine->memory, s->unit, tally->sites);
    if (s->running > 0)
        return true;
    close_phase(machine, s, tally);
    if (s->at_barrier == 0)
        return finish_group(machine, s, tally, error);
    tally->barriers++;
    release_barrier(machine, s);
    return true;
}

static void drop_idle_slots(mw_machine *machine)
{
    size_t kept = 0;
    for (size_t k = 0; k < machine->busy_count; k++)
        if (machine->slots[k].group)
            machine->slots[kept++] = machine->slots[k];
    machine->busy_count = kept;
}

bool mw_machine_run(mw_machine *machine, mw_tally *tally, double effort, mw_error *error)
{
    while (machine->busy_count > 0 && tally->effort < effort) {
        memset(machine->unit_wavefronts, 0, machine->memory->units * sizeof(double));
        for (slot *s = machine->slots; s < machine->slots + machine->busy_count; s++)
            if (machine->unit_wavefronts[s->unit] < ROUND_WAVEFRONTS && !run_slot(machine, s, tally, error))
                return false;
        drop_idle_slots(machine);
        mw_l2_end_round(&machine->memory->l2);
    }
    return true;
}

static bool skip_requests(mw_machine *machine, slot *s, unsigned count, mw_error *error)
{
    for (unsigned k = 0; k < count && s->running > 0; k++) {
        for (warp *w = s->warps; w < s->warps + machine->workload->group_warps; w++) {
            if (w->state != RUNNING)
                continue;
            const mw_event *event;
            if (!next_event(machine, s, w, UINT32_MAX, &event, error))
                return false;
            if (event->kind != MW_REQUEST)
                stop_warp(s, w, event);
        }
        if (s->running == 0)
            release_barrier(machine, s);
    }
    return true;
}

bool mw_machine_stagger(mw_machine *machine, mw_error *error)
{
    for (slot *s = machine->slots; s < machine->slots + machine->busy_count; s++)
        if (!skip_requests(machine, s, s->unit * STAGGER_REQUESTS / machine->memory->units, error))
            return false;
    return true;
}
