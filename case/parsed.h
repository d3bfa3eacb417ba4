/* A case as it was read: the text of each key, still to be evaluated at each point. */
#ifndef MEMWALL_CASE_PARSED_H
#define MEMWALL_CASE_PARSED_H

#include "base/ini_file.h"
#include "case/case.h"
#include "case/sweep.h"

enum { MW_MAX_ARGS = 256, MW_MAX_LAUNCHES = 64 };

typedef enum {
    MW_KEY_FORMAT,
    MW_KEY_KERNEL,
    MW_KEY_ENTRY,
    MW_KEY_OPTIONS,
    MW_KEY_GLOBAL,
    MW_KEY_LOCAL,
    MW_KEY_GRID,
    MW_KEY_BLOCK,
    MW_KEY_OFFSET,
    MW_KEY_SHARED,
    MW_KEY_USEFUL_BYTES,
    MW_KEY_OVERREAD,
    MW_KEY_CACHE,
    MW_KEY_SEED,
    MW_KEY_RESTORE,
    MW_KEY_COUNT
} mw_case_key;

/* A [launch NAME] with its [args NAME], or else [case] with [args]. */
typedef struct {
    const char *name; /* "" if it has none */
    int line;
    const mw_ini_entry *keys[MW_KEY_COUNT]; /* its own, or else those of [case]; NULL where neither has one */
    const mw_ini_entry *args[MW_MAX_ARGS];
    size_t arg_count;
} mw_parsed_launch;

struct mw_case {
    char *path, *name, *text;
    mw_ini ini;
    mw_parsed_launch *launches;
    size_t launch_count;
    mw_sweep sweep; /* in a sequence its last parameter is `launch`, which picks one */
    mw_store *store;
};

/* `text` is the case's file, or "" if it has only the edits, which may be NULL. Takes over `store`, which is
 * NULL if it could not be made. */
mw_case *mw_case_make(const char *text, const char *path, mw_store *store, const mw_case_edits *edits,
                      mw_error *error);

/* edits.c */
bool mw_apply_edits(const mw_case_edits *edits, mw_ini *ini, mw_store *store, mw_error *error);

/* sections.c: sorts the entries into the launches and the sweep, and checks that all is there. */
bool mw_read_sections(mw_case *c, mw_error *error);

/* keys.c: works out a launch's keys. `restore` comes last, once all launches have their arguments. */
bool mw_read_keys(const mw_case *c, const mw_parsed_launch *parsed, mw_launch *launch, mw_scope *scope,
                  mw_error *error);
bool mw_read_restore(const mw_case *c, mw_launch *launch, mw_scope *scope, mw_error *error);

/* history.c: adds one line of [history] to the launch's sequence, whose buffers have addresses. Other memory
 * is placed at *spare, which moves on. */
bool mw_read_history_line(char *text, const mw_launch *launch, mw_scope *scope, uint64_t *spare,
                          mw_error *error);

/* pointer.c: the arguments that are neither numbers nor buffers of their own. Each leaves the argument as it
 * is, with a kind of MW_ARG_VALUE and no values, if the text is not of its form. */
bool mw_parse_pointer(mw_arg *arg, const char *text, const mw_launch *launch, mw_scope *scope,
                      mw_error *error);
bool mw_parse_raw(mw_arg *arg, char *text, mw_error *error);

/* Whether the text starts with this name and goes on, if at all, with a sum. */
bool mw_points_into(const char *text, const char *name);

/* Fills in an argument, which has its name and line, from its value. `text` is cut up. */
bool mw_arg_parse(mw_arg *arg, char *text, const mw_launch *launch, mw_scope *scope, mw_error *error);

/* Whether the value is a buffer, local memory or several numbers, rather than one number. */
bool mw_arg_is_compound(const char *text);

#endif
