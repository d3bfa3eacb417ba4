#include "measure/capture/wire.h"

#include "base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { WORD = sizeof(uint64_t) };

/* Its length, its bytes, and at least one NUL. */
static size_t room_for(size_t field_bytes)
{
    return WORD + (field_bytes / WORD + 1) * WORD;
}

static bool reserve(mw_message *message, size_t bytes)
{
    mw_error ignored;
    message->is_broken |= !mw_reserve(&message->data, &message->capacity, bytes, 1, &ignored);
    return !message->is_broken;
}

void mw_message_put(mw_message *message, const void *field, size_t bytes)
{
    const size_t room = room_for(bytes);
    if (!reserve(message, message->bytes + room))
        return;
    char *start = message->data + message->bytes;
    memcpy(start, &(uint64_t){bytes}, WORD);
    memset(start + room - WORD, 0, WORD);
    if (bytes)
        memcpy(start + WORD, field, bytes);
    message->bytes += room;
}

void mw_message_put_text(mw_message *message, const char *text)
{
    mw_message_put(message, text, text ? strlen(text) : 0);
}

const void *mw_message_take(mw_message *message, size_t *bytes)
{
    static const uint64_t nothing;
    const size_t left = message->bytes - message->taken;
    uint64_t length = left;
    if (left >= WORD)
        memcpy(&length, message->data + message->taken, WORD);
    message->is_broken |=
        length >= left || room_for(length) > left || message->data[message->taken + WORD + length];
    if (bytes)
        *bytes = message->is_broken ? 0 : length;
    if (message->is_broken)
        return &nothing;
    const char *field = message->data + message->taken + WORD;
    message->taken += room_for(length);
    return field;
}

bool mw_message_take_into(mw_message *message, void *out, size_t bytes)
{
    size_t found;
    const void *field = mw_message_take(message, &found);
    message->is_broken |= found != bytes;
    if (message->is_broken)
        return false;
    memcpy(out, field, bytes);
    return true;
}

bool mw_message_has_more(const mw_message *message)
{
    return !message->is_broken && message->taken < message->bytes;
}

/* In one call if it can, so that the other side wakes once. */
bool mw_wire_send_bytes(int socket, mw_wire_kind kind, const void *data, size_t bytes)
{
    mw_wire_header header = {kind, bytes};
    struct iovec parts[] = {{&header, sizeof header}, {(void *)data, bytes}};
    while (parts[0].iov_len || parts[1].iov_len) {
        const ssize_t sent = TEMP_FAILURE_RETRY(
            sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL));
        if (sent <= 0)
            return false;
        for (size_t k = 0, left = (size_t)sent; k < 2 && left; k++) {
            const size_t step = left < parts[k].iov_len ? left : parts[k].iov_len;
            parts[k] = (struct iovec){(char *)parts[k].iov_base + step, parts[k].iov_len - step};
            left -= step;
        }
    }
    return true;
}

bool mw_wire_send_field(int socket, mw_wire_kind kind, const void *field, size_t bytes)
{
    mw_message message = {0};
    mw_message_put(&message, field, bytes);
    const bool ok = !message.is_broken && mw_wire_send_bytes(socket, kind, message.data, message.bytes);
    free(message.data);
    return ok;
}

bool mw_wire_receive_bytes(int socket, void *out, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = TEMP_FAILURE_RETRY(recv(socket, (char *)out + done, bytes - done, MSG_WAITALL));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

bool mw_wire_receive_body(int socket, size_t bytes, mw_message *message)
{
    *message = (mw_message){.data = message->data, .capacity = message->capacity};
    if (!reserve(message, bytes) || !mw_wire_receive_bytes(socket, message->data, bytes))
        return false;
    message->bytes = bytes;
    return true;
}

bool mw_wire_receive(int socket, mw_wire_kind *kind, mw_message *message)
{
    mw_wire_header header;
    if (!mw_wire_receive_bytes(socket, &header, sizeof header))
        return false;
    *kind = (mw_wire_kind)header.kind;
    return mw_wire_receive_body(socket, header.bytes, message);
}

static bool attach(int socket, const struct sockaddr_un *place, bool is_server)
{
    const struct sockaddr *address = (const struct sockaddr *)place;
    return is_server ? bind(socket, address, sizeof *place) == 0 && listen(socket, SOMAXCONN) == 0
                     : TEMP_FAILURE_RETRY(connect(socket, address, sizeof *place)) == 0;
}

int mw_wire_open(const char *folder, bool is_server)
{
    struct sockaddr_un place = {.sun_family = AF_UNIX};
    int shortcut = -1; /* an address holds only about 100 characters */
    if (snprintf(place.sun_path, sizeof place.sun_path, "%s/socket", folder) >= (int)sizeof place.sun_path) {
        shortcut = open(folder, O_PATH | O_CLOEXEC);
        snprintf(place.sun_path, sizeof place.sun_path, "/proc/self/fd/%d/socket", shortcut);
    }
    const int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | (is_server ? SOCK_NONBLOCK : 0), 0);
    const bool ok = made >= 0 && attach(made, &place, is_server);
    const int cause = errno;
    if (shortcut >= 0)
        close(shortcut);
    if (!ok && made >= 0)
        close(made);
    errno = cause;
    return ok ? made : -1;
}
