#include "cuda/declarations.h"

#include "base/alloc.h"
#include "base/text.h"
#include "cuda/members.h"
#include "cuda/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LEAVES = 32768 }; /* more than a kernel's parameters have bytes */

static bool is_qualifier(const dwarf_entry *type)
{
    return type->tag == DWARF_CONST || type->tag == DWARF_VOLATILE || type->tag == DWARF_RESTRICT;
}

static bool is_pointer(const dwarf_entry *type)
{
    return type->tag == DWARF_POINTER || type->tag == DWARF_REFERENCE;
}

const dwarf_entry *mw_cuda_bare_type(const dwarf_entry *type)
{
    while (type && (is_qualifier(type) || type->tag == DWARF_TYPEDEF))
        type = type->type;
    return type;
}

const dwarf_entry *mw_cuda_element_type(const dwarf_entry *type)
{
    while ((type = mw_cuda_bare_type(type)) && type->tag == DWARF_ARRAY)
        type = type->type;
    return type;
}

uint64_t mw_cuda_type_bytes(const dwarf_entry *type)
{
    uint64_t count = 1;
    for (; (type = mw_cuda_bare_type(type)) && type->tag == DWARF_ARRAY; type = type->type)
        for (const dwarf_entry *side = type->child; side; side = side->sibling)
            count *= side->count;
    return count * (!type ? 0 : is_pointer(type) ? 8 : type->bytes);
}

const char *mw_cuda_type_name(const dwarf_entry *type)
{
    while (type && (is_qualifier(type) || is_pointer(type) || type->tag == DWARF_ARRAY))
        type = type->type;
    return !type ? "void" : *type->name ? type->name : "struct";
}

bool mw_cuda_type_scalar(const dwarf_entry *type, mw_scalar *scalar)
{
    if (!(type = mw_cuda_bare_type(type)))
        return false;
    if (!strcmp(type->name, "__half") || !strcmp(type->name, "__nv_bfloat16")) {
        *scalar = strcmp(type->name, "__half") ? MW_BFLOAT : MW_HALF;
        return true;
    }
    const ptx_type like = {type->encoding == DWARF_FLOAT ? PTX_FLOAT : PTX_SIGNED, 8 * (unsigned)type->bytes,
                           1};
    if ((type->tag != DWARF_BASE_TYPE && type->tag != DWARF_ENUMERATION) || !mw_cuda_scalar_of(like, scalar))
        return false;
    /* Each unsigned type follows its signed one. */
    *scalar += type->tag == DWARF_BASE_TYPE && type->encoding != DWARF_FLOAT &&
               type->encoding != DWARF_SIGNED && type->encoding != DWARF_SIGNED_CHAR;
    return true;
}

/* The two builds can differ in a symbol's hash, but not in its spelling. */
const dwarf_entry *mw_cuda_declaration(const mw_cuda_unit *unit, dwarf_tag tag, const char *symbol,
                                       mw_error *error)
{
    const dwarf_entry *entries = unit->debug->entries, *found = NULL;
    for (size_t k = 0; k < unit->debug->count; k++)
        if (entries[k].tag == tag && !entries[k].is_declaration && !strcmp(entries[k].symbol, symbol))
            return &entries[k];
    char *wanted = mw_cuda_spelling(symbol, error);
    for (size_t k = 0; wanted && !found && k < unit->debug->count; k++) {
        if (entries[k].tag != tag || entries[k].is_declaration)
            continue;
        char *spelling = mw_cuda_spelling(entries[k].symbol, error);
        found = spelling && !strcmp(spelling, wanted) ? &entries[k] : NULL;
        free(spelling);
    }
    if (wanted && !found)
        (void)mw_fail_at(error, unit->module->path, 0, "the compiler does not describe %s", wanted);
    free(wanted);
    return found;
}

static bool add_leaves(mw_cuda_leaves *leaves, mw_cuda_leaf whole, mw_error *error);

/* Takes over the name, which is NULL after a failure. */
static bool add_part(mw_cuda_leaves *leaves, mw_cuda_leaf part, char *name, mw_error *error)
{
    part.name = name;
    const bool ok = name && add_leaves(leaves, part, error);
    free(name);
    return ok;
}

/* An array of several dimensions counts as flat. */
static bool add_elements(mw_cuda_leaves *leaves, mw_cuda_leaf array, const dwarf_entry *type, mw_error *error)
{
    const uint64_t each = mw_cuda_type_bytes(type->type), count = each ? mw_cuda_type_bytes(type) / each : 0;
    mw_cuda_leaf element = array;
    element.type = type->type;
    for (size_t k = 0; k < count; k++, element.field.offset += (uint32_t)each)
        if (!add_part(leaves, element, mw_format(error, "%s[%zu]", array.name, k), error))
            return false;
    return true;
}

static bool add_members(mw_cuda_leaves *leaves, mw_cuda_leaf whole, const dwarf_entry *type, mw_error *error)
{
    for (const dwarf_entry *member = type->child; member; member = member->sibling) {
        if ((member->tag != DWARF_MEMBER && member->tag != DWARF_INHERITANCE) || member->is_declaration)
            continue;
        const mw_cuda_leaf part = {.type = member->type,
                                   .variable = whole.variable,
                                   .field.offset = whole.field.offset + (uint32_t)member->offset,
                                   .is_unsupported = member->is_bit_field};
        const bool is_nameless = !*member->name || mw_starts_with(member->name, "__b_"); /* a base class */
        if (!add_part(leaves, part,
                      mw_format(error, "%s%s%s", whole.name, is_nameless ? "" : ".",
                                is_nameless ? "" : member->name),
                      error))
            return false;
        if (type->tag == DWARF_UNION)
            break;
    }
    return true;
}

static bool add_leaves(mw_cuda_leaves *leaves, mw_cuda_leaf whole, mw_error *error)
{
    const dwarf_entry *type = mw_cuda_bare_type(whole.type);
    if (type && is_pointer(type)) {
        whole.field.scalar = MW_ULONG;
        whole.field.is_pointer = true;
    } else if (type && mw_cuda_type_scalar(type, &whole.field.scalar)) {
        whole.field.has_unknown_sign = type->tag == DWARF_ENUMERATION;
    } else if (type && type->tag == DWARF_ARRAY) {
        return add_elements(leaves, whole, type, error);
    } else if (type && (type->tag == DWARF_STRUCT || type->tag == DWARF_CLASS || type->tag == DWARF_UNION)) {
        return add_members(leaves, whole, type, error);
    } else {
        whole.is_unsupported = true;
    }
    if (leaves->count == MAX_LEAVES)
        return mw_fail(error, "it holds more than %d numbers, so give it as a buffer", MAX_LEAVES);
    if (!mw_grow(leaves->items, leaves->capacity, leaves->count, error) ||
        !(whole.name = mw_format(error, "%s", whole.name)))
        return false;
    leaves->items[leaves->count++] = whole;
    return true;
}

/* The parameters of a pack share its name, and are told apart as an array's elements are. */
static char *parameter_name(const dwarf_entry *kernel, const dwarf_entry *parameter, mw_error *error)
{
    size_t count = 0, index = 0;
    for (const dwarf_entry *other = kernel->child; other; other = other->sibling) {
        index = other == parameter ? count : index;
        count += other->tag == DWARF_PARAMETER && !strcmp(other->name, parameter->name);
    }
    return count > 1 ? mw_format(error, "%s[%zu]", parameter->name, index)
                     : mw_format(error, "%s", parameter->name);
}

/* Takes over the name. A case may give an empty struct, such as a functor, a value that nothing reads. */
static bool add_parameter(mw_cuda_leaves *leaves, mw_cuda_leaf whole, char *name, mw_error *error)
{
    static const dwarf_entry byte = {.tag = DWARF_BASE_TYPE, .name = "empty struct", .bytes = 1};
    const size_t before = leaves->count;
    whole.name = name;
    const bool ok =
        name && add_leaves(leaves, whole, error) &&
        (leaves->count > before ||
         add_leaves(leaves, (mw_cuda_leaf){name, &byte, whole.variable, .is_optional = true}, error));
    free(name);
    return ok;
}

static const dwarf_entry *parameter_from(const dwarf_entry *entry)
{
    while (entry && entry->tag != DWARF_PARAMETER)
        entry = entry->sibling;
    return entry;
}

/* The compiler does not describe a large struct that the kernel never uses. The debug build then has its name
 * only where it declares it, which is also so for an empty struct. */
static bool is_left_out(const mw_cuda_unit *unit, const dwarf_entry *kernel, size_t index,
                        const ptx_variable *place)
{
    char ending[32];
    const size_t length = (size_t)snprintf(ending, sizeof ending, "_param_%zu", index);
    size_t mentions = 0;
    for (const char *at = unit->debug_ptx; (at = strstr(at, kernel->symbol));) {
        at += strlen(kernel->symbol);
        mentions += mw_starts_with(at, ending) && !isdigit((unsigned char)at[length]);
    }
    return place->is_array && place->bytes > 1 && mentions == 1;
}

bool mw_cuda_parameter_leaves(const mw_cuda_unit *unit, const ptx_function *kernel, mw_cuda_leaves *leaves,
                              mw_error *error)
{
    const dwarf_entry *declared = mw_cuda_declaration(unit, DWARF_SUBPROGRAM, kernel->name, error);
    if (!declared)
        return false;
    const dwarf_entry *parameter = parameter_from(declared->child);
    size_t index = 0, missing = kernel->parameter_count;
    for (const dwarf_entry *each = parameter; each; each = parameter_from(each->sibling))
        missing--;
    for (; index < kernel->parameter_count; index++) {
        const ptx_variable *place = ptx_parameter(unit->module, kernel, index);
        if (missing && is_left_out(unit, declared, index, place))
            continue;
        if (!parameter || place->bytes != mw_cuda_type_bytes(parameter->type))
            break;
        const mw_cuda_leaf whole = {.type = parameter->type,
                                    .variable = (uint32_t)(place - unit->module->variables)};
        if (*parameter->name &&
            !add_parameter(leaves, whole, parameter_name(declared, parameter, error), error))
            return false;
        parameter = parameter_from(parameter->sibling);
    }
    return (index == kernel->parameter_count && !parameter) ||
           mw_fail_at(error, unit->module->path, declared->line,
                      "the compiler's description of these parameters does not match its PTX. Compile with "
                      "'nvcc -ptx -lineinfo', and give the .ptx file");
}

bool mw_cuda_variable_leaves(const mw_cuda_unit *unit, uint32_t variable, const char *name,
                             mw_cuda_leaves *leaves, mw_error *error)
{
    const dwarf_entry *declared =
        mw_cuda_declaration(unit, DWARF_VARIABLE, unit->module->variables[variable].name, error);
    return declared && add_part(leaves, (mw_cuda_leaf){.type = declared->type, .variable = variable},
                                mw_format(error, "%s", name), error);
}

void mw_cuda_leaves_free(mw_cuda_leaves *leaves)
{
    for (size_t k = 0; k < leaves->count; k++)
        free(leaves->items[k].name);
    free(leaves->items);
}

bool mw_cuda_leaf_is_in(const mw_cuda_leaf *leaf, const char *name)
{
    return mw_starts_with(leaf->name, name) && strchr(".[", leaf->name[strlen(name)]);
}
