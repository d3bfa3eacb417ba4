#include "tests/cuda/kernels.h"

#define HEAD ".version 8.0\n.target sm_80\n.address_size 64\n"
#define REGISTERS ".reg .b64 %rd<9>; .reg .b32 %r<9>; .reg .b16 %h<9>;\n"

static void write_scale(void)
{
    test_file("scale.ptx",
              HEAD ".const .align 4 .b8 _ZN3fir4tapsE[32];\n.global .u32 rounds;\n"
                   ".entry scale(.param .u64 x, .param .b32 a, .param .u32 n, .param .b16 b, .param .u64 "
                   "spare)\n.reqntid 32\n{" REGISTERS
                   "ld.param.u64 %rd1, [x]; ld.param.b32 %r1, [a]; ld.param.b16 %h1, [b];\n"
                   "cvta.to.global.u64 %rd2, %rd1; mul.f32 %r2, %r1, %r1; cvt.f32.bf16 %r3, %h1; ret; }\n");
}

static void arguments_go_in_order_with_the_types_of_their_uses(void)
{
    write_scale();
    const mw_cuda_kernel *kernel =
        kernel_of("scale.ptx", "", "v = float[8]\nby = 2\nn = 4000000000\nb = 1.5\nz = null");
    REQUIRE(kernel);
    CU_ASSERT_STRING_EQUAL(kernel->slots[1].name, "by");
    for (size_t k = 0; k < 5; k++)
        CU_ASSERT(is_at(kernel, k, k, 0));
    CU_ASSERT(kernel->slots[0].kind == MW_ARG_BUFFER && kernel->slots[4].fields[0].scalar == MW_ULONG);
    CU_ASSERT_EQUAL(bits_of(kernel, 1, 0), 0x40000000);
    CU_ASSERT_EQUAL(bits_of(kernel, 2, 0), 4000000000);
    CU_ASSERT_EQUAL(bits_of(kernel, 3, 0), 0x3fc0);
    CU_ASSERT(kernel == kernel_of("scale.ptx", "", "v = float[64]\nby = 3\nn = -1\nb = 0.5\nz = null"));
    CU_ASSERT_EQUAL(bits_of(kernel, 2, 0), 0xffffffff);
}

static void unused_pointers_at_the_end_may_be_left_out(void)
{
    test_file("triton.ptx", HEAD ".entry k(.param .u64 .ptr .global .align 1 x, .param .u64 .ptr .global "
                                 ".align 1 scratch)\n{" REGISTERS "ld.param.b64 %rd1, [x]; ret; }\n");
    CU_ASSERT(kernel_of("triton.ptx", "", "x = float[8]") != NULL);
    CU_ASSERT(kernel_of("triton.ptx", "", "x = float[8]\nscratch = null") != NULL);
    CHECK_FAILS(kernel_of("triton.ptx", "", ""), "parameter 1 is missing");
}

static void wrong_arguments_are_named(void)
{
    write_scale();
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = float[8]\nby = 2"),
                "case.ini:6: the kernel's parameter 3 is missing: give it under [args]. Arguments go in the "
                "PTX's order, and scale takes: pointer, float, int, bfloat16, long");
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = float[8]\nw = float[8]"),
                "case.ini:8: w: the kernel takes a value of type float");
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = float[8]\nw = (1, 2)"),
                "w: parameter 2 has no room for these 2 numbers");
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = local float[8]"), "goes in 'shared'");
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = 8\na = 2\nn = 1\nb = 1\nz = 0"),
                "case.ini:7: v: the kernel takes a pointer");
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = 0\na = 2\nn = 1.5\nb = 1\nz = 0"),
                "n: 1.5 is not a whole number");
    CHECK_FAILS(kernel_of("scale.ptx", "", "v = 0\na = 2\nn = 1\nb = 1\nz = 0\nmore = 1"),
                "more: the kernel has no parameter left");
}

static void variables_take_contents_by_name(void)
{
    write_scale();
    const mw_cuda_kernel *kernel =
        kernel_of("scale.ptx", "", "taps = float[8]\nv = 0\na = 2\nrounds = 7\nn = 1\nb = 1\nz = 0");
    REQUIRE(kernel);
    CU_ASSERT_STRING_EQUAL(kernel->module->variables[kernel->slots[0].variable].name, "_ZN3fir4tapsE");
    CU_ASSERT(is_at(kernel, 4, 2, 0));
    CU_ASSERT_EQUAL(bits_of(kernel, 3, 0), 7);
    CHECK_FAILS(kernel_of("scale.ptx", "", "taps = float[9]\nv = 0\na = 2\nrounds = 7\nn = 1\nb = 1\nz = 0"),
                "taps: the variable holds 32 bytes, not 36");
    CHECK_FAILS(kernel_of("scale.ptx", "", "taps = (1, 2)"), "give its 32 bytes as a buffer");
}

/* struct { float *data; long unread; int n; float a; char c; } */
static void a_struct_takes_a_tuple_or_successive_arguments(void)
{
    test_file("view.ptx",
              HEAD ".entry view(.param .align 8 .b8 v[32])\n{" REGISTERS
                   "mov.b64 %rd3, v; ld.param.u64 %rd1, [%rd3]; ld.param.v2.u32 {%r1, %r2}, [v+16];\n"
                   "ld.param.u8 %h1, [v+24]; cvta.to.global.u64 %rd2, %rd1; add.f32 %r3, %r2, %r2; ret; }\n");
    const mw_cuda_kernel *kernel = kernel_of("view.ptx", "", "data = float[8]\nunread = 5\nrest = (3, 1, 9)");
    REQUIRE(kernel);
    CU_ASSERT(is_at(kernel, 0, 0, 0) && is_at(kernel, 1, 0, 8) && is_at(kernel, 2, 0, 16));
    CU_ASSERT_EQUAL(bits_of(kernel, 2, 0), 0x3f80000000000003);
    CU_ASSERT_EQUAL(bits_of(kernel, 2, 8), 9);
    CHECK_FAILS(kernel_of("view.ptx", "", "data = float[8]"), "takes: (pointer, long, int, float, char)");
}

static void the_block_must_suit_the_kernel(void)
{
    test_file("bounds.ptx",
              HEAD ".entry exact() .reqntid 128 { ret; }\n.entry most() .maxntid 64, 1, 1 { ret; }\n");
    CU_ASSERT(kernel_of("bounds.ptx", "entry = exact\nblock = 128", "") != NULL);
    CHECK_FAILS(kernel_of("bounds.ptx", "entry = exact\nblock = 64, 2", ""),
                "a block of 128 x 1 x 1 threads (.reqntid), not 64 x 2 x 1");
    CU_ASSERT(kernel_of("bounds.ptx", "entry = most\nblock = 8, 8", "") != NULL);
    CHECK_FAILS(kernel_of("bounds.ptx", "entry = most\nblock = 8, 9", ""),
                "at most 64 threads in a block (.maxntid), not 72");
}

static void kernels_go_by_their_names_in_the_source(void)
{
    test_file("names.ptx",
              HEAD ".entry _ZN2ns4blurIfLj3EEEvv() { ret; }\n.entry _ZN2ns4blurIdLj3EEEvv() { ret; }\n"
                   ".entry _Z4fillv() { ret; }\n.entry _ZN2ns4fillEv() { ret; }\n"
                   ".entry _Z3addi(.param .u32 a) { ret; }\n.entry _Z3addf(.param .f32 a) { ret; }\n"
                   ".entry _ZN8__main__4axpyB2v1Ev() { ret; }\n");
    static const char *const found[][3] = {{"entry = blur<float,3>", "", "ns::blur<float, 3>"},
                                           {"entry = _ZN2ns4blurIdLj3EEEvv", "", "ns::blur<double, 3>"},
                                           {"entry = fill", "", "fill"},
                                           {"entry = ns::fill", "", "ns::fill"},
                                           {"entry = add(float)", "a = 1", "add(float)"},
                                           {"entry = axpy", "", "__main__::axpy"}};
    for (size_t k = 0; k < sizeof found / sizeof *found; k++) {
        const mw_cuda_kernel *kernel = kernel_of("names.ptx", found[k][0], found[k][1]);
        REQUIRE(kernel);
        CU_ASSERT_STRING_EQUAL(kernel->name, found[k][2]);
    }
    CHECK_FAILS(kernel_of("names.ptx", "entry = add", ""),
                "several kernels named 'add'; choose one with 'entry': add(int), add(float)");
    CHECK_FAILS(kernel_of("names.ptx", "entry = ill", ""),
                "no kernel named 'ill'; it has ns::blur<float, 3>, ");
    CHECK_FAILS(kernel_of("names.ptx", "", ""),
                "several kernels; choose one with 'entry': ns::blur<float, 3>, ");
}

const mw_test mw_tests[] = {TEST(arguments_go_in_order_with_the_types_of_their_uses),
                            TEST(unused_pointers_at_the_end_may_be_left_out),
                            TEST(wrong_arguments_are_named),
                            TEST(variables_take_contents_by_name),
                            TEST(a_struct_takes_a_tuple_or_successive_arguments),
                            TEST(the_block_must_suit_the_kernel),
                            TEST(kernels_go_by_their_names_in_the_source),
                            {0}};
