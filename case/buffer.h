/* How a buffer's contents are made and stored. */
#ifndef MEMWALL_CASE_BUFFER_H
#define MEMWALL_CASE_BUFFER_H

#include "case/contents.h"
#include "case/expression.h"
#include "case/vector_plan.h"

struct mw_contents {
    mw_scalar scalar;
    uint64_t count; /* of scalars */
    char *origin;   /* for messages: "case.ini:12: links" */

    bool is_struct;    /* then `scalar` only stands in for the fields */
    uint64_t identity; /* a hash of how they are made: with `count`, it finds what was computed from them */

    mw_blob *data; /* the user's data or what the host computed; NULL if the rest computes it */

    mw_program program;
    mw_vector_plan *plan;   /* a quicker form of it, or NULL */
    uint64_t exponent_drop; /* taken from a float's bits: divides by a power of two without needing doubles */
    int64_t *constants;     /* one for each node */
};

/* Gives the contents their program: `expression`, or the default if it is NULL. */
bool mw_contents_compile(mw_contents *contents, const char *expression, mw_scope *scope, uint64_t key,
                         mw_error *error);
void mw_contents_free(mw_contents *contents);

/* mw_contents_gather for contents that have a program. A message does not start with their origin. */
bool mw_contents_compute(const mw_contents *contents, const uint64_t *indices, size_t count, uint64_t *bits,
                         mw_error *error);

/* The number that a scalar's bits stand for. */
mw_number mw_scalar_value(uint64_t bits, mw_scalar scalar);

/* One scalar in each element of a buffer. */
typedef struct {
    mw_contents *contents;
    unsigned offset;
} mw_strand;

/* Gives `contents` their data, computed on the host: an element each `stride` bytes, and zeros between
 * strands. */
bool mw_contents_weave(mw_contents *contents, const mw_strand *strands, size_t strand_count, unsigned stride,
                       mw_store *store, mw_error *error);

/* Gives `contents` the data that their own program computes. */
bool mw_contents_hold(mw_contents *contents, mw_store *store, mw_error *error);

#endif
