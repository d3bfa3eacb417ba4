/* Jobs that are done one at a time and in order, by a second thread while their owner goes on. The owner does
 * them itself when it needs one that nobody is working towards, so the result never depends on that thread.
 */
#ifndef MEMWALL_BASE_RELAY_H
#define MEMWALL_BASE_RELAY_H

#include "base/error.h"

#include <stddef.h>

typedef struct mw_relay mw_relay;
typedef void (*mw_relay_job)(void *context, void *item);

/* At most `capacity` jobs may be waiting. With fewer than two `threads`, a job is done when it is needed. */
mw_relay *mw_relay_new(size_t capacity, unsigned threads, mw_relay_job job, void *context, mw_error *error);
void mw_relay_free(mw_relay *relay);

/* Returns the job's ticket. */
size_t mw_relay_post(mw_relay *relay, void *item);

/* Returns once that job, and so every earlier one, is done. */
void mw_relay_await(mw_relay *relay, size_t ticket);

/* The same, unless that means waiting for the second thread. Returns whether the job is done. */
bool mw_relay_try(mw_relay *relay, size_t ticket);

/* Waits for the job that is under way, and forgets the rest. */
void mw_relay_cancel(mw_relay *relay);

#endif
