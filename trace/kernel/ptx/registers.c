/* Which registers a statement reads and writes. Beside PTX's own there is one for the carry flag, and one for
 * each eight bytes of a call's parameters, which the caller and the callee share. */
#include "base/alloc.h"
#include "trace/kernel/ptx/lowering.h"

#include <string.h>

uint32_t mw_new_registers(lowering *l, uint64_t count)
{
    const size_t first = l->register_count;
    if (count > PTX_MAX_REGISTERS - first)
        mw_ir_fail(l->b, "the kernel is too large to trace: with its calls it has over %d registers",
                   PTX_MAX_REGISTERS);
    if (l->b->failed || !succeeded(l, mw_reserve(&l->registers, &l->register_capacity, first + count,
                                                 sizeof *l->registers, l->b->error)))
        return 0;
    for (; l->register_count < first + count; l->register_count++)
        l->registers[l->register_count] = (register_state){
            .bits = l->register_count == CARRY_REGISTER ? 1 : 64, .parameter = IR_NONE, .value = IR_NONE};
    return (uint32_t)first;
}

/* The caller's variable that stands for one of a function's own results or parameters, or NULL. */
static const ptx_operand *actual_of(const lowering *l, const frame *callee, uint32_t variable)
{
    const ptx_function *f = callee->function;
    const ptx_operand *all = l->module->operands, *operands = all + callee->call->first_operand;
    const bool has_results = operands->kind == PTX_LIST;
    for (uint32_t k = 0; has_results && k < f->result_count && k < operands->count; k++)
        if (all[f->first_result + k].kind == PTX_VARIABLE && all[f->first_result + k].index == variable)
            return &all[operands->index + k];
    const ptx_operand *arguments =
        callee->call->operand_count > 1U + has_results ? &operands[1 + has_results] : NULL;
    for (uint32_t k = 0; arguments && k < f->parameter_count && k < arguments->count; k++)
        if (all[f->first_parameter + k].kind == PTX_VARIABLE && all[f->first_parameter + k].index == variable)
            return &all[arguments->index + k];
    return NULL;
}

static bool is_kernel_parameter(const lowering *l, uint32_t variable)
{
    const uint32_t first =
        l->entry->parameter_count ? l->module->operands[l->entry->first_parameter].index : 0;
    return variable - first < l->entry->parameter_count;
}

static unsigned accessed_bytes(const lowering *l)
{
    return (type_bits(l->types[0]) + 7) / 8 * mw_vector_length(l);
}

uint32_t mw_call_words(lowering *l, const ptx_operand *address)
{
    const ptx_operand *base = address->kind == PTX_ADDRESS ? &l->module->operands[address->index] : address;
    if (base->kind != PTX_VARIABLE || l->module->variables[base->index].space != PTX_PARAM ||
        is_kernel_parameter(l, base->index))
        return IR_NONE;
    uint32_t owner = l->frame;
    const ptx_operand *actual = l->frames[owner].call ? actual_of(l, &l->frames[owner], base->index) : NULL;
    base = actual ? actual : base;
    owner = actual ? l->frames[owner].caller : owner;
    const uint64_t bytes = base->kind == PTX_VARIABLE ? l->module->variables[base->index].bytes : 0;
    if (address->kind != PTX_ADDRESS || address->value >= bytes ||
        accessed_bytes(l) > bytes - address->value || address->value % accessed_bytes(l)) {
        mw_refuse(l, "calls whose parameters are not read and written in place");
        return IR_NONE;
    }
    const uint64_t key = (uint64_t)owner << 32 | base->index;
    uint64_t first = mw_id_map_get(&l->words, key);
    if (!first) {
        first = mw_new_registers(l, (bytes + 7) / 8);
        succeeded(l, first && mw_id_map_put(&l->words, key, first, l->b->error));
    }
    return l->b->failed ? IR_NONE : (uint32_t)(first + address->value / 8);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits how deeply lists nest */
void mw_visit_operand(lowering *l, const ptx_operand *operand, bool is_written, register_visitor visit,
                      void *context)
{
    if (operand->kind == PTX_REGISTER) {
        l->registers[register_of(l, operand)].bits = operand->bits < 64 ? operand->bits : 64;
        visit(l, register_of(l, operand), is_written, context);
    }
    for (uint32_t k = 0; operand->kind >= PTX_LIST && k < operand->count; k++)
        mw_visit_operand(l, &l->module->operands[operand->index + k], is_written, visit, context);
}

static bool has_result(lowering *l)
{
    if (!l->kind || l->kind->traits & NO_RESULT || l->statement->operand_count == 0)
        return false;
    return strncmp(l->statement->opcode, "bar", 3) == 0 ? mw_has(l, "red")
                                                        : mw_operand(l, 0)->kind != PTX_ADDRESS;
}

/* What may be left as it was counts as read. */
void mw_visit_registers(lowering *l, register_visitor visit, void *context)
{
    const ptx_statement *s = l->statement;
    const bool is_guarded = s->guard != PTX_NONE, writes = has_result(l), stores = mw_has_opcode(s, "st");
    const uint32_t first_word =
        stores || mw_has_opcode(s, "ld") ? mw_call_words(l, mw_operand(l, !stores)) : IR_NONE;
    const uint32_t words = first_word == IR_NONE ? 0 : (accessed_bytes(l) + 7) / 8;
    const bool sets_carry = mw_has(l, "cc");
    if (is_guarded)
        mw_visit_operand(l, &l->module->operands[s->guard], false, visit, context);
    for (unsigned k = writes && !is_guarded; k < s->operand_count; k++)
        mw_visit_operand(l, mw_operand(l, k), false, visit, context);
    for (uint32_t k = 0; k < words && (!stores || is_guarded || accessed_bytes(l) < 8); k++)
        visit(l, first_word + k, false, context);
    if (mw_has_opcode(s, "addc") || mw_has_opcode(s, "subc") || mw_has_opcode(s, "madc") ||
        (sets_carry && is_guarded))
        visit(l, CARRY_REGISTER, false, context);
    if (writes)
        mw_visit_operand(l, mw_operand(l, 0), true, visit, context);
    for (uint32_t k = 0; k < words && stores; k++)
        visit(l, first_word + k, true, context);
    if (sets_carry)
        visit(l, CARRY_REGISTER, true, context);
}

void mw_for_each_statement(lowering *l, void (*act)(lowering *l, void *context), void *context)
{
    for (uint32_t position = 0; position < l->flow.count; position++) {
        const piece *p = &l->pieces[l->flow.nodes[position].block];
        for (uint32_t k = p->first; k < p->end && !l->b->failed; k++) {
            mw_take_statement(l, p->frame, &l->module->statements[k]);
            act(l, context);
        }
    }
}
