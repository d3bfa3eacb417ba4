/* Works out one point of a case. */
#include "base/alloc.h"
#include "base/text.h"
#include "case/parsed.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Room for the kernels' own variables, which the tracer puts after the buffers. */
#define VARIABLES_BYTES (UINT64_C(4) << 30)

static bool read_arg(const mw_case *c, const mw_ini_entry *entry, mw_arg *arg, const mw_launch *launch,
                     mw_scope *scope, mw_error *error)
{
    *arg = (mw_arg){.name = mw_format(error, "%s", entry->key), .line = entry->line, .kind = MW_ARG_VALUE};
    char *text = arg->name ? mw_scope_paste(scope, entry->value, error) : NULL;
    const bool ok = text && mw_parse_pointer(arg, text, launch, scope, error) &&
                    (arg->owner || mw_parse_raw(arg, text, error)) &&
                    (arg->owner || arg->raw || mw_arg_parse(arg, text, launch, scope, error));
    free(text);
    if (!ok)
        mw_sweep_locate(&c->sweep, scope, entry->line, entry->key, error);
    return ok;
}

static bool read_buffers(const mw_case *c, mw_sequence *sequence, mw_scope *scope, mw_error *error)
{
    if (!(sequence->buffers = mw_alloc(c->ini.count, sizeof *sequence->buffers, error)))
        return false;
    for (const mw_ini_entry *entry = c->ini.entries; entry < c->ini.entries + c->ini.count; entry++) {
        if (strcmp(entry->section, "buffers") != 0)
            continue;
        mw_arg *buffer = &sequence->buffers[sequence->buffer_count++];
        if (!read_arg(c, entry, buffer, sequence->launches, scope, error))
            return false;
        if (buffer->kind != MW_ARG_BUFFER)
            return mw_fail_at(error, c->path, entry->line, "%s: [buffers] is for buffers, such as float[n]",
                              entry->key);
        if (mw_scope_find(scope, entry->key, strlen(entry->key)))
            return mw_fail_at(error, c->path, entry->line, "'%s' is both a parameter and a buffer",
                              entry->key);
    }
    return true;
}

static bool read_args(const mw_case *c, const mw_parsed_launch *parsed, mw_launch *launch, mw_scope *scope,
                      mw_error *error)
{
    bool ok = (launch->args = mw_alloc(parsed->arg_count, sizeof *launch->args, error));
    for (size_t k = 0; ok && k < parsed->arg_count; k++)
        ok = read_arg(c, parsed->args[k], &launch->args[launch->arg_count++], launch, scope, error);
    return ok;
}

static void place_buffers(mw_arg *args, size_t count, uint64_t *address)
{
    for (mw_arg *arg = args; arg < args + count; arg++) {
        if (arg->kind != MW_ARG_BUFFER || arg->owner)
            continue;
        arg->address = *address;
        *address += (arg->bytes + MW_BUFFER_ALIGNMENT - 1) / MW_BUFFER_ALIGNMENT * MW_BUFFER_ALIGNMENT;
    }
}

/* A buffer that outlasts one launch must have one address throughout. */
static bool read_history(const mw_case *c, mw_sequence *sequence, mw_scope *scope, mw_error *error)
{
    bool is_needed = sequence->count > 1;
    for (size_t k = 0; k < c->ini.count; k++)
        is_needed |= strcmp(c->ini.entries[k].section, "history") == 0;
    if (!is_needed)
        return true;
    sequence->free_address = MW_FIRST_ADDRESS;
    place_buffers(sequence->buffers, sequence->buffer_count, &sequence->free_address);
    for (mw_launch *launch = sequence->launches; launch < sequence->launches + sequence->count; launch++)
        place_buffers(launch->args, launch->arg_count, &sequence->free_address);
    uint64_t spare = sequence->free_address + VARIABLES_BYTES;
    for (const mw_ini_entry *entry = c->ini.entries; entry < c->ini.entries + c->ini.count; entry++) {
        if (strcmp(entry->section, "history") != 0)
            continue;
        char *text = mw_scope_paste(scope, entry->value, error);
        const bool ok = text && mw_read_history_line(text, sequence->launches, scope, &spare, error);
        free(text);
        if (!ok) {
            mw_sweep_locate(&c->sweep, scope, entry->line, entry->key, error);
            return false;
        }
    }
    return true;
}

static bool copy_params(const mw_sweep *sweep, const mw_scope *scope, mw_launch *launch, mw_error *error)
{
    launch->params = mw_alloc(sweep->count, sizeof *launch->params, error);
    bool ok = launch->params != NULL;
    for (size_t k = 0; ok && k < sweep->count; k++) {
        mw_param *param = &launch->params[launch->param_count++];
        param->name = mw_format(error, "%s", scope->variables[k].name);
        param->text = mw_format(error, "%s", scope->variables[k].text);
        param->swept = sweep->params[k].is_list || sweep->params[k].swept_in_file;
        ok = param->name && param->text;
    }
    return ok;
}

char *mw_case_label(const mw_case *c, size_t point, mw_error *error)
{
    return mw_sweep_label(&c->sweep, point, error);
}

static bool start_launch(const mw_case *c, size_t index, const char *label, mw_sequence *sequence,
                         mw_scope *scope, mw_error *error)
{
    const mw_parsed_launch *parsed = &c->launches[index];
    const mw_ini_entry *entry = parsed->keys[parsed->keys[MW_KEY_ENTRY] ? MW_KEY_ENTRY : MW_KEY_KERNEL];
    mw_launch *launch = &sequence->launches[index];
    *launch = (mw_launch){.sequence = sequence,
                          .case_name = mw_format(error, "%s", c->name),
                          .case_path = mw_format(error, "%s", c->path),
                          .label = mw_format(error, "%s", label),
                          .entry_line = entry->line,
                          .args_line = parsed->arg_count ? parsed->args[0]->section_line : entry->line,
                          .options = mw_alloc(1, 1, error),
                          .global = {1, 1, 1},
                          .local = {1, 1, 1},
                          .seed = 1};
    return launch->case_name && launch->case_path && launch->label && launch->options &&
           copy_params(&c->sweep, scope, launch, error) && mw_read_keys(c, parsed, launch, scope, error);
}

static bool read_sequence(const mw_case *c, const char *label, mw_sequence *sequence, mw_scope *scope,
                          mw_error *error)
{
    /* Every point must describe the same sequence, so no value may depend on which launch it picks. */
    const size_t hidden = mw_case_is_sequence(c);
    scope->count -= hidden;
    bool ok = true;
    for (size_t k = 0; ok && k < sequence->count; k++)
        ok = start_launch(c, k, label, sequence, scope, error);
    ok = ok && read_buffers(c, sequence, scope, error);
    for (size_t k = 0; ok && k < sequence->count; k++)
        ok = read_args(c, &c->launches[k], &sequence->launches[k], scope, error);
    ok =
        ok && mw_read_restore(c, sequence->launches, scope, error) && read_history(c, sequence, scope, error);
    scope->count += hidden;
    return ok;
}

static mw_launch *pick_launch(const mw_case *c, mw_sequence *sequence, mw_scope *scope, mw_error *error)
{
    if (!mw_case_is_sequence(c))
        return sequence->launches;
    const char *names[MW_MAX_LAUNCHES], *wanted = scope->variables[scope->count - 1].text;
    for (size_t k = 0; k < c->launch_count; k++) {
        names[k] = c->launches[k].name;
        if (strcasecmp(names[k], wanted) == 0)
            return &sequence->launches[k];
    }
    (void)mw_fail_usage(error, "%s has no [launch %s]", c->path, wanted);
    mw_suggest(wanted, names, c->launch_count, error);
    return NULL;
}

mw_launch *mw_case_launch(const mw_case *c, size_t point, mw_error *error)
{
    mw_sequence *sequence = mw_alloc(1, sizeof *sequence, error);
    mw_launch *launches = sequence ? mw_alloc(c->launch_count, sizeof *launches, error) : NULL;
    if (!launches) {
        free(sequence);
        return NULL;
    }
    *sequence = (mw_sequence){.launches = launches, .count = c->launch_count};
    launches->sequence = sequence;
    mw_scope scope = {0};
    char *label = mw_case_label(c, point, error);
    mw_launch *launch = label && mw_sweep_point(&c->sweep, point, &scope, error)
                            ? pick_launch(c, sequence, &scope, error)
                            : NULL;
    if (!launch || !read_sequence(c, label, sequence, &scope, error)) {
        if (label && *label)
            mw_error_set(error, error->is_usage, "%s (at %s)", error->message, label);
        mw_launch_free(launches);
        launch = NULL;
    }
    mw_scope_free(&scope);
    free(label);
    return launch;
}
