/* Expressions, and the contents that they compute. */
#include "tests/case/formulas.h"

#include <math.h>

/* Checks a text against the C compiler's reading of the same text. */
#define AS_IN_C(expression)       \
    {                             \
#expression, (expression) \
    }
#pragma GCC diagnostic ignored "-Wparentheses"

static void integers_follow_c(void)
{
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {AS_IN_C(2 + 3 * 4 - 20 / 3 % 4),
                 AS_IN_C(-7 / 2),
                 AS_IN_C(-7 % 4),
                 AS_IN_C(1 << 2 + 3),
                 AS_IN_C(5 | 6 ^ 3 & 9),
                 AS_IN_C(20 - 5 - 3),
                 AS_IN_C(2 & 3 == 3),
                 AS_IN_C(1 || 0 && 0),
                 AS_IN_C(~5 + !0 - -2),
                 AS_IN_C(3 > 2 == 2 <= 1),
                 AS_IN_C(0   ? 1
                         : 0 ? 2
                             : 3),
                 AS_IN_C(-64 >> 2),
                 AS_IN_C(9007199254740993),
                 AS_IN_C(0x100u + 2UL),
                 {"700k + 4GiB + 2.5e6 + 1_000_000", 4299167296},
                 {"2.5e6 / 3", 833333},
                 {"min(4, 2, 3) * max(-1, -2)", -2},
                 {"sizeof(float3) + sizeof( uchar16 )", 32},
                 {"round_up(1000, 256) + round_up(-5, 4)", 1020},
                 {"log2(1Ki + 1) + abs(-3)", 13},
                 {"floor(sqrt(17)) + ceil(0.1)", 5},
                 {"0 && 1 / 0", 0},
                 {"1 ? 2 : 1 / 0", 2},
                 {"12.0 % 5", 2},
                 {"64# comment", 64},
                 {"5;", 5},
                 {"3\xc2\xa0−\xc2\xa0"
                  "1",
                  2}};
    for (size_t k = 0; k < MW_COUNT(cases); k++) {
        const mw_arg *arg = arg_of(cases[k].text);
        REQUIRE(arg && arg->values[0].is_integer);
        CHECK_NEAR(arg->values[0].integer - cases[k].value, 0, 0);
    }
    const mw_arg *real = arg_of("1 / 4.0 + 0.5f - 1e-1");
    REQUIRE(real && !real->values[0].is_integer);
    CHECK_NEAR(real->values[0].real, 0.65, 1e-15);
}

static void mistakes_name_their_cause(void)
{
    static const char *const cases[][2] = {{"1 / 0", "t.ini:5: a: division by zero"},
                                           {"1.0 / 0", "division by zero"},
                                           {"4Gi * 4Gi", "overflow"},
                                           {"1 << 63", "overflow"},
                                           {"1 << 64", "0 to 63 bits"},
                                           {"1e300 * 1e300", "overflow"},
                                           {"(1 + 2", "expected ')'"},
                                           {"1 +", "expected a number"},
                                           {"1 2", "expected an operator"},
                                           {"n", "unknown name 'n'"},
                                           {"i", "unknown name 'i'"},
                                           {"mni(1, 2)", "did you mean 'min'"},
                                           {"min(1)", "two arguments"},
                                           {"random(4)", "only for a buffer's contents"},
                                           {"1.5 % 2", "whole numbers"},
                                           {"2^20", "exclusive or"},
                                           {"0,5", "decimals take a point"},
                                           {"1;2", "expected an operator"},
                                           {"sizeof(flaot)", "OpenCL type"},
                                           {"uint[8] of 1 / i", "t.ini:5: a: at i = 0: division by zero"},
                                           {"uint[8] of shuffle(i, 7)", "at i = 7: shuffle"},
                                           {"uint[8] of random(0)", "positive"}};
    for (size_t k = 0; k < MW_COUNT(cases); k++)
        CHECK_FAILS(arg_of(cases[k][0]), cases[k][1]);

    static char deep[100001];
    for (const char *fill = "(-!"; *fill; fill++) {
        memset(deep, *fill, sizeof deep - 1);
        CHECK_FAILS(arg_of(deep), "nested over 100 deep");
    }
    uint64_t bits[8];
    const mw_arg *arg = arg_of("ulong[8] of 6 / (i - 3)");
    REQUIRE(arg);
    CHECK_FAILS(mw_contents_read(arg->contents, 0, sizeof bits, bits, &test_error),
                "t.ini:5: a: at i = 3: division");
    CHECK_FAILS(mw_contents_read(arg->contents, 60, 8, bits, &test_error), "beyond the buffer");
}

static void random_formulas_agree_with_c(void)
{
    size_t failing = 0;
    for (uint64_t seed = 1; seed <= 600; seed++) {
        char text[FORMULA_BYTES];
        uint64_t indices[FORMULA_ELEMENTS], expected[FORMULA_ELEMENTS], bits[FORMULA_ELEMENTS];
        size_t count = 0;
        formula(seed, 0, text);
        const mw_arg *arg = arg_of(text);
        REQUIRE(arg);
        for (uint64_t i = 0; i < FORMULA_ELEMENTS; i++) {
            const outcome wanted = formula(seed, (int64_t)i, text);
            REQUIRE(mw_contents_gather(arg->contents, &i, 1, bits, &test_error) == !wanted.fails);
            indices[count] = i;
            expected[count] = (uint64_t)wanted.value;
            count += !wanted.fails;
        }
        failing += count < FORMULA_ELEMENTS;
        REQUIRE(mw_contents_gather(arg->contents, indices, count, bits, &test_error));
        REQUIRE(memcmp(bits, expected, count * sizeof *bits) == 0);
    }
    CU_ASSERT(failing > 100 && failing < 500);
}

static void any_byte_range_reads_the_same(void)
{
    const mw_arg *arg = arg_of("uint[300] of i * 0x01020304");
    uint32_t whole[300];
    for (uint32_t i = 0; i < MW_COUNT(whole); i++)
        whole[i] = i * 0x01020304;
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        char part[sizeof whole];
        const uint32_t offset = next_random(&seed, sizeof whole),
                       bytes = next_random(&seed, sizeof whole - offset + 1);
        REQUIRE(arg && mw_contents_read(arg->contents, offset, bytes, part, &test_error));
        REQUIRE(memcmp(part, (char *)whole + offset, bytes) == 0);
    }
}

static void defaults_are_positive_and_varied(void)
{
    enum { COUNT = 4000 };
    float floats[COUNT];
    double doubles[COUNT];
    uint16_t halves[COUNT];
    int8_t integers[COUNT];
    void *const arrays[] = {floats, doubles, halves, integers};
    static const char *const buffers[] = {"float4[1000]", "double[4000]", "half[4000]", "char[4000]"};
    for (size_t k = 0; k < MW_COUNT(buffers); k++) {
        const mw_arg *arg = arg_of(buffers[k]);
        REQUIRE(arg && mw_contents_read(arg->contents, 0, arg->bytes, arrays[k], &test_error));
    }
    double sums[4] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        const double values[] = {floats[i], doubles[i], mw_half_value(halves[i]), integers[i] / 101.0};
        for (size_t k = 0; k < MW_COUNT(values); k++) {
            REQUIRE(values[k] > 0 && values[k] < 1);
            sums[k] += values[k];
        }
    }
    for (size_t k = 0; k < MW_COUNT(sums); k++)
        CHECK_NEAR(sums[k] / COUNT, 0.5, 0.04);
}

/* Over 16 x 16 equally likely pairs. With 255 degrees of freedom, it is 255 +- 23. */
static double chi_square(const mw_arg *arg, uint64_t count)
{
    double seen[256] = {0}, sum = 0;
    for (uint64_t i = 0; i < count; i++)
        seen[element_of(arg, i)]++;
    for (size_t k = 0; k < 256; k++)
        sum += pow(seen[k] - (double)count / 256, 2) / ((double)count / 256);
    return sum;
}

static void pairs_of_random_values_are_independent(void)
{
    static const char *const pairs[] = {
        "random(16) * 16 + random(16)", "hash(i) % 16 * 16 + hash(i + 1) % 16",
        "shuffle(i, 1Gi) % 16 * 16 + shuffle(i + 1, 1Gi) % 16", "shuffle(i, 1Gi) / 64Mi * 16 + i % 16",
        "shuffle(i * 4096, 704M) / 44M * 16 + shuffle(i * 4096 + 1, 704M) / 44M"};
    for (size_t k = 0; k < MW_COUNT(pairs); k++) {
        char text[200];
        snprintf(text, sizeof text, "uchar[16Ki] of %s", pairs[k]);
        CHECK_NEAR(chi_square(arg_of(text), 16384), 255, 0.35);
    }
}

static void shuffle_is_a_permutation(void)
{
    static const unsigned sizes[] = {1, 2, 3, 5, 64, 65, 1000, 2048, 4097};
    for (size_t k = 0; k < MW_COUNT(sizes); k++) {
        char text[80];
        bool seen[4097] = {false};
        snprintf(text, sizeof text, "uint[%u] of shuffle(i, %u)", sizes[k], sizes[k]);
        const mw_arg *arg = arg_of(text);
        for (uint64_t i = 0; i < sizes[k]; i++) {
            const uint64_t value = element_of(arg, i);
            REQUIRE(value < sizes[k] && !seen[value]);
            seen[value] = true;
        }
    }
}

static void contents_depend_on_the_seed_and_the_name_only(void)
{
    const mw_launch *launch =
        launch_of("global = 1\n[args]\na = ulong[9] of random(1T)\nb = ulong[9] of random(1T)");
    REQUIRE(launch);
    const uint64_t a = element_of(&launch->args[0], 3), b = element_of(&launch->args[1], 3);
    CU_ASSERT_NOT_EQUAL(a, b);
    launch = launch_of("global = 1\n[args]\nb = ulong[5] of random(1T)");
    CU_ASSERT(launch && element_of(launch->args, 3) == b);
    launch = launch_of("global = 1\nseed = 2\n[args]\nb = ulong[5] of random(1T)");
    CU_ASSERT(launch && element_of(launch->args, 3) != b);
    /* The first output of SplitMix64 from the seed 0, without its lowest bit. */
    CU_ASSERT_EQUAL(element_of(arg_of("ulong[1] of hash(i)"), 0), 0xe220a8397b1dcdafu >> 1);
}

static void elements_convert_as_in_c(void)
{
    CU_ASSERT_EQUAL(element_of(arg_of("uchar[400] of i"), 300), 44);
    CU_ASSERT_EQUAL(element_of(arg_of("short[4] of -i"), 1), 0xffff);
    CU_ASSERT_EQUAL(element_of(arg_of("int[4] of i * 0.9"), 3), 2);
    CU_ASSERT_EQUAL(element_of(arg_of("float[4] of i / 2"), 3), 0x3f800000);
    CU_ASSERT_EQUAL(element_of(arg_of("float[4] of i / 2.0"), 3), 0x3fc00000);
    CU_ASSERT_EQUAL(element_of(arg_of("half[4] of i ? -0.5 : 1"), 3), 0xb800);
}

const mw_test mw_tests[] = {TEST(integers_follow_c),
                            TEST(mistakes_name_their_cause),
                            TEST(random_formulas_agree_with_c),
                            TEST(any_byte_range_reads_the_same),
                            TEST(defaults_are_positive_and_varied),
                            TEST(pairs_of_random_values_are_independent),
                            TEST(shuffle_is_a_permutation),
                            TEST(contents_depend_on_the_seed_and_the_name_only),
                            TEST(elements_convert_as_in_c),
                            {0}};
