/* Buffers of structs: `{int next, float3 at, uchar flags[4]}[n] of {random(n), {i, 0, 0}, default}`. */
#ifndef MEMWALL_CASE_FIELDS_H
#define MEMWALL_CASE_FIELDS_H

#include "case/buffer.h"

enum { MW_MAX_STRUCT_SCALARS = 1024 };

typedef struct {
    const char *name; /* "" if it has none */
    mw_type type;
    unsigned scalars, offset;
} mw_field;

typedef struct {
    mw_field fields[MW_MAX_STRUCT_SCALARS];
    size_t count;
    unsigned scalars, bytes;
} mw_fields;

/* Lays out "{TYPE [NAME] [[COUNT]], ...}" as OpenCL C does. `text` is cut up, and the names point into it. */
bool mw_fields_parse(mw_fields *fields, char *text, mw_scope *scope, mw_error *error);

/* The type in which messages count the buffer: one of the struct's size if there is one, or else a byte. */
mw_type mw_fields_stand_in(const mw_fields *fields);

/* Gives the contents their data. `values` is what follows `of`, or NULL, and is cut up. */
bool mw_fields_fill(const mw_fields *fields, mw_contents *contents, char *values, mw_scope *scope,
                    uint64_t key, mw_error *error);

#endif
