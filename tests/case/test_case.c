/* Case files: keys, sweeps and arguments. */
#include "base/files.h"
#include "tests/support/cases.h"

/* Every point's label, each followed by "|"; NULL if a point fails. Frees the case. */
static const char *labels_of(mw_case *c)
{
    static char all[2048];
    all[0] = '\0';
    bool ok = c != NULL;
    for (size_t point = 0; ok && point < mw_case_point_count(c); point++) {
        mw_launch *launch = mw_case_launch(c, point, &test_error);
        ok = launch != NULL;
        if (ok)
            snprintf(all + strlen(all), sizeof all - strlen(all), "%s|", launch->label);
        mw_launch_free(launch);
    }
    mw_case_free(c);
    return ok ? all : NULL;
}

/* The parameters start on line 5. */
static mw_case *sweep_of(const char *params)
{
    char text[512];
    snprintf(text, sizeof text, "global = 1\n[params]\n%s", params);
    return case_of(text);
}

static void lists_and_ranges_make_points(void)
{
    static const char *const cases[][2] = {
        {"a = 1", "|"},
        {"T = float, uchar4\nfixed = 3\nn = 1Ki, min(2, fixed)",
         "T=float n=1024|T=float n=2|T=uchar4 n=1024|T=uchar4 n=2|"},
        {"a = -1..1, 9,", "a=-1|a=0|a=1|a=9|"},
        {"a = 1..9 x2", "a=1|a=2|a=4|a=8|"},
        {"a = 1Ki..16Kix4", "a=1024|a=4096|a=16384|"},
        {"x2 = 2\na = 0xf..0x10, 1 .. 1 * x2", "a=15|a=16|a=1|a=2|"},
        {"n = 8\na = 0..n step n / 2", "a=0|a=4|a=8|"},
        {"a = 1, 2\nb = a, 10 * a", "a=1 b=1|a=1 b=10|a=2 b=2|a=2 b=20|"},
        {"a = 1 << 62..0x7fffffffffffffff x2", "a=4611686018427387904|"},
        {"x = 0.5, 2.0", "x=0.5|x=2|"},
        {"w = svm-fine, -DX=1, ../1138_bus.mtx, \"a, b\"", "w=svm-fine|w=-DX=1|w=../1138_bus.mtx|w=a, b|"}};
    for (size_t k = 0; k < MW_COUNT(cases); k++)
        CHECK_TEXT(labels_of(sweep_of(cases[k][0])), cases[k][1]);
}

static void constraints_leave_points_out(void)
{
    static const char *const cases[][2] = {
        {"a = 1..3\nb = 1..3\n[constraints]\nfits = a * b <= 3\nlong enough = b > 1", "a=1 b=2|a=1 b=3|"},
        {"T = char, int\nn = 2, 4\n[constraints]\nbytes = n * sizeof(${T}) == 4", "T=char n=4|"},
        {"b = 0, 2\nq = 8 / b\n[constraints]\nguard = b != 0\nwhole = 8 % b == 0 && q > 1", "b=2|"},
        {"a = 1, 2\n[constraints]\nnone = a > 2\nunreached = misspelt", ""}};
    for (size_t k = 0; k < MW_COUNT(cases); k++)
        CHECK_TEXT(labels_of(sweep_of(cases[k][0])), cases[k][1]);

    mw_case *c = sweep_of("a = 1, 2\n[constraints]\nbig = a > 2");
    REQUIRE(c && mw_case_set(c, "a", "1..6", &test_error) && mw_case_constrain(c, "a % 2", &test_error));
    mw_constraint_effect effect;
    CU_ASSERT(mw_case_constraint(c, 0, &effect) && effect.left_out == 2);
    CU_ASSERT(mw_case_constraint(c, 1, &effect) && effect.left_out == 2 &&
              !mw_case_constraint(c, 2, &effect));
    CHECK_TEXT(labels_of(c), "a=3|a=5|");
}

static void bad_constraints_are_refused(void)
{
    CHECK_FAILS(sweep_of("tile = 1, 2\n[constraints]\nok = 1\nfits = tiel < 2"),
                "t.ini:8: tiel < 2: unknown name");
    CHECK_FAILS(sweep_of("a = 1\n[constraints]\na <= 2"),
                "t.ini:7: a constraint needs a label, as in 'fits = a <=2'");
    CHECK_FAILS(sweep_of("a = 1\n[constraints]\na == 2"), "needs a label");

    /* One that has no value at a single point fails only that point. */
    mw_case *c = sweep_of("b = 0, 2\n[constraints]\nwhole = 8 % b == 0");
    REQUIRE(c && mw_case_point_count(c) == 2);
    CHECK_FAILS(mw_case_launch(c, 0, &test_error), "t.ini:7: 8 % b == 0: ");
    mw_launch *launch = mw_case_launch(c, 1, &test_error);
    CU_ASSERT(launch != NULL);
    mw_launch_free(launch);
    mw_case_free(c);
}

static void bad_sweeps_are_refused(void)
{
    static const char *const cases[][2] = {
        {"a = 1..1G", "t.ini:5: a: the sweep has too many points"},
        {"a = 1..1000\nb = 1..1000\nc = 1..1000", "t.ini:6: b: the sweep has too many points"},
        {"a = -0x7fffffffffffffff..0x7fffffffffffffff", "too many points"},
        {"a = 4..1", "is empty"},
        {"a = 0..8 x2", "a start of 1"},
        {"a = 1..8 x1", "a factor of 2"},
        {"a = 1..8 step 0", "step must be"},
        {"a = 1, 2\nb = a\nc = 1..b", "t.ini:7: c: a range's ends and step cannot depend"},
        {"a = 1,000,000", "t.ini:5: a: a comma separates values"},
        {"a = 1,,2", "a value is missing"},
        {"a = 1;2;4", "expected an operator"},
        {"a = b\nb = 1", "t.ini:5: a: 'b' has no value yet"},
        {"a = a + 1", "has no value yet"},
        {"a = 1, 0\nb = 4 / a", "t.ini:6: b: division by zero (at a=0)"},
        {"items = 1\nn = itemz\nm = 2 * n",
         "t.ini:6: 'n' is used as a number, but is 'itemz': unknown name 'itemz'"},
        {"a b = 1", "is not a name"}};
    for (size_t k = 0; k < MW_COUNT(cases); k++)
        CHECK_FAILS(labels_of(sweep_of(cases[k][0])), cases[k][1]);
}

static void set_replaces_a_parameter(void)
{
    mw_case *c = sweep_of("a = 1, 2\nb = 3\nc = 4\nd = 1..c");
    REQUIRE(c && mw_case_has_param(c, "b") && !mw_case_has_param(c, "B"));
    CHECK_FAILS(mw_case_set(c, "zz", "1", &test_error), "has no parameter 'zz'");
    CHECK_FAILS(mw_case_set(c, "b", "1..1G", &test_error), "too many points");
    CU_ASSERT(test_error.is_usage && mw_case_point_count(c) == 8);
    REQUIRE(mw_case_set(c, "a", "7k", &test_error) && mw_case_set(c, "b", "5,6", &test_error) &&
            mw_case_set(c, "c", "1", &test_error));
    CHECK_TEXT(labels_of(c), "a=7000 b=5 d=1|a=7000 b=6 d=1|");

    c = sweep_of("a = 1, 0\nb = 4 / a\nc = b, 3");
    REQUIRE(c);
    char *label = mw_case_label(c, 3, &test_error);
    CHECK_TEXT(label, "a=0 c=3");
    free(label);
    mw_case_free(c);
}

/* This file stands for those that users have written: it must keep its meaning. */
static void the_sample_of_format_1(void)
{
    mw_case *c = mw_case_open("tests/data/cases/format-1.ini", &test_error);
    REQUIRE(c && mw_case_point_count(c) == 8);
    CHECK_TEXT(mw_case_description(c), "Every key of format 1.");
    mw_launch *launch = mw_case_launch(c, 7, &test_error);
    mw_case_free(c);
    REQUIRE(launch && launch->arg_count == 6);
    CHECK_TEXT(launch->case_name, "format-1");
    CHECK_TEXT(launch->label, "T=float4 where=svm-fine rows=128");
    CHECK_TEXT(launch->options, "-DT=float4 -DSCALE=2.0f");
    CHECK_TEXT(launch->include_directory, "tests/data/cases");
    CU_ASSERT(launch->dimensions == 2 && launch->global[1] == 128 && launch->local[1] == 4 &&
              launch->local[2] == 1);
    CU_ASSERT(launch->cold_cache && launch->seed == 7 && launch->useful_bytes == 8192 * 36);
    const mw_arg *args = launch->args;
    CU_ASSERT(args[0].bytes == 8192 * 16 && args[0].placement == MW_IN_SVM_FINE && args[0].restore);
    CU_ASSERT(args[1].placement == MW_IN_HOST && !args[1].restore && element_of(&args[1], 0) < 8192);
    CU_ASSERT(args[2].bytes == 20 && element_of(&args[2], 4) == 7);
    CU_ASSERT(args[3].kind == MW_ARG_LOCAL && args[3].bytes == 4 * 32 * 33);
    CU_ASSERT(args[4].value_count == 4 && args[4].values[1].real == 2.5 && args[5].values[0].integer == 128);
    mw_launch_free(launch);
}

static void a_case_as_people_save_it(void)
{
    char folder[600], path[700];
    snprintf(folder, sizeof folder, "%s/mes données", test_directory());
    REQUIRE(mw_make_directory(folder, &test_error));
    test_file("mes données/é #1.cl", "\xef\xbb\xbfkernel\r\n");
    snprintf(path, sizeof path, "%s",
             test_file("mes données/A.INI",
                       "\xef\xbb\xbf; Title\r\n  [CASE]\r\n\tKernel = \"é #1.cl\" ; ours\r\n  GLOBAL: '2 * "
                       "n'  \r\n  Cache = Cold\r\n\r\n[Params]\r\n n = \"32, 1 Ki\" # both\r\n"));
    mw_case *c = mw_case_open(path, &test_error);
    mw_launch *launch = c ? mw_case_launch(c, 1, &test_error) : NULL;
    REQUIRE(launch);
    CU_ASSERT(launch->global[0] == 2048 && launch->cold_cache);
    CHECK_TEXT(launch->source, "kernel\n");
    CHECK_TEXT(launch->case_name, "A");
    mw_launch_free(launch);
    mw_case_free(c);
}

static void the_default_group_divides_the_grid(void)
{
    static const struct {
        const char *global;
        uint64_t local[3];
    } cases[] = {{"global = 1Mi", {256, 1, 1}},       {"global = 1000", {250, 1, 1}},
                 {"global = 960", {192, 1, 1}},       {"global = 257", {1, 1, 1}},
                 {"global = 1024, 1024", {32, 8, 1}}, {"global = (1024, 2)", {128, 2, 1}},
                 {"global = 4, 4, 1024", {4, 4, 16}}};
    for (size_t k = 0; k < MW_COUNT(cases); k++) {
        const mw_launch *launch = launch_of(cases[k].global);
        CU_ASSERT(launch && launch->local_is_default &&
                  memcmp(launch->local, cases[k].local, sizeof launch->local) == 0);
    }
}

static void a_grid_counts_blocks(void)
{
    static const struct {
        const char *keys;
        unsigned dimensions;
        uint64_t global[3], local[3];
    } cases[] = {{"grid = 5\nblock = 256", 1, {1280, 1, 1}, {256, 1, 1}},
                 {"block = 32, 8\ngrid = 5", 2, {160, 8, 1}, {32, 8, 1}},
                 {"Grid = (2, 3, 4)\nBLOCK = 64", 3, {128, 3, 4}, {64, 1, 1}}};
    for (size_t k = 0; k < MW_COUNT(cases); k++) {
        const mw_launch *launch = launch_of(cases[k].keys);
        REQUIRE(launch);
        CU_ASSERT(launch->dimensions == cases[k].dimensions && !launch->local_is_default);
        CU_ASSERT(memcmp(launch->global, cases[k].global, sizeof launch->global) == 0);
        CU_ASSERT(memcmp(launch->local, cases[k].local, sizeof launch->local) == 0);
    }
    static const char *const bad[][2] = {
        {"global = 64\ngrid = 2\nblock = 32", "t.ini:4: 'grid' does not go with 'global'"},
        {"grid = 2\nlocal = 32", "t.ini:4: 'grid' does not go with 'local'"},
        {"block = 32\nglobal = 64", "t.ini:4: 'block' does not go with 'global'"},
        {"grid = 2", "t.ini:3: 'grid' needs 'block'"},
        {"block = 2", "t.ini:3: 'block' needs 'grid'"},
        {"grid = 0\nblock = 32", "t.ini:3: grid: a size must be at least 1"},
        {"grid = 1Ti\nblock = 1, 2", "t.ini:4: block: too many threads"},
        {"global = 1\nshared = -1", "t.ini:4: shared: it is from 0 to"},
        {"global = 1\nshared = 16", "t.ini:4: shared: it is for .cu and .ptx kernels"}};
    for (size_t k = 0; k < MW_COUNT(bad); k++)
        CHECK_FAILS(launch_of(bad[k][0]), bad[k][1]);
}

static void shared_memory_and_null_pointers(void)
{
    test_file("k.cu", "");
    mw_case *c = mw_case_open(
        test_file("cuda.ini", "[case]\nkernel = k.cu\nentry = f<float, ${pad}>\ngrid = 1\nblock = 32\n"
                              "shared = 32 * (32 + pad) * sizeof(float)\n[params]\npad = 1\nbias = null\n"
                              "[args]\na = null\nb = bias\nc = nullptr\nd = 0\n"),
        &test_error);
    mw_launch *launch = c ? mw_case_launch(c, 0, &test_error) : NULL;
    mw_case_free(c);
    REQUIRE(launch && launch->arg_count == 4);
    CHECK_TEXT(launch->entry, "f<float, 1>");
    CU_ASSERT(launch->shared_bytes == 4224);
    for (size_t k = 0; k < 4; k++) {
        const mw_arg *arg = &launch->args[k];
        CU_ASSERT(arg->kind == MW_ARG_VALUE && arg->value_count == 1 && arg->values[0].integer == 0);
        CU_ASSERT(arg->is_null == (k < 3));
    }
    mw_launch_free(launch);

    const mw_launch *named = launch_of("global = 1\n[params]\nnull = 7\n[args]\na = null");
    CU_ASSERT(named && !named->args[0].is_null && named->args[0].values[0].integer == 7);
}

static void bad_keys_and_arguments_are_refused(void)
{
    static const char *const keys[][2] = {
        {"", "t.ini:1: [case] needs 'global'"},
        {"golbal = 1", "t.ini:3: unknown key 'golbal' in [case]; did you mean 'global'?"},
        {"global = 1\nGLOBAL = 2", "t.ini:4: 'global' is given twice"},
        {"global = 1\n[parms]\na = 1", "t.ini:4: unknown section [parms]"},
        {"future = 1\nformat = 3", "t.ini:4: this memwall reads case files of format 1 or 2"},
        {"global =", "has no value"},
        {"global = 0", "t.ini:3: global: a size must be at least 1"},
        {"global = 1.5", "not a whole number"},
        {"global = 1, 1, 1, 1", "three dimensions"},
        {"global = 1G, 1G", "too many work-items"},
        {"global = 100\nlocal = 64", "t.ini:4: local: 64 does not divide"},
        {"global = 8, 8\nlocal = 8", "one size for each dimension"},
        {"global = 1\ncache = hot", "warm or cold"},
        {"global = 1\nrestore = a", "'a' is not a buffer"},
        {"global = 1\noptions = ${T", "no closing"},
        {"global = 1\nuseful_bytes = -1", "at least 1"},
        {"global = 1\n[params]\nT = int\n[args]\na = T[1]", "write ${T}"}};
    for (size_t k = 0; k < MW_COUNT(keys); k++)
        CHECK_FAILS(launch_of(keys[k][0]), keys[k][1]);
    static const char *const args[][2] = {
        {"flaot[4]", "t.ini:5: a: unknown type 'flaot'; did you mean 'float'?"},
        {"int[0]", "at least one element"},
        {"int[1T]", "too large"},
        {"int[4", "no closing ]"},
        {"int[]", "only with 'from FILE'"},
        {"int[4] with i", "expected 'of'"},
        {"int[4] in cloud", "not 'cloud'"},
        {"local int[4] of i", "no contents"},
        {"int[] from absent.npy", "absent.npy: cannot read"},
        {"int[99999999999999999999]", "overflow"}};
    for (size_t k = 0; k < MW_COUNT(args); k++)
        CHECK_FAILS(arg_of(args[k][0]), args[k][1]);
    CHECK_FAILS(mw_case_parse("[case]\nglobal = 1\nkernel = absent.cl", "t.ini", &test_error),
                "t.ini:3: kernel: absent.cl: cannot read");
    CHECK_FAILS(mw_case_open("bnaks", &test_error), "did you mean 'banks'?");
}

static void arguments_bind_by_name_and_must_fit(void)
{
    const mw_launch *launch =
        launch_of("global = 1\n[args]\nsize = (300, -1, 0.5, 0xffffffffffffffff, 1e40)\nout = int[1]");
    const mw_arg *args[3];
    REQUIRE(launch && mw_launch_bind(launch, (const char *[]){"out", "size"}, 2, args, &test_error));
    CU_ASSERT(args[0] == &launch->args[1] && args[1] == &launch->args[0]);
    CHECK_FAILS(mw_launch_bind(launch, (const char *[]){"out", "sizes"}, 2, args, &test_error),
                "t.ini:5: the kernel has no parameter 'size'; did you mean 'sizes'?");
    CHECK_FAILS(mw_launch_bind(launch, (const char *[]){"out", "size", "n"}, 3, args, &test_error),
                "t.ini:4: the kernel's argument 'n' is missing");

    int16_t narrow;
    uint64_t wide;
    CU_ASSERT(mw_arg_store_value(launch, launch->args, 1, MW_SHORT, &narrow, &test_error) && narrow == -1);
    CU_ASSERT(mw_arg_store_value(launch, launch->args, 3, MW_ULONG, &wide, &test_error) &&
              wide == UINT64_MAX);
    static const mw_scalar too_small[] = {MW_UCHAR, MW_ULONG, MW_INT, MW_LONG, MW_FLOAT, MW_INT};
    for (size_t k = 0; k < MW_COUNT(too_small); k++)
        CHECK_FAILS(mw_arg_store_value(launch, launch->args, k, too_small[k], &wide, &test_error),
                    "t.ini:5: size: ");
}

static void flags_stand_for_a_file(void)
{
    const char *args[] = {"steps=1,2", "next = uint[64 * steps] of i", "out=uint[64]"};
    mw_case_flags flags = {
        .kernel_path = "kernels/chase.cl", .global = "64 * steps", .args = args, .arg_count = 3};
    CHECK_TEXT(labels_of(mw_case_from_flags(&flags, &test_error)), "steps=1|steps=2|");
    args[2] = "out=uint[-1]";
    CHECK_FAILS(labels_of(mw_case_from_flags(&flags, &test_error)), "in your settings: out: a buffer needs");
    CU_ASSERT(test_error.is_usage);
    args[2] = "out";
    CHECK_FAILS(mw_case_from_flags(&flags, &test_error), "NAME=VALUE");
}

/* Damage to a good case gives a launch or a located message, never a crash. */
static void damaged_cases_fail_cleanly(void)
{
    static const char symbols[] = "()[]{},.=$#\"' \n0x-/i";
    const char *path = "tests/data/cases/format-1.ini";
    char *text = mw_read_text(path, &test_error);
    REQUIRE(text);
    uint64_t seed = 4;
    size_t refused = 0;
    for (int round = 0; round < 2000; round++) {
        const uint32_t at = next_random(&seed, (uint32_t)strlen(text));
        const char original = text[at];
        text[at] = symbols[next_random(&seed, sizeof symbols)];
        mw_case *c = mw_case_parse(text, path, &test_error);
        mw_launch *launch = c ? mw_case_launch(c, mw_case_point_count(c) - 1, &test_error) : NULL;
        REQUIRE(launch || strncmp(test_error.message, path, strlen(path)) == 0);
        refused += !launch;
        mw_launch_free(launch);
        mw_case_free(c);
        text[at] = original;
    }
    CU_ASSERT(refused > 500 && refused < 2000);
    free(text);
}

const mw_test mw_tests[] = {TEST(lists_and_ranges_make_points),
                            TEST(constraints_leave_points_out),
                            TEST(bad_constraints_are_refused),
                            TEST(bad_sweeps_are_refused),
                            TEST(set_replaces_a_parameter),
                            TEST(the_sample_of_format_1),
                            TEST(a_case_as_people_save_it),
                            TEST(the_default_group_divides_the_grid),
                            TEST(a_grid_counts_blocks),
                            TEST(shared_memory_and_null_pointers),
                            TEST(bad_keys_and_arguments_are_refused),
                            TEST(arguments_bind_by_name_and_must_fit),
                            TEST(flags_stand_for_a_file),
                            TEST(damaged_cases_fail_cleanly),
                            {0}};
