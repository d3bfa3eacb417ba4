#include "tests/support/paper_device.h"

#include "base/alloc.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

mw_profile *paper_profile(const char *settings)
{
    mw_profile *profile = mw_profile_open("tests/data/profiles/paper.ini", &test_error);
    REQUIRE(profile);
    char key[64], value[64];
    for (int used; sscanf(settings, " %63[^=]=%63s%n", key, value, &used) == 2; settings += used)
        REQUIRE(mw_profile_set(profile, key, value, &test_error));
    return profile;
}

mw_event strided_request(uint32_t site, uint64_t address, int64_t stride)
{
    mw_event request = {.kind = MW_REQUEST, .site = site, .mask = UINT32_MAX};
    for (unsigned lane = 0; lane < 32; lane++)
        request.address[lane] = address + lane * (uint64_t)stride;
    return request;
}

struct mw_group {
    warp_script script;
    uint64_t index;
    unsigned steps[64];
};

static mw_group *open_group(mw_workload *workload, uint64_t index, mw_error *error)
{
    mw_group *group = mw_alloc(1, sizeof *group, error);
    if (group)
        *group = (mw_group){.script = ((scripted_workload *)workload)->script, .index = index};
    return group;
}

static bool next(mw_group *group, unsigned warp, mw_event *event, mw_error *error)
{
    (void)error;
    *event = (mw_event){.kind = MW_WARP_END};
    group->script(group->index, warp, group->steps[warp]++, event);
    return true;
}

static void close_group(mw_group *group)
{
    free(group);
}

static void do_nothing(mw_workload *workload)
{
    (void)workload;
}

scripted_workload scripted(warp_script script, uint64_t groups, unsigned group_warps)
{
    static const mw_workload_ops ops = {.open_group = open_group,
                                        .next = next,
                                        .close_group = close_group,
                                        .rewind = do_nothing,
                                        .close = do_nothing};
    static const mw_buffer buffers[] = {{"table", 0, UINT64_C(1) << 36, MW_IN_DEVICE},
                                        {"pinned", UINT64_C(1) << 36, 1 << 30, MW_IN_HOST}};
    static const mw_site sites[SCRIPTED_SITES] = {
        [LOAD_SITE] = {MW_LOAD, MW_GLOBAL, 4, true, 0, "table", "paper.cl", 1, 1, "x = table[i];",
                       MW_ATOMIC_PLAIN},
        [STORE_SITE] = {MW_STORE, MW_GLOBAL, 4, false, 0, "table", "paper.cl", 2, 1, "table[i] = x;",
                        MW_ATOMIC_PLAIN},
        [ATOMIC_SITE] = {MW_ATOMIC, MW_GLOBAL, 4, false, 0, "table", "paper.cl", 3, 1,
                         "atomic_inc(&table[i]);", MW_ATOMIC_INCREMENT},
        [LOCAL_SITE] = {MW_LOAD, MW_LOCAL, 4, true, -1, "tile", "paper.cl", 4, 1, "x = tile[i];",
                        MW_ATOMIC_PLAIN},
        [HOST_SITE] = {MW_LOAD, MW_GLOBAL, 4, true, 1, "pinned", "paper.cl", 5, 1, "x = pinned[i];",
                       MW_ATOMIC_PLAIN},
    };
    return (scripted_workload){{.ops = &ops,
                                .group_count = groups,
                                .group_items = 32 * group_warps,
                                .warp_lanes = 32,
                                .group_warps = group_warps,
                                .sites = sites,
                                .site_count = SCRIPTED_SITES,
                                .buffers = buffers,
                                .buffer_count = MW_COUNT(buffers)},
                               script};
}

mw_outcome access_memory(mw_hierarchy *memory, unsigned sm, const mw_event *request, mw_counts *sites)
{
    static mw_routed_room room;
    mw_start_routing(&memory->router, request);
    mw_finish_routing(&memory->router, request, &room.request);
    return mw_hierarchy_serve(memory, sm, &room.request, sites);
}
