/* Labels, ticks and the reading of parameters. */
#include "plots/charts/sweep_space.h"
#include "tests/support/suite.h"

static void numbers_carry_their_units(void)
{
    CU_ASSERT_STRING_EQUAL(mw_label_number(512, MW_UNIT_BYTES).text, "512 B");
    CU_ASSERT_STRING_EQUAL(mw_label_number(1536, MW_UNIT_BYTES).text, "1.5 KiB");
    CU_ASSERT_STRING_EQUAL(mw_label_number(50 << 20, MW_UNIT_BYTES).text, "50 MiB");
    CU_ASSERT_STRING_EQUAL(mw_label_number(17179869184.0, MW_UNIT_BYTES).text, "16 GiB");
    CU_ASSERT_STRING_EQUAL(mw_label_number(1024, MW_UNIT_BINARY).text, "1024");
    CU_ASSERT_STRING_EQUAL(mw_label_number(65536, MW_UNIT_BINARY).text, "64Ki");
    CU_ASSERT_STRING_EQUAL(mw_label_number(2.5e6, MW_UNIT_PLAIN).text, "2.5M");
    CU_ASSERT_STRING_EQUAL(mw_label_number(1e-3, MW_UNIT_SECONDS).text, "1 ms");
    CU_ASSERT_STRING_EQUAL(mw_label_number(-0.2, MW_UNIT_PERCENT).text, "-20%");
    CU_ASSERT_STRING_EQUAL(mw_label_rounded(3352.3, MW_UNIT_PLAIN).text, "3352");
    CU_ASSERT_STRING_EQUAL(mw_label_rounded(999.7, MW_UNIT_PLAIN).text, "1000");
    CU_ASSERT_STRING_EQUAL(mw_label_rounded(21.04, MW_UNIT_PLAIN).text, "21");
}

static void any_bytes_make_a_sound_label(void)
{
    CU_ASSERT_STRING_EQUAL(mw_label_of("a\nb\xffµ").text, "a b?µ");
    CU_ASSERT_STRING_EQUAL(mw_label_file_name("-'$(rm x)` a_b").text, "rm-x-a_b");
    CU_ASSERT_STRING_EQUAL(mw_label_file_name("../").text, "chart");
    CU_ASSERT_STRING_EQUAL(mw_label_shorten("µµµµµµµµµµµµ", 9 * MW_CELL_WIDTH, MW_MEDIUM_TERMINAL).text,
                           "µµµ...µµµ");
}

static void ticks_fit_on_any_axis(void)
{
    static const mw_extent extents[] = {{1, 1},        {0, 1e-9},    {0.9, 3352}, {4, 1.7e10},
                                        {1e-20, 1e20}, {3000, 3001}, {-5, 7},     {70, 400}};
    static mw_axis axis;
    for (size_t k = 0; k < sizeof extents / sizeof *extents * 4; k++) {
        axis = (mw_axis){.unit = k & 1 ? MW_UNIT_BYTES : MW_UNIT_PLAIN};
        mw_axis_cover(&axis, extents[k / 4], k & 2);
        mw_axis_fit_ticks(&axis, 190, true, MW_MEDIUM_IMAGE);
        CU_ASSERT(axis.tick_count >= 2);
        for (size_t tick = 1; tick < axis.tick_count; tick++) {
            const mw_tick *left = &axis.ticks[tick - 1], *right = left + 1;
            const double apart = 190 * (mw_axis_share(&axis, right->at) - mw_axis_share(&axis, left->at));
            CU_ASSERT(2 * apart > mw_text_width(left->label.text, MW_MEDIUM_IMAGE) +
                                      mw_text_width(right->label.text, MW_MEDIUM_IMAGE));
            CU_ASSERT_STRING_NOT_EQUAL(left->label.text, right->label.text);
        }
    }
}

static void a_value_may_hold_spaces(void)
{
    const char *params = "T=unsigned int n=4 l2.bytes=1024";
    CU_ASSERT_STRING_EQUAL(mw_param_value(params, "T").text, "unsigned int");
    CU_ASSERT_STRING_EQUAL(mw_param_value(params, "l2.bytes").text, "1024");
    CU_ASSERT_STRING_EQUAL(mw_param_value(params, "bytes").text, "");
}

const mw_test mw_tests[] = {TEST(numbers_carry_their_units),
                            TEST(any_bytes_make_a_sound_label),
                            TEST(ticks_fit_on_any_axis),
                            TEST(a_value_may_hold_spaces),
                            {0}};
