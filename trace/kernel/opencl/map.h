/* Numbers for LLVM's objects, by address. All zeros is an empty map. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_MAP_H
#define MEMWALL_TRACE_KERNEL_OPENCL_MAP_H

#include "trace/kernel/ir/ir.h"

typedef struct {
    const void *key;
    uint32_t number;
} pointer_entry;

typedef struct {
    pointer_entry *entries; /* release with free() */
    size_t count, capacity;
} pointer_map;

/* IR_NONE if the key is absent. */
uint32_t mw_pointer_map_get(const pointer_map *map, const void *key);
bool mw_pointer_map_put(pointer_map *map, const void *key, uint32_t number, mw_error *error);

#endif
