/* Serves the program's processes until it has ended, and so have those of them that use a device. */
#include "measure/capture/parent.h"

#include "base/alloc.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { END_CHECK_MS = 10 };

typedef struct {
    mw_watch_state watch;
    int listener;
    mw_launcher_process *processes;
    struct pollfd *polled; /* one for each process, and then the listener */
    size_t count, capacity, polled_capacity;
    size_t next; /* they take turns */
} server;

static bool admit(server *s, mw_error *error)
{
    const int socket = accept4(s->listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0)
        return errno == EAGAIN || errno == EINTR || errno == ECONNABORTED ||
               mw_fail(error, "cannot watch another of the program's processes: %s", strerror(errno));
    if (!mw_grow(s->processes, s->capacity, s->count, error)) {
        close(socket);
        return false;
    }
    s->processes[s->count++] = (mw_launcher_process){.watch = &s->watch, .socket = socket};
    return true;
}

/* While a launch runs, only its process is heard, so that no other launch shares the device with it. */
static void choose_sockets(server *s)
{
    bool is_any_running = false;
    for (size_t k = 0; k < s->count; k++)
        is_any_running |= s->processes[k].is_running;
    for (size_t k = 0; k < s->count; k++) {
        const mw_launcher_process *process = &s->processes[k];
        s->polled[k] =
            (struct pollfd){process->is_running == is_any_running ? process->socket : -1, POLLIN, 0};
    }
    s->polled[s->count] = (struct pollfd){s->listener, POLLIN, 0};
}

static void serve_next(server *s)
{
    for (size_t step = 0; step < s->count; step++) {
        const size_t k = (s->next + step) % s->count;
        if (!s->polled[k].revents)
            continue;
        s->next = k + 1;
        if (!mw_launcher_serve(&s->processes[k])) {
            mw_launcher_close(&s->processes[k]);
            s->processes[k] = s->processes[--s->count];
        }
        return;
    }
}

/* Handles one message or one new process, if any comes soon. */
static bool step(server *s, int patience_ms, bool *was_idle, mw_error *error)
{
    if (!mw_grow(s->polled, s->polled_capacity, s->count, error))
        return false;
    choose_sockets(s);
    const int ready = poll(s->polled, s->count + 1, patience_ms);
    *was_idle = ready == 0;
    if (ready < 0)
        return errno == EINTR || mw_fail(error, "cannot watch the program: %s", strerror(errno));
    if (s->polled[s->count].revents)
        return admit(s, error);
    serve_next(s);
    return true;
}

/* What the processes have sent can still be read, but they can send no more, and so run on unwatched. */
static void stop_listening(server *s)
{
    for (size_t k = 0; k < s->count; k++)
        shutdown(s->processes[k].socket, SHUT_RDWR);
}

static bool serve(server *s, int *wait_status, mw_error *error)
{
    for (;;) {
        const bool has_ended = mw_program_has_ended(false, wait_status);
        if (has_ended && mw_program_was_interrupted())
            stop_listening(s);
        bool was_idle;
        if (!step(s, has_ended && !s->count ? 0 : END_CHECK_MS, &was_idle, error))
            return false;
        if (has_ended && was_idle && !s->count)
            return true;
    }
}

static void blame_loader(mw_watch_state *watch, const char *loader)
{
    mw_error advice;
    mw_error_set(
        &advice, false,
        "OpenCL's launches cannot be seen through %s, which ignores layers. Install ocl-icd 2.3 or later "
        "(on Debian or Ubuntu: ocl-icd-libopencl1)",
        loader);
    mw_watch_warn(watch, advice.message);
}

static void close_server(server *s)
{
    for (size_t k = 0; k < s->count; k++)
        mw_launcher_close(&s->processes[k]);
    for (size_t k = 0; k < s->watch.code_count; k++)
        mw_watched_code_free(&s->watch.codes[k]);
    mw_names_free(&s->watch.warnings);
    free(s->watch.codes);
    free(s->processes);
    free(s->polled);
}

bool mw_watch(const char *const *argv, const mw_watcher *watcher, int *wait_status, mw_error *error)
{
    server s = {.watch.watcher = watcher};
    mw_watch_environment environment;
    const bool has_started = mw_watch_environment_open(&environment, &s.watch, error) &&
                             mw_program_start(argv, environment.variables, error);
    s.listener = environment.listener;
    const bool ok = has_started && serve(&s, wait_status, error);
    if (ok && !s.watch.has_heard_launch && environment.deaf_loader)
        blame_loader(&s.watch, environment.deaf_loader);
    close_server(&s);
    mw_watch_environment_close(&environment);
    if (has_started) {
        mw_program_has_ended(true, wait_status);
        mw_program_leave();
    }
    return ok;
}
