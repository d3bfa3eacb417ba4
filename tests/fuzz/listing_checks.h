/* What every listing promises the schedule, whatever text it was read from. */
#ifndef MEMWALL_TESTS_FUZZ_LISTING_CHECKS_H
#define MEMWALL_TESTS_FUZZ_LISTING_CHECKS_H

#include "tests/fuzz/fuzz.h"
#include "trace/kernel/vendor/listing.h"

static inline void fuzz_check_listing(const mw_listing *listing)
{
    for (size_t k = 0; listing && k < listing->count; k++) {
        const listed_instruction *in = &listing->code[k];
        fuzz_require(in->target < listing->count && in->awaited_far <= k && in->awaited_near <= k);
        fuzz_require(!in->awaited_far || listing->code[in->awaited_far - 1].kind == LISTED_ACCESS);
        fuzz_require(!in->awaited_near || listing->code[in->awaited_near - 1].kind == LISTED_ACCESS);
        fuzz_require(in->kind != LISTED_ACCESS || (in->width_bytes >= 1 && in->width_bytes <= 128));
    }
}

#endif
