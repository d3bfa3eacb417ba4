#include "base/footprint.h"

#include "base/alloc.h"

bool mw_footprints_add(mw_footprints *list, mw_footprint footprint, mw_error *error)
{
    if (!mw_grow(list->items, list->capacity, list->count, error))
        return false;
    list->items[list->count++] = footprint;
    return true;
}

size_t mw_step_end(const mw_footprints *list, size_t first, double *bytes)
{
    size_t end = first;
    for (*bytes = 0; end < list->count && list->items[end].step == list->items[first].step; end++)
        *bytes += mw_touched_bytes(&list->items[end]);
    return end;
}
