/* A compiled source file, and the passes over it. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_MODULE_H
#define MEMWALL_TRACE_KERNEL_OPENCL_MODULE_H

#include "trace/kernel/ir/ir.h"
#include "trace/kernel/opencl/api.h"
#include "trace/kernel/opencl/clang.h"

/* SPIR's numbering. */
enum { SPIR_PRIVATE, SPIR_GLOBAL, SPIR_CONSTANT, SPIR_LOCAL, SPIR_GENERIC };

/* The metadata that remembers where an access was written, for when a pass drops its debug location. */
#define MW_PLACE_TAG "memwall.place"

/* What the lowering's refusal calls it. */
#define MW_INLINE_ASSEMBLY "inline assembly"

#define FOR_EACH_FUNCTION(f, module) \
    for (LLVMValueRef f = mw_llvm.GetFirstFunction(module); f; (f) = mw_llvm.GetNextFunction(f))
#define FOR_EACH_INSTRUCTION_IN(i, block) \
    for (LLVMValueRef i = mw_llvm.GetFirstInstruction(block); i; (i) = mw_llvm.GetNextInstruction(i))
#define FOR_EACH_INSTRUCTION(i, function) \
    for (LLVMValueRef i = mw_first_instruction(function); i; (i) = mw_next_instruction(i))

/* All the steps below, and the lowering. Uses only the launch's source, entry and options. */
ir_kernel *mw_ir_of_opencl(const mw_launch *launch, const mw_codegen *codegen, mw_error *error);

/* The same with no body, for a kernel whose code is to come from its PTX. */
ir_kernel *mw_ir_of_opencl_parameters(const mw_launch *launch, const mw_codegen *codegen, mw_error *error);

/* Each module has a context of its own, so that threads can compile at once. `codegen` and `flags` are for
 * mw_clang_compile. */
LLVMModuleRef mw_module_compile(const mw_kernel_source *source, const mw_codegen *codegen,
                                const char *const *flags, mw_error *error);
LLVMModuleRef mw_module_read(const char *bitcode, size_t bytes, mw_error *error);
void mw_module_free(LLVMModuleRef module);
LLVMModuleRef mw_module_compile_in(LLVMContextRef context, const mw_kernel_source *source,
                                   const mw_codegen *codegen, const char *const *flags, mw_error *error);

/* The launch's entry, or the file's only kernel. */
LLVMValueRef mw_module_entry(LLVMModuleRef module, const mw_launch *launch, mw_error *error);

mw_signatures *mw_module_signatures(const mw_kernel_source *source, const mw_codegen *codegen,
                                    mw_error *error);

/* Leaves `kernel` with every call inlined, optimised as a GPU's compiler would, and in the shape that ir.h
 * describes. */
bool mw_module_optimise(LLVMModuleRef module, LLVMValueRef kernel, const char *path, mw_error *error);

/* Steps of that. */
bool mw_run_passes(LLVMModuleRef module, const char *passes, mw_error *error);
bool mw_module_link_library(LLVMModuleRef module, mw_error *error);
bool mw_force_inlining(LLVMModuleRef module, LLVMValueRef kernel, const char *path, mw_error *error);

/* Refuses calls that could not all be inlined: recursive ones, and those that would grow without bound. */
bool mw_check_calls(LLVMValueRef kernel, const char *path, mw_error *error);

/* Asks for each innermost loop with a small constant trip count to be unrolled, and counts them. */
bool mw_mark_short_loops(LLVMValueRef kernel, size_t *marked, mw_error *error);

/* Whether the loop that this branch closes has a property whose name starts so. If so, words[0] is its name,
 * and words[1] is its value or NULL. */
enum { MW_MAX_PROPERTIES = 16 };
bool mw_loop_property(LLVMValueRef branch, const char *prefix, LLVMValueRef words[MW_MAX_PROPERTIES]);

/* What a pragma asks of the loop that this branch closes: 1 for no unrolling, or 0 if it gives no number. */
unsigned mw_requested_unroll(LLVMValueRef branch);

LLVMValueRef mw_first_instruction(LLVMValueRef function);
LLVMValueRef mw_next_instruction(LLVMValueRef instruction);
bool mw_is_kernel(LLVMValueRef function);
const char *mw_value_name(LLVMValueRef value);
mw_space mw_space_of(unsigned spir_space);
unsigned mw_metadata_kind(LLVMValueRef value, const char *name);
LLVMAttributeRef mw_parameter_attribute(LLVMValueRef function, unsigned parameter, const char *name);

/* The function that an instruction calls, or NULL. */
LLVMValueRef mw_callee(LLVMValueRef instruction);

/* An operand of the function's metadata of that name, or NULL. */
LLVMValueRef mw_kernel_fact(LLVMValueRef kernel, const char *name, unsigned index);

/* A copy of such an operand's text. */
char *mw_kernel_text(LLVMValueRef kernel, const char *name, unsigned index, mw_error *error);

/* The scalar or vector type that a parameter has or points to, if it is one. */
bool mw_parameter_type(LLVMValueRef kernel, unsigned parameter, mw_type *type);

/* Its reqd_work_group_size, or zeros. */
void mw_required_local(LLVMValueRef kernel, uint64_t sizes[3]);

#endif
