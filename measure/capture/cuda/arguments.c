/* Lists a launch's arguments, and the pointers in them. */
#include "measure/capture/cuda/injection.h"

#include <stdlib.h>
#include <string.h>

enum { EXTRA_BUFFER = 1, EXTRA_BYTES = 2, WORD = sizeof(uint64_t) };

/* `offset` is the argument's among all of them, which decides which of its words are aligned. */
static void put_arg(mw_message *message, const char *value, size_t offset, size_t bytes)
{
    mw_wire_pointer *pointers = malloc((bytes / WORD + 1) * sizeof *pointers);
    size_t count = 0;
    message->is_broken |= !pointers;
    for (size_t at = -offset % WORD; pointers && at + WORD <= bytes; at += WORD) {
        uint64_t word;
        memcpy(&word, value + at, WORD);
        pointers[count].at = at;
        count += mw_injected_find(word, &pointers[count].to);
    }
    mw_message_put(message, &(mw_wire_arg){MW_SEEN_VALUE, bytes}, sizeof(mw_wire_arg));
    mw_message_put_text(message, NULL);
    mw_message_put_text(message, NULL);
    mw_message_put(message, value, bytes);
    mw_message_put(message, pointers, count * sizeof *pointers);
    free(pointers);
}

static const void *extra_item(void **extra, uintptr_t name)
{
    for (; extra && *extra; extra += 2)
        if ((uintptr_t)extra[0] == name)
            return extra[1];
    return NULL;
}

void mw_injected_put_args(mw_message *message, cu_handle function, void **values, void **extra)
{
    const char *packed = extra_item(extra, EXTRA_BUFFER);
    const size_t *packed_bytes = extra_item(extra, EXTRA_BYTES);
    size_t offset, bytes;
    for (size_t k = 0; mw_driver.FuncGetParamInfo(function, k, &offset, &bytes) == CU_OK; k++) {
        if (values && values[k])
            put_arg(message, values[k], offset, bytes);
        else if (packed && packed_bytes && offset + bytes <= *packed_bytes)
            put_arg(message, packed + offset, offset, bytes);
        else
            return; /* the driver will refuse it */
    }
}
