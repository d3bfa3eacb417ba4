/* A text that is written through stdio, and then taken as a string or saved in one step. */
#ifndef MEMWALL_BASE_DOCUMENT_H
#define MEMWALL_BASE_DOCUMENT_H

#include "base/table.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    char *text;
    size_t bytes;
} mw_document;

/* The document must stay where it is until one of the next three calls releases it. */
bool mw_document_open(mw_document *document, mw_error *error);
bool mw_document_save(mw_document *document, const char *directory, const char *name, mw_error *error);
/* The text, if the writer says that it is `ok`; otherwise NULL, and the error is left as it is. */
char *mw_document_finish(mw_document *document, bool ok, mw_error *error);
void mw_document_discard(mw_document *document);

/* Tables go into folders in the same way. */
bool mw_table_save_in(const mw_table *table, mw_format_kind format, const char *directory, const char *name,
                      mw_error *error);

#endif
