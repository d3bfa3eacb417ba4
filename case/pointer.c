/* Two forms of argument that real programs need:
 *     BUFFER [+ ELEMENTS]
 *     raw(HEXADECIMAL BYTES) */
#include "base/alloc.h"
#include "base/text.h"
#include "case/expression.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RAW_BYTES = 4096, MAX_NAME_BYTES = 160 };

static const char *after_name(const char *text, size_t *length)
{
    *length = strcspn(text, " \t+-");
    return text + *length + strspn(text + *length, " \t");
}

bool mw_points_into(const char *text, const char *name)
{
    size_t length;
    const char *rest = after_name(text, &length);
    return length == strlen(name) && strncmp(text, name, length) == 0 && strchr("+-", *rest);
}

bool mw_parse_pointer(mw_arg *arg, const char *text, const mw_launch *launch, mw_scope *scope,
                      mw_error *error)
{
    size_t length;
    char name[MAX_NAME_BYTES];
    const char *sum = after_name(text, &length);
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    const mw_arg *target = mw_scope_find(scope, text, length) ? NULL : mw_launch_find_buffer(launch, name);
    if (!target || target == arg || !mw_points_into(text, name))
        return true;
    int64_t elements = 0;
    if (*sum && !mw_evaluate_integer(sum, scope, &elements, error))
        return false;
    const int64_t size = mw_type_bytes(target->type), start = (int64_t)target->offset / size,
                  count = (int64_t)target->bytes / size;
    if (elements < -start || elements > count - start)
        return mw_fail(error, "%" PRId64 " elements from %s is outside %s, which has %" PRId64, elements,
                       name, mw_owner_of(target)->name, count);
    *arg = (mw_arg){.name = arg->name,
                    .line = arg->line,
                    .kind = MW_ARG_BUFFER,
                    .type = target->type,
                    .bytes = target->bytes,
                    .contents = target->contents,
                    .placement = target->placement,
                    .owner = mw_owner_of(target),
                    .offset = (uint64_t)((start + elements) * size)};
    return true;
}

bool mw_parse_raw(mw_arg *arg, char *text, mw_error *error)
{
    const char *at = mw_after_word(text, "raw");
    if (!at || *at != '(' || !mw_ends_with(at, ")"))
        return true;
    arg->value_count = 1;
    if (!(arg->raw = mw_alloc(strlen(at), 1, error)) ||
        !(arg->values = mw_alloc(1, sizeof *arg->values, error)))
        return false;
    *arg->values = mw_integer(0);
    for (at++; (at += strspn(at, " "))[1]; at += 2) {
        if (!isxdigit((unsigned char)at[0]) || !isxdigit((unsigned char)at[1]))
            return mw_fail(error, "raw() takes bytes of two hexadecimal digits each, not '%.20s'", at);
        arg->raw[arg->bytes++] = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
    }
    return (arg->bytes > 0 && arg->bytes <= MAX_RAW_BYTES) ||
           mw_fail(error, "raw() takes 1 to %d bytes", MAX_RAW_BYTES);
}
