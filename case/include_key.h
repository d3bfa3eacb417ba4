/* The part of a cache's key that covers a source's headers, in any language. */
#ifndef MEMWALL_CASE_INCLUDE_KEY_H
#define MEMWALL_CASE_INCLUDE_KEY_H

#include "base/cache_key.h"
#include "base/names.h"

/* Adds the text, and every file that it could include from the folders, in whatever order they are searched.
 * The key is unsure if a macro names a header, or if the date or the time is used. */
void mw_key_source(mw_cache_key *key, const char *text, const mw_names *folders);

/* Adds the folders in an environment variable such as CPATH. */
bool mw_add_search_path(mw_names *folders, const char *variable, mw_error *error);

#endif
