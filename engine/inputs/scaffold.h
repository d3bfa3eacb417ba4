/* Guesses a case file from a kernel's signature. */
#ifndef MEMWALL_ENGINE_INPUTS_SCAFFOLD_H
#define MEMWALL_ENGINE_INPUTS_SCAFFOLD_H

#include "trace/kernel/signature.h"

#include <stdio.h>

typedef struct {
    const mw_signature *kernel;
    const char *source;
    const char *kernel_path; /* from the folder of the case file */
    const char *options;     /* or "" */
} mw_scaffold;

/* Each guess gets a comment that starts with this. */
#define MW_GUESS_MARK "# check: "

bool mw_scaffold_write(const mw_scaffold *scaffold, FILE *out, mw_error *error);

#endif
