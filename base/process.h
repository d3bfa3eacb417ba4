/* Runs another program, with no shell between. */
#ifndef MEMWALL_BASE_PROCESS_H
#define MEMWALL_BASE_PROCESS_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *const *argv; /* argv[0] is looked for on PATH */
    const char *directory;   /* or NULL */
    const char *variable;    /* "NAME=VALUE", to add to its environment; or NULL */
    const char *input;       /* or NULL */
    /* It is killed after working for this long, or after idling for as long. Waiting for a busy machine's
     * processors is neither. 0 is no limit. */
    int patience_seconds;

    /* Set by running it. */
    enum { MW_NOT_STARTED, MW_EXITED, MW_KILLED, MW_TOO_SLOW } end;
    int exit_status;
    size_t output_bytes;
    mw_error messages; /* the start of what it wrote to stderr */
} mw_process;

/* Returns what it wrote to stdout, if it exits with 0. Safe from several threads. */
char *mw_process_run(mw_process *process, mw_error *error);

/* Of this process's variable. NULL if it is unset or empty. */
const char *mw_environment_value(const char *name);

#endif
