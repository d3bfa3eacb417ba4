/* The tags of a sectored, set-associative cache that evicts the least recently used line. Lines are told
 * apart by the low 32 bits of their number. */
#ifndef MEMWALL_MODEL_MEMORY_CACHE_H
#define MEMWALL_MODEL_MEMORY_CACHE_H

#include "base/error.h"
#include "model/memory/mapping.h"

#include <stddef.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define MW_MAX_WAYS 16

/* A set is searched with the compiler's vector types, which need no particular processor. */
typedef uint8_t mw_way_bytes __attribute__((vector_size(MW_MAX_WAYS), aligned(1), may_alias));

/* Three lines of the host's cache, of which a load seldom needs the last. */
typedef struct {
    _Alignas(64) uint32_t tags[MW_MAX_WAYS]; /* the line's number plus one; 0 is empty */

    uint8_t ages[MW_MAX_WAYS];       /* in steps of MW_AGE_STEP, plus the mw_source of the latest fill */
    uint8_t valid[MW_MAX_WAYS];      /* a bit for each sector */
    uint16_t fill_tick[MW_MAX_WAYS]; /* until then its data counts as still on the way */

    uint8_t dirty[MW_MAX_WAYS], partial[MW_MAX_WAYS]; /* a bit for each sector */
    uint16_t dirty_ways;                              /* a bit for each that may be */
} mw_cache_set;

enum { MW_AGE_STEP = 16, MW_AGE_BITS = 0xf0 };

typedef struct {
    mw_cache_set *sets; /* NULL if the cache is absent */
    mw_interleave interleave;
    unsigned ways;
    bool has_random_sets; /* then some fill up before others, even under one long array */
    bool may_be_dirty;    /* until then the last part of each set is all zeros */
    uint64_t insertions;
} mw_cache;

/* Less than one set of lines makes an absent cache. */
bool mw_cache_init(mw_cache *cache, double lines, unsigned ways, mw_error *error);

/* Equal caches in one block of memory, which is released with the first. */
bool mw_cache_init_many(mw_cache *caches, size_t count, double lines, unsigned ways, mw_error *error);
void mw_cache_release(mw_cache *cache);
void mw_cache_clear(mw_cache *cache);

/* A line's place. Its set is NULL if it has none. */
typedef struct {
    mw_cache_set *set;
    unsigned way;
    bool missed;
    bool evicted; /* it missed, and did not take an empty place */
} mw_line;

static inline unsigned mw_fill_source(mw_line line)
{
    return line.set->ages[line.way] & ~(unsigned)MW_AGE_BITS;
}

/* The ages are written whole: a later load of them all would wait for a store of one to reach the cache. */
static inline void mw_note_fill(mw_line line, unsigned source, uint16_t tick)
{
    const mw_way_bytes ways = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                       own = (mw_way_bytes)(ways == (uint8_t)line.way) & (MW_AGE_STEP - 1);
    mw_way_bytes *ages = (mw_way_bytes *)line.set->ages;
    *ages = (*ages & ~own) | (own & (uint8_t)source);
    line.set->fill_tick[line.way] = tick;
}

static inline uint32_t mw_tag_of(uint32_t line)
{
    return line == UINT32_MAX ? line : line + 1;
}

/* A bit for each way whose byte is set. */
static inline unsigned mw_marked_ways(mw_way_bytes marks)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)marks);
#else
    const mw_way_bytes bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128},
                       marked = marks & bits;
    uint64_t halves[2];
    memcpy(halves, &marked, sizeof halves);
    const uint64_t sum_of_bytes = 0x0101010101010101U;
    return (unsigned)(halves[0] * sum_of_bytes >> 56 | halves[1] * sum_of_bytes >> 56 << 8);
#endif
}

/* The first of them, or MW_MAX_WAYS. */
static inline unsigned mw_marked_way(mw_way_bytes marks)
{
    return (unsigned)__builtin_ctz(mw_marked_ways(marks) | 1U << MW_MAX_WAYS);
}

/* Among MW_MAX_WAYS tags, which are aligned to 16 bytes. */
static inline unsigned mw_find_tag(const uint32_t *all, uint32_t tag)
{
#ifdef __SSE2__
    const __m128i *tags = (const __m128i *)all, sought = _mm_set1_epi32((int)tag);
    const __m128i low = _mm_packs_epi32(_mm_cmpeq_epi32(tags[0], sought), _mm_cmpeq_epi32(tags[1], sought)),
                  high = _mm_packs_epi32(_mm_cmpeq_epi32(tags[2], sought), _mm_cmpeq_epi32(tags[3], sought));
    return mw_marked_way((mw_way_bytes)_mm_packs_epi16(low, high));
#else
    mw_way_bytes matches;
    for (unsigned way = 0; way < MW_MAX_WAYS; way++)
        matches[way] = all[way] == tag ? UINT8_MAX : 0;
    return mw_marked_way(matches);
#endif
}

/* Finds the line in its set, and makes it the most recent. If absent, it takes the place of the oldest, whose
 * state is left for the caller to clear. The caller counts the insertion too. */
static inline mw_line mw_set_claim(mw_cache_set *set, uint8_t oldest_age, uint32_t number)
{
    const mw_way_bytes bytes = *(const mw_way_bytes *)set->ages, ages = bytes & MW_AGE_BITS;
    const uint32_t tag = mw_tag_of(number);
    mw_line line = {set, mw_find_tag(set->tags, tag), false, false};
    mw_way_bytes own = (mw_way_bytes){0} + oldest_age;
    if (line.way < MW_MAX_WAYS) {
        own = (mw_way_bytes){0} + (uint8_t)(set->ages[line.way] & MW_AGE_BITS);
    } else {
        line.way = mw_marked_way((mw_way_bytes)(ages == own));
        line.missed = true;
        line.evicted = set->tags[line.way] != 0;
        set->tags[line.way] = tag;
    }
    /* Younger lines age by a step (a true comparison is all ones), and this one becomes the youngest. */
    *(mw_way_bytes *)set->ages =
        bytes + ((mw_way_bytes)(ages < own) & MW_AGE_STEP) - ((mw_way_bytes)(ages == own) & own);
    return line;
}

static inline uint8_t mw_oldest_age(const mw_cache *cache)
{
    return (uint8_t)((cache->ways - 1) * MW_AGE_STEP);
}

/* For a line that has just missed. */
static inline void mw_cache_admit(mw_cache *cache, mw_line line)
{
    cache->insertions++;
    line.set->valid[line.way] = 0;
    mw_note_fill(line, 0, 0);
    if (cache->may_be_dirty)
        line.set->dirty[line.way] = line.set->partial[line.way] = 0;
}

/* Both together: a line that was absent has no sector valid. */
static inline mw_line mw_cache_touch_set(mw_cache *cache, uint32_t index, uint32_t number)
{
    const mw_line line = mw_set_claim(&cache->sets[index], mw_oldest_age(cache), number);
    if (line.missed)
        mw_cache_admit(cache, line);
    return line;
}

static inline uint32_t mw_cache_index(const mw_cache *cache, uint32_t line)
{
    return cache->has_random_sets ? mw_random_index(cache->interleave, line)
                                  : mw_index(cache->interleave, line);
}

static inline mw_line mw_cache_touch(mw_cache *cache, uint32_t line)
{
    return mw_cache_touch_set(cache, mw_cache_index(cache, line), line);
}

static inline void mw_cache_make_dirty(mw_cache *cache, mw_line line, unsigned sectors)
{
    cache->may_be_dirty = true;
    line.set->dirty[line.way] |= (uint8_t)sectors;
    line.set->dirty_ways |= (uint16_t)(1U << line.way);
}

/* All lines but the `kept` youngest are completed and written back. */
static inline void mw_set_clean_older(mw_cache_set *set, unsigned kept)
{
    const mw_way_bytes ages = *(const mw_way_bytes *)set->ages / MW_AGE_STEP;
    const unsigned older = set->dirty_ways & mw_marked_ways((mw_way_bytes)(ages >= (uint8_t)kept));
    for (unsigned left = older; left; left &= left - 1) {
        const unsigned way = (unsigned)__builtin_ctz(left);
        set->valid[way] |= set->partial[way];
        set->dirty[way] = set->partial[way] = 0;
    }
    set->dirty_ways ^= (uint16_t)older;
}

/* Takes every line's data to have arrived by this tick. */
void mw_cache_land_fills(mw_cache *cache, uint16_t tick);

/* Finds the line and changes nothing. */
static inline mw_line mw_set_peek(mw_cache_set *set, uint32_t number)
{
    const unsigned way = mw_find_tag(set->tags, mw_tag_of(number));
    return (mw_line){.set = way < MW_MAX_WAYS ? set : NULL, .way = way};
}

static inline mw_line mw_cache_peek(mw_cache *cache, uint32_t line)
{
    return mw_set_peek(&cache->sets[mw_cache_index(cache, line)], line);
}

/* GCC takes a function that only prefetches for one without effects, and drops the calls unless it is inlined
 * first. */
static inline __attribute__((always_inline)) void mw_set_prefetch(const mw_cache_set *set, bool with_dirt)
{
    __builtin_prefetch(set->tags);
    __builtin_prefetch(set->ages);
    if (with_dirt)
        __builtin_prefetch(set->dirty);
}

#endif
