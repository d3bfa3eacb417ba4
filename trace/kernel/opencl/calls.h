/* A call to one of OpenCL's built-in functions or LLVM's intrinsics. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_CALLS_H
#define MEMWALL_TRACE_KERNEL_OPENCL_CALLS_H

#include "trace/kernel/opencl/lowering.h"

#include <string.h>

enum { MAX_ARGUMENTS = 4 };

typedef struct {
    lowering *l;
    ir_builder *b;
    LLVMValueRef instruction;
    char name[64];           /* without mangling: "clamp", or "llvm.smax" */
    bool is_signed, is_real; /* the first argument, or what it points to */
    unsigned argument_count;
    parts arguments[MAX_ARGUMENTS];
    shape returned;
    parts result;
} builtin_call;

/* Each sets the call's result and returns true if it knows the function. */
bool mw_lower_work_item_function(builtin_call *call);
bool mw_lower_memory_function(builtin_call *call);
bool mw_lower_integer_function(builtin_call *call);
bool mw_lower_real_function(builtin_call *call);
bool mw_lower_vector_function(builtin_call *call);

/* The rounding that a name's suffix asks for. */
ir_rounding mw_rounding_of(const char *name, ir_rounding otherwise);

/* One of mw_ir_functions. */
ir_value mw_apply_function(builtin_call *call, const char *name, ir_value x, ir_value y);

static inline bool is_named(const builtin_call *call, const char *name)
{
    return strcmp(call->name, name) == 0;
}

/* What follows the prefix, or NULL. */
static inline const char *after_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

/* A scalar argument stands for each component of a vector. */
static inline ir_value component(const builtin_call *call, unsigned argument, unsigned index)
{
    const parts *value = &call->arguments[argument];
    return value->at[value->count > 1 ? index : 0];
}

static inline bool give(builtin_call *call, ir_value result)
{
    call->result = one_part(result);
    return true;
}

/* Lowers a function component by component. */
typedef ir_value (*component_rule)(builtin_call *call, ir_value x, ir_value y, ir_value z);

typedef struct {
    const char *name;
    component_rule rule;
} named_rule;

/* Whether one of the rules is for this call. */
bool mw_lower_by_rule(builtin_call *call, const named_rule *rules, size_t count);

static inline bool for_each_component(builtin_call *call, component_rule rule)
{
    call->result.count = call->returned.count;
    for (unsigned k = 0; k < call->result.count; k++)
        call->result.at[k] = rule(call, component(call, 0, k), component(call, 1, k), component(call, 2, k));
    return true;
}

#endif
