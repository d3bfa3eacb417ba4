#include "results/manifest.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/files.h"
#include "base/json.h"
#include "base/shell.h"
#include "results/journal.h"
#include "results/results.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool mw_manifest_save(json_t *manifest, bool is_complete, const char *directory, mw_error *error)
{
    mw_document document;
    if (!mw_document_open(&document, error))
        return false;
    json_object_set_new(manifest, "complete", json_boolean(is_complete));
    json_dumpf(manifest, document.out, JSON_INDENT(2));
    fputc('\n', document.out);
    return mw_document_save(&document, directory, MW_MANIFEST_FILE, error);
}

static bool parse_manifest(const char *text, const char *path, json_t **manifest, mw_error *error)
{
    json_error_t problem;
    *manifest = json_loads(text, 0, &problem);
    if (!*manifest)
        return mw_fail_at(error, path, problem.line, "%s", problem.text);
    const double format = mw_json_number(*manifest, "format"), shard = mw_json_number(*manifest, "shard");
    const double shard_count = mw_json_number(*manifest, "shard_count");
    if (strcmp(mw_json_text(*manifest, "program"), "memwall") != 0)
        return mw_fail_at(error, path, 0, "memwall did not write this");
    if (format > MW_RESULTS_FORMAT)
        return mw_fail_at(error, path, 0, "format %g needs a newer memwall than " MEMWALL_VERSION, format);
    return (format >= 1 && shard >= 1 && shard <= shard_count && shard_count <= MW_MAX_SHARDS) ||
           mw_fail_at(error, path, 0, "its format or its shard is missing or out of range");
}

bool mw_manifest_read(const char *directory, json_t **manifest, mw_error *error)
{
    *manifest = NULL;
    char *path = mw_format(error, "%s/" MW_MANIFEST_FILE, directory), *text = NULL;
    const bool ok = path && (!mw_path_exists(path) || ((text = mw_read_text(path, error)) &&
                                                       parse_manifest(text, path, manifest, error)));
    if (!ok) {
        json_decref(*manifest);
        *manifest = NULL;
    }
    free(text);
    free(path);
    return ok;
}

static bool folder_has(const char *directory, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return mw_path_exists(path);
}

bool mw_manifest_check_folder(const char *directory, mw_error *error)
{
    const char *files[2 + MW_DETAIL_FILES] = {MW_RESULTS_FILE, MW_SUMMARY_FILE};
    for (size_t k = 0; k < MW_DETAIL_FILES; k++)
        files[2 + k] = mw_detail_files[k].name;
    json_t *manifest;
    if (!mw_manifest_read(directory, &manifest, error))
        return false;
    const bool is_ours = manifest || folder_has(directory, MW_JOURNAL_FILE);
    json_decref(manifest);
    for (size_t k = 0; !is_ours && k < MW_COUNT(files); k++)
        if (folder_has(directory, files[k]))
            return mw_fail(error, "%s is no results folder, and its %s would be replaced; choose another",
                           directory, files[k]);
    return true;
}

static const char *name_at(const json_t *list, size_t index)
{
    return index < json_array_size(list) ? mw_json_text(json_array_get(list, index), "name") : "none";
}

static bool check_same_list(const json_t *first, const json_t *second, const char *key, const char *noun,
                            mw_error *error)
{
    const json_t *a = json_object_get(first, key), *b = json_object_get(second, key);
    for (size_t k = 0; k < json_array_size(a) || k < json_array_size(b); k++) {
        if (strcmp(name_at(a, k), name_at(b, k)) != 0)
            return mw_fail(error, "one has the %s '%s' where the other has '%s'", noun, name_at(a, k),
                           name_at(b, k));
        if (strcmp(mw_json_text(json_array_get(a, k), "hash"), mw_json_text(json_array_get(b, k), "hash")) !=
            0)
            return mw_fail(error, "the %s '%s' is not the same in both", noun, name_at(a, k));
    }
    return true;
}

/* "ptxas 13.0.88, nvdisasm 13.0.85", or "". */
static mw_error tools_of(const json_t *manifest)
{
    mw_error list = {0};
    const json_t *tools = json_object_get(manifest, "tools");
    for (size_t k = 0, used = 0; k < json_array_size(tools); k++, used = strlen(list.message))
        snprintf(list.message + used, sizeof list.message - used, "%s%s %s", k ? ", " : "", name_at(tools, k),
                 mw_json_text(json_array_get(tools, k), "version"));
    return list;
}

static bool check_same_tools(const json_t *first, const json_t *second, mw_error *error)
{
    const mw_error a = tools_of(first), b = tools_of(second);
    return strcmp(a.message, b.message) == 0 ||
           mw_fail(error, "one was made with %s, and the other with %s",
                   *a.message ? a.message : "no vendor's tools", *b.message ? b.message : "none");
}

bool mw_manifest_check_same(const json_t *first, const json_t *second, mw_error *error)
{
    static const struct {
        const char *key, *meaning;
    } settings[] = {{"version", "memwall's version"},
                    {"exact", "--exact"},
                    {"shard_count", "the number of shards"},
                    {"points", "the number of points"}};
    /* The hashes are made as the journal's keys are. */
    if (fmax(mw_json_number(first, "journal_format"), 1) != fmax(mw_json_number(second, "journal_format"), 1))
        return mw_fail(error,
                       "an earlier memwall wrote one; run its command again, which keeps its measurements");
    if (!check_same_list(first, second, "cases", "case", error) ||
        !check_same_list(first, second, "devices", "device", error) ||
        !check_same_list(first, second, "profiles", "profile", error) ||
        !check_same_tools(first, second, error))
        return false;
    if (strcmp(mw_json_text(json_object_get(first, "recorded"), "hash"),
               mw_json_text(json_object_get(second, "recorded"), "hash")) != 0)
        return mw_fail(error, "the recorded times are not the same in both");
    for (size_t k = 0; k < MW_COUNT(settings); k++)
        if (!json_equal(json_object_get(first, settings[k].key), json_object_get(second, settings[k].key)))
            return mw_fail(error, "%s is not the same in both", settings[k].meaning);
    return true;
}

static void add_fact(mw_table *facts, const char *name, char *value)
{
    mw_table_add_row(facts);
    mw_table_set_text(facts, "name", name);
    mw_table_set_text(facts, "value", value ? value : "");
    free(value);
}

static void add_command(mw_table *facts, const json_t *words, mw_error *error)
{
    mw_document command;
    if (!mw_document_open(&command, error))
        return;
    for (size_t k = 0; k < json_array_size(words); k++) {
        const char *word = json_string_value(json_array_get(words, k));
        fputs(k ? " " : "", command.out);
        mw_write_shell_word(command.out, word ? word : "");
    }
    fflush(command.out);
    add_fact(facts, "command", mw_format(error, "%s", command.text));
    mw_document_discard(&command);
}

mw_table *mw_manifest_facts(const json_t *manifest, mw_error *error)
{
    mw_table *facts = mw_table_new(error);
    if (!facts || !manifest)
        return facts;
    const json_t *devices = json_object_get(manifest, "devices"),
                 *recorded = json_object_get(manifest, "recorded");
    add_fact(facts, "program", mw_format(error, "memwall %s", mw_json_text(manifest, "version")));
    add_command(facts, json_object_get(manifest, "command"), error);
    for (size_t k = 0; k < json_array_size(devices); k++) {
        const json_t *device = json_array_get(devices, k);
        add_fact(facts, "measured on",
                 mw_format(error, "%s%s, driver %s", mw_json_text(device, "name"),
                           json_is_true(json_object_get(device, "is_gpu")) ? "" : " (no GPU)",
                           mw_json_text(device, "driver")));
    }
    if (*tools_of(manifest).message)
        add_fact(facts, "tools", mw_format(error, "%s", tools_of(manifest).message));
    if (json_is_object(recorded))
        add_fact(facts, "recorded times", mw_format(error, "%s", mw_json_text(recorded, "file")));
    if (mw_json_number(manifest, "shard_count") > 1)
        add_fact(facts, "shard",
                 mw_format(error, "%g of %g", mw_json_number(manifest, "shard"),
                           mw_json_number(manifest, "shard_count")));
    if (!json_is_true(json_object_get(manifest, "complete")))
        add_fact(facts, "state", mw_format(error, "incomplete: some points are missing"));
    return facts;
}
