/* A case's life, and its parameters. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"
#include "case/parsed.h"

#include <stdlib.h>
#include <string.h>

static char *stem_of(const char *path, mw_error *error)
{
    const char *name = mw_file_name_of(path), *dot = strrchr(name, '.');
    return mw_format(error, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

mw_case *mw_case_make(const char *text, const char *path, mw_store *store, const mw_case_edits *edits,
                      mw_error *error)
{
    mw_case *c = store ? mw_alloc(1, sizeof *c, error) : NULL;
    if (!c) {
        mw_store_free(store);
        return NULL;
    }
    c->path = mw_format(error, "%s", path);
    c->name = stem_of(path, error);
    c->text = mw_format(error, "%s", text);
    c->store = store;
    c->sweep = (mw_sweep){.path = c->path, .store = c->store};
    if (c->path && c->name && c->text && mw_ini_parse(text, path, &c->ini, error) &&
        (!edits || mw_apply_edits(edits, &c->ini, store, error)) &&
        (c->sweep.params = mw_alloc(c->ini.count + 1, sizeof(mw_sweep_param), error)) &&
        mw_read_sections(c, error) && mw_sweep_plan(&c->sweep, error))
        return c;
    mw_case_free(c);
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
        mw_blob *copy = mw_blob_copy(files[k].data, files[k].bytes, error);
        if (!copy || !mw_store_add(store, (mw_memory_file){files[k].name, copy}, error)) {
            mw_store_free(store);
            store = NULL;
        }
        mw_blob_release(copy);
    }
    return mw_case_make(text, path, store, NULL, error);
}

void mw_case_free(mw_case *c)
{
    if (!c)
        return;
    mw_sweep_free(&c->sweep);
    free(c->launches);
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
    return c->launches->keys[MW_KEY_KERNEL]->value;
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

bool mw_case_constrain(mw_case *c, const char *expression, mw_error *error)
{
    return mw_sweep_constrain(&c->sweep, expression, 0, error) && mw_sweep_plan(&c->sweep, error);
}

bool mw_case_constraint(const mw_case *c, size_t index, mw_constraint_effect *effect)
{
    if (index >= c->sweep.constraint_count)
        return false;
    *effect =
        (mw_constraint_effect){c->sweep.constraints[index].expression, c->sweep.constraints[index].left_out};
    return true;
}

bool mw_case_is_sequence(const mw_case *c)
{
    return *c->launches->name != '\0';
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
    *param = (mw_sweep_param){
        .name = old.name, .swept_in_file = old.swept_in_file, .holds_words = old.holds_words};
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
