/* Inside libmemwall: a launch's declarations, and the workload that asks the user for its requests. */
#ifndef MEMWALL_API_LAUNCH_H
#define MEMWALL_API_LAUNCH_H

#include "api/memwall.h"
#include "trace/workload.h"

/* Where a buffer of either space lies. */
typedef struct {
    uint64_t base, bytes;
    int global_index; /* among the workload's buffers; -1 for local memory */
} mw_api_extent;

struct memwall_launch {
    uint64_t groups;
    unsigned group_items, flags;
    uint64_t global_bytes, local_bytes; /* taken so far */

    mw_api_extent *extents; /* by the user's buffer numbers */
    size_t extent_count, extent_capacity;
    mw_buffer *buffers;
    size_t buffer_count, buffer_capacity;
    mw_site *sites;
    mw_api_extent *site_extents; /* parallel to the sites */
    size_t site_count, site_capacity, site_extent_capacity;
};

struct memwall_profile {
    struct mw_profile *inner;
};

/* What memwall_error() reports, one for each thread. */
mw_error *mw_api_error(void);

typedef struct {
    const memwall_launch *launch;
    unsigned warp_lanes;
    memwall_feed feed;
    void *user;
} mw_api_source;

/* For an mw_subject whose source is an mw_api_source. */
mw_workload *mw_api_workload(const void *source, mw_error *error);

#endif
