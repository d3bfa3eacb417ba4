#include "engine/capture/folder.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/json.h"
#include "base/temporary.h"

#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MANIFEST_FILE "capture.json"

enum { FORMAT_VERSION = 1 };

typedef struct {
    char text[PATH_MAX + NAME_MAX];
} inner_path;

static inner_path inside(const char *folder, const char *name, const char *ending)
{
    inner_path path;
    snprintf(path.text, sizeof path.text, "%s/%s%s", folder, name, ending);
    return path;
}

bool mw_is_capture_folder(const char *path)
{
    return mw_path_exists(inside(path, MANIFEST_FILE, "").text);
}

static bool is_empty(const char *path)
{
    DIR *folder = opendir(path);
    size_t entries = 0;
    while (folder && readdir(folder))
        entries++;
    if (folder)
        closedir(folder);
    return entries <= 2;
}

/* Only what a capture wrote: the user may keep other files there. */
static bool remove_capture(const char *path, mw_error *error)
{
    mw_table *table = mw_capture_folder_read(path, error);
    for (size_t k = 0; table && k < mw_table_rows(table); k++)
        if (!strchr(mw_table_text(table, k, "case"), '/'))
            remove(inside(path, mw_table_text(table, k, "case"), ".ini").text);
    if (table) {
        mw_temporary_folder_remove(mw_format(error, "%s/kernels", path));
        mw_temporary_folder_remove(mw_format(error, "%s/data", path));
    }
    const bool ok = table != NULL;
    mw_table_free(table);
    return ok;
}

bool mw_capture_folder_start(const char *path, const char *const *command, bool replaces, mw_error *error)
{
    if (mw_is_capture_folder(path) && !replaces)
        return mw_fail(error, "%s already holds a capture; --force replaces it", path);
    if (!mw_is_capture_folder(path) && !is_empty(path))
        return mw_fail(error, "%s is not empty; a capture needs a folder of its own", path);
    if ((mw_is_capture_folder(path) && !remove_capture(path, error)) || !mw_make_directory(path, error))
        return false;
    json_t *words = json_array();
    for (; *command; command++)
        json_array_append_new(words, mw_json_string(*command));
    json_t *manifest =
        json_pack("{si ss so}", "format", FORMAT_VERSION, "memwall", MEMWALL_VERSION, "command", words);
    char *text = json_dumps(manifest, JSON_INDENT(2));
    static const char no_rows[] = "case,params,entry,launches,seconds\n";
    const bool ok = (text || mw_fail(error, "out of memory")) &&
                    mw_write_file(inside(path, MW_LAUNCHES_FILE, "").text, no_rows, strlen(no_rows), error) &&
                    mw_write_file(inside(path, MANIFEST_FILE, "").text, text, strlen(text), error);
    free(text);
    json_decref(manifest);
    return ok;
}

/* With `params`, the file also serves as recorded times for `memwall run --observed`. */
void mw_captured_tabulate(const mw_captured *row, mw_table *table)
{
    mw_table_add_row(table);
    mw_table_set_text(table, "case", row->name);
    mw_table_set_text(table, "params", "");
    mw_table_set_text(table, "entry", row->entry);
    mw_table_set_number(table, "launches", row->launches);
    mw_table_set_number(table, "seconds", row->seconds);
    mw_table_set_number(table, "total_seconds", row->total_seconds);
    mw_table_set_text(table, "device", row->device);
    mw_table_set_text(table, "reason", row->reason);
    mw_table_set_text(table, "note", row->note);
}

static bool check_version(const char *folder, mw_error *error)
{
    const inner_path path = inside(folder, MANIFEST_FILE, "");
    char *text = mw_read_text(path.text, error);
    if (!text)
        return false;
    json_error_t fault;
    json_t *manifest = json_loads(text, 0, &fault);
    const double version = mw_json_number(manifest, "format");
    const bool is_json = manifest != NULL;
    json_decref(manifest);
    free(text);
    if (!is_json)
        return mw_fail_at(error, path.text, fault.line, "%s", fault.text);
    return version == FORMAT_VERSION ||
           mw_fail_at(error, path.text, 0, "this memwall reads captures of format %d, not %g", FORMAT_VERSION,
                      version);
}

mw_table *mw_capture_folder_read(const char *path, mw_error *error)
{
    return check_version(path, error)
               ? mw_table_read_csv(inside(path, MW_LAUNCHES_FILE, "").text,
                                   (const char *[]){"case", "entry", "launches", "seconds", NULL}, error)
               : NULL;
}

bool mw_captured_of(const mw_table *table, size_t index, const char *path, mw_captured *row, mw_error *error)
{
    *row = (mw_captured){.name = mw_table_text(table, index, "case"),
                         .entry = mw_table_text(table, index, "entry"),
                         .device = mw_table_text(table, index, "device"),
                         .reason = mw_table_text(table, index, "reason"),
                         .note = mw_table_text(table, index, "note")};
    if (!mw_table_number(table, index, "launches", &row->launches, error) ||
        !mw_table_number(table, index, "seconds", &row->seconds, error) ||
        !mw_table_number(table, index, "total_seconds", &row->total_seconds, error))
        return false;
    if (isnan(row->total_seconds))
        row->total_seconds = row->launches * row->seconds;
    const char *fault = !*row->name             ? "the row names no case"
                        : !*row->entry          ? "the row names no kernel under 'entry'"
                        : !(row->launches >= 0) ? "launches must be a count"
                        : row->seconds <= 0 || row->total_seconds < 0 ? "a time must be above zero"
                                                                      : NULL;
    return !fault || mw_fail_at(error, inside(path, MW_LAUNCHES_FILE, "").text, mw_table_line(table, index),
                                "%s", fault);
}
