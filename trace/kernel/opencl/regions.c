/* The kernel's parameters and variables, and which of them a pointer can reach. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/opencl/lowering.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_REGIONS = 4096,
    MAX_VARIABLE_BYTES = 1 << 26,
    MAX_ARGUMENT_BYTES = 1 << 16,
    ARRAY_ALIGNMENT_BYTES = 16 /* compilers align the arrays that they place, so that accesses can merge */
};

/* Takes the region's name, and defines `value` as a pointer to it. */
static uint32_t add_region(lowering *l, LLVMValueRef value, ir_region region)
{
    ir_kernel *kernel = l->b->kernel;
    const uint32_t index = (uint32_t)kernel->region_count;
    if (index == MAX_REGIONS)
        mw_ir_fail(l->b, "a kernel with more than %d arrays is not supported", MAX_REGIONS);
    if (l->b->failed || !succeeded(l, region.name && mw_number_put(&l->regions, value, index, l->b->error) &&
                                          mw_grow(kernel->regions, l->region_capacity, index, l->b->error))) {
        free(region.name);
        return IR_NONE;
    }
    kernel->regions[kernel->region_count++] = region;
    const parts pointer = one_part(mw_ir_leaf(l->b, OP_REGION, 64, index, 0));
    mw_define_value(l, value, &pointer);
    return index;
}

static mw_scalar scalar_for(lowering *l, LLVMTypeRef type)
{
    const unsigned bits = mw_scalar_bits(l, type);
    if (mw_llvm.GetTypeKind(type) != LLVMIntegerTypeKind && mw_llvm.GetTypeKind(type) != LLVMPointerTypeKind)
        return bits == 16 ? MW_HALF : bits == 32 ? MW_FLOAT : MW_DOUBLE;
    return bits <= 8 ? MW_CHAR : bits == 16 ? MW_SHORT : bits == 32 ? MW_INT : MW_LONG;
}

/* LLVM's integers have no sign, and it writes a struct's explicit padding as an array of bytes. */
static void add_fields(lowering *l, ir_parameter *parameter, LLVMTypeRef type, uint64_t offset, bool in_array)
{
    const unsigned count = mw_element_count(type);
    for (unsigned k = 0; k < count; k++) {
        uint64_t element_offset = offset;
        LLVMTypeRef element = mw_element_type(l, type, k, &element_offset);
        add_fields(l, parameter, element, element_offset, mw_llvm.GetTypeKind(type) == LLVMArrayTypeKind);
    }
    if (count == 0 && offset < parameter->bytes && parameter->field_count < parameter->bytes) {
        const mw_scalar scalar = scalar_for(l, type);
        parameter->fields[parameter->field_count++] =
            (ir_field){scalar, (uint32_t)offset, scalar < MW_HALF, in_array && scalar == MW_CHAR};
    }
}

static void describe_value(lowering *l, unsigned index, LLVMTypeRef type)
{
    ir_parameter *parameter = &l->b->kernel->parameters[index];
    if (mw_llvm.ABISizeOfType(l->layout, type) > MAX_ARGUMENT_BYTES) {
        mw_ir_fail(l->b, "the argument %s is larger than %d bytes", parameter->name, MAX_ARGUMENT_BYTES);
        return;
    }
    parameter->kind = MW_ARG_VALUE;
    parameter->bytes = (uint32_t)mw_llvm.ABISizeOfType(l->layout, type);
    parameter->fields = mw_alloc(parameter->bytes, sizeof *parameter->fields, l->b->error);
    if (!succeeded(l, parameter->fields))
        return;
    add_fields(l, parameter, type, 0, false);
    mw_type declared;
    if (mw_parameter_type(l->function, index, &declared))
        for (size_t k = 0; k < parameter->field_count; k++)
            parameter->fields[k] = (ir_field){declared.scalar, parameter->fields[k].offset, false, false};
}

static void lower_pointer_parameter(lowering *l, unsigned index, LLVMValueRef value)
{
    ir_parameter *parameter = &l->b->kernel->parameters[index];
    ir_region region = {.name = mw_format(l->b->error, "%s", parameter->name),
                        .space = mw_space_of(mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(value))),
                        .parameter = index,
                        .element_bytes = 1,
                        .alignment_bytes = 1};
    LLVMAttributeRef copied = mw_parameter_attribute(l->function, index, "byval");
    parameter->kind = region.space == MW_LOCAL ? MW_ARG_LOCAL : MW_ARG_BUFFER;
    if (copied) {
        describe_value(l, index, mw_llvm.GetTypeAttributeValue(copied));
        region.bytes = parameter->bytes;
    }
    region.may_be_aliased =
        region.space == MW_GLOBAL && !mw_parameter_attribute(l->function, index, "noalias");
    parameter->region = add_region(l, value, region);
}

static bool is_opaque_object(lowering *l, unsigned index)
{
    const char *type_name = l->b->kernel->parameters[index].type_name;
    char *access = mw_kernel_text(l->function, "kernel_arg_access_qual", index, l->b->error);
    const bool is_image_or_pipe = succeeded(l, access) && access && strcmp(access, "none") != 0;
    free(access);
    return is_image_or_pipe || !strcmp(type_name, "sampler_t") || !strcmp(type_name, "queue_t");
}

static void lower_parameter(lowering *l, unsigned index)
{
    ir_parameter *parameter = &l->b->kernel->parameters[index];
    LLVMValueRef value = mw_llvm.GetParam(l->function, index);
    parameter->region = IR_NONE;
    parameter->name = mw_kernel_text(l->function, "kernel_arg_name", index, l->b->error);
    parameter->type_name = mw_kernel_text(l->function, "kernel_arg_type", index, l->b->error);
    if (!succeeded(l, parameter->name && parameter->type_name))
        return;
    if (is_opaque_object(l, index)) {
        mw_ir_fail(l->b,
                   "the parameter %s (%s) is not supported: the tracer takes buffers, but no images, "
                   "samplers, pipes or queues",
                   parameter->name, parameter->type_name);
    } else if (mw_llvm.GetTypeKind(mw_llvm.TypeOf(value)) == LLVMPointerTypeKind) {
        lower_pointer_parameter(l, index, value);
    } else {
        describe_value(l, index, mw_llvm.TypeOf(value));
        const shape scalars = mw_shape_of(l, mw_llvm.TypeOf(value));
        parts result = {.count = scalars.count};
        for (unsigned k = 0; k < scalars.count; k++)
            result.at[k] = mw_ir_leaf(l->b, OP_ARGUMENT, scalars.bits[k], index, scalars.offset[k]);
        mw_define_value(l, value, &result);
    }
}

void mw_lower_parameters(lowering *l)
{
    ir_kernel *kernel = l->b->kernel;
    const unsigned count = mw_llvm.CountParams(l->function);
    kernel->parameters = mw_alloc(count, sizeof *kernel->parameters, l->b->error);
    while (succeeded(l, kernel->parameters) && kernel->parameter_count < count)
        lower_parameter(l, (unsigned)kernel->parameter_count++);
}

static void add_relocation(lowering *l, LLVMValueRef value, uint32_t region, uint64_t offset)
{
    ir_kernel *kernel = l->b->kernel;
    const ir_value pointer = scalar_of(l, value);
    if (mw_scalar_bits(l, mw_llvm.TypeOf(value)) != 64 || !kernel->code[pointer].is_fixed)
        mw_ir_fail(l->b, "the initial value of %s is not supported", kernel->regions[region].name);
    if (!l->b->failed && succeeded(l, mw_grow(kernel->relocations, l->relocation_capacity,
                                              kernel->relocation_count, l->b->error)))
        kernel->relocations[kernel->relocation_count++] = (ir_relocation){region, offset, pointer};
}

static void write_constant(lowering *l, LLVMValueRef value, uint32_t region, uint64_t at)
{
    LLVMTypeRef type = mw_llvm.TypeOf(value);
    if (mw_llvm.IsUndef(value) || mw_llvm.IsNull(value))
        return;
    for (unsigned k = 0; k < mw_element_count(type); k++) {
        uint64_t offset = 0;
        mw_element_type(l, type, k, &offset);
        write_constant(l, mw_constant_element(value, k), region, at + offset);
    }
    if (mw_element_count(type) > 0)
        return;
    LLVMBool is_inexact;
    uint64_t pattern = 0;
    const unsigned bits = mw_scalar_bits(l, type);
    if (mw_llvm.IsAConstantInt(value) && !l->b->failed)
        pattern = mw_llvm.ConstIntGetZExtValue(value);
    else if (mw_llvm.IsAConstantFP(value))
        pattern = mw_real_pattern(mw_llvm.ConstRealGetDouble(value, &is_inexact), bits);
    else
        add_relocation(l, value, region, at);
    memcpy(l->b->kernel->regions[region].initial + at, &pattern, (bits + 7) / 8);
}

/* LLVM calls a kernel's array "kernel.tile", an inlined function's "tile.i", and an initialiser
 * "__const.kernel.tile". */
static char *source_name(lowering *l, LLVMValueRef variable)
{
    const char *name = mw_value_name(variable);
    if (strncmp(name, "__const.", strlen("__const.")) == 0)
        name += strlen("__const.");
    if (mw_llvm.IsAGlobalVariable(variable) && strchr(name, '.'))
        name = strchr(name, '.') + 1;
    return mw_format(l->b->error, "%.*s", (int)strcspn(name, "."), name);
}

static uint32_t add_variable(lowering *l, LLVMValueRef variable, LLVMTypeRef type)
{
    LLVMTypeRef element = type;
    while (mw_llvm.GetTypeKind(element) == LLVMArrayTypeKind)
        element = mw_llvm.GetElementType(element);
    const unsigned alignment = mw_llvm.GetAlignment(variable);
    const ir_region region = {.name = source_name(l, variable),
                              .space = mw_space_of(mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(variable))),
                              .parameter = IR_NONE,
                              .bytes = mw_llvm.ABISizeOfType(l->layout, type),
                              .element_bytes = (unsigned)mw_llvm.ABISizeOfType(l->layout, element),
                              .alignment_bytes =
                                  alignment > ARRAY_ALIGNMENT_BYTES ? alignment : ARRAY_ALIGNMENT_BYTES};
    if (region.name && region.bytes > MAX_VARIABLE_BYTES)
        mw_ir_fail(l->b, "the array %s is larger than %d MiB", region.name, MAX_VARIABLE_BYTES >> 20);
    return add_region(l, variable, region);
}

static void add_global(lowering *l, LLVMValueRef variable)
{
    const unsigned space = mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(variable));
    if (!mw_llvm.GetInitializer(variable)) {
        mw_ir_fail(l->b, "%s is declared but never defined", mw_value_name(variable));
        return;
    }
    const uint32_t index = add_variable(l, variable, mw_llvm.GlobalGetValueType(variable));
    if (index == IR_NONE || space == SPIR_LOCAL)
        return;
    ir_region *region = &l->b->kernel->regions[index];
    if (space == SPIR_PRIVATE)
        region->space = MW_CONSTANT;
    region->initial = mw_alloc(region->bytes, 1, l->b->error);
    succeeded(l, region->initial);
}

/* Comes once every variable has its region, since one may point to another. */
static void initialise_global(lowering *l, LLVMValueRef variable)
{
    const uint32_t index = mw_number_of(&l->regions, variable);
    if (index != IR_NONE && l->b->kernel->regions[index].initial)
        write_constant(l, mw_llvm.GetInitializer(variable), index, 0);
}

void mw_lower_variables(lowering *l)
{
    LLVMValueRef first = mw_llvm.GetFirstGlobal(mw_llvm.GetGlobalParent(l->function));
    for (LLVMValueRef variable = first; variable && !l->b->failed; variable = mw_llvm.GetNextGlobal(variable))
        if (mw_llvm.GetFirstUse(variable))
            add_global(l, variable);
    for (LLVMValueRef variable = first; variable && !l->b->failed; variable = mw_llvm.GetNextGlobal(variable))
        initialise_global(l, variable);
    FOR_EACH_INSTRUCTION (instruction, l->function)
        if (mw_llvm.IsAAllocaInst(instruction))
            add_variable(l, instruction, mw_llvm.GetAllocatedType(instruction));
}

static void add_target(const lowering *l, ir_target *target, uint32_t region)
{
    target->region = target->regions == 0 || target->region == region ? region : IR_NONE;
    target->regions |= ir_region_bit(region);
    target->spaces |= 1U << l->b->kernel->regions[region].space;
}

/* A pointer from memory or from an integer can point to anything in its address space. */
static void add_whole_space(const lowering *l, ir_target *target, LLVMValueRef pointer)
{
    const unsigned space = mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(pointer));
    for (uint32_t k = 0; k < l->b->kernel->region_count; k++) {
        const mw_space own = l->b->kernel->regions[k].space;
        if (space == SPIR_GENERIC ? own != MW_CONSTANT : own == mw_space_of(space))
            add_target(l, target, k);
    }
}

static LLVMOpcode opcode_of(LLVMValueRef value)
{
    return mw_llvm.IsAConstantExpr(value) ? mw_llvm.GetConstOpcode(value)
                                          : mw_llvm.GetInstructionOpcode(value);
}

static void trace_pointer(lowering *l, LLVMValueRef pointer, mw_id_map *seen, ir_target *target)
{
    LLVMOpcode opcode = opcode_of(pointer);
    while (opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast ||
           opcode == LLVMFreeze) {
        pointer = mw_llvm.GetOperand(pointer, 0);
        opcode = opcode_of(pointer);
    }
    const uint32_t region = mw_number_of(&l->regions, pointer);
    if (region != IR_NONE) {
        add_target(l, target, region);
    } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
        if (mw_number_of(seen, pointer) != IR_NONE ||
            !succeeded(l, mw_number_put(seen, pointer, 0, l->b->error)))
            return;
        for (int k = opcode == LLVMSelect; k < mw_llvm.GetNumOperands(pointer); k++)
            trace_pointer(l, mw_llvm.GetOperand(pointer, (unsigned)k), seen, target);
    } else if (!mw_llvm.IsUndef(pointer) && !mw_llvm.IsAConstantPointerNull(pointer)) {
        add_whole_space(l, target, pointer);
    }
}

ir_target mw_target_of(lowering *l, LLVMValueRef pointer)
{
    ir_target target = {.region = IR_NONE};
    mw_id_map seen = {0};
    trace_pointer(l, pointer, &seen, &target);
    mw_id_map_free(&seen);
    if (target.spaces == 0) /* a null pointer: refused if it is ever used */
        target.spaces = 1U << MW_GLOBAL;
    return target;
}
