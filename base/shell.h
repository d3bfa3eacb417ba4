/* Text for a POSIX shell. */
#ifndef MEMWALL_BASE_SHELL_H
#define MEMWALL_BASE_SHELL_H

#include <stdio.h>

/* Quoted if need be, so that the shell reads it back as exactly this one word. */
void mw_write_shell_word(FILE *out, const char *word);

#endif
