/* One line of [args]:
 *     TYPE[COUNT] [of EXPRESSION | from SOURCE] [in PLACE]
 *     {TYPE, ...}[COUNT] [of {EXPRESSION, ...}] [in PLACE]
 *     local TYPE[COUNT]
 *     null
 *     EXPRESSION, or (EXPRESSION, ...) */
#include "base/alloc.h"
#include "base/hash.h"
#include "base/text.h"
#include "case/buffer.h"
#include "case/derived.h"
#include "case/fields.h"
#include "case/graph.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_VALUES = 4096, MAX_TUPLE_DEPTH = 16 };
static const uint64_t max_buffer_bytes = (uint64_t)1 << 40;

bool mw_arg_is_compound(const char *text)
{
    return *mw_find_outside(text, "[") || mw_is_tuple(text);
}

static bool parse_values(mw_arg *arg, char *text, size_t *capacity, unsigned depth, mw_scope *scope,
                         mw_error *error)
{
    if (arg->value_count == MAX_VALUES || depth > MAX_TUPLE_DEPTH)
        return mw_fail(error, "a value has at most %d numbers, nested at most %d deep", MAX_VALUES,
                       MAX_TUPLE_DEPTH);
    if (!mw_is_tuple(text))
        return mw_reserve(&arg->values, capacity, arg->value_count + 1, sizeof *arg->values, error) &&
               mw_evaluate(text, scope, &arg->values[arg->value_count++], error);
    text[strlen(text) - 1] = '\0';
    for (char *rest = text + 1, *item; rest;)
        if (!mw_next_item(&rest, &item, error) || !parse_values(arg, item, capacity, depth + 1, scope, error))
            return false;
    return true;
}

static bool parse_size(mw_arg *arg, const char *text, unsigned element_bytes, mw_scope *scope,
                       mw_error *error)
{
    int64_t count;
    if (!mw_evaluate_integer(text, scope, &count, error))
        return false;
    if (count < 1)
        return mw_fail(error, "a buffer needs at least one element, not %" PRId64, count);
    if ((uint64_t)count > max_buffer_bytes / element_bytes)
        return mw_fail(error, "the buffer is too large: %s, and the limit is %s",
                       mw_bytes_text((double)count * element_bytes).text,
                       mw_bytes_text((double)max_buffer_bytes).text);
    arg->bytes = (uint64_t)count * element_bytes;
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

static bool load_data(mw_arg *arg, mw_contents *contents, char *source, mw_scope *scope, mw_error *error)
{
    mw_data_request request = {.type = arg->type, .column = ""};
    mw_graph_name graph;
    if (!parse_source(source, scope, &request, error) ||
        !mw_graph_resolve(&request.file, scope, &graph, error))
        return false;
    const mw_blob *data = contents->data = mw_store_data(scope->store, &request, error);
    if (!data)
        return false;
    const uint64_t shape[] = {request.part, arg->type.scalar, arg->type.components};
    mw_hash_text(&contents->identity, request.file);
    mw_hash_text(&contents->identity, request.column);
    mw_hash_bytes(&contents->identity, shape, sizeof shape);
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
    contents->count = arg->bytes / mw_scalar_bytes(contents->scalar);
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

/* `fields` is NULL unless the elements are structs. */
static bool fill_contents(mw_arg *arg, mw_contents *contents, const mw_fields *fields, char *text,
                          mw_scope *scope, mw_error *error)
{
    char *source = mw_after_word(text, "from"), *expression = mw_after_word(text, "of");
    contents->count = arg->bytes / mw_scalar_bytes(contents->scalar);
    if (source && fields)
        return mw_fail(error, "structs take 'of', not 'from': load each field as a buffer and index it, or "
                              "load raw structs as uchar[]");
    if (source)
        return mw_is_derivation(source) ? mw_derive(arg, contents, source, scope, error)
                                        : load_data(arg, contents, source, scope, error);
    if (*text && !expression)
        return mw_fail(error, "expected 'of', 'from' or 'in' after the ], not '%.60s'", text);
    if (arg->bytes == 0)
        return mw_fail(
            error,
            "the size can be left out only with 'from FILE' or a function such as 'from sorted(BUFFER)'");
    const uint64_t key = random_key(scope->launch->seed, arg->name);
    if (fields)
        return mw_fields_fill(fields, contents, expression, scope, key, error);
    return mw_contents_compile(contents, expression, scope, key, error) &&
           (!mw_program_needs_host(&contents->program) || mw_contents_hold(contents, scope->store, error));
}

static bool parse_contents(mw_arg *arg, const mw_fields *fields, char *text, mw_scope *scope, mw_error *error)
{
    mw_contents *contents = mw_alloc(1, sizeof *contents, error);
    if (!contents)
        return false;
    contents->scalar = arg->type.scalar;
    contents->is_struct = fields != NULL;
    contents->origin = arg->line
                           ? mw_format(error, "%s:%d: %s", scope->launch->case_path, arg->line, arg->name)
                           : mw_format(error, "--arg %s", arg->name);
    const bool ok = contents->origin && cut_placement(&text, &arg->placement, error) &&
                    fill_contents(arg, contents, fields, text, scope, error);
    arg->contents = contents; /* only now, so that the buffer cannot read itself */
    return ok;
}

/* A parameter may hold the word, and one that is itself named `null` keeps its value. */
static bool is_null(const char *text, const mw_scope *scope)
{
    const mw_variable *variable = mw_scope_find(scope, text, strlen(text));
    const char *word = variable && variable->text ? variable->text : text;
    return strcasecmp(word, "null") == 0 || strcmp(word, "nullptr") == 0;
}

static bool parse_value(mw_arg *arg, char *text, mw_scope *scope, mw_error *error)
{
    size_t capacity = 0;
    char zero[] = "0";
    arg->kind = MW_ARG_VALUE;
    arg->is_null = is_null(text, scope);
    return parse_values(arg, arg->is_null ? zero : text, &capacity, 0, scope, error);
}

/* Tells `uint[n]` from `starts[n]` and `2 * starts[n]`. Unknown words are taken for a misspelt type. */
static bool declares_memory(char *text, char *open, const mw_launch *launch)
{
    if (!*open || *text == '{' || mw_after_word(text + strspn(text, "_"), "local"))
        return *open;
    char *end = text;
    while (mw_name_length(end) || *end == ' ' || *end == '\t')
        end += mw_name_length(end) ? mw_name_length(end) : 1;
    if (end != open)
        return false;
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(open - text), text);
    mw_type type;
    const char *word = mw_trim(name);
    const mw_arg *buffer = mw_type_parse(word, &type) ? NULL : mw_launch_find_buffer(launch, word);
    return !buffer || !buffer->contents;
}

static bool parse_memory(mw_arg *arg, char *text, char *open, mw_scope *scope, mw_error *error)
{
    char *close = (char *)mw_find_outside(open + 1, "]");
    if (!*close)
        return mw_fail(error, "the [ has no closing ]");
    *open = *close = '\0';
    char *local_type = mw_after_word(text + strspn(text, "_"), "local"), *size = mw_trim(open + 1);
    char *type = local_type ? local_type : mw_trim(text), *rest = mw_trim(close + 1);
    arg->kind = local_type ? MW_ARG_LOCAL : MW_ARG_BUFFER;
    mw_fields fields;
    const bool is_struct = *type == '{';
    if (is_struct ? !mw_fields_parse(&fields, type, scope, error)
                  : !mw_scope_type(scope, type, &arg->type, error))
        return false;
    if (is_struct)
        arg->type = mw_fields_stand_in(&fields);
    if ((*size || local_type) &&
        !parse_size(arg, size, is_struct ? fields.bytes : mw_type_bytes(arg->type), scope, error))
        return false;
    if (local_type)
        return !*rest ||
               mw_fail(error, "local memory has no contents or placement, so '%.60s' cannot follow", rest);
    return parse_contents(arg, is_struct ? &fields : NULL, rest, scope, error);
}

bool mw_arg_parse(mw_arg *arg, char *text, const mw_launch *launch, mw_scope *scope, mw_error *error)
{
    const mw_launch *outer = scope->launch;
    scope->launch = launch;
    char *open = (char *)mw_find_outside(text, "[");
    const bool ok = declares_memory(text, open, launch) ? parse_memory(arg, text, open, scope, error)
                                                        : parse_value(arg, text, scope, error);
    scope->launch = outer;
    return ok;
}
