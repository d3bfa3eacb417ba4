/* Sentences in CUDA's terms. */
#include "base/dialect.h"
#include "tests/support/suite.h"

static void terms_are_replaced_once(void)
{
    const char *text = "Work-groups share local memory, and each work-item of a group has private memory.";
    CU_ASSERT_STRING_EQUAL(mw_reword(false, text).text, text);
    CU_ASSERT_STRING_EQUAL(mw_reword(true, text).text,
                           "Blocks share shared memory, and each thread of a block has local memory.");
    CU_ASSERT_STRING_EQUAL(mw_reword(true, "a subgroup, --groups").text, "a subgroup, --groups");
}

static void a_choice_is_taken_as_it_stands(void)
{
    const char *text = "a {group|cooperative group}{|, in local memory} {";
    CU_ASSERT_STRING_EQUAL(mw_reword(false, text).text, "a group {");
    CU_ASSERT_STRING_EQUAL(mw_reword(true, text).text, "a cooperative group, in local memory {");
    CU_ASSERT_STRING_EQUAL(mw_reword(MW_TRITON_TERMS, "groups {a|b} {c|d|e}{f||}").text, "programs b e");
    CU_ASSERT_STRING_EQUAL(mw_reword(MW_CUDA_TERMS, "groups {a|b} {c|d|e}{f||}").text, "blocks b d");
}

static void a_users_names_are_left_alone(void)
{
    char text[64];
    mw_phrase(text, sizeof text, true, "each group reads %s", "groups{a|b}");
    CU_ASSERT_STRING_EQUAL(text, "each block reads groups{a|b}");
}

const mw_test mw_tests[] = {TEST(terms_are_replaced_once),
                            TEST(a_choice_is_taken_as_it_stands),
                            TEST(a_users_names_are_left_alone),
                            {0}};
