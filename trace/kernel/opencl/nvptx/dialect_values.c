/* Types, names and constants in LLVM 7's text. */
#include "base/alloc.h"
#include "base/text.h"
#include "trace/kernel/opencl/lowering.h"
#include "trace/kernel/opencl/nvptx/dialect.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

void mw_nvvm_refuse(writer *w, LLVMValueRef value)
{
    char *text = mw_llvm.PrintValueToString(value);
    if (!w->failed)
        mw_error_set(w->error, false, "libnvvm cannot be given \"%s\"", mw_trim(text));
    w->failed = true;
    mw_llvm.DisposeMessage(text);
}

static void write_quoted(writer *w, const char *text)
{
    fputc('"', w->out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(w->out, isalnum(*at) || strchr("_./", *at) ? "%c" : "\\%02X", *at);
    fputc('"', w->out);
}

static void write_type(writer *w, LLVMTypeRef type)
{
    switch (mw_llvm.GetTypeKind(type)) {
    case LLVMPointerTypeKind:
        mw_nvvm_print(w, "i8 addrspace($u)*", mw_llvm.GetPointerAddressSpace(type));
        break;
    case LLVMArrayTypeKind:
        mw_nvvm_print(w, "[$u x $t]", mw_llvm.GetArrayLength(type), mw_llvm.GetElementType(type));
        break;
    case LLVMStructTypeKind:
        fputs(mw_llvm.IsPackedStruct(type) ? "<{" : "{", w->out);
        for (unsigned k = 0; k < mw_llvm.CountStructElementTypes(type); k++)
            mw_nvvm_print(w, "$s$t", k ? ", " : "", mw_llvm.StructGetTypeAtIndex(type, k));
        fputs(mw_llvm.IsPackedStruct(type) ? "}>" : "}", w->out);
        break;
    default: {
        char *text = mw_llvm.PrintTypeToString(type);
        fputs(text, w->out);
        mw_llvm.DisposeMessage(text);
    }
    }
}

/* An intrinsic's name spells out its pointers' types: llvm.memset.p0.i64 was llvm.memset.p0i8.i64. */
static void write_function_name(writer *w, const char *name)
{
    fputc('@', w->out);
    if (!mw_starts_with(name, "llvm.")) {
        write_quoted(w, name);
        return;
    }
    for (const char *part = name; *part;) {
        const int length = 1 + (int)strcspn(part + 1, ".");
        const bool is_pointer = length == 3 && part[1] == 'p' && isdigit((unsigned char)part[2]);
        fprintf(w->out, "%.*s%s", length, part, is_pointer ? "i8" : "");
        part += length;
    }
}

static void write_aggregate(writer *w, LLVMValueRef value)
{
    LLVMTypeRef type = mw_llvm.TypeOf(value);
    const LLVMTypeKind kind = mw_llvm.GetTypeKind(type);
    const bool is_array = kind == LLVMArrayTypeKind, is_vector = kind == LLVMVectorTypeKind;
    const unsigned count = is_array    ? mw_llvm.GetArrayLength(type)
                           : is_vector ? mw_llvm.GetVectorSize(type)
                                       : mw_llvm.CountStructElementTypes(type);
    fputs(is_array ? "[" : is_vector ? "<" : mw_llvm.IsPackedStruct(type) ? "<{" : "{", w->out);
    for (unsigned k = 0; k < count; k++)
        mw_nvvm_print(w, "$s$a", k ? ", " : "", mw_constant_element(value, k));
    fputs(is_array ? "]" : is_vector ? ">" : mw_llvm.IsPackedStruct(type) ? "}>" : "}", w->out);
}

static LLVMTypeRef addressed_type(LLVMValueRef address)
{
    LLVMTypeRef type = mw_llvm.GetGEPSourceElementType(address);
    for (unsigned k = 2; k < (unsigned)mw_llvm.GetNumOperands(address); k++)
        type = mw_llvm.GetTypeKind(type) == LLVMStructTypeKind
                   ? mw_llvm.StructGetTypeAtIndex(
                         type, (unsigned)mw_llvm.ConstIntGetZExtValue(mw_llvm.GetOperand(address, k)))
                   : mw_llvm.GetElementType(type);
    return type;
}

LLVMTypeRef mw_nvvm_by_value(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef attribute = function ? mw_parameter_attribute(function, parameter, "byval") : NULL;
    return attribute ? mw_llvm.GetTypeAttributeValue(attribute) : NULL;
}

/* Nothing calls the entry, so its pointers can take the types that it indexes them with. */
static LLVMTypeRef parameter_pointee(LLVMValueRef parameter)
{
    LLVMValueRef function = mw_llvm.GetParamParent(parameter);
    unsigned index = 0;
    while (mw_llvm.GetParam(function, index) != parameter)
        index++;
    if (mw_nvvm_by_value(function, index) || mw_llvm.GetLinkage(function) != LLVMExternalLinkage)
        return mw_nvvm_by_value(function, index);
    for (LLVMUseRef use = mw_llvm.GetFirstUse(parameter); use; use = mw_llvm.GetNextUse(use)) {
        LLVMValueRef address = mw_llvm.IsAGetElementPtrInst(mw_llvm.GetUser(use));
        if (address && mw_llvm.GetOperand(address, 0) == parameter)
            return mw_llvm.GetGEPSourceElementType(address);
    }
    return NULL;
}

LLVMTypeRef mw_nvvm_pointee(LLVMValueRef value)
{
    if (mw_llvm.IsAAllocaInst(value))
        return mw_llvm.GetAllocatedType(value);
    if (mw_llvm.IsAGetElementPtrInst(value))
        return addressed_type(value);
    return mw_llvm.IsAArgument(value) ? parameter_pointee(value) : NULL;
}

void mw_nvvm_untype(writer *w, LLVMValueRef value)
{
    if (mw_nvvm_pointee(value))
        mw_nvvm_print(w, "$n = bitcast $p $n.typed to $t\n", value, mw_nvvm_pointee(value), value, value,
                      mw_llvm.TypeOf(value));
}

static void write_constant_address(writer *w, LLVMValueRef address)
{
    LLVMTypeRef source = mw_llvm.GetGEPSourceElementType(address);
    mw_nvvm_print(w, "bitcast ($p getelementptr $s($t, $p bitcast ($a to $p)", addressed_type(address),
                  address, mw_llvm.IsInBounds(address) ? "inbounds " : "", source, source, address,
                  mw_llvm.GetOperand(address, 0), source, address);
    for (unsigned k = 1; k < (unsigned)mw_llvm.GetNumOperands(address); k++)
        mw_nvvm_print(w, ", $a", mw_llvm.GetOperand(address, k));
    mw_nvvm_print(w, ") to $t)", mw_llvm.TypeOf(address));
}

static void write_expression(writer *w, LLVMValueRef value)
{
    static const char *const casts[] = {[LLVMBitCast] = "bitcast",
                                        [LLVMAddrSpaceCast] = "addrspacecast",
                                        [LLVMPtrToInt] = "ptrtoint",
                                        [LLVMIntToPtr] = "inttoptr"};
    const LLVMOpcode opcode = mw_llvm.GetConstOpcode(value);
    if (opcode == LLVMGetElementPtr)
        write_constant_address(w, value);
    else if (opcode < MW_COUNT(casts) && casts[opcode])
        mw_nvvm_print(w, "$s ($a to $t)", casts[opcode], mw_llvm.GetOperand(value, 0), mw_llvm.TypeOf(value));
    else
        mw_nvvm_refuse(w, value);
}

static void write_value(writer *w, LLVMValueRef value)
{
    if (!mw_llvm.IsConstant(value)) {
        mw_nvvm_print(w, "$n", value);
    } else if (mw_llvm.IsAFunction(value)) {
        write_function_name(w, mw_value_name(value));
    } else if (mw_llvm.IsAGlobalVariable(value)) {
        mw_nvvm_print(w, "bitcast ($p @$q to $t)", mw_llvm.GlobalGetValueType(value), value,
                      mw_value_name(value), mw_llvm.TypeOf(value));
    } else if (mw_llvm.IsUndef(value) || mw_llvm.IsNull(value)) {
        fputs(mw_llvm.IsUndef(value) ? "undef" : "zeroinitializer", w->out);
    } else if (mw_llvm.IsAConstantInt(value) || mw_llvm.IsAConstantFP(value)) {
        char *text = mw_llvm.PrintValueToString(value);
        fputs(strrchr(text, ' ') + 1, w->out);
        mw_llvm.DisposeMessage(text);
    } else if (mw_llvm.IsAConstantExpr(value)) {
        write_expression(w, value);
    } else if (mw_llvm.GetTypeKind(mw_llvm.TypeOf(value)) != LLVMPointerTypeKind) {
        write_aggregate(w, value);
    } else {
        mw_nvvm_refuse(w, value);
    }
}

static void convert(writer *w, char conversion, va_list *arguments)
{
    if (conversion == 's') {
        fputs(va_arg(*arguments, const char *), w->out);
    } else if (conversion == 'q') {
        write_quoted(w, va_arg(*arguments, const char *));
    } else if (conversion == 'u') {
        fprintf(w->out, "%u", va_arg(*arguments, unsigned));
    } else if (conversion == 'n') {
        fprintf(w->out, "%%v%p", (void *)va_arg(*arguments, LLVMValueRef));
    } else if (conversion == 't' || conversion == 'p') {
        write_type(w, va_arg(*arguments, LLVMTypeRef));
        if (conversion == 'p')
            fprintf(w->out, " addrspace(%u)*",
                    mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(va_arg(*arguments, LLVMValueRef))));
    } else {
        LLVMValueRef value = va_arg(*arguments, LLVMValueRef);
        if (conversion == 'a')
            mw_nvvm_print(w, "$t ", mw_llvm.TypeOf(value));
        write_value(w, value);
    }
}

void mw_nvvm_print(writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at == '$')
            convert(w, *++at, &arguments);
        else
            fputc(*at, w->out);
    }
    va_end(arguments);
}
