/* There are thousands of overloads, so only those that a kernel calls are written out. built_ins.cl says what
 * a definition looks like. */
#include "trace/kernel/opencl/nvptx/built_ins.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/embedded.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 6, MAX_SUBSTITUTIONS = 10, NAME_BYTES = 64 };

typedef struct {
    const char *scalar;
    unsigned width;
    const char *space;
    bool is_pointer;
} parameter;

typedef struct {
    char name[NAME_BYTES];
    parameter result, parameters[MAX_PARAMETERS];
    unsigned count;
} prototype;

typedef struct {
    const char *at;
    parameter earlier[MAX_SUBSTITUTIONS]; /* S_ repeats the first, S0_ the second, and so on */
    unsigned earlier_count;
} demangler;

static bool take(demangler *d, const char *text)
{
    const bool is_next = mw_starts_with(d->at, text);
    d->at += is_next ? strlen(text) : 0;
    return is_next;
}

static unsigned take_number(demangler *d)
{
    char *end;
    const unsigned number = (unsigned)strtoul(d->at, &end, 10);
    d->at = end;
    return number;
}

/* The Itanium ABI's mangling, as far as built-in functions use it. Any other type has no `scalar`. */
static parameter take_type(demangler *d)
{
    static const char *const scalars[][2] = {{"c", "char"},  {"h", "uchar"}, {"s", "short"},  {"t", "ushort"},
                                             {"i", "int"},   {"j", "uint"},  {"l", "long"},   {"m", "ulong"},
                                             {"Dh", "half"}, {"f", "float"}, {"d", "double"}, {"v", "void"}};
    static const char *const spaces[][2] = {{"U3AS1", "global"}, {"U3AS3", "local"}, {"U3AS4", "constant"}};
    for (size_t k = 0; k < MW_COUNT(scalars); k++)
        if (take(d, scalars[k][0]))
            return (parameter){scalars[k][1], 1, "", false};
    if (take(d, "S")) {
        const unsigned index = *d->at == '_' ? 0 : take_number(d) + 1;
        return take(d, "_") && index < d->earlier_count ? d->earlier[index] : (parameter){0};
    }
    const char *start = d->at, *space = "";
    for (size_t k = 0; k < MW_COUNT(spaces); k++)
        space = take(d, spaces[k][0]) ? spaces[k][1] : space;
    d->at += strspn(d->at, "VK");
    parameter type = {0};
    if (d->at != start || take(d, "U7_Atomic")) {
        type = take_type(d);
        type.space = space;
    } else if (take(d, "P")) {
        type = take_type(d);
        type.is_pointer = true;
    } else if (take(d, "Dv")) {
        const unsigned width = take_number(d);
        type = take(d, "_") ? take_type(d) : type;
        type.width = width;
    } else if (take(d, "9ocl_event")) {
        type = (parameter){"event", 1, "", false};
    } else if (take(d, "12memory_order") || take(d, "12memory_scope")) {
        type = (parameter){"int", 1, "", false};
    }
    if (d->earlier_count < MAX_SUBSTITUTIONS)
        d->earlier[d->earlier_count++] = type;
    return type;
}

/* A mangled name leaves the result out, and only a conversion's has a sign that matters. */
static parameter result_of(LLVMValueRef function, const char *name)
{
    LLVMTypeRef type = mw_llvm.GetReturnType(mw_llvm.GlobalGetValueType(function));
    parameter result = {"void", 1, "", false};
    if (mw_llvm.GetTypeKind(type) == LLVMVectorTypeKind) {
        result.width = mw_llvm.GetVectorSize(type);
        type = mw_llvm.GetElementType(type);
    }
    const LLVMTypeKind kind = mw_llvm.GetTypeKind(type);
    if (kind == LLVMIntegerTypeKind) {
        const unsigned bits = mw_llvm.GetIntTypeWidth(type);
        const char *as_unsigned = bits <= 8 ? "uchar" : bits == 16 ? "ushort" : bits == 32 ? "uint" : "ulong";
        result.scalar = as_unsigned + !mw_starts_with(name, "convert_u");
    } else if (kind != LLVMVoidTypeKind) {
        result.scalar = kind == LLVMHalfTypeKind     ? "half"
                        : kind == LLVMFloatTypeKind  ? "float"
                        : kind == LLVMDoubleTypeKind ? "double"
                                                     : "event";
    }
    return result;
}

static bool demangle(LLVMValueRef function, prototype *p)
{
    demangler d = {.at = mw_value_name(function)};
    const bool is_mangled = take(&d, "_Z");
    const size_t stated = is_mangled ? take_number(&d) : SIZE_MAX, length = strnlen(d.at, stated);
    snprintf(p->name, sizeof p->name, "%.*s", (int)length, d.at);
    d.at += length;
    p->result = result_of(function, p->name);
    for (p->count = 0; p->count < mw_llvm.CountParams(function); p->count++)
        if (p->count == MAX_PARAMETERS || !(p->parameters[p->count] = take_type(&d)).scalar)
            return false;
    return is_mangled;
}

/* The rule for vstore_half4_rtz is vstore_half, and that for convert_int2_sat is convert. */
static bool find_rule(const char *rules, const char *name, char rule[NAME_BYTES])
{
    static const char *const endings[] = {"", "_rt", "_explicit", "1", "2", "3", "4", "8"};
    snprintf(rule, NAME_BYTES, "%s", mw_starts_with(name, "convert_") ? "convert" : name);
    for (size_t k = 0; k < MW_COUNT(endings); k++) {
        char line[2 * NAME_BYTES], *ending = k ? strstr(rule, endings[k]) : NULL;
        if (ending)
            *ending = '\0';
        snprintf(line, sizeof line, "\n#define RULE_%s ", rule);
        if (strstr(rules, line))
            return true;
    }
    return false;
}

static void write_type(FILE *out, parameter type)
{
    fprintf(out, type.width > 1 ? "%s %s%u" : "%s %s", type.space, type.scalar, type.width);
    fputs(type.is_pointer ? " *" : " ", out);
}

static void write_component(FILE *out, const prototype *p, const char *rule, unsigned k)
{
    fprintf(out, "    { enum { k = %u };", k);
    for (unsigned n = 0; n < p->count && n < 3; n++) {
        const parameter *type = &p->parameters[n];
        if (type->is_pointer)
            fprintf(out, " %s %s *%c = (%s %s *)%c + %u;", type->space, type->scalar, "xyz"[n], type -> space,
                    type -> scalar, 'a' + n, type->width > 1 ? k : 0);
        else
            fprintf(out, type->width > 1 ? " %s %c = %c.s%x;" : " %s %c = %c;", type->scalar, "xyz"[n],
                    'a' + n, k % type->width);
    }
    if (strcmp(p->result.scalar, "void") != 0)
        fprintf(out, p->result.width > 1 ? " r.s%x =" : " r =", k);
    fprintf(out, " RULE_%s; }\n", rule);
}

static void write_definition(FILE *out, const char *symbol, const prototype *p, const char *rule)
{
    const bool has_result = strcmp(p->result.scalar, "void") != 0;
    const parameter first = p->count ? p->parameters[0] : p->result;
    const unsigned width = p->result.width > 1 || first.is_pointer ? p->result.width : first.width;
    const char *rounding = strstr(p->name, "_rt");
    write_type(out, p->result);
    fprintf(out, "%s(", symbol);
    for (unsigned n = 0; n < p->count; n++) {
        write_type(out, p->parameters[n]);
        fprintf(out, "%c%s", 'a' + n, n + 1 < p->count ? ", " : "");
    }
    fprintf(out, ")\n{\n    typedef %s T;\n    typedef %s R;\n", first.scalar, p->result.scalar);
    fprintf(out, "    enum { N = %u, SATURATES = %d, ROUNDING = '%c' };\n", width,
            strstr(p->name, "_sat") != NULL, rounding && isalpha(rounding[3]) ? rounding[3] : '-');
    if (has_result) {
        write_type(out, p->result);
        fputs("r;\n", out);
    }
    for (unsigned k = 0; k < width; k++)
        write_component(out, p, rule, k);
    fputs(has_result ? "    return r;\n}\n" : "}\n", out);
}

char *mw_built_ins_source(LLVMModuleRef module, mw_error *error)
{
    const char *rules = mw_embedded_text("trace/kernel/opencl/nvptx/built_ins.cl");
    mw_document source;
    if (!mw_document_open(&source, error))
        return NULL;
    fputs(rules, source.out);
    bool ok = true;
    FOR_EACH_FUNCTION (function, module) {
        if (!ok || !mw_llvm.IsDeclaration(function) || mw_starts_with(mw_value_name(function), "llvm."))
            continue;
        prototype p;
        char rule[NAME_BYTES];
        ok = (demangle(function, &p) && find_rule(rules, p.name, rule)) ||
             mw_fail(error, "the function %s cannot be supplied to libnvvm", p.name);
        if (ok)
            write_definition(source.out, mw_value_name(function), &p, rule);
    }
    return mw_document_finish(&source, ok, error);
}
