/* The OpenCL C for a buffer's contents gives the host's bits, and faults where the host does. It runs on the
 * first device of any kind, and is skipped without one. */
#include "tests/case/formulas.h"
#include "tests/trace/kernel/opencl_run.h"

static const char fill_kernel[] =
    "kernel void fill(global ulong *out, global int *faults, global const long *constants)\n"
    "{\n"
    "    const size_t i = get_global_id(0);\n"
    "    faults[i] = 0;\n"
    "    out[i] = mw_element(i, constants, faults + i);\n"
    "}\n";

static void fill_on_device(const mw_contents *contents, uint64_t *bits, int32_t *faults)
{
    size_t count = 0;
    const int64_t *constants = mw_contents_constants(contents, &count);
    char *formula = mw_contents_opencl(contents, &test_error);
    char *source = formula ? mw_format(&test_error, "%s%s", formula, fill_kernel) : NULL;
    char *text = mw_format(
        &test_error,
        "[case]\nkernel = k.cl\nentry = fill\noptions = -Werror\nglobal = n\nlocal = 1\n[params]\nn = "
        "%d\n[args]\nout = ulong[n]\nfaults = int[n]\nconstants = long[] from c.bin\n",
        FORMULA_ELEMENTS);
    REQUIRE(source && text);
    const mw_case_file files[] = {{"k.cl", source, strlen(source)},
                                  {"c.bin", constants, count * sizeof *constants}};
    mw_case *c = mw_case_parse_with_files(text, "k.ini", files, MW_COUNT(files), &test_error);
    mw_launch *launch = c ? mw_case_launch(c, 0, &test_error) : NULL;
    REQUIRE(launch);
    void *outputs[MAX_TEST_ARGS];
    run_on_platform("", launch, outputs);
    memcpy(bits, outputs[0], FORMULA_ELEMENTS * sizeof *bits);
    memcpy(faults, outputs[1], FORMULA_ELEMENTS * sizeof *faults);
    mw_launch_free(launch);
    mw_case_free(c);
    void *const owned[] = {outputs[0], outputs[1], outputs[2], text, source, formula};
    for (size_t k = 0; k < MW_COUNT(owned); k++)
        free(owned[k]);
}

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
