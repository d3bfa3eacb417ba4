/* Starts the watched program, and passes signals on to it. Handlers belong to the whole process, so there is
 * one program at a time. */
#include "measure/capture/parent.h"

#include "base/alloc.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_on[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static struct sigaction old_actions[MW_COUNT(passed_on)], old_child_action;
static volatile sig_atomic_t program, was_interrupted;

/* Ctrl-C signals the whole group, so the program has had it already. A hang-up may reach memwall alone. */
static void pass_on(int number, siginfo_t *origin, void *unused)
{
    (void)unused;
    const int saved = errno;
    was_interrupted = true;
    if (program > 0 && (origin->si_code != SI_KERNEL || number == SIGHUP))
        kill(program, number);
    errno = saved;
}

/* A signal that is ignored, as under nohup, stays so for the program too. */
static void catch_signals(void)
{
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t k = 0; k < MW_COUNT(passed_on); k++) {
        sigaction(passed_on[k], NULL, &old_actions[k]);
        if (old_actions[k].sa_handler != SIG_IGN)
            sigaction(passed_on[k], &action, NULL);
    }
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &old_child_action);
}

void mw_program_leave(void)
{
    for (size_t k = 0; k < MW_COUNT(passed_on); k++)
        sigaction(passed_on[k], &old_actions[k], NULL);
    sigaction(SIGCHLD, &old_child_action, NULL);
}

bool mw_program_start(const char *const *argv, char *const *variables, mw_error *error)
{
    /* They are held back until there is a program to give them to. */
    sigset_t held, usual;
    sigemptyset(&held);
    for (size_t k = 0; k < MW_COUNT(passed_on); k++)
        sigaddset(&held, passed_on[k]);
    pthread_sigmask(SIG_BLOCK, &held, &usual);
    was_interrupted = false;
    catch_signals();

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    const int cause = posix_spawnp(&child, argv[0], NULL, &attributes, (char *const *)argv, variables);
    posix_spawnattr_destroy(&attributes);
    if (cause)
        mw_program_leave();
    else
        program = child;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return !cause || mw_fail(error, "cannot run %s: %s", argv[0], strerror(cause));
}

bool mw_program_has_ended(bool may_wait, int *wait_status)
{
    if (program && TEMP_FAILURE_RETRY(waitpid(program, wait_status, may_wait ? 0 : WNOHANG)) != 0)
        program = 0;
    return !program;
}

bool mw_program_was_interrupted(void)
{
    return was_interrupted;
}
