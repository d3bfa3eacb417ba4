/* A group is recorded in takes. A take runs each warp that is short of events for about a turn's worth, one
 * warp after another, and through the barriers that they all reach. A take is collected when a warp has
 * nothing left to play, and the next is then ordered. First takes are ordered half a wave ahead, since the
 * simulation may stop before it needs the rest.
 *
 * That order is not the device's, which is harmless unless one warp's timing steers another. Such a workload
 * is recorded live, an event at a time as it is played. So the events are the same either way.
 *
 * While a take is on order, its tape belongs to the thread that records, but for the tracks. */
#include "model/simulation/recorder.h"

#include "base/alloc.h"
#include "base/relay.h"

#include <stdlib.h>
#include <string.h>

enum { REEL_BYTES = 4096, SLAB_BYTES = 2 << 20, LEAST_TAKE_BYTES = 512, MOST_TAKE_BYTES = 32 << 10 };

/* The most that one take of every resident warp may hold. */
#define ROUND_BYTES ((size_t)24 << 20)

typedef enum { RUNNING, AT_BARRIER, ENDED } warp_state;

/* What a take has of one warp. */
typedef struct {
    mw_recorded *first, *last;
    uint32_t bytes, wanted_bytes;
    warp_state state;
} piece;

struct mw_tape {
    mw_tape *next; /* in the order of dispatch, or for reuse */
    uint64_t index;
    size_t ticket;
    bool is_on_order, has_begun;
    mw_group *group;
    unsigned running, at_barrier;
    mw_reel *reels;    /* the newest first */
    mw_reel *returned; /* to the thread that records */
    bool has_failed;
    mw_error *failure; /* NULL if there was no memory even for that */
    piece *pieces;
    mw_track *tracks;
};

/* Reels are cut from huge pages. */
typedef struct slab {
    struct slab *next;
    size_t used;
} slab;

/* All that the thread which records may touch. */
typedef struct {
    mw_workload *workload;
    mw_reel *spare;
    slab *slabs;
    mw_event event;
    mw_error error;
    mw_router router;
} studio;

struct mw_recorder {
    mw_workload *workload;
    studio *studio;
    mw_relay *relay;
    unsigned sms, warps;
    bool can_run_ahead, is_live;
    size_t tracks_at, tape_bytes;
    size_t take_bytes, most_take_bytes;   /* for each warp */
    mw_dispatch groups;                   /* that have no tape yet */
    size_t first_takes, most_first_takes; /* on order */

    /* Tapes in the order of dispatch: the first that is not taken, the first with no take ordered, and the
     * last. */
    mw_tape *waiting, *unordered, *latest;
    mw_tape *unused;
    mw_reel *played;
};

static mw_reel *cut_reel(studio *s, mw_error *error)
{
    if (!s->slabs || s->slabs->used + REEL_BYTES > SLAB_BYTES) {
        slab *fresh = mw_alloc_untouched(SLAB_BYTES, error);
        if (!fresh)
            return NULL;
        *fresh = (slab){s->slabs, MW_HOST_LINE_BYTES};
        s->slabs = fresh;
    }
    /* The gap keeps the reels' starts out of each other's way in the host's caches. */
    mw_reel *reel = (mw_reel *)((char *)s->slabs + s->slabs->used);
    s->slabs->used += REEL_BYTES + MW_HOST_LINE_BYTES;
    return reel;
}

static bool add_reel(studio *s, mw_tape *tape, size_t bytes, mw_error *error)
{
    const size_t capacity = sizeof(mw_reel) + bytes > REEL_BYTES ? sizeof(mw_reel) + bytes : REEL_BYTES;
    mw_reel *reel = capacity > REEL_BYTES ? mw_alloc(capacity, 1, error)
                    : s->spare            ? s->spare
                                          : cut_reel(s, error);
    if (!reel)
        return false;
    if (reel == s->spare)
        s->spare = reel->next;
    *reel = (mw_reel){.next = tape->reels, .capacity = (uint32_t)capacity, .used = sizeof *reel};
    tape->reels = reel;
    return true;
}

/* `*reel` is the one to write on, or NULL. */
static mw_recorded *record_event(studio *s, mw_tape *tape, unsigned warp, mw_reel **reel, mw_error *error)
{
    mw_event *event = &s->event;
    event->sampling = (mw_sampling){0};
    if (!s->workload->ops->next(tape->group, warp, event, error))
        return NULL;
    const size_t bytes =
        sizeof(mw_recorded) + (event->kind == MW_REQUEST ? mw_start_routing(&s->router, event) : 0);
    if (!*reel || (*reel)->used + bytes > (*reel)->capacity) {
        if (!add_reel(s, tape, bytes, error))
            return NULL;
        *reel = tape->reels;
    }
    mw_recorded *out = (mw_recorded *)((char *)*reel + (*reel)->used);
    (*reel)->used += (uint32_t)bytes;
    (*reel)->recorded++;
    *out = (mw_recorded){.reel = *reel,
                         .depth = event->depth,
                         .skipped = event->sampling.skipped,
                         .bytes = (uint32_t)bytes,
                         .kind = (uint8_t)event->kind,
                         .lags = event->sampling.lags};
    for (unsigned pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        out->work[pipe] = event->work[pipe] < INT32_MAX ? (int32_t)event->work[pipe] : INT32_MAX;
    if (event->kind == MW_REQUEST)
        mw_finish_routing(&s->router, event, out->request);
    return out;
}

static bool record_piece(studio *s, mw_tape *tape, unsigned warp, mw_reel **reel)
{
    piece *p = &tape->pieces[warp];
    while (p->state == RUNNING && p->bytes < p->wanted_bytes) {
        mw_recorded *event = record_event(s, tape, warp, reel, &s->error);
        if (!event)
            return false;
        *(p->first ? &p->last->next : &p->first) = event;
        p->last = event;
        p->bytes += event->bytes;
        p->state = event->kind == MW_BARRIER ? AT_BARRIER : event->kind == MW_WARP_END ? ENDED : RUNNING;
        tape->running -= p->state != RUNNING;
        tape->at_barrier += p->state == AT_BARRIER;
    }
    return true;
}

static bool record_pieces(studio *s, mw_tape *tape)
{
    const unsigned warps = s->workload->group_warps;
    for (mw_reel *reel = NULL;;) {
        for (unsigned warp = 0; warp < warps; warp++)
            if (!record_piece(s, tape, warp, &reel))
                return false;
        if (tape->running > 0 || tape->at_barrier == 0)
            return true;
        for (piece *p = tape->pieces; p < tape->pieces + warps; p++)
            p->state = p->state == AT_BARRIER ? RUNNING : p->state;
        tape->running = tape->at_barrier;
        tape->at_barrier = 0;
    }
}

static void close_group(mw_workload *workload, mw_tape *tape)
{
    if (tape->group)
        workload->ops->close_group(tape->group);
    tape->group = NULL;
}

static void take_back(studio *s, mw_reel **reels)
{
    for (mw_reel *reel; (reel = *reels);) {
        *reels = reel->next;
        reel->next = s->spare;
        s->spare = reel;
    }
}

/* A failure waits on the tape, since the simulation may stop before it. */
static void record_take(void *context, void *item)
{
    studio *s = context;
    mw_tape *tape = item;
    take_back(s, &tape->returned);
    if (!tape->group)
        tape->group = s->workload->ops->open_group(s->workload, tape->index, &s->error);
    tape->has_failed = !tape->group || !record_pieces(s, tape);
    if (tape->has_failed && (tape->failure = malloc(sizeof *tape->failure)))
        *tape->failure = s->error;
    if (tape->running == 0)
        close_group(s->workload, tape);
}

/* Atomics on local memory can hand out work within a group. The first over-read is reported, so it must be
 * one that the simulation reached. */
static bool can_run_ahead(const mw_workload *workload)
{
    for (const mw_site *site = workload->sites; site < workload->sites + workload->site_count; site++)
        if (site->space == MW_LOCAL && site->access == MW_ATOMIC && site->result_used)
            return false;
    return !workload->steers_itself && !workload->overread;
}

static size_t in_host_lines(size_t bytes)
{
    return (bytes + MW_HOST_LINE_BYTES - 1) / MW_HOST_LINE_BYTES * MW_HOST_LINE_BYTES;
}

mw_recorder *mw_recorder_new(mw_workload *workload, const mw_router *router, unsigned sms, size_t slots,
                             unsigned threads, mw_error *error)
{
    mw_recorder *recorder = mw_alloc_lines(sizeof *recorder, error);
    if (!recorder)
        return NULL;
    const size_t share = ROUND_BYTES / (slots * workload->group_warps);
    *recorder = (mw_recorder){.workload = workload,
                              .studio = mw_alloc_lines(sizeof(studio), error),
                              .sms = sms,
                              .warps = workload->group_warps,
                              .can_run_ahead = can_run_ahead(workload),
                              .take_bytes = LEAST_TAKE_BYTES,
                              .most_take_bytes = share < MOST_TAKE_BYTES ? share : MOST_TAKE_BYTES,
                              .most_first_takes = slots / 2 + 1};
    recorder->tracks_at = in_host_lines(sizeof(mw_tape) + recorder->warps * sizeof(piece));
    recorder->tape_bytes = recorder->tracks_at + recorder->warps * sizeof(mw_track);
    if (recorder->studio) {
        recorder->studio->workload = workload;
        recorder->studio->router = *router;
        recorder->relay = mw_relay_new(2 * slots + 1, recorder->can_run_ahead ? threads : 1, record_take,
                                       recorder->studio, error);
    }
    if (recorder->relay)
        return recorder;
    mw_recorder_free(recorder);
    return NULL;
}

void mw_recorder_free(mw_recorder *recorder)
{
    if (!recorder)
        return;
    mw_relay_free(recorder->relay);
    for (mw_tape *tape; (tape = recorder->unused);) {
        recorder->unused = tape->next;
        free(tape);
    }
    for (slab *s; recorder->studio && (s = recorder->studio->slabs);) {
        recorder->studio->slabs = s->next;
        free(s);
    }
    free(recorder->studio);
    free(recorder);
}

/* A lone group leaves nothing to do meanwhile. */
void mw_recorder_start(mw_recorder *recorder, mw_dispatch groups)
{
    recorder->groups = groups;
    recorder->is_live = !recorder->can_run_ahead || groups.count == 1;
}

void mw_recorder_stop(mw_recorder *recorder)
{
    mw_relay_cancel(recorder->relay);
    for (mw_tape *tape; (tape = recorder->waiting);) {
        recorder->waiting = tape->next;
        mw_return_tape(recorder, tape);
    }
    recorder->unordered = recorder->latest = NULL;
    recorder->first_takes = 0;
}

void mw_recorder_expect(mw_recorder *recorder, size_t bytes)
{
    if (bytes > recorder->take_bytes && recorder->take_bytes < recorder->most_take_bytes)
        recorder->take_bytes = bytes < recorder->most_take_bytes ? bytes : recorder->most_take_bytes;
}

/* A warp that starves would otherwise pile up events without end. */
static void order_take(mw_recorder *recorder, mw_tape *tape)
{
    for (unsigned k = 0; k < recorder->warps; k++) {
        piece *p = &tape->pieces[k];
        const bool has_enough = tape->tracks[k].bytes > p->bytes + 2 * recorder->take_bytes;
        *p = (piece){.wanted_bytes = has_enough ? 0 : (uint32_t)recorder->take_bytes, .state = p->state};
    }
    tape->returned = recorder->played;
    recorder->played = NULL;
    tape->is_on_order = true;
    tape->ticket = mw_relay_post(recorder->relay, tape);
}

static mw_tape *add_tape(mw_recorder *recorder, mw_error *error)
{
    const size_t bytes = recorder->tape_bytes;
    mw_tape *tape = recorder->unused ? recorder->unused : mw_alloc_lines(bytes, error);
    if (!tape)
        return NULL;
    recorder->unused = tape->next;
    memset(tape, 0, bytes);
    tape->index = mw_take_group(&recorder->groups, recorder->sms);
    tape->running = recorder->warps;
    tape->pieces = (piece *)(tape + 1);
    tape->tracks = (mw_track *)((char *)tape + recorder->tracks_at);
    if (recorder->waiting || recorder->unordered)
        recorder->latest->next = tape;
    recorder->latest = tape;
    recorder->waiting = recorder->waiting ? recorder->waiting : tape;
    return tape;
}

/* For a group that is wanted before anything of it is ordered. */
static bool add_due_tape(mw_recorder *recorder, mw_error *error)
{
    mw_tape *tape = add_tape(recorder, error);
    if (tape && recorder->is_live)
        return (tape->group = recorder->workload->ops->open_group(recorder->workload, tape->index, error));
    recorder->unordered = recorder->unordered ? recorder->unordered : tape;
    return tape;
}

static void order_first_take(mw_recorder *recorder)
{
    mw_tape *tape = recorder->unordered;
    recorder->unordered = tape->next;
    recorder->first_takes++;
    order_take(recorder, tape);
}

static bool order_first_takes(mw_recorder *recorder, mw_error *error)
{
    while (recorder->first_takes < recorder->most_first_takes &&
           (recorder->unordered || recorder->groups.count > 0)) {
        if (!recorder->unordered && !(recorder->unordered = add_tape(recorder, error)))
            return false;
        order_first_take(recorder);
    }
    return true;
}

mw_track *mw_tracks_of(mw_tape *tape)
{
    return tape->tracks;
}

static void reuse_reels(mw_recorder *recorder, mw_reel **link, bool all)
{
    for (mw_reel *reel; (reel = *link);) {
        if (!all && reel->played < reel->recorded) {
            link = &reel->next;
            continue;
        }
        *link = reel->next;
        if (reel->capacity > REEL_BYTES) {
            free(reel);
        } else {
            reel->next = recorder->played;
            recorder->played = reel;
        }
    }
}

void mw_return_tape(mw_recorder *recorder, mw_tape *tape)
{
    close_group(recorder->workload, tape);
    reuse_reels(recorder, &tape->reels, true);
    reuse_reels(recorder, &tape->returned, true);
    free(tape->failure);
    tape->next = recorder->unused;
    recorder->unused = tape;
}

/* Its first take no longer counts as ahead. */
static bool begin(mw_recorder *recorder, mw_tape *tape, mw_error *error)
{
    recorder->first_takes -= !tape->has_begun;
    tape->has_begun = true;
    return order_first_takes(recorder, error);
}

static bool collect_take(mw_recorder *recorder, mw_tape *tape, mw_error *error)
{
    mw_relay_await(recorder->relay, tape->ticket);
    tape->is_on_order = false;
    for (unsigned k = 0; k < recorder->warps; k++) {
        const piece *p = &tape->pieces[k];
        mw_track *track = &tape->tracks[k];
        track->is_final = tape->running == 0;
        if (!p->first)
            continue;
        *(track->next ? &track->last->next : &track->next) = p->first;
        track->last = p->last;
        track->bytes += p->bytes;
    }
    if (!tape->has_failed && tape->running > 0) {
        reuse_reels(recorder, &tape->reels, false);
        order_take(recorder, tape);
    }
    return begin(recorder, tape, error);
}

/* A group that is all recorded is collected at once, so that its events can be fetched ahead of their turn.
 * That orders nothing, so the takes do not depend on how far the other thread has got. */
mw_tape *mw_take_tape(mw_recorder *recorder, mw_error *error)
{
    if (!recorder->waiting && !add_due_tape(recorder, error))
        return NULL;
    mw_tape *tape = recorder->waiting;
    if (tape->is_on_order) {
        const bool is_all_recorded = mw_relay_try(recorder->relay, tape->ticket) && tape->running == 0;
        if (!(is_all_recorded ? collect_take(recorder, tape, error) : begin(recorder, tape, error)))
            return NULL;
    }
    recorder->waiting = tape->next;
    for (size_t at = 0; tape->next && at < recorder->tape_bytes; at += MW_HOST_LINE_BYTES)
        __builtin_prefetch((const char *)tape->next + at, 1);
    return tape;
}

static bool record_live(mw_recorder *recorder, mw_tape *tape, mw_track *track, mw_error *error)
{
    mw_reel *reel = tape->reels, *before = reel;
    take_back(recorder->studio, &recorder->played);
    track->next = record_event(recorder->studio, tape, (unsigned)(track - tape->tracks), &reel, error);
    if (!track->next)
        return false;
    track->bytes = track->next->bytes;
    if (reel != before)
        reuse_reels(recorder, &reel->next, false);
    return true;
}

bool mw_record_more(mw_recorder *recorder, mw_tape *tape, mw_track *track, mw_error *error)
{
    if (recorder->is_live)
        return record_live(recorder, tape, track, error);
    while (!tape->has_begun && !tape->is_on_order)
        order_first_take(recorder);
    while (!track->next && tape->is_on_order)
        if (!collect_take(recorder, tape, error))
            return false;
    if (track->next)
        return true;
    if (!tape->failure)
        return mw_fail(error, "out of memory");
    *error = *tape->failure;
    return false;
}
