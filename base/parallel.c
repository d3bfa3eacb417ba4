#include "base/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <sys/sysinfo.h>

enum { MAX_THREADS = 1024, STACK_BYTES = 8 << 20 };

typedef struct {
    mw_job job;
    void *context;
    size_t count;
    locale_t locale;      /* the caller's, which a new thread does not inherit */
    pthread_mutex_t lock; /* guards the rest */
    size_t next;
    size_t failed; /* SIZE_MAX while all is well */
    mw_error *error;
} job_queue;

unsigned mw_core_count(void)
{
    cpu_set_t allowed;
    return (unsigned)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                          : get_nprocs());
}

static bool take_job(job_queue *queue, size_t *index)
{
    pthread_mutex_lock(&queue->lock);
    const bool available = queue->next < queue->count && queue->failed == SIZE_MAX;
    if (available)
        *index = queue->next++;
    pthread_mutex_unlock(&queue->lock);
    return available;
}

static void *work(void *argument)
{
    job_queue *queue = argument;
    mw_error error = {0};
    uselocale(queue->locale);
    for (size_t index; take_job(queue, &index);) {
        if (queue->job(queue->context, index, &error))
            continue;
        pthread_mutex_lock(&queue->lock);
        if (index < queue->failed) {
            queue->failed = index;
            *queue->error = error;
        }
        pthread_mutex_unlock(&queue->lock);
    }
    return NULL;
}

bool mw_parallel_for(size_t count, unsigned threads, mw_job job, void *context, mw_error *error)
{
    job_queue queue = {job, context,  count, uselocale((locale_t)0), PTHREAD_MUTEX_INITIALIZER,
                       0,   SIZE_MAX, error};
    if (threads == 0)
        threads = mw_core_count();

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);

    /* The caller works too, so threads that cannot be started only cost time. */
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count && started < MAX_THREADS &&
           pthread_create(&others[started], &attributes, work, &queue) == 0)
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(others[--started], NULL);

    pthread_attr_destroy(&attributes);
    pthread_mutex_destroy(&queue.lock);
    return queue.failed == SIZE_MAX;
}
