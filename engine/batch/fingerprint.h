/* The keys under which a journal files a point's work. Changing what goes into them needs a new journal
 * format. */
#ifndef MEMWALL_ENGINE_BATCH_FINGERPRINT_H
#define MEMWALL_ENGINE_BATCH_FINGERPRINT_H

#include "engine/batch/batch.h"

typedef struct {
    void (*number)(uint64_t *hash, uint64_t number);
    void (*bytes)(uint64_t *hash, const void *data, size_t bytes);
} mw_hasher;

/* The current format's. */
extern const mw_hasher mw_journal_hasher;

/* All that decides the point's work, included headers and data files too, but not where those files lie. */
bool mw_work_hash(const mw_hasher *hasher, const mw_point *point, uint64_t *hash, mw_error *error);
uint64_t mw_measurement_key(const mw_hasher *hasher, uint64_t work_hash, const mw_target *target);

/* Of the label without the profile's values: what the device sees, and what a recorded time is filed under.
 */
size_t mw_own_params_length(const mw_point *point);

#endif
