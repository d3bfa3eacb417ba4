/* Built-in functions that load or store: vload and vstore, atomics, and block moves. */
#include "base/alloc.h"
#include "trace/kernel/opencl/calls.h"

static location locate(builtin_call *call, unsigned argument, unsigned alignment_bytes)
{
    return mw_location_of(call->l, mw_llvm.GetOperand(call->instruction, argument), alignment_bytes);
}

/* vloadn needs only its scalar's alignment; vloada_halfn is aligned to the vector. */
static location locate_vector(builtin_call *call, unsigned count, unsigned scalar_bytes)
{
    const bool is_aligned = strstr(call->name, "a_half");
    const unsigned stride_bytes = (is_aligned && count == 3 ? 4 : count) * scalar_bytes;
    location where = locate(call, call->argument_count - 1, is_aligned ? stride_bytes : scalar_bytes);
    mw_add_index(call->l, &where, component(call, call->argument_count - 2, 0), stride_bytes);
    return where;
}

static bool lower_vload(builtin_call *call)
{
    const bool is_half = strstr(call->name, "_half");
    const unsigned bits = is_half ? 16 : call->returned.bits[0];
    const location where = locate_vector(call, call->returned.count, bits / 8);
    call->result.count = call->returned.count;
    for (unsigned k = 0; k < call->result.count; k++) {
        const ir_value value = mw_emit_load(call->l, &where, k * bits / 8, bits);
        call->result.at[k] = is_half ? mw_ir_compute(call->b, OP_FTOF, 32, 0, value, 0, 0) : value;
    }
    return true;
}

static bool lower_vstore(builtin_call *call)
{
    const parts *data = &call->arguments[0];
    const bool is_half = strstr(call->name, "_half");
    const unsigned bits = is_half ? 16 : ir_bits(call->b, data->at[0]);
    const location where = locate_vector(call, data->count, bits / 8);
    for (unsigned k = 0; k < data->count; k++) {
        ir_value value = data->at[k];
        if (is_half)
            value = mw_ir_compute(call->b, OP_FTOF, 16, mw_rounding_of(call->name, IR_TO_EVEN), value, 0, 0);
        mw_emit_store(call->l, &where, k * bits / 8, value);
    }
    return true;
}

static bool lower_update(builtin_call *call, const char *name)
{
    static const struct {
        const char *name;
        ir_op if_unsigned, if_signed, if_real;
    } updates[] = {{"add", OP_ADD, OP_ADD, OP_FADD},       {"sub", OP_SUB, OP_SUB, OP_FSUB},
                   {"inc", OP_ADD, OP_ADD, OP_FADD},       {"dec", OP_SUB, OP_SUB, OP_FSUB},
                   {"min", OP_UMIN, OP_SMIN, OP_FMIN},     {"max", OP_UMAX, OP_SMAX, OP_FMAX},
                   {"and", OP_AND, OP_AND, OP_AND},        {"or", OP_OR, OP_OR, OP_OR},
                   {"xor", OP_XOR, OP_XOR, OP_XOR},        {"xchg", OP_ZEXT, OP_ZEXT, OP_ZEXT},
                   {"exchange", OP_ZEXT, OP_ZEXT, OP_ZEXT}};
    for (size_t k = 0; k < MW_COUNT(updates); k++) {
        if (strcmp(name, updates[k].name) != 0)
            continue;
        const unsigned bits = call->returned.bits[0];
        const ir_op on_integers = call->is_signed ? updates[k].if_signed : updates[k].if_unsigned;
        const ir_value operand =
            call->argument_count > 1 ? component(call, 1, 0) : ir_constant(call->b, bits, 1);
        const location where = locate(call, 0, bits / 8);
        return give(call, mw_emit_atomic(call->l, &where, call->is_real ? updates[k].if_real : on_integers,
                                         operand, 0));
    }
    return false;
}

/* C11's form, which reads the expected value from memory and writes the old one back. */
static bool lower_compare_exchange(builtin_call *call)
{
    const ir_value desired = component(call, 2, 0);
    const unsigned bits = ir_bits(call->b, desired);
    const location object = locate(call, 0, bits / 8), expected_at = locate(call, 1, bits / 8);
    const ir_value expected = mw_emit_load(call->l, &expected_at, 0, bits);
    const ir_value old = mw_emit_atomic(call->l, &object, OP_EQ, desired, expected);
    mw_emit_store(call->l, &expected_at, 0, old);
    return give(call, ir_binary(call->b, OP_EQ, old, expected));
}

static bool lower_atomic(builtin_call *call, const char *name)
{
    ir_builder *b = call->b;
    if (call->argument_count == 0 ||
        mw_llvm.GetTypeKind(mw_llvm.TypeOf(mw_llvm.GetOperand(call->instruction, 0))) != LLVMPointerTypeKind)
        return false;
    if (after_prefix(name, "compare_exchange_"))
        return lower_compare_exchange(call);
    location where = locate(call, 0, 4);
    where.is_volatile = true;
    if (!strcmp(name, "cmpxchg"))
        return give(call,
                    mw_emit_atomic(call->l, &where, OP_EQ, component(call, 2, 0), component(call, 1, 0)));
    if (!strcmp(name, "load"))
        return give(call, mw_emit_load(call->l, &where, 0, call->returned.bits[0]));
    if (!strcmp(name, "flag_test_and_set"))
        return give(call,
                    ir_with(b, OP_NE, mw_emit_atomic(call->l, &where, OP_ZEXT, ir_constant(b, 32, 1), 0), 0));
    if (!strcmp(name, "store") || !strcmp(name, "init") || !strcmp(name, "flag_clear")) {
        mw_emit_store(call->l, &where, 0, name[0] == 'f' ? ir_constant(b, 32, 0) : component(call, 1, 0));
        return true;
    }
    return lower_update(call, after_prefix(name, "fetch_") ? name + strlen("fetch_") : name);
}

/* Whether a generic pointer is into that space. Regions lie far apart. */
static ir_value points_into(builtin_call *call, mw_space space)
{
    ir_builder *b = call->b;
    const ir_target target = mw_target_of(call->l, mw_llvm.GetOperand(call->instruction, 0));
    ir_value found = ir_constant(b, 1, 0);
    for (uint32_t k = 0; k < b->kernel->region_count; k++) {
        if (b->kernel->regions[k].space != space || !(target.regions & ir_region_bit(k)))
            continue;
        const ir_value offset =
            ir_binary(b, OP_SUB, component(call, 0, 0), mw_ir_leaf(b, OP_REGION, 64, k, 0));
        found =
            ir_binary(b, OP_OR, found, ir_with(b, OP_ULT, offset, UINT64_C(1) << (POINTER_TAG_SHIFT - 1)));
    }
    return found;
}

static bool lower_space_query(builtin_call *call)
{
    enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 };
    ir_builder *b = call->b;
    if (is_named(call, "get_fence")) {
        const ir_value local = ir_constant(b, 32, LOCAL_FENCE), global = ir_constant(b, 32, GLOBAL_FENCE);
        return give(call, ir_select(b, points_into(call, MW_LOCAL), local, global));
    }
    if (!is_named(call, "__to_global") && !is_named(call, "__to_local") && !is_named(call, "__to_private"))
        return false;
    const mw_space space = mw_space_of(mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(call->instruction)));
    return give(call, ir_select(b, points_into(call, space), component(call, 0, 0), 0));
}

bool mw_lower_memory_function(builtin_call *call)
{
    if (lower_space_query(call))
        return true;
    if (after_prefix(call->name, "vload") && call->argument_count == 2)
        return lower_vload(call);
    if (after_prefix(call->name, "vstore") && call->argument_count == 3)
        return lower_vstore(call);
    if (after_prefix(call->name, "llvm.mem")) {
        mw_lower_block_move(call->l, call->instruction, after_prefix(call->name, "llvm.memset"));
        return true;
    }
    if (!after_prefix(call->name, "atomic_") && !after_prefix(call->name, "atom_"))
        return false;
    /* One warp runs at a time, so every memory order holds. */
    char name[sizeof call->name];
    memcpy(name, call->name, sizeof name);
    char *order = strstr(name, "_explicit");
    if (order)
        *order = '\0';
    return lower_atomic(call, strchr(call->name, '_') - call->name + name + 1);
}
