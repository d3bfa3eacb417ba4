/* The agent's records of the driver's objects. */
#include "measure/capture/agent/agent.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void mw_agent_lock(void)
{
    pthread_mutex_lock(&lock);
}

void mw_agent_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

uint64_t mw_agent_next_serial(void)
{
    static atomic_uint_least64_t last;
    return ++last;
}

void *mw_agent_find(const mw_id_map *table, const void *handle)
{
    mw_agent_lock();
    void *record = mw_agent_address(mw_id_map_get(table, (uintptr_t)handle));
    mw_agent_unlock();
    return record;
}

void *mw_agent_replace(mw_id_map *table, const void *handle, void *record)
{
    mw_error ignored; /* the object is then one that the agent never saw */
    mw_agent_lock();
    void *old = mw_agent_address(mw_id_map_get(table, (uintptr_t)handle));
    mw_id_map_remove(table, (uintptr_t)handle);
    if (record)
        mw_id_map_put(table, (uintptr_t)handle, (uintptr_t)record, &ignored);
    mw_agent_unlock();
    return old;
}
