/* The bytes that a kernel has stored to global memory, kept sparsely. All zeros is an empty overlay. */
#ifndef MEMWALL_TRACE_KERNEL_INTERPRETER_OVERLAY_H
#define MEMWALL_TRACE_KERNEL_INTERPRETER_OVERLAY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key; /* the word's address over 8, above a bit for each byte that was stored; 0 if empty */
    uint64_t word;
} overlay_entry;

typedef struct {
    overlay_entry *entries;
    size_t count, capacity;
    uint64_t changes; /* stores that may have changed a value */
} overlay;

/* A hint: the lanes in `mask` are about to load from these addresses, or to store to them. */
void mw_overlay_expect(const overlay *o, uint64_t base, const uint64_t *offsets, uint64_t mask, bool stores);

/* `bytes` is 1 to 8, at any alignment. */
bool mw_overlay_store(overlay *o, uint64_t address, unsigned bytes, uint64_t value, mw_error *error);

/* `original`, with whatever has been stored over it. */
uint64_t mw_overlay_load(const overlay *o, uint64_t address, unsigned bytes, uint64_t original);

/* The same for each lane in `mask`, in place. */
void mw_overlay_load_lanes(const overlay *o, uint64_t base, const uint64_t *offsets, uint64_t mask,
                           unsigned bytes, uint64_t *values);

bool mw_overlay_copy(const overlay *from, overlay *to, mw_error *error);
void mw_overlay_clear(overlay *o);

#endif
