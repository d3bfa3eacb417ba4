/* Hashes that tell whether an input has changed. */
#ifndef MEMWALL_ENGINE_BATCH_FINGERPRINT_H
#define MEMWALL_ENGINE_BATCH_FINGERPRINT_H

#include "base/hash.h"
#include "case/launch.h"

bool mw_hash_launch(uint64_t *hash, const mw_launch *launch, mw_error *error);

#endif
