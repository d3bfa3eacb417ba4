#include "model/simulation/lookahead.h"

#include <math.h>

/* A warp that never waits still gives way, so that none runs far ahead of the clock. */
enum { TURN_EVENTS = 256, TURN_LINES = 128 };

/* A request without a stride goes lane by lane, and so did the instructions that made its addresses. */
#define LANES_EFFORT 3.0
#define LANE_INSTRUCTION_EFFORT 0.3
#define L1_LINE_EFFORT 0.4
#define L2_LINE_EFFORT 1.2

void mw_flush_stores(const mw_scheduler *scheduler, const slot *s)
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

static void count_effort(mw_scheduler *scheduler, mw_tally *tally, const mw_recorded *event, double effort)
{
    scheduler->effort += effort;
    tally->effort += effort * (1 + event->skipped);
}

static void do_work(mw_scheduler *scheduler, turn *t, const mw_recorded *event)
{
    mw_tally *tally = t->slot->tally;
    mw_sm_pipes *sm = &scheduler->sms[t->slot->sm];
    const double weight = 1 + (double)event->skipped, instructions = event->work[MW_PIPE_ISSUE];
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        tally->work[pipe] += weight * event->work[pipe];
    tally->events += weight;
    scheduler->has_delays |= event->work[MW_PIPE_DELAY] * scheduler->costs.delay > 0;
    count_effort(scheduler, tally, event, MW_EVENT_EFFORT + MW_INSTRUCTION_EFFORT * instructions);
    if (event->depth > t->depth && event->depth <= t->last_depth && t->arrival_ns > t->ns) {
        t->ns = t->arrival_ns;
        mw_flush_stores(scheduler, t->slot);
    }
    t->ns = mw_later(t->ns + (scheduler->has_delays ? event->work[MW_PIPE_DELAY] * scheduler->costs.delay
                                                    : instructions * scheduler->costs.dependent_issue),
                     mw_occupy(sm, &sm->issue_ns, scheduler->clock, instructions * scheduler->costs.issue));
}

static void widen_span(mw_span *span, const mw_recorded *event)
{
    const mw_route *lines = mw_routes_of(event->request);
    const unsigned count = event->request->line_count;
    unsigned descents = 0;
    for (const mw_route *line = lines; line < lines + count; line++) {
        *span = mw_span_over(*span, (mw_span){.low = mw_route_address(line), .high = mw_route_address(line)});
        descents += line > lines && line->packed < line[-1].packed;
    }
    span->is_scattered |= descents >= 2 && 3 * descents >= count && 3 * descents <= 2 * count;
    span->lags |= event->lags;
    span->is_open = span->lags || event->skipped > 0;
}

/* Returns how many lines left the SM. */
static unsigned issue(mw_scheduler *scheduler, turn *t, const mw_recorded *event)
{
    const mw_routed *request = event->request;
    const slot *s = t->slot;
    mw_counts *counts = event->skipped > 0 ? s->tally->sampled_sites : s->tally->sites;
    if (counts != scheduler->counts)
        mw_flush_stores(scheduler, s);
    scheduler->counts = counts;
    scheduler->clock->served_ns = scheduler->clock->now_ns;
    const mw_outcome outcome = mw_hierarchy_serve(scheduler->memory, s->sm, request, counts);
    const double arrival_ns =
        mw_time_request(&scheduler->sms[s->sm], &scheduler->costs, scheduler->clock, &outcome, t->ns);
    s->tally->skipped[request->site] += event->skipped;
    if (scheduler->groups.spans)
        widen_span(&scheduler->groups.spans[request->site], event);
    count_effort(scheduler, s->tally, event,
                 L1_LINE_EFFORT * outcome.lines + L2_LINE_EFFORT * outcome.lines_sent +
                     (request->order == MW_STRIDED
                          ? 0
                          : LANES_EFFORT + LANE_INSTRUCTION_EFFORT * event->work[MW_PIPE_ISSUE]));
    if (!scheduler->workload->sites[request->site].result_used)
        return outcome.lines_sent;
    mw_round_trips_add(&t->warp->round_trips, request->site, event->depth, outcome, counts);
    t->arrival_ns = mw_later(t->arrival_ns, arrival_ns);
    t->depth = event->depth;
    t->lines = outcome.wait > t->slowest ? outcome.slow_lines
                                         : t->lines + (outcome.wait == t->slowest) * outcome.slow_lines;
    t->slowest = outcome.wait > t->slowest ? outcome.wait : t->slowest;
    /* A hit in the L1 takes its turn too, since the lines may be evicted meanwhile. */
    const bool is_late = outcome.lines > 1 && scheduler->memory->stores.count == 0 &&
                         arrival_ns > scheduler->clock->now_ns + scheduler->clock->tick_ns;
    if ((outcome.wait >= MW_FIRST_SOURCE_OFF_SM || is_late) && event->depth < t->last_depth)
        t->last_depth = event->depth;
    return outcome.lines_sent;
}

/* Stores merge only while warps are in step. A group's warps start so, come back from their first wait about
 * two at a time, and then drift apart. */
static turn start_turn(mw_scheduler *scheduler, slot *s, unsigned index)
{
    warp *w = &scheduler->warps[s->first_warp + index];
    const bool follows_partner = index % 2 == 1 && w->waits == 1 && scheduler->last_warp == w - 1;
    if (w->waits > 0 && !follows_partner)
        mw_flush_stores(scheduler, s);
    scheduler->last_warp = w;
    scheduler->round_turns++;
    scheduler->memory->frame = s->first_warp + index;
    scheduler->memory->group = s->index;
    scheduler->memory->turn++;
    scheduler->memory->is_in_step = w->waits == 0 && !s->has_met;
    return (turn){.slot = s,
                  .warp = w,
                  .index = index,
                  .ns = mw_later(scheduler->ready_ns[s->first_warp + index], scheduler->clock->now_ns),
                  .last_depth = UINT32_MAX};
}

/* When the warp has all its data. The random part of the latency is exponential, and common to a pair of
 * warps. A warp that only waits for lines that a neighbour fetches has them when that one does, so warps that
 * read the same data stay in step.
 */
static double wake_ns(const mw_scheduler *scheduler, const turn *t)
{
    if (t->slowest < MW_FIRST_SOURCE_OFF_SM)
        return mw_later(t->ns, t->arrival_ns);
    if (t->lines == 0 && t->slot->fetched_ns > t->ns)
        return t->slot->fetched_ns;
    const uint32_t draw = mw_scramble(t->slot->seed + mw_scramble(t->warp->waits * 64 + t->index / 2));
    return mw_later(t->ns,
                    t->arrival_ns + scheduler->clock->spread_ns[t->slowest] *
                                        (mw_expected_excess(t->lines) - log((draw + 0.5) * 0x1p-32) - 1));
}

static double stop_warp(slot *s, double ns, const mw_recorded *event)
{
    s->stopped_ns = mw_later(s->stopped_ns, ns);
    s->running--;
    if (event->kind == MW_WARP_END)
        return ENDED;
    s->at_barrier++;
    s->skipped = event->skipped;
    return AT_BARRIER;
}

bool mw_take_turn(mw_scheduler *scheduler, slot *s, unsigned index, mw_error *error)
{
    turn t = start_turn(scheduler, s, index);
    const mw_recorded *event = NULL;
    bool stops = false;
    size_t bytes = 0;
    for (unsigned events = 0, lines_sent = 0; !stops && events < TURN_EVENTS && lines_sent < TURN_LINES;
         events++) {
        if (!mw_next_event(&scheduler->order, &t.warp->queue, s->tape, &s->tracks[index], t.last_depth,
                           &event, error))
            return false;
        if (!event)
            break;
        if (events > 0)
            mw_look_along(scheduler, s, index);
        do_work(scheduler, &t, event);
        if (event->kind == MW_REQUEST)
            lines_sent += issue(scheduler, &t, event);
        stops = event->kind == MW_BARRIER || event->kind == MW_WARP_END;
        bytes += event->bytes;
        mw_drop(&s->tracks[index], event); /* it stays as it is until the next one is played */
    }
    mw_recorder_expect(scheduler->recorder, bytes);
    const double woken_ns = wake_ns(scheduler, &t);
    scheduler->ready_ns[s->first_warp + index] = stops ? stop_warp(s, woken_ns, event) : woken_ns;
    if (t.slowest >= MW_FIRST_SOURCE_OFF_SM && t.lines > 0)
        s->fetched_ns = woken_ns;
    t.warp->waits += t.slowest >= MW_FIRST_SOURCE_OFF_SM;
    return true;
}
