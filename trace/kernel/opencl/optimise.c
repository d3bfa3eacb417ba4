/* A GPU compiler's middle end. It is -O2 without what only suits a CPU: vectorising, widening loads,
 * threading jumps, lookup tables and library calls. */
#include "base/alloc.h"
#include "trace/kernel/opencl/module.h"

#include <string.h>

#if LLVM_VERSION_MAJOR >= 18
#define COMBINE "instcombine<no-verify-fixpoint>"
#define INFER_ALIGNMENT "infer-alignment,"
#else
#define COMBINE "instcombine"
#define INFER_ALIGNMENT ""
#endif

#define HOIST "loop-mssa(licm)"

static const char inline_passes[] = "globaldce,function(sroa),always-inline,globaldce";
static const char first_passes[] =
    "function(sroa,early-cse<memssa>,simplifycfg," COMBINE
    ",simplifycfg,reassociate,loop-mssa(loop-rotate,licm),simplifycfg," COMBINE ")";
static const char unroll_passes[] =
    "function(loop(loop-unroll-full),sroa,early-cse<memssa>," COMBINE ",simplifycfg)";
static const char last_passes[] =
    "function(gvn,sccp,bdce," COMBINE ",correlated-propagation,dse," HOIST
    ",adce,loop(loop-deletion),simplifycfg<hoist-common-insts>,sroa," INFER_ALIGNMENT COMBINE "," HOIST
    "),globaldce";
static const char shape_passes[] = "function(fix-irreducible,loop-simplify,lcssa)";

enum { MAX_UNROLL_DEPTH = 4 };

bool mw_run_passes(LLVMModuleRef module, const char *passes, mw_error *error)
{
    LLVMPassBuilderOptionsRef options = mw_llvm.CreatePassBuilderOptions();
    LLVMErrorRef failure = mw_llvm.RunPasses(module, passes, NULL, options);
    mw_llvm.DisposePassBuilderOptions(options);
    if (!failure)
        return true;
    char *message = mw_llvm.GetErrorMessage(failure);
    mw_error_set(error, false, "LLVM %d cannot optimise the kernel: %s", LLVM_VERSION_MAJOR, message);
    mw_llvm.DisposeErrorMessage(message);
    return false;
}

static LLVMMetadataRef text_node(LLVMContextRef context, const char *text)
{
    return mw_llvm.MDStringInContext2(context, text, strlen(text));
}

/* Only LLVM's GPU targets know that address spaces are disjoint, so each space becomes an alias scope. */
static void separate_space(LLVMContextRef context, LLVMValueRef access, unsigned space)
{
    static const char *const names[] = {"private", "global", "constant", "local"};
    LLVMMetadataRef title = text_node(context, "address spaces"), own = NULL, others[MW_COUNT(names)];
    LLVMMetadataRef domain = mw_llvm.MDNodeInContext2(context, &title, 1);
    size_t other_count = 0;
    if (space >= MW_COUNT(names) || mw_llvm.GetMetadata(access, mw_metadata_kind(access, "noalias")) ||
        mw_llvm.GetMetadata(access, mw_metadata_kind(access, "alias.scope")))
        return;
    for (unsigned k = 0; k < MW_COUNT(names); k++) {
        LLVMMetadataRef scope[] = {text_node(context, names[k]), domain};
        *(k == space ? &own : &others[other_count++]) = mw_llvm.MDNodeInContext2(context, scope, 2);
    }
    mw_llvm.SetMetadata(access, mw_metadata_kind(access, "alias.scope"),
                        mw_llvm.MetadataAsValue(context, mw_llvm.MDNodeInContext2(context, &own, 1)));
    mw_llvm.SetMetadata(
        access, mw_metadata_kind(access, "noalias"),
        mw_llvm.MetadataAsValue(context, mw_llvm.MDNodeInContext2(context, others, other_count)));
}

static void tag_accesses(LLVMContextRef context, LLVMValueRef kernel)
{
    FOR_EACH_INSTRUCTION (instruction, kernel) {
        const bool is_store = mw_llvm.IsAStoreInst(instruction);
        if (!is_store && !mw_llvm.IsALoadInst(instruction))
            continue;
        LLVMValueRef pointer = mw_llvm.GetOperand(instruction, is_store);
        separate_space(context, instruction, mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(pointer)));
        LLVMMetadataRef place = mw_llvm.InstructionGetDebugLoc(instruction);
        if (place)
            mw_llvm.SetMetadata(instruction, mw_metadata_kind(kernel, MW_PLACE_TAG),
                                mw_llvm.MetadataAsValue(context, place));
    }
}

/* Unrolling a loop can make the one around it short enough, so this works outwards. */
static bool unroll_short_loops(LLVMModuleRef module, LLVMValueRef kernel, mw_error *error)
{
    size_t marked = 1;
    for (int depth = 0; depth < MAX_UNROLL_DEPTH && marked > 0; depth++)
        if (!mw_mark_short_loops(kernel, &marked, error) || !mw_run_passes(module, unroll_passes, error))
            return false;
    return true;
}

bool mw_module_optimise(LLVMModuleRef module, LLVMValueRef kernel, const char *path, mw_error *error)
{
    if (!mw_module_link_library(module, error) || !mw_force_inlining(module, kernel, path, error) ||
        !mw_run_passes(module, inline_passes, error))
        return false;
    tag_accesses(mw_llvm.GetModuleContext(module), kernel);
    /* The pass that turns a switch into branches has had two names. */
    return mw_run_passes(module, first_passes, error) && unroll_short_loops(module, kernel, error) &&
           mw_run_passes(module, last_passes, error) &&
           (mw_run_passes(module, "function(lowerswitch)", error) ||
            mw_run_passes(module, "function(lower-switch)", error)) &&
           mw_run_passes(module, shape_passes, error);
}
