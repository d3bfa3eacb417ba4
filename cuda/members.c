#include "cuda/members.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETER_BYTES = 32764 }; /* CUDA's limit, for all of a kernel's together */

typedef struct {
    const ptx_statement *first_reader;
    bool is_address;                  /* to its first reader */
    bool may_point, leads_to_address; /* at some time: a register may be used again for something else */
    uint32_t stands_for;              /* 1 more than the variable whose address it holds, or 0 */
} register_use;

typedef struct {
    ptx_type type; /* of no bits if nothing is loaded from here */
    uint32_t into;
} load;

typedef struct {
    const ptx_module *module;
    const ptx_function *entry;
    register_use *registers;
    load *loads;    /* one for each byte of each parameter */
    size_t *starts; /* of each parameter in `loads`, by its variable; 0 for any other variable */
    mw_cuda_member *members;
    size_t count;
} survey;

bool mw_cuda_scalar_of(ptx_type type, mw_scalar *scalar)
{
    const unsigned bits = type.bits * type.count;
    if (type.kind == PTX_FLOAT && type.count == 1)
        *scalar = bits == 16 ? MW_HALF : bits == 32 ? MW_FLOAT : MW_DOUBLE;
    else if (type.kind == PTX_BFLOAT && type.count == 1)
        *scalar = MW_BFLOAT;
    else
        *scalar = bits == 8 ? MW_CHAR : bits == 16 ? MW_SHORT : bits == 32 ? MW_INT : MW_LONG;
    return bits == 8 * mw_scalar_bytes(*scalar);
}

static bool last_type(const char *opcode, ptx_type *type)
{
    const char *dot = strrchr(opcode, '.');
    return dot && mw_ptx_type_named(dot + 1, strlen(dot + 1), type);
}

bool mw_cuda_opcode_scalar(const char *opcode, mw_scalar *scalar)
{
    ptx_type type;
    return last_type(opcode, &type) && mw_cuda_scalar_of(type, scalar);
}

static void note_reads(survey *s, const ptx_statement *statement)
{
    for (uint32_t k = 0; k < statement->operand_count; k++) {
        const ptx_operand *operand = &s->module->operands[statement->first_operand + k];
        const bool is_address = operand->kind == PTX_ADDRESS && operand->count > 0;
        const ptx_operand *read = is_address ? &s->module->operands[operand->index] : operand;
        if (read->kind != PTX_REGISTER || (k == 0 && !is_address))
            continue;
        register_use *use = &s->registers[read->index];
        use->leads_to_address |= is_address || mw_starts_with(statement->opcode, "cvta.to.global");
        if (!use->first_reader) {
            use->first_reader = statement;
            use->is_address = use->leads_to_address;
        }
    }
}

static register_use *use_of(const survey *s, const ptx_statement *statement, uint32_t k)
{
    const ptx_operand *operand = &s->module->operands[statement->first_operand + k];
    return k < statement->operand_count && operand->kind == PTX_REGISTER ? &s->registers[operand->index]
                                                                         : NULL;
}

/* The operands of a move or a sum that may be the pointer in its result: their number, and the last. */
static unsigned count_bases(const survey *s, const ptx_statement *statement, register_use **base)
{
    const char *opcode = statement->opcode;
    const bool multiplies = mw_starts_with(opcode, "mad.");
    if (!multiplies && !mw_starts_with(opcode, "add.") && !mw_starts_with(opcode, "mov."))
        return 0;
    unsigned count = 0;
    for (uint32_t k = multiplies ? 3 : 1; k < statement->operand_count; k++)
        if (use_of(s, statement, k) && use_of(s, statement, k)->may_point) {
            *base = use_of(s, statement, k);
            count++;
        }
    return count;
}

/* Inline assembly, as in __ldcs, takes its address with no cvta to give the pointer away. So each address is
 * followed back, as long as only one term of a sum can be the pointer. */
static void follow_addresses(survey *s)
{
    const ptx_statement *statements = &s->module->statements[s->entry->first_statement];
    register_use *base, *result;
    for (uint32_t k = 0; k < s->entry->statement_count; k++)
        if (statements[k].operand_count >= 2 && (result = use_of(s, &statements[k], 0)))
            result->may_point |=
                count_bases(s, &statements[k], &base) || mw_starts_with(statements[k].opcode, "cvta.") ||
                s->module->operands[statements[k].first_operand + 1].kind == PTX_VARIABLE ||
                (mw_starts_with(statements[k].opcode, "ld.") && mw_ends_with(statements[k].opcode, "64"));
    for (uint32_t k = s->entry->statement_count; k-- > 0;)
        if (count_bases(s, &statements[k], &base) == 1 && (result = use_of(s, &statements[k], 0)))
            base->leads_to_address |= result->leads_to_address;
}

static void note_load(survey *s, const ptx_statement *statement)
{
    const ptx_operand *operands = s->module->operands, *to = &operands[statement->first_operand],
                      *from = to + 1;
    if (mw_starts_with(statement->opcode, "mov.") && to->kind == PTX_REGISTER)
        s->registers[to->index].stands_for = from->kind == PTX_VARIABLE && !from->value ? from->index + 1
                                             : from->kind == PTX_REGISTER
                                                 ? s->registers[from->index].stands_for
                                                 : 0;
    ptx_type type;
    mw_scalar scalar;
    if (!mw_starts_with(statement->opcode, "ld.param") || from->kind != PTX_ADDRESS || from->count == 0 ||
        !last_type(statement->opcode, &type) || !mw_cuda_scalar_of(type, &scalar))
        return;
    const ptx_operand *base = &operands[from->index];
    const uint32_t variable = base->kind == PTX_VARIABLE   ? base->index
                              : base->kind == PTX_REGISTER ? s->registers[base->index].stands_for - 1
                                                           : PTX_NONE;
    if (variable == PTX_NONE || !s->starts[variable])
        return;
    const uint64_t bytes = s->module->variables[variable].bytes, each = mw_scalar_bytes(scalar);
    uint64_t offset = from->value + (base->kind == PTX_VARIABLE ? base->value : 0);
    for (uint32_t k = 0;
         k < (to->kind == PTX_LIST ? to->count : 1) && offset < bytes && offset + each <= bytes;
         k++, offset += each) {
        const ptx_operand *into = to->kind == PTX_LIST ? &operands[to->index + k] : to;
        load *known = &s->loads[s->starts[variable] + offset];
        if (into->kind == PTX_REGISTER && type.bits > known->type.bits)
            *known = (load){type, into->index};
    }
}

static void add_member(survey *s, size_t parameter, uint32_t offset, ptx_type type, const load *loaded)
{
    const ptx_variable *declared = ptx_parameter(s->module, s->entry, parameter);
    const register_use use = loaded->type.bits ? s->registers[loaded->into] : (register_use){0};
    mw_cuda_member m = {.parameter = parameter,
                        .field.offset = offset,
                        .loaded_into = loaded->type.bits ? loaded->into : PTX_NONE};
    mw_scalar used;
    mw_cuda_scalar_of(type, &m.field.scalar);
    const unsigned bytes = mw_scalar_bytes(m.field.scalar);
    m.field.is_pointer = bytes == 8 && (declared->pointee != PTX_GENERIC || use.is_address);
    m.seems_pointer = m.field.is_pointer || (bytes == 8 && use.leads_to_address);
    m.may_be_real = !m.field.is_pointer && bytes > 1 && (declared->is_array || type.kind == PTX_BITS);
    if (m.may_be_real && use.first_reader && mw_cuda_opcode_scalar(use.first_reader->opcode, &used) &&
        mw_scalar_is_real(used) && mw_scalar_bytes(used) == bytes)
        m.field.scalar = used;
    m.field.has_unknown_sign = !mw_scalar_is_real(m.field.scalar);
    s->members[s->count++] = m;
}

/* Bytes that the kernel never loads are padding if they can be, and otherwise the widest integers that fit.
 */
static void add_struct(survey *s, size_t parameter, const load *loads)
{
    const ptx_variable *declared = ptx_parameter(s->module, s->entry, parameter);
    const uint32_t bytes = (uint32_t)declared->bytes,
                   widest = declared->alignment_bytes < 8 ? declared->alignment_bytes : 8;
    for (uint32_t offset = 0, next = 0; offset < bytes;) {
        for (next = next > offset ? next : offset; next < bytes && !loads[next].type.bits;)
            next++;
        const ptx_type type = next < bytes ? loads[next].type : (ptx_type){PTX_BITS, 8 * widest, 1};
        uint32_t width = type.bits * type.count / 8;
        if (next == offset) {
            add_member(s, parameter, offset, type, &loads[offset]);
        } else if (offset > 0 && next - offset < width) {
            width = next - offset;
        } else {
            for (width = widest; offset % width || width > next - offset;)
                width /= 2;
            add_member(s, parameter, offset, (ptx_type){PTX_BITS, 8 * width, 1}, &loads[offset]);
        }
        offset += width;
    }
}

static bool start(survey *s, mw_error *error)
{
    const ptx_module *m = s->module;
    size_t bytes = 0;
    if (!(s->starts = mw_alloc(m->variable_count, sizeof *s->starts, error)))
        return false;
    for (size_t k = 0; k < s->entry->parameter_count; k++) {
        const ptx_operand *parameter = &m->operands[s->entry->first_parameter + k];
        if (parameter->kind != PTX_VARIABLE || m->variables[parameter->index].space != PTX_PARAM)
            return mw_fail_at(error, m->path, s->entry->line,
                              "parameter %zu is a register, texture or sampler, which a case cannot give",
                              k + 1);
        s->starts[parameter->index] = bytes + 1;
        bytes += m->variables[parameter->index].bytes;
        if (bytes > MAX_PARAMETER_BYTES)
            return mw_fail_at(error, m->path, s->entry->line,
                              "a kernel's parameters may take at most %d bytes", MAX_PARAMETER_BYTES);
    }
    return (s->registers = mw_alloc(s->entry->register_count, sizeof *s->registers, error)) &&
           (s->loads = mw_alloc(bytes + 1, sizeof *s->loads, error)) &&
           (s->members = mw_alloc(bytes, sizeof *s->members, error));
}

mw_cuda_member *mw_cuda_members(const ptx_module *module, const ptx_function *entry, size_t *count,
                                mw_error *error)
{
    survey s = {.module = module, .entry = entry};
    const bool ok = start(&s, error);
    for (uint32_t k = 0; ok && k < entry->statement_count; k++) {
        const ptx_statement *statement = &module->statements[entry->first_statement + k];
        note_reads(&s, statement);
        if (statement->operand_count >= 2)
            note_load(&s, statement);
    }
    if (ok)
        follow_addresses(&s);
    for (size_t k = 0; ok && k < entry->parameter_count; k++) {
        const ptx_variable *declared = ptx_parameter(module, entry, k);
        const load *loads = &s.loads[s.starts[declared - module->variables]];
        mw_scalar scalar;
        if (!declared->is_array && mw_cuda_scalar_of(declared->type, &scalar) &&
            mw_scalar_bytes(scalar) == declared->bytes)
            add_member(&s, k, 0, declared->type, loads);
        else
            add_struct(&s, k, loads);
    }
    free(s.registers);
    free(s.loads);
    free(s.starts);
    *count = s.count;
    return s.members;
}
