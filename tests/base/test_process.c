#include "base/process.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static char *shell(const char *script, mw_process *process)
{
    const char *argv[] = {"sh", "-c", script, NULL};
    process->argv = argv;
    char *output = mw_process_run(process, &test_error);
    process->argv = NULL;
    return output;
}

static void input_goes_in_and_any_bytes_come_out(void)
{
    mw_process process = {.input = "in ", .directory = "/"};
    char *output = shell("cat; pwd; head -c 200000 /dev/zero", &process);
    REQUIRE(output);
    CU_ASSERT_STRING_EQUAL(output, "in /\n");
    CU_ASSERT_EQUAL(process.output_bytes, 200005);
    free(output);
}

static void each_way_to_fail_is_told_apart(void)
{
    mw_process process = {0};
    CHECK_FAILS(shell("echo why >&2; exit 3", &process), "sh failed: why");
    CU_ASSERT(process.end == MW_EXITED && process.exit_status == 3);
    CHECK_FAILS(shell("kill -9 $$", &process), "sh failed: Killed");
    CU_ASSERT_EQUAL(process.end, MW_KILLED);
    process = (mw_process){.argv = (const char *[]){"no-such-program", NULL}};
    CHECK_FAILS(mw_process_run(&process, &test_error), "cannot run no-such-program");
    CU_ASSERT_EQUAL(process.end, MW_NOT_STARTED);
}

/* Neither would ever end, so the machine's speed cannot change the result. */
static void a_program_that_spins_or_hangs_is_stopped(void)
{
    mw_process process = {.patience_seconds = 1};
    CHECK_FAILS(shell("while :; do :; done", &process), "did not finish within 1 s");
    CHECK_FAILS(shell("kill -STOP $$", &process), "did not finish within 1 s");
}

const mw_test mw_tests[] = {TEST(input_goes_in_and_any_bytes_come_out),
                            TEST(each_way_to_fail_is_told_apart),
                            TEST(a_program_that_spins_or_hangs_is_stopped),
                            {0}};
