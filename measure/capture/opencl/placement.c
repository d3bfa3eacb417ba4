/* Tells which buffers lie in the host's memory. NVIDIA's driver moves a CL_MEM_ALLOC_HOST_PTR buffer to the
 * device when a kernel uses it; only its own call keeps a buffer on the host. */
#include "measure/capture/opencl/layer.h"

#include <string.h>

enum { NV_LOCATION_HOST = 1, MAX_DEVICES = 64 };
typedef cl_mem nv_creator(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);

static const char nv_name[] = "clCreateBufferNV";
static nv_creator *create_nv;
static _Thread_local bool is_making_on_host;

static bool is_nvidias(cl_mem memory)
{
    cl_context context;
    cl_device_id devices[MAX_DEVICES];
    cl_platform_id platform;
    return mw_next.clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ==
               CL_SUCCESS &&
           mw_next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL) ==
               CL_SUCCESS &&
           mw_next.clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ==
               CL_SUCCESS &&
           mw_next.clGetExtensionFunctionAddressForPlatform(platform, nv_name);
}

mw_placement mw_layer_placement_of(cl_mem memory, cl_mem_flags flags)
{
    return is_making_on_host || (flags & CL_MEM_ALLOC_HOST_PTR && !is_nvidias(memory)) ? MW_IN_HOST
                                                                                       : MW_IN_DEVICE;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags, size_t bytes,
                            void *host, cl_int *status)
{
    is_making_on_host = nv_flags & NV_LOCATION_HOST;
    cl_mem memory = mw_layer_created(create_nv(context, flags, nv_flags, bytes, host, status), host);
    is_making_on_host = false;
    return memory;
}

static void *find_extension(cl_platform_id platform, const char *name)
{
    void *address = mw_next.clGetExtensionFunctionAddressForPlatform(platform, name);
    if (address && strcmp(name, nv_name) == 0) {
        memcpy((void *)&create_nv, &address, sizeof address);
        memcpy(&address, &(nv_creator *){create_buffer}, sizeof address);
    }
    return address;
}

void mw_layer_hook_placement(cl_icd_dispatch *hooks)
{
    hooks->clGetExtensionFunctionAddressForPlatform = find_extension;
}
