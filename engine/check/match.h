/* Finds each access's former self, in a kernel that has been edited. */
#ifndef MEMWALL_ENGINE_CHECK_MATCH_H
#define MEMWALL_ENGINE_CHECK_MATCH_H

#include "engine/check/snapshot.h"

/* For each of `now`'s accesses, one of `before`'s or NULL. Free the list with free(). */
const mw_kept_access **mw_match_accesses(const mw_snapshot *before, const mw_snapshot *now, mw_error *error);

#endif
