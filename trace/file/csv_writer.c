#include "trace/file/csv_writer.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const mw_workload *workload;
    FILE *out;
    const char *name;
    uint64_t group;
    uint32_t *requests; /* so far, for each warp */
} listing;

/* Starts with the site's number, since two instructions may share a line. */
static void name_site(const mw_site *site, uint32_t index, char *text, size_t room)
{
    snprintf(text, room, "%" PRIu32 ": %s", index, site->text);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
}

static bool write_rows(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)stop;
    listing *list = context;
    const uint32_t request = list->requests[warp]++;
    if (event->kind == MW_BARRIER)
        fprintf(list->out, "%" PRIu64 ",%u,0,%" PRIu32 ",%" PRIu32 ",barrier,,,,\n", list->group, warp,
                request, event->depth);
    if (event->kind != MW_REQUEST)
        return true;
    const mw_site *site = &list->workload->sites[event->site];
    char text[100];
    name_site(site, event->site, text, sizeof text);
    for (uint64_t lanes = event->mask; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        fprintf(list->out, "%" PRIu64 ",%u,%u,%" PRIu32 ",%" PRIu32 ",%s,%s,0x%" PRIx64 ",%u,\"%s\"\n",
                list->group, warp, lane, request, event->depth, mw_access_names[site->access],
                mw_space_names[site->space], mw_lane_address(event, lane), site->width_bytes, text);
    }
    return !ferror(list->out) || mw_fail(error, "cannot write %s: %s", list->name, strerror(errno));
}

bool mw_trace_write_csv(mw_workload *workload, uint64_t groups, FILE *out, const char *name, mw_error *error)
{
    listing list = {workload, out, name, 0, mw_alloc(workload->group_warps, sizeof(uint32_t), error)};
    bool ok = list.requests;
    if (ok)
        fprintf(out,
                "# warp_lanes = %u\n# group_items = "
                "%u\ngroup,warp,lane,request,stage,access,space,address,bytes,site\n",
                workload->warp_lanes, workload->group_items);
    for (; ok && list.group < groups; list.group++) {
        memset(list.requests, 0, workload->group_warps * sizeof *list.requests);
        ok = mw_walk_group(workload, list.group, write_rows, &list, error);
    }
    free(list.requests);
    return ok;
}
