/* Numbers for LLVM's objects, by address. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_MAP_H
#define MEMWALL_TRACE_KERNEL_OPENCL_MAP_H

#include "base/id_map.h"
#include "trace/kernel/ir/ir.h"

/* IR_NONE if the object is absent. */
static inline uint32_t mw_number_of(const mw_id_map *map, const void *object)
{
    const uint64_t stored = mw_id_map_get(map, (uintptr_t)object);
    return stored ? (uint32_t)(stored - 1) : IR_NONE;
}

static inline bool mw_number_put(mw_id_map *map, const void *object, uint32_t number, mw_error *error)
{
    return mw_id_map_put(map, (uintptr_t)object, (uint64_t)number + 1, error);
}

#endif
