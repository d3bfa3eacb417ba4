/* The [params] section: lists and ranges, and those of their combinations that meet the [constraints]. */
#ifndef MEMWALL_CASE_SWEEP_H
#define MEMWALL_CASE_SWEEP_H

#include "case/range.h"
#include "case/scope.h"

enum { MW_MAX_PARAMS = 256 };

/* One item of a list: a value, or a range of integers. */
typedef struct {
    char *text; /* the value, or the range's first */
    bool quoted, is_range;
    mw_value_range range; /* its count is 1 for a value */
} mw_sweep_item;

typedef struct {
    const char *name;
    int line;      /* 0 if it was set on the command line */
    char *storage; /* the items point into it */
    mw_sweep_item *items;
    size_t item_count;
    size_t count; /* of values */
    bool is_list, swept_in_file;
    bool holds_words; /* even one that is another parameter's name */
} mw_sweep_param;

typedef struct {
    char *expression;
    int line; /* 0 if it was given on the command line */
    size_t left_out;
} mw_constraint;

typedef struct {
    const char *path; /* for messages */
    mw_store *store;
    mw_sweep_param *params;
    size_t count;
    mw_constraint *constraints;
    size_t constraint_count, constraint_capacity;

    size_t combination_count, point_count;
    size_t *kept; /* each point's combination; NULL if there is no constraint */
} mw_sweep;

void mw_sweep_free(mw_sweep *sweep);

bool mw_sweep_constrain(mw_sweep *sweep, const char *expression, int line, mw_error *error);

/* Splits `text` into the items of a parameter that has none yet. */
bool mw_sweep_param_parse(mw_sweep_param *param, const char *text, bool quoted, mw_error *error);
void mw_sweep_param_free(mw_sweep_param *param);

/* Works out the ranges and counts the points. Call it after any change. */
bool mw_sweep_plan(mw_sweep *sweep, mw_error *error);

/* Evaluates every parameter. The caller frees the scope, even after a failure. */
bool mw_sweep_point(const mw_sweep *sweep, size_t point, mw_scope *scope, mw_error *error);

/* Evaluates only what it can: a swept value that fails is given as it was typed. */
char *mw_sweep_label(const mw_sweep *sweep, size_t point, mw_error *error);

/* Puts the place of a failed evaluation before its message: `line` and `key`, unless a parameter is to blame.
 */
void mw_sweep_locate(const mw_sweep *sweep, const mw_scope *scope, int line, const char *key,
                     mw_error *error);

#endif
