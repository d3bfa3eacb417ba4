#include "case/radix_sort.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

bool mw_sort_keys_new(mw_sort_keys *list, size_t count, bool is_wide, bool has_tags, mw_error *error)
{
    *list = (mw_sort_keys){.keys = mw_alloc_lines(count * (is_wide ? 8 : 4), error),
                           .is_wide = is_wide,
                           .tags = has_tags ? mw_alloc_lines(count * sizeof *list->tags, error) : NULL,
                           .count = count};
    return list->keys && (list->tags || !has_tags);
}

void mw_sort_keys_free(mw_sort_keys *list)
{
    free(list->keys);
    free(list->tags);
}

/* The lists come by value, so that the compiler sees that the stores do not change them. */
static void sort_by_digit(mw_sort_keys from, mw_sort_keys to, unsigned shift)
{
    size_t next[DIGITS + 1] = {0};
    for (size_t k = 0; k < from.count; k++)
        next[(mw_sort_key(&from, k) >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t k = 0; k < from.count; k++) {
        const uint64_t key = mw_sort_key(&from, k);
        const size_t place = next[(key >> shift) % DIGITS]++;
        mw_sort_set_key(&to, place, key);
        if (from.tags && to.tags)
            to.tags[place] = from.tags[k];
    }
}

bool mw_radix_sort(mw_sort_keys *list, mw_error *error)
{
    uint64_t differing = 0;
    for (size_t k = 1; k < list->count; k++)
        differing |= mw_sort_key(list, k) ^ mw_sort_key(list, 0);
    mw_sort_keys spare;
    const bool ok = mw_sort_keys_new(&spare, list->count, list->is_wide, list->tags != NULL, error);
    for (unsigned shift = 0; ok && shift < 64; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        sort_by_digit(*list, spare, shift);
        const mw_sort_keys sorted = spare;
        spare = *list;
        *list = sorted;
    }
    mw_sort_keys_free(&spare);
    return ok;
}
