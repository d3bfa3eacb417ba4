/* Text for a POSIX shell. */
#ifndef MEMWALL_BASE_SHELL_H
#define MEMWALL_BASE_SHELL_H

#include <stdio.h>

/* Quoted if need be, so that the shell reads it back as exactly this one word. */
void mw_write_shell_word(FILE *out, const char *word);

/* Cuts the next word out of *text, in place; NULL at its end. Double quotes group and are dropped. */
char *mw_next_word(char **text);

#endif
