/* How a buffer's contents are made and stored. */
#ifndef MEMWALL_CASE_BUFFER_H
#define MEMWALL_CASE_BUFFER_H

#include "case/contents.h"
#include "case/expression.h"

struct mw_contents {
    mw_scalar scalar;
    uint64_t count; /* of scalars */
    char *origin;   /* for messages: "case.ini:12: links" */

    mw_blob *data; /* the user's data, or NULL if the rest computes it */

    mw_program program;
    uint64_t exponent_drop; /* taken from a float's bits: divides by a power of two without needing doubles */
    int64_t *constants;     /* one for each node */
};

/* Gives the contents their program: `expression`, or the default if it is NULL. */
bool mw_contents_compile(mw_contents *contents, const char *expression, mw_scope *scope, uint64_t key,
                         mw_error *error);
void mw_contents_free(mw_contents *contents);

#endif
