/* Waits for what a launch depends on, unless that could be for ever. */
#include "measure/capture/opencl/layer.h"

#include "base/clock.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A launch can depend on a user event through any chain of commands. So while one is unfinished, a wait that
 * takes longer than this is taken to be for it. */
static const double patience_seconds = 0.5;

static atomic_long unfinished_user_events;
static _Atomic(cl_command_queue)
    stuck_queue; /* patience ran out there, and no user event has finished since */
static _Thread_local bool is_in_callback;

static cl_event create_user_event(cl_context context, cl_int *status)
{
    cl_event event = mw_next.clCreateUserEvent(context, status);
    unfinished_user_events += event != NULL;
    return event;
}

static cl_int finish_user_event(cl_event event, cl_int outcome)
{
    const cl_int status = mw_next.clSetUserEventStatus(event, outcome);
    unfinished_user_events -= status == CL_SUCCESS;
    stuck_queue = NULL;
    return status;
}

typedef struct {
    void (*function)(cl_event, cl_int, void *);
    void *context;
} event_callback;

static void call_back(cl_event event, cl_int state, void *record)
{
    const event_callback callback = *(event_callback *)record;
    free(record);
    const bool was_in_callback = is_in_callback;
    is_in_callback = true;
    callback.function(event, state, callback.context);
    is_in_callback = was_in_callback;
}

static cl_int set_callback(cl_event event, cl_int state, void (*function)(cl_event, cl_int, void *),
                           void *context)
{
    event_callback *record = function ? malloc(sizeof *record) : NULL;
    if (!record)
        return mw_next.clSetEventCallback(event, state, function, context);
    *record = (event_callback){function, context};
    const cl_int status = mw_next.clSetEventCallback(event, state, call_back, record);
    if (status != CL_SUCCESS)
        free(record);
    return status;
}

static bool is_pending(cl_event event)
{
    cl_int state = CL_COMPLETE;
    mw_next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE;
}

static bool wait_for(cl_command_queue queue, cl_event marker)
{
    const double deadline = mw_clock_seconds() + (stuck_queue == queue ? 0 : patience_seconds);
    mw_next.clFlush(queue);
    while (unfinished_user_events > 0 && is_pending(marker)) {
        if (mw_clock_seconds() > deadline) {
            stuck_queue = queue;
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
    mw_next.clWaitForEvents(1, &marker);
    return true;
}

/* The program may mean to do this only after it has queued the launch. */
static void flush_queue_of(cl_event event)
{
    cl_command_queue queue = NULL;
    mw_next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
    if (queue && is_pending(event))
        mw_next.clFlush(queue);
}

const char *mw_layer_await(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    if (is_in_callback)
        return "it was launched from an event's callback, where nothing may wait";
    cl_event marker;
    if (mw_next.clEnqueueMarkerWithWaitList(queue, count, events, &marker) != CL_SUCCESS)
        return "the driver refused its queue or its events";
    for (cl_uint k = 0; k < count; k++)
        flush_queue_of(events[k]);
    const bool is_ready = wait_for(queue, marker);
    mw_next.clReleaseEvent(marker);
    return is_ready ? NULL : "it waits for a user event, which the program sets later";
}

void mw_layer_hook_events(cl_icd_dispatch *hooks)
{
    hooks->clCreateUserEvent = create_user_event;
    hooks->clSetUserEventStatus = finish_user_event;
    hooks->clSetEventCallback = set_callback;
}
