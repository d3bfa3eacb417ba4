/* The files that a compilation depended on, from the rule that the host's preprocessor writes for make. */
#ifndef MEMWALL_CUDA_DEPENDENCIES_H
#define MEMWALL_CUDA_DEPENDENCIES_H

#include "base/names.h"

/* Adds each header to `watched`, with the places in `folders` where a new file could shadow it. Fails if the
 * rule is not for /dev/stdin, or names a header that is not there. The rule is cut up. */
bool mw_watch_dependencies(char *rule, const mw_names *folders, mw_names *watched, mw_error *error);

#endif
