/* Runs the workload's groups ahead of the simulation, and keeps their events, with the requests routed, until
 * the warps' turns come. With a second thread, tracing and simulating thus go on side by side. */
#ifndef MEMWALL_MODEL_SIMULATION_RECORDER_H
#define MEMWALL_MODEL_SIMULATION_RECORDER_H

#include "model/memory/route.h"
#include "model/simulation/dispatch.h"

typedef struct mw_reel {
    struct mw_reel *next;
    uint32_t capacity, used;   /* bytes, with this heading */
    uint32_t recorded, played; /* events */
} mw_reel;

/* An mw_event, as the simulation needs it. */
typedef struct mw_recorded {
    struct mw_recorded *next; /* of its warp */
    mw_reel *reel;
    int32_t work[MW_PIPE_COUNT]; /* signed, which converts faster */
    uint32_t depth;
    float skipped;
    uint32_t bytes;
    uint8_t kind; /* an mw_event_kind */
    bool lags;
    mw_routed request[]; /* if it is one */
} mw_recorded;

/* The recording of one group, and of one of its warps. */
typedef struct mw_tape mw_tape;
typedef struct {
    mw_recorded *next, *last; /* `last` counts only while there is a next */
    bool is_final;            /* no more will be recorded, so its reels wait for the tape's return */
    uint32_t bytes;           /* that are still to be played */
} mw_track;

typedef struct mw_recorder mw_recorder;

/* For a device that holds `slots` groups on `sms` SMs. */
mw_recorder *mw_recorder_new(mw_workload *workload, const mw_router *router, unsigned sms, size_t slots,
                             unsigned threads, mw_error *error);
void mw_recorder_free(mw_recorder *recorder);

/* From the start to the stop, the workload is the recorder's alone. A tape that has not been played to its
 * end may be returned only after the stop. */
void mw_recorder_start(mw_recorder *recorder, mw_dispatch groups);
void mw_recorder_stop(mw_recorder *recorder);

/* The next of those groups. */
mw_tape *mw_take_tape(mw_recorder *recorder, mw_error *error);
void mw_return_tape(mw_recorder *recorder, mw_tape *tape);
mw_track *mw_tracks_of(mw_tape *tape);

/* Tells how many bytes a warp has just played in one turn, so that enough are recorded at a time. */
void mw_recorder_expect(mw_recorder *recorder, size_t bytes);

bool mw_record_more(mw_recorder *recorder, mw_tape *tape, mw_track *track, mw_error *error);

/* The warp's next event, by the rules of mw_workload_ops. It lasts until it is dropped, or its tape returned.
 */
static inline const mw_recorded *mw_play(mw_recorder *recorder, mw_tape *tape, mw_track *track,
                                         mw_error *error)
{
    if (!track->next && !mw_record_more(recorder, tape, track, error))
        return NULL;
    const mw_recorded *event = track->next;
    /* The two lines after those that mw_look_ahead fetched. */
    __builtin_prefetch((const char *)event + 320);
    __builtin_prefetch((const char *)event + 384);
    track->next = event->next;
    track->bytes -= event->bytes;
    return event;
}

static inline void mw_drop(const mw_track *track, const mw_recorded *event)
{
    if (!track->is_final)
        event->reel->played++;
}

#endif
