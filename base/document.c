#include "base/document.h"

#include "base/alloc.h"
#include "base/files.h"

#include <stdlib.h>

bool mw_document_open(mw_document *document, mw_error *error)
{
    *document = (mw_document){0};
    document->out = open_memstream(&document->text, &document->bytes);
    return document->out || mw_fail(error, "out of memory");
}

char *mw_document_finish(mw_document *document, bool ok, mw_error *error)
{
    const bool is_whole = !ferror(document->out);
    if ((fclose(document->out) == 0 && is_whole) ? ok : ok && mw_fail(error, "out of memory"))
        return document->text;
    free(document->text);
    return NULL;
}

bool mw_document_save(mw_document *document, const char *directory, const char *name, mw_error *error)
{
    char *path = mw_format(error, "%s/%s", directory, name);
    char *text = mw_document_finish(document, path != NULL, error);
    const bool ok = text && mw_write_file(path, text, document->bytes, error);
    free(text);
    free(path);
    return ok;
}

void mw_document_discard(mw_document *document)
{
    mw_document_finish(document, false, NULL);
}

bool mw_table_save_in(const mw_table *table, mw_format_kind format, const char *directory, const char *name,
                      mw_error *error)
{
    char *path = mw_format(error, "%s/%s", directory, name);
    const bool ok = path && mw_table_save(table, format, path, error);
    free(path);
    return ok;
}
