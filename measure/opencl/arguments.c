/* Passes a case's arguments to the kernel's parameters, by name. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 256, MAX_VALUE_BYTES = 4096 };

typedef struct {
    cl_uint index;
    char name[NAME_BYTES], type[NAME_BYTES];
    mw_arg_kind kind;
} parameter;

typedef struct {
    cl_ulong bytes;
    unsigned char data[MAX_VALUE_BYTES];
} packed_value;

static bool describe(cl_kernel kernel, cl_uint index, parameter *out, mw_error *error)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_int status =
        mw_cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, NAME_BYTES - 1, out->name, NULL);
    if (status == CL_SUCCESS)
        status =
            mw_cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, NAME_BYTES - 1, out->type, NULL);
    if (status == CL_SUCCESS)
        status = mw_cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                                        NULL);
    out->index = index;
    out->kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? MW_ARG_VALUE
                : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? MW_ARG_LOCAL
                                                       : MW_ARG_BUFFER;
    return mw_cl_ok(status, "read the kernel's parameters", error);
}

static bool pack_plain(const mw_launch *launch, const mw_arg *arg, mw_type type, packed_value *value,
                       mw_error *error)
{
    if (arg->value_count != 1 && arg->value_count != type.components)
        return mw_fail_at(error, launch->case_path, arg->line, "'%s' takes %u value%s, not %zu", arg->name,
                          type.components, type.components == 1 ? "" : "s", arg->value_count);
    for (size_t k = 0; k < type.components; k++)
        if (!mw_arg_store_value(launch, arg, arg->value_count == 1 ? 0 : k, type.scalar,
                                value->data + k * mw_scalar_bytes(type.scalar), error))
            return false;
    value->bytes = mw_type_bytes(type);
    return true;
}

/* A kernel that stores the argument as a `type`. The pragmas refuse values that do not suit it. */
static char *packing_kernel(const mw_arg *arg, const char *type, mw_error *error)
{
    enum { NUMBER_BYTES = 40 };
    char *numbers = mw_alloc(arg->value_count + 1, NUMBER_BYTES, error);
    if (!numbers)
        return NULL;
    char *end = numbers;
    for (const mw_number *number = arg->values; number < arg->values + arg->value_count; number++)
        end += number->is_integer ? snprintf(end, NUMBER_BYTES, "%lld,", (long long)number->integer)
                                  : snprintf(end, NUMBER_BYTES, "%a,", number->real);
    char *text = mw_format(error,
                           "#pragma clang diagnostic error \"-Wexcess-initializers\"\n"
                           "#pragma clang diagnostic error \"-Wmissing-field-initializers\"\n"
                           "#pragma clang diagnostic error \"-Wliteral-conversion\"\n"
                           "#pragma clang diagnostic error \"-Wconstant-conversion\"\n"
                           "#line 1 \"%s\"\n"
                           "kernel void mw_pack(global ulong *mw_out) { %s mw_value = {%s};"
                           " mw_out[0] = sizeof mw_value;"
                           " for (uint mw_k = 0; mw_k < sizeof mw_value && mw_k < %d; mw_k++)"
                           " ((global uchar *)(mw_out + 1))[mw_k] = ((private uchar *)&mw_value)[mw_k]; }\n",
                           arg->name, type, numbers, MAX_VALUE_BYTES);
    free(numbers);
    return text;
}

static bool run_packing_kernel(mw_cl_device *device, cl_kernel kernel, packed_value *value, mw_error *error)
{
    const size_t one = 1;
    mw_buffer *buffer = mw_buffer_create(&device->base, sizeof *value, MW_IN_DEVICE, error);
    if (!buffer)
        return false;
    const bool ok =
        mw_buffer_bind(buffer, kernel, 0, error) &&
        mw_cl_ok(mw_cl.EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL),
                 "lay out the value", error) &&
        mw_buffer_read(device->queue, buffer, 0, sizeof *value, value, error);
    buffer->users--;
    return ok && (value->bytes <= MAX_VALUE_BYTES || mw_fail(error, "the value is too large to pass"));
}

/* The driver gives only the name of a typedef or a struct, so its own compiler has to lay the value out. */
static bool pack_on_device(mw_cl_device *device, const mw_launch *launch, const mw_arg *arg, const char *type,
                           packed_value *value, mw_error *error)
{
    char *appendix = packing_kernel(arg, type, error);
    cl_program program = appendix ? mw_program_of_launch(device, launch, appendix, error) : NULL;
    if (appendix && !program) {
        const mw_error cause = *error;
        const char *log = strchr(cause.message, '\n');
        mw_error_set(error, false, "the values of '%s' do not make a %s%s", arg->name, type, log ? log : "");
    }
    free(appendix);
    cl_kernel kernel = program ? mw_kernel_named(program, "mw_pack", error) : NULL;
    const bool ok = kernel && run_packing_kernel(device, kernel, value, error);
    if (kernel)
        mw_cl.ReleaseKernel(kernel);
    if (!ok)
        mw_error_locate(error, launch->case_path, arg->line);
    return ok;
}

static bool set_one(mw_cl_device *device, const mw_launch *launch, cl_kernel kernel, const parameter *wanted,
                    const mw_arg *arg, const mw_buffer *buffer, cl_mem *part, mw_error *error)
{
    static const char *const kinds[] = {
        [MW_ARG_BUFFER] = "a buffer", [MW_ARG_LOCAL] = "local memory", [MW_ARG_VALUE] = "a value"};
    if (strncmp(wanted->type, "image", 5) == 0 && !strchr(wanted->type, '*') && wanted->kind == MW_ARG_BUFFER)
        return mw_fail_at(error, launch->case_path, arg->line, "'%s' is an image, which is not supported",
                          arg->name);
    if (arg->is_null && wanted->kind == MW_ARG_BUFFER)
        return mw_cl_ok(mw_cl.SetKernelArg(kernel, wanted->index, sizeof(cl_mem), NULL),
                        "pass a null pointer", error) ||
               mw_blame(error, launch->case_path, arg->line);
    if (arg->kind != wanted->kind)
        return mw_fail_at(error, launch->case_path, arg->line,
                          "'%s' is given %s, but the kernel takes %s (%s)", arg->name, kinds[arg->kind],
                          kinds[wanted->kind], wanted->type);

    packed_value value = {.bytes = arg->bytes};
    mw_type type;
    if (arg->raw)
        memcpy(value.data, arg->raw, arg->bytes);
    else if (arg->kind == MW_ARG_VALUE &&
             !(mw_type_parse(wanted->type, &type)
                   ? pack_plain(launch, arg, type, &value, error)
                   : pack_on_device(device, launch, arg, wanted->type, &value, error)))
        return false;
    const bool ok = arg->kind == MW_ARG_BUFFER
                        ? mw_buffer_bind_at(device, buffer, arg->offset, kernel, wanted->index, part, error)
                        : mw_cl_ok(mw_cl.SetKernelArg(kernel, wanted->index, value.bytes,
                                                      arg->kind == MW_ARG_VALUE ? value.data : NULL),
                                   "pass the argument", error);
    if (!ok)
        mw_error_locate(error, launch->case_path, arg->line);
    return ok;
}

bool mw_arguments_set(mw_cl_device *device, const mw_launch *launch, cl_kernel kernel,
                      mw_buffer *const *buffers, cl_mem *parts, mw_error *error)
{
    cl_uint count;
    if (!mw_cl_ok(mw_cl.GetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                  "read the kernel's parameters", error))
        return false;
    parameter *parameters = mw_alloc(count, sizeof *parameters, error);
    const char **names = (const char **)mw_alloc(count, sizeof(char *), error);
    const mw_arg **args = (const mw_arg **)mw_alloc(count, sizeof(mw_arg *), error);
    bool ok = parameters && names && args;
    for (cl_uint k = 0; ok && k < count; k++) {
        ok = describe(kernel, k, &parameters[k], error);
        /* PoCL renames a parameter that is called like a built-in function, such as `step`. */
        names[k] = parameters[k].name + (strncmp(parameters[k].name, "_cl_", 4) == 0 ? 4 : 0);
    }
    ok = ok && mw_launch_bind(launch, names, count, args, error);
    for (cl_uint k = 0; ok && k < count; k++)
        ok = set_one(device, launch, kernel, &parameters[k], args[k], buffers[args[k] - launch->args],
                     &parts[args[k] - launch->args], error);
    free(parameters);
    free((void *)names);
    free((void *)args);
    return ok;
}
