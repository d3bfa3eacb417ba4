/* Turns profiling on in every queue, and hides that from a program that did not ask for it. */
#include "measure/capture/opencl/layer.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PROPERTIES = 32 };

/* The list that the program gave, with its closing 0. */
typedef struct {
    cl_queue_properties words[MAX_PROPERTIES];
    size_t count;
} property_list;

static mw_id_map changed_queues;

/* `asked` is NULL if the queue is just as the program asked. */
static cl_command_queue note(cl_command_queue queue, const property_list *asked)
{
    property_list *record = queue && asked ? malloc(sizeof *record) : NULL;
    if (record)
        *record = *asked;
    free(mw_agent_replace(&changed_queues, queue, record));
    return queue;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties flags, cl_int *status)
{
    return note(mw_next.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status),
                flags & CL_QUEUE_PROFILING_ENABLE ? NULL : &(property_list){0});
}

/* False if there is no need, or no room. */
static bool add_profiling(const cl_queue_properties *given, property_list *asked, property_list *changed)
{
    size_t count = 0;
    for (; given && given[count]; count += 2)
        if (count + 5 > MAX_PROPERTIES)
            return false;
    *asked = (property_list){.count = given ? count + 1 : 0};
    if (given)
        memcpy(asked->words, given, count * sizeof *given);
    *changed = *asked;
    size_t at = 0;
    while (at < count && changed->words[at] != CL_QUEUE_PROPERTIES)
        at += 2;
    changed->words[at] = CL_QUEUE_PROPERTIES;
    changed->words[at + 1] |= CL_QUEUE_PROFILING_ENABLE;
    return !(asked->words[at + 1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

static cl_command_queue create_with_properties(cl_context context, cl_device_id device,
                                               const cl_queue_properties *given, cl_int *status)
{
    property_list asked, changed;
    const bool is_changed = add_profiling(given, &asked, &changed);
    return note(mw_next.clCreateCommandQueueWithProperties(context, device,
                                                           is_changed ? changed.words : given, status),
                is_changed ? &asked : NULL);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room, void *out,
                             size_t *bytes)
{
    const property_list *asked = mw_agent_find(&changed_queues, queue);
    if (asked && name == CL_QUEUE_PROPERTIES_ARRAY)
        return mw_layer_give(asked->words, asked->count * sizeof *asked->words, room, out, bytes);
    const cl_int status = mw_next.clGetCommandQueueInfo(queue, name, room, out, bytes);
    if (asked && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && out)
        *(cl_command_queue_properties *)out &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t room, void *out,
                                 size_t *bytes)
{
    cl_command_queue queue = NULL;
    mw_next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
    return mw_agent_find(&changed_queues, queue)
               ? CL_PROFILING_INFO_NOT_AVAILABLE
               : mw_next.clGetEventProfilingInfo(event, name, room, out, bytes);
}

void mw_layer_hook_queues(cl_icd_dispatch *hooks)
{
    hooks->clCreateCommandQueue = create_queue;
    hooks->clCreateCommandQueueWithProperties = create_with_properties;
    hooks->clGetCommandQueueInfo = get_queue_info;
    hooks->clGetEventProfilingInfo = get_profiling_info;
}
