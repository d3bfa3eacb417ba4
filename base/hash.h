/* XXH3 hashes, which tell whether something has changed. They are no defence against forgery. */
#ifndef MEMWALL_BASE_HASH_H
#define MEMWALL_BASE_HASH_H

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Each mixes its argument into *hash, which may start as 0. */
static inline void mw_hash_bytes(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = XXH3_64bits_withSeed(data, bytes, *hash);
}

static inline void mw_hash_number(uint64_t *hash, uint64_t number)
{
    mw_hash_bytes(hash, &number, sizeof number);
}

static inline void mw_hash_text(uint64_t *hash, const char *text)
{
    mw_hash_bytes(hash, text, text ? strlen(text) : 0);
}

static inline mw_short_text mw_hash_digits(uint64_t hash)
{
    mw_short_text digits;
    snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hash);
    return digits;
}

#endif
