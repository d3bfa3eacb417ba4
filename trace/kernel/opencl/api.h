/* The part of LLVM's C API that we use: LLVMGetOperand is called as mw_llvm.GetOperand.
 *
 * The library is loaded privately, on first use, and not linked. A linked LLVM would take the place of the
 * one inside an OpenCL driver, and PoCL then crashes. This way, too, commands that trace nothing start
 * sooner, and run on machines without LLVM. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_API_H
#define MEMWALL_TRACE_KERNEL_OPENCL_API_H

#include "base/cache_key.h"
#include "base/error.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>

/* clang-format off */
#if LLVM_VERSION_MAJOR >= 15
#define MW_VERSIONED_LLVM_FUNCTIONS(X) X(GetAggregateElement)
#else
#define MW_VERSIONED_LLVM_FUNCTIONS(X) X(GetElementAsConstant)
#endif

#define MW_LLVM_FUNCTIONS(X) \
    X(ABISizeOfType) X(AddAttributeAtIndex) X(AddGlobalInAddressSpace) X(ArrayType) X(BasicBlockAsValue) \
    X(ConstIntGetSExtValue) X(ConstIntGetZExtValue) X(ConstPointerCast) X(ConstRealGetDouble) \
    X(ContextCreate) X(ContextDispose) X(ContextSetDiagnosticHandler) X(CountBasicBlocks) X(CountIncoming) \
    X(CountParams) X(CountStructElementTypes) X(CreateEnumAttribute) X(CreateMemoryBufferWithMemoryRange) \
    X(CreatePassBuilderOptions) X(DIFileGetFilename) X(DILocationGetColumn) X(DILocationGetLine) \
    X(DILocationGetScope) X(DIScopeGetFile) X(DisposeErrorMessage) X(DisposeMemoryBuffer) \
    X(DisposeMessage) X(DisposeModule) X(DisposePassBuilderOptions) X(DisposeValueMetadataEntries) \
    X(GetAlignment) X(GetAllocatedType) X(GetArrayLength) X(GetBasicBlockTerminator) \
    X(GetCallSiteEnumAttribute) X(GetCalledValue) X(GetCondition) X(GetConstOpcode) X(GetDebugLocFilename) \
    X(GetDebugLocLine) X(GetElementType) X(GetEntryBasicBlock) \
    X(GetEnumAttributeAtIndex) X(GetEnumAttributeKindForName) X(GetEnumAttributeValue) X(GetErrorMessage) \
    X(GetFCmpPredicate) X(GetFirstBasicBlock) X(GetFirstFunction) X(GetFirstGlobal) X(GetFirstInstruction) \
    X(GetFirstUse) X(GetFunctionCallConv) X(GetGEPSourceElementType) X(GetGlobalParent) \
    X(GetICmpPredicate) X(GetIncomingBlock) X(GetIncomingValue) X(GetIndices) X(GetInitializer) \
    X(GetInstructionOpcode) X(GetInstructionParent) X(GetIntTypeWidth) X(GetMDKindIDInContext) \
    X(GetMDNodeNumOperands) X(GetMDNodeOperands) X(GetMDString) X(GetMaskValue) X(GetMetadata) \
    X(GetModuleContext) X(GetModuleDataLayout) X(GetNamedFunction) X(GetNamedGlobal) X(GetNextBasicBlock) \
    X(GetNextFunction) X(GetNextGlobal) X(GetNextInstruction) X(GetNextUse) X(GetNumArgOperands) \
    X(GetNumIndices) X(GetNumOperands) X(GetNumSuccessors) X(GetOperand) X(GetParam) \
    X(GetPointerAddressSpace) X(GetSuccessor) X(GetTypeAttributeValue) X(GetTypeContext) X(GetTypeKind) \
    X(GetUndef) X(GetUser) X(GetValueName2) X(GetVectorSize) X(GetVolatile) X(GlobalCopyAllMetadata) \
    X(GlobalGetValueType) X(InstructionEraseFromParent) X(InstructionGetDebugLoc) X(Int64TypeInContext) \
    X(IsAAllocaInst) X(IsABinaryOperator) X(IsABranchInst) X(IsACallInst) X(IsACastInst) \
    X(IsAConstantDataSequential) X(IsAConstantExpr) X(IsAConstantFP) X(IsAConstantInt) \
    X(IsAConstantPointerNull) X(IsAFunction) X(IsAGlobalVariable) X(IsAICmpInst) X(IsAInlineAsm) \
    X(IsAInstruction) X(IsALoadInst) X(IsAMDNode) X(IsAPHINode) X(IsAReturnInst) X(IsAStoreInst) \
    X(IsATerminatorInst) X(IsAUnreachableInst) X(IsConditional) X(IsDeclaration) X(IsNull) X(IsUndef) \
    X(LinkModules2) X(MDNodeInContext2) X(MDStringInContext2) X(MetadataAsValue) \
    X(MetadataReplaceAllUsesWith) X(OffsetOfElement) X(ParseBitcodeInContext2) X(PrintTypeToString) \
    X(PrintValueToString) X(RemoveEnumAttributeAtIndex) X(ReplaceAllUsesWith) X(RunPasses) \
    X(SetInitializer) X(SetLinkage) X(SetMetadata) X(StructGetTypeAtIndex) X(TemporaryMDNode) X(TypeOf) \
    X(ValueAsMetadata) X(ValueMetadataEntriesGetKind) X(ValueMetadataEntriesGetMetadata) \
    X(ConstRealOfString) X(DISubprogramGetLine) X(GetLinkage) X(GetReturnType) X(GetSubprogram) \
    X(IsAAtomicCmpXchgInst) X(IsConstant) X(IsGlobalConstant) X(IsInBounds) X(IsPackedStruct) \
    X(IsAGetElementPtrInst) X(GetParamParent) X(IsAArgument) \
    MW_VERSIONED_LLVM_FUNCTIONS(X)
/* clang-format on */

typedef struct {
#define MW_LLVM_POINTER(name) __typeof__(LLVM##name) *(name);
    MW_LLVM_FUNCTIONS(MW_LLVM_POINTER)
} mw_llvm_api;

extern mw_llvm_api mw_llvm;

/* Fills mw_llvm in, or says what to install. Safe from several threads. */
bool mw_llvm_load(mw_error *error);

/* Adds which file that loads, without loading it. */
void mw_key_llvm(mw_cache_key *key);

#endif
