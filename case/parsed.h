/* A case as it was read: the text of each key, still to be evaluated at each point. */
#ifndef MEMWALL_CASE_PARSED_H
#define MEMWALL_CASE_PARSED_H

#include "base/ini_file.h"
#include "case/case.h"
#include "case/sweep.h"

enum { MW_MAX_ARGS = 256 };

typedef enum {
    MW_KEY_FORMAT,
    MW_KEY_KERNEL,
    MW_KEY_ENTRY,
    MW_KEY_OPTIONS,
    MW_KEY_GLOBAL,
    MW_KEY_LOCAL,
    MW_KEY_GRID,
    MW_KEY_BLOCK,
    MW_KEY_SHARED,
    MW_KEY_USEFUL_BYTES,
    MW_KEY_CACHE,
    MW_KEY_SEED,
    MW_KEY_RESTORE,
    MW_KEY_COUNT
} mw_case_key;

struct mw_case {
    char *path, *name, *text;
    mw_ini ini;
    const mw_ini_entry *keys[MW_KEY_COUNT]; /* NULL where the file has none */
    const mw_ini_entry *args[MW_MAX_ARGS];
    size_t arg_count;
    mw_sweep sweep;
    mw_store *store;
};

/* Takes over `ini` and `store`, even on failure. */
mw_case *mw_case_from_ini(mw_ini *ini, const char *text, const char *path, mw_store *store, mw_error *error);

/* A case whose files are embedded in the program. */
mw_case *mw_case_parse_built_in(const char *text, const char *path, mw_error *error);

/* Fills in an argument, which has its name and line, from its value. `text` is cut up. */
bool mw_arg_parse(mw_arg *arg, char *text, const mw_launch *launch, mw_scope *scope, mw_error *error);

/* Whether the value is a buffer, local memory or several numbers, rather than one number. */
bool mw_arg_is_compound(const char *text);

#endif
