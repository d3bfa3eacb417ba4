/* Turns one process's messages into calls of the watcher. */
#include "measure/capture/parent.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    mw_seen_arg *items;
    size_t count, capacity;
} arg_list;

void mw_watch_warn(mw_watch_state *watch, const char *message)
{
    mw_error ignored;
    size_t number;
    if (mw_names_find(&watch->warnings, message, &number))
        return;
    mw_names_add(&watch->warnings, message, NULL, &ignored);
    watch->watcher->warn(watch->watcher->context, message);
}

static bool garbled(mw_error *error)
{
    return mw_fail(error, "it sent a garbled message");
}

static bool take_pointers(mw_launcher_process *process, mw_seen_arg *arg, mw_error *error)
{
    size_t bytes;
    const mw_wire_pointer *sent = mw_message_take(&process->message, &bytes);
    arg->pointer_count = bytes / sizeof *sent;
    if (!arg->pointer_count)
        return true;
    mw_seen_pointer *pointers = mw_alloc(arg->pointer_count, sizeof *pointers, error);
    arg->pointers = pointers;
    for (size_t k = 0; pointers && k < arg->pointer_count; k++) {
        pointers[k].at = sent[k].at;
        if (!mw_launcher_name_place(process, &sent[k].to, true, &pointers[k].to, error))
            return false;
    }
    return pointers;
}

static bool take_arg(mw_launcher_process *process, mw_seen_arg *arg, mw_error *error)
{
    mw_message *message = &process->message;
    mw_wire_arg sent;
    if (!mw_message_take_into(message, &sent, sizeof sent))
        return garbled(error);
    *arg = (mw_seen_arg){.kind = (mw_seen_kind)sent.kind, .bytes = sent.bytes};
    arg->name = mw_message_take(message, NULL);
    arg->type_name = mw_message_take(message, NULL);
    size_t value_bytes;
    const void *value = mw_message_take(message, &value_bytes);
    if (arg->kind == MW_SEEN_VALUE) {
        arg->value = value;
        arg->bytes = value_bytes;
    }
    return take_pointers(process, arg, error);
}

static bool take_launch(mw_launcher_process *process, mw_seen_launch *launch, arg_list *args, mw_error *error)
{
    mw_message *message = &process->message;
    mw_wire_launch sent;
    if (!mw_message_take_into(message, &sent, sizeof sent))
        return garbled(error);
    *launch = (mw_seen_launch){.dimensions = (unsigned)sent.dimensions, .shared_bytes = sent.shared_bytes};
    memcpy(launch->global, sent.global, sizeof sent.global);
    memcpy(launch->offset, sent.offset, sizeof sent.offset);
    memcpy(launch->local, sent.local, sizeof sent.local);
    launch->entry = mw_message_take(message, NULL);
    const char *obstacle = mw_message_take(message, NULL);
    launch->obstacle = *obstacle ? obstacle : NULL;
    launch->device = mw_message_take(message, NULL);
    process->readable_count = 0;
    while (mw_message_has_more(message))
        if (!mw_grow(args->items, args->capacity, args->count, error) ||
            !take_arg(process, &args->items[args->count++], error))
            return false;
    if (message->is_broken)
        return garbled(error);
    launch->args = args->items;
    launch->arg_count = args->count;
    launch->code = mw_launcher_code(process, &sent, launch->entry, error);
    return launch->code;
}

static bool hear_launch(mw_launcher_process *process, mw_error *error)
{
    const mw_watcher *watcher = process->watch->watcher;
    mw_seen_launch launch;
    arg_list args = {0};
    const bool ok = take_launch(process, &launch, &args, error);
    if (ok) {
        process->ticket = watcher->will_run(watcher->context, &launch, process);
        process->is_running = process->watch->has_heard_launch = true;
        process->has_gone |= !mw_wire_send_bytes(process->socket, MW_WIRE_PROCEED, NULL, 0);
    }
    for (size_t k = 0; k < args.count; k++)
        free((void *)args.items[k].pointers);
    free(args.items);
    return ok;
}

static bool hear_time(mw_launcher_process *process, mw_error *error)
{
    const mw_watcher *watcher = process->watch->watcher;
    double seconds;
    if (!process->is_running || !mw_message_take_into(&process->message, &seconds, sizeof seconds))
        return garbled(error);
    process->is_running = false;
    watcher->ran(watcher->context, process->ticket, seconds);
    return true;
}

static bool hear_copy(mw_launcher_process *process, mw_error *error)
{
    const mw_watcher *watcher = process->watch->watcher;
    mw_wire_copy copy;
    mw_pointer start;
    if (!mw_message_take_into(&process->message, &copy, sizeof copy))
        return garbled(error);
    if (!mw_launcher_name_place(process, &copy.start, false, &start, error))
        return false;
    watcher->copied(watcher->context, start, copy.bytes, (mw_copy_kind)copy.kind);
    return true;
}

static bool hear(mw_launcher_process *process, mw_wire_kind kind, mw_error *error)
{
    switch (kind) {
    case MW_WIRE_LAUNCH:
        return hear_launch(process, error);
    case MW_WIRE_RAN:
        return hear_time(process, error);
    case MW_WIRE_COPIED:
        return hear_copy(process, error);
    case MW_WIRE_REFUSED:
        process->is_running = false;
        return true;
    case MW_WIRE_WARNING:
        mw_watch_warn(process->watch, mw_message_take(&process->message, NULL));
        return true;
    default:
        return garbled(error);
    }
}

bool mw_launcher_serve(mw_launcher_process *process)
{
    mw_error error;
    mw_wire_kind kind;
    if (!mw_wire_receive(process->socket, &kind, &process->message))
        return false;
    const bool ok = hear(process, kind, &error);
    if (!ok && !process->has_gone) {
        mw_error_set(&error, false, "one of the program's processes runs on unwatched: %s", error.message);
        mw_watch_warn(process->watch, error.message);
    }
    return ok && !process->has_gone;
}

void mw_launcher_close(mw_launcher_process *process)
{
    close(process->socket);
    mw_id_map_free(&process->allocations);
    mw_id_map_free(&process->codes);
    free(process->readable);
    free(process->message.data);
    free(process->answer.data);
}
