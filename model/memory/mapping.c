#include "model/memory/mapping.h"

#include "base/vectorised.h"

#define COUNTS_2(n) (n), (n) + 1, (n) + 1, (n) + 2
#define COUNTS_4(n) COUNTS_2(n), COUNTS_2((n) + 1), COUNTS_2((n) + 1), COUNTS_2((n) + 2)
#define COUNTS_6(n) COUNTS_4(n), COUNTS_4((n) + 1), COUNTS_4((n) + 1), COUNTS_4((n) + 2)
const uint8_t mw_bits_in_byte[256] = {COUNTS_6(0), COUNTS_6(1), COUNTS_6(1), COUNTS_6(2)};

/* mw_index, with its wide product in two halves. */
MW_VECTORISED void mw_index_many(mw_interleave interleave, const uint64_t *restrict addresses, unsigned shift,
                                 size_t count, uint32_t *restrict out)
{
    const uint32_t high = (uint32_t)(interleave.reciprocal >> 32), low = (uint32_t)interleave.reciprocal;
    for (size_t k = 0; k < count; k++) {
        const uint32_t item = (uint32_t)(addresses[k] >> shift);
        const uint64_t stripe = (mw_low_product(item, high) + (mw_low_product(item, low) >> 32)) >> 31;
        out[k] = mw_index_in_stripe(interleave, item, (uint32_t)stripe);
    }
}
