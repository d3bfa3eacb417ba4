#include "base/parallel.h"

#include <sched.h>
#include <stdint.h>
#include <sys/sysinfo.h>

enum { MAX_THREADS = 1024, STACK_BYTES = 8 << 20 };

typedef struct {
    mw_job job;
    void *context;
    size_t count;
    unsigned share;       /* of the threads, for each job */
    pthread_mutex_t lock; /* guards the rest */
    size_t next;
    size_t failed; /* SIZE_MAX while all is well */
    mw_error *error;
} job_queue;

/* Those that this process may use. */
static unsigned core_count(void)
{
    cpu_set_t allowed;
    return (unsigned)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                          : get_nprocs());
}

static _Thread_local unsigned threads_of_job;

unsigned mw_threads_at_hand(void)
{
    return threads_of_job ? threads_of_job : core_count();
}

void mw_set_threads_at_hand(unsigned threads)
{
    threads_of_job = threads;
}

static void *enter_thread(void *argument)
{
    const mw_thread *thread = argument;
    uselocale(thread->locale);
    thread->run(thread->context);
    return NULL;
}

bool mw_thread_start(mw_thread *thread, void (*run)(void *context), void *context)
{
    *thread = (mw_thread){.locale = uselocale((locale_t)0), .run = run, .context = context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool has_started = pthread_create(&thread->id, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void mw_thread_join(const mw_thread *thread)
{
    pthread_join(thread->id, NULL);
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

static void work(void *argument)
{
    job_queue *queue = argument;
    mw_error error = {0};
    const unsigned outer_threads = threads_of_job;
    threads_of_job = queue->share;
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
    threads_of_job = outer_threads;
}

bool mw_parallel_for(size_t count, unsigned threads, mw_job job, void *context, mw_error *error)
{
    if (threads == 0)
        threads = mw_threads_at_hand();
    const unsigned share = count > 0 && count < threads ? threads / (unsigned)count : 1;
    job_queue queue = {job, context, count, share, PTHREAD_MUTEX_INITIALIZER, 0, SIZE_MAX, error};

    /* The caller works too, so threads that cannot be started only cost time. */
    mw_thread others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count && started < MAX_THREADS &&
           mw_thread_start(&others[started], work, &queue))
        started++;
    work(&queue);
    while (started > 0)
        mw_thread_join(&others[--started]);

    pthread_mutex_destroy(&queue.lock);
    return queue.failed == SIZE_MAX;
}
