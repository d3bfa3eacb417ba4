/* Joins the shards of one batch into the folder that a single run would have written. */
#ifndef MEMWALL_RESULTS_MERGE_H
#define MEMWALL_RESULTS_MERGE_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *const *shards; /* folders, in any order */
    size_t shard_count;
    const char *directory;
    bool allow_gaps; /* go on although shards are missing or unfinished */
} mw_merge_request;

/* Fails before writing anything if the shards are of different inputs, or have gaps that are not allowed.
 * `gaps` says which are missing or unfinished; its message is "" if none is. */
bool mw_merge(const mw_merge_request *request, mw_error *gaps, mw_error *error);

#endif
