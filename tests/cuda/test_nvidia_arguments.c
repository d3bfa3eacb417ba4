/* .cu files through nvcc. Each new source or entry costs two compilations, so the tests share one program. */
#include "cuda/tools.h"
#include "tests/cuda/kernels.h"

#include <stdlib.h>

static const char program[] =
    "#include \"sizes.h\"\n"
    "#include <cuda_bf16.h>\n"
    "#include <vector>\n"
    "struct counted { short count; };\n"
    "struct field : counted { const real *in; float *out; float weights[2]; __half h; bool on; };\n"
    "struct nothing {};\n"
    "struct packed { unsigned low : 3; };\n"
    "enum class mode : unsigned char { plain, mirrored };\n"
    "__constant__ float taps[TAPS];\n"
    "__constant__ int2 corner;\n"
    "__device__ float *table;\n"
    "namespace image { namespace {\n"
    "static __global__ void blur(field f, float3 gain, mode how, size_t n, __nv_bfloat16 b, nothing op, "
    "int)\n"
    "{ f.out[n] = f.in[corner.y] * taps[n] * gain.z + table[n]; }\n"
    "} }\n"
    "template <typename T, int Step = 4> static __global__ void fill(T *out, T value) { out[Step] = value; "
    "}\n"
    "__global__ void clear(const float *from, float *to) { *to = *from; }\n"
    "__global__ void __launch_bounds__(64) clear(int *ints) { *ints = 0; }\n"
    "__global__ void unpack(packed p) {}\n"
    "struct large { float w[100]; };\n"
    "__global__ void second(large idle, large busy, const __grid_constant__ int2 spare, float *out)\n"
    "{ *out = busy.w[threadIdx.x]; }\n"
    "int main() { std::vector<int> host(3); fill<char><<<1, 1>>>(0, 0); }\n";

#define FIELD "f.count = 7\nf.in = double[8]\nf.out = float[8]\nf.weights = (1, 2)\nf.h = 1\nf.on = 1\n"
#define REST "gain = (0, 0, 2)\nhow = 200\nn = 3\nb = 1.5\n"

static const mw_cuda_kernel *kernel_named(const char *entry, const char *args)
{
    char keys[256];
    if (!mw_cuda_tool_path(MW_NVCC, &test_error))
        exit(77);
    test_file("sizes.h", "typedef double real;\n");
    test_file("a $(program) `é`.cu", program);
    snprintf(keys, sizeof keys, "entry = %s\noptions = -O3 -D TAPS=(4+4) -maxrregcount 40 -arch=sm_60",
             entry);
    return kernel_of("a $(program) `é`.cu", keys, args);
}

static void arguments_go_by_name_with_their_declared_types(void)
{
    const mw_cuda_kernel *kernel = kernel_named("blur", REST FIELD "taps = float[8]\ncorner.y = -2\nop = 0");
    REQUIRE(kernel);
    CU_ASSERT_STRING_EQUAL(kernel->name, "image::blur");
    CU_ASSERT(is_at(kernel, 0, 1, 0) && is_at(kernel, 1, 2, 0) && is_at(kernel, 2, 3, 0));
    CU_ASSERT_EQUAL(bits_of(kernel, 0, 8), 0x40000000);
    CU_ASSERT_EQUAL(bits_of(kernel, 1, 0), 200);
    CU_ASSERT_STRING_EQUAL(kernel->slots[2].type_name, "size_t");
    CU_ASSERT_EQUAL(bits_of(kernel, 3, 0), 0x3fc0);

    const uint32_t offsets[] = {0, 8, 16, 24, 32, 34};
    for (size_t k = 0; k < 6; k++)
        CU_ASSERT(is_at(kernel, 4 + k, 0, offsets[k]));
    CU_ASSERT_STRING_EQUAL(kernel->slots[5].type_name, "real");
    CU_ASSERT_EQUAL(bits_of(kernel, 7, 0), 0x400000003f800000);
    CU_ASSERT_EQUAL(bits_of(kernel, 8, 0), 0x3c00);

    CU_ASSERT_STRING_EQUAL(kernel->module->variables[kernel->slots[10].variable].name, "taps");
    CU_ASSERT(kernel->slots[10].bytes == 32 && kernel->slots[11].offset == 4);
    CU_ASSERT_EQUAL(bits_of(kernel, 11, 0), 0xfffffffe);

    CU_ASSERT_STRING_EQUAL(kernel->module->files[0].path, last_launch->kernel_path);
    CU_ASSERT_STRING_EQUAL(kernel->module->target, "sm_90");
    CU_ASSERT(strstr(kernel->module->text, ".maxnreg 40\n{") != NULL);
}

static void wrong_arguments_are_named(void)
{
    CHECK_FAILS(kernel_named("blur", REST), "case.ini:7: the kernel's argument 'f' is missing");
    CHECK_FAILS(kernel_named("blur", REST "f.count = 1"), "argument 'f.in' is missing");
    CHECK_FAILS(kernel_named("blur", "gian = 1"),
                "case.ini:8: gian: the kernel has no parameter or variable of "
                "this name; did you mean 'gain'");
    CHECK_FAILS(kernel_named("blur", "gain = (1, 2)"),
                "takes 3 values here, in parentheses: gain.x, gain.y, gain.z");
    CHECK_FAILS(kernel_named("blur", "gain.w = 1"), "gain has no such member");
    CHECK_FAILS(kernel_named("blur", "f = float[8]"), "a line of its own, as in 'f.in = float[n]'");
    CHECK_FAILS(kernel_named("blur", "n = float[8]"), "a value of type size_t here, not a pointer");
    CHECK_FAILS(kernel_named("blur", REST FIELD "gain.x = 1"), "gain.x is already given, as part of gain");
    CHECK_FAILS(kernel_named("blur", REST FIELD "taps = float[9]"), "holds 32 bytes, not 36");
    CHECK_FAILS(kernel_named("blur", REST FIELD "table = float[2]"), "no variable can point to one");
    CHECK_FAILS(kernel_named("unpack", "p = 1"), "cannot give p.low, a bit-field");
    CHECK_FAILS(kernel_named("clear(int*)", "ints = 1"), "ints: the kernel takes a pointer");
}

static void an_unused_struct_does_not_shift_the_others(void)
{
    char args[512] = "spare = (1, 2)\nout = float[1]\nbusy = (0";
    for (int k = 1; k < 100; k++)
        sprintf(args + strlen(args), k < 99 ? ",%d" : ",%d)", k);
    const mw_cuda_kernel *kernel = kernel_named("second", args);
    REQUIRE(kernel);
    CU_ASSERT(is_at(kernel, 0, 2, 0) && is_at(kernel, 1, 3, 0) && is_at(kernel, 2, 1, 0));
}

static void the_compiler_resolves_the_entry(void)
{
    const mw_cuda_kernel *written = kernel_named("fill<char, 4>", "out = char[8]\nvalue = 1");
    const mw_cuda_kernel *overload = kernel_named("clear(int *)", "ints = null");
    REQUIRE(written && overload);
    CU_ASSERT(written->module == overload->module);
    CHECK_FAILS(kernel_named("fill<char, 4>", "out = char[8]\nvalue = 300"), "value: 300");

    const mw_cuda_kernel *made = kernel_named("fill<real, TAPS * 2>", "out = double[32]\nvalue = 1");
    REQUIRE(made);
    CU_ASSERT_STRING_EQUAL(made->name, "fill<double, 16>");
    CU_ASSERT_EQUAL(bits_of(made, 1, 0), 0x3ff0000000000000);
    CU_ASSERT(kernel_named("clear(const float *, float *)", "from = float[1]\nto = float[1]") != NULL);
    CU_ASSERT(kernel_named("_Z4fillIsLi2EEvPT_S0_", "out = short[4]\nvalue = 1") != NULL);
    CHECK_FAILS(kernel_named("clear", ""), "several kernels named 'clear'");
    CHECK_FAILS(kernel_named("fill<reel>", ""), ".cu: in the entry 'fill<reel>': error: identifier \"reel\"");
}

static void errors_have_the_users_file_and_line(void)
{
    test_file("wrong.cu", "\n__global__ void k() { lost = 1; }\n");
    CHECK_FAILS(kernel_of("wrong.cu", "", ""), "/wrong.cu:2: error: identifier \"lost\" is undefined");
    CHECK_FAILS(kernel_of("wrong.cu", "options = --run", ""), "does not pass \"--run\"");
    CHECK_FAILS(kernel_of("wrong.cu", "options = -std=$(id)", ""), "does not pass \"-std=$(id)\"");
}

const mw_test mw_tests[] = {TEST(arguments_go_by_name_with_their_declared_types),
                            TEST(wrong_arguments_are_named),
                            TEST(an_unused_struct_does_not_shift_the_others),
                            TEST(the_compiler_resolves_the_entry),
                            TEST(errors_have_the_users_file_and_line),
                            {0}};
