#include "base/once.h"

#include "base/alloc.h"

#include <pthread.h>

typedef struct mw_once_result {
    struct mw_once_result *next;
    uint64_t key;
    pthread_mutex_t lock;
    void *value;
    mw_error failure;
} result;

static result *result_for(mw_once_table *table, uint64_t key, mw_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    result *found = table->first;
    while (found && found->key != key)
        found = found->next;
    if (!found && (found = mw_alloc(1, sizeof *found, error))) {
        found->next = table->first;
        found->key = key;
        pthread_mutex_init(&found->lock, NULL);
        table->first = found;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

const void *mw_once(mw_once_table *table, uint64_t key, void *(*make)(const void *context, mw_error *error),
                    const void *context, mw_error *error)
{
    result *found = result_for(table, key, error);
    if (!found)
        return NULL;
    pthread_mutex_lock(&found->lock);
    if (!found->value && !*found->failure.message)
        found->value = make(context, &found->failure);
    pthread_mutex_unlock(&found->lock);
    if (!found->value)
        *error = found->failure;
    return found->value;
}
