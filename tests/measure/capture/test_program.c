/* How the watched program is started, signalled and waited for. */
#include "tests/measure/capture/heard.h"

#include <signal.h>

static void its_exit_status_comes_back(void)
{
    CHECK_TEXT(HEAR("sh", "-c", "exit 3"), "");
    CU_ASSERT(WIFEXITED(heard.status) && WEXITSTATUS(heard.status) == 3);
}

static void one_that_cannot_start_is_an_error(void)
{
    CHECK_FAILS(HEAR("no-such-program"), "cannot run no-such-program: No such file");
    CHECK_FAILS(HEAR(test_file("text", "")), "Permission denied");
}

static void signals_are_passed_on(void)
{
    signal(SIGTERM, SIG_DFL);
    REQUIRE(HEAR("sh", "-c", "kill -TERM $PPID; exec sleep 1000"));
    CU_ASSERT(WIFSIGNALED(heard.status) && WTERMSIG(heard.status) == SIGTERM);
    CU_ASSERT(signal(SIGTERM, SIG_DFL) == SIG_DFL);
}

static void other_layers_stay_and_another_cuda_tool_is_named(void)
{
    setenv("OPENCL_LAYERS", "other.so", true);
    setenv("CUDA_INJECTION64_PATH", "tool.so", true);
    REQUIRE(
        HEAR("sh", "-c", "test \"${OPENCL_LAYERS##*:}\" = other.so && test -s \"$CUDA_INJECTION64_PATH\""));
    CU_ASSERT(heard.status == 0 && strstr(heard.text, "CUDA loads only one tool"));
}

const mw_test mw_tests[] = {TEST(its_exit_status_comes_back),
                            TEST(one_that_cannot_start_is_an_error),
                            TEST(signals_are_passed_on),
                            TEST(other_layers_stay_and_another_cuda_tool_is_named),
                            {0}};
