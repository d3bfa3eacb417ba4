/* What each operation means, on one lane. The fast paths must agree with this. */
#ifndef MEMWALL_TRACE_KERNEL_IR_EVALUATE_H
#define MEMWALL_TRACE_KERNEL_IR_EVALUATE_H

#include "trace/kernel/ir/ir.h"

/* Operations from OP_ZEXT to OP_SREM. Dividing by zero gives zero. */
uint64_t mw_ir_evaluate(ir_operation how, uint64_t a, uint64_t b, uint64_t c);
uint64_t mw_ir_evaluate_real(ir_operation how, uint64_t a, uint64_t b, uint64_t c);

/* Between a double and the bits of a half, a float or a double. */
double mw_real_value(uint64_t pattern, unsigned bits);
uint64_t mw_real_pattern(double value, unsigned bits);

/* A function of one or two reals from OpenCL's library. */
typedef struct {
    const char *name;
    ir_op op; /* its class of cost */
    double (*unary)(double);
    double (*binary)(double, double);
} ir_function;

extern const ir_function mw_ir_functions[];

/* Its index, or IR_NONE. */
uint32_t mw_function_named(const char *name);

#endif
