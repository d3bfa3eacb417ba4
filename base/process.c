#include "base/process.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 3000 }; /* leaves an error room for words around them */

/* Zero if the system cannot tell. */
static double cpu_seconds_of(pid_t child)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(child, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static char **environment_with(const char *variable, mw_error *error)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **all = (char **)mw_alloc(count + 2, sizeof *all, error);
    for (size_t k = 0; all && k <= count; k++)
        all[k] = k < count ? environ[k] : (char *)variable;
    return all;
}

static bool start(const mw_process *process, const int files[3], pid_t *child, mw_error *error)
{
    char **environment = environment_with(process->variable, error);
    if (!environment)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int k = 0; k < 3; k++)
        posix_spawn_file_actions_adddup2(&actions, files[k], k);
    if (process->directory)
        posix_spawn_file_actions_addchdir_np(&actions, process->directory);
    const int failure =
        posix_spawnp(child, process->argv[0], &actions, NULL, (char *const *)process->argv, environment);
    free((void *)environment);
    posix_spawn_file_actions_destroy(&actions);
    return !failure || mw_fail(error, "cannot run %s: %s", process->argv[0], strerror(failure));
}

static bool wait_for(mw_process *process, pid_t child, mw_error *error)
{
    const char *name = process->argv[0];
    int status = 0, options = process->patience_seconds ? WNOHANG : 0;
    double used_seconds = 0, last_worked = mw_clock_seconds();
    process->end = MW_EXITED;
    /* A host program that ignores SIGCHLD leaves no status, and the output then has to speak for itself. */
    for (pid_t ended; (ended = waitpid(child, &status, options)) == 0 || (ended < 0 && errno == EINTR);
         poll(NULL, 0, 1)) {
        const double before = used_seconds, now = mw_clock_seconds();
        used_seconds = cpu_seconds_of(child);
        last_worked = used_seconds > before ? now : last_worked;
        if (options && fmax(used_seconds, now - last_worked) > process->patience_seconds) {
            kill(child, SIGKILL);
            process->end = MW_TOO_SLOW;
            options = 0;
        }
    }
    if (process->end == MW_TOO_SLOW)
        return mw_fail(error, "%s did not finish within %d s", name, process->patience_seconds);
    process->end = WIFSIGNALED(status) ? MW_KILLED : MW_EXITED;
    process->exit_status = WEXITSTATUS(status);
    return !WIFSIGNALED(status) || mw_fail(error, "%s failed: %s", name, strsignal(WTERMSIG(status)));
}

static char *collect(mw_process *process, const int files[3], mw_error *error)
{
    char *messages = process->messages.message;
    const ssize_t length = pread(files[STDERR_FILENO], messages, MESSAGE_BYTES, 0);
    messages[length > 0 ? length : 0] = '\0';
    mw_trim(messages);
    if (process->exit_status != 0)
        return mw_fail_null(error, "%s failed: %s", process->argv[0], messages);
    lseek(files[STDOUT_FILENO], 0, SEEK_SET);
    return mw_read_descriptor(files[STDOUT_FILENO], process->argv[0], &process->output_bytes, error);
}

char *mw_process_run(mw_process *process, mw_error *error)
{
    /* Files in memory, unlike pipes, never fill up and stall the program. */
    const char *input = process->input ? process->input : "";
    int files[3];
    bool ok = true;
    for (int k = 0; k < 3; k++)
        ok &= (files[k] = memfd_create("memwall", MFD_CLOEXEC)) >= 0;
    ok = (ok && pwrite(files[STDIN_FILENO], input, strlen(input), 0) == (ssize_t)strlen(input)) ||
         mw_fail(error, "cannot run %s: %s", process->argv[0], strerror(errno));
    pid_t child;
    char *output = ok && start(process, files, &child, error) && wait_for(process, child, error)
                       ? collect(process, files, error)
                       : NULL;
    for (int k = 0; k < 3; k++)
        close(files[k]);
    return output;
}

const char *mw_environment_value(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}
