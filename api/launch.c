/* Declaring a launch, its buffers and its sites. */
#include "api/launch.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { MAX_GROUP_ITEMS = 1024, MAX_WIDTH_BYTES = 128, MAX_DECLARATIONS = 65536 };

/* As drivers place them: global buffers on large pages, and local arrays on the widest type. */
static const uint64_t global_alignment = 2 << 20, local_alignment = 16;
static const uint64_t max_groups = (uint64_t)1 << 40;
static const uint64_t max_global_bytes = (uint64_t)1 << 47, max_local_bytes = 1 << 24;

static bool check_launch(uint64_t groups, unsigned group_items, unsigned flags, mw_error *error)
{
    if (groups < 1 || groups > max_groups)
        return mw_fail(error, "a launch has 1 to 2^40 groups, not %llu", (unsigned long long)groups);
    if (group_items < 1 || group_items > MAX_GROUP_ITEMS)
        return mw_fail(error, "a group has 1 to %d work-items, not %u", MAX_GROUP_ITEMS, group_items);
    if (flags & ~(unsigned)(MEMWALL_BARRIERS | MEMWALL_COLD_CACHE))
        return mw_fail(error, "unknown launch flags %#x", flags);
    return true;
}

memwall_launch *memwall_launch_new(uint64_t groups, unsigned group_items, unsigned flags)
{
    if (!check_launch(groups, group_items, flags, mw_api_error()))
        return NULL;
    memwall_launch *launch = mw_alloc(1, sizeof *launch, mw_api_error());
    if (launch)
        *launch = (memwall_launch){.groups = groups, .group_items = group_items, .flags = flags};
    return launch;
}

void memwall_launch_free(memwall_launch *launch)
{
    if (!launch)
        return;
    free(launch->extents);
    free(launch->buffers);
    free(launch->sites);
    free(launch->site_extents);
    free(launch);
}

static bool place(uint64_t *taken, uint64_t alignment, uint64_t limit, mw_api_extent *extent, mw_error *error)
{
    extent->base = (*taken + alignment - 1) / alignment * alignment;
    if (extent->bytes < 1 || extent->bytes > limit - extent->base)
        return mw_fail(error, "a buffer of %llu bytes is empty, or takes its space past %llu bytes",
                       (unsigned long long)extent->bytes, (unsigned long long)limit);
    *taken = extent->base + extent->bytes;
    return true;
}

static bool place_global(memwall_launch *launch, mw_api_extent *extent, mw_error *error)
{
    if (!mw_grow(launch->buffers, launch->buffer_capacity, launch->buffer_count, error) ||
        !place(&launch->global_bytes, global_alignment, max_global_bytes, extent, error))
        return false;
    extent->global_index = (int)launch->buffer_count++;
    launch->buffers[extent->global_index] = (mw_buffer){"", extent->base, extent->bytes, MW_IN_DEVICE};
    return true;
}

static bool add_buffer(memwall_launch *launch, memwall_space space, uint64_t bytes, mw_error *error)
{
    if (space != MEMWALL_GLOBAL && space != MEMWALL_LOCAL)
        return mw_fail(error, "unknown memory space %d", (int)space);
    if (launch->extent_count == MAX_DECLARATIONS)
        return mw_fail(error, "a launch has at most %d buffers", MAX_DECLARATIONS);
    mw_api_extent extent = {.bytes = bytes, .global_index = -1};
    if (!mw_grow(launch->extents, launch->extent_capacity, launch->extent_count, error))
        return false;
    const bool placed = space == MEMWALL_GLOBAL
                            ? place_global(launch, &extent, error)
                            : place(&launch->local_bytes, local_alignment, max_local_bytes, &extent, error);
    if (placed)
        launch->extents[launch->extent_count++] = extent;
    return placed;
}

int memwall_launch_add_buffer(memwall_launch *launch, memwall_space space, uint64_t bytes)
{
    return add_buffer(launch, space, bytes, mw_api_error()) ? (int)launch->extent_count - 1 : -1;
}

static bool add_site(memwall_launch *launch, int buffer, memwall_access access, unsigned width_bytes,
                     mw_error *error)
{
    static const mw_access accesses[] = {[MEMWALL_LOAD] = MW_LOAD,
                                         [MEMWALL_STORE] = MW_STORE,
                                         [MEMWALL_ATOMIC] = MW_ATOMIC,
                                         [MEMWALL_FETCH_ATOMIC] = MW_ATOMIC};
    if (buffer < 0 || (size_t)buffer >= launch->extent_count)
        return mw_fail(error, "there is no buffer %d", buffer);
    if ((size_t)access >= MW_COUNT(accesses))
        return mw_fail(error, "unknown kind of access %d", (int)access);
    if (width_bytes < 1 || width_bytes > MAX_WIDTH_BYTES)
        return mw_fail(error, "an access is 1 to %d bytes wide, not %u", MAX_WIDTH_BYTES, width_bytes);
    if (launch->site_count == MAX_DECLARATIONS)
        return mw_fail(error, "a launch has at most %d sites", MAX_DECLARATIONS);
    const size_t count = launch->site_count + 1;
    if (!mw_reserve(&launch->sites, &launch->site_capacity, count, sizeof(mw_site), error) ||
        !mw_reserve(&launch->site_extents, &launch->site_extent_capacity, count, sizeof(mw_api_extent),
                    error))
        return false;
    const mw_api_extent *extent = &launch->extents[buffer];
    launch->site_extents[launch->site_count] = *extent;
    launch->sites[launch->site_count++] =
        (mw_site){.access = accesses[access],
                  .space = extent->global_index < 0 ? MW_LOCAL : MW_GLOBAL,
                  .width_bytes = width_bytes,
                  .result_used = access == MEMWALL_LOAD || access == MEMWALL_FETCH_ATOMIC,
                  .buffer = extent->global_index,
                  .name = "",
                  .file = "",
                  .text = ""};
    return true;
}

int memwall_launch_add_site(memwall_launch *launch, int buffer, memwall_access access, unsigned width_bytes)
{
    return add_site(launch, buffer, access, width_bytes, mw_api_error()) ? (int)launch->site_count - 1 : -1;
}
