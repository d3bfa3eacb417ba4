/* Shared libraries that are loaded when first needed, so that the rest works without them. */
#ifndef MEMWALL_BASE_LIBRARY_H
#define MEMWALL_BASE_LIBRARY_H

#include "base/error.h"

typedef struct {
    const char *name;
    void *pointer; /* the address of the function pointer to set */
} mw_symbol;

/* Loads the first of `names` that there is, for good. Both lists end with a NULL name. A library that
 * `is_public` acts as if it were linked: LD_PRELOAD, as tools such as Oclgrind use it, can replace its
 * functions. */
bool mw_library_load(const char *const *names, bool is_public, const mw_symbol *symbols, mw_error *error);

/* A static one remembers how loading went. */
typedef struct {
    const mw_symbol *symbols;
    bool is_public;

    bool was_tried;
    mw_error failure;
} mw_library;

/* The same, but only the first call tries, and the rest give its answer. Safe from several threads. */
bool mw_library_load_once(mw_library *library, const char *const *names, mw_error *error);

#endif
