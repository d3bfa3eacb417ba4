/* What the name of an NVIDIA machine instruction says about it. Accel-Sim and NVBit both record these. */
#ifndef MEMWALL_TRACE_FILE_IMPORT_SASS_H
#define MEMWALL_TRACE_FILE_IMPORT_SASS_H

#include "base/id_map.h"
#include "trace/file/import/import.h"

#define MW_SASS_LANES 32

typedef enum {
    MW_SASS_OTHER,
    MW_SASS_MEMORY,
    MW_SASS_NO_DATA, /* has an address, but moves nothing worth modelling: cache control, mbarriers */
    MW_SASS_BARRIER,
    MW_SASS_WAIT_FOR_COPIES,
    MW_SASS_EXIT
} mw_sass_role;

typedef struct {
    mw_sass_role role;
    mw_pipe pipe; /* MW_PIPE_ISSUE if it needs no narrower unit */
    mw_access access;
    mw_space space;
    bool is_generic; /* the address decides its space */
    bool is_copy;    /* global to shared, with no register */
    bool returns_value;
    bool bypasses_l1;
    unsigned width_bytes; /* 0 if the name does not say */
    uint32_t lanes;       /* those whose address counts */
    uint64_t id;          /* a hash of the name */
} mw_sass_opcode;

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
