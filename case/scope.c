#include "case/scope.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/text.h"
#include "case/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PASTED_BYTES = 16384 };

const mw_variable *mw_scope_find(const mw_scope *scope, const char *name, size_t length)
{
    for (size_t k = 0; k < scope->count; k++)
        if (strncmp(scope->variables[k].name, name, length) == 0 && scope->variables[k].name[length] == '\0')
            return &scope->variables[k];
    return NULL;
}

static void fail_unknown(const mw_scope *scope, const char *name, size_t length, mw_error *error)
{
    char typed[80];
    snprintf(typed, sizeof typed, "%.*s", (int)length, name);
    if (scope->launch && mw_launch_find_buffer(scope->launch, typed) &&
        mw_scope_buffer(scope, typed, error)) {
        (void)mw_fail(error, "'%s' is a buffer, not a number: %s[0] is its first element", typed, typed);
        return;
    }
    const char **names = mw_alloc(scope->count, sizeof *names, error);
    if (!names)
        return;
    size_t known = 0;
    for (; known < scope->count && scope->variables[known].text; known++)
        names[known] = scope->variables[known].name;
    (void)mw_fail(error, "unknown name '%s': it is not under [params]", typed);
    mw_suggest(typed, names, known, error);
    free((void *)names);
}

const mw_variable *mw_scope_use(mw_scope *scope, const char *name, size_t length, mw_error *error)
{
    const mw_variable *variable = mw_scope_find(scope, name, length);
    if (variable && variable->text) {
        scope->used_varying |= variable->varies;
        return variable;
    }
    scope->met_unknown_name = !variable;
    if (variable)
        (void)mw_fail(error, "'%s' has no value yet: a parameter may use only those above it",
                      variable->name);
    else
        fail_unknown(scope, name, length, error);
    return NULL;
}

const mw_contents *mw_scope_buffer(const mw_scope *scope, const char *name, mw_error *error)
{
    if (!scope->launch)
        return mw_fail_null(
            error, "%.60s[...] cannot be read here: only arguments and buffers can read a buffer", name);
    const mw_arg *buffer = mw_launch_find_buffer(scope->launch, name);
    if (!buffer)
        return mw_fail_null(error, "there is no buffer '%.60s' above this one", name);
    if (!buffer->contents)
        return mw_fail_null(error, "'%s' cannot be computed from itself", name);
    if (buffer->contents->is_struct)
        return mw_fail_null(error,
                            "'%s' holds structs, which cannot be read: give the field a buffer of its own, "
                            "and fill the struct from that",
                            name);
    return buffer->contents;
}

bool mw_scope_type(const mw_scope *scope, const char *name, mw_type *type, mw_error *error)
{
    if (mw_type_parse(name, type))
        return true;
    if (mw_scope_find(scope, name, strlen(name)))
        return mw_fail(error, "to use the parameter %s as a type, write ${%s}", name, name);
    const char *names[MW_DOUBLE + 1];
    for (size_t k = 0; k < MW_COUNT(names); k++)
        names[k] = mw_scalar_name((mw_scalar)k);
    (void)mw_fail(error, "unknown type '%.60s'", name);
    if (!mw_suggest(name, names, MW_COUNT(names), error))
        (void)mw_fail(error,
                      "%s; use an OpenCL type such as uint or float4, a struct such as {int, float}, or a "
                      "buffer that is above this one",
                      error->message);
    return false;
}

static bool paste_into(mw_scope *scope, const char *text, FILE *out, mw_error *error)
{
    size_t pasted = 0;
    for (const char *open; (open = strstr(text, "${"));) {
        const char *close = strchr(open, '}');
        if (!close)
            return mw_fail(error, "'${' has no closing '}'");
        const mw_variable *variable = mw_scope_use(scope, open + 2, (size_t)(close - open - 2), error);
        if (!variable)
            return false;
        pasted += strlen(variable->text);
        if (pasted > MAX_PASTED_BYTES)
            return mw_fail(error, "${...} adds over %d characters to one value", MAX_PASTED_BYTES);
        fwrite(text, 1, (size_t)(open - text), out);
        fputs(variable->text, out);
        if (!variable->problem && !variable->number.is_integer && !strpbrk(variable->text, ".e"))
            fputs(".0", out); /* it must stay a real number */
        text = close + 1;
    }
    fputs(text, out);
    return !ferror(out) || mw_fail(error, "out of memory");
}

char *mw_scope_paste(mw_scope *scope, const char *text, mw_error *error)
{
    mw_document pasted;
    if (!mw_document_open(&pasted, error))
        return NULL;
    return mw_document_finish(&pasted, paste_into(scope, text, pasted.out, error), error);
}

void mw_scope_free(mw_scope *scope)
{
    for (size_t k = 0; k < scope->count; k++) {
        free(scope->variables[k].text);
        free(scope->variables[k].problem);
    }
    free(scope->variables);
    *scope = (mw_scope){0};
}
