/* The CUDA agent, in cuda_client.c on the mock driver. */
#include "tests/measure/capture/heard.h"

static void check_code(const mw_seen_launch *launch, mw_launcher_process *process)
{
    mw_pointer variable;
    CU_ASSERT(launch->code->is_cuda);
    CHECK_TEXT(launch->device, "Mock H100");
    CHECK_FAILS(mw_watch_find_variable(process, "absent", &variable, &test_error), "cannot find absent");
    if (launch->code->text)
        CU_ASSERT_PTR_NOT_NULL(
            strstr(launch->code->text, heard.launches < 2 ? ".target sm_90a" : ".entry count("));
}

static void launches_are_heard_and_timed_behind_the_gate(void)
{
    inspect = check_code;
    CHECK_TEXT(HEAR(CLIENT),
               "uploaded 16 at #1+8/256\n"
               "count 0+64/32 0+3/1: =8 bytes @0#1+16/256->40, =9\ntimed\n"
               "count 0+4096/2048 0+3/1: =8 bytes @0#1+16/256->41, =9\n"
               "CUDA graph (no text) 0+1/1; it is a graph, whose kernels are not seen one by one\ntimed\n"
               "count (no text) 0+128/64 0+3/1: =8 bytes @0#1+16/256->42, =9\ntimed\n"
               "count 0+64/32 0+3/1: =8 bytes @0#1+16/256->43, =9\ntimed\n");
    CU_ASSERT_EQUAL(heard.status, 0);
    CHECK_NEAR(heard.seconds, 200e-6, 1e-3);
}

const mw_test mw_tests[] = {TEST(launches_are_heard_and_timed_behind_the_gate), {0}};
