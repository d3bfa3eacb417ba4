/* Splits delimited text into records and fields, with quotes as RFC 4180 has them. */
#ifndef MEMWALL_BASE_TABLE_RECORD_H
#define MEMWALL_BASE_TABLE_RECORD_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *next; /* where the next record starts */
    long next_line;
    char separator; /* a space stands for any run of blanks */

    long line; /* where this record starts */
    size_t count;
    size_t filled; /* the count without empty fields at the end */

    char *text; /* the fields, each with a NUL after it */
    size_t *starts;
    size_t text_capacity, start_capacity;
} mw_record;

/* Goes to the start of `text`, keeping the buffers. The record must have been zeroed once. */
void mw_record_rewind(mw_record *record, const char *text, long line, char separator);

/* Reads on to the next record that is neither empty nor a comment. At the end, `filled` is 0. */
bool mw_record_next(mw_record *record, mw_error *error);

/* "" beyond the last field. */
const char *mw_record_field(const mw_record *record, size_t index);

/* The field with this name, spelt exactly or else loosely; record->count if there is none. */
size_t mw_record_find(const mw_record *record, const char *name);
void mw_record_free(mw_record *record);

#endif
