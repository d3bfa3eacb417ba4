/* A module's variables, functions and metadata in LLVM 7's text. Like the driver's own front end, it says
 * nothing of which types may alias. */
#include "trace/kernel/opencl/nvptx/dialect.h"

#include "base/alloc.h"
#include "base/document.h"

#include <stdlib.h>
#include <string.h>

enum { UNIT_NODE = 0 };

static const char target[] =
    "target datalayout = \"e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-"
    "f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64\"\n"
    "target triple = \"nvptx64-nvidia-nvcl\"\n";

static unsigned node_of(writer *w, const void *object)
{
    if (!mw_id_map_get(&w->nodes, (uintptr_t)object))
        w->failed |= !mw_id_map_put(&w->nodes, (uintptr_t)object, w->nodes.count + 1, w->error);
    return (unsigned)mw_id_map_get(&w->nodes, (uintptr_t)object);
}

static void write_file(writer *w, LLVMMetadataRef file)
{
    unsigned length;
    const char *name = mw_llvm.DIFileGetFilename(file, &length);
    char *path = mw_format(w->error, "%.*s", (int)length, name);
    w->failed |= !path;
    mw_nvvm_print(w, "!DIFile(filename: $q, directory: \"\")", path ? path : "");
    free(path);
}

static LLVMMetadataRef file_of(LLVMValueRef function)
{
    return mw_llvm.DIScopeGetFile(mw_llvm.GetSubprogram(function));
}

static void write_place(writer *w, LLVMValueRef instruction)
{
    LLVMMetadataRef place = mw_llvm.InstructionGetDebugLoc(instruction);
    if (!place)
        return;
    LLVMMetadataRef file = mw_llvm.DIScopeGetFile(mw_llvm.DILocationGetScope(place));
    mw_nvvm_print(w, ", !dbg !DILocation(line: $u, column: $u, scope: ", mw_llvm.DILocationGetLine(place),
                  mw_llvm.DILocationGetColumn(place));
    if (file == file_of(w->function)) {
        mw_nvvm_print(w, "!$u)", node_of(w, w->function));
        return;
    }
    mw_nvvm_print(w, "!DILexicalBlockFile(scope: !$u, discriminator: 0, file: ", node_of(w, w->function));
    write_file(w, file);
    fputs("))", w->out);
}

static void write_subprogram(writer *w, LLVMValueRef function)
{
    const unsigned line = mw_llvm.DISubprogramGetLine(mw_llvm.GetSubprogram(function));
    mw_nvvm_print(w,
                  "!$u = distinct !DISubprogram(name: $q, line: $u, scopeLine: $u, isDefinition: true, unit: "
                  "!$u, type: !DISubroutineType(types: !{}), file: ",
                  node_of(w, function), mw_value_name(function), line, line, (unsigned)UNIT_NODE);
    write_file(w, file_of(function));
    fputs(")\n", w->out);
}

/* The node that holds what a pragma asks of the loop that this branch closes, or NULL. */
static LLVMValueRef pragma_of(LLVMValueRef branch)
{
    LLVMValueRef words[MW_MAX_PROPERTIES];
    return mw_loop_property(branch, "llvm.loop.unroll.", words)
               ? mw_llvm.GetMetadata(branch, mw_metadata_kind(branch, "llvm.loop"))
               : NULL;
}

/* Several branches may close one loop, and it is written once. */
static void write_pragmas(writer *w, LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION (branch, function) {
        LLVMValueRef loop = pragma_of(branch), words[MW_MAX_PROPERTIES];
        if (!loop || mw_id_map_get(&w->nodes, (uintptr_t)loop))
            continue;
        unsigned length;
        mw_loop_property(branch, "llvm.loop.unroll.", words);
        const char *name = mw_llvm.GetMDString(words[0], &length);
        const unsigned node = node_of(w, loop);
        fprintf(w->out, "!%u = distinct !{!%u, !{!\"%.*s\"", node, node, (int)length, name);
        mw_nvvm_print(w, words[1] ? ", $a}}\n" : "}}\n", words[1]);
    }
}

static bool has_attribute(LLVMValueRef function, const char *name)
{
    return mw_llvm.GetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                           mw_llvm.GetEnumAttributeKindForName(name, strlen(name)));
}

/* Before version 15, clang does not say that a kernel's pointers are aligned as their types are. */
static unsigned parameter_alignment(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef stated = mw_parameter_attribute(function, index, "align");
    mw_type type;
    if (stated)
        return (unsigned)mw_llvm.GetEnumAttributeValue(stated);
    return mw_is_kernel(function) &&
                   mw_llvm.GetTypeKind(mw_llvm.TypeOf(mw_llvm.GetParam(function, index))) ==
                       LLVMPointerTypeKind &&
                   mw_parameter_type(function, index, &type)
               ? mw_type_bytes(type)
               : 0;
}

static void write_parameters(writer *w, LLVMValueRef function, bool only_types)
{
    fputc('(', w->out);
    for (unsigned k = 0; k < mw_llvm.CountParams(function); k++) {
        LLVMValueRef parameter = mw_llvm.GetParam(function, k);
        LLVMTypeRef pointee = mw_nvvm_pointee(parameter);
        mw_nvvm_print(w, pointee ? "$s$p" : "$s$t", k ? ", " : "",
                      pointee ? pointee : mw_llvm.TypeOf(parameter), parameter);
        if (only_types)
            continue;
        if (mw_parameter_attribute(function, k, "noalias"))
            fputs(" noalias", w->out);
        if (parameter_alignment(function, k))
            mw_nvvm_print(w, " align $u", parameter_alignment(function, k));
        mw_nvvm_print(w, "$s $n$s", mw_nvvm_by_value(function, k) ? " byval" : "", parameter,
                      pointee ? ".typed" : "");
    }
    fputc(')', w->out);
}

/* In LLVM's own text, just the first line of each instruction is indented by two spaces. */
static const char *next_instruction_line(const char *at)
{
    do
        at = strstr(at, "\n  ") + strlen("\n  ");
    while (*at == ' ' || *at == ']');
    return at;
}

static void write_body(writer *w, LLVMValueRef function)
{
    char *text = mw_llvm.PrintValueToString(function);
    const char *line = text;
    LLVMBasicBlockRef entry = mw_llvm.GetEntryBasicBlock(function);
    for (LLVMBasicBlockRef block = entry; block; block = mw_llvm.GetNextBasicBlock(block)) {
        fprintf(w->out, "v%p:\n", (void *)mw_llvm.BasicBlockAsValue(block));
        for (unsigned k = 0; block == entry && k < mw_llvm.CountParams(function); k++)
            mw_nvvm_untype(w, mw_llvm.GetParam(function, k));
        FOR_EACH_INSTRUCTION_IN (instruction, block) {
            line = next_instruction_line(line);
            mw_nvvm_instruction(w, instruction, line);
            write_place(w, instruction);
            if (pragma_of(instruction))
                mw_nvvm_print(w, ", !llvm.loop !$u", node_of(w, pragma_of(instruction)));
            fputc('\n', w->out);
            mw_nvvm_untype(w, instruction);
        }
    }
    mw_llvm.DisposeMessage(text);
}

static const char *linkage_of(LLVMValueRef global)
{
    const LLVMLinkage linkage = mw_llvm.GetLinkage(global);
    return linkage == LLVMExternalLinkage      ? ""
           : linkage == LLVMLinkOnceODRLinkage ? "linkonce_odr "
                                               : "internal ";
}

static void write_function(writer *w, LLVMValueRef function)
{
    static const char *const kept[] = {"alwaysinline", "inlinehint", "noinline",
                                       "convergent",   "nounwind",   "readnone"};
    const bool is_defined = !mw_llvm.IsDeclaration(function), has_lines = mw_llvm.GetSubprogram(function);
    w->function = function;
    write_pragmas(w, function);
    if (is_defined && has_lines)
        write_subprogram(w, function);
    mw_nvvm_print(w, "$s $s$t $v", is_defined ? "define" : "declare", linkage_of(function),
                  mw_llvm.GetReturnType(mw_llvm.GlobalGetValueType(function)), function);
    write_parameters(w, function, false);
    for (size_t k = 0; k < MW_COUNT(kept); k++)
        if (has_attribute(function, kept[k]))
            mw_nvvm_print(w, " $s", kept[k]);
    if (is_defined) {
        mw_nvvm_print(w, has_lines ? " !dbg !$u {\n" : " {\n", has_lines ? node_of(w, function) : 0);
        write_body(w, function);
        fputc('}', w->out);
    }
    fputc('\n', w->out);
}

static void write_variable(writer *w, LLVMValueRef variable)
{
    if (mw_llvm.IsDeclaration(variable)) {
        mw_nvvm_refuse(w, variable);
        return;
    }
    mw_nvvm_print(w, "@$q = $saddrspace($u) $s $a, align $u\n", mw_value_name(variable), linkage_of(variable),
                  mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(variable)),
                  mw_llvm.IsGlobalConstant(variable) ? "constant" : "global",
                  mw_llvm.GetInitializer(variable), mw_llvm.GetAlignment(variable));
}

/* A list at the module's level can hold only numbered nodes. */
static void start_list(writer *w, const char *name)
{
    const unsigned node = node_of(w, name);
    mw_nvvm_print(w, "!$s = !{!$u}\n!$u = ", name, node, node);
}

static void write_kernel_facts(writer *w, LLVMValueRef kernel)
{
    uint64_t local[3];
    mw_required_local(kernel, local);
    start_list(w, "nvvm.annotations");
    fputs("!{void ", w->out);
    write_parameters(w, kernel, true);
    mw_nvvm_print(w, "* $v, !\"kernel\", i32 1", kernel);
    for (unsigned k = 0; k < 3 && local[k]; k++)
        fprintf(w->out, ", !\"reqntid%c\", i32 %u", "xyz"[k], (unsigned)local[k]);
    fputs("}\n", w->out);

    start_list(w, "llvm.module.flags");
    fputs("!{i32 1, !\"Debug Info Version\", i32 3}\n", w->out);
    mw_nvvm_print(w,
                  "!llvm.dbg.cu = !{!$u}\n!$u = distinct !DICompileUnit(language: DW_LANG_C99, isOptimized: "
                  "true, emissionKind: DebugDirectivesOnly, file: ",
                  (unsigned)UNIT_NODE, (unsigned)UNIT_NODE);
    write_file(w, file_of(kernel));
    fputs(")\n", w->out);
}

char *mw_nvvm_text(LLVMModuleRef module, LLVMValueRef kernel, const int versions[4], mw_error *error)
{
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    writer w = {.out = text.out, .error = error};
    fputs(target, w.out);
    for (LLVMValueRef v = mw_llvm.GetFirstGlobal(module); v; v = mw_llvm.GetNextGlobal(v))
        write_variable(&w, v);
    FOR_EACH_FUNCTION (function, module)
        write_function(&w, function);
    if (kernel)
        write_kernel_facts(&w, kernel);
    start_list(&w, "nvvmir.version");
    fprintf(w.out, "!{i32 %d, i32 %d, i32 %d, i32 %d}\n", versions[0], versions[1], versions[2], versions[3]);
    mw_id_map_free(&w.nodes);
    return mw_document_finish(&text, !w.failed, error);
}
