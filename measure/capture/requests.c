/* What memwall asks of a process that is waiting to launch. */
#include "measure/capture/parent.h"

#include "base/alloc.h"
#include "base/hash.h"

/* The agent needs a buffer of this size. */
static const size_t piece_bytes = (size_t)4 << 20;

static bool lose(mw_launcher_process *process, mw_error *error)
{
    process->has_gone = true;
    return mw_fail(error, "the program has ended");
}

/* The answer goes to `out`, or to process->answer if that is NULL. */
static bool exchange(mw_launcher_process *process, mw_wire_kind kind, const void *request,
                     size_t request_bytes, void *out, size_t bytes, mw_error *error)
{
    mw_wire_header header;
    if (process->has_gone || !mw_wire_send_field(process->socket, kind, request, request_bytes) ||
        !mw_wire_receive_bytes(process->socket, &header, sizeof header))
        return lose(process, error);
    if (header.kind == MW_WIRE_ANSWER && out)
        return (header.bytes == bytes && mw_wire_receive_bytes(process->socket, out, bytes)) ||
               lose(process, error);
    if (!mw_wire_receive_body(process->socket, header.bytes, &process->answer))
        return lose(process, error);
    return header.kind == MW_WIRE_ANSWER ||
           mw_fail(error, "%s", (const char *)mw_message_take(&process->answer, NULL));
}

bool mw_launcher_ask(mw_launcher_process *process, mw_wire_kind kind, mw_error *error)
{
    return exchange(process, kind, NULL, 0, NULL, 0, error);
}

bool mw_launcher_name_place(mw_launcher_process *process, const mw_place *place, bool is_readable,
                            mw_pointer *pointer, mw_error *error)
{
    uint64_t key = 0;
    mw_hash_bytes(&key, place, offsetof(mw_place, offset));
    uint64_t allocation = mw_id_map_get(&process->allocations, key);
    if (!allocation) {
        allocation = ++process->watch->allocation_count;
        if (!mw_id_map_put(&process->allocations, key, allocation, error))
            return false;
    }
    *pointer = (mw_pointer){allocation, place->bytes, place->offset, (mw_placement)place->placement};
    if (!is_readable)
        return true;
    if (!mw_grow(process->readable, process->readable_capacity, process->readable_count, error))
        return false;
    process->readable[process->readable_count++] = (mw_readable){allocation, *place};
    return true;
}

static const mw_place *place_of(const mw_launcher_process *process, uint64_t allocation)
{
    for (size_t k = 0; k < process->readable_count; k++)
        if (process->readable[k].allocation == allocation)
            return &process->readable[k].place;
    return NULL;
}

bool mw_watch_read(mw_launcher_process *process, uint64_t allocation, uint64_t offset, size_t bytes,
                   void *out, mw_error *error)
{
    const mw_place *place = place_of(process, allocation);
    if (!place)
        return mw_fail(error, "the launch does not point into allocation %" PRIu64, allocation);
    if (offset > place->bytes || bytes > place->bytes - offset)
        return mw_fail(error, "cannot read %zu bytes at %" PRIu64 " of an allocation of %" PRIu64, bytes,
                       offset, place->bytes);
    for (size_t done = 0; done < bytes; done += piece_bytes) {
        mw_wire_copy piece = {.start = *place,
                              .bytes = bytes - done < piece_bytes ? bytes - done : piece_bytes};
        piece.start.offset = offset + done;
        if (!exchange(process, MW_WIRE_READ, &piece, sizeof piece, (char *)out + done, piece.bytes, error))
            return false;
    }
    return true;
}

bool mw_watch_find_variable(mw_launcher_process *process, const char *name, mw_pointer *variable,
                            mw_error *error)
{
    mw_place place;
    return exchange(process, MW_WIRE_VARIABLE, name, strlen(name), &place, sizeof place, error) &&
           mw_launcher_name_place(process, &place, true, variable, error);
}
