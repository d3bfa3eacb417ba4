/* How addresses are dealt out to sets, slices, channels and banks. */
#ifndef MEMWALL_MODEL_MEMORY_MAPPING_H
#define MEMWALL_MODEL_MEMORY_MAPPING_H

#include <stddef.h>
#include <stdint.h>

static inline unsigned mw_log2(double power_of_two)
{
    return (unsigned)__builtin_ctzll((uint64_t)power_of_two);
}

/* A table, since the compiler may not assume an instruction that counts bits. */
extern const uint8_t mw_bits_in_byte[256];

static inline unsigned mw_sector_count(unsigned sector_mask)
{
    return mw_bits_in_byte[(uint8_t)sector_mask];
}

static inline unsigned mw_lane_count(uint64_t mask)
{
    mask -= mask >> 1 & 0x5555555555555555U;
    mask = (mask & 0x3333333333333333U) + (mask >> 2 & 0x3333333333333333U);
    return (unsigned)(((mask + (mask >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

static inline uint32_t mw_scramble(uint32_t value)
{
    value *= 0x9e3779b1U;
    return (value ^ value >> 15) * 0x85ebca6bU;
}

/* Items are interleaved over `count` sets, slices, channels or banks, which need not be a power of two. */
typedef struct {
    uint32_t count;
    uint64_t reciprocal; /* just over 2^63 / count: division is too slow for this path */
} mw_interleave;

static inline mw_interleave mw_interleave_of(uint32_t count)
{
    return (mw_interleave){count, (UINT64_C(1) << 63) / count + 1};
}

/* A stripe is `count` consecutive items, one for each index. This is the stripe that an item falls in. */
static inline uint32_t mw_stripe(mw_interleave interleave, uint32_t item)
{
    return (uint32_t)(__extension__(unsigned __int128)((uint64_t)item << 1) * interleave.reciprocal >> 64);
}

/* Vendors do not publish their hashes, but all aim at two things, and so does this one: neighbouring items go
 * to different indices, evenly, and no stride favours one index. Each stripe starts at a pseudo-random index.
 */
static inline uint32_t mw_index_in_stripe(mw_interleave interleave, uint32_t item, uint32_t stripe)
{
    const uint32_t index =
        item - stripe * interleave.count + (uint32_t)((uint64_t)mw_scramble(stripe) * interleave.count >> 32);
    return index < interleave.count ? index : index - interleave.count;
}

static inline uint32_t mw_index(mw_interleave interleave, uint32_t item)
{
    return mw_index_in_stripe(interleave, item, mw_stripe(interleave, item));
}

/* As if each item drew its index by lot. */
static inline uint32_t mw_random_index(mw_interleave interleave, uint32_t item)
{
    const uint32_t lot = mw_scramble(item);
    return (uint32_t)((uint64_t)mw_scramble(lot ^ lot >> 13) * interleave.count >> 32);
}

void mw_index_many(mw_interleave interleave, const uint64_t *restrict addresses, unsigned shift, size_t count,
                   uint32_t *restrict out);

/* Vector code pays only for this many items. */
enum { MW_VECTOR_WORTH = 8 };

/* The index of each `addresses[k] >> shift`. */
static inline void mw_index_all(mw_interleave interleave, const uint64_t *addresses, unsigned shift,
                                size_t count, uint32_t *out)
{
    if (count >= MW_VECTOR_WORTH)
        mw_index_many(interleave, addresses, shift, count, out);
    else
        for (size_t k = 0; k < count; k++)
            out[k] = mw_index(interleave, (uint32_t)(addresses[k] >> shift));
}

/* Widens a mask of sectors to whole aligned blocks of `block` sectors, a power of two. */
static inline unsigned mw_whole_blocks(unsigned sector_mask, unsigned block)
{
    if (block >= 2)
        sector_mask |= (sector_mask & 0x55) << 1 | (sector_mask & 0xaa) >> 1;
    if (block >= 4)
        sector_mask |= (sector_mask & 0x33) << 2 | (sector_mask & 0xcc) >> 2;
    if (block >= 8)
        sector_mask |= (sector_mask & 0x0f) << 4 | (sector_mask & 0xf0) >> 4;
    return sector_mask;
}

#endif
