/* Gets a kernel ready to have every call inlined. */
#include "trace/kernel/opencl/map.h"
#include "trace/kernel/opencl/module.h"

#include <stdio.h>
#include <string.h>

enum { MAX_CALL_DEPTH = 200, MAX_INLINED_INSTRUCTIONS = 400000, IN_PROGRESS = 0 };

typedef struct {
    mw_id_map sizes; /* of each function, once inlined */
    const char *path;
    mw_error *error;
} survey;

static bool refuse_call(const survey *s, LLVMValueRef call, const char *cause)
{
    unsigned length = 0;
    const char *file = mw_llvm.GetDebugLocFilename(call, &length);
    char path[1024];
    snprintf(path, sizeof path, "%.*s", (int)length, length ? file : "");
    return mw_fail_at(s->error, length ? path : s->path, mw_llvm.GetDebugLocLine(call), "the call to %s %s",
                      mw_value_name(mw_callee(call)), cause);
}

/* Calls that double at each level would otherwise keep LLVM busy for ever. */
static bool measure(survey *s, LLVMValueRef function, unsigned depth)
{
    uint32_t size = 0;
    if (!mw_number_put(&s->sizes, function, IN_PROGRESS, s->error))
        return false;
    FOR_EACH_INSTRUCTION (instruction, function) {
        LLVMValueRef callee = mw_callee(instruction);
        size++;
        if (!callee || mw_llvm.IsDeclaration(callee))
            continue;
        const uint32_t known = mw_number_of(&s->sizes, callee);
        if (known == IN_PROGRESS)
            return refuse_call(s, instruction, "is recursive, which OpenCL does not allow");
        if (depth == MAX_CALL_DEPTH)
            return refuse_call(s, instruction, "is nested too deeply to trace");
        if (known == IR_NONE && !measure(s, callee, depth + 1))
            return false;
        size += mw_number_of(&s->sizes, callee);
        if (size > MAX_INLINED_INSTRUCTIONS)
            return refuse_call(s, instruction, "makes the kernel too large to trace");
    }
    return mw_number_put(&s->sizes, function, size, s->error);
}

bool mw_check_calls(LLVMValueRef kernel, const char *path, mw_error *error)
{
    survey s = {.path = path, .error = error};
    const bool ok = measure(&s, kernel, 0);
    mw_id_map_free(&s.sizes);
    return ok;
}

static unsigned attribute_kind(const char *name)
{
    return mw_llvm.GetEnumAttributeKindForName(name, strlen(name));
}

bool mw_force_inlining(LLVMModuleRef module, LLVMValueRef kernel, const char *path, mw_error *error)
{
    const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    LLVMAttributeRef always =
        mw_llvm.CreateEnumAttribute(mw_llvm.GetModuleContext(module), attribute_kind("alwaysinline"), 0);
    FOR_EACH_FUNCTION (function, module) {
        if (mw_llvm.IsDeclaration(function))
            continue;
        mw_llvm.RemoveEnumAttributeAtIndex(function, whole, attribute_kind("optnone"));
        mw_llvm.RemoveEnumAttributeAtIndex(function, whole, attribute_kind("noinline"));
        if (function != kernel) {
            mw_llvm.SetLinkage(function, LLVMInternalLinkage);
            mw_llvm.AddAttributeAtIndex(function, whole, always);
        }
    }
    return mw_check_calls(kernel, path, error);
}
