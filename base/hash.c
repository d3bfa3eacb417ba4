#include "base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A step of SplitMix64 (Steele, Lea and Flood, 2014), in which every bit changes half of the result. */
void mw_hash_number(uint64_t *hash, uint64_t number)
{
    uint64_t mixed = (*hash ^ number) + 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    *hash = mixed ^ mixed >> 31;
}

void mw_hash_bytes(uint64_t *hash, const void *data, size_t bytes)
{
    uint64_t word = 0;
    size_t at = 0;
    for (; bytes - at >= sizeof word; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        mw_hash_number(hash, word);
    }
    for (; at < bytes; at++)
        mw_hash_number(hash, ((const unsigned char *)data)[at]);
    mw_hash_number(hash, bytes);
}

void mw_hash_text(uint64_t *hash, const char *text)
{
    mw_hash_bytes(hash, text, text ? strlen(text) : 0);
}

bool mw_hash_file(uint64_t *hash, const char *path, mw_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return mw_fail_at(error, path, 0, "%s", strerror(errno));
    char block[1 << 16];
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, file)) > 0;)
        mw_hash_bytes(hash, block, bytes);
    const bool ok = !ferror(file) || mw_fail_at(error, path, 0, "%s", strerror(errno));
    fclose(file);
    return ok;
}

mw_short_text mw_hash_digits(uint64_t hash)
{
    mw_short_text digits;
    snprintf(digits.text, sizeof digits.text, "%016" PRIx64, hash);
    return digits;
}
