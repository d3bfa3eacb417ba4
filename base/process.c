#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create and spawning in a directory */
#include "base/process.h"

#include "base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

bool mw_is_on_path(const char *name)
{
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/usr/bin:/bin"; *folder; folder += *folder == ':') {
        const size_t length = strcspn(folder, ":");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", (int)length, folder, name);
        if (access(path, X_OK) == 0)
            return true;
        folder += length;
    }
    return false;
}

static char *read_back(int file, mw_error *error)
{
    const off_t end = lseek(file, 0, SEEK_END);
    const size_t bytes = end > 0 ? (size_t)end : 0;
    char *text = mw_alloc(bytes + 1, 1, error);
    if (text && pread(file, text, bytes, 0) < 0)
        *text = '\0';
    return text;
}

static bool spawn_and_wait(const char *const *argv, const char *directory, int out, int messages, int *status,
                           mw_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&actions, directory);
    pid_t child;
    const int failure = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return mw_fail(error, "cannot run %s: %s", argv[0], strerror(failure));
    while (waitpid(child, status, 0) < 0)
        if (errno != EINTR)
            return mw_fail(error, "cannot wait for %s: %s", argv[0], strerror(errno));
    return true;
}

static void report_failure(const char *name, int status, int messages, mw_error *error)
{
    char *text = read_back(messages, error);
    if (!text)
        return;
    for (size_t end = strlen(text); end > 0 && text[end - 1] == '\n'; end--)
        text[end - 1] = '\0';
    mw_error_set(error, false, "%s failed: %s", name,
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : text);
    free(text);
}

char *mw_process_run(const char *const *argv, const char *directory, mw_error *error)
{
    /* Files in memory, unlike pipes, never fill up and stall the program. */
    const int out = memfd_create("stdout", MFD_CLOEXEC), messages = memfd_create("stderr", MFD_CLOEXEC);
    char *text = NULL;
    int status = 0;
    if (out < 0 || messages < 0) {
        mw_error_set(error, false, "cannot run %s: %s", argv[0], strerror(errno));
    } else if (spawn_and_wait(argv, directory, out, messages, &status, error)) {
        if (status == 0)
            text = read_back(out, error);
        else
            report_failure(argv[0], status, messages, error);
    }
    if (out >= 0)
        close(out);
    if (messages >= 0)
        close(messages);
    return text;
}
