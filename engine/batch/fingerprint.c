#include "engine/batch/fingerprint.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/names.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const mw_hasher mw_journal_hasher = {mw_hash_number, mw_hash_bytes};

typedef struct {
    const mw_hasher *hasher;
    uint64_t *hash;
} digest;

static void hash_text(const digest *d, const char *text)
{
    d->hasher->bytes(d->hash, text, text ? strlen(text) : 0);
}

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
static bool hash_headers(const digest *d, const mw_launch *launch, mw_error *error)
{
    mw_names headers = {0};
    bool ok = note_includes(&headers, launch, "", launch->source, error);
    for (size_t k = 0; ok && k < headers.count; k++) {
        char *text = mw_read_file(headers.names[k], NULL, error);
        ok = text && note_includes(&headers, launch, headers.names[k], text, error);
        hash_text(d, text);
        free(text);
    }
    mw_names_free(&headers);
    return ok;
}

static bool hash_contents(const digest *d, const mw_arg *buffer, mw_error *error)
{
    const void *data = mw_contents_data(buffer->contents);
    if (data) {
        d->hasher->bytes(d->hash, data, buffer->bytes);
        return true;
    }
    size_t count;
    const int64_t *constants = mw_contents_constants(buffer->contents, &count);
    d->hasher->bytes(d->hash, constants, count * sizeof *constants);
    char *formula = mw_contents_opencl(buffer->contents, error);
    const bool ok = formula != NULL;
    hash_text(d, formula);
    free(formula);
    return ok;
}

static bool hash_arg(const digest *d, const mw_arg *arg, mw_error *error)
{
    const uint64_t shape[] = {arg->kind,  arg->type.scalar, arg->type.components,
                              arg->bytes, arg->placement,   arg->restore};
    hash_text(d, arg->name);
    d->hasher->bytes(d->hash, shape, sizeof shape);
    for (size_t k = 0; k < arg->value_count; k++) {
        const mw_number *value = &arg->values[k];
        d->hasher->number(d->hash, value->is_integer ? (uint64_t)value->integer : 0);
        d->hasher->bytes(d->hash, &value->real, sizeof value->real);
    }
    if (arg->is_null)
        hash_text(d, "null");
    if (arg->raw)
        d->hasher->bytes(d->hash, arg->raw, arg->bytes);
    if (arg->owner) {
        hash_text(d, arg->owner->name);
        d->hasher->number(d->hash, arg->offset * 2 + arg->owner->restore);
    }
    return !arg->contents || hash_contents(d, arg, error);
}

static bool hash_launch(const digest *d, const mw_launch *launch, mw_error *error)
{
    const uint64_t settings[] = {launch->dimensions, launch->useful_bytes, launch->seed, launch->cold_cache};
    hash_text(d, launch->source);
    hash_text(d, launch->entry);
    hash_text(d, launch->options);
    d->hasher->bytes(d->hash, launch->global, sizeof launch->global);
    d->hasher->bytes(d->hash, launch->local, sizeof launch->local);
    d->hasher->bytes(d->hash, settings, sizeof settings);
    if (launch->shared_bytes) /* only then, so that the keys of OpenCL's launches stay as they are */
        d->hasher->number(d->hash, launch->shared_bytes);
    if (mw_has_offset(launch))
        d->hasher->bytes(d->hash, launch->offset, sizeof launch->offset);
    if (launch->allows_overreads)
        hash_text(d, "overread");
    for (size_t k = 0; k < launch->arg_count; k++)
        if (!hash_arg(d, &launch->args[k], error))
            return false;
    return hash_headers(d, launch, error);
}

static bool hash_sequence(const digest *d, const mw_sequence *sequence, mw_error *error)
{
    for (size_t k = 0; k < sequence->history.count; k++) {
        const mw_footprint *f = &sequence->history.items[k];
        const double fields[] = {(double)f->low, (double)f->high, f->density, f->order,
                                 f->is_read,     f->is_written,   f->step};
        d->hasher->bytes(d->hash, fields, sizeof fields);
    }
    for (size_t k = 0; k < sequence->count; k++)
        if (!hash_launch(d, &sequence->launches[k], error))
            return false;
    return true;
}

size_t mw_own_params_length(const mw_point *point)
{
    size_t length = strlen(point->label);
    for (size_t k = point->swept_count; k-- > 0 && strchr(point->swept[k].name, '.');) {
        const size_t word = strlen(point->swept[k].name) + strlen("=") + strlen(point->swept[k].text);
        length -= word < length ? word + strlen(" ") : length;
    }
    return length;
}

bool mw_work_hash(const mw_hasher *hasher, const mw_point *point, uint64_t *hash, mw_error *error)
{
    const digest d = {hasher, hash};
    *hash = 0;
    hash_text(&d, point->case_name);
    hasher->bytes(hash, point->label, mw_own_params_length(point));
    if (point->launch)
        return hash_sequence(&d, point->launch->sequence, error);
    uint64_t checksum;
    if (!mw_trace_checksum(point->trace, &checksum, error))
        return false;
    hasher->number(hash, checksum);
    hasher->number(hash, point->useful_bytes);
    hasher->number(hash, point->trace_kernel);
    return true;
}

uint64_t mw_measurement_key(const mw_hasher *hasher, uint64_t work_hash, const mw_target *target)
{
    const digest d = {hasher, &work_hash};
    hash_text(&d, target->device_name);
    hash_text(&d, target->device.driver);
    return work_hash;
}
