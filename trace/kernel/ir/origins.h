/* What each value of a kernel is made from: inputs, ids and loop counters. */
#ifndef MEMWALL_TRACE_KERNEL_IR_ORIGINS_H
#define MEMWALL_TRACE_KERNEL_IR_ORIGINS_H

#include "trace/kernel/ir/ir.h"
#include "trace/kernel/roles.h"

enum {
    FROM_GROUP = 1,
    FROM_LOCAL = 2,   /* any local id */
    FROM_LANE = 4,    /* the first, undivided */
    FROM_WRAPPED = 8, /* a remainder of a value that is FROM_GROUP */
    FROM_COUNTER = 16,
    FROM_DATA = 32,
    FROM_REAL = 64
};

typedef struct {
    unsigned varies; /* FROM_ flags */
    mw_inputs numbers, loads, atomics;
    mw_inputs steps;    /* numbers that multiply a loop's counter, or that it steps by */
    mw_inputs unscaled; /* numbers that were multiplied as they came, and by no constant since */

    /* The value's leading term is a multiple of times / over, which has `degree` factors in all. */
    mw_inputs times, over;
    int degree;
    bool is_negated;
} ir_origin;

/* One for each value. It lists the inputs in `roles` as it meets them, with `arg` as the kernel's parameter.
 */
ir_origin *mw_ir_origins(const ir_kernel *kernel, mw_roles *roles, mw_error *error);

/* The buffers that an access may touch. */
mw_inputs mw_ir_buffers_of(const ir_kernel *kernel, const ir_instruction *access, mw_roles *roles);

/* Fills in all of `roles`. */
bool mw_ir_find_roles(const ir_kernel *kernel, mw_roles *roles, mw_error *error);

/* Without the changes of width around it. */
static inline const ir_instruction *ir_uncast(const ir_kernel *kernel, ir_value value)
{
    const ir_instruction *at = &kernel->code[value];
    while (at->how.op >= OP_ZEXT && at->how.op <= OP_SEXT)
        at = &kernel->code[at->in[0]];
    return at;
}

static inline bool ir_is_real_arithmetic(unsigned op)
{
    return op >= OP_BFLOAT_ADD && op <= OP_POWER;
}

#endif
