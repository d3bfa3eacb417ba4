/* The OpenCL C for a buffer's contents gives the host's bits, and faults where the host does. It runs on the
 * first device of any kind, and is skipped without one. */
#include "tests/case/formulas.h"

enum { EXIT_SKIPPED = 77 };

#ifdef MEMWALL_HAS_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char fill_kernel[] =
    "kernel void fill(global ulong *out, global int *faults, global const long *constants)\n"
    "{\n"
    "    const size_t i = get_global_id(0);\n"
    "    faults[i] = 0;\n"
    "    out[i] = mw_element(i, constants, faults + i);\n"
    "}\n";

static cl_device_id find_device(void)
{
    enum { MAX_PLATFORMS = 8 };
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint k = 0; k < count && k < MAX_PLATFORMS; k++)
        if (clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    exit(EXIT_SKIPPED);
}

static void fill_on_device(const mw_contents *contents, uint64_t *bits, int32_t *faults)
{
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    char *source = mw_contents_opencl(contents, &test_error);
    REQUIRE(queue && source);
    cl_program program =
        clCreateProgramWithSource(context, 2, (const char *[]){source, fill_kernel}, NULL, NULL);
    free(source);
    const cl_int built = clBuildProgram(program, 1, &device, "-Werror", NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof test_error.message,
                          test_error.message, NULL);
    REQUIRE(built == CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);

    size_t count = 0;
    const int64_t *constants = mw_contents_constants(contents, &count);
    const size_t items = FORMULA_ELEMENTS,
                 bytes[] = {items * sizeof *bits, items * sizeof *faults, count * sizeof *constants};
    void *const host[] = {bits, faults, (void *)constants};
    cl_mem buffers[3];
    for (cl_uint k = 0; k < 3; k++) {
        buffers[k] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes[k], host[k], NULL);
        REQUIRE(clSetKernelArg(kernel, k, sizeof(cl_mem), &buffers[k]) == CL_SUCCESS);
    }
    REQUIRE(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, (size_t[]){1}, 0, NULL, NULL) ==
            CL_SUCCESS);
    for (size_t k = 0; k < 3; k++) {
        REQUIRE(k == 2 || clEnqueueReadBuffer(queue, buffers[k], CL_TRUE, 0, bytes[k], host[k], 0, NULL,
                                              NULL) == CL_SUCCESS);
        clReleaseMemObject(buffers[k]);
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
#else
static void fill_on_device(const mw_contents *contents, uint64_t *bits, int32_t *faults)
{
    (void)contents, (void)bits, (void)faults;
    exit(EXIT_SKIPPED);
}
#endif

/* Returns the number of elements that fault. */
static size_t check_on_device(const char *buffer)
{
    const mw_arg *arg = arg_of(buffer);
    uint64_t bits[FORMULA_ELEMENTS] = {0};
    int32_t faults[FORMULA_ELEMENTS] = {0};
    REQUIRE(arg);
    fill_on_device(arg->contents, bits, faults);
    size_t faulted = 0;
    for (uint64_t i = 0; i < FORMULA_ELEMENTS; i++) {
        uint64_t expected = 0;
        const bool ok = mw_contents_gather(arg->contents, &i, 1, &expected, &test_error);
        CU_ASSERT(ok ? !faults[i] && bits[i] == expected : faults[i] == 1);
        faulted += !ok;
    }
    return faulted;
}

static void each_type_and_function(void)
{
    static const char *const buffers[] = {
        "half[40]",

        "float[40]", "double[40]", "float[40] of random(1.0) * 3 + sqrt(i) / 7 - min(i, 2.5) * abs(0.5 - i)",
        ("short[40] of shuffle(i, 704M) - hash(i) % 999 + round_up(i, 7) * log2(i + 1) + floor(i / 3.0) * "
         "ceil(i / 7.0) * (i < 9.5)"
         " + min(i, 9) * max(i, 20) + abs(7 - i) + (i <= 3) + (i != 5)")};
    for (size_t k = 0; k < MW_COUNT(buffers); k++)
        CU_ASSERT_EQUAL(check_on_device(buffers[k]), 0);
}

/* Building takes most of the time, so one program holds a different formula for each element. */
static void random_formulas(void)
{
    char *text;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    REQUIRE(out);
    fprintf(out, "long[%d] of ", FORMULA_ELEMENTS);
    uint64_t seed = 5;
    for (int i = 1; i < FORMULA_ELEMENTS - 1; i++) {
        fprintf(out, "i == %d ? ", i);
        write_formula(&seed, 3, i, out);
        fputs(" : ", out);
    }
    fputs("0", out);
    fclose(out);
    const size_t faulted = check_on_device(text);
    CU_ASSERT(faulted > 3 && faulted < 30);
    free(text);
}

static void one_source_serves_a_sweep(void)
{
    char *sources[2];
    for (size_t k = 0; k < 2; k++) {
        const mw_arg *arg = arg_of(k ? "uint[8] of random(1Gi) % 16" : "uint[9] of random(3) % 7");
        sources[k] = arg ? mw_contents_opencl(arg->contents, &test_error) : NULL;
        REQUIRE(sources[k]);
    }
    CU_ASSERT_STRING_EQUAL(sources[0], sources[1]);
    CU_ASSERT_PTR_NULL(strstr(sources[0], "cl_khr_fp64"));
    free(sources[0]);
    free(sources[1]);
}

const mw_test mw_tests[] = {
    TEST(one_source_serves_a_sweep), TEST(each_type_and_function), TEST(random_formulas), {0}};
