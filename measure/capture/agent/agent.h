/* What both agents share. They live in the user's program, so they use only libc, and never print or exit. */
#ifndef MEMWALL_MEASURE_CAPTURE_AGENT_AGENT_H
#define MEMWALL_MEASURE_CAPTURE_AGENT_AGENT_H

#include "base/id_map.h"
#include "measure/capture/watch.h"
#include "measure/capture/wire.h"

#define MW_EXPORTED __attribute__((visibility("default")))

/* Connects if need be. False if memwall is not there, or has gone. */
bool mw_agent_is_watched(void);

void mw_agent_warn(const char *format, ...) MW_PRINTF(1, 2);

/* `bytes` is cut to what the allocation holds. */
void mw_agent_copied(mw_place start, uint64_t bytes, mw_copy_kind kind);

/* How an agent answers memwall about the launch in hand. */
typedef struct {
    bool (*read)(void *launch, const mw_place *start, size_t bytes, void *out, mw_error *error);
    bool (*find_variable)(void *launch, const char *name, mw_place *variable, mw_error *error); /* or NULL */
    void (*put_code)(void *launch, mw_message *answer);
} mw_agent_answers;

/* Threads launch in turn. Within its turn a thread announces the launch, which returns when memwall has asked
 * all that it wants to. Announcing frees the message. */
void mw_agent_take_turn(void);
void mw_agent_announce(mw_message *message, const mw_agent_answers *answers, void *launch);
void mw_agent_end_turn(bool has_run, double seconds);

/* Guards the agent's tables. It is never held during a call to the driver, which may call back. */
void mw_agent_lock(void);
void mw_agent_unlock(void);

/* From 1. */
uint64_t mw_agent_next_serial(void);

/* Tables from the driver's handles to the agent's records. They lock for themselves. */
void *mw_agent_find(const mw_id_map *table, const void *handle);
/* Returns the record that it replaces, if any. A NULL record removes the handle. */
void *mw_agent_replace(mw_id_map *table, const void *handle, void *record);

static inline void *mw_agent_address(uint64_t number)
{
    return (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr): it came from a pointer */
}

#endif
