/* The parameters at one point of a sweep: what the names in an expression mean. */
#ifndef MEMWALL_CASE_SCOPE_H
#define MEMWALL_CASE_SCOPE_H

#include "base/number.h"
#include "case/data/store.h"
#include "case/launch.h"

typedef struct {
    const char *name;
    int line;   /* 0 if it was set on the command line */
    char *text; /* NULL until it has been worked out */
    mw_number number;
    char *problem; /* for a word, why it is no number; otherwise NULL */
    bool varies;   /* from point to point */
} mw_variable;

typedef struct {
    mw_variable *variables;
    size_t count;
    mw_store *store;
    const mw_launch *launch; /* whose buffers may be read; NULL where none may */

    /* Left by the expressions that were evaluated: */
    bool used_varying;
    bool met_unknown_name;
    const mw_variable *to_blame; /* the word that stood where a number was needed */
} mw_scope;

/* NULL if there is no such parameter. */
const mw_variable *mw_scope_find(const mw_scope *scope, const char *name, size_t length);

/* Like mw_scope_find, but it must have its value by now. */
const mw_variable *mw_scope_use(mw_scope *scope, const char *name, size_t length, mw_error *error);

/* The contents of an earlier buffer of numbers. */
const mw_contents *mw_scope_buffer(const mw_scope *scope, const char *name, mw_error *error);

/* mw_type_parse, with a message. */
bool mw_scope_type(const mw_scope *scope, const char *name, mw_type *type, mw_error *error);

/* A copy of `text` with each ${name} replaced. */
char *mw_scope_paste(mw_scope *scope, const char *text, mw_error *error);

void mw_scope_free(mw_scope *scope);

#endif
