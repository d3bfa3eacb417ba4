/* Tasks that hang, crash or fail cost only themselves. */
#include "base/json.h"
#include "engine/batch/workers.h"
#include "tests/support/suite.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { LONG_REPLY_BYTES = 1 << 20 };

typedef struct {
    const char *tasks; /* a letter each: ok, long, fail, hang, kill or exit */
    int tasks_served;  /* by this worker */
    json_t *results[8];
    size_t stop_after;
} script;

static json_t *work(void *context, size_t task, mw_error *error)
{
    script *s = context;
    const char what = s->tasks[task];
    s->tasks_served++;
    if (what == 'f')
        return mw_fail_null(error, "no luck\nat all \xff");
    if (what == 'h')
        pause();
    if (what == 'k')
        raise(SIGKILL);
    if (what == 'e')
        _exit(3);
    static char text[LONG_REPLY_BYTES + 1];
    memset(text, 'x', what == 'l' ? LONG_REPLY_BYTES : 0);
    return json_pack("{s:i, s:I, s:s}", "served", s->tasks_served, "task", (json_int_t)task, "text", text);
}

static bool finish(void *context, size_t task, json_t *result, mw_error *error)
{
    script *s = context;
    s->results[task] = json_incref(result);
    return task + 1 != s->stop_after || mw_fail(error, "disk full");
}

static bool run(script *s, unsigned processes, double timeout_seconds, bool retire_after_failure)
{
    const mw_workers workers = {
        work, finish, s, strlen(s->tasks), processes, timeout_seconds, retire_after_failure, NULL};
    return mw_workers_run(&workers, &test_error);
}

static void release(script *s)
{
    for (size_t k = 0; k < strlen(s->tasks); k++)
        json_decref(s->results[k]);
}

static void a_worker_lives_on_from_task_to_task(void)
{
    script s = {.tasks = "ofol"};
    REQUIRE(run(&s, 1, 1e9, false));
    CU_ASSERT_STRING_EQUAL(mw_json_text(s.results[1], "failure"), "no luck\nat all ?");
    CU_ASSERT_EQUAL(mw_json_number(s.results[2], "served"), 3);
    CU_ASSERT_EQUAL(strlen(mw_json_text(s.results[3], "text")), LONG_REPLY_BYTES);
    CU_ASSERT_EQUAL(s.tasks_served, 0);
    release(&s);
}

static void a_failure_can_retire_the_worker(void)
{
    script s = {.tasks = "ofo"};
    REQUIRE(run(&s, 1, 1e9, true));
    CU_ASSERT_EQUAL(mw_json_number(s.results[2], "served"), 1);
    release(&s);
}

static void crashes_are_recorded_and_the_rest_go_on(void)
{
    script s = {.tasks = "okoeooo"};
    REQUIRE(run(&s, 3, 1e9, false));
    CU_ASSERT_STRING_EQUAL(mw_json_text(s.results[1], "failure"), "crashed: Killed");
    CU_ASSERT_STRING_EQUAL(mw_json_text(s.results[3], "failure"), "crashed: exit status 3");
    for (size_t k = 0; s.tasks[k]; k++)
        CU_ASSERT(s.tasks[k] != 'o' || mw_json_number(s.results[k], "task") == (double)k);
    release(&s);
}

static void hangs_time_out(void)
{
    script s = {.tasks = "hh"};
    REQUIRE(run(&s, 1, 0.05, false));
    for (size_t k = 0; k < 2; k++)
        CU_ASSERT_PTR_NOT_NULL(strstr(mw_json_text(s.results[k], "failure"), "timed out after 0.05 s"));
    release(&s);
}

static void a_result_that_cannot_be_kept_stops_the_work(void)
{
    script s = {.tasks = "ohh", .stop_after = 1};
    CHECK_FAILS(run(&s, 2, 1e9, false), "disk full");
    CU_ASSERT_PTR_NULL(s.results[2]);
    release(&s);
}

const mw_test mw_tests[] = {
    TEST(a_worker_lives_on_from_task_to_task),         TEST(a_failure_can_retire_the_worker),
    TEST(crashes_are_recorded_and_the_rest_go_on),     TEST(hangs_time_out),
    TEST(a_result_that_cannot_be_kept_stops_the_work), {0}};
