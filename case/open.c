/* Finds a case: in memory, on disk, or among the built-in patterns. */
#include "base/embedded.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "case/parsed.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SUGGESTIONS = 512, NAME_BYTES = 128 };

bool mw_case_built_in_name(const char *path, char *name, size_t name_bytes)
{
    const size_t before = strlen("kernels/"), after = strlen(".ini");
    if (strncmp(path, "kernels/", before) != 0 || !mw_ends_with(path, ".ini"))
        return false;
    snprintf(name, name_bytes, "%.*s", (int)(strlen(path) - before - after), path + before);
    return true;
}

static const mw_embedded_file *find_built_in(const char *wanted)
{
    char name[NAME_BYTES], renamed[NAME_BYTES];
    if (mw_starts_with(wanted, "unseen/")) { /* the regression set's released name */
        snprintf(renamed, sizeof renamed, "regression%s", strchr(wanted, '/'));
        wanted = renamed;
    }
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++)
        if (mw_case_built_in_name(file->path, name, sizeof name) && strcmp(name, wanted) == 0)
            return file;
    return NULL;
}

static mw_case *open_built_in(const char *name, const char *problem, const mw_case_edits *edits,
                              mw_error *error)
{
    const mw_embedded_file *file = find_built_in(name);
    if (file)
        return mw_case_make(file->text, file->path, mw_store_new(file->path, true, error), edits, error);

    char storage[MAX_SUGGESTIONS][NAME_BYTES];
    const char *names[MAX_SUGGESTIONS];
    size_t count = 0;
    for (file = mw_embedded_files; file->path && count < MAX_SUGGESTIONS; file++) {
        names[count] = storage[count];
        count += mw_case_built_in_name(file->path, storage[count], NAME_BYTES);
    }
    (void)mw_fail_at(error, name, 0, "%s", problem);
    if (!mw_suggest(name, names, count, error))
        (void)mw_fail(error, "%s ('memwall patterns' lists them)", error->message);
    return NULL;
}

mw_case *mw_case_open_built_in(const char *name, mw_error *error)
{
    return open_built_in(name, "there is no such built-in pattern", NULL, error);
}

mw_case *mw_case_open_edited(const char *input, const mw_case_edits *edits, mw_error *error)
{
    const mw_blob *held = NULL;
    for (size_t k = 0; edits && k < edits->file_count; k++)
        held = strcmp(edits->files[k].name, input) == 0 ? edits->files[k].contents : held;
    struct stat status;
    const bool is_no_file = stat(input, &status) != 0 ? errno == ENOENT || errno == ENOTDIR
                                                      : S_ISDIR(status.st_mode) && find_built_in(input);
    if (is_no_file && !held)
        return open_built_in(input, "there is no such file or built-in pattern", edits, error);
    char *text = held ? mw_decode_text((const char *)held->bytes, held->size, input, error)
                      : mw_read_text(input, error);
    mw_case *c = text ? mw_case_make(text, input, mw_store_new(input, false, error), edits, error) : NULL;
    free(text);
    return c;
}

mw_case *mw_case_open(const char *input, mw_error *error)
{
    return mw_case_open_edited(input, NULL, error);
}
