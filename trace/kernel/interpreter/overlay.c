/* An open-addressed table of 8-byte words: 16 bytes for a scattered store, however large the buffer. To
 * find that a word is absent takes many probes, and most loads are of such words. So the table is followed by
 * a Bloom filter of one hash, with eight bits for each entry, in which neighbouring words have neighbouring
 * bits. */
#include "trace/kernel/interpreter/overlay.h"
#include "base/alloc.h"
#include "base/vectorised.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 1024,
    CACHED_CAPACITY = 16384,
    NEIGHBOURS = 4 /* words that share a cache line of the table */
};

static size_t table_bytes(size_t capacity)
{
    return capacity * (sizeof(overlay_entry) + 1);
}

static uint64_t hash_of(uint64_t number)
{
    return number * UINT64_C(0x9e3779b97f4a7c15);
}

/* The filter's bits for a run of 64 words. They are rotated, so that no stride crowds one column. */
static uint64_t *filter_of(const overlay *o, uint64_t index, uint64_t *bit)
{
    const uint64_t hash = hash_of(index / 64);
    *bit = UINT64_C(1) << (index + (hash >> 24)) % 64;
    return (uint64_t *)(o->entries + o->capacity) + (hash >> __builtin_clzll(o->capacity / 8 - 1));
}

static bool may_hold(const overlay *o, uint64_t index)
{
    uint64_t bit;
    const uint64_t *bits = filter_of(o, index, &bit);
    return *bits & bit;
}

static void note_word(const overlay *o, uint64_t index)
{
    uint64_t bit, *bits = filter_of(o, index, &bit);
    *bits |= bit;
}

/* The hash picks a line, and where in it the neighbours start, so that no stride crowds one column. */
static size_t home_of(const overlay *o, uint64_t index)
{
    const uint64_t hash = hash_of(index / NEIGHBOURS);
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
    larger.entries = mw_alloc_lines(table_bytes(larger.capacity), error);
    if (!larger.entries)
        return false;
    for (size_t k = 0; k < o->capacity; k++)
        if (o->entries[k].key) {
            *find(&larger, o->entries[k].key >> 8) = o->entries[k];
            note_word(&larger, o->entries[k].key >> 8);
        }
    free(o->entries);
    *o = larger;
    return true;
}

static void expect(const overlay *o, uint64_t index, size_t probes)
{
    const size_t home = home_of(o, index);
    for (size_t k = 0; k < probes; k++)
        __builtin_prefetch(&o->entries[(home + k * (NEIGHBOURS + 1)) & (o->capacity - 1)]);
}

void mw_overlay_expect(const overlay *o, uint64_t base, const uint64_t *offsets, uint64_t mask, bool stores)
{
    for (; mask && o->capacity > CACHED_CAPACITY; mask &= mask - 1) {
        const uint64_t index = (base + offsets[__builtin_ctzll(mask)]) / 8;
        uint64_t bit;
        __builtin_prefetch(filter_of(o, index, &bit));
        if (stores)
            expect(o, index, 2 * o->count > o->capacity ? 5 : 3);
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
    note_word(o, address / 8);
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

MW_FLATTENED void mw_overlay_load_lanes(const overlay *o, uint64_t base, const uint64_t *offsets,
                                        uint64_t mask, unsigned bytes, uint64_t *values)
{
    uint64_t stored = 0;
    for (; mask && o->count > 0; mask &= mask - 1) {
        const uint64_t address = base + offsets[__builtin_ctzll(mask)];
        stored |= mask & (0 - mask) & (0 - (uint64_t)(may_hold(o, address / 8) | (address % 8 + bytes > 8)));
    }
    for (uint64_t left = stored; left && o->capacity > CACHED_CAPACITY; left &= left - 1)
        expect(o, (base + offsets[__builtin_ctzll(left)]) / 8, 2);
    for (; stored; stored &= stored - 1) {
        const int lane = __builtin_ctzll(stored);
        values[lane] = mw_overlay_load(o, base + offsets[lane], bytes, values[lane]);
    }
}

bool mw_overlay_copy(const overlay *from, overlay *to, mw_error *error)
{
    *to = *from;
    if (from->capacity == 0)
        return true;
    to->entries = mw_alloc_lines(table_bytes(from->capacity), error);
    if (to->entries)
        memcpy(to->entries, from->entries, table_bytes(from->capacity));
    return to->entries;
}

void mw_overlay_clear(overlay *o)
{
    free(o->entries);
    *o = (overlay){0};
}
