/* Reports a launch before the driver queues it, and waits for it afterwards. */
#include "measure/capture/cuda/injection.h"

#include <math.h>

enum { RELAXED_CAPTURE = 2, STACK_LIMIT = 0, CLUSTER_SIZE = 4 };
enum { FUNCTION_LOCAL_BYTES = 3, FUNCTION_CLUSTER_X = 11 }; /* y and z follow */
enum { PLAIN, COOPERATIVE };

typedef struct {
    unsigned grid[3], block[3], shared_bytes;
} geometry;

typedef struct {
    /* As the program gave them. */
    cu_handle handle, graph, stream;
    geometry shape;
    void **values, **extra;
    bool has_clusters;

    cu_handle context;
    mw_injected_device *device;
    mw_injected_kernel kernel;
    bool is_in_turn, is_timed;
    bool is_pushed; /* the stream's context is not the thread's */
    int capture_mode;
} launch;

static _Thread_local launch current;

/* In the relaxed mode the agent's waits do not break a capture that is under way in another stream. */
static void enter(launch *l)
{
    cu_handle own = NULL;
    l->capture_mode = RELAXED_CAPTURE;
    mw_driver.ThreadExchangeStreamCaptureMode(&l->capture_mode);
    mw_driver.CtxGetCurrent(&own);
    l->is_pushed = own != l->context && mw_driver.CtxPushCurrent_v2(l->context) == CU_OK;
}

static void leave(launch *l)
{
    if (l->is_pushed)
        mw_driver.CtxPopCurrent_v2(&(cu_handle){NULL});
    mw_driver.ThreadExchangeStreamCaptureMode(&l->capture_mode);
}

static bool read_memory(void *context, const mw_place *start, size_t bytes, void *out, mw_error *error)
{
    return mw_injected_read(((const launch *)context)->stream, start, bytes, out, error);
}

static bool find_variable(void *context, const char *name, mw_place *variable, mw_error *error)
{
    return mw_injected_find_variable(((const launch *)context)->kernel.module, name, variable, error);
}

static void put_code(void *context, mw_message *answer)
{
    const launch *l = context;
    mw_injected_code_put(l->kernel.code, l->device->architecture, answer);
}

static int attribute_of(cu_handle function, int attribute)
{
    int value = 0;
    mw_driver.FuncGetAttribute(&value, attribute, function);
    return value;
}

/* Does now what the driver would do during a first launch, where it would wait for the device or be timed. */
static void warm_up(launch *l)
{
    if (l->graph) {
        mw_driver.GraphUpload(l->graph, l->stream);
        return;
    }
    l->kernel = mw_injected_kernel_of(l->handle);
    if (mw_driver.FuncLoad)
        mw_driver.FuncLoad(l->kernel.function);
    const size_t needed = (size_t)attribute_of(l->kernel.function, FUNCTION_LOCAL_BYTES);
    size_t stack;
    if (needed && mw_driver.CtxGetLimit(&stack, STACK_LIMIT) == CU_OK && stack < needed)
        mw_driver.CtxSetLimit(STACK_LIMIT, needed);
}

static const char *obstacle_of(const launch *l)
{
    if (l->graph)
        return "it is a graph, whose kernels are not seen one by one";
    if (!mw_driver.FuncGetParamInfo)
        return "a driver older than CUDA 12.4 does not tell its arguments";
    bool has_clusters = l->has_clusters;
    for (int axis = 0; axis < 3; axis++)
        has_clusters |= attribute_of(l->kernel.function, FUNCTION_CLUSTER_X + axis) > 1;
    return has_clusters ? "its blocks run in clusters" : NULL;
}

static const char *name_of(const launch *l, const char *symbol)
{
    const char *name;
    if (l->graph)
        return "CUDA graph";
    return mw_driver.FuncGetName && mw_driver.FuncGetName(&name, l->kernel.function) == CU_OK ? name : symbol;
}

static void announce(launch *l, const char *symbol)
{
    static const mw_agent_answers answers = {read_memory, find_variable, put_code};
    mw_wire_launch shape = {.code = mw_injected_code_serial(l->kernel.code),
                            .is_cuda = true,
                            .dimensions = 1,
                            .shared_bytes = l->shape.shared_bytes};
    for (unsigned axis = 0; axis < 3; axis++) {
        shape.local[axis] = l->shape.block[axis];
        shape.global[axis] = shape.local[axis] * l->shape.grid[axis];
        shape.dimensions = shape.global[axis] > 1 ? axis + 1 : shape.dimensions;
    }
    mw_message message = {0};
    mw_message_put(&message, &shape, sizeof shape);
    mw_message_put_text(&message, name_of(l, symbol));
    mw_message_put_text(&message, obstacle_of(l));
    mw_message_put_text(&message, l->device->name);
    if (!l->graph && mw_driver.FuncGetParamInfo)
        mw_injected_put_args(&message, l->kernel.function, l->values, l->extra);
    mw_agent_announce(&message, &answers, l);
}

static bool is_empty(geometry shape)
{
    return !(shape.grid[0] && shape.grid[1] && shape.grid[2] && shape.block[0] && shape.block[1] &&
             shape.block[2]);
}

static void begin(const mw_driver_call *call, launch given)
{
    launch *l = &current;
    *l = given;
    l->stream = mw_injected_stream(call, l->stream);
    if (!(l->handle || l->graph) || is_empty(l->shape) || !mw_agent_is_watched() ||
        mw_injected_is_capturing(l->stream) || mw_driver.StreamGetCtx(l->stream, &l->context) != CU_OK)
        return;
    enter(l);
    /* Not in turn yet, since the stream may be waiting for another thread's launch. */
    l->is_in_turn = mw_driver.StreamSynchronize(l->stream) == CU_OK;
    if (l->is_in_turn) {
        mw_agent_take_turn();
        l->device = mw_injected_device_of(l->context);
    }
    if (l->device) {
        warm_up(l);
        announce(l, call->symbol);
        l->is_timed = mw_injected_start_timer(l->device, l->stream);
    }
    leave(l);
}

static void launched(const mw_driver_call *call)
{
    launch *l = &current;
    if (!l->is_in_turn)
        return;
    l->is_in_turn = false;
    enter(l);
    const double seconds = l->is_timed ? mw_injected_stop_timer(l->device, l->stream) : NAN;
    leave(l);
    mw_agent_end_turn(call->has_succeeded, seconds);
}

static void will_launch(const mw_driver_call *call)
{
    const struct {
        cu_handle handle;
        geometry shape;
        cu_handle stream;
        void **values, **extra; /* a cooperative launch has no `extra` */
    } *p = call->parameters;
    begin(call, (launch){.handle = p->handle,
                         .stream = p->stream,
                         .shape = p->shape,
                         .values = p->values,
                         .extra = call->detail == COOPERATIVE ? NULL : p->extra});
}

typedef struct {
    int name, padding;
    unsigned value[16];
} launch_attribute;

static void will_launch_with_attributes(const mw_driver_call *call)
{
    const struct {
        const struct {
            geometry shape;
            cu_handle stream;
            const launch_attribute *attributes;
            unsigned count;
        } * config;
        cu_handle handle;
        void **values, **extra;
    } *p = call->parameters;
    if (!p->config)
        return;
    launch l = {.handle = p->handle,
                .stream = p->config->stream,
                .shape = p->config->shape,
                .values = p->values,
                .extra = p->extra};
    for (unsigned k = 0; p->config->attributes && k < p->config->count; k++) {
        const launch_attribute *a = &p->config->attributes[k];
        l.has_clusters |= a->name == CLUSTER_SIZE && a->value[0] * a->value[1] * a->value[2] > 1;
    }
    begin(call, l);
}

static void will_launch_graph(const mw_driver_call *call)
{
    const struct {
        cu_handle graph, stream;
    } *p = call->parameters;
    begin(call, (launch){.graph = p->graph, .stream = p->stream, .shape = {{1, 1, 1}, {1, 1, 1}, 0}});
}

const mw_driver_hook mw_launch_hooks[] = {
    {307, 442, will_launch, launched, PLAIN},             /* cuLaunchKernel */
    {477, 478, will_launch, launched, COOPERATIVE},       /* cuLaunchCooperativeKernel */
    {652, 653, will_launch_with_attributes, launched, 0}, /* cuLaunchKernelEx */
    {514, 515, will_launch_graph, launched, 0},           /* cuGraphLaunch */
    {0}};
