/* Whatever cannot be traced is refused with its file, its line and its cause. */
#include "tests/trace/kernel/tracing.h"

#include <string.h>

/* In a case made from this, the first argument is on line 6. */
#define LAUNCH "global = 128\nlocal = 64\n[args]\n"
#define BUFFER_AND_N LAUNCH "a = int[128] of 0\nn = 0"
#define KERNEL "kernel void k(global int *a, int n) {\n"

static bool traces(const char *source, const char *rest)
{
    mw_tracer *tracer = test_tracer();
    trace t = {launch_of(source, rest), NULL};
    t.workload = mw_tracer_open(tracer, t.launch, &like_nvidia, &test_error);
    const bool ok = t.workload && run_groups(t.workload, 0, t.workload->group_count, NULL, NULL);
    end_trace(t);
    return ok;
}

static void a_kernel_that_does_not_compile(void)
{
    CHECK_FAILS(traces(KERNEL "a[0] = 1;\na[1] = b;\n}", BUFFER_AND_N),
                "k.cl:3:8: error: use of undeclared identifier 'b'");
    test_file("bad.clh", "\nint f(void) { return }\n");
    CHECK_FAILS(traces("#include \"bad.clh\"\n" KERNEL "}", BUFFER_AND_N), "bad.clh:2:22: error: expected");
    CHECK_FAILS(traces("\n#include \"absent.clh\"\n", BUFFER_AND_N), "k.cl:2:10: fatal error: 'absent.clh'");
    CHECK_FAILS(traces(KERNEL "}", "options = -O9\n" BUFFER_AND_N), "\"-O9\" is not an OpenCL build option");
}

static void a_missing_entry(void)
{
    const char *two = KERNEL "}\nkernel void other(void) {}";
    CHECK_FAILS(traces(two, BUFFER_AND_N), "needs an entry: one of k, other");
    CHECK_FAILS(traces(two, "entry = kk\n" BUFFER_AND_N), "has no kernel named kk; it has k, other");
    CHECK_FAILS(traces(two, "entry = kk\n" BUFFER_AND_N), "k.ini:3: ");
    CHECK_FAILS(traces("int f(void) { return 1; }", BUFFER_AND_N), "k.cl has no kernel");
}

static void wrong_arguments(void)
{
    CHECK_FAILS(traces(KERNEL "}", LAUNCH "a = int[1]"), "k.ini:5: the kernel's argument 'n' is missing");
    CHECK_FAILS(traces(KERNEL "}", BUFFER_AND_N "\nextra = 1"), "k.ini:8: ");
    CHECK_FAILS(traces(KERNEL "}", LAUNCH "a = 1\nn = 1"),
                "k.ini:6: the kernel's parameter a (int*) needs a buffer");
    CHECK_FAILS(traces(KERNEL "}", LAUNCH "a = int[1]\nn = int[1]"),
                "k.ini:7: the kernel's parameter n (int) needs a value");
    CHECK_FAILS(traces(KERNEL "}", LAUNCH "a = int[1]\nn = 3G"), "does not fit in the type int");
    CHECK_FAILS(traces("\n__attribute__((reqd_work_group_size(32, 1, 1)))" KERNEL "}", BUFFER_AND_N),
                "k.cl:2: k requires local = 32, 1, 1");
}

static void accesses_out_of_bounds(void)
{
    CU_ASSERT(traces(KERNEL "a[get_global_id(0)] = 1; }", BUFFER_AND_N));
    CHECK_FAILS(
        traces(KERNEL "a[get_global_id(0) + 1] = 1; }", BUFFER_AND_N),
        "k.cl:2: work-item 127 writes a[128], which is out of bounds: a has 128 elements (512 bytes)");
    CHECK_FAILS(traces(KERNEL "\na[5] = a[(int)get_global_id(0) - 1]; }", BUFFER_AND_N),
                "k.cl:3: work-item 0 reads a[-1]");
    CHECK_FAILS(traces(KERNEL "int i = get_global_id(0);\natomic_inc(a + i * i); }", BUFFER_AND_N),
                "k.cl:3: work-item 12 updates a[144]");
    CHECK_FAILS(traces(KERNEL "vstore4(0, 0, a + 126); }", BUFFER_AND_N),
                "k.cl:2: work-item 0 writes a[128]");
    CHECK_FAILS(
        traces(KERNEL "local int tile[63];\ntile[get_local_id(0)] = 1;\na[0] = tile[n]; }", BUFFER_AND_N),
        "k.cl:3: work-item 63 writes tile[63]");
    CHECK_FAILS(traces(KERNEL "int own[4] = {n};\na[0] = own[get_local_id(0)]; }", BUFFER_AND_N),
                "k.cl:3: work-item 4 reads own[4]");
    CHECK_FAILS(traces(KERNEL "*(global int *)(long)a[0] = 1; }", BUFFER_AND_N),
                "k.cl:2: work-item 0 writes through a null or stray pointer");
    CHECK_FAILS(traces(KERNEL "a[get_global_id(1) * 64] = 1; }",
                       "global = 4, 4\nlocal = 2, 2\n[args]\na = int[128]\nn = 0"),
                "k.cl:2: work-item (0, 2) writes a[128]");
}

static void only_active_lanes_can_fail(void)
{
    CU_ASSERT(traces(KERNEL "int i = get_global_id(0);\nif (i * i < 128) a[i * i] = 1;\n"
                            "if (i % 5) a[100 / (i % 5)] = 2; }",
                     BUFFER_AND_N));
    CHECK_FAILS(traces(KERNEL "a[100 / (int)(get_global_id(0) ^ 3)] = 1; }", BUFFER_AND_N),
                "k.cl:2: work-item 3 meets an integer division by zero");
}

static void divergent_barriers(void)
{
    CHECK_FAILS(traces(KERNEL "if (get_local_id(0) < 5)\nbarrier(CLK_LOCAL_MEM_FENCE); }", BUFFER_AND_N),
                "k.cl:3: work-item 5 skips this barrier");
    CHECK_FAILS(traces(KERNEL "if (get_local_id(0) < 32)\nbarrier(CLK_LOCAL_MEM_FENCE); }", BUFFER_AND_N),
                "k.cl:3: work-item 32 skips this barrier");
    CHECK_FAILS(traces(KERNEL "if (get_local_id(0) >= 32)\nbarrier(CLK_LOCAL_MEM_FENCE); }", BUFFER_AND_N),
                "k.cl:3: work-item 32 waits at this barrier after others have ended");
    CHECK_FAILS(traces(KERNEL
                       "for (int k = 0; k <= get_local_id(0) / 32; k++)\nbarrier(CLK_LOCAL_MEM_FENCE); }",
                       BUFFER_AND_N),
                "a divergent barrier");
}

static void endless_loops(void)
{
    CHECK_FAILS(traces(KERNEL "for (;;) atomic_inc(a); }", BUFFER_AND_N),
                "k.cl:2: work-item 0 is in an endless loop: nothing leaves it");
    /* A step of zero, a flag that nothing sets, and a cycle of pointers. */
    CHECK_FAILS(traces(KERNEL "for (int k = get_local_id(0); k < 100; k += n) a[k] += 1; }", BUFFER_AND_N),
                "is in an endless loop: it keeps coming back");
    CU_ASSERT_PTR_NOT_NULL(strstr(test_error.message, "k.cl:2: "));
    CHECK_FAILS(traces(KERNEL "while (!atomic_or(a, 0)) continue; }", BUFFER_AND_N),
                "is in an endless loop: it keeps coming back");
    CHECK_FAILS(traces(KERNEL "while (a[n] >= 0) n = a[n];\na[0] = n; }",
                       LAUNCH "a = int[128] of (i + 1) % 128\nn = 0"),
                "is in an endless loop: it keeps coming back");
    CHECK_FAILS(
        traces(KERNEL "for (int k = 0; k < 100; k += n) barrier(CLK_LOCAL_MEM_FENCE); }", BUFFER_AND_N),
        "is in an endless loop");
    /* This one never repeats itself. */
    CHECK_FAILS(traces(KERNEL
                       "float x = n;\nfor (ulong k = 0; k != 1; k += n + 2) x = pow(x, x);\na[0] = x; }",
                       BUFFER_AND_N),
                "k.cl:3: work-item 0 is still in this loop after 100 million instructions");
}

/* Their registers repeat, but memory does not. */
static void long_waits_are_not_endless(void)
{
    CU_ASSERT(traces(KERNEL "while (atomic_inc(a) < 3000000) continue; }", BUFFER_AND_N));
    CU_ASSERT(traces(KERNEL
                     "volatile global int *flag = a;\nif (get_local_id(0) < 32) while (!*flag) continue;\n"
                     "else { for (int k = 0; k < 100000; k++) flag[1 + k % 2]; *flag = 1; } }",
                     BUFFER_AND_N));
}

static void unsupported_features(void)
{
    CHECK_FAILS(traces("\nkernel void k(read_only image2d_t picture) {}", LAUNCH),
                "k.cl:2: the parameter picture (image2d_t) is not supported");
    CHECK_FAILS(traces("\nkernel void k(read_only pipe int in) {}", "options = -cl-std=CL2.0\n" LAUNCH),
                "k.cl:2: the parameter in");
    CHECK_FAILS(traces("int f(int x);\n" KERNEL "a[0] = f(n); }", BUFFER_AND_N),
                "k.cl:3: the function f is declared but never defined");
    CHECK_FAILS(traces("int f(int x) {\nreturn x ? f(x - 1) + f(x - 2) : 1; }\n" KERNEL "a[0] = f(n); }",
                       BUFFER_AND_N),
                "k.cl:2: the call to f is recursive");
    CHECK_FAILS(traces(KERNEL "__asm__ volatile(\"nop\"); }", BUFFER_AND_N),
                "k.cl:2: inline assembly is not supported");
    CHECK_FAILS(traces(KERNEL "a[0] = is_valid_event(create_user_event()); }",
                       "options = -cl-std=CL2.0\n" BUFFER_AND_N),
                "k.cl:2: the function create_user_event is not supported");
}

const mw_test mw_tests[] = {TEST(a_kernel_that_does_not_compile),
                            TEST(a_missing_entry),
                            TEST(wrong_arguments),
                            TEST(accesses_out_of_bounds),
                            TEST(only_active_lanes_can_fail),
                            TEST(divergent_barriers),
                            TEST(endless_loops),
                            TEST(long_waits_are_not_endless),
                            TEST(unsupported_features),
                            {0}};
