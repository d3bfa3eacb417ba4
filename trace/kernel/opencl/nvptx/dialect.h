/* libnvvm reads the text of LLVM 7, which no current LLVM writes, so we write it. Pointers had types then.
 * Here each points to i8, and is cast where it is used; libnvvm folds the casts away. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_DIALECT_H
#define MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_DIALECT_H

#include "base/id_map.h"
#include "trace/kernel/opencl/module.h"

#include <stdio.h>

/* `kernel` is NULL for a library. `versions` are those of mw_nvvm_load. */
char *mw_nvvm_text(LLVMModuleRef module, LLVMValueRef kernel, const int versions[4], mw_error *error);

typedef struct {
    FILE *out;
    mw_id_map nodes; /* the numbers given to the metadata of functions and loops */
    LLVMValueRef function;
    bool failed;
    mw_error *error;
} writer;

/* Like printf, with these conversions:
 *   $s, $u  a string, an unsigned          $q  a string in quotes
 *   $t      a type                         $p  a pointer to a type, in the address space of a value
 *   $v      a value                        $a  a value after its type
 *   $n      the name that an instruction or a parameter has here, which takes suffixes */
void mw_nvvm_print(writer *w, const char *format, ...);

void mw_nvvm_refuse(writer *w, LLVMValueRef value);

/* What a pointer is known to point to, or NULL. Such a pointer also has the name NAME.typed, which needs no
 * cast. libnvvm's code depends on that a little, in how it steps through arrays. */
LLVMTypeRef mw_nvvm_pointee(LLVMValueRef value);

/* Defines such a pointer's NAME from its NAME.typed. Writes nothing for any other value. */
void mw_nvvm_untype(writer *w, LLVMValueRef value);

/* The type of a struct that is passed by value, or NULL. */
LLVMTypeRef mw_nvvm_by_value(LLVMValueRef function, unsigned parameter);

/* `line` is how LLVM itself prints the instruction. */
void mw_nvvm_instruction(writer *w, LLVMValueRef instruction, const char *line);

#endif
