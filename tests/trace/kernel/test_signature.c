#include "tests/trace/kernel/tracing.h"
#include "trace/kernel/signature.h"

static const char source[] =
    "typedef float4 quad;\n"
    "typedef struct { int count; float weights[2]; } settings;\n"
    "int row(void) { return get_global_id(1); }\n"
    "kernel void first(global const quad *in, local short *tile, constant int *table, settings s, uint2 "
    "size) {\n"
    "    tile[row()] = 0; }\n"
    "__attribute__((reqd_work_group_size(8, 4, 2))) kernel void second(global T *out) {}\n";

static void kernels_and_their_parameters(void)
{
    test_tracer();
    mw_signatures *found =
        mw_signatures_read(&(mw_kernel_source){source, "k.cl", NULL, "-DT=double"}, &test_error);
    REQUIRE(found && found->count == 2 && found->kernels[0].parameter_count == 5);
    const mw_signature *first = &found->kernels[0], *second = &found->kernels[1];
    const mw_parameter *p = first->parameters;
    CHECK_TEXT(first->name, "first");
    CU_ASSERT(first->line == 4 && first->dimensions == 2 && first->required_local[0] == 0);
    CHECK_TEXT(p[0].name, "in");
    CHECK_TEXT(p[0].type_name, "quad");
    CHECK_TEXT(p[0].base_type_name, "float4");
    CU_ASSERT(p[0].is_pointer && p[0].is_const && p[0].space == MW_GLOBAL && p[0].element_bytes == 16);
    CU_ASSERT(p[1].space == MW_LOCAL && !p[1].is_const && p[1].element_bytes == 2);
    CU_ASSERT(p[2].space == MW_CONSTANT && p[2].is_const);
    CU_ASSERT(!p[3].is_pointer && p[3].element_bytes == 12 && p[3].value_count == 3);
    CU_ASSERT(!p[4].is_pointer && p[4].value_count == 2);
    CU_ASSERT(second->required_local[0] == 8 && second->required_local[2] == 2);
    CU_ASSERT_EQUAL(second->parameters[0].element_bytes, 8);
    mw_signatures_free(found);
}

static void a_file_that_does_not_compile(void)
{
    CHECK_FAILS(mw_signatures_read(&(mw_kernel_source){source, "k.cl", NULL, ""}, &test_error), "k.cl:6:");
}

const mw_test mw_tests[] = {TEST(kernels_and_their_parameters), TEST(a_file_that_does_not_compile), {0}};
