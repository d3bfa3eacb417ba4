/* Runs another program, with no shell between. */
#ifndef MEMWALL_BASE_PROCESS_H
#define MEMWALL_BASE_PROCESS_H

#include "base/error.h"

bool mw_is_on_path(const char *name);

/* Runs argv[0] from PATH in `directory` (NULL: here), and returns what it wrote to stdout. If it fails, the
 * error holds what it wrote to stderr. Safe from several threads. */
char *mw_process_run(const char *const *argv, const char *directory, mw_error *error);

#endif
