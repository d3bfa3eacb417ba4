/* Notes the source and the options of each build, and has the driver keep the names of arguments. */
#include "measure/capture/opencl/layer.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void (*build_callback)(cl_program, void *);

static mw_id_map builds;

const mw_layer_build *mw_layer_build_of(cl_program program)
{
    return mw_agent_find(&builds, program);
}

/* NULL for a binary or for SPIR-V. */
static char *source_of(cl_program program)
{
    size_t bytes = 0;
    if (mw_next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &bytes) != CL_SUCCESS || bytes < 2)
        return NULL;
    char *source = calloc(bytes + 1, 1);
    if (source && mw_next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, bytes, source, NULL) == CL_SUCCESS)
        return source;
    free(source);
    return NULL;
}

/* Takes the source. */
static void note(cl_program program, char *source, const char *options, const char *directory,
                 bool has_added_option)
{
    mw_layer_build *build = malloc(sizeof *build);
    if (build)
        *build = (mw_layer_build){mw_agent_next_serial(), source, strdup(options ? options : ""),
                                  directory ? strdup(directory) : getcwd(NULL, 0), has_added_option};
    else
        free(source);
    mw_agent_replace(&builds, program, build);
}

/* Returns the options to build with, or NULL to leave them. The build's callback may already make kernels, so
 * this comes first. */
static char *prepare(cl_program program, char *source, const char *options)
{
    mw_error ignored;
    char *extended = source ? mw_format(&ignored, "%s -cl-kernel-arg-info", options ? options : "") : NULL;
    note(program, source, options, NULL, extended);
    return extended;
}

static cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                            const char *options, build_callback callback, void *context)
{
    char *extended = prepare(program, source_of(program), options);
    const cl_int status = mw_next.clBuildProgram(program, device_count, devices,
                                                 extended ? extended : options, callback, context);
    free(extended);
    return status;
}

static char *source_with_headers(cl_program program, cl_uint count, const cl_program *headers,
                                 const char **names)
{
    char *source = source_of(program);
    if (!source || !count || !headers || !names)
        return source;
    char **texts = calloc(count, sizeof *texts);
    for (cl_uint k = 0; texts && k < count; k++)
        texts[k] = source_of(headers[k]);
    char *whole = texts ? mw_layer_inline_headers(source, texts, names, count) : NULL;
    for (cl_uint k = 0; texts && k < count; k++)
        free(texts[k]);
    free(texts);
    free(source);
    return whole;
}

static cl_int compile_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **names, build_callback callback, void *context)
{
    char *extended = prepare(program, source_with_headers(program, header_count, headers, names), options);
    const cl_int status =
        mw_next.clCompileProgram(program, device_count, devices, extended ? extended : options, header_count,
                                 headers, names, callback, context);
    free(extended);
    return status;
}

/* Frees `start`. */
static char *append(char *start, const char *joint, const char *more)
{
    mw_error ignored;
    char *whole = start && more ? mw_format(&ignored, "%s%s%s", start, *start ? joint : "", more) : NULL;
    free(start);
    return whole;
}

/* A linked program counts as its inputs one after another, built with the options of them all. */
static void note_link(cl_program program, cl_uint count, const cl_program *inputs)
{
    char *source = strdup(""), *options = strdup("");
    const char *directory = NULL;
    for (cl_uint k = 0; k < count; k++) {
        const mw_layer_build *input = mw_layer_build_of(inputs[k]);
        source = append(source, "\n", input ? input->source : NULL);
        if (input && input->options && options && strcmp(options, input->options) != 0)
            options = append(options, " ", input->options);
        directory = input ? input->directory : directory;
    }
    note(program, source, options, directory, false);
    free(options);
}

static cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               build_callback callback, void *callback_context, cl_int *status)
{
    cl_program program = mw_next.clLinkProgram(context, device_count, devices, options, input_count, inputs,
                                               callback, callback_context, status);
    if (program)
        note_link(program, input_count, inputs);
    return program;
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                             void *out, size_t *bytes)
{
    const mw_layer_build *build = name == CL_PROGRAM_BUILD_OPTIONS ? mw_layer_build_of(program) : NULL;
    if (!build || !build->has_added_option || !build->options)
        return mw_next.clGetProgramBuildInfo(program, device, name, room, out, bytes);
    const cl_int status = mw_next.clGetProgramBuildInfo(program, device, name, 0, NULL, &(size_t){0});
    return status == CL_SUCCESS ? mw_layer_give(build->options, strlen(build->options) + 1, room, out, bytes)
                                : status;
}

/* A new program may have the handle of one that has gone. */
static cl_program forget(cl_program program)
{
    mw_agent_replace(&builds, program, NULL);
    return program;
}

static cl_program from_source(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                              cl_int *status)
{
    return forget(mw_next.clCreateProgramWithSource(context, count, texts, lengths, status));
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                              cl_int *status)
{
    return forget(
        mw_next.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, status));
}

static cl_program from_built_ins(cl_context context, cl_uint count, const cl_device_id *devices,
                                 const char *names, cl_int *status)
{
    return forget(mw_next.clCreateProgramWithBuiltInKernels(context, count, devices, names, status));
}

void mw_layer_hook_programs(cl_icd_dispatch *hooks)
{
    hooks->clCreateProgramWithSource = from_source;
    hooks->clCreateProgramWithBinary = from_binary;
    hooks->clCreateProgramWithBuiltInKernels = from_built_ins;
    hooks->clBuildProgram = build_program;
    hooks->clCompileProgram = compile_program;
    hooks->clLinkProgram = link_program;
    hooks->clGetProgramBuildInfo = get_build_info;
}
