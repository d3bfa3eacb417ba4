/* What PoCL and Oclgrind cannot check: arguments, and OpenCL C 2.0 and 3.0. Each kernel checks itself. */
#include "base/alloc.h"
#include "tests/trace/kernel/tracing.h"

#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 80 /* two and a half warps of 32 */, CHECKS = 32 };

/* Each CHECK leaves 1 in its own slot if it holds, and 2 if not. */
static const char frame[] = "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                            "#define CHECK(holds) (results[i * %d + __COUNTER__] = (holds) ? 1 : 2)\n%s\n"
                            "kernel void k(global int *results%s) {\nconst int i = get_global_id(0);\n%s }";

typedef struct {
    const char *version, *declarations, *parameters, *arguments, *body;
} sample;

static void check(sample s)
{
    char *source = mw_format(&test_error, frame, CHECKS, s.declarations ? s.declarations : "",
                             s.parameters ? s.parameters : "", s.body);
    char *rest = mw_format(
        &test_error, "options = -cl-std=CL%s\nglobal = %d\nlocal = %d\n[args]\nresults = int[%d] of 0\n%s",
        s.version, ITEMS, ITEMS, ITEMS * CHECKS, s.arguments ? s.arguments : "");
    mw_tracer *tracer = test_tracer();
    trace t = {launch_of(source, rest), NULL};
    t.workload = mw_tracer_open_as(tracer, t.launch, &like_nvidia, MW_TRACE_FULL, &test_error);
    REQUIRE(t.workload);
    int32_t *results = traced_buffer(t.workload, "results");
    int failures = 0;
    for (int k = 0; k < ITEMS * CHECKS; k++)
        if ((results[k] == 2 || (k % CHECKS == 0 && results[k] != 1)) && failures++ < 5)
            printf("\n    check %d fails in work-item %d", k % CHECKS, k / CHECKS);
    CU_ASSERT_EQUAL(failures, 0);
    free(results);
    end_trace(t);
    free(source);
    free(rest);
}

static void scalar_vector_and_struct_arguments(void)
{
    check((sample){.version = "1.2",
                   .declarations =
                       "typedef struct { char tag; double scale; uint2 size; int list[3]; } settings;",
                   .parameters = ", char c, ulong u, float f, float3 v, int4 same, settings s",
                   .arguments = "c = -3\nu = 1 << 40\nf = 0.25\nv = (1, 2, 3)\nsame = 7\n"
                                "s = (5, 1.5, 3G, 2, 10, 11, 12)",
                   .body = "CHECK(c == -3 && u == 1UL << 40 && f == 0.25f);\n"
                           "CHECK(v.x == 1 && v.z == 3 && all(same == 7));\n"
                           "CHECK(s.tag == 5 && s.scale == 1.5 && s.size.x == 3000000000u);\n"
                           "s.list[i % 3] += i;\nCHECK(s.list[0] + s.list[1] + s.list[2] == 33 + i);"});
}

static void contents_are_read_at_any_width(void)
{
    check((sample){.version = "1.2",
                   .parameters = ", global const uchar *bytes, global const ushort *shorts",
                   .arguments = "bytes = uint[80] of i * 0x01010101 + 0x03020100\nshorts = uchar[160] of i",
                   .body =
                       "CHECK(bytes[i] == i / 4 + i % 4);\nCHECK(shorts[i] == 2 * i + 256 * (2 * i + 1));"});
}

static void the_widest_vector_as_bytes(void)
{
    check((sample){
        .version = "1.2",
        .parameters = ", global const long16 *in",
        .arguments = "in = long[80 * 16] of i",
        .body =
            "const long16 x = rotate(in[i], (long16)8);\nCHECK(((const uchar *)&x)[1] == 16 * i % 256);"});
}

static void half_arithmetic(void)
{
    check((sample){.version = "1.2",
                   .body = "const half x = i;\nCHECK(x + 2048.0h == 2048 + (i + i / 2 % 2) / 2 * 2);\n"
                           "CHECK(sqrt(x * 0 + 9) == 3 && fmax(x, 0.5h) * 2 == max(2 * i, 1));\n"
                           "CHECK(isinf((x + 2) * 60000.0h));"});
}

static void sub_group_functions(void)
{
    check((sample){
        .version = "2.0",
        .body =
            "const int lane = i % 32, first = i - lane, size = i < 64 ? 32 : 16;\n"
            "CHECK(get_sub_group_local_id() == lane && get_sub_group_id() == i / 32);\n"
            "CHECK(get_sub_group_size() == size && get_max_sub_group_size() == 32);\n"
            "CHECK(get_num_sub_groups() == 3);\n"
            "CHECK(sub_group_reduce_add(1.0f) == size && sub_group_reduce_min(5 - i) == 6 - first - size);\n"
            "CHECK(sub_group_scan_exclusive_add(2) == 2 * lane);\n"
            "CHECK(sub_group_scan_inclusive_max(-i) == -first);\n"
            "CHECK(sub_group_broadcast(i, 3) == first + 3);\n"
            "CHECK(!sub_group_any(i == 70) == (i < 64) && !sub_group_all(i != 3) == (i < 32));\n"
            "CHECK(sub_group_shuffle_xor(i, 1) == (i ^ 1) && sub_group_shuffle(i, 2) == first + 2);\n"
            "CHECK(!sub_group_elect() == (lane != 0));\n"
            "CHECK(sub_group_ballot(i & 1).x == (i < 64 ? 0xaaaaaaaa : 0xaaaa));\n"
            "if (lane >= 5) {\nCHECK(sub_group_broadcast_first(i) == first + 5);\n"
            "CHECK(sub_group_non_uniform_reduce_add(1) == size - 5); }"});
}

static void work_group_functions(void)
{
    check((sample){
        .version = "2.0",
        .body = "CHECK(work_group_reduce_add(i) == 79 * 40 && work_group_reduce_max(0.5f * i) == 39.5f);\n"
                "CHECK(work_group_scan_inclusive_add(i) == i * (i + 1) / 2);\n"
                "CHECK(work_group_scan_exclusive_min(-1L - i) == (i ? -i : LONG_MAX));\n"
                "CHECK(work_group_broadcast(3 * i, 70) == 210);\n"
                "CHECK(work_group_any(i == 79) && !work_group_all(i != 40));\n"
                "CHECK(get_local_linear_id() == i && get_global_linear_id() == i);"});
}

static void c11_atomics(void)
{
    check((sample){
        .version = "3.0",
        .parameters = ", global atomic_int *cells",
        .arguments = "cells = int[81] of 0",
        .body = "global atomic_int *own = cells + i;\nint expected = 1;\n"
                "atomic_store(own, i + 2);\nCHECK(atomic_load(own) == i + 2);\n"
                "CHECK(!atomic_compare_exchange_strong(own, &expected, 0) && expected == i + 2);\n"
                "CHECK(atomic_compare_exchange_weak(own, &expected, -5));\n"
                "CHECK(atomic_fetch_max(own, 3) == -5 && atomic_exchange(own, 0) == 3);\n"
                "atomic_fetch_add_explicit(cells + 80, 2, memory_order_relaxed, memory_scope_device);\n"
                "work_group_barrier(CLK_GLOBAL_MEM_FENCE);\nCHECK(atomic_load(cells + 80) == 160);"});
}

static void generic_pointers_and_program_variables(void)
{
    check((sample){.version = "2.0",
                   .declarations = "global int shared[80] = {4, 4, 4};\nvoid bump(int *p) { *p += 1; }",
                   .body =
                       "local int tile[80];\nint own = 20;\ntile[i] = 10;\n"
                       "int *p = i % 3 == 0 ? (int *)(shared + i) : i % 3 == 1 ? (int *)(tile + i) : &own;\n"
                       "bump(p);\nCHECK(*p == (i == 0 ? 5 : 10 * (i % 3) + 1));\n"
                       "CHECK((to_global(p) != 0) == (i % 3 == 0) && (to_local(p) != 0) == (i % 3 == 1));\n"
                       "int (^twice)(int) = ^(int x) { return 2 * x + i; };\nCHECK(twice(3) == 6 + i);\n"
                       "CHECK(ctz(8 * (2 * i + 1)) == 3);"});
}

static void tables_of_pointers(void)
{
    check((sample){.version = "1.2",
                   .declarations = "constant int odd[] = {1, 3}, even[] = {2, 4, 6};\n"
                                   "constant int *constant rows[] = {even + 1, odd};",
                   .body = "CHECK(rows[i % 2][1] == (i % 2 ? 3 : 6));"});
}

const mw_test mw_tests[] = {TEST(scalar_vector_and_struct_arguments),
                            TEST(contents_are_read_at_any_width),
                            TEST(the_widest_vector_as_bytes),
                            TEST(half_arithmetic),
                            TEST(sub_group_functions),
                            TEST(work_group_functions),
                            TEST(c11_atomics),
                            TEST(generic_pointers_and_program_variables),
                            TEST(tables_of_pointers),
                            {0}};
