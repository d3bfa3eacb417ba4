/* A job may take only a microsecond, far less than it takes to wake a thread. So both sides poll, and the
 * second thread sleeps only after a long lull. A wake-up that it misses costs nothing but time. */
#include "base/relay.h"

#include "base/alloc.h"
#include "base/parallel.h"

#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { POLLS_BEFORE_SLEEP = 2000 };

/* What each thread writes has a line of the host's cache to itself. */
struct mw_relay { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    mw_relay_job job;
    void *context;
    void **items;
    size_t mask;
    bool has_thread;
    mw_thread thread;
    sem_t wake_up;
    atomic_bool is_asleep, is_cancelled, is_closed;

    _Alignas(MW_HOST_LINE_BYTES) atomic_size_t posted;
    _Alignas(MW_HOST_LINE_BYTES) atomic_size_t done;
    _Alignas(MW_HOST_LINE_BYTES) atomic_bool is_taken; /* some thread is doing jobs */
    _Alignas(MW_HOST_LINE_BYTES) size_t known_done;    /* the owner's last look at `done` */
};

static bool take(mw_relay *relay)
{
    return !atomic_load_explicit(&relay->is_taken, memory_order_relaxed) &&
           !atomic_exchange_explicit(&relay->is_taken, true, memory_order_acquire);
}

static void give_up(mw_relay *relay)
{
    atomic_store_explicit(&relay->is_taken, false, memory_order_release);
}

static void work_until(mw_relay *relay, size_t end)
{
    for (size_t next = atomic_load_explicit(&relay->done, memory_order_relaxed);
         next < end && !atomic_load_explicit(&relay->is_cancelled, memory_order_relaxed); next++) {
        relay->job(relay->context, relay->items[next & relay->mask]);
        atomic_store_explicit(&relay->done, next + 1, memory_order_release);
    }
}

static bool has_jobs(mw_relay *relay)
{
    return atomic_load_explicit(&relay->done, memory_order_relaxed) <
           atomic_load_explicit(&relay->posted, memory_order_relaxed);
}

static void work_ahead(void *context)
{
    mw_relay *relay = context;
    for (unsigned polls = 0; !atomic_load(&relay->is_closed); polls++) {
        if (has_jobs(relay) && !atomic_load(&relay->is_cancelled) && take(relay)) {
            while (has_jobs(relay) && !atomic_load(&relay->is_cancelled))
                work_until(relay, atomic_load_explicit(&relay->posted, memory_order_acquire));
            give_up(relay);
            polls = 0;
        } else if (polls < POLLS_BEFORE_SLEEP) {
            sched_yield();
        } else {
            atomic_store(&relay->is_asleep, true);
            sem_wait(&relay->wake_up);
            polls = 0;
        }
    }
}

mw_relay *mw_relay_new(size_t capacity, unsigned threads, mw_relay_job job, void *context, mw_error *error)
{
    size_t room = 1;
    while (room < capacity)
        room *= 2;
    mw_relay *relay = mw_alloc_lines(sizeof *relay, error);
    if (!relay || !(relay->items = mw_alloc(room, sizeof *relay->items, error))) {
        free(relay);
        return NULL;
    }
    relay->job = job;
    relay->context = context;
    relay->mask = room - 1;
    sem_init(&relay->wake_up, 0, 0);
    relay->has_thread = threads > 1 && mw_thread_start(&relay->thread, work_ahead, relay);
    return relay;
}

void mw_relay_free(mw_relay *relay)
{
    if (!relay)
        return;
    mw_relay_cancel(relay);
    atomic_store(&relay->is_closed, true);
    sem_post(&relay->wake_up);
    if (relay->has_thread)
        mw_thread_join(&relay->thread);
    sem_destroy(&relay->wake_up);
    free(relay->items);
    free(relay);
}

size_t mw_relay_post(mw_relay *relay, void *item)
{
    const size_t ticket = atomic_load_explicit(&relay->posted, memory_order_relaxed);
    relay->items[ticket & relay->mask] = item;
    atomic_store_explicit(&relay->posted, ticket + 1, memory_order_release);
    if (atomic_load_explicit(&relay->is_asleep, memory_order_relaxed)) {
        atomic_store(&relay->is_asleep, false);
        sem_post(&relay->wake_up);
    }
    return ticket;
}

static bool is_done(mw_relay *relay, size_t ticket)
{
    return relay->known_done > ticket ||
           (relay->known_done = atomic_load_explicit(&relay->done, memory_order_acquire)) > ticket;
}

void mw_relay_await(mw_relay *relay, size_t ticket)
{
    while (!is_done(relay, ticket)) {
        if (take(relay)) {
            work_until(relay, ticket + 1);
            give_up(relay);
        } else {
            sched_yield();
        }
    }
}

bool mw_relay_try(mw_relay *relay, size_t ticket)
{
    if (!relay->has_thread)
        mw_relay_await(relay, ticket);
    return is_done(relay, ticket);
}

void mw_relay_cancel(mw_relay *relay)
{
    atomic_store(&relay->is_cancelled, true);
    while (!take(relay))
        sched_yield();
    atomic_store(&relay->done, atomic_load(&relay->posted));
    atomic_store(&relay->is_cancelled, false);
    give_up(relay);
}
