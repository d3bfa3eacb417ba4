/* The vendors' tools that a point's work depends on. Only those are ever asked for their versions. */
#ifndef MEMWALL_ENGINE_BATCH_TOOLCHAIN_H
#define MEMWALL_ENGINE_BATCH_TOOLCHAIN_H

#include "engine/points.h"

#include <jansson.h>

/* A set of tools. */
typedef unsigned mw_toolchain;

mw_toolchain mw_tools_to_measure(const mw_point *point);
mw_toolchain mw_tools_to_predict(const mw_point *point);

/* Mixes in each tool's version, or that it is missing. The empty set leaves the hash as it is. */
void mw_hash_toolchain(uint64_t *hash, mw_toolchain tools);

/* A `name` and a `version` for each that is installed. */
json_t *mw_toolchain_json(mw_toolchain tools);

#endif
