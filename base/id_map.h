/* A hash table from one 64-bit number to another. A zeroed map is empty. */
#ifndef MEMWALL_BASE_ID_MAP_H
#define MEMWALL_BASE_ID_MAP_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key, value; /* a value of 0 marks a free slot */
} mw_id_slot;

typedef struct {
    mw_id_slot *slots;
    size_t count, capacity;
} mw_id_map;

/* 0 if the key is absent. */
uint64_t mw_id_map_get(const mw_id_map *map, uint64_t key);

/* `value` is not 0. */
bool mw_id_map_put(mw_id_map *map, uint64_t key, uint64_t value, mw_error *error);
void mw_id_map_remove(mw_id_map *map, uint64_t key);

/* Leaves the entries in slots[0] to slots[count - 1], by rising key. The map can then only be freed. */
void mw_id_map_sort(mw_id_map *map);
void mw_id_map_free(mw_id_map *map);

#endif
