/* Loads, stores, atomics and asynchronous copies, and the conversions between address spaces. */
#include "base/alloc.h"
#include "trace/kernel/ptx/operations.h"

#include <string.h>

enum { MAX_ACCESS_BYTES = 32, MAX_PROVEN_ZERO_BITS = 8 };

static ir_value tag_of(ir_builder *b, uint32_t region)
{
    return ir_constant(b, 64, (uint64_t)(region + 1) << POINTER_TAG_SHIFT);
}

/* A shared address has 32 bits, and so has lost its region's number. The sign extension lets one start below
 * 0. */
static ir_value restore_tag(lowering *l, ir_value address, ir_target target, uint64_t *offset)
{
    ir_builder *b = l->b;
    if (target.region == IR_NONE)
        mw_refuse(l, "32-bit addresses that may be in any of several arrays");
    const ir_value wide = ir_resize(b, ir_resize(b, address, 32, false), 64, true);
    return ir_binary(b, OP_ADD, tag_of(b, target.region), mw_ir_split_offset(b, wide, offset));
}

location mw_locate(lowering *l, const ptx_operand *address, ptx_space space, unsigned bytes)
{
    const ptx_operand *base = mw_item(l, address, 0);
    if (address->kind != PTX_ADDRESS || address->count != 1 || bytes == 0 || bytes > MAX_ACCESS_BYTES)
        mw_refuse(l, NULL);
    location where = {.offset = address->value,
                      .target = mw_find_target(l, base, space),
                      .guard = l->guard,
                      .bytes = bytes};
    const bool is_short = base->kind == PTX_REGISTER && base->bits < 64;
    where.address = mw_read(l, base, bits_type(is_short ? 32 : 64));
    if (is_short || (space == PTX_SHARED && base->kind != PTX_VARIABLE))
        where.address = restore_tag(l, where.address, where.target, &where.offset);
    else
        where.address = mw_ir_split_offset(l->b, where.address, &where.offset);
    where.origin = (ir_value)l->b->kernel->code_count;

    /* Instructions take arguments, and constants at known places, as operands. */
    const ir_region *only =
        where.target.region == IR_NONE ? NULL : &l->b->kernel->regions[where.target.region];
    where.is_free = only && only->initial &&
                    (only->space == MW_PRIVATE ||
                     (only->space == MW_CONSTANT && l->b->kernel->code[where.address].how.op == OP_REGION));
    return where;
}

location mw_displace(lowering *l, location where, ir_value bytes)
{
    where.address = ir_binary(l->b, OP_ADD, where.address, ir_resize(l->b, bytes, 64, false));
    where.origin = (ir_value)l->b->kernel->code_count;
    return where;
}

/* Only in shared memory does the back end make use of more alignment than an access states. */
static ir_value emit_access(lowering *l, ir_operation how, const location *where, unsigned offset, ir_value x,
                            ir_value y)
{
    ir_builder *b = l->b;
    const unsigned zero_bits = b->kernel->code[where->address].zero_bits;
    const uint64_t proven = UINT64_C(1)
                            << (zero_bits < MAX_PROVEN_ZERO_BITS ? zero_bits : MAX_PROVEN_ZERO_BITS);
    const unsigned stated = 1U << __builtin_ctz(where->bytes | offset),
                   found = 1U << __builtin_ctzll(proven | (where->offset + offset));
    const bool was_free = b->is_free;
    b->is_free = where->is_free;
    const ir_value result = mw_ir_append(
        b, (ir_instruction){.how = how,
                            .in = {where->address, x, y},
                            .constant = where->offset + offset,
                            .target = where->target,
                            .origin = where->origin,
                            .alignment_bytes =
                                where->target.spaces == 1U << MW_LOCAL && found > stated ? found : stated,
                            .is_volatile = where->is_volatile,
                            .bypasses_l1 = where->bypasses_l1,
                            .is_async = where->is_async});
    b->is_free = was_free;
    return result;
}

ir_value mw_load(lowering *l, const location *where, unsigned offset, unsigned bits)
{
    return emit_access(l, (ir_operation){OP_LOAD, (uint8_t)bits, (uint8_t)bits, 0}, where, offset, 0,
                       where->guard);
}

void mw_store(lowering *l, const location *where, unsigned offset, ir_value value)
{
    const uint8_t bits = (uint8_t)ir_bits(l->b, value);
    const ir_region *only =
        where->target.region == IR_NONE ? NULL : &l->b->kernel->regions[where->target.region];
    if (only && only->initial && only->space != MW_GLOBAL)
        mw_refuse(l, "stores to parameters and constants");
    emit_access(l, (ir_operation){OP_STORE, bits, bits, 0}, where, offset, value, where->guard);
}

/* An L1 is not kept coherent, so a load that must see other SMs' stores goes past it. */
static location locate_ordinary(lowering *l, const ptx_operand *address)
{
    static const char *const coherent[] = {"volatile", "mmio", "gpu", "sys"}, *const uncached[] = {
                                                                                  "cg", "cv",
                                                                                  "L1::no_allocate"};
    location where =
        mw_locate(l, address, mw_state_space(l), type_bits(l->types[0]) / 8 * mw_vector_length(l));
    where.is_volatile = mw_which(l, coherent, MW_COUNT(coherent)) >= 0;
    where.bypasses_l1 =
        l->kind->name[0] == 'l' && (where.is_volatile || mw_which(l, uncached, MW_COUNT(uncached)) >= 0);
    return where;
}

void mw_ptx_load(lowering *l)
{
    const ptx_operand *address = mw_operand(l, 1);
    const unsigned bits = type_bits(l->types[0]), count = mw_vector_length(l),
                   words = mw_call_words(l, address);
    uint32_t parameter;
    uint64_t offset;
    const bool is_argument = mw_find_parameter(l, address, &parameter, &offset);
    const location where = is_argument || words != IR_NONE ? (location){0} : locate_ordinary(l, address);
    if (bits < 8)
        mw_refuse(l, NULL);
    for (unsigned k = 0; k < count && !l->b->failed; k++) {
        const unsigned at = (unsigned)(address->value % 8) * 8 + k * bits;
        const ir_value value = is_argument ? mw_read_parameter(l, parameter, offset + k * bits / 8, bits)
                               : words != IR_NONE
                                   ? bit_field(l->b, mw_register_value(l, words + at / 64), at % 64, bits)
                                   : mw_load(l, &where, k * bits / 8, bits);
        mw_write(l, mw_item(l, mw_operand(l, 0), k), value, l->types[0].kind == PTX_SIGNED);
    }
}

static void insert_in_word(lowering *l, uint32_t word, unsigned first, ir_value value)
{
    ir_builder *b = l->b;
    const unsigned bits = ir_bits(b, value);
    value = ir_with(b, OP_SHL, ir_resize(b, value, 64, false), first);
    if (bits < 64)
        value = ir_binary(b, OP_OR, value,
                          ir_with(b, OP_AND, mw_register_value(l, word), ~(ir_mask(bits) << first)));
    mw_set_register(l, word, value);
}

void mw_ptx_store(lowering *l)
{
    const ptx_operand *address = mw_operand(l, 0);
    const unsigned bits = type_bits(l->types[0]), words = mw_call_words(l, address);
    const location where = words != IR_NONE ? (location){0} : locate_ordinary(l, address);
    if (bits < 8)
        mw_refuse(l, NULL);
    for (unsigned k = 0; k < mw_vector_length(l) && !l->b->failed; k++) {
        const ir_value value = mw_read(l, mw_item(l, mw_operand(l, 1), k), l->types[0]);
        const unsigned at = (unsigned)(address->value % 8) * 8 + k * bits;
        if (words == IR_NONE) {
            mw_store(l, &where, k * bits / 8, value);
            continue;
        }
        /* A vector replaces its whole word, whose old value is then not live. */
        if (at % 64 == 0 && bits * mw_vector_length(l) >= 64 && !l->guard)
            l->registers[words + at / 64].value = IR_NONE;
        insert_in_word(l, words + at / 64, at % 64, value);
    }
}

static ir_op combination_of(lowering *l)
{
    static const char *const names[] = {"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"};
    static const ir_op ops[][4] = {/* unsigned, signed, float and bfloat; 0 if there is none */
                                   {OP_ADD, OP_ADD, OP_FADD, OP_BFLOAT_ADD},
                                   {OP_UMIN, OP_SMIN, OP_FMIN},
                                   {OP_UMAX, OP_SMAX, OP_FMAX},
                                   {OP_AND, OP_AND},
                                   {OP_OR, OP_OR},
                                   {OP_XOR, OP_XOR},
                                   {OP_ZEXT, OP_ZEXT},
                                   {OP_EQ, OP_EQ},
                                   {OP_WRAP_UP},
                                   {OP_WRAP_DOWN}};
    const int row = mw_which(l, names, MW_COUNT(names));
    const ptx_kind kind = l->types[0].kind;
    const ir_op op = row < 0 || kind > PTX_BFLOAT ? 0 : ops[row][kind == PTX_BITS ? 0 : kind - PTX_UNSIGNED];
    if (!op)
        mw_refuse(l, NULL);
    return op;
}

/* atom, and red, which has no result. */
void mw_ptx_atomic(lowering *l)
{
    ir_builder *b = l->b;
    const ptx_type type = l->types[0];
    const unsigned first = l->kind->name[0] == 'a';
    const ir_operation how = {OP_ATOMIC, (uint8_t)type.bits, (uint8_t)type.bits, combination_of(l)};
    const bool compares = how.detail == OP_EQ;
    const location where = locate_ordinary(l, mw_operand(l, first));
    ir_value results[8] = {0};
    for (unsigned k = 0; k < mw_vector_length(l) && !b->failed; k++) {
        const ir_value packed = mw_read(l, mw_item(l, mw_operand(l, first + 1 + compares), k), type),
                       expected = compares ? input(l, first + 1) : 0;
        for (unsigned part = 0; part < type.count; part++) {
            const ir_value old = emit_access(l, how, &where, (k * type.count + part) * type.bits / 8,
                                             bit_field(b, packed, part * type.bits, type.bits), expected);
            results[k] = part ? join_bits(b, results[k], old) : old;
        }
    }
    for (unsigned k = 0; first && k < mw_vector_length(l); k++)
        mw_write(l, mw_item(l, mw_operand(l, 0), k), results[k], type.kind == PTX_SIGNED);
}

/* The operand that says how many bytes come from the source, or that none do. The rest become zeros. */
static ir_value source_bytes(lowering *l, unsigned bytes)
{
    ir_builder *b = l->b;
    if (l->statement->operand_count - mw_has(l, "L2::cache_hint") < 4)
        return ir_constant(b, 32, bytes);
    if (mw_operand(l, 3)->bits != 1)
        return input_bits(l, 3, 32);
    return ir_with(b, OP_MUL, ir_resize(b, ir_with(b, OP_XOR, input_bits(l, 3, 1), 1), 32, false), bytes);
}

/* The values move at once, which a kernel that waits as it should cannot tell. */
static void copy(lowering *l)
{
    ir_builder *b = l->b;
    const unsigned bytes =
        mw_operand(l, 2)->value <= MAX_ACCESS_BYTES ? (unsigned)mw_operand(l, 2)->value : 0;
    const ir_value wanted = source_bytes(l, bytes), reads = ir_with(b, OP_NE, wanted, 0);
    location from = mw_locate(l, mw_operand(l, 1), PTX_GLOBAL, bytes);
    from.is_async = true;
    from.bypasses_l1 = mw_has(l, "cg");
    if (!b->kernel->code[reads].constant)
        from.guard = l->guard ? ir_binary(b, OP_AND, reads, l->guard) : reads;
    ir_value words[MAX_ACCESS_BYTES / 4];
    for (unsigned k = 0; k < bytes / 4; k++)
        words[k] = mw_load(l, &from, 4 * k, 32);
    for (unsigned k = 0; k < bytes / 4; k++) {
        const ir_value kept =
            ir_with(b, OP_SMIN, ir_with(b, OP_SMAX, ir_with(b, OP_SUB, wanted, 4 * k), 0), 4);
        const ir_value dropped =
            ir_binary(b, OP_SHL, ir_constant(b, 32, UINT32_MAX), ir_with(b, OP_SHL, kept, 3));
        words[k] = ir_binary(b, OP_AND, words[k], ir_with(b, OP_XOR, dropped, UINT32_MAX));
    }
    const location to = mw_locate(l, mw_operand(l, 0), PTX_SHARED, bytes);
    for (unsigned k = 0; k < bytes / 4; k++)
        mw_store(l, &to, 4 * k, words[k]);
}

void mw_ptx_copy(lowering *l)
{
    const bool waits_for_some = mw_has(l, "wait_group"), waits_for_all = mw_has(l, "wait_all"),
               commits = mw_has(l, "commit_group");
    if (commits || waits_for_all)
        mw_ir_append(l->b, (ir_instruction){.how = {OP_COMMIT, 1, 1, 0}});
    if (waits_for_some || waits_for_all)
        mw_ir_append(l->b, (ir_instruction){.how = {OP_AWAIT, 1, 1,
                                                    waits_for_all ? 0 : (uint32_t)mw_operand(l, 0)->value}});
    if (!commits && !waits_for_some && !waits_for_all)
        copy(l);
}

/* A generic address is a pointer with its region's number, which is what every other but a shared one is
 * already. */
void mw_ptx_cvta(lowering *l)
{
    ir_value address = input(l, 1);
    uint64_t offset = 0;
    if (mw_state_space(l) == PTX_SHARED && !mw_has(l, "to") &&
        l->b->kernel->code[address].how.op != OP_REGION)
        address = restore_tag(l, address, mw_find_target(l, mw_operand(l, 1), PTX_SHARED), &offset);
    output(l, ir_with(l->b, OP_ADD, address, offset));
}

void mw_ptx_isspacep(lowering *l)
{
    static const mw_space spaces[] = {[PTX_CONST] = MW_CONSTANT,
                                      [PTX_SHARED] = MW_LOCAL,
                                      [PTX_LOCAL] = MW_PRIVATE,
                                      [PTX_PARAM] = MW_PRIVATE};
    ir_builder *b = l->b;
    const ir_value number = ir_with(b, OP_LSHR, input_bits(l, 1, 64), POINTER_TAG_SHIFT);
    ir_value holds = ir_constant(b, 1, 0);
    for (uint32_t k = 0; k < b->kernel->region_count; k++)
        if (b->kernel->regions[k].space == spaces[mw_state_space(l)])
            holds = ir_binary(b, OP_OR, ir_with(b, OP_EQ, number, k + 1), holds);
    output(l, holds);
}
