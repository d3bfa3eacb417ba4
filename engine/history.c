#include "engine/history.h"

#include "base/params.h"
#include "trace/footprints.h"

#include <string.h>

enum { MOST_KERNELS = 16 };

/* The length of a label without the parameter that counts the launches of one run. It comes last. */
static size_t run_length(const char *label)
{
    mw_param_span param;
    if (mw_find_param(label, "launch", &param) || mw_find_param(label, "kernel", &param))
        return (size_t)(param.name - label);
    return *label ? SIZE_MAX : 0;
}

bool mw_trace_kernel_follows(const mw_trace *trace, size_t kernel)
{
    if (kernel == 0)
        return false;
    const char *label = mw_trace_describe(trace, kernel)->label,
               *before = mw_trace_describe(trace, kernel - 1)->label;
    const size_t length = run_length(label);
    mw_param_span number;
    const bool is_swept = mw_find_param(label, "kernel", &number) &&
                          strspn(number.value, "0123456789") != (size_t)number.value_length;
    return !is_swept && length != SIZE_MAX && length == run_length(before) &&
           strncmp(label, before, length) == 0;
}

bool mw_trace_history(const mw_trace *trace, size_t kernel, mw_footprints *earlier, mw_error *error)
{
    size_t first = kernel;
    while (kernel - first < MOST_KERNELS && mw_trace_kernel_follows(trace, first))
        first--;
    bool ok = true;
    for (; ok && first < kernel; first++) {
        mw_workload *workload = mw_trace_workload(trace, first, error);
        ok = workload && mw_take_footprints(workload, earlier, error);
        mw_workload_close(workload);
    }
    return ok;
}
