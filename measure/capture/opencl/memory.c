/* Keeps track of buffers and of shared virtual memory, and reads them. */
#include "measure/capture/opencl/layer.h"

#include "base/alloc.h"

#include <stdlib.h>

static mw_id_map buffers;
static mw_place *svm_blocks;
static size_t svm_count, svm_capacity;

#define GET(memory, name, field) \
    (mw_next.clGetMemObjectInfo(memory, name, sizeof(field), &(field), NULL) == CL_SUCCESS)

static bool describe(cl_mem memory, mw_place *place)
{
    cl_mem_object_type type;
    cl_mem_flags flags;
    void *parent;
    size_t bytes, offset;
    if (!GET(memory, CL_MEM_TYPE, type) || type != CL_MEM_OBJECT_BUFFER ||
        !GET(memory, CL_MEM_FLAGS, flags) || !GET(memory, CL_MEM_SIZE, bytes) ||
        !GET(memory, CL_MEM_OFFSET, offset) || !GET(memory, CL_MEM_ASSOCIATED_MEMOBJECT, parent))
        return false;
    if (parent) {
        const bool is_known = mw_layer_find_buffer(parent, true, place);
        place->offset = offset;
        return is_known;
    }
    *place =
        (mw_place){(uintptr_t)memory, mw_agent_next_serial(), bytes, 0, mw_layer_placement_of(memory, flags)};
    return true;
}

static void forget_buffer(cl_mem memory, void *unused)
{
    (void)unused;
    free(mw_agent_replace(&buffers, memory, NULL));
}

static bool note_buffer(cl_mem memory, mw_place *place)
{
    mw_place *record = describe(memory, place) ? malloc(sizeof *record) : NULL;
    if (!record)
        return false;
    *record = *place;
    free(mw_agent_replace(&buffers, memory, record));
    mw_next.clSetMemObjectDestructorCallback(memory, forget_buffer, NULL);
    return true;
}

/* Extensions make buffers without passing through a layer, so those are noted when first used. */
bool mw_layer_find_buffer(cl_mem memory, bool is_surely_memory, mw_place *place)
{
    const mw_place *record = mw_agent_find(&buffers, memory);
    if (record)
        *place = *record;
    return record || (memory && is_surely_memory && note_buffer(memory, place));
}

cl_mem mw_layer_created(cl_mem memory, bool is_filled)
{
    mw_place place = {0};
    if (memory && note_buffer(memory, &place) && is_filled)
        mw_agent_copied(place, place.bytes, MW_COPY_UPLOADS);
    return memory;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *status)
{
    return mw_layer_created(mw_next.clCreateBuffer(context, flags, bytes, host, status), host);
}

static cl_mem create_with_properties(cl_context context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, size_t bytes, void *host, cl_int *status)
{
    return mw_layer_created(
        mw_next.clCreateBufferWithProperties(context, properties, flags, bytes, host, status), host);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *status)
{
    return mw_layer_created(mw_next.clCreateSubBuffer(parent, flags, type, region, status), false);
}

/* The caller holds the lock. */
static mw_place *svm_block_at(const void *address)
{
    for (size_t k = svm_count; k-- > 0;)
        if ((uintptr_t)address - svm_blocks[k].handle < svm_blocks[k].bytes)
            return &svm_blocks[k];
    return NULL;
}

bool mw_layer_find_svm(const void *address, mw_place *place)
{
    mw_agent_lock();
    const mw_place *block = svm_block_at(address);
    if (block) {
        *place = *block;
        place->offset = (uintptr_t)address - block->handle;
    }
    mw_agent_unlock();
    return block;
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment)
{
    mw_error ignored;
    void *address = mw_next.clSVMAlloc(context, flags, bytes, alignment);
    mw_agent_lock();
    if (address && mw_grow(svm_blocks, svm_capacity, svm_count, &ignored))
        svm_blocks[svm_count++] =
            (mw_place){(uintptr_t)address, mw_agent_next_serial(), bytes, 0,
                       flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? MW_IN_SVM_FINE : MW_IN_SVM_COARSE};
    mw_agent_unlock();
    return address;
}

static void forget_svm(const void *address)
{
    mw_agent_lock();
    mw_place *block = svm_block_at(address);
    if (block)
        *block = svm_blocks[--svm_count];
    mw_agent_unlock();
}

static void free_svm(cl_context context, void *address)
{
    forget_svm(address);
    mw_next.clSVMFree(context, address);
}

/* A callback frees them itself, if at all. */
static cl_int enqueue_free_svm(cl_command_queue queue, cl_uint count, void **addresses,
                               void (*callback)(cl_command_queue, cl_uint, void **, void *), void *context,
                               MW_EVENT_PARAMETERS)
{
    for (cl_uint k = 0; !callback && addresses && k < count; k++)
        forget_svm(addresses[k]);
    return mw_next.clEnqueueSVMFree(queue, count, addresses, callback, context, MW_EVENTS);
}

/* For a buffer that the host may not read. */
static cl_int read_through_copy(cl_command_queue queue, cl_mem memory, size_t offset, size_t bytes, void *out)
{
    void *context = NULL;
    cl_int status = CL_INVALID_MEM_OBJECT;
    cl_mem copy = GET(memory, CL_MEM_CONTEXT, context)
                      ? mw_next.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status)
                      : NULL;
    if (!copy)
        return status;
    cl_event copied;
    status = mw_next.clEnqueueCopyBuffer(queue, memory, copy, offset, 0, bytes, 0, NULL, &copied);
    if (status == CL_SUCCESS) {
        status = mw_next.clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, bytes, out, 1, &copied, NULL);
        mw_next.clReleaseEvent(copied);
    }
    mw_next.clReleaseMemObject(copy);
    return status;
}

bool mw_layer_read(cl_command_queue queue, const mw_place *start, size_t bytes, void *out, mw_error *error)
{
    void *memory = mw_agent_address(start->handle);
    cl_mem_flags flags;
    cl_int status;
    if (start->placement == MW_IN_SVM_COARSE || start->placement == MW_IN_SVM_FINE)
        status = mw_next.clEnqueueSVMMemcpy(queue, CL_TRUE, out, (char *)memory + start->offset, bytes, 0,
                                            NULL, NULL);
    else if (GET(memory, CL_MEM_FLAGS, flags) && flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        status = read_through_copy(queue, memory, start->offset, bytes, out);
    else
        status =
            mw_next.clEnqueueReadBuffer(queue, memory, CL_TRUE, start->offset, bytes, out, 0, NULL, NULL);
    return status == CL_SUCCESS || mw_fail(error, "cannot read the buffer: OpenCL's error %d", status);
}

void mw_layer_hook_memory(cl_icd_dispatch *hooks)
{
    hooks->clCreateBuffer = create_buffer;
    hooks->clCreateBufferWithProperties = create_with_properties;
    hooks->clCreateSubBuffer = create_sub_buffer;
    hooks->clSVMAlloc = allocate_svm;
    hooks->clSVMFree = free_svm;
    hooks->clEnqueueSVMFree = enqueue_free_svm;
}
