/* Delimited text as records of fields. libcsv does the splitting, for every reader of CSV. */
#ifndef MEMWALL_BASE_RECORD_H
#define MEMWALL_BASE_RECORD_H

#include "base/error.h"

#include <csv.h>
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
    size_t text_bytes, text_capacity, start_capacity;
    struct csv_parser parser;
    bool is_lenient, out_of_memory;
} mw_record;

/* Goes to the start of `text`, keeping the buffers. The record must have been zeroed once. */
void mw_record_rewind(mw_record *record, const char *text, long line, char separator);

/* Reads on to the next record that is neither empty nor a comment. At the end, `filled` is 0. */
bool mw_record_next(mw_record *record, mw_error *error);

/* Splits one line of a stream, which may be a comment or a title, so that no quote is an error.
 * No-break spaces are trimmed too, whether as UTF-8 or as Latin-1. */
bool mw_record_split(mw_record *record, const char *line, size_t length, char separator, mw_error *error);

/* "" beyond the last field. */
const char *mw_record_field(const mw_record *record, size_t index);

/* The field with this name, spelt exactly or else loosely; record->count if there is none. */
size_t mw_record_find(const mw_record *record, const char *name);
void mw_record_free(mw_record *record);

#endif
