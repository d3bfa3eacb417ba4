/* Reads a case and checks its structure. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FORMAT_VERSION = 1 };

static const char *const key_names[MW_KEY_COUNT] = {
    [MW_KEY_FORMAT] = "format",  [MW_KEY_KERNEL] = "kernel",
    [MW_KEY_ENTRY] = "entry",    [MW_KEY_OPTIONS] = "options",
    [MW_KEY_GLOBAL] = "global",  [MW_KEY_LOCAL] = "local",
    [MW_KEY_GRID] = "grid",      [MW_KEY_BLOCK] = "block",
    [MW_KEY_SHARED] = "shared",  [MW_KEY_USEFUL_BYTES] = "useful_bytes",
    [MW_KEY_CACHE] = "cache",    [MW_KEY_SEED] = "seed",
    [MW_KEY_RESTORE] = "restore"};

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

static bool add_key(mw_case *c, const mw_ini_entry *entry, mw_error *error)
{
    for (size_t k = 0; k < MW_KEY_COUNT; k++) {
        if (strcasecmp(entry->key, key_names[k]) != 0)
            continue;
        if (c->keys[k])
            return mw_fail(error, "'%s' is given twice in [case], first on line %d", key_names[k],
                           c->keys[k]->line);
        c->keys[k] = entry;
        return *entry->value || k == MW_KEY_OPTIONS || k == MW_KEY_RESTORE ||
               mw_fail(error, "'%s' has no value", entry->key);
    }
    (void)mw_fail(error, "unknown key '%s' in [case]", entry->key);
    if (!mw_suggest(entry->key, key_names, MW_KEY_COUNT, error))
        (void)mw_fail(error,
                      "%s; the keys are kernel, entry, options, global, local, grid, block, shared, "
                      "useful_bytes, cache, seed, restore and format",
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

static bool add_entry(mw_case *c, mw_ini_entry *entry, mw_error *error)
{
    tidy_value(entry);
    if (strcmp(entry->section, "case") == 0)
        return add_key(c, entry, error);
    if (entry->key[strcmp(entry->section, "args") ? mw_name_length(entry->key) : member_length(entry->key)])
        return mw_fail(error, "'%s' is not a name: use letters, digits and _", entry->key);
    if (!*entry->value)
        return mw_fail(error, "'%s' has no value", entry->key);
    if (strcmp(entry->section, "params") == 0)
        return add_param(c, entry, error);
    if (c->arg_count == MW_MAX_ARGS)
        return mw_fail(error, "more than %d arguments", MW_MAX_ARGS);
    c->args[c->arg_count++] = entry;
    return true;
}

static bool check_section(const mw_case *c, const mw_ini_entry *entry, mw_error *error)
{
    static const char *const sections[] = {"case", "params", "args"};
    for (size_t k = 0; k < MW_COUNT(sections); k++)
        if (strcmp(entry->section, sections[k]) == 0)
            return true;
    if (!*entry->section)
        return mw_fail_at(error, c->path, entry->line, "'%s' is in no section: put [case] above it",
                          entry->key);
    (void)mw_fail_at(error, c->path, entry->section_line, "unknown section [%s]", entry->section);
    if (!mw_suggest(entry->section, sections, MW_COUNT(sections), error))
        (void)mw_fail(error, "%s; a case has [case], [params] and [args]", error->message);
    return false;
}

/* Before all else, since a later format may have keys that this one does not know. */
static bool check_format(const mw_case *c, mw_error *error)
{
    for (size_t k = 0; k < c->ini.count; k++) {
        const mw_ini_entry *entry = &c->ini.entries[k];
        double version;
        if (strcmp(entry->section, "case") == 0 && strcasecmp(entry->key, "format") == 0 &&
            !(mw_parse_number(entry->value, &version, error) && version == FORMAT_VERSION))
            return mw_fail_at(error, c->path, entry->line,
                              "this memwall reads case files of format %d, not '%.20s'", FORMAT_VERSION,
                              entry->value);
    }
    return true;
}

/* A launch is sized in OpenCL's way or in CUDA's. The two count different things, so a mixture is a slip. */
static bool check_size_keys(const mw_case *c, int case_line, mw_error *error)
{
    const mw_ini_entry *global = c->keys[MW_KEY_GLOBAL], *local = c->keys[MW_KEY_LOCAL];
    const mw_ini_entry *grid = c->keys[MW_KEY_GRID], *block = c->keys[MW_KEY_BLOCK];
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
           mw_fail_at(error, c->path, case_line,
                      "[case] needs 'global', the number of work-items, or 'grid' and 'block'");
}

static bool read_entries(mw_case *c, mw_error *error)
{
    int case_line = 0;
    for (size_t k = 0; k < c->ini.count; k++) {
        mw_ini_entry *entry = &c->ini.entries[k];
        if (!check_section(c, entry, error))
            return false;
        if (!add_entry(c, entry, error))
            return mw_blame(error, c->path, entry->line);
        case_line = strcmp(entry->section, "case") == 0 ? entry->section_line : case_line;
    }
    const mw_ini_entry *kernel = c->keys[MW_KEY_KERNEL];
    if (!kernel)
        return mw_fail_at(error, c->path, case_line,
                          "[case] needs 'kernel = FILE.cl', or a .cu or .ptx file");
    if (!check_size_keys(c, case_line, error))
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

static char *stem_of(const char *path, mw_error *error)
{
    const char *name = mw_file_name_of(path), *dot = strrchr(name, '.');
    return mw_format(error, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

mw_case *mw_case_from_ini(mw_ini *ini, const char *text, const char *path, mw_store *store, mw_error *error)
{
    mw_case *c = mw_alloc(1, sizeof *c, error);
    if (!c) {
        mw_ini_free(ini);
        mw_store_free(store);
        return NULL;
    }
    c->ini = *ini;
    c->path = mw_format(error, "%s", path);
    c->name = stem_of(path, error);
    c->text = mw_format(error, "%s", text);
    c->store = store;
    c->sweep = (mw_sweep){
        .path = c->path, .store = c->store, .params = mw_alloc(ini->count, sizeof(mw_sweep_param), error)};
    if (c->path && c->name && c->text && c->store && c->sweep.params && check_format(c, error) &&
        read_entries(c, error) && mw_sweep_plan(&c->sweep, error))
        return c;
    mw_case_free(c);
    return NULL;
}

/* Takes over `store`, which is NULL if it could not be made. */
static mw_case *parse(const char *text, const char *path, mw_store *store, mw_error *error)
{
    mw_ini ini;
    if (store && mw_ini_parse(text, path, &ini, error))
        return mw_case_from_ini(&ini, text, path, store, error);
    mw_store_free(store);
    return NULL;
}

mw_case *mw_case_parse(const char *text, const char *path, mw_error *error)
{
    return mw_case_parse_with_files(text, path, NULL, 0, error);
}

mw_case *mw_case_parse_with_files(const char *text, const char *path, const mw_case_file *files, size_t count,
                                  mw_error *error)
{
    mw_store *store = mw_store_new(path, false, error);
    for (size_t k = 0; store && k < count; k++) {
        if (!mw_store_add(store, files[k].name, files[k].data, files[k].bytes, error)) {
            mw_store_free(store);
            return NULL;
        }
    }
    return parse(text, path, store, error);
}

mw_case *mw_case_parse_built_in(const char *text, const char *path, mw_error *error)
{
    return parse(text, path, mw_store_new(path, true, error), error);
}

void mw_case_free(mw_case *c)
{
    if (!c)
        return;
    for (size_t k = 0; k < c->sweep.count; k++)
        mw_sweep_param_free(&c->sweep.params[k]);
    free(c->sweep.params);
    mw_store_free(c->store);
    mw_ini_free(&c->ini);
    free(c->path);
    free(c->name);
    free(c->text);
    free(c);
}

const char *mw_case_name(const mw_case *c)
{
    return c->name;
}

const char *mw_case_kernel(const mw_case *c)
{
    return c->keys[MW_KEY_KERNEL]->value;
}

const char *mw_case_description(const mw_case *c)
{
    return c->ini.description ? c->ini.description : "";
}

const char *mw_case_text(const mw_case *c)
{
    return c->text;
}

size_t mw_case_point_count(const mw_case *c)
{
    return c->sweep.point_count;
}

static mw_sweep_param *find_param(const mw_case *c, const char *name)
{
    for (size_t k = 0; k < c->sweep.count; k++)
        if (strcmp(c->sweep.params[k].name, name) == 0)
            return &c->sweep.params[k];
    return NULL;
}

bool mw_case_has_param(const mw_case *c, const char *name)
{
    return find_param(c, name) != NULL;
}

static bool fail_no_such_param(const mw_case *c, const char *name, mw_error *error)
{
    const char *names[MW_MAX_PARAMS];
    for (size_t k = 0; k < c->sweep.count; k++)
        names[k] = c->sweep.params[k].name;
    (void)mw_fail_usage(error, "%s has no parameter '%s'", c->path, name);
    mw_suggest(name, names, c->sweep.count, error);
    return false;
}

bool mw_case_set(mw_case *c, const char *name, const char *values, mw_error *error)
{
    mw_sweep_param *param = find_param(c, name);
    if (!param)
        return fail_no_such_param(c, name, error);
    mw_sweep_param old = *param;
    *param = (mw_sweep_param){.name = old.name, .swept_in_file = old.swept_in_file};
    const bool parsed = mw_sweep_param_parse(param, values, false, error);
    if (!parsed)
        mw_sweep_locate(&c->sweep, NULL, 0, name, error);
    if (parsed && mw_sweep_plan(&c->sweep, error)) {
        mw_sweep_param_free(&old);
        return true;
    }
    mw_sweep_param_free(param);
    *param = old;
    mw_error ignored;
    mw_sweep_plan(&c->sweep, &ignored);
    error->is_usage = true;
    return false;
}
