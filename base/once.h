/* Results that are worked out once, and kept as long as the process. */
#ifndef MEMWALL_BASE_ONCE_H
#define MEMWALL_BASE_ONCE_H

#include "base/error.h"

#include <stdint.h>

/* A zeroed one is empty. */
typedef struct {
    struct mw_once_result *first;
} mw_once_table;

/* The result for `key`, which only the first caller makes. A failure is kept too. Safe from several threads,
 * and one key does not wait for another. */
const void *mw_once(mw_once_table *table, uint64_t key, void *(*make)(const void *context, mw_error *error),
                    const void *context, mw_error *error);

#endif
