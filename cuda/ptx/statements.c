/* A function's body: instructions and their operands, labels, and source locations. */
#include "base/hash.h"
#include "cuda/ptx/parser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LIST_NESTING = 2 }; /* a texture's address holds a list */

uint32_t mw_ptx_add_operands(parser *p, const ptx_operand *operands, size_t count)
{
    ptx_module *m = p->module;
    if (count == 0 ||
        !mw_ptx_room(p, &m->operands, &p->operand_capacity, m->operand_count + count, sizeof *operands))
        return 0;
    memcpy(m->operands + m->operand_count, operands, count * sizeof *operands);
    m->operand_count += count;
    return (uint32_t)(m->operand_count - count);
}

static uint64_t read_product(parser *p, uint64_t product)
{
    while (mw_ptx_accept(p, "*"))
        product *= mw_ptx_integer(p);
    return product;
}

/* Compilers write "+4", "+-4" and "+ 0 + 16", and inline assembly pastes in products. */
static uint64_t read_offset(parser *p)
{
    uint64_t offset = 0;
    while (mw_ptx_accept(p, "+") || mw_ptx_is(p, "-"))
        offset += read_product(p, mw_ptx_integer(p));
    return offset;
}

static ptx_operand read_simple_operand(parser *p)
{
    if (mw_ptx_accept(p, "_"))
        return (ptx_operand){.kind = PTX_SINK};
    if (mw_ptx_accept(p, "WARP_SZ"))
        return (ptx_operand){.kind = PTX_INTEGER, .bits = 64, .value = 32};
    if (p->next.kind == TOKEN_NUMBER || mw_ptx_is(p, "-")) {
        ptx_operand number = mw_ptx_number(p);
        number.value = read_product(p, number.value);
        return number;
    }
    const bool is_negated = mw_ptx_accept(p, "!");
    if (p->next.kind != TOKEN_WORD)
        mw_ptx_unexpected(p, "an operand");
    const token name = mw_ptx_take(p);
    ptx_operand operand = mw_ptx_look_up(p, name);
    operand.is_negated = is_negated;
    if (operand.kind == PTX_NAME)
        operand.name = mw_ptx_keep(p, name);
    return operand;
}

static ptx_operand read_list(parser *p, ptx_operand_kind kind, const char *end, unsigned nesting);

/* NOLINTNEXTLINE(misc-no-recursion): to MAX_LIST_NESTING */
static ptx_operand read_operand(parser *p, unsigned nesting)
{
    ptx_operand pair[2];
    if (nesting < MAX_LIST_NESTING && mw_ptx_accept(p, "["))
        return read_list(p, PTX_ADDRESS, "]", nesting + 1);
    if (nesting < MAX_LIST_NESTING && (mw_ptx_is(p, "{") || mw_ptx_is(p, "(")))
        pair[0] = read_list(p, PTX_LIST, *mw_ptx_take(p).text == '{' ? "}" : ")", nesting + 1);
    else
        pair[0] = read_simple_operand(p);
    pair[0].value += read_offset(p);
    if (!mw_ptx_accept(p, "|"))
        return pair[0];
    pair[1] = read_simple_operand(p);
    return (ptx_operand){.kind = PTX_PAIR, .index = mw_ptx_add_operands(p, pair, 2), .count = 2};
}

/* NOLINTNEXTLINE(misc-no-recursion): to MAX_LIST_NESTING */
static ptx_operand read_list(parser *p, ptx_operand_kind kind, const char *end, unsigned nesting)
{
    ptx_operand items[PTX_MAX_OPERANDS], list = {.kind = kind};
    if (kind == PTX_ADDRESS || !mw_ptx_is(p, end)) {
        do {
            if (list.count == PTX_MAX_OPERANDS)
                mw_ptx_fail(p, "a list may hold at most %d operands", PTX_MAX_OPERANDS);
            else
                items[list.count++] = read_operand(p, nesting);
        } while (mw_ptx_accept(p, ","));
    }
    mw_ptx_expect(p, end);
    if (kind == PTX_ADDRESS) {
        list.value = items[0].value;
        items[0].value = 0;
    }
    list.index = mw_ptx_add_operands(p, items, list.count);
    return list;
}

static void add_statement(parser *p, token start, const char *opcode, uint32_t guard, ptx_operand operands)
{
    ptx_module *m = p->module;
    if (mw_ptx_room(p, &m->statements, &p->statement_capacity, m->statement_count + 1, sizeof(ptx_statement)))
        m->statements[m->statement_count++] = (ptx_statement){opcode,
                                                              operands.index,
                                                              operands.count,
                                                              guard,
                                                              p->location,
                                                              start.line,
                                                              (uint32_t)(start.text - m->text)};
}

static void read_instruction_or_label(parser *p)
{
    const token start = p->next;
    uint32_t guard = PTX_NONE;
    if (mw_ptx_accept(p, "@")) {
        const ptx_operand predicate = read_simple_operand(p);
        guard = mw_ptx_add_operands(p, &predicate, 1);
    }
    if (p->next.kind != TOKEN_WORD && !mw_ptx_is(p, ".branchtargets"))
        mw_ptx_unexpected(p, "an instruction");
    const token word = mw_ptx_take(p);
    if (mw_ptx_accept(p, ":")) {
        const uint32_t first = p->module->functions[p->function].first_statement;
        mw_ptx_declare(
            p, word, (ptx_operand){.kind = PTX_LABEL, .index = (uint32_t)p->module->statement_count - first});
        return;
    }
    const char *opcode = mw_ptx_keep(p, word);
    add_statement(p, start, opcode, guard, read_list(p, PTX_LIST, ";", 0));
}

static ptx_location read_position(parser *p, uint64_t *key)
{
    const uint32_t file = (uint32_t)mw_ptx_integer(p);
    const int line = (int)(mw_ptx_integer(p) & INT32_MAX), column = (int)(mw_ptx_integer(p) & INT32_MAX);
    *key = file;
    mw_hash_number(key, (uint64_t)line << 32 | (uint32_t)column);
    return (ptx_location){file, line, column, PTX_NONE};
}

static uint32_t add_location(parser *p, ptx_location location, uint64_t key)
{
    ptx_module *m = p->module;
    if (!mw_ptx_room(p, &m->locations, &p->location_capacity, m->location_count + 1, sizeof location))
        return PTX_NONE;
    m->locations[m->location_count++] = location;
    if (!mw_id_map_put(&p->location_of_key, key, m->location_count, p->error))
        mw_ptx_fail(p, "out of memory");
    return (uint32_t)m->location_count - 1;
}

/* Triton gives the callers only in a comment: // standard.py:170:27 @[ standard.py:191:40 @[ mine.py:10:26 ]
 * ]. The last is in the kernel's own file, and this returns the first that is. */
static uint32_t read_commented_caller(parser *p, const char *directive)
{
    enum { MAX_LINE_BYTES = 512 };
    char text[MAX_LINE_BYTES], *last = NULL;
    snprintf(text, sizeof text, "%.*s", MAX_LINE_BYTES - 1, directive);
    text[strcspn(text, "\n")] = '\0';
    for (char *at = text; (at = strstr(at, "@[ ")); at++)
        last = at;
    const uint32_t own = p->module->functions[p->function].location;
    const size_t length = last ? strcspn(last, ":") : 0;
    if (!last || !last[length] || own == PTX_NONE)
        return PTX_NONE;
    char *numbers = (char *)memmem(text, strlen(text), last, length + 1) + length + 1;
    ptx_location caller = {p->module->locations[own].file, (int)(strtoul(numbers, &numbers, 10) & INT32_MAX),
                           0, PTX_NONE};
    caller.column = *numbers == ':' ? (int)(strtoul(numbers + 1, NULL, 10) & INT32_MAX) : 0;
    return add_location(p, caller, 0);
}

/* inlined_at names the latest location at that position, which may itself have been inlined. */
static void read_location(parser *p)
{
    uint64_t key, caller_key;
    const char *directive = p->next.text;
    ptx_location location = read_position(p, &key);
    location.inlined_at = read_commented_caller(p, directive);
    while (mw_ptx_accept(p, ",")) {
        if (mw_ptx_accept(p, "function_name")) {
            mw_ptx_take(p);
            read_offset(p);
            continue;
        }
        mw_ptx_expect(p, "inlined_at");
        const ptx_location caller = read_position(p, &caller_key);
        const uint64_t known = mw_id_map_get(&p->location_of_key, caller_key);
        location.inlined_at = known ? (uint32_t)known - 1 : add_location(p, caller, caller_key);
    }
    p->location = add_location(p, location, key);
    if (p->module->functions[p->function].location == PTX_NONE)
        p->module->functions[p->function].location = p->location;
}

static bool read_directive(parser *p)
{
    const token start = p->next;
    ptx_operand declared;
    if (mw_ptx_accept(p, ".loc")) {
        read_location(p);
    } else if (mw_ptx_accept(p, ".pragma")) {
        if (mw_ptx_is(p, "\"nounroll\""))
            add_statement(p, start, ".nounroll", PTX_NONE, (ptx_operand){0});
        mw_ptx_skip_past(p, ";");
    } else if (mw_ptx_accept(p, ".callprototype") || mw_ptx_accept(p, ".calltargets")) {
        mw_ptx_skip_past(p, ";");
    } else if (mw_ptx_declaration(p, false, &declared)) {
        mw_ptx_expect(p, ";");
    } else {
        return mw_ptx_accept(p, ".extern");
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): to PTX_MAX_NESTING */
void mw_ptx_body(parser *p, unsigned nesting)
{
    const size_t first_symbol = p->symbol_count, first_operand = p->module->operand_count;
    if (nesting == PTX_MAX_NESTING)
        mw_ptx_fail(p, "braces may nest at most %d deep", PTX_MAX_NESTING);
    mw_ptx_expect(p, "{");
    while (!p->failed && !mw_ptx_accept(p, "}")) {
        if (mw_ptx_is(p, "{"))
            mw_ptx_body(p, nesting + 1);
        else if (!mw_ptx_accept(p, ";") && !(p->next.kind == TOKEN_DIRECTIVE && read_directive(p)))
            read_instruction_or_label(p);
    }
    mw_ptx_close_scope(p, first_symbol, first_operand);
}
