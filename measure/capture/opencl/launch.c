/* Reports a launch, runs it and times it. */
#include "measure/capture/opencl/layer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    cl_command_queue queue;
    const mw_layer_kernel *kernel;
    const char *why_unready; /* or NULL */
} launch;

static bool read_memory(void *context, const mw_place *start, size_t bytes, void *out, mw_error *error)
{
    const launch *l = context;
    return l->why_unready ? mw_fail(error, "cannot read its buffers: %s", l->why_unready)
                          : mw_layer_read(l->queue, start, bytes, out, error);
}

static void put_code(void *context, mw_message *answer)
{
    const mw_layer_build *build = ((const launch *)context)->kernel->build;
    mw_message_put_text(answer, build->directory);
    mw_message_put_text(answer, build->options);
    mw_message_put_text(answer, NULL);
    mw_message_put_text(answer, NULL);
    if (build->source)
        mw_message_put_text(answer, build->source);
}

typedef struct {
    mw_seen_kind kind;
    bool has_pointer;
    mw_wire_pointer pointer;
    const char *unsupported;
} arg_meaning;

/* Where the driver gives no signature, a value is a buffer if it is the handle of one. */
static arg_meaning interpret(const mw_layer_arg *arg)
{
    arg_meaning meaning = {.kind = MW_SEEN_VALUE, .unsupported = arg->unsupported};
    if (arg->unsupported || arg->space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return meaning;
    if (arg->space == CL_KERNEL_ARG_ADDRESS_LOCAL || (!arg->space && !arg->value))
        return (arg_meaning){.kind = MW_SEEN_LOCAL};
    void *handle = NULL;
    if (arg->value && arg->bytes == sizeof handle)
        memcpy(&handle, arg->value, sizeof handle);
    meaning.has_pointer = arg->is_svm ? mw_layer_find_svm(handle, &meaning.pointer.to)
                                      : mw_layer_find_buffer(handle, arg->space, &meaning.pointer.to);
    if (meaning.has_pointer || arg->space || arg->is_svm)
        meaning.kind = MW_SEEN_BUFFER;
    if (meaning.kind == MW_SEEN_BUFFER && !meaning.has_pointer && (handle || !arg->bytes))
        meaning.unsupported = "memory that no buffer and no clSVMAlloc holds";
    return meaning;
}

static void put_obstacle(mw_message *message, const launch *l)
{
    char text[512] = "";
    for (cl_uint k = 0; k < l->kernel->arg_count && !*text; k++) {
        const mw_layer_arg *arg = &l->kernel->args[k];
        const char *unsupported = interpret(arg).unsupported;
        if (unsupported && *arg->name)
            snprintf(text, sizeof text, "its argument %s is %s", arg->name, unsupported);
        else if (unsupported)
            snprintf(text, sizeof text, "its argument %u is %s", k + 1, unsupported);
    }
    const char *other = l->kernel->follows_pointers ? "it follows pointers that lie in shared virtual memory"
                                                    : l->why_unready;
    mw_message_put_text(message, *text ? text : other);
}

static void put_device(mw_message *message, cl_command_queue queue)
{
    char name[256] = "";
    cl_device_id device;
    if (mw_next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL) ==
        CL_SUCCESS)
        mw_next.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    mw_message_put_text(message, name);
}

static void put_arg(mw_message *message, const mw_layer_arg *arg)
{
    const arg_meaning meaning = interpret(arg);
    mw_message_put(message, &(mw_wire_arg){meaning.kind, arg->bytes}, sizeof(mw_wire_arg));
    mw_message_put_text(message, arg->name);
    mw_message_put_text(message, arg->type_name);
    mw_message_put(message, arg->value, arg->value ? arg->bytes : 0);
    mw_message_put(message, &meaning.pointer, meaning.has_pointer ? sizeof meaning.pointer : 0);
}

static void announce(launch *l, cl_uint dimensions, const size_t *offset, const size_t *global,
                     const size_t *local)
{
    static const mw_agent_answers answers = {read_memory, NULL, put_code};
    mw_wire_launch shape = {.code = l->kernel->build ? l->kernel->build->serial : 0,
                            .dimensions = dimensions};
    for (cl_uint axis = 0; axis < 3; axis++) {
        const bool is_used = axis < dimensions;
        shape.global[axis] = is_used ? global[axis] : 1;
        shape.offset[axis] = is_used && offset ? offset[axis] : 0;
        shape.local[axis] = !local ? 0 : is_used ? local[axis] : 1;
    }
    mw_message message = {0};
    mw_message_put(&message, &shape, sizeof shape);
    mw_message_put_text(&message, l->kernel->name);
    put_obstacle(&message, l);
    put_device(&message, l->queue);
    for (cl_uint k = 0; k < l->kernel->arg_count; k++)
        put_arg(&message, &l->kernel->args[k]);
    mw_agent_announce(&message, &answers, l);
}

static double time_of(cl_event event)
{
    cl_ulong start, end;
    if (mw_next.clWaitForEvents(1, &event) != CL_SUCCESS ||
        mw_next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) !=
            CL_SUCCESS ||
        mw_next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) !=
            CL_SUCCESS)
        return NAN;
    return end < start ? NAN : 1e-9 * (double)(end - start);
}

static bool is_empty(cl_uint dimensions, const size_t *global)
{
    return dimensions < 1 || dimensions > 3 || !global || !global[0] || (dimensions > 1 && !global[1]) ||
           (dimensions > 2 && !global[2]);
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             MW_EVENT_PARAMETERS)
{
    launch l = {queue, mw_layer_kernel_of(kernel), NULL};
    if (!l.kernel || is_empty(dimensions, global) || !mw_agent_is_watched())
        return mw_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, MW_EVENTS);
    l.why_unready = mw_layer_await(queue, wait_count, waits);
    mw_agent_take_turn();
    announce(&l, dimensions, offset, global, local);
    cl_event own = NULL;
    event = event ? event : &own;
    const cl_int status =
        mw_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, MW_EVENTS);
    mw_agent_end_turn(status == CL_SUCCESS, status == CL_SUCCESS && !l.why_unready ? time_of(*event) : NAN);
    if (own)
        mw_next.clReleaseEvent(own);
    return status;
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, MW_EVENT_PARAMETERS)
{
    const size_t one = 1;
    return enqueue_kernel(queue, kernel, 1, NULL, &one, &one, MW_EVENTS);
}

void mw_layer_hook_launches(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueNDRangeKernel = enqueue_kernel;
    hooks->clEnqueueTask = enqueue_task;
}
