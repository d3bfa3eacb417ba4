#include "trace/kernel/opencl/map.h"

#include "base/alloc.h"

#include <stdlib.h>

static pointer_entry *find(const pointer_map *map, const void *key)
{
    size_t at = (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; at++) {
        pointer_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

uint32_t mw_pointer_map_get(const pointer_map *map, const void *key)
{
    const pointer_entry *entry = map->count ? find(map, key) : NULL;
    return entry && entry->key ? entry->number : IR_NONE;
}

static bool grow(pointer_map *map, mw_error *error)
{
    pointer_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 32};
    larger.entries = mw_alloc(larger.capacity, sizeof *larger.entries, error);
    if (!larger.entries)
        return false;
    for (size_t k = 0; k < map->capacity; k++)
        if (map->entries[k].key)
            *find(&larger, map->entries[k].key) = map->entries[k];
    free(map->entries);
    *map = larger;
    return true;
}

bool mw_pointer_map_put(pointer_map *map, const void *key, uint32_t number, mw_error *error)
{
    if (2 * map->count >= map->capacity && !grow(map, error))
        return false;
    pointer_entry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (pointer_entry){key, number};
    return true;
}
