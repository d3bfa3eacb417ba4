/* The two functions by which the loader takes up a layer. */
#include "measure/capture/opencl/layer.h"

#include <CL/cl_layer.h>
#include <string.h>

cl_icd_dispatch mw_next;

cl_int mw_layer_give(const void *value, size_t bytes, size_t room, void *out, size_t *out_bytes)
{
    if (out && room < bytes)
        return CL_INVALID_VALUE;
    if (out && bytes)
        memcpy(out, value, bytes);
    if (out_bytes)
        *out_bytes = bytes;
    return CL_SUCCESS;
}

MW_EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION
               ? mw_layer_give(&version, sizeof version, param_value_size, param_value, param_value_size_ret)
               : CL_INVALID_VALUE;
}

MW_EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch hooks;
    /* It has one `mw_next`, so it cannot serve a second loader in the same process. */
    if (mw_next.clFinish || !mw_agent_is_watched())
        return CL_INVALID_OPERATION;
    const cl_uint known = sizeof hooks / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&mw_next, target_dispatch, *num_entries_ret * sizeof(void *));
    hooks = mw_next;
    mw_layer_hook_programs(&hooks);
    mw_layer_hook_kernels(&hooks);
    mw_layer_hook_memory(&hooks);
    mw_layer_hook_placement(&hooks);
    mw_layer_hook_copies(&hooks);
    mw_layer_hook_queues(&hooks);
    mw_layer_hook_events(&hooks);
    mw_layer_hook_launches(&hooks);
    *layer_dispatch_ret = &hooks;
    return CL_SUCCESS;
}
