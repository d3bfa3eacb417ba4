#include "base/alloc.h"
#include "base/cache.h"
#include "base/files.h"
#include "base/parallel.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *text; /* the key, and the product */
    const char *program, *watched;
    const char *edited; /* a file in the key, which making the product changes */
    size_t bytes;       /* of a product of zeros instead */
    bool is_fleeting, fails, is_slow;
} job;

static atomic_int makings;
static char folder[PATH_MAX / 2];

static void describe(const void *context, mw_cache_key *key)
{
    const job *j = context;
    mw_key_text(key, j->text);
    if (j->program)
        mw_key_program(key, j->program);
    if (j->edited)
        mw_key_number(key, mw_path_exists(j->edited));
}

static bool make(void *context, mw_product *product, mw_error *error)
{
    const job *j = context;
    makings++;
    poll(NULL, 0, j->is_slow ? 50 : 0);
    product->is_fleeting = j->is_fleeting;
    if (j->fails)
        return mw_fail(error, "it failed");
    if ((j->watched && !mw_names_add(&product->watched, j->watched, NULL, error)) ||
        (j->edited && !mw_write_file(j->edited, "", 0, error)))
        return false;
    if ((product->bytes = j->bytes))
        return (product->data = mw_alloc(j->bytes + 1, 1, error));
    return mw_product_take_text(product, mw_format(error, "%s", j->text));
}

static const mw_recipe recipe = {"test", describe, make};

/* Checks the product, and says whether it had to be made. */
static bool is_made(job j)
{
    const int before = makings;
    size_t bytes;
    char *data = mw_cached(&recipe, &j, &bytes, &test_error);
    REQUIRE(data);
    CU_ASSERT(j.bytes ? bytes == j.bytes : bytes == strlen(j.text) && strcmp(data, j.text) == 0);
    free(data);
    return makings > before;
}

static bool is_kept(job j)
{
    is_made(j);
    return !is_made(j);
}

static const char *inside(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void start_empty(const char *name)
{
    snprintf(folder, sizeof folder, "%s/%s", test_directory(), name);
    setenv("MEMWALL_CACHE", folder, 1);
}

static void only_a_lasting_success_is_kept(void)
{
    start_empty("lasting");
    CU_ASSERT(is_made((job){.text = "a"}) && !is_made((job){.text = "a"}));
    CU_ASSERT(is_made((job){.text = "b"}) && !is_made((job){.text = "a"}));
    CU_ASSERT(is_kept((job){.text = ""}));
    CU_ASSERT(!is_kept((job){.text = "c", .is_fleeting = true}));
    CHECK_FAILS(mw_cached(&recipe, &(job){.text = "d", .fails = true}, NULL, &test_error), "it failed");
    CU_ASSERT(is_made((job){.text = "d"}));
}

static void a_damaged_entry_is_made_again(void)
{
    const job j = {.text = "a product"};
    start_empty("damaged");
    is_made(j);
    glob_t found;
    REQUIRE(glob(inside("compiled/?/*"), 0, NULL, &found) == 0 && found.gl_pathc == 1);
    const char *path = found.gl_pathv[0];
    size_t bytes;
    char *whole = mw_read_file(path, &bytes, &test_error);
    REQUIRE(whole);
    for (size_t k = 0; k < bytes; k++) {
        CU_ASSERT(truncate(path, (off_t)k) == 0 && is_made(j));
        whole[k] ^= 1;
        FILE *out = fopen(path, "w");
        CU_ASSERT(out && fwrite(whole, 1, bytes, out) == bytes && fclose(out) == 0 && is_made(j));
        whole[k] ^= 1;
    }
    CU_ASSERT(!is_made(j));
    CU_ASSERT(unlink(path) == 0 && mkdir(path, 0700) == 0 && !is_kept(j));
    free(whole);
    globfree(&found);
}

static void the_folder_follows_the_environment_and_is_private(void)
{
    const job j = {.text = "a"};
    struct stat status;
    start_empty("home");
    setenv("HOME", folder, 1);
    setenv("XDG_CACHE_HOME", inside("xdg"), 1);
    setenv("MEMWALL_CACHE", "none", 1);
    CU_ASSERT(!is_kept(j) && !mw_path_exists(folder) && !mw_path_exists("none"));
    setenv("MEMWALL_CACHE", test_file("a-file", ""), 1);
    CU_ASSERT(!is_kept(j));
    unsetenv("MEMWALL_CACHE");
    CU_ASSERT(is_kept(j) && mw_is_folder(inside("xdg/memwall/compiled")));
    unsetenv("XDG_CACHE_HOME");
    CU_ASSERT(is_kept(j) && stat(inside(".cache/memwall/compiled"), &status) == 0 &&
              (status.st_mode & 077) == 0);
    CU_ASSERT(chmod(inside(".cache/memwall/compiled"), 0777) == 0 && is_made(j));
}

static void a_change_to_a_file_is_noticed(void)
{
    start_empty("files");
    const job watching = {.text = "a", .watched = inside("header")};
    CU_ASSERT(is_kept(watching));
    REQUIRE(mw_write_file(watching.watched, "1", 1, &test_error));
    CU_ASSERT(is_made(watching));

    const job editing = {.text = "b", .edited = inside("edited")};
    CU_ASSERT(is_made(editing) && unlink(editing.edited) == 0 && is_made(editing));

    const job running = {.text = "c", .program = inside("tool")};
    CU_ASSERT(is_kept(running));
    CU_ASSERT(symlink("/bin/true", running.program) == 0 && is_made(running) && !is_made(running));
    CU_ASSERT(unlink(running.program) == 0 && symlink("/bin/false", running.program) == 0 &&
              is_made(running));
    const char *script = test_file("script", "#!/bin/sh\n");
    CU_ASSERT(chmod(script, 0700) == 0 && !is_kept((job){.text = "d", .program = script}));
}

static void a_wrapper_is_known_by_its_version_and_environment(void)
{
    start_empty("wrapped");
    test_file("wrapper.version", "1.0\n");
    const job wrapped = {.text = "a", .program = test_file("wrapper", "#!/bin/sh\ncat \"$0.version\"\n")};
    CU_ASSERT(chmod(wrapped.program, 0700) == 0 && is_kept(wrapped));
    test_file("wrapper.version", "1.1\n");
    CU_ASSERT(is_kept(wrapped));
    CU_ASSERT(setenv("WRAPPED_FLAGS", "-O1", 1) == 0 && is_kept(wrapped));
    CU_ASSERT(setenv("OLDPWD", "/elsewhere", 1) == 0 && !is_made(wrapped));
    CU_ASSERT(unsetenv("WRAPPED_FLAGS") == 0 && !is_made(wrapped));
}

/* Among 17 entries two share one of the 16 shelves, which has room for only one of this size. */
static void old_entries_make_room(void)
{
    start_empty("full");
    for (char name[2] = "a"; *name < 'a' + 17; ++*name)
        CU_ASSERT(is_kept((job){.text = name, .bytes = 8 << 20}));
    glob_t found;
    REQUIRE(glob(inside("compiled/?/*"), 0, NULL, &found) == 0);
    CU_ASSERT(found.gl_pathc <= 16);
    globfree(&found);
    CU_ASSERT(!is_kept((job){.text = "large", .bytes = 16 << 20}));
}

static bool fetch(void *j, size_t index, mw_error *error)
{
    (void)index;
    char *data = mw_cached(&recipe, j, NULL, error);
    const bool ok = data != NULL;
    free(data);
    return ok;
}

static void threads_and_processes_make_it_once(void)
{
    start_empty("shared");
    makings = 0;
    const pid_t child = fork();
    const bool ok = mw_parallel_for(4, 4, fetch, &(job){.text = "a", .is_slow = true}, &test_error);
    if (child == 0)
        _exit(ok ? makings : 9);
    int status = 0;
    REQUIRE(ok && waitpid(child, &status, 0) == child && WIFEXITED(status));
    CU_ASSERT_EQUAL(makings + WEXITSTATUS(status), 1);
}

const mw_test mw_tests[] = {TEST(only_a_lasting_success_is_kept),
                            TEST(a_damaged_entry_is_made_again),
                            TEST(the_folder_follows_the_environment_and_is_private),
                            TEST(a_change_to_a_file_is_noticed),
                            TEST(a_wrapper_is_known_by_its_version_and_environment),
                            TEST(old_entries_make_room),
                            TEST(threads_and_processes_make_it_once),
                            {0}};
