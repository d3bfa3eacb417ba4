/* Instructions in LLVM 7's text, without their metadata. */
#include "base/text.h"
#include "trace/kernel/opencl/nvptx/dialect.h"

#include <ctype.h>
#include <string.h>

static LLVMValueRef operand(LLVMValueRef instruction, unsigned index)
{
    return mw_llvm.GetOperand(instruction, index);
}

static bool is_type(const char *word)
{
    return !islower((unsigned char)*word) || (word[0] == 'i' && isdigit((unsigned char)word[1])) ||
           mw_starts_with(word, "ptr ") || mw_starts_with(word, "ptr,") || mw_starts_with(word, "half") ||
           mw_starts_with(word, "float") || mw_starts_with(word, "double");
}

/* The name, the opcode and flags such as nsw, which the C interface does not tell before LLVM 18. */
static void write_head(writer *w, LLVMValueRef instruction, const char *line)
{
    if (mw_llvm.GetTypeKind(mw_llvm.TypeOf(instruction)) != LLVMVoidTypeKind) {
        mw_nvvm_print(w, "$n = ", instruction);
        line = strstr(line, " = ") + strlen(" = ");
    }
    const char *end = line;
    while (!is_type(end))
        end += strcspn(end, " ") + 1;
    fwrite(line, 1, (size_t)(end - line), w->out);
}

static void write_operands(writer *w, LLVMValueRef instruction, unsigned first)
{
    for (unsigned k = first; k < (unsigned)mw_llvm.GetNumOperands(instruction); k++)
        mw_nvvm_print(w, "$s$a", k ? ", " : "", operand(instruction, k));
}

static void cast_pointer(writer *w, LLVMValueRef user, LLVMValueRef pointer, LLVMTypeRef type)
{
    if (mw_nvvm_pointee(pointer) != type)
        mw_nvvm_print(w, "$n.at = bitcast $a to $p\n", user, pointer, type, pointer);
}

static void write_cast_pointer(writer *w, LLVMValueRef user, LLVMValueRef pointer, LLVMTypeRef type)
{
    const bool fits = mw_nvvm_pointee(pointer) == type;
    mw_nvvm_print(w, fits ? "$p $n.typed" : "$p $n.at", type, pointer, fits ? pointer : user);
}

static void write_access(writer *w, LLVMValueRef access, const char *line)
{
    const bool is_load = mw_llvm.IsALoadInst(access), is_store = mw_llvm.IsAStoreInst(access);
    LLVMValueRef pointer = operand(access, is_store), data = is_load ? access : operand(access, !is_store);
    LLVMTypeRef type = mw_llvm.TypeOf(data);
    cast_pointer(w, access, pointer, type);
    write_head(w, access, line);
    if (is_load || is_store)
        mw_nvvm_print(w, is_load ? "$t, " : "$t $v, ", type, data);
    write_cast_pointer(w, access, pointer, type);
    if (is_load || is_store) {
        mw_nvvm_print(w, ", align $u", mw_llvm.GetAlignment(access));
    } else {
        write_operands(w, access, 1);
        fputs(mw_llvm.IsAAtomicCmpXchgInst(access) ? " seq_cst seq_cst" : " seq_cst", w->out);
    }
}

static void write_address(writer *w, LLVMValueRef address)
{
    LLVMTypeRef source = mw_llvm.GetGEPSourceElementType(address);
    cast_pointer(w, address, operand(address, 0), source);
    mw_nvvm_print(w, "$n.typed = getelementptr $s$t, ", address,
                  mw_llvm.IsInBounds(address) ? "inbounds " : "", source);
    write_cast_pointer(w, address, operand(address, 0), source);
    write_operands(w, address, 1);
}

static unsigned alignment_of(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef attribute = mw_llvm.GetCallSiteEnumAttribute(
        call, argument + 1, mw_llvm.GetEnumAttributeKindForName("align", strlen("align")));
    return attribute ? (unsigned)mw_llvm.GetEnumAttributeValue(attribute) : 0;
}

/* As LLVM prints it: asm sideeffect "code", "constraints". */
static void write_assembly(writer *w, const char *line)
{
    const char *first = strstr(line, " asm ") + 1, *end = first;
    for (int quotes = 0; quotes < 4; quotes++)
        end = strchr(end, '"') + 1;
    fwrite(first, 1, (size_t)(end - first), w->out);
}

static void write_call(writer *w, LLVMValueRef call, const char *line)
{
    LLVMValueRef callee = mw_callee(call);
    const unsigned count = mw_llvm.GetNumArgOperands(call);
    for (unsigned k = 0; k < count; k++)
        if (mw_nvvm_by_value(callee, k))
            mw_nvvm_print(w, "$n.$u = bitcast $a to $t*\n", call, k, operand(call, k),
                          mw_nvvm_by_value(callee, k));
    if (mw_llvm.GetTypeKind(mw_llvm.TypeOf(call)) != LLVMVoidTypeKind)
        mw_nvvm_print(w, "$n = ", call);
    mw_nvvm_print(w, "call $t ", mw_llvm.TypeOf(call));
    if (callee)
        mw_nvvm_print(w, "$v", callee);
    else if (mw_llvm.IsAInlineAsm(mw_llvm.GetCalledValue(call)))
        write_assembly(w, line);
    else
        mw_nvvm_refuse(w, call);
    fputc('(', w->out);
    for (unsigned k = 0; k < count; k++) {
        LLVMTypeRef copied = mw_nvvm_by_value(callee, k);
        mw_nvvm_print(w, copied ? "$s$t* byval " : "$s$t ", k ? ", " : "",
                      copied ? copied : mw_llvm.TypeOf(operand(call, k)));
        if (alignment_of(call, k))
            mw_nvvm_print(w, "align $u ", alignment_of(call, k));
        mw_nvvm_print(w, copied ? "$n.$u" : "$v", copied ? call : operand(call, k), k);
    }
    /* The driver's calls are convergent even where they only read an id. LLVM then leaves such a call where
     * it is, and does not unroll a loop whose test it has moved into. */
    const bool is_portable = callee && mw_starts_with(mw_value_name(callee), "llvm.") &&
                             !mw_starts_with(mw_value_name(callee), "llvm.nvvm.");
    fputs(is_portable ? ")" : ") convergent nounwind", w->out);
}

static void write_shuffle_mask(writer *w, LLVMValueRef shuffle)
{
    const unsigned count = mw_llvm.GetVectorSize(mw_llvm.TypeOf(shuffle));
    mw_nvvm_print(w, ", <$u x i32> <", count);
    for (unsigned k = 0; k < count; k++) {
        const int from = mw_llvm.GetMaskValue(shuffle, k);
        mw_nvvm_print(w, from < 0 ? "$si32 undef" : "$si32 $u", k ? ", " : "", (unsigned)from);
    }
    fputc('>', w->out);
}

static void write_terminator(writer *w, LLVMValueRef exit)
{
    const unsigned count = (unsigned)mw_llvm.GetNumOperands(exit);
    if (mw_llvm.IsAReturnInst(exit)) {
        mw_nvvm_print(w, count ? "ret $a" : "ret void", count ? operand(exit, 0) : NULL);
    } else if (mw_llvm.IsABranchInst(exit) && count == 1) {
        mw_nvvm_print(w, "br $a", operand(exit, 0));
    } else if (mw_llvm.IsABranchInst(exit)) { /* LLVM keeps its targets in reverse */
        mw_nvvm_print(w, "br $a, $a, $a", operand(exit, 0), operand(exit, 2), operand(exit, 1));
    } else if (mw_llvm.GetInstructionOpcode(exit) == LLVMSwitch) {
        mw_nvvm_print(w, "switch $a, $a [", operand(exit, 0), operand(exit, 1));
        for (unsigned k = 2; k < count; k += 2)
            mw_nvvm_print(w, " $a, $a", operand(exit, k), operand(exit, k + 1));
        fputs(" ]", w->out);
    } else if (mw_llvm.IsAUnreachableInst(exit)) {
        fputs("unreachable", w->out);
    } else {
        mw_nvvm_refuse(w, exit);
    }
}

/* Those that touch no memory. */
static void write_computation(writer *w, LLVMValueRef i, const char *line)
{
    const LLVMOpcode opcode = mw_llvm.GetInstructionOpcode(i);
    write_head(w, i, line);
    if (mw_llvm.IsABinaryOperator(i) || opcode == LLVMICmp || opcode == LLVMFCmp) {
        mw_nvvm_print(w, "$a, $v", operand(i, 0), operand(i, 1));
    } else if (mw_llvm.IsACastInst(i)) {
        mw_nvvm_print(w, "$a to $t", operand(i, 0), mw_llvm.TypeOf(i));
    } else if (opcode == LLVMExtractValue || opcode == LLVMInsertValue) {
        write_operands(w, i, 0);
        for (unsigned k = 0; k < mw_llvm.GetNumIndices(i); k++)
            mw_nvvm_print(w, ", $u", mw_llvm.GetIndices(i)[k]);
    } else if (opcode == LLVMExtractElement || opcode == LLVMInsertElement || opcode == LLVMShuffleVector) {
        write_operands(w, i, 0);
        if (opcode == LLVMShuffleVector)
            write_shuffle_mask(w, i);
    } else {
        mw_nvvm_refuse(w, i);
    }
}

/* LLVM 7 has no fneg, and takes the value from -0. */
static void write_negation(writer *w, LLVMValueRef negation)
{
    LLVMTypeRef type = mw_llvm.TypeOf(negation);
    mw_nvvm_print(w, "$n = fsub $a, $v", negation, mw_llvm.ConstRealOfString(type, "-0.0"),
                  operand(negation, 0));
}

void mw_nvvm_instruction(writer *w, LLVMValueRef i, const char *line)
{
    switch (mw_llvm.GetInstructionOpcode(i)) {
    case LLVMAlloca:
        mw_nvvm_print(w, "$n.typed = alloca $t, align $u", i, mw_llvm.GetAllocatedType(i),
                      mw_llvm.GetAlignment(i));
        break;
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: write_access(w, i, line); break;
    case LLVMGetElementPtr: write_address(w, i); break;
    case LLVMCall: write_call(w, i, line); break;
    case LLVMFNeg: write_negation(w, i); break;
    case LLVMSelect: /* this and the next took no flags then */
        mw_nvvm_print(w, "$n = select $a, $a, $a", i, operand(i, 0), operand(i, 1), operand(i, 2));
        break;
    case LLVMPHI:
        mw_nvvm_print(w, "$n = phi $t ", i, mw_llvm.TypeOf(i));
        for (unsigned k = 0; k < mw_llvm.CountIncoming(i); k++)
            mw_nvvm_print(w, "$s[$v, $n]", k ? ", " : "", mw_llvm.GetIncomingValue(i, k),
                          mw_llvm.BasicBlockAsValue(mw_llvm.GetIncomingBlock(i, k)));
        break;
    default:
        if (mw_llvm.IsATerminatorInst(i))
            write_terminator(w, i);
        else
            write_computation(w, i, line);
    }
}
