/* The values of operands: registers, numbers, addresses of variables, and special registers. */
#include "base/alloc.h"
#include "base/text.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/ptx/lowering.h"

#include <stdio.h>
#include <string.h>

static const ptx_operand *fail_missing(lowering *l)
{
    static const ptx_operand nothing = {.kind = PTX_SINK};
    mw_take_place(l);
    mw_ir_fail(l->b, "%.100s has too few operands", l->statement->opcode);
    return &nothing;
}

const ptx_operand *mw_operand(lowering *l, unsigned index)
{
    return index < l->statement->operand_count ? &l->module->operands[l->statement->first_operand + index]
                                               : fail_missing(l);
}

const ptx_operand *mw_item(lowering *l, const ptx_operand *list, unsigned index)
{
    if (list->kind < PTX_LIST)
        return index == 0 ? list : fail_missing(l);
    return index < list->count ? &l->module->operands[list->index + index] : fail_missing(l);
}

/* One that has not been written holds 0. */
ir_value mw_register_value(lowering *l, uint32_t index)
{
    const register_state *r = &l->registers[index];
    return r->value == IR_NONE ? ir_constant(l->b, r->bits, 0) : r->value;
}

void mw_set_register(lowering *l, uint32_t index, ir_value value)
{
    const bool was_free = l->b->is_free;
    l->b->is_free = true;
    l->registers[index].value =
        l->guard ? ir_select(l->b, l->guard, value, mw_register_value(l, index)) : value;
    l->b->is_free = was_free;
}

void mw_write(lowering *l, const ptx_operand *operand, ir_value value, bool is_signed)
{
    if (operand->kind == PTX_LIST && operand->count == 1)
        operand = mw_item(l, operand, 0);
    if (operand->kind == PTX_REGISTER && operand->bits <= 64)
        mw_set_register(l, register_of(l, operand), ir_resize(l->b, value, operand->bits, is_signed));
    else if (operand->kind != PTX_SINK)
        mw_refuse(l, NULL);
}

/* NVIDIA's OpenCL passes a launch's offsets, the groups' offsets and the size of the grid in these. The
 * groups' are 0. CUDA uses them for the workspace of a grid-wide barrier. */
static ir_value environment(lowering *l, unsigned number)
{
    enum { FIRST_OFFSET = 3, FIRST_GROUP_COUNT = 6, DIMENSIONS = 9 };
    if (l->b->kernel->is_cuda)
        mw_refuse(l, "grid-wide barriers and other uses of %envreg");
    if (number >= FIRST_OFFSET && number < FIRST_GROUP_COUNT && l->b->kernel->has_offset)
        return mw_ir_leaf(l->b, OP_LAUNCH, 64, IR_GLOBAL_OFFSET, number - FIRST_OFFSET);
    if (number >= FIRST_GROUP_COUNT && number < DIMENSIONS)
        return mw_ir_leaf(l->b, OP_LAUNCH, 64, IR_GROUP_COUNT, number - FIRST_GROUP_COUNT);
    if (number > DIMENSIONS)
        mw_refuse(l, "environment registers past %envreg9");
    return number == DIMENSIONS ? mw_ir_leaf(l->b, OP_LAUNCH, 64, IR_DIMENSIONS, 0) : 0;
}

static ir_value lane_mask(ir_builder *b, const char *relation)
{
    b->kernel->needs_warp_of_32 = true;
    const bool counts_own = strcmp(relation, "le") == 0 || strcmp(relation, "gt") == 0;
    const ir_value bit = ir_binary(b, OP_SHL, ir_constant(b, 32, 1 + counts_own), lane_number(b));
    if (*relation == 'e')
        return bit;
    return ir_with(b, OP_XOR, ir_with(b, OP_SUB, bit, 1), *relation == 'g' ? UINT32_MAX : 0);
}

static ir_value special_register(lowering *l, const char *name)
{
    static const char *const unknowable[] = {"%clock",   "%globaltimer", "%smid", "%nsmid",
                                             "%nwarpid", "%gridid",      "%pm"};
    ir_builder *b = l->b;
    const char *dot = strchr(name, '.');
    const uint32_t axis = dot && dot[1] && !dot[2] ? (uint32_t)(dot[1] - 'x') : IR_NONE;
    unsigned number;
    if (axis < 3 && (mw_starts_with(name, "%tid.") || mw_starts_with(name, "%ctaid.")))
        return mw_ir_leaf(b, name[1] == 't' ? OP_LOCAL_ID : OP_GROUP_ID, 64, axis, 0);
    if (axis < 3 && (mw_starts_with(name, "%ntid.") || mw_starts_with(name, "%nctaid.")))
        return mw_ir_leaf(b, OP_LAUNCH, 64, name[2] == 't' ? IR_LOCAL_SIZE : IR_GROUP_COUNT, axis);
    if (strcmp(name, "%laneid") == 0 || strcmp(name, "%warpid") == 0) {
        b->kernel->needs_warp_of_32 = true;
        return mw_ir_leaf(b, OP_LOCAL_ID, 64, name[1] == 'l' ? IR_LANE : IR_WARP, 0);
    }
    if (mw_starts_with(name, "%lanemask_"))
        return lane_mask(b, name + strlen("%lanemask_"));
    if (strcmp(name, "%dynamic_smem_size") == 0)
        return mw_ir_leaf(b, OP_LAUNCH, 64, IR_DYNAMIC_BYTES, 0);
    if (sscanf(name, "%%envreg%2u", &number) == 1) /* NOLINT(cert-err34-c): two digits cannot overflow */
        return environment(l, number);
    for (size_t k = 0; k < MW_COUNT(unknowable); k++)
        if (mw_starts_with(name, unknowable[k]))
            return mw_ir_append(b, (ir_instruction){.how = {OP_UNKNOWN, 64, 64, 0}});
    if (mw_starts_with(name, "%reserved_smem_offset")) /* where tiles of several warps wait for each other */
        mw_refuse(l, "barriers for part of a block");
    if (strstr(name, "cluster"))
        mw_refuse(l, "thread block clusters");
    mw_ir_fail(b, "%.100s is not declared, or is a special register that is not supported", name);
    return 0;
}

static ir_value address_of(lowering *l, const ptx_operand *operand)
{
    const uint32_t region = mw_region_of(l, operand->index);
    if (l->module->variables[operand->index].space == PTX_HANDLE)
        mw_refuse(l, "textures and surfaces");
    else if (region == IR_NONE)
        mw_refuse(l, "calls whose parameters are not read and written in place");
    return l->b->failed ? 0 : mw_ir_leaf(l->b, OP_REGION, 64, region, 0);
}

static uint64_t number_of(const ptx_operand *number, ptx_type type)
{
    if (number->kind == PTX_INTEGER || type.kind != PTX_FLOAT || type.count > 1)
        return number->value;
    return number->bits == type.bits ? number->value
                                     : mw_real_pattern(mw_real_value(number->value, number->bits), type.bits);
}

ir_value mw_read(lowering *l, const ptx_operand *operand, ptx_type type)
{
    ir_builder *b = l->b;
    const unsigned bits = type_bits(type);
    ir_value value = 0;
    if (operand->kind == PTX_LIST && operand->count == 1)
        operand = mw_item(l, operand, 0);
    switch (operand->kind) {
    case PTX_INTEGER:
    case PTX_REAL: return ir_constant(b, bits, bits == 1 ? operand->value != 0 : number_of(operand, type));
    case PTX_REGISTER: value = mw_register_value(l, register_of(l, operand)); break;
    case PTX_VARIABLE: value = address_of(l, operand); break;
    case PTX_NAME: value = special_register(l, operand->name); break;
    case PTX_FUNCTION: /* a call through it is refused */
    case PTX_SINK: break;
    default: mw_refuse(l, NULL);
    }
    value = ir_resize(b, value, bits, false);
    if (operand->value)
        value = ir_with(b, OP_ADD, value, operand->value);
    return operand->is_negated ? ir_with(b, OP_XOR, value, 1) : value;
}
