/* Registers and variables, with their types and initial values. */
#include "base/alloc.h"
#include "cuda/ptx/parser.h"

#include <string.h>

#define MAX_VARIABLE_BYTES (UINT64_C(1) << 40)

bool mw_ptx_type_named(const char *name, size_t length, ptx_type *type)
{
    static const struct {
        const char *name;
        ptx_type type;
    } types[] = {
        {"b32", {PTX_BITS, 32, 1}},      {"u32", {PTX_UNSIGNED, 32, 1}},   {"s32", {PTX_SIGNED, 32, 1}},
        {"f32", {PTX_FLOAT, 32, 1}},     {"b64", {PTX_BITS, 64, 1}},       {"u64", {PTX_UNSIGNED, 64, 1}},
        {"s64", {PTX_SIGNED, 64, 1}},    {"f64", {PTX_FLOAT, 64, 1}},      {"b16", {PTX_BITS, 16, 1}},
        {"u16", {PTX_UNSIGNED, 16, 1}},  {"s16", {PTX_SIGNED, 16, 1}},     {"f16", {PTX_FLOAT, 16, 1}},
        {"b8", {PTX_BITS, 8, 1}},        {"u8", {PTX_UNSIGNED, 8, 1}},     {"s8", {PTX_SIGNED, 8, 1}},
        {"pred", {PTX_PREDICATE, 1, 1}}, {"f16x2", {PTX_FLOAT, 16, 2}},    {"bf16", {PTX_BFLOAT, 16, 1}},
        {"bf16x2", {PTX_BFLOAT, 16, 2}}, {"u16x2", {PTX_UNSIGNED, 16, 2}}, {"s16x2", {PTX_SIGNED, 16, 2}},
        {"f32x2", {PTX_FLOAT, 32, 2}},   {"tf32", {PTX_OTHER, 32, 1}},     {"b128", {PTX_OTHER, 128, 1}},
        {"e4m3", {PTX_OTHER, 8, 1}},     {"e5m2", {PTX_OTHER, 8, 1}},      {"e4m3x2", {PTX_OTHER, 8, 2}},
        {"e5m2x2", {PTX_OTHER, 8, 2}},   {"u4", {PTX_OTHER, 4, 1}},        {"s4", {PTX_OTHER, 4, 1}},
        {"b1", {PTX_OTHER, 1, 1}}};
    for (size_t k = 0; k < MW_COUNT(types); k++) {
        if (strncmp(types[k].name, name, length) == 0 && !types[k].name[length]) {
            *type = types[k].type;
            return true;
        }
    }
    return false;
}

/* PTX_GENERIC if none is named here. */
static ptx_space read_space(parser *p)
{
    static const char *const names[] = {
        [PTX_GLOBAL] = ".global", [PTX_CONST] = ".const", [PTX_SHARED] = ".shared",
        [PTX_LOCAL] = ".local",   [PTX_PARAM] = ".param", [PTX_HANDLE] = ".tex"};
    for (ptx_space space = PTX_GLOBAL; space <= PTX_HANDLE; space++)
        if (mw_ptx_accept(p, names[space]))
            return space;
    return PTX_GENERIC;
}

static unsigned read_alignment(parser *p)
{
    const uint64_t bytes = mw_ptx_integer(p);
    if (bytes == 0 || bytes > 1 << 20 || bytes & (bytes - 1))
        mw_ptx_fail(p, "an alignment must be a power of two, of at most 1 MiB");
    return (unsigned)bytes;
}

/* The directives between a declaration's space and its name. Returns the components of a vector. */
static unsigned read_qualifiers(parser *p, ptx_variable *v)
{
    unsigned components = 1;
    for (bool is_pointer = false; p->next.kind == TOKEN_DIRECTIVE;) {
        if (mw_ptx_accept(p, ".align")) {
            const unsigned bytes = read_alignment(p);
            v->alignment_bytes = is_pointer ? v->alignment_bytes : bytes;
        } else if (mw_ptx_accept(p, ".ptr")) {
            is_pointer = true;
            v->pointee = read_space(p);
        } else if (mw_ptx_accept(p, ".attribute")) {
            mw_ptx_skip_past(p, ")");
        } else if (mw_ptx_is(p, ".v2") || mw_ptx_is(p, ".v4") || mw_ptx_is(p, ".v8")) {
            components = (unsigned)(mw_ptx_take(p).text[2] - '0');
        } else if (mw_ptx_accept(p, ".texref") || mw_ptx_accept(p, ".samplerref") ||
                   mw_ptx_accept(p, ".surfref")) {
            v->space = PTX_HANDLE;
            v->type = (ptx_type){PTX_BITS, 64, 1};
        } else if (mw_ptx_type_named(p->next.text + 1, p->next.length - 1, &v->type)) {
            mw_ptx_take(p);
        } else {
            mw_ptx_unexpected(p, "a type");
        }
    }
    if (!v->type.bits)
        mw_ptx_unexpected(p, "a type");
    return components;
}

static ptx_operand declare_registers(parser *p, token name, ptx_type type)
{
    uint64_t count = 0;
    if (mw_ptx_accept(p, "<")) {
        count = mw_ptx_integer(p);
        mw_ptx_expect(p, ">");
    }
    if (p->function == PTX_NONE) {
        mw_ptx_fail(p, "a register is declared outside any function");
        return (ptx_operand){0};
    }
    uint32_t *used = &p->module->functions[p->function].register_count;
    if (count >= PTX_MAX_REGISTERS - *used) {
        mw_ptx_fail(p, "a function may declare at most %d registers", PTX_MAX_REGISTERS);
        return (ptx_operand){0};
    }
    const ptx_operand first = {.kind = PTX_REGISTER,
                               .index = *used,
                               .count = (uint32_t)count,
                               .bits = (uint8_t)(type.bits * type.count)};
    *used += count ? (uint32_t)count : 1;
    mw_ptx_declare(p, name, first);
    return first;
}

/* `x`, `generic(x)` or either plus a number. A function's address is left as 0. */
static void read_pointer(parser *p, ptx_variable *v, size_t *capacity, uint64_t offset, bool is_recorded)
{
    const bool is_generic = mw_ptx_accept(p, "generic");
    if (is_generic)
        mw_ptx_expect(p, "(");
    const ptx_operand target = mw_ptx_look_up(p, p->next);
    if (target.kind != PTX_VARIABLE && target.kind != PTX_FUNCTION)
        mw_ptx_unexpected(p, "a number or a variable");
    mw_ptx_take(p);
    if (is_generic)
        mw_ptx_expect(p, ")");
    const uint64_t addend = mw_ptx_accept(p, "+") ? mw_ptx_integer(p) : 0;
    if (is_recorded && target.kind == PTX_VARIABLE &&
        mw_ptx_room(p, &v->pointers, capacity, v->pointer_count + 1, sizeof(ptx_pointer)))
        v->pointers[v->pointer_count++] = (ptx_pointer){offset, addend, target.index};
}

static uint64_t read_element(parser *p, ptx_variable *v, size_t *pointer_capacity, uint64_t offset)
{
    if (p->next.kind == TOKEN_WORD) {
        read_pointer(p, v, pointer_capacity, offset, true);
        return 0;
    }
    ptx_operand number = mw_ptx_number(p);
    if (mw_ptx_accept(p, "(")) { /* a mask, which picks one byte of a pointer in a packed struct */
        read_pointer(p, v, pointer_capacity, offset, number.value == 0xff);
        mw_ptx_expect(p, ")");
        return 0;
    }
    if (v->type.kind != PTX_FLOAT || v->type.bits < 32 || (number.kind == PTX_REAL && number.bits == 32))
        return number.value;
    double real = (double)(int64_t)number.value;
    if (number.kind == PTX_REAL)
        memcpy(&real, &number.value, sizeof real);
    const float narrow = (float)real;
    memcpy(&number.value, v->type.bits == 32 ? (const void *)&narrow : &real, v->type.bits / 8);
    return number.value;
}

static bool grow_initial(parser *p, ptx_variable *v, size_t *capacity, uint64_t bytes)
{
    if (bytes > PTX_MAX_INITIAL_BYTES - p->initial_bytes)
        mw_ptx_fail(p, "the variables' initial values may take at most %d MiB", PTX_MAX_INITIAL_BYTES >> 20);
    return mw_ptx_room(p, &v->initial, capacity, bytes, 1);
}

static void read_initial_value(parser *p, ptx_variable *v)
{
    const unsigned each = v->type.bits * v->type.count / 8;
    size_t capacity = 0, pointer_capacity = 0, depth = 0;
    uint64_t offset = 0;
    if (each == 0 || each > 8)
        mw_ptx_fail(p, "a variable of this type can have no initial value");
    do {
        while (mw_ptx_accept(p, "{"))
            depth++;
        const uint64_t element = read_element(p, v, &pointer_capacity, offset);
        if (grow_initial(p, v, &capacity, offset + each))
            memcpy(v->initial + offset, &element, each);
        offset += each;
        while (depth > 0 && mw_ptx_accept(p, "}"))
            depth--;
    } while (depth > 0 && mw_ptx_accept(p, ","));
    v->bytes = v->bytes ? v->bytes : offset;
    if (depth > 0)
        mw_ptx_unexpected(p, "'}'");
    if (offset > v->bytes || (v->pointer_count && v->pointers[v->pointer_count - 1].offset + 8 > v->bytes))
        mw_ptx_fail(p, "%.60s has more initial values than room", v->name);
    if (grow_initial(p, v, &capacity, v->bytes))
        p->initial_bytes += v->bytes;
}

static ptx_operand declare_variable(parser *p, token name, ptx_variable v, unsigned components)
{
    ptx_module *m = p->module;
    v.name = mw_ptx_keep(p, name);
    v.line = name.line;
    v.bytes = (uint64_t)(v.type.bits * v.type.count + 7) / 8 * components;
    v.alignment_bytes = v.alignment_bytes ? v.alignment_bytes : (unsigned)v.bytes;
    while (mw_ptx_accept(p, "[")) {
        const uint64_t count = mw_ptx_is(p, "]") ? 0 : mw_ptx_integer(p);
        if (__builtin_mul_overflow(v.bytes, count, &v.bytes) || v.bytes > MAX_VARIABLE_BYTES)
            mw_ptx_fail(p, "%.60s is too large: the limit is 1 TiB", v.name);
        v.is_array = true;
        mw_ptx_expect(p, "]");
    }
    const ptx_operand declared = {.kind = PTX_VARIABLE, .index = (uint32_t)m->variable_count};
    if (!mw_ptx_room(p, &m->variables, &p->variable_capacity, m->variable_count + 1, sizeof v))
        return declared;
    m->variables[m->variable_count++] = v;
    mw_ptx_declare(p, name, declared);
    if (!mw_ptx_accept(p, "="))
        return declared;
    if (v.space == PTX_HANDLE)
        mw_ptx_skip_past(p, "}");
    else
        read_initial_value(p, &m->variables[declared.index]);
    return declared;
}

bool mw_ptx_declaration(parser *p, bool is_parameter, ptx_operand *declared)
{
    const bool is_register = mw_ptx_accept(p, ".reg");
    ptx_variable v = {.space = is_register ? PTX_GENERIC : read_space(p), .function = p->function};
    if (!is_register && v.space == PTX_GENERIC)
        return false;
    const unsigned components = read_qualifiers(p, &v);
    do {
        if (p->next.kind != TOKEN_WORD)
            mw_ptx_unexpected(p, "a name");
        const token name = mw_ptx_take(p);
        *declared =
            is_register ? declare_registers(p, name, v.type) : declare_variable(p, name, v, components);
    } while (!is_parameter && mw_ptx_accept(p, ","));
    return true;
}
