/* What compilers have made, kept on disk for all of this user's processes. Any trouble with the cache only
 * costs time. */
#ifndef MEMWALL_BASE_CACHE_H
#define MEMWALL_BASE_CACHE_H

#include "base/cache_key.h"
#include "base/names.h"

typedef struct {
    char *data; /* from malloc, with a NUL after it */
    size_t bytes;
    bool is_fleeting; /* another try might give something else, so it is not kept */
    mw_names watched; /* inputs that only the making revealed: it serves until one changes, comes or goes */
} mw_product;

/* Makes the text its data. False for NULL. */
bool mw_product_take_text(mw_product *product, char *text);

typedef struct {
    const char *name;
    /* Adds all that decides the product, besides memwall's own build. */
    void (*describe)(const void *job, mw_cache_key *key);
    /* A failure is never kept. */
    bool (*make)(void *job, mw_product *product, mw_error *error);
} mw_recipe;

/* The product's data, from the cache or newly made. Threads and processes that want the same one wait for
 * the first. `bytes` may be NULL. */
char *mw_cached(const mw_recipe *recipe, void *job, size_t *bytes, mw_error *error);

#endif
