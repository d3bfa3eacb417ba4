#include "base/id_map.h"

#include "base/alloc.h"

#include <stdlib.h>

static size_t home_of(const mw_id_map *map, uint64_t key)
{
    const uint64_t mixed = (key ^ key >> 32) * 0x9E3779B97F4A7C15u;
    return (size_t)(mixed >> 32) & (map->capacity - 1);
}

/* The key's slot, or the free one where it would go. */
static size_t find(const mw_id_map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return at;
}

uint64_t mw_id_map_get(const mw_id_map *map, uint64_t key)
{
    return map->capacity ? map->slots[find(map, key)].value : 0;
}

static bool grow(mw_id_map *map, mw_error *error)
{
    mw_id_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 64};
    larger.slots = mw_alloc(larger.capacity, sizeof *larger.slots, error);
    if (!larger.slots)
        return false;
    for (size_t k = 0; k < map->capacity; k++)
        if (map->slots[k].value)
            larger.slots[find(&larger, map->slots[k].key)] = map->slots[k];
    free(map->slots);
    *map = larger;
    return true;
}

bool mw_id_map_put(mw_id_map *map, uint64_t key, uint64_t value, mw_error *error)
{
    if (4 * map->count >= 3 * map->capacity && !grow(map, error))
        return false;
    mw_id_slot *slot = &map->slots[find(map, key)];
    map->count += !slot->value;
    *slot = (mw_id_slot){key, value};
    return true;
}

void mw_id_map_remove(mw_id_map *map, uint64_t key)
{
    if (!mw_id_map_get(map, key))
        return;
    size_t at = find(map, key);
    map->slots[at].value = 0;
    map->count--;
    /* The entries after it may have probed past it, so each finds its place again. */
    for (at = (at + 1) & (map->capacity - 1); map->slots[at].value; at = (at + 1) & (map->capacity - 1)) {
        const mw_id_slot moved = map->slots[at];
        map->slots[at].value = 0;
        map->slots[find(map, moved.key)] = moved;
    }
}

static int by_key(const void *left, const void *right)
{
    const mw_id_slot *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

void mw_id_map_sort(mw_id_map *map)
{
    size_t kept = 0;
    for (size_t k = 0; k < map->capacity; k++)
        if (map->slots[k].value)
            map->slots[kept++] = map->slots[k];
    if (kept)
        qsort(map->slots, kept, sizeof *map->slots, by_key);
}

void mw_id_map_free(mw_id_map *map)
{
    free(map->slots);
    *map = (mw_id_map){0};
}
