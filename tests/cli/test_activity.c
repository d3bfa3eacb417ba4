/* What a slow prediction shows, by a clock that the test sets. */
#include "base/parallel.h"
#include "cli/activity.h"
#include "tests/support/suite.h"

#include <string.h>

#define ERASE "\r\033[K"

static char shown[4096];

static FILE *open_screen(void)
{
    memset(shown, 0, sizeof shown);
    FILE *out = fmemopen(shown, sizeof shown - 1, "w");
    REQUIRE(out);
    return out;
}

static void a_quick_point_shows_nothing(void)
{
    mw_activity activity = {.out = open_screen(), .columns = 80, .name = {"a"}, .start_seconds = 100};
    mw_activity_report(&activity, 101.9, "simulating", 0.5);
    mw_activity_end(&activity);
    fclose(activity.out);
    CU_ASSERT_STRING_EQUAL(shown, "");
}

static void a_log_gets_ever_fewer_lines(void)
{
    mw_activity activity = {.out = open_screen(), .name = {"a on h100"}};
    for (int second = 0; second < 10; second++)
        mw_activity_report(&activity, second, "simulating", second / 16.0);
    mw_activity_end(&activity);
    fclose(activity.out);
    CU_ASSERT_STRING_EQUAL(shown, "[2 s] simulating, 12%: a on h100\n[4 s] simulating, 25%: a on h100\n"
                                  "[8 s] simulating, 50%: a on h100\n");
}

static void points_take_turns_on_a_terminal(void)
{
    FILE *out = open_screen();
    mw_activity first = {.out = out, .columns = 20, .name = {"a long name"}},
                second = {.out = out, .columns = 20, .name = {"b"}};
    mw_activity_report(&first, 2, "run", 0.25);
    mw_activity_report(&first, 2.01, "run", 0.3);
    mw_activity_report(&second, 2.5, "run", 0.1);
    mw_activity_report(&first, 3, "run", 0.5);
    mw_activity_end(&first);
    mw_activity_report(&second, 4, "run", 0.75);
    mw_activity_end(&second);
    fclose(out);
    CU_ASSERT_STRING_EQUAL(shown, ERASE "[2 s] run, 25%: a l" ERASE "[3 s] run, 50%: a l" ERASE ERASE
                                        "[4 s] run, 75%: b" ERASE);
}

static bool report(void *activity, size_t index, mw_error *error)
{
    (void)index, (void)error;
    mw_activity_report(activity, 3, "run", 0.5);
    return true;
}

static void threads_do_not_repeat_each_other(void)
{
    mw_activity activity = {.out = open_screen(), .name = {"a"}};
    REQUIRE(mw_parallel_for(1000, 4, report, &activity, &test_error));
    fclose(activity.out);
    CU_ASSERT_STRING_EQUAL(shown, "[3 s] run, 50%: a\n");
}

const mw_test mw_tests[] = {TEST(a_quick_point_shows_nothing),
                            TEST(a_log_gets_ever_fewer_lines),
                            TEST(points_take_turns_on_a_terminal),
                            TEST(threads_do_not_repeat_each_other),
                            {0}};
