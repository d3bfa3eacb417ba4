/* Replays a [history]: kernels of the harness's own touch what the program's earlier launches and copies did.
 */
#include "measure/back_end.h"

#include <math.h>

/* A step's footprints advance side by side, by about this much in all, and in at most this many slices. */
static const double slice_bytes = 8 << 20, most_slices = 16;

/* Only the end of a longer step can still be in any cache. */
static const double longest_step_bytes = 512 << 20;

typedef struct {
    mw_context *context;
    const mw_launch *launch;
    mw_buffer *const *buffers;
    const mw_buffer *other;
    uint64_t other_sector; /* the next to use; they go round */
} replay;

static bool touch(const replay *r, const mw_footprint *footprint, const mw_buffer *buffer, uint64_t first,
                  uint64_t count, mw_error *error)
{
    const uint64_t room = buffer->bytes / MW_TOUCHED_SECTOR_BYTES,
                   end = first + count < room ? first + count : room;
    mw_touch_step *step = r->context->back_end->touch;
    return first >= end || buffer->is_constant ||
           (((!footprint->is_read && footprint->is_written) ||
             step(r->context, buffer, first, end, false, error)) &&
            (!footprint->is_written || step(r->context, buffer, first, end, true, error)));
}

/* A sparse footprint is replayed as a dense one with as many bytes, and an upload as a read. */
static bool advance(replay *r, const mw_footprint *footprint, double from, double to, mw_error *error)
{
    const double sectors = (double)(footprint->high - footprint->low) / MW_TOUCHED_SECTOR_BYTES;
    const uint64_t skipped = (uint64_t)(sectors * (footprint->order == MW_BACKWARDS ? 1 - to : from)),
                   count = (uint64_t)ceil(sectors * (to - from) * footprint->density);
    for (size_t k = 0; k < r->launch->arg_count; k++) {
        const mw_arg *buffer = mw_owner_of(&r->launch->args[k]);
        const uint64_t offset = footprint->low - buffer->address;
        if (buffer->kind == MW_ARG_BUFFER && offset < buffer->bytes)
            return touch(r, footprint, r->buffers[k], offset / MW_TOUCHED_SECTOR_BYTES + skipped, count,
                         error);
    }
    const uint64_t first =
        (r->other_sector + count) * MW_TOUCHED_SECTOR_BYTES > r->other->bytes ? 0 : r->other_sector;
    r->other_sector = first + count;
    return touch(r, footprint, r->other, first, count, error);
}

bool mw_replay_history(mw_context *context, const mw_launch *launch, mw_buffer *const *buffers,
                       const mw_buffer *other, mw_error *error)
{
    const mw_footprints *history = &launch->sequence->history;
    replay r = {context, launch, buffers, other, 0};
    for (size_t first = 0, end; first < history->count; first = end) {
        double bytes;
        end = mw_step_end(history, first, &bytes);
        const double share = fmin(longest_step_bytes / bytes, 1);
        const unsigned slices = (unsigned)fmin(ceil(bytes / slice_bytes), most_slices);
        for (unsigned slice = slices; slice > 0; slice--)
            for (size_t k = first; k < end; k++)
                if (!advance(&r, &history->items[k], 1 - share * slice / slices,
                             1 - share * (slice - 1) / slices, error))
                    return false;
    }
    return true;
}
