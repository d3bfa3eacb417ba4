/* INI text, as case files and profiles use it, read into a list of entries. */
#ifndef MEMWALL_BASE_INI_FILE_H
#define MEMWALL_BASE_INI_FILE_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char *section; /* lower case */
    char *key;     /* as written */
    char *value;   /* trimmed, without its trailing comment */
    char *comment; /* the trailing comment without its mark, or "" */
    int line;
    int section_line;
    bool quoted; /* the value was in quotes, which are now gone */
} mw_ini_entry;

typedef struct {
    mw_ini_entry *entries;
    size_t count;
    char *description; /* the first comment line, or "" */
} mw_ini;

/* `path` is for messages. A key given twice in one section is an error. */
bool mw_ini_parse(const char *text, const char *path, mw_ini *ini, mw_error *error);
void mw_ini_free(mw_ini *ini);

#endif
