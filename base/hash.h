/* Hashes that tell whether something has changed. They are no defence against forgery. */
#ifndef MEMWALL_BASE_HASH_H
#define MEMWALL_BASE_HASH_H

#include "base/text.h"

/* XXH3. */
uint64_t mw_hash_of(uint64_t seed, const void *data, size_t bytes);

/* Each mixes its argument into *hash, which may start as 0. */
void mw_hash_number(uint64_t *hash, uint64_t number);
void mw_hash_bytes(uint64_t *hash, const void *data, size_t bytes);
void mw_hash_text(uint64_t *hash, const char *text);

/* Sixteen hexadecimal digits. */
mw_short_text mw_hash_digits(uint64_t hash);

#endif
