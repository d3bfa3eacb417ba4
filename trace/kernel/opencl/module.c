#include "trace/kernel/opencl/module.h"

#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Without a handler, LLVM prints its diagnostics and exits on an error. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    (void)diagnostic, (void)context;
}

static LLVMModuleRef read_in(LLVMContextRef context, const char *bitcode, size_t bytes, mw_error *error)
{
    LLVMMemoryBufferRef buffer = mw_llvm.CreateMemoryBufferWithMemoryRange(bitcode, bytes, "", false);
    LLVMModuleRef module = NULL;
    if (mw_llvm.ParseBitcodeInContext2(context, buffer, &module)) {
        mw_error_set(error, false, "LLVM %d cannot read what clang wrote: it needs clang %d",
                     LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
        module = NULL;
    }
    mw_llvm.DisposeMemoryBuffer(buffer);
    return module;
}

LLVMModuleRef mw_module_compile_in(LLVMContextRef context, const mw_kernel_source *source,
                                   const mw_codegen *codegen, const char *const *flags, mw_error *error)
{
    size_t bytes;
    char *bitcode = mw_clang_compile(source, codegen, flags, &bytes, error);
    LLVMModuleRef module = bitcode ? read_in(context, bitcode, bytes, error) : NULL;
    free(bitcode);
    return module;
}

LLVMModuleRef mw_module_read(const char *bitcode, size_t bytes, mw_error *error)
{
    if (!mw_llvm_load(error))
        return NULL;
    LLVMContextRef context = mw_llvm.ContextCreate();
    mw_llvm.ContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    LLVMModuleRef module = read_in(context, bitcode, bytes, error);
    if (!module)
        mw_llvm.ContextDispose(context);
    return module;
}

LLVMModuleRef mw_module_compile(const mw_kernel_source *source, const mw_codegen *codegen,
                                const char *const *flags, mw_error *error)
{
    size_t bytes;
    char *bitcode = mw_llvm_load(error) ? mw_clang_compile(source, codegen, flags, &bytes, error) : NULL;
    LLVMModuleRef module = bitcode ? mw_module_read(bitcode, bytes, error) : NULL;
    free(bitcode);
    return module;
}

void mw_module_free(LLVMModuleRef module)
{
    if (!module)
        return;
    LLVMContextRef context = mw_llvm.GetModuleContext(module);
    mw_llvm.DisposeModule(module);
    mw_llvm.ContextDispose(context);
}

LLVMValueRef mw_module_entry(LLVMModuleRef module, const mw_launch *launch, mw_error *error)
{
    char names[1024] = "";
    LLVMValueRef found = NULL;
    size_t count = 0;
    FOR_EACH_FUNCTION (function, module) {
        if (!mw_is_kernel(function))
            continue;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", count++ ? ", " : "", mw_value_name(function));
        if (!launch->entry || strcmp(launch->entry, mw_value_name(function)) == 0)
            found = function;
    }
    if (found && (launch->entry || count == 1))
        return found;
    if (count == 0)
        mw_error_set(error, false, "%s has no kernel", launch->kernel_path);
    else if (launch->entry)
        mw_error_set(error, false, "%s has no kernel named %s; it has %s", launch->kernel_path, launch->entry,
                     names);
    else
        mw_error_set(error, false, "%s has several kernels, so the case needs an entry: one of %s",
                     launch->kernel_path, names);
    mw_error_locate(error, launch->case_path, launch->entry_line);
    return NULL;
}

LLVMValueRef mw_first_instruction(LLVMValueRef function)
{
    LLVMBasicBlockRef block = mw_llvm.GetFirstBasicBlock(function);
    return block ? mw_llvm.GetFirstInstruction(block) : NULL;
}

LLVMValueRef mw_next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = mw_llvm.GetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = mw_llvm.GetNextBasicBlock(mw_llvm.GetInstructionParent(instruction));
    return block ? mw_llvm.GetFirstInstruction(block) : NULL;
}

bool mw_is_kernel(LLVMValueRef function)
{
    return !mw_llvm.IsDeclaration(function) &&
           mw_llvm.GetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

const char *mw_value_name(LLVMValueRef value)
{
    size_t length;
    const char *name = mw_llvm.GetValueName2(value, &length);
    return length ? name : "";
}

mw_space mw_space_of(unsigned spir_space)
{
    static const mw_space spaces[] = {MW_PRIVATE, MW_GLOBAL, MW_CONSTANT, MW_LOCAL};
    return spir_space < MW_COUNT(spaces) ? spaces[spir_space] : MW_GLOBAL;
}

static LLVMContextRef context_of(LLVMValueRef value)
{
    return mw_llvm.GetTypeContext(mw_llvm.TypeOf(value));
}

unsigned mw_metadata_kind(LLVMValueRef value, const char *name)
{
    return mw_llvm.GetMDKindIDInContext(context_of(value), name, (unsigned)strlen(name));
}

LLVMAttributeRef mw_parameter_attribute(LLVMValueRef function, unsigned parameter, const char *name)
{
    return mw_llvm.GetEnumAttributeAtIndex(function, parameter + 1,
                                           mw_llvm.GetEnumAttributeKindForName(name, strlen(name)));
}

LLVMValueRef mw_callee(LLVMValueRef instruction)
{
    return mw_llvm.IsACallInst(instruction) ? mw_llvm.IsAFunction(mw_llvm.GetCalledValue(instruction)) : NULL;
}

LLVMValueRef mw_kernel_fact(LLVMValueRef kernel, const char *name, unsigned index)
{
    size_t count;
    LLVMValueMetadataEntry *entries = mw_llvm.GlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef node = NULL, fact = NULL;
    for (unsigned k = 0; k < count; k++)
        if (mw_llvm.ValueMetadataEntriesGetKind(entries, k) == mw_metadata_kind(kernel, name))
            node = mw_llvm.MetadataAsValue(context_of(kernel),
                                           mw_llvm.ValueMetadataEntriesGetMetadata(entries, k));
    mw_llvm.DisposeValueMetadataEntries(entries);
    if (!node || index >= mw_llvm.GetMDNodeNumOperands(node))
        return NULL;
    LLVMValueRef *operands = calloc(mw_llvm.GetMDNodeNumOperands(node), sizeof(LLVMValueRef));
    if (operands) {
        mw_llvm.GetMDNodeOperands(node, operands);
        fact = operands[index];
    }
    free(operands);
    return fact;
}

char *mw_kernel_text(LLVMValueRef kernel, const char *name, unsigned index, mw_error *error)
{
    LLVMValueRef fact = mw_kernel_fact(kernel, name, index);
    unsigned length = 0;
    const char *text = fact ? mw_llvm.GetMDString(fact, &length) : NULL;
    return mw_format(error, "%.*s", (int)length, text ? text : "");
}

/* Clang spells a vector "float __attribute__((ext_vector_type(4)))". */
bool mw_parameter_type(LLVMValueRef kernel, unsigned parameter, mw_type *type)
{
    static const char marker[] = "ext_vector_type(";
    mw_error ignored;
    char name[64], *text = mw_kernel_text(kernel, "kernel_arg_base_type", parameter, &ignored);
    if (!text)
        return false;
    const char *vector = strstr(text, marker), *count = vector ? vector + strlen(marker) : "";
    snprintf(name, sizeof name, "%.*s%.*s", (int)strcspn(text, " *"), text, (int)strcspn(count, ")"), count);
    free(text);
    return mw_type_parse(name, type);
}

void mw_required_local(LLVMValueRef kernel, uint64_t sizes[3])
{
    for (unsigned k = 0; k < 3; k++) {
        LLVMValueRef size = mw_kernel_fact(kernel, "reqd_work_group_size", k);
        sizes[k] = size ? mw_llvm.ConstIntGetZExtValue(size) : 0;
    }
}
