/* Building programs, once for each source and set of options. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void forget(mw_kept_program *kept)
{
    if (kept->program)
        mw_cl.ReleaseProgram(kept->program);
    free(kept->source);
    free(kept->options);
    *kept = (mw_kept_program){0};
}

void mw_programs_release(mw_cl_device *device)
{
    for (size_t k = 0; k < MW_KEPT_PROGRAMS; k++)
        forget(&device->programs[k]);
}

static bool fail_with_log(const mw_cl_device *device, cl_program program, cl_int status, mw_error *error)
{
    size_t bytes = 0;
    mw_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = mw_alloc(bytes + 1, 1, error);
    if (!log)
        return false;
    mw_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    for (size_t end = strlen(log); end > 0 && isspace((unsigned char)log[end - 1]); end--)
        log[end - 1] = '\0';
    if (*log)
        mw_error_set(error, false, "the kernel does not compile for %s:\n%s", device->base.info.name, log);
    else
        mw_cl_ok(status, "compile the kernel", error);
    free(log);
    return false;
}

static bool build(mw_cl_device *device, const char *source, const char *options, mw_kept_program *kept,
                  mw_error *error)
{
    kept->source = mw_format(error, "%s", source);
    kept->options = mw_format(error, "%s", options);
    if (!kept->source || !kept->options)
        return false;
    cl_int status;
    kept->program = mw_cl.CreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!mw_cl_ok(status, "load the kernel", error))
        return false;
    status = mw_cl.BuildProgram(kept->program, 1, &device->id, options, NULL, NULL);
    return status == CL_SUCCESS || fail_with_log(device, kept->program, status, error);
}

cl_program mw_program_build(mw_cl_device *device, const char *source, const char *options, mw_error *error)
{
    for (size_t k = 0; k < MW_KEPT_PROGRAMS; k++) {
        const mw_kept_program *kept = &device->programs[k];
        if (kept->program && strcmp(kept->options, options) == 0 && strcmp(kept->source, source) == 0)
            return kept->program;
    }
    /* Replaces the oldest. A kernel that is still in use holds on to its own program. */
    mw_kept_program *kept = &device->programs[device->programs_built++ % MW_KEPT_PROGRAMS];
    forget(kept);
    if (!build(device, source, options, kept, error))
        forget(kept);
    return kept->program;
}

/* The driver compiles a nameless string; a #line directive makes its messages name the user's file. */
static char *named_source(const mw_launch *launch, const char *appendix, mw_error *error)
{
    char *quoted = mw_alloc(strlen(launch->kernel_path) + 1, 2, error);
    if (!quoted)
        return NULL;
    char *out = quoted;
    for (const char *in = launch->kernel_path; *in; in++) {
        if (*in == '"' || *in == '\\')
            *out++ = '\\';
        *out++ = (char)(iscntrl((unsigned char)*in) ? ' ' : *in);
    }
    char *source = mw_format(error, "#line 1 \"%s\"\n%s\n%s", quoted, launch->source, appendix);
    free(quoted);
    return source;
}

/* Drivers disagree on how to quote a path in options, so an awkward folder is named by an open descriptor,
 * which the caller closes. The process's number defeats drivers' caches, which can miss a changed header. */
static char *build_options(const mw_launch *launch, const char *more, int *descriptor, mw_error *error)
{
    const char *directory = launch->include_directory;
    if (!directory || !strstr(launch->source, "include"))
        return mw_format(error, "-cl-kernel-arg-info %s%s", more, launch->options);
    char alias[64];
    if (strpbrk(directory, " \t\n\"'\\"))
        *descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    snprintf(alias, sizeof alias, "/proc/%d/fd/%d", getpid(), *descriptor);
    return mw_format(error, "-cl-kernel-arg-info -DMW_PROCESS=%d -I %s %s%s", getpid(),
                     *descriptor < 0 ? directory : alias, more, launch->options);
}

static cl_program build_launch(mw_cl_device *device, const mw_launch *launch, const char *appendix,
                               const char *more_options, mw_error *error)
{
    int descriptor = -1;
    char *source = named_source(launch, appendix, error);
    char *options = build_options(launch, more_options, &descriptor, error);
    cl_program program = source && options ? mw_program_build(device, source, options, error) : NULL;
    if (descriptor >= 0)
        close(descriptor);
    free(source);
    free(options);
    return program;
}

cl_program mw_program_of_launch(mw_cl_device *device, const mw_launch *launch, const char *appendix,
                                mw_error *error)
{
    return build_launch(device, launch, appendix, "", error);
}

/* NVIDIA's binaries are PTX. This is a second build, so that the one that is timed has the user's options
 * alone. */
bool mw_cl_driver_ptx(mw_context *context, const mw_launch *launch, char **ptx, mw_error *error)
{
    if (strcmp(context->info.platform, MW_NVIDIA_PLATFORM) != 0)
        return true;
    cl_program program = build_launch((mw_cl_device *)context, launch, "", "-nv-line-info ", error);
    if (!program)
        return false;
    size_t bytes = 0;
    mw_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    char *text = mw_alloc(bytes + 1, 1, error);
    const bool ok =
        text && mw_cl_ok(mw_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof text, (void *)&text, NULL),
                         "read the driver's PTX", error);
    if (ok && strstr(text, ".entry"))
        *ptx = text;
    else
        free(text);
    return ok;
}

cl_kernel mw_kernel_named(cl_program program, const char *name, mw_error *error)
{
    cl_int status;
    cl_kernel kernel = mw_cl.CreateKernel(program, name, &status);
    return mw_cl_ok(status, "create the kernel", error) ? kernel : NULL;
}

/* Separated by semicolons. */
static char *kernel_names(cl_program program, mw_error *error)
{
    size_t bytes = 0;
    mw_cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    char *names = mw_alloc(bytes + 1, 1, error);
    if (names && bytes > 0)
        mw_cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL);
    return names;
}

static cl_kernel find_entry(cl_program program, const mw_launch *launch, const char *names, mw_error *error)
{
    if (!*names)
        return mw_fail_null(error, "%s has no kernel", launch->kernel_path);
    if (!launch->entry && strchr(names, ';')) {
        mw_error_set(error, false, "%s has several kernels (%s); choose one with 'entry'",
                     launch->kernel_path, names);
        return NULL;
    }
    cl_kernel kernel = mw_kernel_named(program, launch->entry ? launch->entry : names, error);
    if (!kernel && launch->entry)
        mw_error_set(error, false, "%s has no kernel '%s'; it has %s", launch->kernel_path, launch->entry,
                     names);
    return kernel;
}

cl_kernel mw_kernel_of_launch(mw_cl_device *device, const mw_launch *launch, mw_error *error)
{
    cl_program program = mw_program_of_launch(device, launch, "", error);
    char *names = program ? kernel_names(program, error) : NULL;
    cl_kernel kernel = names ? find_entry(program, launch, names, error) : NULL;
    if (!kernel)
        mw_error_locate(error, launch->case_path, program ? launch->entry_line : 0);
    free(names);
    return kernel;
}
