/* Independent jobs, spread over threads. */
#ifndef MEMWALL_BASE_PARALLEL_H
#define MEMWALL_BASE_PARALLEL_H

#include "base/error.h"

#include <locale.h>
#include <pthread.h>
#include <stddef.h>

typedef bool (*mw_job)(void *context, size_t index, mw_error *error);

/* Runs jobs 0 to count - 1, started in order, on `threads` threads (0: those at hand). After a failure no new
 * job starts, and the error is that of the lowest failed index. */
bool mw_parallel_for(size_t count, unsigned threads, mw_job job, void *context, mw_error *error);

/* How many threads this one may keep busy, itself included: one for each core, unless that is set to other
 * than 0. A job has its share of those that were given for all the jobs. */
unsigned mw_threads_at_hand(void);
void mw_set_threads_at_hand(unsigned threads);

/* A thread with its starter's locale, and a stack as large as a main thread's. */
typedef struct {
    pthread_t id;
    locale_t locale;
    void (*run)(void *context);
    void *context;
} mw_thread;

bool mw_thread_start(mw_thread *thread, void (*run)(void *context), void *context);
void mw_thread_join(const mw_thread *thread);

#endif
