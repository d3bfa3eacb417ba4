/* Allocation that reports failure through mw_error. Release with free(). */
#ifndef MEMWALL_BASE_ALLOC_H
#define MEMWALL_BASE_ALLOC_H

#include "base/error.h"

#include <stddef.h>

/* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is counted the same way */
#define MW_COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Zeroed room for `count` items; never NULL on success, even for none. */
void *mw_alloc(size_t count, size_t item_bytes, mw_error *error);

#define MW_HOST_LINE_BYTES 64

/* Zeroed, and aligned to a cache line. For hot data: a large block asks for huge pages. */
void *mw_alloc_lines(size_t bytes, mw_error *error);

/* The same, but not cleared, so that a part which is never used takes no memory. */
void *mw_alloc_untouched(size_t bytes, mw_error *error);

/* Grows the array that `items` points to (pass &array) to hold `count` items. New items are zeroed. */
bool mw_reserve(void *items, size_t *capacity, size_t count, size_t item_bytes, mw_error *error);

/* The same, for one item more than `count`. */
/* NOLINTBEGIN(bugprone-sizeof-expression): an array of pointers grows the same way */
#define mw_grow(array, capacity, count, error) \
    mw_reserve(&(array), &(capacity), (count) + 1, sizeof *(array), error)
/* NOLINTEND(bugprone-sizeof-expression) */

/* A new string, as printf would write it. */
char *mw_format(mw_error *error, const char *format, ...) MW_PRINTF(2, 3);

#endif
