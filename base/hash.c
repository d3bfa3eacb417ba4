#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

uint64_t mw_hash_of(uint64_t seed, const void *data, size_t bytes)
{
    return XXH3_64bits_withSeed(data, bytes, seed);
}

void mw_hash_number(uint64_t *hash, uint64_t number)
{
    mw_hash_bytes(hash, &number, sizeof number);
}

void mw_hash_bytes(uint64_t *hash, const void *data, size_t bytes)
{
    *hash = mw_hash_of(*hash, data, bytes);
}

void mw_hash_text(uint64_t *hash, const char *text)
{
    mw_hash_bytes(hash, text, text ? strlen(text) : 0);
}

mw_short_text mw_hash_digits(uint64_t hash)
{
    mw_short_text digits;
    snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hash);
    return digits;
}
