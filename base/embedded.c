#include "base/embedded.h"

#include <string.h>

const char *mw_embedded_text(const char *path)
{
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return NULL;
}
