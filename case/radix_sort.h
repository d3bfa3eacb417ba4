/* A stable sort of unsigned integers, in linear time. */
#ifndef MEMWALL_CASE_RADIX_SORT_H
#define MEMWALL_CASE_RADIX_SORT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *keys; /* uint64_t if they are wide, or else uint32_t */
    bool is_wide;
    uint32_t *tags; /* each moves with its key; may be NULL */
    size_t count;
} mw_sort_keys;

static inline uint64_t mw_sort_key(const mw_sort_keys *list, size_t k)
{
    return list->is_wide ? ((const uint64_t *)list->keys)[k] : ((const uint32_t *)list->keys)[k];
}

static inline void mw_sort_set_key(const mw_sort_keys *list, size_t k, uint64_t key)
{
    if (list->is_wide)
        ((uint64_t *)list->keys)[k] = key;
    else
        ((uint32_t *)list->keys)[k] = (uint32_t)key;
}

/* Free the list even after a failure. */
bool mw_sort_keys_new(mw_sort_keys *list, size_t count, bool is_wide, bool has_tags, mw_error *error);
void mw_sort_keys_free(mw_sort_keys *list);

/* May replace the list's arrays. */
bool mw_radix_sort(mw_sort_keys *list, mw_error *error);

#endif
