/* The OpenCL agent, in opencl_client.c on PoCL. */
#include "base/files.h"
#include "tests/measure/capture/heard.h"
#include "tests/measure/device.h"

#include <signal.h>
#include <unistd.h>

#define ONE_LAUNCH(allocation) \
    "uploaded 4 at #" allocation "+0/4\nadd 0+1/1: int* a=#" allocation "+0/4->0, int step=5\ntimed\n"

static void check_scene(const char *scene, const char *expected)
{
    CHECK_TEXT(HEAR(CLIENT, scene), expected);
    CU_ASSERT_EQUAL(heard.status, 0);
}

static void there_is_a_device(void)
{
    mw_device_close(open_test_device());
}

static void arguments_and_shapes_are_heard(void)
{
    check_scene("arguments", "uploaded 4096 at #1+0/4096\n"
                             "uploaded 16 at #2+0/16 host\n"
                             "mixed 3+8/4 4+6/2: float4* a=#1+2048/4096->512, int* b=#2+0/16 host->0, "
                             "int* c=64 local, long d=8 bytes, int* e=\ntimed\n"
                             "add 0+8/0: int* a=#1+2048/4096->512, int step=5\ntimed\n"
                             "add 0+8/1073741824: int* a=#1+2048/4096->517, int step=5\n");
}

static void reads_see_the_copies_before_the_launch(void)
{
    check_scene("copies", "uploaded 4096 at #1+0/4096\n"
                          "wrote 4096 at #2+0/4096\n"
                          "read 16 at #2+8/4096\n"
                          "wrote 16 at #1+0/4096\n"
                          "add 0+1/1: int* a=#1+0/4096->7, int step=5\ntimed\n"
                          "downloaded 4 at #1+0/4096\n"
                          "uploaded 64 at #1+32/4096\n"
                          "uploaded 4 at #3+0/4\n"
                          "uploaded 4 at #4+0/4\n"
                          "uploaded 4 at #5+128/4096 coarse\n"
                          "add 0+1/1: int* a=#5+128/4096 coarse->12, int step=5\ntimed\n");
}

static void read_everything(const mw_seen_launch *launch, mw_launcher_process *process)
{
    char directory[4096];
    CU_ASSERT(mw_starts_with(launch->code->text, "kernel void add(") && *launch->device);
    CHECK_TEXT(launch->code->options, "-DN=1");
    CHECK_TEXT(getcwd(directory, sizeof directory), launch->code->directory);

    mw_pointer a = launch->args[0].pointers[0].to;
    const size_t count = a.allocation_bytes / sizeof(int) - 1;
    int *values = malloc(a.allocation_bytes);
    bool ok =
        values && mw_watch_read(process, a.allocation, sizeof(int), count * sizeof(int), values, &test_error);
    for (size_t k = 0; ok && k < count; k++)
        ok = values[k] == (int)k + 1;
    CU_ASSERT(ok);
    CHECK_FAILS(mw_watch_read(process, a.allocation, 1, a.allocation_bytes, values, &test_error),
                "cannot read");
    CHECK_FAILS(mw_watch_read(process, a.allocation + 1, 0, 1, values, &test_error), "does not point into");
    CHECK_FAILS(mw_watch_find_variable(process, "x", &a, &test_error), "only CUDA's");
    free(values);
}

static void the_program_notices_nothing(void)
{
    inspect = read_everything;
    REQUIRE(HEAR(CLIENT, "unnoticed"));
    CU_ASSERT(heard.status == 0 && heard.launches == 1 && heard.seconds >= 0);
}

static void images_and_user_events_are_obstacles(void)
{
#define GATED                                                                                  \
    "add 0+1/1: int* a=#1+0/4, int step=5; it waits for a user event, which the program sets " \
    "later\nuntimed\n"
    check_scene("obstacles",
                "uploaded 4 at #1+0/4\n"
                "look 0+1/1: image2d_t src=8 bytes; its argument src is an image\ntimed\n" GATED GATED
                "add 0+1/1: int* a=#1+0/4->10, int step=5\ntimed\n");
}

static void check_linked_code(const mw_seen_launch *launch, mw_launcher_process *process)
{
    (void)process;
    CU_ASSERT(mw_starts_with(launch->code->text, "#define STEP step\nkernel void add("));
    CHECK_TEXT(launch->code->options, "-DN=2");
    inspect = NULL;
}

static void linked_programs_have_text_and_binaries_none(void)
{
    inspect = check_linked_code;
    REQUIRE(HEAR(CLIENT, "builds"));
    CU_ASSERT(mw_starts_with(heard.text, ONE_LAUNCH("1") "add (no text) 0+1/1: "));
    CU_ASSERT(heard.status == 0 && strstr(heard.text, "=#1+0/4->5, "));
}

static void a_crash_loses_nothing(void)
{
    CHECK_TEXT(HEAR(CLIENT, "crash"), ONE_LAUNCH("1"));
    CU_ASSERT(WIFSIGNALED(heard.status) && WTERMSIG(heard.status) == SIGKILL);
}

static void kill_the_program(const mw_seen_launch *launch, mw_launcher_process *process)
{
    char *number = mw_read_file(getenv("PID_FILE"), NULL, &test_error);
    const pid_t program = number ? (pid_t)strtol(number, NULL, 10) : 0;
    free(number);
    CU_ASSERT(program > 0 && kill(program, SIGKILL) == 0 &&
              waitid(P_PID, (id_t)program, &(siginfo_t){0}, WEXITED | WNOWAIT) == 0);
    CHECK_FAILS(
        mw_watch_read(process, launch->args[0].pointers[0].to.allocation, 0, 1, &(char){0}, &test_error),
        "the program has ended");
}

static void a_crash_during_a_read_fails_the_read(void)
{
    setenv("PID_FILE", test_file("pid", ""), true);
    inspect = kill_the_program;
    REQUIRE(HEAR("sh", "-c", "echo $$ >\"$PID_FILE\"; exec \"$0\" once", CLIENT));
    CU_ASSERT(WIFSIGNALED(heard.status) && !strstr(heard.text, "timed") && !strstr(heard.text, "warning"));
}

static void a_forked_child_speaks_for_itself(void)
{
    check_scene("forks", ONE_LAUNCH("1") "uploaded 8 at #2+0/8\n" ONE_LAUNCH("3"));
}

/* hear_time checks that each launch ends before the next begins. */
static void processes_and_threads_take_turns(void)
{
    REQUIRE(HEAR("sh", "-c", "\"$0\" threads & \"$0\" threads && wait $!", CLIENT));
    CU_ASSERT(heard.status == 0 && heard.launches == 80 && strstr(heard.text, "#4+0/4->95"));
}

static void die(const mw_seen_launch *launch, mw_launcher_process *process)
{
    (void)launch, (void)process;
    raise(SIGKILL);
}

static void the_program_outlives_the_watch(void)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0 && fflush(NULL) == 0);
    const char *folder = test_directory();
    const pid_t watch = fork();
    if (watch == 0) {
        dup2(ends[1], STDOUT_FILENO);
        setenv("TMPDIR", folder, true);
        inspect = die;
        _exit(!HEAR(CLIENT, "orphan"));
    }
    close(ends[1]);
    char *said = mw_read_descriptor(ends[0], "the pipe", &(size_t){0}, &test_error);
    CHECK_TEXT(said, "ran on\n");
    CU_ASSERT_EQUAL(waitpid(watch, NULL, 0), watch);
    free(said);
    close(ends[0]);
}

/* It is too long for a socket's address, and its colon would split OPENCL_LAYERS. */
static void an_awkward_temporary_folder_will_do(void)
{
    char *folder = mw_format(&test_error, "%s/a:%0120d", test_directory(), 0);
    REQUIRE(folder && mw_make_directory(folder, &test_error));
    setenv("TMPDIR", folder, true);
    check_scene("once", ONE_LAUNCH("1"));
    unsetenv("TMPDIR");
    CU_ASSERT_EQUAL(rmdir(folder), 0);
    free(folder);
}

const mw_test mw_tests[] = {TEST(there_is_a_device),
                            TEST(arguments_and_shapes_are_heard),
                            TEST(reads_see_the_copies_before_the_launch),
                            TEST(the_program_notices_nothing),
                            TEST(images_and_user_events_are_obstacles),
                            TEST(linked_programs_have_text_and_binaries_none),
                            TEST(a_crash_loses_nothing),
                            TEST(a_crash_during_a_read_fails_the_read),
                            TEST(a_forked_child_speaks_for_itself),
                            TEST(processes_and_threads_take_turns),
                            TEST(the_program_outlives_the_watch),
                            TEST(an_awkward_temporary_folder_will_do),
                            {0}};
