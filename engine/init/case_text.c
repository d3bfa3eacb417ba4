/* Writes a draft as a case file. */
#include "engine/init/draft.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "base/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COMMENT_COLUMN = 40 };

/* An index that has wrapped below zero is still out of bounds. */
#define ROOMY_BUFFER_BYTES (4 * GIB - 4 * MIB)
#define ROOMY_LOCAL_BYTES (256 * KIB)

typedef struct {
    const draft *d;
    const mw_signature *kernel;
    text_kind kind;
    const length *lengths;
    FILE *out;
    int column;
} writer;

MW_PRINTF(2, 3) static void put(writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    w->column += vfprintf(w->out, format, arguments);
    va_end(arguments);
}

/* `why` is in OpenCL's terms, or NULL for a line that is no guess. */
static void end_line(writer *w, const char *why, const char *type_name)
{
    if (why)
        put(w, "%*s" MW_GUESS_MARK "%s%s", w->column + 2 < COMMENT_COLUMN ? COMMENT_COLUMN - w->column : 2,
            "", mw_reword(w->kernel->is_cuda, why).text, type_name);
    put(w, "\n");
    w->column = 0;
}

size_t mw_input_at(const draft *d, size_t arg, size_t field)
{
    for (size_t k = 0; k < d->roles->count; k++)
        if (d->roles->inputs[k].arg == arg && d->roles->inputs[k].field == field)
            return k;
    return MW_MOST_INPUTS;
}

static const guess *guess_at(const draft *d, size_t arg, size_t field)
{
    static const guess none;
    const size_t input = mw_input_at(d, arg, field);
    return input < MW_MOST_INPUTS ? &d->guesses[input] : &none;
}

bool mw_has_rows(const draft *d)
{
    for (size_t k = 0; k < d->roles->count; k++)
        if (d->guesses[k].fill >= FILL_ROW_STARTS && d->guesses[k].fill <= FILL_ROW_LENGTHS)
            return true;
    return false;
}

/* A struct is given as the words or bytes that it fills. PTX has no types, but its accesses tell of some. */
mw_type mw_array_type(const draft *d, size_t arg)
{
    mw_type type = {MW_UCHAR, 1};
    const mw_parameter *parameter = arg == SHARED_SLOT ? NULL : &d->request->kernel->parameters[arg];
    if (!parameter || mw_type_parse(parameter->base_type_name, &type))
        return type;
    const size_t input = mw_input_at(d, arg, 0);
    const uint64_t bytes = parameter->variable_bytes ? parameter->variable_bytes : parameter->element_bytes;
    if (bytes || input == MW_MOST_INPUTS)
        return (mw_type){bytes % 4 ? MW_UCHAR : MW_UINT, 1};
    const unsigned width = d->roles->inputs[input].access_bytes;
    if (d->roles->reals >> input & 1)
        return (mw_type){width == 8 ? MW_DOUBLE : MW_FLOAT, 1};
    if ((d->roles->indices | d->roles->tested) >> input & 1 && width != 4)
        return (mw_type){width == 8 ? MW_LONG : width == 2 ? MW_USHORT : MW_UCHAR, 1};
    return (mw_type){MW_UINT, 1};
}

static bool has_items(const draft *d)
{
    return d->dimensions == 1 && d->power == 1;
}

/* An argument may be named "p.sizes[1]", but a parameter may not. */
static void put_param_name(writer *w, size_t arg, size_t field)
{
    static const char *const taken[] = {"i", "items", "side", "row_length", "launch", "null", "local"};
    const mw_parameter *parameter = &w->kernel->parameters[arg];
    for (const char *at = parameter->name; *at; at++)
        if (*at != ']')
            put(w, "%c", *at == '.' || *at == '[' ? '_' : *at);
    if (parameter->is_pointer)
        put(w, "_range");
    else if (parameter->value_count > 1)
        put(w, "_%zu", field);
    else
        for (size_t k = 0; k < MW_COUNT(taken); k++)
            put(w, "%s", strcmp(parameter->name, taken[k]) == 0 ? "_value" : "");
}

static void put_number(writer *w, double value)
{
    static const char *const units[] = {"", "Ki", "Mi", "Gi"};
    size_t unit = 0;
    for (; unit + 1 < MW_COUNT(units) && value > (unit ? 0 : 4096) && fmod(value, KIB) == 0; unit++)
        value /= KIB;
    put(w, "%.0f%s", value, units[unit]);
}

static int count_factors(const term *t, double constant, int sign)
{
    int count = constant != 1;
    for (size_t k = 0; k < VAR_COUNT; k++)
        count += sign * t->powers[k] > 0 ? sign * t->powers[k] : 0;
    return count;
}

/* The part of a term above the line, or below it. */
static void put_factors(writer *w, const term *t, double constant, int sign)
{
    const char *joint = "";
    if (constant != 1 || count_factors(t, constant, sign) == 0) {
        put_number(w, constant);
        joint = " * ";
    }
    for (size_t turn = 0; turn < VAR_COUNT; turn++) {
        const size_t k = (turn + VAR_SIZE) % VAR_COUNT;
        for (int power = 0; power < sign * t->powers[k]; power++, joint = " * ") {
            put(w, "%s", joint);
            if (k < MW_MOST_INPUTS)
                put_param_name(w, w->d->roles->inputs[k].arg, w->d->roles->inputs[k].field);
            else
                put(w, "%s", k == VAR_ROW_LENGTH ? "row_length" : has_items(w->d) ? "items" : "side");
        }
    }
}

static void put_ratio(writer *w, const term *t, double above, double below)
{
    const int count = count_factors(t, below, -1);
    put_factors(w, t, above, 1);
    if (count == 0)
        return;
    put(w, count > 1 ? " / (" : " / ");
    put_factors(w, t, below, -1);
    put(w, "%s", count > 1 ? ")" : "");
}

/* A quotient by a parameter could come to nothing in a sweep. */
static void put_term(writer *w, const term *t, bool stays_positive)
{
    double below = 1;
    while (t->factor * below != floor(t->factor * below))
        below *= 2;
    const bool is_guarded = stays_positive && count_factors(t, 1, -1) > 0;
    put(w, "%s", is_guarded ? "max(" : "");
    put_ratio(w, t, t->factor * below, below);
    put(w, "%s", is_guarded ? ", 1)" : "");
}

static void put_length(writer *w, size_t slot)
{
    const bool is_local = slot == SHARED_SLOT || w->kernel->parameters[slot].space == MW_LOCAL;
    if (w->kind != TEXT_FINAL) {
        put_number(w, (is_local ? ROOMY_LOCAL_BYTES : ROOMY_BUFFER_BYTES) /
                          mw_type_bytes(mw_array_type(w->d, slot)));
        return;
    }
    const length *l = &w->lengths[slot];
    const char *joint = "";
    for (const term *t = l->terms; t < l->terms + MOST_TERMS && t->factor > 0; t++, joint = " + ") {
        put(w, "%s", joint);
        put_term(w, t, t == l->terms && l->spare == 0);
    }
    if (l->spare > 0 || !*joint) {
        put(w, "%s", joint);
        put_number(w, l->spare);
    }
}

static void put_text(writer *w, const char *key, const char *text)
{
    const char *quote = !strpbrk(text, "#;") && *text != ' ' ? "" : strchr(text, '"') ? "'" : "\"";
    fprintf(w->out, "%s = %s%s%s\n", key, quote, text, quote);
}

/* CUDA counts a grid in blocks, and OpenCL in work-items. */
static void put_extent(writer *w, unsigned dimension)
{
    const draft *d = w->d;
    const bool is_spanned = dimension < d->dimensions;
    const term size = mw_term_of(VAR_SIZE, is_spanned ? d->power : 0);
    uint64_t above = w->kernel->is_cuda ? 1 : d->group.sides[dimension],
             below = is_spanned ? mw_tile_of(d, dimension) : 1;
    for (uint64_t common = above; common > 1; common--) {
        if (above % common == 0 && below % common == 0) {
            above /= common;
            below /= common;
        }
    }
    put_ratio(w, &size, (double)above, (double)below);
}

static void put_launch(writer *w)
{
    const mw_init_request *request = w->d->request;
    const mw_signature *kernel = w->kernel;
    fprintf(w->out, "# The kernel %s, with guessed sizes and data.\n[case]\nformat = 1\n", kernel->name);
    put_text(w, "kernel", request->kernel_path);
    put_text(w, "entry", kernel->name);
    if (*request->source->options)
        put_text(w, "options", request->source->options);
    const uint64_t *sides = w->d->group.sides;
    const unsigned dimensions = sides[2] > 1                           ? 3
                                : sides[1] > 1 && w->d->dimensions < 2 ? 2
                                                                       : w->d->dimensions;
    for (unsigned k = 0; k < dimensions; k++) {
        put(w, "%s", k ? ", " : kernel->is_cuda ? "grid = " : "global = ");
        put_extent(w, k);
    }
    end_line(w, NULL, "");
    for (unsigned k = 0; k < dimensions; k++)
        put(w, "%s%.0f", k ? ", " : kernel->is_cuda ? "block = " : "local = ", (double)sides[k]);
    end_line(w, kernel->required_local[0] ? NULL : "the work-group size that your program uses", "");
    if (kernel->needs_shared) {
        put(w, "shared = ");
        put_length(w, SHARED_SLOT);
        end_line(w, "the bytes of dynamic shared memory that your launch asks for", "");
    }
    if (w->d->allows_overreads) {
        put(w, "overread = warn");
        end_line(w, "it loads from outside an array; your program may pad it", "");
    }
}

static const char *plain_value(const mw_parameter *parameter)
{
    mw_type type;
    return mw_type_parse(parameter->base_type_name, &type) && mw_scalar_is_real(type.scalar) ? "1.0" : "1";
}

/* A free number is a parameter, so that --set can sweep it. */
static void put_param(writer *w, size_t arg, size_t field)
{
    const mw_parameter *parameter = &w->kernel->parameters[arg];
    const size_t input = mw_input_at(w->d, arg, field);
    const guess *g = guess_at(w->d, arg, field);
    if (input < MW_MOST_INPUTS ? !g->is_free : parameter->value_count != 1)
        return;
    put_param_name(w, arg, field);
    put(w, " = ");
    if (g->is_free)
        put_number(w, w->d->values[input]);
    else
        put(w, "%s", plain_value(parameter));
    end_line(w, g->why ? g->why : "the value of this ", g->why ? "" : parameter->type_name);
}

static void put_params(writer *w)
{
    fputs("\n# A list (1, 2, 4) or a range (1..64 x2) sweeps a parameter, here or with --set.\n[params]\n",
          w->out);
    put(w, has_items(w->d) ? "items = " : "side = ");
    put_number(w, w->d->values[VAR_SIZE]);
    end_line(w, has_items(w->d) ? "the number of work-items" : "the length of each side of the data", "");
    if (mw_has_rows(w->d)) {
        put(w, "row_length = %.0f", w->d->values[VAR_ROW_LENGTH]);
        end_line(w, "the entries in each row of the data", "");
    }
    for (size_t arg = 0; arg < w->kernel->parameter_count; arg++)
        for (size_t field = 0; field == 0 || field < w->kernel->parameters[arg].value_count; field++)
            put_param(w, arg, field);
}

static void put_contents(writer *w, const mw_parameter *parameter, const guess *g)
{
    static const char *const fills[][2] = {
        [FILL_ROW_STARTS] = {"i * row_length", "taken for row offsets; try [] from row_offsets(FILE.mtx)"},
        [FILL_ROW_SPANS] = {"i % 2 ? row_length : i / 2 * row_length",
                            "taken for the start and the length of each row"},
        [FILL_ROW_ENDS] = {"(i + 1) * row_length", "taken for the ends of rows"},
        [FILL_ROW_LENGTHS] = {"row_length", "taken for the trips of a loop"},
        [FILL_FOREST] = {"random(i + 1)", "taken for links, which here form trees"},
        [FILL_LISTS] = {"random(i + 1) - 1", "taken for links, which here end at -1"},
        [FILL_ZEROS] = {"0", "these values steer the kernel"},
        [FILL_FLAGS] = {"random(3) - 1", "these values steer the kernel"},
        [FILL_MINUS_ONES] = {"-1", "these values steer the kernel"}};
    mw_type type;
    if (g->fill == FILL_INDICES) {
        put(w, w->kind == TEXT_EXTREME ? " of (" : " of random(");
        put_term(w, &g->value, true);
        put(w, w->kind == TEXT_EXTREME ? ") - 1" : ")");
        end_line(w, "taken for indices, whose range and order decide the speed", "");
    } else if (g->fill != FILL_DEFAULT) {
        put(w, " of %s", fills[g->fill][0]);
        end_line(w, fills[g->fill][1], "");
    } else if (parameter->variable_bytes) {
        end_line(w, "the contents of this variable", "");
    } else {
        end_line(w, mw_type_parse(parameter->base_type_name, &type) ? NULL : "stands for an array of ",
                 parameter->type_name);
    }
}

static void put_array(writer *w, size_t arg)
{
    const mw_parameter *parameter = &w->kernel->parameters[arg];
    const mw_type type = mw_array_type(w->d, arg);
    put(w, "%s%s", parameter->space == MW_LOCAL ? "local " : "", mw_scalar_name(type.scalar));
    if (type.components > 1)
        put(w, "%u", type.components);
    put(w, "[");
    if (parameter->variable_bytes)
        put_number(w, floor((double)parameter->variable_bytes / mw_type_bytes(type)));
    else
        put_length(w, arg);
    put(w, "]");
    const guess *g = guess_at(w->d, arg, 0);
    if (w->kind == TEXT_FINAL && w->lengths[arg].is_unseen && g->fill == FILL_DEFAULT &&
        !parameter->variable_bytes)
        end_line(w, "its length, which tracing did not show", "");
    else if (parameter->space == MW_LOCAL)
        end_line(w, "as much as a group of this size reaches", "");
    else
        put_contents(w, parameter, g);
}

static void put_value(writer *w, size_t arg)
{
    const mw_parameter *parameter = &w->kernel->parameters[arg];
    const bool is_list = parameter->value_count > 1;
    for (size_t field = 0; field < parameter->value_count; field++) {
        const guess *g = guess_at(w->d, arg, field);
        put(w, "%s", field ? ", " : is_list ? "(" : "");
        if (g->value.factor > 0)
            put_term(w, &g->value, true);
        else if (is_list)
            put(w, "%s", plain_value(parameter));
        else
            put_param_name(w, arg, 0);
        put(w, "%s", g->is_mask ? " - 1" : "");
    }
    const guess *only = guess_at(w->d, arg, 0);
    put(w, "%s", is_list ? ")" : "");
    end_line(w,
             is_list         ? "the value of this "
             : only->is_free ? NULL
                             : only->why,
             is_list ? parameter->type_name : "");
}

char *mw_draft_text(const draft *d, text_kind kind, const length *lengths, mw_error *error)
{
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    writer w = {d, d->request->kernel, kind, lengths, text.out, 0};
    put_launch(&w);
    put_params(&w);
    fputs("\n# Each buffer is as long as the kernel's accesses to it reach. It holds random values: floats "
          "in (0, 1) and\n"
          "# integers from 1 to 100. For others, add 'of EXPRESSION' (of i, of random(n)) or write TYPE[] "
          "from FILE\n"
          "# (.npy, .csv, raw binary).\n[args]\n",
          w.out);
    for (size_t arg = 0; arg < w.kernel->parameter_count; arg++) {
        const mw_parameter *parameter = &w.kernel->parameters[arg];
        put(&w, "%s = ", parameter->name);
        if (parameter->is_unused) {
            put(&w, "null");
            end_line(&w, NULL, "");
        } else {
            (parameter->is_pointer ? put_array : put_value)(&w, arg);
        }
    }
    return mw_document_finish(&text, true, error);
}
