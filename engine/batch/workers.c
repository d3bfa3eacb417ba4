#include "engine/batch/workers.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/parallel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A task goes out as its number, and comes back as one line of JSON. */
typedef struct {
    pid_t process; /* 0: none has been started */
    int socket;
    bool is_busy;
    size_t task;
    double deadline;
    char *reply;
    size_t reply_bytes, reply_capacity;
} worker;

static json_t *failure_of(const char *cause)
{
    json_t *result = json_object();
    mw_json_set_text(result, "failure", cause);
    return result;
}

static json_t *do_task(const mw_workers *workers, size_t task)
{
    mw_error error = {0};
    json_t *result = workers->work(workers->context, task, &error);
    if (result)
        return result;
    result = failure_of(error.message);
    if (error.is_usage)
        json_object_set_new(result, "is_usage", json_true());
    return result;
}

static bool has_more(const mw_workers *workers, size_t next_task)
{
    return next_task < workers->task_count && !(workers->is_enough && *workers->is_enough);
}

bool mw_workers_run_here(const mw_workers *workers, mw_error *error)
{
    bool ok = true;
    for (size_t task = 0; ok && has_more(workers, task); task++) {
        json_t *result = do_task(workers, task);
        ok = workers->finish(workers->context, task, result, error);
        json_decref(result);
    }
    return ok;
}

static _Noreturn void serve(const mw_workers *workers, int socket, pid_t parent)
{
    /* Even after `kill -9`, no worker may go on holding the device. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* a kernel's printf is no part of the results */
    FILE *replies = fdopen(socket, "w");
    for (size_t task; replies && recv(socket, &task, sizeof task, MSG_WAITALL) == sizeof task;) {
        json_t *result = do_task(workers, task);
        if (json_dumpf(result, replies, JSON_COMPACT) != 0 || fputc('\n', replies) == EOF ||
            fflush(replies) != 0)
            break;
        json_decref(result);
    }
    _exit(EXIT_FAILURE);
}

static size_t pool_size(const mw_workers *workers)
{
    const size_t count = workers->processes ? workers->processes : mw_threads_at_hand();
    return count < workers->task_count ? count : workers->task_count;
}

static bool start(const mw_workers *workers, worker *w, mw_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return mw_fail(error, "cannot start a worker: %s", strerror(errno));
    fflush(NULL); /* or the worker would inherit what is waiting to be written */
    const pid_t parent = getpid(), process = fork();
    if (process == 0) {
        const size_t share = mw_threads_at_hand() / pool_size(workers);
        mw_set_threads_at_hand(share > 1 ? (unsigned)share : 1);
        close(ends[0]);
        serve(workers, ends[1], parent);
    }
    const bool ok = process > 0 || mw_fail(error, "cannot start a worker: %s", strerror(errno));
    close(ends[1]);
    if (!ok) {
        close(ends[0]);
        return false;
    }
    w->process = process;
    w->socket = ends[0];
    return true;
}

/* Returns how the worker ended, as waitpid gives it. One that is stuck inside a driver is left behind. */
static int stop(worker *w)
{
    const double patience_seconds = 30, give_up = mw_clock_seconds() + patience_seconds;
    int status = 0;
    kill(w->process, SIGKILL);
    while (waitpid(w->process, &status, WNOHANG) == 0 && mw_clock_seconds() < give_up)
        poll(NULL, 0, 1);
    close(w->socket);
    w->process = 0;
    return status;
}

static bool assign(const mw_workers *workers, worker *w, size_t task, mw_error *error)
{
    /* A worker that died while idle must not cost the next task its result. */
    if (w->process && send(w->socket, &task, sizeof task, MSG_NOSIGNAL) != sizeof task)
        stop(w);
    if (!w->process) {
        if (!start(workers, w, error))
            return false;
        send(w->socket, &task, sizeof task, MSG_NOSIGNAL);
    }
    w->is_busy = true;
    w->task = task;
    w->reply_bytes = 0;
    w->deadline = mw_clock_seconds() + workers->timeout_seconds;
    return true;
}

static bool finish(const mw_workers *workers, worker *w, json_t *result, mw_error *error)
{
    w->is_busy = false;
    if (w->process && workers->retire_after_failure && json_object_get(result, "failure"))
        stop(w);
    const bool ok = result ? workers->finish(workers->context, w->task, result, error)
                           : mw_fail(error, "cannot read a worker's reply");
    json_decref(result);
    return ok;
}

static bool lose(const mw_workers *workers, worker *w, bool timed_out, mw_error *error)
{
    const int status = stop(w);
    char cause[128];
    if (timed_out)
        snprintf(cause, sizeof cause, "timed out after %g s (see --timeout)", workers->timeout_seconds);
    else if (WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "crashed: %s", strsignal(WTERMSIG(status)));
    else
        snprintf(cause, sizeof cause, "crashed: exit status %d", WEXITSTATUS(status));
    return finish(workers, w, failure_of(cause), error);
}

static bool receive(const mw_workers *workers, worker *w, mw_error *error)
{
    enum { BLOCK_BYTES = 1 << 16 };
    if (!mw_reserve(&w->reply, &w->reply_capacity, w->reply_bytes + BLOCK_BYTES, 1, error))
        return false;
    const ssize_t bytes = recv(w->socket, w->reply + w->reply_bytes, BLOCK_BYTES, 0);
    if (bytes <= 0)
        return lose(workers, w, false, error);
    w->reply_bytes += (size_t)bytes;
    return w->reply[w->reply_bytes - 1] != '\n' ||
           finish(workers, w, json_loadb(w->reply, w->reply_bytes, 0, NULL), error);
}

/* Waits until a busy worker says something or runs out of time, and deals with each that has. */
static bool attend(const mw_workers *workers, worker *pool, struct pollfd *waits, size_t count,
                   mw_error *error)
{
    double seconds = 3600;
    for (size_t k = 0; k < count; k++) {
        waits[k] = (struct pollfd){.fd = pool[k].is_busy ? pool[k].socket : -1, .events = POLLIN};
        if (pool[k].is_busy)
            seconds = fmin(seconds, pool[k].deadline - mw_clock_seconds());
    }
    if (poll(waits, count, (int)ceil(1000 * fmax(seconds, 0))) < 0)
        return errno == EINTR || mw_fail(error, "cannot wait for the workers: %s", strerror(errno));
    const double now = mw_clock_seconds();
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        if (waits[k].revents)
            ok = receive(workers, &pool[k], error);
        else if (pool[k].is_busy && now >= pool[k].deadline)
            ok = lose(workers, &pool[k], true, error);
    }
    return ok;
}

bool mw_workers_run(const mw_workers *workers, mw_error *error)
{
    const size_t count = pool_size(workers);
    worker *pool = mw_alloc(count, sizeof *pool, error);
    struct pollfd *waits = mw_alloc(count, sizeof *waits, error);
    bool ok = pool && waits, any_busy = true;
    for (size_t next_task = 0; ok && any_busy;) {
        any_busy = false;
        for (size_t k = 0; ok && k < count; k++) {
            if (!pool[k].is_busy && has_more(workers, next_task))
                ok = assign(workers, &pool[k], next_task++, error);
            any_busy |= pool[k].is_busy;
        }
        ok = ok && (!any_busy || attend(workers, pool, waits, count, error));
    }
    for (size_t k = 0; pool && k < count; k++) {
        if (pool[k].process)
            stop(&pool[k]);
        free(pool[k].reply);
    }
    free(pool);
    free(waits);
    return ok;
}
