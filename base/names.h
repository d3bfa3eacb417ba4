/* Distinct strings, numbered in the order first seen. A zeroed mw_names is empty. */
#ifndef MEMWALL_BASE_NAMES_H
#define MEMWALL_BASE_NAMES_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char **names;
    size_t count, capacity;
    struct json_t *numbers; /* a hash table from name to number */
} mw_names;

/* Adds the name unless it is there. `number` may be NULL. */
bool mw_names_add(mw_names *names, const char *name, size_t *number, mw_error *error);
bool mw_names_find(const mw_names *names, const char *name, size_t *number);
void mw_names_free(mw_names *names);

#endif
