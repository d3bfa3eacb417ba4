/* A module's own directives, and its functions' headings. */
#include "base/alloc.h"
#include "cuda/ptx/parser.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 4096 };

static uint32_t read_parameters(parser *p, uint32_t *count)
{
    ptx_operand *declared = NULL;
    size_t capacity = 0;
    *count = 0;
    if (!mw_ptx_accept(p, "(") || mw_ptx_accept(p, ")"))
        return 0;
    do {
        if (*count == MAX_PARAMETERS)
            mw_ptx_fail(p, "a function may have at most %d parameters", MAX_PARAMETERS);
        if (mw_ptx_room(p, &declared, &capacity, *count + 1, sizeof *declared) &&
            !mw_ptx_declaration(p, true, &declared[(*count)++]))
            mw_ptx_unexpected(p, "a parameter");
    } while (mw_ptx_accept(p, ","));
    mw_ptx_expect(p, ")");
    const uint32_t first = mw_ptx_add_operands(p, declared, *count);
    free(declared);
    return first;
}

static void read_launch_bounds(parser *p, ptx_function *f)
{
    static const char *const others[] = {".minnctapersm",  ".maxnctapersm", ".maxnreg",
                                         ".noreturn",      ".abi_preserve", ".abi_preserve_control",
                                         ".maxclusterrank"};
    for (;;) {
        uint64_t ignored[3], *sizes = ignored;
        size_t k = 0;
        while (k < MW_COUNT(others) && !mw_ptx_is(p, others[k]))
            k++;
        if (mw_ptx_accept(p, ".pragma")) {
            mw_ptx_skip_past(p, ";");
            continue;
        }
        if (mw_ptx_is(p, ".reqntid") || mw_ptx_is(p, ".maxntid"))
            sizes = mw_ptx_is(p, ".reqntid") ? f->required_threads : f->max_threads;
        else if (mw_ptx_is(p, ".reqnctapercluster") || mw_ptx_is(p, ".explicitcluster") ||
                 mw_ptx_is(p, ".blocksareclusters"))
            f->needs_cluster = true;
        else if (k == MW_COUNT(others))
            return;
        mw_ptx_take(p);
        for (unsigned d = 0; d < 3; d++)
            sizes[d] =
                (d == 0 ? p->next.kind == TOKEN_NUMBER : mw_ptx_accept(p, ",")) ? mw_ptx_integer(p) : 1;
    }
}

/* A definition takes over the function that an earlier declaration made, so that calls made since then hold.
 */
static uint32_t declare_function(parser *p, token name)
{
    ptx_module *m = p->module;
    const ptx_operand earlier = mw_ptx_look_up(p, name);
    if (earlier.kind == PTX_FUNCTION)
        return earlier.index;
    if (name.kind != TOKEN_WORD)
        mw_ptx_unexpected(p, "the function's name");
    if (!mw_ptx_room(p, &m->functions, &p->function_capacity, m->function_count + 1, sizeof(ptx_function)))
        return PTX_NONE;
    m->functions[m->function_count] = (ptx_function){.name = mw_ptx_keep(p, name), .location = PTX_NONE};
    mw_ptx_declare(p, name, (ptx_operand){.kind = PTX_FUNCTION, .index = (uint32_t)m->function_count});
    return (uint32_t)m->function_count++;
}

/* The name follows the results, but is declared in the scope around them. */
static uint32_t find_function(parser *p)
{
    const parser before = *p;
    if (mw_ptx_is(p, "("))
        mw_ptx_skip_past(p, ")");
    const uint32_t function = declare_function(p, p->next);
    if (!p->failed) {
        p->cursor = before.cursor;
        p->line = before.line;
        p->next = before.next;
    }
    return function;
}

static void read_function(parser *p, bool is_entry)
{
    ptx_module *m = p->module;
    p->function = find_function(p);
    if (p->failed)
        return;
    ptx_function *f = &m->functions[p->function];
    const ptx_function earlier = *f;
    const size_t first_symbol = p->symbol_count;
    *f = (ptx_function){.name = f->name,
                        .line = p->next.line,
                        .is_entry = is_entry,
                        .location = PTX_NONE,
                        .first_statement = (uint32_t)m->statement_count};
    f->first_result = read_parameters(p, &f->result_count);
    mw_ptx_take(p);
    f->first_parameter = read_parameters(p, &f->parameter_count);
    for (uint32_t k = 0; is_entry && !p->failed && k < f->parameter_count; k++)
        if (m->operands[f->first_parameter + k].kind != PTX_VARIABLE)
            mw_ptx_fail(p, "a kernel's parameters must be in .param");
    read_launch_bounds(p, f);
    f->has_body = !mw_ptx_accept(p, ";");
    if (f->has_body && earlier.has_body)
        mw_ptx_fail(p, "%.200s is defined twice, first on line %d", f->name, earlier.line);
    p->location = PTX_NONE;
    if (f->has_body)
        mw_ptx_body(p, 0);
    f->statement_count = (uint32_t)m->statement_count - f->first_statement;
    if (earlier.has_body)
        *f = earlier;
    mw_ptx_close_scope(p, first_symbol, m->operand_count);
    p->function = PTX_NONE;
}

/* In place. Compilers write each byte beyond ASCII as three octal digits. */
static const char *unescaped(char *path)
{
    for (char *at = path; (at = strchr(at, '\\')); at++) {
        const size_t length = strspn(at + 1, "01234567") >= 3 ? 3 : at[1] != '\0';
        if (length)
            *at = (char)(length == 3 ? (at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0' : at[1]);
        memmove(at + 1, at + 1 + length, strlen(at + length));
    }
    return path;
}

static void read_file(parser *p)
{
    ptx_module *m = p->module;
    const uint32_t number = (uint32_t)mw_ptx_integer(p);
    if (p->next.kind != TOKEN_STRING)
        mw_ptx_unexpected(p, "a file's name in quotes");
    const token quoted = mw_ptx_take(p);
    if (mw_ptx_room(p, &m->files, &p->file_capacity, m->file_count + 1, sizeof(ptx_file)))
        m->files[m->file_count++] = (ptx_file){
            number,
            unescaped((char *)mw_ptx_keep(p, (token){.text = quoted.text + 1, .length = quoted.length - 2}))};
    while (mw_ptx_accept(p, ","))
        mw_ptx_integer(p);
}

static void read_heading(parser *p)
{
    if (!mw_ptx_accept(p, ".version"))
        mw_ptx_unexpected(p, "its .version directive");
    char *minor;
    const unsigned long major = strtoul(mw_ptx_take(p).text, &minor, 10);
    p->module->version = (unsigned)(major * 10 + (*minor == '.' ? strtoul(minor + 1, NULL, 10) : 0));
    mw_ptx_expect(p, ".target");
    p->module->target = mw_ptx_keep(p, mw_ptx_take(p));
    while (mw_ptx_accept(p, ","))
        mw_ptx_take(p);
    if (!mw_ptx_accept(p, ".address_size") || mw_ptx_integer(p) != 64)
        mw_ptx_fail(p, "memwall reads only PTX with '.address_size 64'");
}

/* NVIDIA's OpenCL driver ends its PTX with the arguments' names and types, in blocks within a block. */
static void skip_metadata(parser *p)
{
    mw_ptx_expect(p, "{");
    while (mw_ptx_accept(p, ".metadata"))
        mw_ptx_skip_past(p, "}");
    mw_ptx_expect(p, "}");
}

static void read_directive(parser *p)
{
    ptx_operand declared;
    if (mw_ptx_accept(p, ".visible") || mw_ptx_accept(p, ".extern") || mw_ptx_accept(p, ".weak") ||
        mw_ptx_accept(p, ".common"))
        return;
    if (mw_ptx_is(p, ".entry") || mw_ptx_is(p, ".func"))
        read_function(p, mw_ptx_take(p).text[1] == 'e');
    else if (mw_ptx_accept(p, ".file"))
        read_file(p);
    else if (mw_ptx_accept(p, ".section"))
        mw_ptx_skip_past(p, "}");
    else if (mw_ptx_accept(p, ".metadata_section"))
        skip_metadata(p);
    else if (mw_ptx_accept(p, ".pragma") || mw_ptx_accept(p, ".alias"))
        mw_ptx_skip_past(p, ";");
    else if (mw_ptx_declaration(p, false, &declared))
        mw_ptx_expect(p, ";");
    else
        mw_ptx_unexpected(p, "a function or a variable");
}

ptx_module *mw_ptx_parse(const char *text, const char *path, mw_error *error)
{
    const size_t length = strlen(text);
    if (length > PTX_MAX_TEXT_BYTES)
        return mw_fail_null(error, "%s: memwall reads at most %d MiB of PTX", path, PTX_MAX_TEXT_BYTES >> 20);
    ptx_module *m = mw_alloc(1, sizeof *m, error);
    if (!m)
        return NULL;
    m->path = mw_format(error, "%s", path);
    m->text = mw_format(error, "%s", text);
    m->strings = mw_alloc(2 * length + 2, 1, error);
    parser p = {.module = m, .cursor = m->text, .line = 1, .function = PTX_NONE, .error = error};
    p.failed = !m->path || !m->text || !m->strings;
    if (!p.failed) {
        mw_ptx_take(&p);
        read_heading(&p);
    }
    while (p.next.kind != TOKEN_END)
        read_directive(&p);
    free(p.symbols);
    mw_id_map_free(&p.symbol_of_key);
    mw_id_map_free(&p.location_of_key);
    if (!p.failed)
        return m;
    mw_ptx_free(m);
    return NULL;
}

void mw_ptx_free(ptx_module *module)
{
    if (!module)
        return;
    for (size_t k = 0; k < module->variable_count; k++) {
        free(module->variables[k].initial);
        free(module->variables[k].pointers);
    }
    free(module->variables);
    free(module->functions);
    free(module->statements);
    free(module->operands);
    free(module->locations);
    free(module->files);
    free(module->strings);
    free(module->text);
    free(module->path);
    free(module);
}
