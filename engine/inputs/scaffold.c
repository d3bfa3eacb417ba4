/* The guesses aim at a case that runs at once and stays in bounds: sides are equal, so that the order of rows
 * and columns does not matter, and every buffer is as large as the largest is likely to be. */
#include "engine/inputs/scaffold.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

enum { COMMENT_COLUMN = 40, MAX_FACTORS = 2 };

typedef enum {
    ROLE_SIZE,   /* the number of work-items, or the grid's side */
    ROLE_TOTAL,  /* the number of elements */
    ROLE_FACTOR, /* elements for each work-item */
    ROLE_OFFSET,
    ROLE_OTHER
} scalar_role;

/* Words in a parameter's name, each with a space on both sides. */
static const char size_words[] = " n m len length size sz num nb rows row height ny nz depth count limit end "
                                 "items side points nodes vertices ";
static const char total_words[] = " count total elements elems nnz numel ";
static const char factor_words[] =
    " cols col columns width nx chunk stride pitch ld lda ldb ldc dim dims features k per ";
static const char offset_words[] = " offset off start base first begin ";
static const char index_words[] =
    " idx ind index indices indexes col cols colidx link links next map perm neighbors neighbours edges ";
static const char row_start_words[] = " rowptr indptr offsets starts rowstart delimiters ";

static bool is_listed(const char *word, size_t length, const char *words)
{
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, word, length) == 0 && at[1 + length] == ' ')
            return true;
    return false;
}

/* Splits snake_case and camelCase, and sees the "rows" of "nrows". */
static bool name_has(const char *name, const char *words)
{
    while (*name) {
        size_t length = 1;
        while (isalpha((unsigned char)*name) && isalpha((unsigned char)name[length]) &&
               !(islower((unsigned char)name[length - 1]) && isupper((unsigned char)name[length])))
            length++;
        if (is_listed(name, length, words) ||
            (*name == 'n' && length > 3 && is_listed(name + 1, length - 1, words)))
            return true;
        name += length;
    }
    return false;
}

static bool is_index_type(const mw_parameter *parameter)
{
    mw_type type;
    return mw_type_parse(parameter->base_type_name, &type) && type.components == 1 &&
           !mw_scalar_is_real(type.scalar) && mw_scalar_bytes(type.scalar) >= 4;
}

static scalar_role role_by_name(const mw_parameter *parameter, unsigned dimensions)
{
    const char *name = parameter->name;
    if (parameter->is_pointer || !is_index_type(parameter))
        return ROLE_OTHER;
    if (name_has(name, offset_words))
        return ROLE_OFFSET;
    if (name_has(name, factor_words))
        return dimensions == 1 ? ROLE_FACTOR : ROLE_SIZE;
    if (dimensions > 1 && name_has(name, total_words))
        return ROLE_TOTAL;
    return name_has(name, size_words) || name_has(name, total_words) ? ROLE_SIZE : ROLE_OTHER;
}

/* More factors would make the buffers huge. */
static scalar_role role_of(const mw_signature *kernel, size_t index)
{
    const scalar_role role = role_by_name(&kernel->parameters[index], kernel->dimensions);
    size_t earlier_factors = 0;
    for (size_t k = 0; role == ROLE_FACTOR && k < index && earlier_factors < MAX_FACTORS; k++)
        earlier_factors += role_by_name(&kernel->parameters[k], kernel->dimensions) == ROLE_FACTOR;
    return role == ROLE_FACTOR && earlier_factors >= MAX_FACTORS ? ROLE_OTHER : role;
}

/* A free scalar is a parameter, so that --set can sweep it, unless its name is taken. */
static bool is_param(const mw_signature *kernel, size_t index)
{
    const mw_parameter *parameter = &kernel->parameters[index];
    return !parameter->is_pointer && parameter->value_count == 1 && role_of(kernel, index) >= ROLE_FACTOR &&
           !is_listed(parameter->name, strlen(parameter->name), " i items side elements ");
}

/* An argument may be named "p.sizes[1]", but a parameter may not. */
static int put_param_name(const mw_parameter *parameter, FILE *out)
{
    int width = 0;
    for (const char *at = parameter->name; *at; at++)
        if (*at != ']')
            width += fprintf(out, "%c", *at == '.' || *at == '[' ? '_' : *at);
    return width;
}

static const char *guessed_value(const mw_parameter *parameter, scalar_role role)
{
    mw_type type;
    if (mw_type_parse(parameter->base_type_name, &type) && mw_scalar_is_real(type.scalar))
        return "1.0";
    return role == ROLE_FACTOR ? "16" : role == ROLE_OFFSET ? "0" : "1";
}

/* Ends a line of which `width` characters are written. */
MW_PRINTF(3, 4) static void put_guess(FILE *out, int width, const char *format, ...)
{
    fprintf(out, "%*s" MW_GUESS_MARK, width + 2 < COMMENT_COLUMN ? COMMENT_COLUMN - width : 2, "");
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
}

typedef struct {
    uint64_t sides[3];
    unsigned dimensions;
} group_shape;

/* A launch bound is most often the very size that the program uses. */
static group_shape group_of(const mw_signature *kernel)
{
    static const uint64_t usual[][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
    group_shape group;
    uint64_t *sides = group.sides;
    memcpy(sides, kernel->required_local[0] ? kernel->required_local : usual[kernel->dimensions - 1],
           sizeof group.sides);
    if (kernel->max_threads && kernel->dimensions == 1)
        sides[0] = kernel->max_threads;
    for (unsigned d = 3; d-- > 0 && kernel->max_threads;)
        while (sides[d] > 1 && sides[0] * sides[1] * sides[2] > kernel->max_threads)
            sides[d] /= 2;
    group.dimensions = sides[2] > 1 ? 3 : sides[1] > 1 && kernel->dimensions < 2 ? 2 : kernel->dimensions;
    return group;
}

static void put_text(FILE *out, const char *key, const char *text)
{
    const char *quote = !strpbrk(text, "#;") && *text != ' ' ? "" : strchr(text, '"') ? "'" : "\"";
    fprintf(out, "%s = %s%s%s\n", key, quote, text, quote);
}

static void put_case(const mw_scaffold *scaffold, FILE *out)
{
    const mw_signature *kernel = scaffold->kernel;
    fprintf(out, "# The kernel %s, with guessed sizes and data.\n[case]\nformat = 1\n", kernel->name);
    put_text(out, "kernel", scaffold->kernel_path);
    put_text(out, "entry", kernel->name);
    if (*scaffold->options)
        put_text(out, "options", scaffold->options);

    const group_shape group = group_of(kernel);
    fputs(kernel->is_cuda ? "grid = " : "global = ", out);
    for (unsigned d = 0; d < group.dimensions; d++) {
        fputs(d ? ", " : "", out);
        if (d >= kernel->dimensions)
            fprintf(out, "%" PRIu64, kernel->is_cuda ? 1 : group.sides[d]);
        else
            fputs(kernel->dimensions == 1 ? "items" : "side", out);
        if (d < kernel->dimensions && kernel->is_cuda && group.sides[d] > 1)
            fprintf(out, " / %" PRIu64, group.sides[d]);
    }
    int width = fprintf(out, "\n%s = ", kernel->is_cuda ? "block" : "local") - 1;
    for (unsigned d = 0; d < group.dimensions; d++)
        width += fprintf(out, "%s%" PRIu64, d ? ", " : "", group.sides[d]);
    if (kernel->required_local[0])
        fputc('\n', out);
    else
        put_guess(out, width, "the %s size that your program uses", kernel->is_cuda ? "block" : "work-group");
    if (kernel->needs_shared)
        put_guess(out, fprintf(out, "shared = 16Ki"),
                  "the bytes of dynamic shared memory that your launch asks for");
}

static void put_grid_size(const mw_signature *kernel, bool has_factor, FILE *out)
{
    const bool is_line = kernel->dimensions == 1;
    const char *size = has_factor ? "1Mi" : is_line ? "16Mi" : kernel->dimensions == 2 ? "4096" : "256";
    const group_shape group = group_of(kernel);
    uint64_t multiple = 1; /* of each side of the group */
    for (unsigned d = 0; d < kernel->dimensions; d++)
        for (const uint64_t step = multiple; multiple % group.sides[d] != 0;)
            multiple += step;
    int width = fprintf(out, "%s = ", is_line ? "items" : "side");
    if ((is_line ? 1024 : 256) % multiple == 0)
        width += fprintf(out, "%s", size);
    else
        width += fprintf(out, "round_up(%s, %" PRIu64 ")", size, multiple);
    put_guess(out, width, is_line ? "the number of %s" : "the %s along each side of the grid",
              kernel->is_cuda ? "threads" : "work-items");
}

static void put_params(const mw_signature *kernel, FILE *out)
{
    bool has_factor = false;
    for (size_t k = 0; k < kernel->parameter_count; k++)
        has_factor |= role_of(kernel, k) == ROLE_FACTOR;
    fputs("\n# A list (1, 2, 4) or a range (1..64 x2) sweeps a parameter, here or with --set.\n[params]\n",
          out);
    put_grid_size(kernel, has_factor, out);
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const mw_parameter *parameter = &kernel->parameters[k];
        if (!is_param(kernel, k))
            continue;
        const int width = put_param_name(parameter, out);
        put_guess(out, width + fprintf(out, " = %s", guessed_value(parameter, role_of(kernel, k))),
                  "the value of this %s", parameter->type_name);
    }
    int width = fprintf(out, "elements = %s",
                        kernel->dimensions == 1   ? "items"
                        : kernel->dimensions == 2 ? "side * side"
                                                  : "side * side * side");
    for (size_t k = 0; k < kernel->parameter_count; k++)
        if (role_of(kernel, k) == ROLE_FACTOR) {
            width += fprintf(out, " * ");
            width += put_param_name(&kernel->parameters[k], out);
        }
    for (size_t k = 0; k < kernel->parameter_count; k++)
        if (role_of(kernel, k) == ROLE_OFFSET) {
            width += fprintf(out, " + ");
            width += put_param_name(&kernel->parameters[k], out);
        }
    put_guess(out, width, "the length of each buffer");
}

/* Whether the source has something like a[name[...]]. */
static bool is_subscript(const char *source, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = strchr(source, '['); at; at = strchr(at + 1, '[')) {
        const char *word = at + 1 + strspn(at + 1, " \t");
        if (strncmp(word, name, length) == 0 && word[length + strspn(word + length, " \t")] == '[')
            return true;
    }
    return false;
}

/* A struct is given as the words or bytes that it fills. */
static int put_array(const mw_parameter *parameter, const char *count, FILE *out)
{
    mw_type type;
    const uint64_t bytes = parameter->element_bytes;
    if (mw_type_parse(parameter->base_type_name, &type))
        return fprintf(out, "%s[%s]", parameter->base_type_name, count);
    if (bytes == 0 || bytes == 4 || bytes == 1)
        return fprintf(out, "%s[%s]", bytes == 1 ? "uchar" : "uint", count);
    return fprintf(out, "%s[%" PRIu64 " * %s]", bytes % 4 ? "uchar" : "uint", bytes % 4 ? bytes : bytes / 4,
                   count);
}

static int put_variable(const mw_parameter *parameter, FILE *out)
{
    mw_type type;
    const uint64_t bytes = parameter->variable_bytes;
    if (mw_type_parse(parameter->base_type_name, &type))
        return fprintf(out, "%s[%" PRIu64 "]", parameter->base_type_name, bytes / mw_type_bytes(type));
    return fprintf(out, "%s[%" PRIu64 "]", bytes % 4 ? "uchar" : "uint", bytes % 4 ? bytes : bytes / 4);
}

static void put_buffer(const mw_scaffold *scaffold, const mw_parameter *parameter, int width, FILE *out)
{
    const char *name = parameter->name;
    const bool starts_rows = name_has(name, row_start_words) ||
                             (name_has(name, " row rows ") && name_has(name, " ptr start offset "));
    if (parameter->is_unused) {
        fputs("null\n", out);
    } else if (parameter->variable_bytes) {
        put_guess(out, width + put_variable(parameter, out), "the contents of this variable");
    } else if (parameter->space == MW_CONSTANT) {
        put_guess(out, width + put_array(parameter, parameter->element_bytes > 32 ? "64" : "1024", out),
                  "the length of this constant table");
    } else if (is_index_type(parameter) && starts_rows) {
        width += put_array(parameter, "elements + 1", out);
        put_guess(out, width + fprintf(out, " of i"),
                  "taken for row offsets; try [] from row_offsets(FILE.mtx)");
    } else if (is_index_type(parameter) &&
               (name_has(name, index_words) || is_subscript(scaffold->source, name))) {
        width += put_array(parameter, "elements", out);
        put_guess(out, width + fprintf(out, " of random(elements)"),
                  "taken for indices, whose order decides the speed");
    } else {
        width += put_array(parameter, "elements", out);
        mw_type type;
        if (mw_type_parse(parameter->base_type_name, &type))
            fputc('\n', out);
        else
            put_guess(out, width, "stands for an array of %s", parameter->type_name);
    }
}

static void put_argument(const mw_scaffold *scaffold, size_t index, FILE *out)
{
    const mw_signature *kernel = scaffold->kernel;
    const mw_parameter *parameter = &kernel->parameters[index];
    const scalar_role role = role_of(kernel, index);
    int width = fprintf(out, "%s = ", parameter->name);
    if (parameter->is_pointer && parameter->space == MW_LOCAL) {
        const group_shape group = group_of(kernel);
        char count[24];
        snprintf(count, sizeof count, "%" PRIu64, group.sides[0] * group.sides[1] * group.sides[2]);
        width += fprintf(out, "local ");
        put_guess(out, width + put_array(parameter, count, out), "one element for each work-item of a group");
    } else if (parameter->is_pointer) {
        put_buffer(scaffold, parameter, width, out);
    } else if (is_param(kernel, index)) {
        put_param_name(parameter, out);
        fputc('\n', out);
    } else if (role < ROLE_FACTOR) {
        width += fprintf(out, "%s",
                         role == ROLE_TOTAL        ? "elements"
                         : kernel->dimensions == 1 ? "items"
                                                   : "side");
        put_guess(out, width, "taken for a size");
    } else {
        for (size_t k = 0; k < parameter->value_count; k++)
            width += fprintf(out, "%s%s", k ? ", " : "(", guessed_value(parameter, role));
        put_guess(out, width + fprintf(out, ")"), "the value of this %s", parameter->type_name);
    }
}

bool mw_scaffold_write(const mw_scaffold *scaffold, FILE *out, mw_error *error)
{
    const mw_signature *kernel = scaffold->kernel;
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const mw_parameter *parameter = &kernel->parameters[k];
        if (strncmp(parameter->base_type_name, "image", 5) == 0 && strstr(parameter->base_type_name, "d_"))
            return mw_fail(error, "'%s' is an image, and memwall works only on buffers", parameter->name);
        if (!parameter->is_pointer && parameter->value_count == 0)
            return mw_fail(error, "'%s' has the type %s, which a case cannot give", parameter->name,
                           parameter->type_name);
    }
    put_case(scaffold, out);
    put_params(kernel, out);
    fputs("\n# Buffers hold random values: floats in (0, 1) and integers from 1 to 100. For others, add\n"
          "# 'of EXPRESSION' (of i, of random(n)) or write TYPE[] from FILE (.npy, .csv, raw "
          "binary).\n[args]\n",
          out);
    for (size_t k = 0; k < kernel->parameter_count; k++)
        put_argument(scaffold, k, out);
    return !ferror(out) || mw_fail(error, "cannot write the case");
}
