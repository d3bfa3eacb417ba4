#include "engine/batch/fingerprint.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/names.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool note_header(mw_names *headers, const char *folder, size_t folder_length, const char *name,
                        mw_error *error)
{
    char path[PATH_MAX], resolved[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%.*s/%.*s", *name == '/' ? 0 : (int)folder_length, folder,
             (int)strcspn(name, "\">\n"), name);
    return !realpath(path, resolved) || stat(resolved, &status) != 0 || !S_ISREG(status.st_mode) ||
           mw_names_add(headers, resolved, NULL, error);
}

/* Notes the file of that name in every place where the compiler could look for it. */
static bool note_candidates(mw_names *headers, const mw_launch *launch, const char *includer,
                            const char *name, mw_error *error)
{
    const char *own = launch->include_directory, *slash = strrchr(includer, '/');
    bool ok = (!own || note_header(headers, own, strlen(own), name, error)) &&
              (!slash || note_header(headers, includer, (size_t)(slash - includer), name, error));
    for (const char *option = launch->options; ok && (option = strstr(option, "-I")); option++) {
        const char *folder = option + 2 + strspn(option + 2, " ");
        const bool is_quoted = *folder == '"';
        const size_t length = strcspn(folder + is_quoted, is_quoted ? "\"" : " ");
        char *beside_case = mw_format(error, "%s/%.*s", own ? own : ".", (int)length, folder + is_quoted);
        ok = beside_case && note_header(headers, folder + is_quoted, length, name, error) &&
             note_header(headers, beside_case, strlen(beside_case), name, error);
        free(beside_case);
    }
    return ok;
}

static bool note_includes(mw_names *headers, const mw_launch *launch, const char *path, const char *text,
                          mw_error *error)
{
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0)
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        if ((*at == '"' || *at == '<') && !note_candidates(headers, launch, path, at + 1, error))
            return false;
    }
    return true;
}

/* Reads #include lines without the preprocessor, so it may take in a header that the build leaves out. */
static bool hash_headers(uint64_t *hash, const mw_launch *launch, mw_error *error)
{
    mw_names headers = {0};
    bool ok = note_includes(&headers, launch, "", launch->source, error);
    for (size_t k = 0; ok && k < headers.count; k++) {
        char *text = mw_read_file(headers.names[k], NULL, error);
        ok = text && note_includes(&headers, launch, headers.names[k], text, error);
        mw_hash_text(hash, text);
        free(text);
    }
    mw_names_free(&headers);
    return ok;
}

static bool hash_contents(uint64_t *hash, const mw_arg *buffer, mw_error *error)
{
    const void *data = mw_contents_data(buffer->contents);
    if (data) {
        mw_hash_bytes(hash, data, buffer->bytes);
        return true;
    }
    size_t count;
    const int64_t *constants = mw_contents_constants(buffer->contents, &count);
    mw_hash_bytes(hash, constants, count * sizeof *constants);
    char *formula = mw_contents_opencl(buffer->contents, error);
    const bool ok = formula != NULL;
    mw_hash_text(hash, formula);
    free(formula);
    return ok;
}

static bool hash_arg(uint64_t *hash, const mw_arg *arg, mw_error *error)
{
    const uint64_t shape[] = {arg->kind,  arg->type.scalar, arg->type.components,
                              arg->bytes, arg->placement,   arg->restore};
    mw_hash_text(hash, arg->name);
    mw_hash_bytes(hash, shape, sizeof shape);
    for (size_t k = 0; k < arg->value_count; k++) {
        const mw_number *value = &arg->values[k];
        mw_hash_number(hash, value->is_integer ? (uint64_t)value->integer : 0);
        mw_hash_bytes(hash, &value->real, sizeof value->real);
    }
    return !arg->contents || hash_contents(hash, arg, error);
}

bool mw_hash_launch(uint64_t *hash, const mw_launch *launch, mw_error *error)
{
    const uint64_t settings[] = {launch->dimensions, launch->useful_bytes, launch->seed, launch->cold_cache};
    mw_hash_text(hash, launch->source);
    mw_hash_text(hash, launch->entry);
    mw_hash_text(hash, launch->options);
    mw_hash_bytes(hash, launch->global, sizeof launch->global);
    mw_hash_bytes(hash, launch->local, sizeof launch->local);
    mw_hash_bytes(hash, settings, sizeof settings);
    for (size_t k = 0; k < launch->arg_count; k++)
        if (!hash_arg(hash, &launch->args[k], error))
            return false;
    return hash_headers(hash, launch, error);
}
