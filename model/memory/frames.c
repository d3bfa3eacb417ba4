#include "model/memory/frames.h"

/* The most that a work-item can have. A recording's offsets may count down from the top of a larger window.
 */
enum { ITEM_LIMIT_BYTES = 512 << 10 };

/* Frames start on a line, and on a row of the L1's tag banks. */
enum { ITEM_ALIGNMENT_BYTES = 16 };

uint64_t mw_warp_frame_bytes(const mw_workload *workload)
{
    const bool is_known = workload->private_bytes > 0 && workload->private_bytes < ITEM_LIMIT_BYTES;
    const uint64_t item_bytes = is_known ? workload->private_bytes : ITEM_LIMIT_BYTES;
    return (item_bytes + ITEM_ALIGNMENT_BYTES - 1) / ITEM_ALIGNMENT_BYTES * ITEM_ALIGNMENT_BYTES *
           workload->warp_lanes;
}

static uint64_t place_of(uint64_t offset, unsigned lane, unsigned lanes)
{
    const uint64_t word = offset % ITEM_LIMIT_BYTES / MW_FRAME_WORD_BYTES;
    return (word * lanes + lane) * MW_FRAME_WORD_BYTES + offset % MW_FRAME_WORD_BYTES;
}

void mw_locate_in_frame(const mw_workload *workload, size_t frame, const mw_event *request,
                        unsigned skipped_bytes, mw_event *word)
{
    /* Caches compare only an address's low bits, so the frames go downwards, and the buffers upwards. */
    const uint64_t base = 2 * MW_ADDRESS_LIMIT - (frame + 1) * mw_warp_frame_bytes(workload);
    word->site = request->site;
    word->mask = request->mask;
    word->is_affine = request->is_affine && request->stride == 0;
    word->stride = MW_FRAME_WORD_BYTES;
    for (uint64_t left = word->is_affine ? 1 : request->mask; left; left &= left - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(left);
        word->address[lane] =
            base + place_of(mw_lane_address(request, lane) + skipped_bytes, lane, workload->warp_lanes);
    }
}
