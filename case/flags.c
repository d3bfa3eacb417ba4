/* A case from command-line flags: they become the entries that a file would have had. */
#include "base/alloc.h"
#include "base/text.h"
#include "case/parsed.h"

#include <stdlib.h>
#include <string.h>

/* Does nothing if `value` is NULL. */
static bool add_entry(mw_ini *ini, const char *section, const char *key, const char *value, mw_error *error)
{
    if (!value)
        return true;
    mw_ini_entry *entry = &ini->entries[ini->count++];
    entry->section = mw_format(error, "%s", section);
    entry->key = mw_format(error, "%s", key);
    entry->value = mw_format(error, "%s", value);
    return entry->section && entry->key && entry->value;
}

static bool add_argument(mw_ini *ini, char *typed, mw_error *error)
{
    char *equals = strchr(typed, '=');
    if (!equals || equals == typed)
        return mw_fail_usage(error, "--arg takes NAME=VALUE, such as n=1024 or 'a=float[n]', not '%s'",
                             typed);
    *equals = '\0';
    const char *name = mw_trim(typed), *value = mw_trim(equals + 1);
    for (size_t k = 0; k < ini->count; k++)
        if (strcmp(ini->entries[k].section, "args") == 0 && strcmp(ini->entries[k].key, name) == 0)
            return mw_fail_usage(error, "--arg gives '%s' twice", name);
    bool is_pointer = false;
    for (const mw_ini_entry *entry = ini->entries; entry < ini->entries + ini->count; entry++)
        is_pointer |= strcmp(entry->section, "args") == 0 && strcmp(entry->key, entry->value) != 0 &&
                      mw_points_into(value, entry->key);
    if (is_pointer || mw_starts_with(value, "raw(") || mw_arg_is_compound(value) || strpbrk(name, ".["))
        return add_entry(ini, "args", name, value, error);
    return add_entry(ini, "params", name, value, error) && add_entry(ini, "args", name, name, error);
}

mw_case *mw_case_from_flags(const mw_case_flags *flags, mw_error *error)
{
    mw_ini ini = {.entries = mw_alloc(MW_KEY_COUNT + 2 * flags->arg_count, sizeof(mw_ini_entry), error)};
    bool ok = ini.entries &&
              (flags->global || flags->grid ||
               mw_fail_usage(
                   error, "%s: a kernel needs --global or --grid, or a case file ('memwall init' writes one)",
                   flags->kernel_path)) &&
              add_entry(&ini, "case", "kernel", flags->kernel_path, error) &&
              add_entry(&ini, "case", "entry", flags->entry, error) &&
              add_entry(&ini, "case", "options", flags->options, error) &&
              add_entry(&ini, "case", "global", flags->global, error) &&
              add_entry(&ini, "case", "local", flags->local, error) &&
              add_entry(&ini, "case", "grid", flags->grid, error) &&
              add_entry(&ini, "case", "block", flags->block, error) &&
              add_entry(&ini, "case", "shared", flags->shared, error);
    for (size_t k = 0; ok && k < flags->arg_count; k++) {
        char *typed = mw_format(error, "%s", flags->args[k]);
        ok = typed && add_argument(&ini, typed, error);
        free(typed);
    }
    if (ok) /* flags name their files from the working directory */
        return mw_case_from_ini(&ini, "", flags->kernel_path, mw_store_new("", false, error), error);
    mw_ini_free(&ini);
    return NULL;
}
