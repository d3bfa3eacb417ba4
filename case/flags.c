/* A case from command-line flags. */
#include "base/alloc.h"
#include "base/text.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    mw_case_line *lines;
    size_t count;
    char **copies; /* that the lines point into */
    size_t copy_count;
} line_list;

/* Does nothing if `value` is NULL. */
static void add_line(line_list *list, const char *section, const char *key, const char *value)
{
    if (value)
        list->lines[list->count++] = (mw_case_line){section, key, value};
}

/* The value is NULL if there is no "=". */
static bool split(line_list *list, const char *typed, mw_case_line *line, mw_error *error)
{
    char *rest = list->copies[list->copy_count++] = mw_format(error, "%s", typed);
    if (!rest)
        return false;
    line->key = mw_trim(strsep(&rest, "="));
    line->value = rest ? mw_trim(rest) : NULL;
    return true;
}

static bool add_argument(line_list *list, const char *typed, mw_error *error)
{
    mw_case_line arg;
    if (!split(list, typed, &arg, error))
        return false;
    if (!arg.value || !*arg.key)
        return mw_fail_usage(error, "--arg takes NAME=VALUE, such as n=1024 or 'a=float[n]', not '%s'",
                             typed);
    bool is_pointer = false;
    for (const mw_case_line *line = list->lines; line < list->lines + list->count; line++) {
        if (strcmp(line->section, "args") != 0)
            continue;
        if (strcmp(line->key, arg.key) == 0)
            return mw_fail_usage(error, "--arg gives '%s' twice", arg.key);
        is_pointer |= strcmp(line->key, line->value) != 0 && mw_points_into(arg.value, line->key);
    }
    const bool is_param = !is_pointer && !mw_starts_with(arg.value, "raw(") &&
                          !mw_arg_is_compound(arg.value) && !strpbrk(arg.key, ".[");
    add_line(list, "params", arg.key, is_param ? arg.value : NULL);
    add_line(list, "args", arg.key, is_param ? arg.key : arg.value);
    return true;
}

/* In an expression any use of the name counts, and in other text only ${name}. */
static bool refers_to(const char *text, bool is_expression, const char *name)
{
    for (const char *at = text; at && *at;) {
        const size_t length = mw_name_length(at);
        if (length == strlen(name) && mw_starts_with(at, name) &&
            (is_expression || (at - text >= 2 && mw_starts_with(at - 2, "${"))))
            return true;
        at += length ? length : 1;
    }
    return false;
}

/* A setting that nothing refers to is left for mw_case_set to refuse, as it is most likely misspelt. */
static bool add_setting(line_list *list, const mw_case_flags *flags, const char *typed, mw_error *error)
{
    mw_case_line setting;
    if (!split(list, typed, &setting, error))
        return false;
    const char *const sizes[] = {flags->global, flags->local, flags->grid, flags->block, flags->shared};
    const char *name = setting.key;
    bool is_used = refers_to(flags->entry, false, name) || refers_to(flags->options, false, name);
    for (size_t k = 0; k < MW_COUNT(sizes); k++)
        is_used |= refers_to(sizes[k], true, name);
    bool is_argument = false;
    for (size_t k = 0; k < flags->arg_count; k++) {
        const char *arg = flags->args[k] + strspn(flags->args[k], " ");
        is_used |= refers_to(strchr(arg, '='), true, name);
        is_argument |= strcspn(arg, " =") == strlen(name) && mw_starts_with(arg, name);
    }
    add_line(list, "params", name, *name && is_used && !is_argument ? setting.value : NULL);
    return true;
}

mw_case *mw_case_from_flags(const mw_case_flags *flags, mw_error *error)
{
    const size_t typed = flags->arg_count + flags->setting_count;
    line_list list = {.lines = mw_alloc(MW_KEY_COUNT + 2 * typed, sizeof *list.lines, error),
                      .copies = (char **)mw_alloc(typed, sizeof *list.copies, error)};
    bool ok = list.lines && list.copies;
    const char *const keys[][2] = {{"entry", flags->entry},   {"options", flags->options},
                                   {"global", flags->global}, {"local", flags->local},
                                   {"grid", flags->grid},     {"block", flags->block},
                                   {"shared", flags->shared}};
    for (size_t k = 0; ok && k < MW_COUNT(keys); k++)
        add_line(&list, "case", keys[k][0], keys[k][1]);
    for (size_t k = 0; ok && k < flags->setting_count; k++)
        ok = add_setting(&list, flags, flags->settings[k], error);
    for (size_t k = 0; ok && k < flags->arg_count; k++)
        ok = add_argument(&list, flags->args[k], error);
    const mw_case_edits edits = {.lines = list.lines, .line_count = list.count};
    mw_case *c = ok ? mw_case_of_kernel(flags->kernel_path, &edits, error) : NULL;
    while (list.copy_count)
        free(list.copies[--list.copy_count]);
    free((void *)list.copies);
    free(list.lines);
    return c;
}
