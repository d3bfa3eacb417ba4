/* Changes that a caller makes to a case: they become the entries that its file would have had. */
#include "base/alloc.h"
#include "base/text.h"
#include "case/parsed.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The keys of [case] and [launch NAME] are read in any letter case. Names are not. */
static bool has_key(const mw_ini_entry *entry, const char *key)
{
    const bool holds_keys = strcmp(entry->section, "case") == 0 || mw_starts_with(entry->section, "launch ");
    return (holds_keys ? strcasecmp(entry->key, key) : strcmp(entry->key, key)) == 0;
}

/* It keeps its place, but not its line, which no longer says what the value is. */
static bool replace(mw_ini_entry *entry, const char *value, mw_error *error)
{
    free(entry->value);
    entry->line = 0;
    entry->quoted = false;
    return (entry->value = mw_format(error, "%s", value));
}

static bool append(mw_ini *ini, size_t *capacity, mw_case_line line, mw_error *error)
{
    if (!mw_grow(ini->entries, *capacity, ini->count, error))
        return false;
    mw_ini_entry *entry = &ini->entries[ini->count++];
    *entry = (mw_ini_entry){.section = mw_format(error, "%s", line.section),
                            .key = mw_format(error, "%s", line.key),
                            .value = mw_format(error, "%s", line.value)};
    return entry->section && entry->key && entry->value;
}

static bool apply(mw_ini *ini, size_t *capacity, mw_case_line line, mw_error *error)
{
    const char *section = *line.section ? line.section : "buffers";
    for (mw_ini_entry *entry = ini->entries; entry < ini->entries + ini->count; entry++)
        if (strcasecmp(entry->section, section) == 0 && has_key(entry, line.key))
            return replace(entry, line.value, error);
    bool is_placed = false;
    for (mw_ini_entry *entry = ini->entries; !*line.section && entry < ini->entries + ini->count; entry++) {
        if (!mw_starts_with(entry->section, "args") || !has_key(entry, line.key))
            continue;
        if (!replace(entry, line.value, error))
            return false;
        is_placed = true;
    }
    line.section = *line.section ? line.section : "args";
    return is_placed || append(ini, capacity, line, error);
}

bool mw_apply_edits(const mw_case_edits *edits, mw_ini *ini, mw_store *store, mw_error *error)
{
    size_t capacity = ini->count;
    bool ok = true;
    for (size_t k = 0; ok && k < edits->line_count; k++)
        ok = apply(ini, &capacity, edits->lines[k], error);
    for (size_t k = 0; ok && k < edits->file_count; k++)
        ok = mw_store_add(store, edits->files[k], error);
    return ok;
}

mw_case *mw_case_of_kernel(const char *kernel_path, const mw_case_edits *edits, mw_error *error)
{
    mw_case_line *lines = mw_alloc(edits->line_count + 1, sizeof *lines, error);
    if (!lines)
        return NULL;
    lines[0] = (mw_case_line){"case", "kernel", kernel_path};
    for (size_t k = 0; k < edits->line_count; k++)
        lines[k + 1] = edits->lines[k];
    const mw_case_edits all = {lines, edits->line_count + 1, edits->files, edits->file_count};
    mw_case *c = mw_case_make("", kernel_path, mw_store_new("", false, error), &all, error);
    free(lines);
    return c;
}
