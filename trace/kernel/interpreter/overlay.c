/* An open-addressed table of 8-byte words: 16 bytes for a scattered store, however large the buffer. */
#include "trace/kernel/interpreter/overlay.h"
#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, NEIGHBOURS = 4 /* words that share a cache line of the table */ };

/* The hash picks a line, and where in it the neighbours start, so that no stride crowds one column. */
static size_t home_of(const overlay *o, uint64_t index)
{
    const uint64_t hash = index / NEIGHBOURS * UINT64_C(0x9e3779b97f4a7c15);
    return (size_t)(hash >> __builtin_clzll(o->capacity - 1)) ^ index % NEIGHBOURS;
}

/* Probing skips to the next line, since the rest of this one is probably taken by neighbours. The step is
 * odd, so it reaches every entry. */
static overlay_entry *find(const overlay *o, uint64_t index)
{
    for (size_t at = home_of(o, index);; at += NEIGHBOURS + 1) {
        overlay_entry *entry = &o->entries[at & (o->capacity - 1)];
        if (entry->key == 0 || entry->key >> 8 == index)
            return entry;
    }
}

static bool grow(overlay *o, mw_error *error)
{
    overlay larger = *o;
    larger.capacity = o->capacity ? 2 * o->capacity : FIRST_CAPACITY;
    larger.entries = mw_alloc_lines(larger.capacity * sizeof(overlay_entry), error);
    if (!larger.entries)
        return false;
    for (size_t k = 0; k < o->capacity; k++)
        if (o->entries[k].key)
            *find(&larger, o->entries[k].key >> 8) = o->entries[k];
    free(o->entries);
    *o = larger;
    return true;
}

void mw_overlay_expect(const overlay *o, uint64_t base, const uint64_t *offsets, uint64_t mask)
{
    for (; mask && o->count > 0; mask &= mask - 1) {
        const size_t home = home_of(o, (base + offsets[__builtin_ctzll(mask)]) / 8);
        __builtin_prefetch(&o->entries[home]);
        __builtin_prefetch(&o->entries[(home + NEIGHBOURS + 1) & (o->capacity - 1)]);
    }
}

/* 0xff in each byte whose bit is set. */
static uint64_t spread_to_bytes(uint64_t bits)
{
    const uint64_t picked = (bits & 0xff) * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
    return ((picked + UINT64_C(0x7f7f7f7f7f7f7f7f)) >> 7 & UINT64_C(0x0101010101010101)) * 0xff;
}

static uint64_t byte_bits(uint64_t address, unsigned bytes)
{
    return ((UINT64_C(1) << bytes) - 1) << address % 8 & 0xff;
}

bool mw_overlay_store(overlay *o, uint64_t address, unsigned bytes, uint64_t value, mw_error *error)
{
    if (4 * o->count >= 3 * o->capacity && !grow(o, error))
        return false;
    overlay_entry *entry = find(o, address / 8);
    const uint64_t stored = byte_bits(address, bytes), mask = spread_to_bytes(stored);
    const overlay_entry old = *entry;
    entry->key |= address / 8 << 8 | stored;
    entry->word = (entry->word & ~mask) | (value << 8 * (address % 8) & mask);
    o->count += old.key == 0;
    o->changes += entry->key != old.key || entry->word != old.word;
    const unsigned room = 8 - (unsigned)(address % 8);
    return bytes <= room || mw_overlay_store(o, address + room, bytes - room, value >> 8 * room, error);
}

uint64_t mw_overlay_load(const overlay *o, uint64_t address, unsigned bytes, uint64_t original)
{
    if (o->count == 0)
        return original;
    const overlay_entry *entry = find(o, address / 8);
    const uint64_t shift = 8 * (address % 8), mask = spread_to_bytes(entry->key & byte_bits(address, bytes));
    const uint64_t value = (original & ~(mask >> shift)) | (entry->word & mask) >> shift;
    const unsigned room = 8 - (unsigned)(address % 8);
    if (bytes <= room)
        return value;
    const uint64_t rest = mw_overlay_load(o, address + room, bytes - room, value >> 8 * room);
    return (value & (UINT64_MAX >> shift)) | rest << 8 * room;
}

bool mw_overlay_copy(const overlay *from, overlay *to, mw_error *error)
{
    *to = *from;
    if (from->capacity == 0)
        return true;
    to->entries = mw_alloc_lines(from->capacity * sizeof(overlay_entry), error);
    if (to->entries)
        memcpy(to->entries, from->entries, from->capacity * sizeof *to->entries);
    return to->entries;
}

void mw_overlay_clear(overlay *o)
{
    free(o->entries);
    *o = (overlay){0};
}
