/* NVIDIA's machine instructions and launches, as Accel-Sim and NVBit both record them. */
#ifndef MEMWALL_TRACE_FILE_IMPORT_SASS_H
#define MEMWALL_TRACE_FILE_IMPORT_SASS_H

#include "base/id_map.h"
#include "trace/file/import/import.h"
#include "trace/sass_opcode.h"

#define MW_SASS_LANES 32

/* Remembers each name's meaning. A zeroed one is empty, and its windows are unknown. */
typedef struct {
    mw_id_map numbers;
    mw_sass_opcode *opcodes;
    size_t count, capacity;
    uint64_t shared_window, private_window; /* where those spaces lie among generic addresses, or 0 */
} mw_sass_decoder;

/* Valid until the next call. */
const mw_sass_opcode *mw_sass_decode(mw_sass_decoder *decoder, mw_word name, mw_error *error);
void mw_sass_decoder_free(mw_sass_decoder *decoder);

/* Turns a request's listed addresses into those of its true space, and gives the site's kind and width. It
 * refuses an instruction that is not MW_SASS_MEMORY. `width_bytes` is used if the name gives none. */
bool mw_sass_place(const mw_sass_decoder *decoder, const mw_sass_opcode *opcode, mw_word name,
                   uint64_t width_bytes, mw_event *request, mw_site *site, mw_error *error);

/* Checks a CUDA launch's sizes, and gives the number of its blocks and of a block's threads. */
bool mw_cuda_launch_size(const uint64_t grid[3], const uint64_t block[3], uint64_t *groups, unsigned *items,
                         mw_error *error);

/* A number for a block that sorts as the launch order does. `grid` is NULL if it is not known. */
bool mw_cuda_block_number(const uint64_t block[3], const uint64_t *grid, uint64_t *number, mw_error *error);

#endif
