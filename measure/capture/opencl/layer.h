/* What the files of the OpenCL agent share. It is a layer: the loader passes the program's calls through it.
 */
#ifndef MEMWALL_MEASURE_CAPTURE_OPENCL_LAYER_H
#define MEMWALL_MEASURE_CAPTURE_OPENCL_LAYER_H

#include "measure/capture/agent/agent.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

/* The next layer, or the driver. */
extern cl_icd_dispatch mw_next;

/* Each puts its file's functions into the table that the loader calls. */
void mw_layer_hook_programs(cl_icd_dispatch *hooks);
void mw_layer_hook_kernels(cl_icd_dispatch *hooks);
void mw_layer_hook_memory(cl_icd_dispatch *hooks);
void mw_layer_hook_placement(cl_icd_dispatch *hooks);
void mw_layer_hook_copies(cl_icd_dispatch *hooks);
void mw_layer_hook_queues(cl_icd_dispatch *hooks);
void mw_layer_hook_events(cl_icd_dispatch *hooks);
void mw_layer_hook_launches(cl_icd_dispatch *hooks);

/* Answers a clGet*Info call. */
cl_int mw_layer_give(const void *value, size_t bytes, size_t room, void *out, size_t *out_bytes);

/* One build of a program. Kernels outlive their programs, so it is never freed. */
typedef struct {
    uint64_t serial;
    char *source; /* or NULL */
    char *options, *directory;
    bool has_added_option;
} mw_layer_build;

/* NULL if it was never built. */
const mw_layer_build *mw_layer_build_of(cl_program program);

/* The source, with each header that it includes by one of these names written in its place. */
char *mw_layer_inline_headers(const char *source, char *const *headers, const char *const *names,
                              size_t count);

typedef struct {
    char name[256], type_name[256];
    cl_kernel_arg_address_qualifier space; /* 0 if the driver does not say */
    const char *unsupported;               /* such as "an image" */
    bool is_svm;
    size_t bytes;
    void *value; /* NULL for local memory, or a null buffer */
} mw_layer_arg;

typedef struct {
    const mw_layer_build *build; /* or NULL */
    char *name;
    bool follows_pointers; /* to shared virtual memory that is no argument */
    cl_uint arg_count;
    mw_layer_arg args[];
} mw_layer_kernel;

const mw_layer_kernel *mw_layer_kernel_of(cl_kernel kernel);

/* Notes a new buffer, which may be NULL, and returns it. */
cl_mem mw_layer_created(cl_mem memory, bool is_filled);
mw_placement mw_layer_placement_of(cl_mem memory, cl_mem_flags flags);

/* False unless it is a buffer. Only a handle that `is_surely_memory` is shown to the driver. */
bool mw_layer_find_buffer(cl_mem memory, bool is_surely_memory, mw_place *place);
bool mw_layer_find_svm(const void *address, mw_place *place);
bool mw_layer_read(cl_command_queue queue, const mw_place *start, size_t bytes, void *out, mw_error *error);

/* Waits for all that a command with this list would wait for. Returns why it could not, or NULL. */
const char *mw_layer_await(cl_command_queue queue, cl_uint count, const cl_event *events);

/* The parameters that end every clEnqueue function. */
#define MW_EVENT_PARAMETERS cl_uint wait_count, const cl_event *waits, cl_event *event
#define MW_EVENTS wait_count, waits, event

#endif
