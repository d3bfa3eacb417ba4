#include "base/shell.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool is_plain(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("-_./,:=+", *at))
            return false;
    return *word != '\0';
}

void mw_write_shell_word(FILE *out, const char *word)
{
    if (is_plain(word)) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\''", out);
        else if (*word == '\r')
            fputs("\r''", out); /* sbatch refuses a script with a DOS line end */
        else
            fputc(*word, out);
    }
    fputc('\'', out);
}
