/* Data that is fetched again and again: by one group, which a tile would serve, or by groups that lie too far
 * apart in the launch for the L2 to keep it. */
#include "explain/advice/issues/culprits.h"

#include "explain/advice/probe.h"

#include <inttypes.h>
#include <math.h>

enum {
    PROBED_EVENTS = 1 << 16,
    LEAST_REUSE = 6,
    MOST_ARRAYS = 16,
    TILE_LINES_A_WARP = 2,
    LONGEST_ROW = 4096
};

/* What one group reads of one array. */
typedef struct {
    mw_id_map lines;
    double requests, bytes;
    double uniform, consecutive; /* of the first warp's requests; the second, after the one before */
    double first_warp_requests;
    uint64_t last_address;
} reading;

typedef struct {
    const mw_advice_request *kernel;
    uint64_t line_bytes;
    reading arrays[MOST_ARRAYS];
} census;

static bool could_be_tiled(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    return s->space == MW_GLOBAL && s->access == MW_LOAD && s->buffer >= 0 && s->buffer < MOST_ARRAYS &&
           !s->lineage.is_gathered && !s->bypasses_l1 && kernel->specimens->sites[site].count;
}

static void note_reading(void *context, uint64_t group, unsigned warp, const mw_event *request)
{
    (void)group;
    census *c = context;
    const mw_site *site = &c->kernel->workload->sites[request->site];
    if (!could_be_tiled(c->kernel, request->site))
        return;
    reading *r = &c->arrays[site->buffer];
    mw_error ignored; /* without memory, the trial fails too */
    r->requests++;
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        r->bytes += site->width_bytes;
        mw_id_map_put(&r->lines, mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) / c->line_bytes,
                      1, &ignored);
    }
    if (warp > 0)
        return;
    const uint64_t address = mw_first_address(request);
    r->first_warp_requests++;
    r->uniform += mw_stride_of(c->kernel, request->site) == 0;
    r->consecutive += address == r->last_address + site->width_bytes;
    r->last_address = address;
}

/* In local memory the compiler knows the alignment, and reads a run that all lanes share as vectors. A tile's
 * elements lie at constant offsets, so their addresses take no arithmetic. */
static void tile_array(const census *c, int buffer, mw_change *change, mw_culprits *found)
{
    const mw_advice_request *kernel = c->kernel;
    const mw_workload *w = kernel->workload;
    const reading *r = &c->arrays[buffer];
    const bool merges = fmin(r->uniform, r->consecutive) > 0.7 * r->first_warp_requests;
    const unsigned slot = (unsigned)change->staged_count++;
    const uint64_t address =
        mw_add_local_array(kernel, change, TILE_LINES_A_WARP * c->line_bytes * w->group_warps);
    for (size_t k = 0; k < w->site_count; k++) {
        if (!could_be_tiled(kernel, k) || w->sites[k].buffer != buffer)
            continue;
        const unsigned width = w->sites[k].width_bytes,
                       run = merges && width < MW_VECTOR_BYTES ? MW_VECTOR_BYTES / width : 1;
        change->sites[k] = (mw_site_change){.kind = MW_TILE,
                                            .count = address,
                                            .pitch = run,
                                            .width_bytes = run * width,
                                            .skip = mw_stride_of(kernel, k) ? width : 0,
                                            .slot = slot,
                                            .saved = 1,
                                            .simpler = 2};
        change->staged[slot] = (mw_staged_array){k, (double)r->lines.count / r->requests};
        mw_accuse(kernel, k, found);
    }
}

bool mw_find_reuse(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    change->line_bytes = (uint64_t)mw_profile_hardware(kernel->profile)->l1.line_bytes;
    census c = {.kernel = kernel, .line_bytes = change->line_bytes};
    if (mw_dialect_of(w) == MW_TRITON_TERMS || mw_is_saturated(kernel) || !w->is_regular ||
        w->group_warps < 2)
        return false;
    const bool ok = mw_probe(kernel, 1, PROBED_EVENTS, note_reading, &c);
    mw_culprits found = {0};
    double lines = 0, requests = 0, bytes = 0;
    for (size_t k = 0; ok && k < w->site_count && change->staged_count < MW_MOST_STAGED; k++) {
        if (!could_be_tiled(kernel, k) || change->sites[k].kind != MW_KEEP ||
            mw_array_has(kernel, k, MW_STORE))
            continue;
        const reading *r = &c.arrays[w->sites[k].buffer];
        if (r->bytes < LEAST_REUSE * (double)(r->lines.count * c.line_bytes) ||
            r->requests < LEAST_REUSE * w->group_warps)
            continue;
        tile_array(&c, w->sites[k].buffer, change, &found);
        lines += (double)r->lines.count;
        requests += r->requests;
        bytes += r->bytes;
    }
    for (size_t k = 0; k < MOST_ARRAYS; k++)
        mw_id_map_free(&c.arrays[k].lines);
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    change->tile_requests = (unsigned)fmin(ceil(TILE_LINES_A_WARP * requests / lines), 1 << 20);
    change->slot_count = 1 + 2 * MW_MOST_STAGED;
    mw_say(kernel, fix->evidence, "a group reads each byte about %.0f times, through the L1",
           bytes / lines / (double)c.line_bytes);
    mw_say(kernel, fix->remedy, "Load %s once for each group, through tiles in local memory", found.names);
    mw_show(kernel, found.worst, fix,
            "$local $type tile[%u];\nfor (each tile of $array) {\n    tile[me] = $array[start + me];\n    "
            "$barrier;\n"
            "    for (int k = 0; k < TILE; k++) ... tile[k] ... /* for $array[$index] */\n    $barrier;\n}",
            w->group_items);
    return true;
}

/* The groups in a row of tiles: the launch's own, or else how soon the site starts at the same address again.
 */
static uint64_t row_of_groups(const mw_advice_request *kernel, size_t site)
{
    const mw_launch *launch = kernel->launch;
    if (launch && launch->global[2] > launch->local[2]) /* a plane is then a row */
        return kernel->workload->group_count / (launch->global[2] / launch->local[2]);
    if (launch && launch->global[1] > launch->local[1])
        return launch->global[0] / launch->local[0];
    uint64_t start = 0;
    for (uint64_t group = 0; group <= LONGEST_ROW && group < kernel->workload->group_count; group++) {
        mw_event first;
        if (!mw_first_request(kernel, group, site, &first))
            return 0;
        if (group && mw_first_address(&first) == start)
            return group;
        start = group ? start : mw_first_address(&first);
    }
    return 0;
}

/* Data may choose where a run starts, but no order of groups helps lanes that are scattered. */
static bool reads_runs(const mw_advice_request *kernel, size_t site)
{
    const mw_site *s = &kernel->workload->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && s->access == MW_LOAD && s->buffer >= 0 &&
           (!s->lineage.is_gathered || mw_is_contiguous(kernel, site));
}

bool mw_find_group_order(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    double most = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        double fetched = 0;
        for (size_t other = 0; reads_runs(kernel, k) && other < w->site_count; other++)
            if (w->sites[other].buffer == w->sites[k].buffer && w->sites[other].access == MW_LOAD)
                fetched += kernel->prediction->sites[other].level_bytes[MW_LEVEL_DRAM] /
                           (double)w->buffers[w->sites[k].buffer].bytes;
        if (fetched < 1.5)
            continue;
        most = fmax(most, fetched);
        mw_accuse(kernel, k, &found);
    }
    if (w->steers_itself || mw_busy_share(kernel, MW_RESOURCE_DRAM_BUS) < 0.4 ||
        !mw_culprits_matter(kernel, &found, fix))
        return false;
    change->row = row_of_groups(kernel, found.worst);
    /* A wave then covers a square of tiles, which has the shortest edge. */
    change->band = (uint64_t)exp2(floor(log2(sqrt(mw_wave_groups(kernel)))));
    if (change->row < 2 || w->group_count % change->row || w->group_count / change->row < 2)
        return false;
    change->band = change->band < w->group_count / change->row ? change->band : w->group_count / change->row;
    const bool has_planes = kernel->launch && kernel->launch->global[2] > kernel->launch->local[2];
    mw_say(kernel, fix->evidence,
           "DRAM delivers %s %.1f times, because the groups that share it run too far apart",
           w->sites[found.worst].name, most);
    mw_say(kernel, fix->remedy, "Walk the %s of tiles %" PRIu64 " at a time, column by column",
           has_planes ? "planes" : "rows", change->band);
    mw_show(kernel, found.worst, fix,
            "int g = y * %" PRIu64 " + x, top = g / (%" PRIu64 " * %" PRIu64 ") * %" PRIu64
            "; /* tile x of %s y */\n"
            "int height = min(%" PRIu64 ", %" PRIu64 " - top), within = g - top * %" PRIu64 ";\n"
            "y = top + within %% height, x = within / height;",
            change->row, change->band, change->row, change->band, has_planes ? "plane" : "row", change->band,
            w->group_count / change->row, change->row);
    return change->band > 1;
}
