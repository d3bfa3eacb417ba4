/* Sorts a case's entries by their sections, and checks its structure. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/text.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Version 2 adds to version 1, so one reader serves both. */
enum { FORMAT_VERSION = 2 };

static const char *const key_names[MW_KEY_COUNT] = {
    [MW_KEY_FORMAT] = "format",    [MW_KEY_KERNEL] = "kernel",
    [MW_KEY_ENTRY] = "entry",      [MW_KEY_OPTIONS] = "options",
    [MW_KEY_GLOBAL] = "global",    [MW_KEY_LOCAL] = "local",
    [MW_KEY_GRID] = "grid",        [MW_KEY_BLOCK] = "block",
    [MW_KEY_SHARED] = "shared",    [MW_KEY_USEFUL_BYTES] = "useful_bytes",
    [MW_KEY_CACHE] = "cache",      [MW_KEY_SEED] = "seed",
    [MW_KEY_RESTORE] = "restore",  [MW_KEY_OFFSET] = "offset",
    [MW_KEY_OVERREAD] = "overread"};

/* Where no file is named, # and ; can only start a comment, and typographic characters only stand for plain
 * ones. */
static void tidy_value(mw_ini_entry *entry)
{
    if (mw_has_file_name(entry->value) || strcasecmp(entry->key, "kernel") == 0)
        return;
    mw_plain_punctuation(entry->value);
    char *mark = (char *)mw_find_outside(entry->value, "#;");
    const bool is_list = *mark == ';' && strpbrk(mark, "0123456789"); /* "1;2;4" must not pass for 1 */
    if (!entry->quoted && !is_list && strcasecmp(entry->key, "options") != 0)
        *mark = '\0';
    const char *trimmed = mw_trim(entry->value);
    memmove(entry->value, trimmed, strlen(trimmed) + 1);
}

static bool add_key(mw_parsed_launch *launch, const mw_ini_entry *entry, mw_error *error)
{
    for (size_t k = 0; k < MW_KEY_COUNT; k++) {
        if (strcasecmp(entry->key, key_names[k]) != 0)
            continue;
        if (launch->keys[k])
            return mw_fail(error, "'%s' is given twice in [%s], first on line %d", key_names[k],
                           entry->section, launch->keys[k]->line);
        if (*launch->name && (k == MW_KEY_FORMAT || k >= MW_KEY_CACHE))
            return mw_fail(error, "'%s' is for the whole sequence, so it goes under [case]", key_names[k]);
        launch->keys[k] = entry;
        return *entry->value || k == MW_KEY_OPTIONS || k == MW_KEY_RESTORE ||
               mw_fail(error, "'%s' has no value", entry->key);
    }
    (void)mw_fail(error, "unknown key '%s' in [%s]", entry->key, entry->section);
    if (!mw_suggest(entry->key, key_names, MW_KEY_COUNT, error))
        (void)mw_fail(error,
                      "%s; the keys are kernel, entry, options, global, local, grid, block, offset, shared, "
                      "useful_bytes, overread, cache, seed, restore and format",
                      error->message);
    return false;
}

static bool add_param(mw_case *c, const mw_ini_entry *entry, mw_error *error)
{
    if (c->sweep.count == MW_MAX_PARAMS)
        return mw_fail(error, "more than %d parameters", MW_MAX_PARAMS);
    mw_sweep_param *param = &c->sweep.params[c->sweep.count++];
    *param = (mw_sweep_param){.name = entry->key, .line = entry->line};
    if (!mw_sweep_param_parse(param, entry->value, entry->quoted, error))
        return mw_fail(error, "%s: %s", entry->key, error->message);
    param->swept_in_file = param->is_list;
    return true;
}

/* Without a label, "a <= b" would be read as the key "a <". */
static bool add_constraint(mw_case *c, const mw_ini_entry *entry, mw_error *error)
{
    if (strpbrk(entry->key, "<>!?") || *entry->value == '=')
        return mw_fail(error, "a constraint needs a label, as in 'fits = %s=%s'", entry->key, entry->value);
    return mw_sweep_constrain(&c->sweep, entry->value, entry->line, error);
}

/* An argument may be part of a struct: "p.sizes[1]". */
static size_t member_length(const char *text)
{
    size_t length = mw_name_length(text);
    while (length > 0) {
        const char *at = text + length;
        const size_t digits = *at == '[' ? strspn(at + 1, "0123456789") : 0;
        if (*at == '.' && mw_name_length(at + 1))
            length += 1 + mw_name_length(at + 1);
        else if (digits && at[1 + digits] == ']')
            length += digits + 2;
        else
            break;
    }
    return length;
}

/* What follows `word` in a section's name, such as the NAME of [args NAME]; NULL if it is another. */
static const char *section_after(const mw_ini_entry *entry, const char *word)
{
    const char *rest = entry->section + strlen(word);
    return mw_starts_with(entry->section, word) && (!*rest || *rest == ' ') ? rest + strspn(rest, " ") : NULL;
}

/* The first launch stands for [case] and [args] until all is read. */
static mw_parsed_launch *launch_named(const mw_case *c, const char *name)
{
    for (size_t k = 0; k < c->launch_count; k++)
        if (strcmp(c->launches[k].name, name) == 0)
            return &c->launches[k];
    return NULL;
}

static bool check_section(mw_case *c, const mw_ini_entry *entry, size_t *capacity, mw_error *error)
{
    static const char *const sections[] = {"case", "params", "args", "buffers", "history", "constraints"};
    const char *launch = section_after(entry, "launch"), *args = section_after(entry, "args");
    for (size_t k = 0; k < MW_COUNT(sections); k++)
        if (strcmp(entry->section, sections[k]) == 0)
            return true;
    if (args)
        return launch_named(c, args) ||
               mw_fail(error, "[args %s] needs a [launch %s] above it, with at least one key", args, args);
    if (!launch) {
        (void)mw_fail(error, "unknown section [%s]", entry->section);
        if (!mw_suggest(entry->section, sections, MW_COUNT(sections), error))
            (void)mw_fail(
                error,
                "%s; a case has [case], [params] and [args], and may have [constraints], [buffers], "
                "[launch NAME], [args NAME] and [history]",
                error->message);
        return false;
    }
    if (!*launch || launch[mw_name_length(launch)])
        return mw_fail(error, "a launch needs a name of letters, digits and _, as in [launch first]");
    if (launch_named(c, launch))
        return true;
    if (c->launch_count > MW_MAX_LAUNCHES)
        return mw_fail(error, "more than %d launches", MW_MAX_LAUNCHES);
    if (!mw_grow(c->launches, *capacity, c->launch_count, error))
        return false;
    c->launches[c->launch_count++] = (mw_parsed_launch){.name = launch, .line = entry->section_line};
    return true;
}

/* The entries of [buffers] and [history] are taken from the file's own list. */
static bool add_entry(mw_case *c, mw_ini_entry *entry, mw_error *error)
{
    const char *keys = section_after(entry, "launch"), *args = section_after(entry, "args");
    tidy_value(entry);
    if (strcmp(entry->section, "case") == 0) {
        c->launches->line = entry->section_line;
        keys = "";
    }
    if (keys)
        return add_key(launch_named(c, keys), entry, error);
    if (strcmp(entry->section, "constraints") == 0)
        return add_constraint(c, entry, error);
    if (strcmp(entry->section, "history") != 0 &&
        entry->key[args ? member_length(entry->key) : mw_name_length(entry->key)])
        return mw_fail(error, "'%s' is not a name: use letters, digits and _", entry->key);
    if (!*entry->value)
        return mw_fail(error, "'%s' has no value", entry->key);
    if (strcmp(entry->section, "params") == 0)
        return add_param(c, entry, error);
    if (!args)
        return true;
    mw_parsed_launch *launch = launch_named(c, args);
    if (launch->arg_count == MW_MAX_ARGS)
        return mw_fail(error, "more than %d arguments", MW_MAX_ARGS);
    launch->args[launch->arg_count++] = entry;
    return true;
}

/* Before all else, since a later format may have keys that this one does not know. */
static bool check_format(const mw_case *c, mw_error *error)
{
    for (size_t k = 0; k < c->ini.count; k++) {
        const mw_ini_entry *entry = &c->ini.entries[k];
        double version;
        if (strcmp(entry->section, "case") == 0 && strcasecmp(entry->key, "format") == 0 &&
            !(mw_parse_number(entry->value, &version, error) && (version == 1 || version == FORMAT_VERSION)))
            return mw_fail_at(error, c->path, entry->line,
                              "this memwall reads case files of format 1 or %d, not '%.20s'", FORMAT_VERSION,
                              entry->value);
    }
    return true;
}

/* A launch is sized in OpenCL's way or in CUDA's. The two count different things, so a mixture is a slip. */
static bool check_size_keys(const mw_case *c, const mw_parsed_launch *launch, mw_error *error)
{
    const mw_ini_entry *global = launch->keys[MW_KEY_GLOBAL], *local = launch->keys[MW_KEY_LOCAL];
    const mw_ini_entry *grid = launch->keys[MW_KEY_GRID], *block = launch->keys[MW_KEY_BLOCK];
    const mw_ini_entry *opencl = global ? global : local, *cuda = grid ? grid : block;
    if (opencl && cuda)
        return mw_fail_at(error, c->path, opencl->line > cuda->line ? opencl->line : cuda->line,
                          "'%s' does not go with '%s': give 'grid' (in blocks) and 'block', or else 'global' "
                          "(in work-items) and 'local'",
                          cuda->key, opencl->key);
    if (cuda && !block)
        return mw_fail_at(error, c->path, cuda->line,
                          "'grid' needs 'block', the number of threads in a block");
    if (cuda && !grid)
        return mw_fail_at(error, c->path, cuda->line, "'block' needs 'grid', the number of blocks");
    return global || grid ||
           mw_fail_at(error, c->path, launch->line,
                      "[%s%s] needs 'global', the number of work-items, or 'grid' and 'block'",
                      *launch->name ? "launch " : "case", launch->name);
}

static bool check_launch(const mw_case *c, const mw_parsed_launch *launch, mw_error *error)
{
    const mw_ini_entry *kernel = launch->keys[MW_KEY_KERNEL];
    if (!kernel)
        return mw_fail_at(error, c->path, launch->line,
                          "[%s%s] needs 'kernel = FILE.cl', or a .cu or .ptx file",
                          *launch->name ? "launch " : "case", launch->name);
    if (!check_size_keys(c, launch, error))
        return false;
    if (strstr(kernel->value, "${") && kernel->line > 0)
        return true;
    char *source = mw_store_text(c->store, kernel->value, error);
    const bool found = source != NULL;
    free(source);
    if (!found && kernel->line > 0)
        return mw_fail_at(error, c->path, kernel->line, "kernel: %s", error->message);
    return found;
}

/* As a parameter, the launch is swept, labelled and picked by --set like any other. */
static bool add_launch_param(mw_case *c, mw_error *error)
{
    if (mw_case_has_param(c, "launch"))
        return mw_fail_at(error, c->path, c->launches->line,
                          "in a sequence, 'launch' picks a launch: give your parameter another name");
    mw_document names;
    if (!mw_document_open(&names, error))
        return false;
    for (size_t k = 0; k < c->launch_count; k++)
        fprintf(names.out, "%s,", c->launches[k].name);
    mw_ini_entry entry = {
        .key = "launch", .value = mw_document_finish(&names, true, error), .line = c->launches->line};
    const bool ok = entry.value && add_param(c, &entry, error);
    if (ok)
        c->sweep.params[c->sweep.count - 1].holds_words = true;
    free(entry.value);
    return ok;
}

static bool finish_sequence(mw_case *c, mw_error *error)
{
    const mw_parsed_launch common = *c->launches;
    if (common.arg_count > 0)
        return mw_fail_at(error, c->path, common.args[0]->section_line,
                          "each launch has its own arguments: write [args %s], and put the buffers that "
                          "they share under [buffers]",
                          c->launches[1].name);
    memmove(c->launches, c->launches + 1, --c->launch_count * sizeof *c->launches);
    for (mw_parsed_launch *launch = c->launches; launch < c->launches + c->launch_count; launch++)
        for (size_t k = 0; k < MW_KEY_COUNT; k++)
            launch->keys[k] = launch->keys[k] ? launch->keys[k] : common.keys[k];
    return add_launch_param(c, error);
}

bool mw_read_sections(mw_case *c, mw_error *error)
{
    size_t capacity = 0;
    if (!check_format(c, error) || !mw_grow(c->launches, capacity, 0, error))
        return false;
    c->launches[c->launch_count++].name = "";
    for (mw_ini_entry *entry = c->ini.entries; entry < c->ini.entries + c->ini.count; entry++) {
        if (!*entry->section)
            return mw_fail_at(error, c->path, entry->line, "'%s' is in no section: put [case] above it",
                              entry->key);
        if (!check_section(c, entry, &capacity, error))
            return mw_blame(error, c->path, entry->section_line);
        if (!add_entry(c, entry, error))
            return mw_blame(error, c->path, entry->line);
    }
    if (c->launch_count > 1 && !finish_sequence(c, error))
        return false;
    for (size_t k = 0; k < c->launch_count; k++)
        if (!check_launch(c, &c->launches[k], error))
            return false;
    return true;
}
