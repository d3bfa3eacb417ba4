/* What version 2 of case files adds: shared buffers, pointers, launches, raw values and histories. */
#include "tests/support/cases.h"

static const char two_launches[] = "global = 64\n[params]\nn = 64, 128\n[buffers]\na = float[n]\n"
                                   "[launch First]\nentry = one\n[args first]\nout = a\nown = int[8]\n"
                                   "[launch second]\nglobal = n * 2\n[args second]\nin = a + n / 2\n";

static void each_launch_is_a_point(void)
{
    mw_case *c = case_of(two_launches);
    REQUIRE(c);
    CU_ASSERT_EQUAL(mw_case_point_count(c), 4);
    mw_launch *second = mw_case_launch(c, 3, &test_error);
    REQUIRE(second && second->sequence->count == 2 && second == &second->sequence->launches[1]);
    const mw_launch *first = second->sequence->launches;
    CHECK_TEXT(second->label, "n=128 launch=second");
    CHECK_TEXT(first->entry, "one");
    CU_ASSERT_EQUAL(first->global[0], 64);
    CU_ASSERT_EQUAL(second->global[0], 256);
    CU_ASSERT_PTR_EQUAL(first->args[0].owner, second->args[0].owner);
    CU_ASSERT_EQUAL(second->args[0].offset, 64 * sizeof(float));
    CU_ASSERT_EQUAL(first->args[1].address, first->args[0].owner->address + MW_BUFFER_ALIGNMENT);
    mw_launch_free(second);

    REQUIRE(mw_case_set(c, "launch", "second", &test_error));
    CU_ASSERT_EQUAL(mw_case_point_count(c), 2);
    REQUIRE(mw_case_set(c, "launch", "secnd", &test_error));
    CHECK_FAILS(mw_case_launch(c, 0, &test_error), "has no [launch secnd]; did you mean 'second'");
    mw_case_free(c);
}

static void a_pointer_counts_elements_from_another(void)
{
    const mw_launch *launch =
        launch_of("global = 1\nrestore = c\n[args]\na = int4[8]\nb = a + 6\nc = b - 1 - 1\nd = a\n");
    REQUIRE(launch);
    CU_ASSERT_EQUAL(launch->args[1].offset, 96);
    CU_ASSERT_EQUAL(launch->args[2].offset, 64);
    CU_ASSERT_PTR_EQUAL(launch->args[2].owner, launch->args);
    CU_ASSERT_PTR_EQUAL(launch->args[3].contents, launch->args[0].contents);
    CU_ASSERT_TRUE(launch->args[0].restore);
    CHECK_FAILS(launch_of("global = 1\n[args]\na = int[8]\nb = a + 9\n"),
                "t.ini:6: b: 9 elements from a is outside a, which has 8");
    CHECK_FAILS(launch_of("global = 1\n[args]\na = int[8]\nb = a - 1\n"), "outside a");

    launch = launch_of("global = 1\n[params]\na = 5\n[args]\na = int[8]\nb = a + 1\n");
    REQUIRE(launch && launch->args[1].kind == MW_ARG_VALUE); /* as it was in version 1 */
    CU_ASSERT_EQUAL(launch->args[1].values->integer, 6);
}

static void raw_values_keep_their_bytes(void)
{
    const mw_arg *arg = arg_of("raw(0000 80FF)");
    REQUIRE(arg && arg->bytes == 4);
    CU_ASSERT_EQUAL(mw_load_bits(arg->raw, 4), 0xff800000);
    CHECK_FAILS(arg_of("raw(123)"), "two hexadecimal digits each");
    CHECK_FAILS(arg_of("raw()"), "1 to 4096 bytes");
}

static void a_history_lists_footprints(void)
{
    const mw_launch *launch = launch_of("global = 1\n[args]\na = float[1Ki]\n[history]\ncopy = writes a\n"
                                        "2 scan = updates 25% of a[256..511] backwards, reads 1Mi\n");
    REQUIRE(launch && launch->sequence->history.count == 3);
    const mw_footprint *f = launch->sequence->history.items;
    const uint64_t base = launch->args->address;
    CU_ASSERT(f[0].low == base && f[0].high == base + 4096 && f[0].is_written && !f[0].is_read);
    CU_ASSERT(f[1].low == base + 1024 && f[1].high == base + 2048 && f[1].is_written && f[1].is_read);
    CU_ASSERT(f[1].density == 0.25 && f[1].order == MW_BACKWARDS);
    CU_ASSERT(f[2].low > base + 4096 && f[2].high - f[2].low == 1 << 20 && !f[2].is_written);
    CU_ASSERT(f[0].step == 0 && f[1].step == 1 && f[2].step == 1);
}

static void mistakes_name_their_line(void)
{
    static const char *const faults[][2] = {
        {"global = 1\n[args late]\na = 1\n", "t.ini:4: [args late] needs a [launch late] above it"},
        {"[launch]\nglobal = 1\n", "t.ini:3: a launch needs a name"},
        {"[launch a]\nentry = k\n", "t.ini:3: [launch a] needs 'global'"},
        {"[launch a]\nglobal = 1\ncache = cold\n", "t.ini:5: 'cache' is for the whole sequence"},
        {"[launch a]\nglobal = 1\n[args]\nx = 1\n", "t.ini:5: each launch has its own arguments"},
        {"[launch a]\nglobal = 1\nentry = ${launch}\n", "t.ini:5: entry: unknown name 'launch'"},
        {"[params]\nlaunch = 1\n[launch a]\nglobal = 1\n", "give your parameter another name"},
        {"global = 1\n[buffers]\na = 3\n", "t.ini:5: a: [buffers] is for buffers"},
        {"global = 1\n[params]\na = 1\n[buffers]\na = int[1]\n", "t.ini:7: 'a' is both"},
        {"global = 8, 8\noffset = 1\n", "t.ini:4: offset: it needs one number for each dimension"},
        {"global = 8\noffset = -1\n", "t.ini:4: offset: an offset is from 0"},
        {"global = 8\noverread = yes\n", "t.ini:4: overread: it is error or warn"},
        {"global = 1\n[history]\n1 = touches 8\n", "t.ini:5: 1: expected 'reads', 'writes', 'updates' or"},
        {"global = 1\n[history]\n1 = reads b\n", "t.ini:5: 1: expected a buffer, or the bytes"},
        {"global = 1\n[args]\na = int[4]\n[history]\n1 = reads a[2..4]\n",
         "a has the elements 0..3, not 2..4"},
        {"global = 1\n[args]\na = int[4]\n[history]\n1 = reads 0% of a\n", "a share is above 0%"}};
    for (size_t k = 0; k < MW_COUNT(faults); k++)
        CHECK_FAILS(launch_of(faults[k][0]), faults[k][1]);
}

const mw_test mw_tests[] = {TEST(each_launch_is_a_point),      TEST(a_pointer_counts_elements_from_another),
                            TEST(raw_values_keep_their_bytes), TEST(a_history_lists_footprints),
                            TEST(mistakes_name_their_line),    {0}};
