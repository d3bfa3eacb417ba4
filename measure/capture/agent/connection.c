/* The agent's end of the socket. */
#include "measure/capture/agent/agent.h"

#include "base/alloc.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { NOT_YET = -2, GONE = -1 };

/* The wire is free while a launch runs, so that other threads can report their copies. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER, wire = PTHREAD_MUTEX_INITIALIZER;
static atomic_int memwall = NOT_YET;
static char *folder;
static bool was_announced;

/* A forked child makes a connection of its own, if it needs one. */
static void leave_to_parent(void)
{
    if (memwall >= 0)
        close(memwall);
    memwall = NOT_YET;
    pthread_mutex_init(&turn, NULL);
    pthread_mutex_init(&wire, NULL);
    mw_agent_unlock();
}

__attribute__((constructor)) static void start(void)
{
    const char *given = getenv(MW_FOLDER_VARIABLE);
    folder = given ? strdup(given) : NULL;
    pthread_atfork(mw_agent_lock, mw_agent_unlock, leave_to_parent);
}

bool mw_agent_is_watched(void)
{
    if (memwall == NOT_YET) {
        pthread_mutex_lock(&wire);
        if (memwall == NOT_YET)
            memwall = folder ? mw_wire_open(folder, false) : GONE;
        pthread_mutex_unlock(&wire);
    }
    return memwall >= 0;
}

/* Not close(): the program may have closed the socket itself, and opened a file with its number. */
static void release_wire(bool is_sound)
{
    if (!is_sound && memwall >= 0) {
        shutdown(memwall, SHUT_RDWR);
        memwall = GONE;
    }
    pthread_mutex_unlock(&wire);
}

static void tell(mw_wire_kind kind, const void *field, size_t bytes)
{
    if (!mw_agent_is_watched())
        return;
    pthread_mutex_lock(&wire);
    release_wire(mw_wire_send_field(memwall, kind, field, bytes));
}

void mw_agent_warn(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tell(MW_WIRE_WARNING, text, strlen(text));
}

void mw_agent_copied(mw_place start, uint64_t bytes, mw_copy_kind kind)
{
    if (!bytes || start.offset >= start.bytes)
        return;
    const uint64_t room = start.bytes - start.offset;
    const mw_wire_copy copy = {start, bytes < room ? bytes : room, kind};
    tell(MW_WIRE_COPIED, &copy, sizeof copy);
}

static bool fill_answer(mw_wire_kind kind, mw_message *request, const mw_agent_answers *answers, void *launch,
                        mw_message *answer, mw_error *error)
{
    if (kind == MW_WIRE_CODE) {
        answers->put_code(launch, answer);
        return !answer->is_broken || mw_fail(error, "out of memory");
    }
    mw_wire_copy piece = {.bytes = sizeof(mw_place)};
    if (kind == MW_WIRE_READ && !mw_message_take_into(request, &piece, sizeof piece))
        return mw_fail(error, "the request was garbled");
    if (!mw_reserve(&answer->data, &answer->capacity, piece.bytes, 1, error))
        return false;
    answer->bytes = piece.bytes;
    if (kind == MW_WIRE_READ)
        return answers->read(launch, &piece.start, piece.bytes, answer->data, error);
    return answers->find_variable
               ? answers->find_variable(launch, mw_message_take(request, NULL), (void *)answer->data, error)
               : mw_fail(error, "only CUDA's variables can be found");
}

static bool answer_requests(mw_message *request, const mw_agent_answers *answers, void *launch)
{
    mw_message answer = {0};
    mw_wire_kind kind;
    bool ok = true;
    while (ok && (ok = mw_wire_receive(memwall, &kind, request)) && kind != MW_WIRE_PROCEED) {
        mw_error error;
        answer.bytes = 0;
        answer.is_broken = false;
        ok = fill_answer(kind, request, answers, launch, &answer, &error)
                 ? mw_wire_send_bytes(memwall, MW_WIRE_ANSWER, answer.data, answer.bytes)
                 : mw_wire_send_field(memwall, MW_WIRE_FAILURE, error.message, strlen(error.message));
    }
    free(answer.data);
    return ok;
}

void mw_agent_take_turn(void)
{
    pthread_mutex_lock(&turn);
    was_announced = false;
}

void mw_agent_announce(mw_message *message, const mw_agent_answers *answers, void *launch)
{
    was_announced = !message->is_broken;
    if (was_announced) {
        pthread_mutex_lock(&wire);
        release_wire(mw_wire_send_bytes(memwall, MW_WIRE_LAUNCH, message->data, message->bytes) &&
                     answer_requests(message, answers, launch));
    }
    free(message->data);
}

void mw_agent_end_turn(bool has_run, double seconds)
{
    if (was_announced)
        tell(has_run ? MW_WIRE_RAN : MW_WIRE_REFUSED, &seconds, sizeof seconds);
    pthread_mutex_unlock(&turn);
}
