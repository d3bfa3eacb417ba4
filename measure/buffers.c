/* Allocations, kept from one launch for the next. */
#include "base/alloc.h"
#include "measure/back_end.h"

#include <stdlib.h>

/* Freeing less does not slow the launches that follow. */
static const uint64_t disturbing_bytes = 16 << 20;

mw_buffer *mw_buffer_claim(mw_context *context, uint64_t bytes, mw_placement placement)
{
    for (mw_buffer *buffer = context->buffers; buffer; buffer = buffer->next) {
        if (buffer->users == 0 && buffer->bytes == bytes && buffer->placement == placement) {
            buffer->users = 1;
            return buffer;
        }
    }
    return NULL;
}

mw_buffer *mw_buffer_create(mw_context *context, uint64_t bytes, mw_placement placement, mw_error *error)
{
    mw_buffer *buffer = mw_alloc(1, sizeof *buffer, error);
    if (!buffer)
        return NULL;
    *buffer = (mw_buffer){.next = context->buffers, .bytes = bytes, .placement = placement, .users = 1};
    if (!context->back_end->allocate(context, buffer, error)) {
        free(buffer);
        return NULL;
    }
    context->buffers = buffer;
    return buffer;
}

void mw_buffers_release_unused(mw_context *context)
{
    for (mw_buffer **link = &context->buffers; *link;) {
        mw_buffer *buffer = *link;
        if (buffer->users > 0) {
            link = &buffer->next;
            continue;
        }
        context->back_end->release(context, buffer);
        if (buffer->bytes >= disturbing_bytes)
            context->last_release_time = mw_clock_seconds();
        *link = buffer->next;
        free(buffer);
    }
}
