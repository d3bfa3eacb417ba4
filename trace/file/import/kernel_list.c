/* Accel-Sim's kernelslist: the traces of one program's launches, in order. */
#include "trace/file/import/import.h"

#include "base/alloc.h"
#include "base/files.h"

#include <stdlib.h>
#include <string.h>

/* The trace beside the list. People compress traces, or unpack them, and leave the list as it was. */
static char *find_trace(const char *list_path, const char *name, mw_error *error)
{
    const int folder_length = *name == '/' ? 0 : (int)(mw_file_name_of(list_path) - list_path);
    const int stem_length = (int)(mw_packed_ending(name) - name);
    for (size_t k = 0; k < 2 || mw_packed_endings[k - 2]; k++) {
        const char *ending = k == 0 ? name + stem_length : k == 1 ? "" : mw_packed_endings[k - 2];
        char *path = mw_format(error, "%.*s%.*s%s", folder_length, list_path, stem_length, name, ending);
        if (!path || mw_path_exists(path))
            return path;
        free(path);
    }
    return mw_fail_null(error, "there is no trace '%.200s' beside the list", name);
}

static bool import_listed(mw_lines *list, const char *name, mw_trace_writer *writer, mw_error *error)
{
    char *path = find_trace(list->path, name, error);
    if (!path)
        return mw_lines_blame(list, error);
    mw_lines lines;
    const bool ok = mw_lines_open(&lines, path, error) && mw_import_accelsim(&lines, writer, error);
    mw_lines_close(&lines);
    free(path);
    return ok;
}

bool mw_import_kernel_list(mw_lines *lines, mw_trace_writer *writer, mw_error *error)
{
    bool found = false;
    for (char *line; mw_lines_next(lines, &line, error);) {
        if (!line)
            return found || mw_fail_at(error, lines->path, lines->number, "the list names no kernel trace");
        const char *name = mw_skip_blanks(line);
        if (*name == '#' || !strstr(name, ".trace"))
            continue;
        if (!import_listed(lines, name, writer, error))
            return false;
        found = true;
    }
    return false;
}
