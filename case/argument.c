/* One line of [args]:
 *     TYPE[COUNT] [of EXPRESSION | from SOURCE] [in PLACE]
 *     local TYPE[COUNT]
 *     null
 *     EXPRESSION, or (EXPRESSION, ...) */
#include "base/alloc.h"
#include "base/text.h"
#include "case/buffer.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_VALUES = 4096, MAX_TUPLE_DEPTH = 16 };
static const uint64_t max_buffer_bytes = (uint64_t)1 << 40;

static bool is_tuple(const char *text)
{
    if (*text != '(' && *text != '{')
        return false;
    const char *close = mw_find_outside(text + 1, *text == '(' ? ")" : "}");
    return *close && !close[1] && (*text == '{' || mw_find_outside(text + 1, ",") < close);
}

bool mw_arg_is_compound(const char *text)
{
    return *mw_find_outside(text, "[") || is_tuple(text);
}

static bool parse_values(mw_arg *arg, char *text, size_t *capacity, unsigned depth, mw_scope *scope,
                         mw_error *error)
{
    if (arg->value_count == MAX_VALUES || depth > MAX_TUPLE_DEPTH)
        return mw_fail(error, "a value has at most %d numbers, nested at most %d deep", MAX_VALUES,
                       MAX_TUPLE_DEPTH);
    if (!is_tuple(text))
        return mw_reserve(&arg->values, capacity, arg->value_count + 1, sizeof *arg->values, error) &&
               mw_evaluate(text, scope, &arg->values[arg->value_count++], error);
    text[strlen(text) - 1] = '\0';
    for (char *rest = text + 1, *item; rest;)
        if (!mw_next_item(&rest, &item, error) || !parse_values(arg, item, capacity, depth + 1, scope, error))
            return false;
    return true;
}

static bool parse_type(const char *name, const mw_scope *scope, mw_type *type, mw_error *error)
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
        (void)mw_fail(error, "%s; use an OpenCL type such as uint or float4, even for a struct",
                      error->message);
    return false;
}

static bool parse_size(mw_arg *arg, const char *text, mw_scope *scope, mw_error *error)
{
    int64_t count;
    if (!mw_evaluate_integer(text, scope, &count, error))
        return false;
    if (count < 1)
        return mw_fail(error, "a buffer needs at least one element, not %" PRId64, count);
    if ((uint64_t)count > max_buffer_bytes / mw_type_bytes(arg->type))
        return mw_fail(error, "the buffer is too large: %s, and the limit is %s",
                       mw_bytes_text((double)count * mw_type_bytes(arg->type)).text,
                       mw_bytes_text((double)max_buffer_bytes).text);
    arg->bytes = (uint64_t)count * mw_type_bytes(arg->type);
    return true;
}

/* Takes "in PLACE" from the start or the end of *text. */
static bool cut_placement(char **text, mw_placement *placement, mw_error *error)
{
    static const char *const names[] = {[MW_IN_DEVICE] = "device",
                                        [MW_IN_HOST] = "host",
                                        [MW_IN_SVM_COARSE] = "svm-coarse",
                                        [MW_IN_SVM_FINE] = "svm-fine"};
    char *name = mw_after_word(*text, "in");
    if (name) {
        *text = name + strcspn(name, " \t");
        if (**text)
            *(*text)++ = '\0';
    } else {
        char *in = NULL;
        for (char *at = *text; *(at = (char *)mw_find_outside(at, " \t")); at++)
            in = mw_after_word(at + 1, "in") ? at : in;
        if (!in || strpbrk(in, "./")) /* part of a file's name */
            return true;
        *in = '\0';
        name = mw_after_word(in + 1, "in");
    }
    *text = mw_trim(*text);
    for (size_t k = 0; k < MW_COUNT(names); k++) {
        *placement = (mw_placement)k;
        if (strcasecmp(name, names[k]) == 0)
            return true;
    }
    return mw_fail(error, "a buffer can be in device, host, svm-coarse or svm-fine, not '%.60s'", name);
}

/* FILE, or PART(FILE), or column(FILE, NAME). */
static bool parse_source(char *text, const mw_scope *scope, mw_data_request *request, mw_error *error)
{
    for (size_t part = MW_PART_ALL + 1; part < MW_PART_COUNT && !request->part; part++) {
        char *open = mw_after_word(text, mw_part_names[part]);
        if (open && *open == '(' && mw_ends_with(open, ")")) {
            open[strlen(open) - 1] = '\0';
            request->part = (mw_data_part)part;
            text = open + 1;
        }
    }
    if (request->part == MW_PART_COLUMN) {
        char *comma = (char *)mw_find_outside(text, ",");
        if (!*comma)
            return mw_fail(error, "column() takes a file, and a column's name or its number from 1");
        *comma = '\0';
        request->column = mw_unquote(comma + 1);
    }
    request->file = mw_unquote(text);
    const mw_variable *variable = mw_scope_find(scope, request->file, strlen(request->file));
    if (variable)
        request->file = variable->text;
    return *request->file || mw_fail(error, "'from' needs a file");
}

static bool load_data(mw_arg *arg, char *source, mw_scope *scope, mw_error *error)
{
    mw_data_request request = {.type = arg->type, .column = ""};
    if (!parse_source(source, scope, &request, error))
        return false;
    const mw_blob *data = arg->contents->data = mw_store_data(scope->store, &request, error);
    if (!data)
        return false;
    const unsigned element_bytes = mw_type_bytes(arg->type);
    if (arg->bytes > data->size)
        return mw_fail(error, "%s has %zu elements, but the buffer needs %" PRIu64, request.file,
                       data->size / element_bytes, arg->bytes / element_bytes);
    if (arg->bytes == 0 && data->size == 0)
        return mw_fail(error, "%s has no elements", request.file);
    if (arg->bytes == 0 && data->size % element_bytes != 0)
        return mw_fail(error, "the %zu bytes from %s are not a whole number of %u-byte elements", data->size,
                       request.file, element_bytes);
    if (arg->bytes == 0)
        arg->bytes = data->size;
    return true;
}

/* FNV-1a of the name, so that reordering or adding arguments leaves a buffer's contents as they were. */
static uint64_t random_key(uint64_t seed, const char *name)
{
    uint64_t key = 0xcbf29ce484222325u ^ seed * 0x9e3779b97f4a7c15u;
    for (; *name; name++)
        key = (key ^ (unsigned char)*name) * 0x100000001b3u;
    return key;
}

static bool parse_contents(mw_arg *arg, char *text, const mw_launch *launch, mw_scope *scope, mw_error *error)
{
    mw_contents *contents = arg->contents = mw_alloc(1, sizeof *contents, error);
    if (!contents || !cut_placement(&text, &arg->placement, error))
        return false;
    contents->scalar = arg->type.scalar;
    contents->origin = arg->line ? mw_format(error, "%s:%d: %s", launch->case_path, arg->line, arg->name)
                                 : mw_format(error, "--arg %s", arg->name);
    char *source = mw_after_word(text, "from");
    const char *expression = mw_after_word(text, "of");
    if (!contents->origin || (source && !load_data(arg, source, scope, error)))
        return false;
    contents->count = arg->bytes / mw_scalar_bytes(contents->scalar);
    if (source)
        return true;
    if (*text && !expression)
        return mw_fail(error, "expected 'of', 'from' or 'in' after the ], not '%.60s'", text);
    if (arg->bytes == 0)
        return mw_fail(error, "the size can be left out only with 'from FILE'");
    return mw_contents_compile(contents, expression, scope, random_key(launch->seed, arg->name), error);
}

/* A parameter may hold the word, and one that is itself named `null` keeps its value. */
static bool is_null(const char *text, const mw_scope *scope)
{
    const mw_variable *variable = mw_scope_find(scope, text, strlen(text));
    const char *word = variable && variable->text ? variable->text : text;
    return strcasecmp(word, "null") == 0 || strcmp(word, "nullptr") == 0;
}

bool mw_arg_parse(mw_arg *arg, char *text, const mw_launch *launch, mw_scope *scope, mw_error *error)
{
    char *open = (char *)mw_find_outside(text, "[");
    if (!*open) {
        size_t capacity = 0;
        arg->kind = MW_ARG_VALUE;
        char zero[] = "0";
        arg->is_null = is_null(text, scope);
        return parse_values(arg, arg->is_null ? zero : text, &capacity, 0, scope, error);
    }
    char *close = (char *)mw_find_outside(open + 1, "]");
    if (!*close)
        return mw_fail(error, "the [ has no closing ]");
    *open = *close = '\0';
    const char *local_type = mw_after_word(text + strspn(text, "_"), "local"), *size = mw_trim(open + 1);
    char *rest = mw_trim(close + 1);
    arg->kind = local_type ? MW_ARG_LOCAL : MW_ARG_BUFFER;
    if (!parse_type(local_type ? local_type : mw_trim(text), scope, &arg->type, error) ||
        ((*size || local_type) && !parse_size(arg, size, scope, error)))
        return false;
    if (local_type)
        return !*rest ||
               mw_fail(error, "local memory has no contents or placement, so '%.60s' cannot follow", rest);
    return parse_contents(arg, rest, launch, scope, error);
}
