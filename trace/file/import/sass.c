#include "trace/file/import/sass.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { WINDOW_BYTES = 1 << 24, MOST_OPCODES = 1 << 16, MOST_BLOCK_THREADS = 1024 };

static const uint64_t largest_grid[3] = {INT32_MAX, UINT16_MAX, UINT16_MAX};

const mw_sass_opcode *mw_sass_decode(mw_sass_decoder *decoder, mw_word name, mw_error *error)
{
    const uint64_t id = XXH3_64bits_withSeed(name.text, name.length, 0),
                   number = mw_id_map_get(&decoder->numbers, id);
    if (number)
        return &decoder->opcodes[number - 1];
    if (!name.length || *name.text < 'A' || *name.text > 'Z' || decoder->count == MOST_OPCODES)
        return mw_fail_null(error, "expected an opcode, not '%.*s'", MW_SHOW_WORD(name));
    if (!mw_grow(decoder->opcodes, decoder->capacity, decoder->count, error) ||
        !mw_id_map_put(&decoder->numbers, id, decoder->count + 1, error))
        return NULL;
    mw_sass_opcode *opcode = &decoder->opcodes[decoder->count++];
    *opcode = mw_sass_classify(name.text, name.length);
    opcode->id = id;
    return opcode;
}

void mw_sass_decoder_free(mw_sass_decoder *decoder)
{
    mw_id_map_free(&decoder->numbers);
    free(decoder->opcodes);
}

static bool is_in_window(uint64_t address, uint64_t window)
{
    return window && address - window < WINDOW_BYTES;
}

static mw_space space_of(const mw_sass_decoder *decoder, const mw_sass_opcode *opcode, uint64_t address)
{
    if ((opcode->is_generic || opcode->is_copy) && is_in_window(address, decoder->shared_window))
        return MW_LOCAL;
    if (opcode->is_generic && is_in_window(address, decoder->private_window))
        return MW_PRIVATE;
    /* The tools may record a copy twice: once with its shared address, and once with its global one. */
    return opcode->is_copy && address < WINDOW_BYTES ? MW_LOCAL : opcode->space;
}

bool mw_sass_place(const mw_sass_decoder *decoder, const mw_sass_opcode *opcode, mw_word name,
                   uint64_t width_bytes, mw_event *request, mw_site *site, mw_error *error)
{
    if (opcode->role != MW_SASS_MEMORY)
        return mw_fail(error, "the memory instruction %.*s is not supported", MW_SHOW_WORD(name));
    width_bytes = opcode->width_bytes ? opcode->width_bytes : width_bytes;
    if (width_bytes > 128)
        return mw_fail(error, "a lane accesses at most 128 bytes, not %" PRIu64, width_bytes);
    const mw_space space = space_of(decoder, opcode, request->address[__builtin_ctzll(request->mask)]);
    const bool fills_shared = opcode->is_copy && space == MW_LOCAL;
    *site = (mw_site){.access = fills_shared ? MW_STORE : opcode->access,
                      .space = space,
                      .width_bytes = (unsigned)width_bytes,
                      .result_used = opcode->returns_value && !fills_shared,
                      .bypasses_l1 = opcode->bypasses_l1 && opcode->access == MW_LOAD && space == MW_GLOBAL};
    if (space == MW_LOCAL || space == MW_PRIVATE) /* the windows are aligned to their size */
        for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1)
            request->address[__builtin_ctzll(lanes)] %= WINDOW_BYTES;
    mw_request_find_stride(request);
    return true;
}

bool mw_cuda_launch_size(const uint64_t grid[3], const uint64_t block[3], uint64_t *groups, unsigned *items,
                         mw_error *error)
{
    bool block_fits = true;
    for (unsigned k = 0; k < 3; k++) {
        if (!grid[k] || grid[k] > largest_grid[k])
            return mw_fail(error, "no CUDA grid has a side of %" PRIu64, grid[k]);
        block_fits &= block[k] && block[k] <= MOST_BLOCK_THREADS;
    }
    if (!block_fits || block[0] * block[1] * block[2] > MOST_BLOCK_THREADS)
        return mw_fail(error, "a thread block has 1 to %d threads", MOST_BLOCK_THREADS);
    *groups = grid[0] * grid[1] * grid[2];
    *items = (unsigned)(block[0] * block[1] * block[2]);
    return true;
}

bool mw_cuda_block_number(const uint64_t block[3], const uint64_t *grid, uint64_t *number, mw_error *error)
{
    grid = grid ? grid : largest_grid;
    if (block[0] >= grid[0] || block[1] >= grid[1] || block[2] >= grid[2])
        return mw_fail(error, "thread block %" PRIu64 ",%" PRIu64 ",%" PRIu64 " is outside the grid",
                       block[0], block[1], block[2]);
    *number = (block[2] * grid[1] + block[1]) * grid[0] + block[0];
    return true;
}
