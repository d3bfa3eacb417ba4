/* Writes the lists that kernels/traces/replay.cl walks. A request is two numbers. The first holds lane 0's
 * offset, the operation and two flags. The second is the stride, or the position of its lanes' offsets in a
 * separate list. */
#include "engine/inputs/replay.h"

#include "base/alloc.h"
#include "base/embedded.h"
#include "base/text.h"
#include "trace/file/store/format.h"
#include "trace/ranges.h"
#include "trace/walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define IS_LISTED (UINT64_C(1) << 56)
#define WAITS (UINT64_C(1) << 57)

enum {
    OFFSET_BITS = 48,
    REQUEST_BYTES = 16,
    WIDEST_BYTES = 16,
    KEPT_ALIGNMENT = 1 << 16, /* a moved range keeps its place within lines and DRAM pages */
    MOST_RANGES = 64,
    MOST_LIST_BYTES = 1 << 30
};

typedef struct {
    mw_workload *workload;
    mw_ranges touched;
    uint64_t moved_to[MOST_RANGES]; /* where each range starts in the device's one buffer */
    uint64_t memory_bytes;
    unsigned offset_bytes;
    double useful_bytes;
    uint32_t operations;
    mw_bytes starts, requests, lists;
} replay;

static const mw_site *global_site(const replay *r, const mw_event *event)
{
    const mw_site *site = event->kind == MW_REQUEST ? &r->workload->sites[event->site] : NULL;
    return site && site->space == MW_GLOBAL ? site : NULL;
}

static bool note_addresses(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)warp, (void)stop;
    replay *r = context;
    const mw_site *site = global_site(r, event);
    if (!site)
        return true;
    r->useful_bytes +=
        mw_counts_as_useful(site) ? (unsigned)__builtin_popcountll(event->mask) * mw_lane_bytes(site) : 0;
    return mw_ranges_add_request(&r->touched, event, site->width_bytes, error);
}

/* Packs the ranges that the trace touches side by side. */
static bool lay_out_memory(replay *r, mw_error *error)
{
    for (uint64_t group = 0; group < r->workload->group_count; group++)
        if (!mw_walk_group(r->workload, group, note_addresses, r, error))
            return false;
    if (!r->touched.count)
        return mw_fail(error, "the trace has no global accesses to replay");
    mw_ranges_limit(&r->touched, MOST_RANGES);
    for (size_t k = 0; k < r->touched.count; k++) {
        const mw_range range = r->touched.ranges[k];
        r->moved_to[k] = r->memory_bytes + range.start % KEPT_ALIGNMENT;
        r->memory_bytes = (r->moved_to[k] + range.end - range.start + WIDEST_BYTES + KEPT_ALIGNMENT) /
                          KEPT_ALIGNMENT * KEPT_ALIGNMENT;
    }
    r->offset_bytes = r->memory_bytes < UINT32_MAX ? 4 : 8;
    return true;
}

/* One piece of a request: `width` bytes, a power of two, from `skip` bytes into each lane's access. A device
 * needs an access to be aligned, so one that is not moves down. */
static void add_piece(replay *r, const mw_event *event, unsigned skip, unsigned width, uint64_t flags)
{
    const unsigned lanes = r->workload->warp_lanes;
    uint64_t offsets[MW_MAX_LANES] = {0};
    bool is_affine = true;
    for (unsigned lane = 0; lane < lanes; lane++) {
        const bool active = event->mask >> lane & 1;
        offsets[lane] = UINT64_MAX;
        if (active) {
            const uint64_t address = mw_lane_address(event, lane);
            const int range = mw_ranges_find(&r->touched, (mw_range){address, address + 1});
            offsets[lane] =
                (r->moved_to[range] + address - r->touched.ranges[range].start + skip) / width * width;
        }
        is_affine &= active && (lane < 2 || offsets[lane] - offsets[lane - 1] == offsets[1] - offsets[0]);
    }
    mw_put_fixed(&r->requests, flags | (is_affine ? offsets[0] : IS_LISTED), 8);
    mw_put_fixed(&r->requests, is_affine ? offsets[1] - offsets[0] : r->lists.size / r->offset_bytes, 8);
    for (unsigned lane = 0; !is_affine && lane < lanes; lane++)
        mw_put_fixed(&r->lists, offsets[lane], r->offset_bytes);
}

static void add_request(replay *r, const mw_site *site, const mw_event *event, bool waits)
{
    for (unsigned done = 0, width; done < site->width_bytes; done += width) {
        for (width = WIDEST_BYTES; width > site->width_bytes - done;)
            width /= 2;
        const bool is_atomic = site->access == MW_ATOMIC; /* OpenCL 1.2 promises only those of 4 bytes */
        const unsigned operation = site->access * 8 + (unsigned)__builtin_ctz(is_atomic ? 4 : width);
        r->operations |= 1u << operation;
        add_piece(r, event, done, is_atomic ? 4 : width,
                  (uint64_t)operation << OFFSET_BITS | (waits && !done ? WAITS : 0));
    }
}

/* A recording does not mind a warp that runs past a barrier alone. */
static bool add_warp(replay *r, mw_group *group, unsigned warp, mw_error *error)
{
    mw_put_fixed(&r->starts, r->requests.size / REQUEST_BYTES, 4);
    uint32_t depth = 0;
    for (mw_event event = {0}; event.kind != MW_WARP_END;) {
        if (!r->workload->ops->next(group, warp, &event, error))
            return false;
        const mw_site *site = global_site(r, &event);
        if (!site)
            continue;
        add_request(r, site, &event, event.depth > depth);
        depth = event.depth > depth ? event.depth : depth;
        if (r->requests.size + r->lists.size > MOST_LIST_BYTES)
            return mw_fail(error, "the trace is too long to replay: its addresses take more than %s",
                           mw_bytes_text(MOST_LIST_BYTES).text);
    }
    return true;
}

static bool write_lists(replay *r, mw_error *error)
{
    bool ok = true;
    for (uint64_t index = 0; ok && index < r->workload->group_count; index++) {
        mw_group *group = r->workload->ops->open_group(r->workload, index, error);
        if (!group)
            return false;
        for (unsigned warp = 0; ok && warp < r->workload->group_warps; warp++)
            ok = add_warp(r, group, warp, error);
        r->workload->ops->close_group(group);
    }
    mw_put_fixed(&r->starts, r->requests.size / REQUEST_BYTES, 4);
    mw_put_fixed(&r->lists, 0, r->offset_bytes); /* a buffer cannot be empty */
    return ok &&
           (!(r->starts.failed || r->requests.failed || r->lists.failed) || mw_fail(error, "out of memory"));
}

static mw_case *make_case(const replay *r, const char *path, mw_error *error)
{
    const mw_workload *w = r->workload;
    const unsigned items = w->group_warps * w->warp_lanes;
    const char *offset_type = r->offset_bytes == 4 ? "uint" : "ulong";
    char *text =
        mw_format(error,
                  "[case]\nkernel = replay.cl\nglobal = %" PRIu64 "\nlocal = %u\n%s"
                  "options = -DLANES=%u -DWARPS=%u -DOFFSET=%s -DOPERATIONS=%" PRIu32 "\n"
                  "[params]\nlive = 1, 0\n"
                  "[args]\nmemory = uint[%" PRIu64 "] of random(2147483647)\n"
                  "starts = uint[] from starts.bin\nrequests = ulong[] from requests.bin\n"
                  "lists = %s[] from lists.bin\nlive = live\nzero = 0\n",
                  w->group_count * items, items, w->cold_cache ? "cache = cold\n" : "", w->warp_lanes,
                  w->group_warps, offset_type, r->operations, r->memory_bytes / 4, offset_type);
    const char *kernel = mw_embedded_text("kernels/traces/replay.cl");
    const mw_case_file files[] = {{"replay.cl", kernel, strlen(kernel)},
                                  {"starts.bin", r->starts.data, r->starts.size},
                                  {"requests.bin", r->requests.data, r->requests.size},
                                  {"lists.bin", r->lists.data, r->lists.size}};
    mw_case *c = text ? mw_case_parse_with_files(text, path, files, MW_COUNT(files), error) : NULL;
    free(text);
    return c;
}

mw_case *mw_replay_case(mw_workload *workload, const char *path, double *useful_bytes, mw_error *error)
{
    replay r = {.workload = workload};
    mw_case *c = lay_out_memory(&r, error) && write_lists(&r, error) ? make_case(&r, path, error) : NULL;
    *useful_bytes = r.useful_bytes;
    mw_ranges_free(&r.touched);
    free(r.starts.data);
    free(r.requests.data);
    free(r.lists.data);
    return c;
}
