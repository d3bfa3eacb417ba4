/* Contents that the host computes: structs, buffers from buffers, Zipf indices and graphs. */
#include "tests/support/cases.h"

#include <math.h>

/* `lines` start on line 5. */
static const mw_launch *args_of(const char *lines)
{
    char text[1024];
    snprintf(text, sizeof text, "global = 1\n[args]\n%s\n", lines);
    return launch_of(text);
}

static const void *data_of(const mw_launch *launch, size_t k)
{
    REQUIRE(launch && mw_contents_data(launch->args[k].contents));
    return mw_contents_data(launch->args[k].contents);
}

/* The last buffer, which must hold ints or doubles, as text; NULL on failure. */
static const char *last_of(const char *lines)
{
    static char text[512];
    const mw_launch *launch = args_of(lines);
    if (!launch)
        return NULL;
    const mw_arg *arg = &launch->args[launch->arg_count - 1];
    union {
        int32_t ints[32];
        double reals[16];
    } data;
    REQUIRE(arg->bytes <= sizeof data && mw_contents_read(arg->contents, 0, arg->bytes, &data, &test_error));
    text[0] = '\0';
    for (uint64_t k = 0; k < arg->bytes / mw_type_bytes(arg->type); k++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%g", k ? " " : "",
                 arg->type.scalar == MW_INT ? data.ints[k] : data.reals[k]);
    return text;
}

static void structs_are_laid_out_as_in_opencl(void)
{
    static const struct {
        const char *type;
        unsigned bytes, counted_in;
    } layouts[] = {{"{char}[1]", 1, 1},
                   {"{char, double}[1]", 16, 16},
                   {"{int, char}[1]", 8, 8},
                   {"{int, float[3]}[1]", 16, 16},
                   {"{int, float3}[1]", 32, 32},
                   {"{char, short, char}[1]", 6, 1},
                   {"{float3 a[2], half}[1]", 48, 1}};
    for (size_t k = 0; k < MW_COUNT(layouts); k++) {
        const mw_arg *arg = arg_of(layouts[k].type);
        REQUIRE(arg);
        CU_ASSERT_EQUAL(arg->bytes, layouts[k].bytes);
        CU_ASSERT_EQUAL(mw_type_bytes(arg->type), layouts[k].counted_in);
    }
    /* Bytes 0, 4, 16 to 27 and 32 to 35, and padding up to 48. */
    const mw_launch *launch = args_of(
        "a = {char tag, int, float3 at, ushort pair[2]}[3] of {i + 1, -i, {i, 0.5, 2}, 7 + i} in host");
    const uint32_t third[] = {3,          0xfffffffe, 0,          0, 0x40000000, 0x3f000000,
                              0x40000000, 0,          0x00090009, 0, 0,          0};
    CU_ASSERT_EQUAL(memcmp((const char *)data_of(launch, 0) + 96, third, sizeof third), 0);
    CU_ASSERT(launch->args->bytes == 144 && launch->args->placement == MW_IN_HOST);
    CU_ASSERT_EQUAL(element_of(launch->args, 48), 2);
}

static void fields_are_random_independently(void)
{
    const struct {
        int32_t a, b[2];
        float c;
        int32_t d;
    } *nodes =
        data_of(args_of("a = {int, int[2], float, int}[70000] of {random(10), random(10), default}"), 0);
    size_t same = 0, defaults = 0;
    for (size_t k = 0; k < 70000; k++) {
        same += nodes[k].a == nodes[k].b[0] && nodes[k].a == nodes[k].b[1];
        defaults += nodes[k].c > 0 && nodes[k].c < 1 && nodes[k].d >= 1 && nodes[k].d <= 100;
    }
    CHECK_NEAR(same, 700, 0.15);
    CU_ASSERT_EQUAL(defaults, 70000);
}

#define KEYS "k = short[5] of i == 1 ? -300 : i == 4 ? 0 : 2 + i % 2\n" /* 2 -300 2 3 0 */

static void buffers_come_from_buffers(void)
{
    static const char *const samples[][2] = {
        {KEYS "a = int[] from prefix_sums(k)", "0 2 -298 -296 -293 -293"},
        {KEYS "a = int[2] from prefix_sums( k ) in host", "0 2"},
        {KEYS "a = int[] from sorted(k)", "-300 0 2 2 3"},
        {KEYS "a = int[] from sorted_order(k)", "1 4 0 2 3"},
        {KEYS "o = int[] from sorted_order(k)\na = int[5] of k[o[i]]", "-300 0 2 2 3"},
        {KEYS "a = int[k[3] + 1] of i > 0 ? k[i - 1] / 2 : k[0] * 9", "18 1 -150 1"},
        {KEYS "s = {int, int}[2] of {k[i], 1}\na = int[1] of k[1]", "-300"},
        {"k = double[4] of 1.5 - i\na = double[] from sorted(k)", "-1.5 -0.5 0.5 1.5"},
        {"k = half[4] of 1.5 - i\na = double[] from prefix_sums(k)", "0 1.5 2 1.5 0"},
        {"k = float2[2] of 1.5 - i\na = double[2] of k[2 * i + 1] * 3", "1.5 -4.5"},
        {"k = ulong[3] of 1 - i\na = int[] from sorted_order(k)", "1 0 2"},
        {"k = uchar[2] of 200\ns = uchar[2] from prefix_sums(k)\na = int[1] of s[1]", "200"}};
    for (size_t k = 0; k < MW_COUNT(samples); k++)
        CHECK_TEXT(last_of(samples[k][0]), samples[k][1]);

    const mw_launch *launch =
        args_of(KEYS "a = k[1]\nb = 2 * k[3]\nc = (k[0], 1)\nd = int[1T / 8] of i % k[3]");
    REQUIRE(launch);
    CU_ASSERT(launch->args[1].values->integer == -300 && launch->args[2].values->integer == 6);
    CU_ASSERT(launch->args[3].values->integer == 2 && !mw_contents_data(launch->args[4].contents));
}

static void wide_keys_are_sorted(void)
{
    enum { COUNT = 100003 };
    const mw_launch *launch = args_of("k = long[100003] of (shuffle(i, 100003) - 50000) * 123456789012345\n"
                                      "s = long[] from sorted(k)\no = uint[] from sorted_order(k)");
    const int64_t *sorted = data_of(launch, 1);
    const uint32_t *order = data_of(launch, 2);
    size_t right = 0;
    for (int64_t k = 0; k < COUNT; k++)
        right += sorted[k] == (k - 50000) * 123456789012345 &&
                 (int64_t)element_of(launch->args, order[k]) == sorted[k];
    CU_ASSERT_EQUAL(right, COUNT);
}

static void zipf_follows_its_law(void)
{
    enum { RANKS = 50, DRAWS = 200000 };
    static const double exponents[] = {0, 0.5, 1, 1.000000001, 1.1, 2.5};
    for (size_t e = 0; e < MW_COUNT(exponents); e++) {
        char line[96];
        snprintf(line, sizeof line, "a = uint[%d] of zipf(%d, %.10g)", DRAWS, RANKS, exponents[e]);
        const uint32_t *ranks = data_of(args_of(line), 0);
        double seen[RANKS + 1] = {0}, total = 0, chi_square = 0;
        for (size_t k = 0; k < DRAWS; k++)
            seen[ranks[k] < RANKS ? ranks[k] : RANKS]++;
        for (int k = 0; k < RANKS; k++)
            total += pow(k + 1, -exponents[e]);
        for (int k = 0; k < RANKS; k++) {
            const double expected = DRAWS * pow(k + 1, -exponents[e]) / total;
            chi_square += pow(seen[k] - expected, 2) / expected;
        }
        CU_ASSERT(seen[RANKS] == 0 && chi_square < 95); /* 49 degrees of freedom pass it once in 10,000 */
    }
    /* The harmonic numbers of 2^20 and 2^40 are 14.44 and 28.30. */
    const uint64_t *wide = data_of(args_of("a = ulong[200000] of zipf(1Ti, 1)"), 0);
    size_t low = 0;
    for (size_t k = 0; k < DRAWS; k++)
        low += wide[k] < 1 << 20;
    CHECK_NEAR(low, DRAWS * 14.44 / 28.30, 0.01);
    CHECK_TEXT(
        last_of("a = int[3] of zipf(1, 1.1) + zipf(9, 100) + (shuffle(zipf(99, 100), 99) == shuffle(0, 99))"),
        "1 1 1");
}

#define GRAPH_ARGS                                                                                \
    "[args]\ns = uint[] from row_offsets(g)\nc = uint[] from column_indices(g)\nr = uint[] from " \
    "row_indices(g)\nv = float[] from values(g)\nsizes = (rows(g), columns(g), nonzeros(g))\n"

static const mw_launch *graph_of(const char *arguments)
{
    char text[512];
    snprintf(text, sizeof text, "global = 1\n[params]\ng = power_law(%s)\n" GRAPH_ARGS, arguments);
    return launch_of(text);
}

static int compare_columns(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static void graphs_are_simple_symmetric_and_sorted(void)
{
    const mw_launch *launch = graph_of("10k, 2 * 8, 2.1");
    const uint32_t *starts = data_of(launch, 0), *columns = data_of(launch, 1), *rows = data_of(launch, 2);
    const float *values = data_of(launch, 3);
    const mw_number *sizes = launch->args[4].values;
    CU_ASSERT(sizes[0].integer == 10000 && sizes[1].integer == 10000 && sizes[2].integer == starts[10000]);
    CHECK_NEAR(starts[10000], 160000, 0.015); /* the standard deviation is 0.3% */
    size_t right = 0;
    for (uint32_t row = 0; row < 10000; row++) {
        for (uint32_t k = starts[row]; k < starts[row + 1]; k++) {
            const uint32_t other = columns[k];
            right += other < 10000 && other != row && rows[k] == row && values[k] == 1 &&
                     (k == starts[row] || columns[k - 1] < other) &&
                     bsearch(&row, columns + starts[other], starts[other + 1] - starts[other], sizeof row,
                             compare_columns);
        }
    }
    CU_ASSERT_EQUAL(right, starts[10000]);
    CHECK_NEAR(starts[5000], 80000, 0.25); /* in order of weight, the first half would hold nine tenths */
    CHECK_TEXT(last_of("a = int[] from column_indices(power_law(3, 2, 2))"), "1 2 0 2 0 1");
}

/* With the exponent 3 and the mean 16, the share of rows whose degree is at least d tends to (8 / d)^2. */
static void degrees_follow_the_power_law(void)
{
    const uint32_t *starts = data_of(graph_of("50k, 16, 3"), 0);
    for (uint32_t degree = 40; degree <= 160; degree *= 2) {
        size_t rows = 0;
        for (size_t row = 0; row < 50000; row++)
            rows += starts[row + 1] - starts[row] >= degree;
        CHECK_NEAR(rows, 50000 * pow(8.0 / degree, 2), 0.12);
    }
}

static void a_sweep_shares_only_what_is_the_same(void)
{
    mw_case *c = case_of("global = 1\n[params]\nn = 100, 200\n"
                         "g = power_law(n, 4, 2.5), power_law(n, 4, 2.5, 7)\nunused = 1, 2\n"
                         "[args]\ns = uint[50] from row_offsets(g)\nt = uint[50] of s[i] + 1\n"
                         "u = uint[] from prefix_sums(t)\n");
    REQUIRE(c);
    mw_launch *points[5];
    for (size_t k = 0; k < MW_COUNT(points); k++)
        REQUIRE((points[k] = mw_case_launch(c, k, &test_error)));
    mw_case_free(c);
    CHECK_TEXT(points[2]->label, "n=100 g=power_law(100,4,2.5,7) unused=1");
    for (size_t k = 0; k < 3; k++) {
        CU_ASSERT_PTR_EQUAL(data_of(points[0], k), data_of(points[1], k));
        CU_ASSERT_NOT_EQUAL(memcmp(data_of(points[0], k), data_of(points[2], k), 200), 0);
        CU_ASSERT_NOT_EQUAL(memcmp(data_of(points[0], k), data_of(points[4], k), 200), 0);
    }
    for (size_t k = 0; k < MW_COUNT(points); k++)
        mw_launch_free(points[k]);
}

static void mistakes_are_explained(void)
{
    static const char *const mistakes[][2] = {
        {"a = {int, flaot}[4]", "t.ini:5: a: field 2: unknown type 'flaot'; did you mean 'float'?"},
        {"a = {}[4]", "a value is missing"},
        {"a = {int, {int}}[4]", "cannot hold a struct"},
        {"a = {int[1025]}[4]", "at most 1024 numbers"},
        {"a = {int, int}[4] of i", "a value for each field"},
        {"a = {int}[4] of {1, 2}", "more values than the struct's 1 field"},
        {"a = {int, float3 at}[4] of {1, {2, 3}}", "field at: it takes one value, or a list of exactly 3"},
        {"a = {int, int}[9] of {1, 1 / (i - 5)}", "t.ini:5: a: field 2: at i = 5: division by zero"},
        {"a = {int, int}[] from a.bin", "structs take 'of'"},
        {"a = {int, int}[1Gi]", "take 8 GiB, and the limit is 4 GiB"},
        {"a = {int}[4]\nb = a[0]", "holds structs"},
        {"a = int[4] of a[i]", "'a' cannot be computed from itself"},
        {"a = int[] from sorted(k)\n" KEYS, "t.ini:5: a: there is no buffer 'k' above"},
        {KEYS "a = int[6] of k[i]", "t.ini:6: a: at i = 5: the index 5 is outside the 5 elements"},
        {KEYS "a = k[-1]", "the index -1 is outside"},
        {KEYS "a = k[0.5]", "needs whole numbers"},
        {KEYS "a = int[k]", "'k' is a buffer, not a number"},
        {KEYS "a = int[7] from prefix_sums(k)", "prefix_sums(k) has 6 elements, but the buffer needs 7"},
        {KEYS "a = uint[] from sorted(k)", "element 0: -300 does not fit in the type uint"},
        {KEYS "a = int2[] from sorted(k)", "not vectors"},
        {"k = uchar[2] of 200\na = uchar[] from prefix_sums(k)", "element 2: 400 does not fit"},
        {"k = long[2] of 1 << 62\na = long[] from prefix_sums(k)", "overflow"},
        {"k = int[2Gi]\na = int[1] from sorted(k)", "too many keys"},
        {"k = int[9] of 1 / (i - 5)\na = int[] from sorted(k)", "t.ini:5: k: at i = 5: division by zero"},
        {"a = zipf(4, 1)", "only for a buffer's contents"},
        {"a = int[4] of zipf(4)", "takes a count and an exponent"},
        {"a = int[4] of zipf(0, 1)", "an n from 1"},
        {"a = int[4] of zipf(4, -1)", "an s from 0"},
        {"a = rows(power_law(9, 2))", "takes the rows, the mean degree"},
        {"a = rows(power_law(9, 9, 2))", "at most the rows less one"},
        {"a = rows(power_law(9, 2, 1.5))", "at least 2"},
        {"a = rows(power_law(1Mi, 2Ki, 2))", "the limit is"},
        {"a = int[] from power_law(9, 2, 2)", "choose an array"}};
    for (size_t k = 0; k < MW_COUNT(mistakes); k++)
        CHECK_FAILS(args_of(mistakes[k][0]), mistakes[k][1]);
    CHECK_FAILS(graph_of("1, 1, 2"), "t.ini:5: g: a graph has from 2");
}

const mw_test mw_tests[] = {TEST(structs_are_laid_out_as_in_opencl),
                            TEST(fields_are_random_independently),
                            TEST(buffers_come_from_buffers),
                            TEST(wide_keys_are_sorted),
                            TEST(zipf_follows_its_law),
                            TEST(graphs_are_simple_symmetric_and_sorted),
                            TEST(degrees_follow_the_power_law),
                            TEST(a_sweep_shares_only_what_is_the_same),
                            TEST(mistakes_are_explained),
                            {0}};
