/* Follows a program's launches. For each, while the program waits:
 *
 * 1. Its arguments become the lines of a case (slots.c), and the tracer says which of them steer (survey.c).
 * 2. If it is like an earlier launch it is only counted (identify.c).
 * 3. Otherwise a sample of it is traced, to find what it touches. That decides which pointers share a buffer,
 *    and how much of the contents is needed (layout.c). The case is written (case_text.c, ledger.c).
 * 4. What the program touched before it becomes its [history] (recent.c), and its own footprints join that.
 */
#include "engine/capture/folder.h"
#include "engine/capture/identify.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

/* The folder follows the run, in case memwall itself is killed, but takes at most this share of the time. */
#define SAVING_SHARE 0.02
#define LEAST_SAVING_GAP_SECONDS 0.5

typedef struct {
    mw_identifier known;
    mw_recent recent;
    uint64_t writes;
    uint64_t latest; /* a hash of the latest launch's row and pointers, or 0 after a copy */
    size_t running;  /* the row of a launch that has not been heard to end, or SIZE_MAX */
    double next_save_time;
    mw_capture_outcome *outcome;
    bool has_failed;
    mw_error failure;
} recorder;

static void note_touch(recorder *r, uint64_t allocation, mw_footprint footprint, const char *cause)
{
    mw_recent_add(&r->recent, (mw_touch){allocation, footprint, cause});
    if ((footprint.is_written || !footprint.is_read) && !r->has_failed)
        r->has_failed = !mw_id_map_put(&r->known.versions, allocation, ++r->writes, &r->failure);
}

/* Measured on an H100 and an H200, a download neither brings data into the L2 nor evicts any. */
static void copied(void *context, mw_pointer start, uint64_t bytes, mw_copy_kind kind)
{
    recorder *r = context;
    if (kind == MW_COPY_DOWNLOADS)
        return;
    r->recent.step++;
    r->latest = 0;
    note_touch(r, start.allocation,
               (mw_footprint){start.offset, start.offset + bytes, 1, MW_FORWARDS, kind == MW_COPY_READS,
                              kind == MW_COPY_WRITES, 0},
               "copy");
}

/* Of a kernel that was not traced, all that lies beyond each pointer is taken to be read and written. */
static void note_unknown_launch(recorder *r, const mw_seen_launch *seen, const char *name)
{
    for (const mw_seen_arg *arg = seen->args; arg < seen->args + seen->arg_count; arg++)
        for (const mw_seen_pointer *p = arg->pointers; p < arg->pointers + arg->pointer_count; p++)
            note_touch(r, p->to.allocation,
                       (mw_footprint){p->to.offset, p->to.allocation_bytes, 1, MW_FORWARDS, true, true, 0},
                       name);
}

/* A store that the sample did not meet may still change a buffer. */
static void note_launch(recorder *r, const mw_reach *reaches, const char *name)
{
    const mw_layout *layout = &r->known.layout;
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        const mw_pointer *pointer = &layout->pointers[k];
        mw_footprint footprint = reaches[k].footprint;
        footprint.low = mw_reached_offset(pointer, footprint.low);
        footprint.high = mw_reached_offset(pointer, footprint.high);
        if (pointer->allocation && layout->kernel->slots[k].use.is_written)
            note_touch(r, pointer->allocation, (mw_footprint){.is_written = true}, name);
        if (pointer->allocation && footprint.density > 0)
            note_touch(r, pointer->allocation, footprint, name);
    }
}

/* The history is taken at launches 1, 2, 4, 8 and so on, so that it ends as one from the steady state. */
static bool take_history(recorder *r, mw_row *row, bool follows_itself, mw_error *error)
{
    row->begun++;
    if (row->reason || (row->begun & (row->begun - 1)))
        return true;
    mw_layout *layout = &r->known.layout;
    mw_lay_out(layout, row->reaches);
    for (layout->part_count = 0; row->parts[layout->part_count].users > 0; layout->part_count++) {
        mw_part *part = &layout->parts[layout->part_count];
        const uint64_t offset = (*part = row->parts[layout->part_count]).start.offset;
        part->start = layout->pointers[part->first_slot];
        part->start.offset += offset;
    }
    free(row->history);
    row->history = follows_itself ? NULL : mw_write_history(&r->recent, layout, error);
    row->is_saved = false;
    return follows_itself || row->history;
}

static size_t will_run(void *context, const mw_seen_launch *seen, mw_launcher_process *process)
{
    recorder *r = context;
    const mw_reach *reaches;
    size_t index;
    if (r->has_failed ||
        (r->has_failed = !mw_identify(&r->known, seen, process, &index, &reaches, &r->failure)))
        return SIZE_MAX;
    mw_row *row = &r->known.ledger.rows[index];
    uint64_t identity = index;
    for (size_t k = 0; !row->reason && k < row->kernel->slot_count; k++)
        mw_hash_number(&identity,
                       r->known.layout.pointers[k].allocation << 40 ^ r->known.layout.pointers[k].offset);
    identity |= UINT64_C(1) << 63;
    r->has_failed = !take_history(r, row, identity == r->latest, &r->failure);
    r->latest = identity;
    r->recent.step++;
    if (reaches)
        note_launch(r, reaches, row->name);
    else
        note_unknown_launch(r, seen, row->name);
    return r->running = index;
}

static void ran(void *context, size_t ticket, double seconds)
{
    recorder *r = context;
    if (r->has_failed || ticket == SIZE_MAX)
        return;
    mw_row *row = &r->known.ledger.rows[ticket];
    r->running = SIZE_MAX;
    row->launches++;
    r->has_failed = !mw_grow(row->times, row->time_capacity, row->time_count, &r->failure);
    if (!r->has_failed && seconds > 0)
        row->times[row->time_count++] = seconds;
    const double start = mw_clock_seconds();
    if (r->has_failed || start < r->next_save_time)
        return;
    r->has_failed = !mw_ledger_save(&r->known.ledger, SIZE_MAX, r->outcome, &r->failure);
    r->next_save_time = start + fmax((mw_clock_seconds() - start) / SAVING_SHARE, LEAST_SAVING_GAP_SECONDS);
}

static void warn(void *context, const char *message)
{
    ((recorder *)context)->known.ledger.vault.request->warn(message);
}

bool mw_capture(const mw_capture_request *request, mw_capture_outcome *outcome, mw_error *error)
{
    *outcome = (mw_capture_outcome){0};
    recorder *r = mw_alloc(1, sizeof *r, error);
    if (!r)
        return false;
    r->known.ledger.vault.request = request;
    r->outcome = outcome;
    r->running = SIZE_MAX;
    const mw_watcher watcher = {will_run, ran, copied, warn, r};
    outcome->has_run =
        (r->known.tracer = mw_tracer_new(error)) &&
        mw_capture_folder_start(request->directory, request->command, request->replaces, error) &&
        mw_watch(request->command, &watcher, &outcome->wait_status, error);
    if (r->has_failed)
        *error = r->failure;
    const bool ok =
        outcome->has_run && !r->has_failed && mw_ledger_save(&r->known.ledger, r->running, outcome, error);
    mw_identifier_release(&r->known);
    mw_tracer_free(r->known.tracer);
    free(r);
    return ok;
}
