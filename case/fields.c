#include "case/fields.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *inside_brackets(char *text)
{
    text[strlen(text) - 1] = '\0';
    return text + 1;
}

static unsigned round_up(unsigned bytes, unsigned alignment)
{
    return (bytes + alignment - 1) / alignment * alignment;
}

/* Takes "[COUNT]" from the end of a field. */
static bool cut_length(char *text, mw_scope *scope, int64_t *length, mw_error *error)
{
    char *open = strchr(text, '[');
    *length = 1;
    if (!open)
        return true;
    if (!mw_ends_with(open, "]"))
        return mw_fail(error, "an array is written 'float[3]' or 'float name[3]', not '%.60s'", text);
    *open = '\0';
    open[strlen(open + 1)] = '\0';
    return mw_evaluate_integer(open + 1, scope, length, error) &&
           (*length > 0 || mw_fail(error, "an array needs at least one element, not %" PRId64, *length));
}

static bool add_field(mw_fields *fields, char *text, mw_scope *scope, mw_error *error)
{
    int64_t length;
    if (*text == '{')
        return mw_fail(error, "a struct cannot hold a struct: list the inner one's fields and its padding");
    if (!cut_length(text, scope, &length, error))
        return false;
    char *name = text + strcspn(text, " \t");
    if (*name)
        *name++ = '\0';
    mw_field field = {.name = mw_trim(name)};
    if (!mw_scope_type(scope, text, &field.type, error))
        return false;
    if (field.name[mw_name_length(field.name)])
        return mw_fail(error,
                       "a field is a type and perhaps a name, and a comma follows it: '%.60s' is no name",
                       field.name);
    if (length > (MW_MAX_STRUCT_SCALARS - fields->scalars) / field.type.components)
        return mw_fail(error, "a struct has at most %d numbers", MW_MAX_STRUCT_SCALARS);
    field.scalars = (unsigned)length * field.type.components;
    field.offset = round_up(fields->bytes, mw_type_bytes(field.type));
    fields->bytes = field.offset + (unsigned)length * mw_type_bytes(field.type);
    fields->scalars += field.scalars;
    fields->fields[fields->count++] = field;
    return true;
}

bool mw_fields_parse(mw_fields *fields, char *text, mw_scope *scope, mw_error *error)
{
    fields->count = fields->scalars = fields->bytes = 0;
    if (!mw_is_tuple(text))
        return mw_fail(error, "a buffer of structs is written as in {int, float}[n]");
    unsigned alignment = 1;
    for (char *rest = inside_brackets(text), *item; rest;) {
        if (!mw_next_item(&rest, &item, error) || !add_field(fields, item, scope, error))
            return mw_fail(error, "field %zu: %s", fields->count + 1, error->message);
        const unsigned own = mw_type_bytes(fields->fields[fields->count - 1].type);
        alignment = own > alignment ? own : alignment;
    }
    fields->bytes = round_up(fields->bytes, alignment);
    return true;
}

mw_type mw_fields_stand_in(const mw_fields *fields)
{
    const unsigned bytes = fields->bytes;
    if (bytes > 128 || (bytes & (bytes - 1)) != 0)
        return (mw_type){MW_UCHAR, 1};
    const mw_scalar scalar = bytes == 128 ? MW_ULONG : bytes >= 4 ? MW_UINT : MW_UCHAR;
    return (mw_type){scalar, bytes / mw_scalar_bytes(scalar)};
}

typedef struct {
    mw_strand *strands; /* one for each scalar of the struct */
    size_t count;
    uint64_t elements, key;
    mw_scope *scope;
} strand_list;

/* Adds scalar `k` of the field. */
static bool add_strand(strand_list *list, const mw_field *field, unsigned k, const char *expression,
                       const char *label, mw_error *error)
{
    mw_contents *contents = mw_alloc(1, sizeof *contents, error);
    if (!contents)
        return false;
    const mw_type type = field->type;
    const unsigned offset =
        k / type.components * mw_type_bytes(type) + k % type.components * mw_scalar_bytes(type.scalar);
    list->strands[list->count++] = (mw_strand){contents, field->offset + offset};
    *contents = (mw_contents){
        .scalar = type.scalar, .count = list->elements, .origin = mw_format(error, "%s", label)};
    /* Each call of random() takes the next key, so the scalars' keys lie far apart. */
    const uint64_t key = list->key + ((uint64_t)list->count << 32);
    return contents->origin &&
           mw_contents_compile(contents, strcmp(expression, "default") == 0 ? NULL : expression, list->scope,
                               key, error);
}

/* `value` is one expression for all the field's scalars, or a list with one for each. */
static bool add_strands(strand_list *list, const mw_field *field, char *value, const char *label,
                        mw_error *error)
{
    const bool is_list = mw_is_tuple(value);
    char *rest = is_list ? inside_brackets(value) : NULL;
    unsigned k = 0;
    for (; k < field->scalars && (rest || !is_list); k++)
        if ((is_list && !mw_next_item(&rest, &value, error)) ||
            !add_strand(list, field, k, value, label, error))
            return false;
    return (k == field->scalars && !rest) ||
           mw_fail(error, "it takes one value, or a list of exactly %u", field->scalars);
}

static bool add_all_strands(strand_list *list, const mw_fields *fields, char *values, mw_error *error)
{
    if (values && !mw_is_tuple(values))
        return mw_fail(error, "a struct takes a value for each field, in braces, as in 'of {i, default}'");
    char *rest = values ? inside_brackets(values) : NULL;
    for (size_t k = 0; k < fields->count; k++) {
        const mw_field *field = &fields->fields[k];
        char fallback[] = "default", *value = fallback;
        char *label =
            *field->name ? mw_format(error, "field %s", field->name) : mw_format(error, "field %zu", k + 1);
        if (!label)
            return false;
        const bool ok = ((!rest || mw_next_item(&rest, &value, error)) &&
                         add_strands(list, field, value, label, error)) ||
                        mw_fail(error, "%s: %s", label, error->message);
        free(label);
        if (!ok)
            return false;
    }
    return !rest || mw_fail(error, "there are more values than the struct's %zu field%s", fields->count,
                            fields->count == 1 ? "" : "s");
}

bool mw_fields_fill(const mw_fields *fields, mw_contents *contents, char *values, mw_scope *scope,
                    uint64_t key, mw_error *error)
{
    strand_list list = {.strands = mw_alloc(fields->scalars, sizeof *list.strands, error),
                        .elements = contents->count * mw_scalar_bytes(contents->scalar) / fields->bytes,
                        .key = key,
                        .scope = scope};
    const bool ok = list.strands && add_all_strands(&list, fields, values, error) &&
                    mw_contents_weave(contents, list.strands, list.count, fields->bytes, scope->store, error);
    for (size_t k = 0; k < list.count; k++)
        mw_contents_free(list.strands[k].contents);
    free(list.strands);
    return ok;
}
