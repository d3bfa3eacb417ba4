/* An OpenCL program for test_opencl.c to watch. Its argument names a scene. It exits with 1 if a call fails.
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "client: line %d failed\n", __LINE__), exit(1)))
#define CALL(call) EXPECT((call) == CL_SUCCESS)

enum { COUNT = 1024, BYTES = COUNT * sizeof(int) };

static const char *source =
    "kernel void add(global int *a, int step) { a[get_global_id(0)] += step; }\n"
    "kernel void mixed(global float4 *a, constant int *b, local int *c, long d, global int *e) {}\n"
    "kernel void look(read_only image2d_t src) {}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void start(void)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint k = 0; k < count && k < 8 && !device; k++)
        clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CALL(clBuildProgram(program, 0, NULL, "-DN=1", NULL, NULL));
}

/* Each element holds its index. */
static cl_mem ramp(size_t count, cl_mem_flags flags)
{
    int *values = malloc(count * sizeof *values);
    EXPECT(values);
    for (size_t k = 0; k < count; k++)
        values[k] = (int)k;
    cl_mem buffer =
        clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
    free(values);
    return buffer;
}

static cl_kernel adder(cl_program from, cl_mem buffer)
{
    cl_kernel kernel = clCreateKernel(from, "add", NULL);
    CALL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CALL(clSetKernelArg(kernel, 1, sizeof(int), &(int){5}));
    return kernel;
}

static void run(cl_kernel kernel)
{
    CALL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
}

static void arguments(void)
{
    cl_mem whole = ramp(COUNT, 0), hidden = ramp(4, CL_MEM_HOST_NO_ACCESS | CL_MEM_ALLOC_HOST_PTR);
    cl_mem part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){2048, 1024}, NULL);
    cl_kernel kernel = clCreateKernel(program, "mixed", NULL);
    CALL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &part));
    CALL(clSetKernelArg(kernel, 1, sizeof(cl_mem), &hidden));
    CALL(clSetKernelArg(kernel, 2, 64, NULL));
    CALL(clSetKernelArg(kernel, 3, sizeof(cl_mem), &whole)); /* a long that looks like a buffer */
    CALL(clSetKernelArg(kernel, 4, sizeof(cl_mem), NULL));
    CALL(clEnqueueNDRangeKernel(queue, kernel, 2, (size_t[]){3, 4}, (size_t[]){8, 6}, (size_t[]){4, 2}, 0,
                                NULL, NULL));
    CALL(clEnqueueNDRangeKernel(queue, clCloneKernel(adder(program, part), NULL), 1, NULL, (size_t[]){8},
                                NULL, 0, NULL, NULL));
    EXPECT(clEnqueueNDRangeKernel(queue, adder(program, part), 1, NULL, (size_t[]){8}, (size_t[]){1 << 30}, 0,
                                  NULL, NULL));
}

static void copies(void)
{
    cl_mem a = ramp(COUNT, 0), b = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    int result = 0;
    CALL(clEnqueueFillBuffer(queue, b, &(int){7}, sizeof(int), 0, BYTES, 0, NULL, NULL));
    CALL(clEnqueueCopyBuffer(queue, b, a, 8, 0, 16, 0, NULL, NULL));
    run(adder(program, a));
    CALL(clEnqueueReadBuffer(queue, a, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
    EXPECT(result == 12 && clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_WRITE, 32, 64, 0, NULL, NULL, NULL));
    for (int k = 0; k < 2; k++) { /* the second may well get the handle of the first */
        cl_mem brief = ramp(1, 0);
        CALL(clReleaseMemObject(brief));
    }
    int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel kernel = adder(program, a);
    CALL(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 32, &result, sizeof result, 0, NULL, NULL));
    CALL(clSetKernelArgSVMPointer(kernel, 0, shared + 32));
    run(kernel);
}

static void unnoticed(void)
{
    cl_event event;
    cl_command_queue_properties flags;
    char options[64];
    CALL(clEnqueueTask(queue, adder(program, ramp(3 << 20, 0)), 0, NULL, &event));
    CALL(clWaitForEvents(1, &event));
    EXPECT(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &(cl_ulong){0}, NULL) ==
           CL_PROFILING_INFO_NOT_AVAILABLE);
    CALL(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    CALL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL));
    EXPECT(flags == 0 && strcmp(options, "-DN=1") == 0);
}

static void obstacles(void)
{
    cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT},
                                 &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, 4, 4}, NULL, NULL);
    cl_kernel look = clCreateKernel(program, "look", NULL), add = adder(program, ramp(1, 0));
    CALL(clSetKernelArg(look, 0, sizeof(cl_mem), &image));
    run(look);
    cl_event gate = clCreateUserEvent(context, NULL);
    CALL(clEnqueueTask(queue, add, 1, &gate, NULL));
    run(add);
    CALL(clSetUserEventStatus(gate, CL_COMPLETE));
    run(add);
}

static void other_builds(void)
{
    const char *header_text = "#define STEP step\n", *name = "step.h";
    const char *text = "#include \"step.h\"\nkernel void add(global int *a, int step) { *a += STEP; }\n";
    cl_program header = clCreateProgramWithSource(context, 1, &header_text, NULL, NULL);
    cl_program object = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    CALL(clCompileProgram(object, 0, NULL, "-DN=2", 1, &header, &name, NULL, NULL));
    cl_program linked = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL);
    cl_mem buffer = ramp(1, 0);
    run(adder(linked, buffer));

    size_t bytes;
    CALL(clGetProgramInfo(linked, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    unsigned char *binary = malloc(bytes);
    CALL(clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_program loaded =
        clCreateProgramWithBinary(context, 1, &device, &bytes, (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    cl_kernel kernel;
    CALL(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
    CALL(clCreateKernelsInProgram(loaded, 1, &kernel, NULL));
    CALL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CALL(clSetKernelArg(kernel, 1, sizeof(int), &(int){6}));
    run(kernel);
}

static void once(void)
{
    run(adder(program, ramp(1, 0)));
}

static void crash(void)
{
    once();
    raise(SIGKILL);
}

static void forks(void)
{
    once();
    const pid_t child = fork();
    if (child == 0)
        _exit(!ramp(2, 0));
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    once();
}

static void *launch_many(void *kernel)
{
    for (int k = 0; k < 20; k++)
        run(kernel);
    return NULL;
}

static void threads(void)
{
    pthread_t other;
    CALL(pthread_create(&other, NULL, launch_many, adder(program, ramp(1, 0))));
    launch_many(adder(program, ramp(1, 0)));
    CALL(pthread_join(other, NULL));
}

/* Its parent is the watch, which the test kills during the first launch. */
static void orphan(void)
{
    once();
    once();
    puts("ran on");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"arguments", arguments}, {"copies", copies},       {"unnoticed", unnoticed},
                  {"obstacles", obstacles}, {"builds", other_builds}, {"once", once},
                  {"crash", crash},         {"forks", forks},         {"threads", threads},
                  {"orphan", orphan}};
    EXPECT(argc == 2);
    start();
    for (size_t k = 0; k < sizeof scenes / sizeof *scenes; k++)
        if (strcmp(argv[1], scenes[k].name) == 0)
            scenes[k].play();
    return clFinish(queue) != CL_SUCCESS;
}
