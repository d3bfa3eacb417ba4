/* Putting a study together. */
#include "api/study.h"

#include "api/launch.h"
#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Takes over `text`, which is NULL after a failure, and returns it. */
static const char *keep(mw_api_texts *list, char *text)
{
    if (text && mw_grow(list->items, list->capacity, list->count + 1, mw_api_error()))
        return list->items[list->count++] = text;
    free(text);
    return NULL;
}

static const char *keep_copy(mw_api_texts *list, const char *text)
{
    return keep(list, mw_format(mw_api_error(), "%s", text));
}

static void free_texts(mw_api_texts *list)
{
    for (size_t k = 0; k < list->count; k++)
        free((void *)list->items[k]);
    free((void *)list->items);
}

memwall_study *memwall_study_new(void)
{
    memwall_study *study = mw_alloc(1, sizeof *study, mw_api_error());
    if (study)
        study->timeout_seconds = MW_USUAL_TIMEOUT_SECONDS;
    return study;
}

void memwall_study_free(memwall_study *study)
{
    if (!study)
        return;
    for (size_t k = 0; k < study->names.count; k++)
        free(study->inputs[k].lines);
    for (size_t k = 0; k < study->file_count; k++)
        mw_blob_release(study->files[k].contents);
    free(study->inputs);
    free(study->files);
    free_texts(&study->names);
    free_texts(&study->settings);
    free_texts(&study->constraints);
    free_texts(&study->profiles);
    free_texts(&study->others);
    free(study);
}

int memwall_study_add_file(memwall_study *study, const char *name, const void *data, size_t bytes)
{
    size_t at = 0;
    while (at < study->file_count && strcmp(study->files[at].name, name) != 0)
        at++;
    if (!mw_grow(study->files, study->file_capacity, at, mw_api_error()))
        return -1;
    mw_memory_file *file = &study->files[at];
    file->name = file->name ? file->name : keep_copy(&study->others, name);
    mw_blob *contents = file->name ? mw_blob_copy(data, bytes, mw_api_error()) : NULL;
    if (!contents) {
        file->name = at < study->file_count ? file->name : NULL;
        return -1;
    }
    mw_blob_release(file->contents);
    file->contents = contents;
    study->file_count += at == study->file_count;
    return 0;
}

int memwall_study_add_input(memwall_study *study, const char *name_or_path, const char *label)
{
    const size_t at = study->names.count;
    if (!mw_grow(study->inputs, study->input_capacity, at, mw_api_error()))
        return -1;
    study->inputs[at].label = label ? keep_copy(&study->others, label) : NULL;
    return (!label || study->inputs[at].label) && keep_copy(&study->names, name_or_path) ? (int)at : -1;
}

static bool has_input(const memwall_study *study, int input)
{
    return (input >= 0 && (size_t)input < study->names.count) ||
           mw_fail(mw_api_error(), "there is no input %d", input);
}

int memwall_study_edit(memwall_study *study, int input, const char *section, const char *key,
                       const char *value)
{
    if (!has_input(study, input))
        return -1;
    mw_api_input *edited = &study->inputs[input];
    const mw_case_line line = {keep_copy(&study->others, section), keep_copy(&study->others, key),
                               keep_copy(&study->others, value)};
    if (!line.section || !line.key || !line.value ||
        !mw_grow(edited->lines, edited->line_capacity, edited->line_count, mw_api_error()))
        return -1;
    edited->lines[edited->line_count++] = line;
    return 0;
}

int memwall_study_set_buffer(memwall_study *study, int input, const char *name, const char *type,
                             const void *data, size_t bytes)
{
    /* One name for each buffer, so that setting it again lets go of its old contents. */
    char *file =
        has_input(study, input) ? mw_format(mw_api_error(), "%s-of-input-%d.bin", name, input) : NULL;
    char *value = file ? mw_format(mw_api_error(), "%s[] from \"%s\"", type, file) : NULL;
    const bool ok = value && memwall_study_add_file(study, file, data, bytes) == 0 &&
                    memwall_study_edit(study, input, "", name, value) == 0;
    free(file);
    free(value);
    return ok ? 0 : -1;
}

int memwall_study_set(memwall_study *study, const char *name, const char *values)
{
    return keep(&study->settings, mw_format(mw_api_error(), "%s=%s", name, values)) ? 0 : -1;
}

int memwall_study_where(memwall_study *study, const char *expression)
{
    return keep_copy(&study->constraints, expression) ? 0 : -1;
}

int memwall_study_add_profile(memwall_study *study, const char *name_or_path)
{
    return keep_copy(&study->profiles, name_or_path) ? 0 : -1;
}

int memwall_study_set_device(memwall_study *study, const char *device, double timeout_seconds)
{
    if (!(timeout_seconds >= 0)) {
        (void)mw_fail(mw_api_error(), "a timeout cannot be %g seconds", timeout_seconds);
        return -1;
    }
    const char *copy = device ? keep_copy(&study->others, device) : NULL;
    if (device && !copy)
        return -1;
    study->device = copy;
    study->timeout_seconds = timeout_seconds > 0 ? timeout_seconds : MW_USUAL_TIMEOUT_SECONDS;
    return 0;
}
