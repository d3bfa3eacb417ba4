/* The rewrites that pass an array through local memory, with the barriers and the copying that this takes. */
#include "explain/advice/changes/rewriting.h"

#include <math.h>

enum { WORD_BYTES = 4 };

/* Each warp's slots, for tiles. */
enum { SERVED = 0, OWED = 1, IN_VECTOR = OWED + MW_MOST_STAGED };

static uint32_t local_site(const mw_rewriting *r, size_t array)
{
    return (uint32_t)(r->inner->site_count + 2 * array);
}

static const mw_site_change *change_of(const mw_change *change, size_t array)
{
    return &change->sites[change->staged[array].site];
}

void mw_describe_staging(const mw_workload *inner, const mw_change *change, mw_site *added)
{
    for (size_t k = 0; k < change->staged_count; k++, added += 2) {
        const bool is_tile = change_of(change, k)->kind == MW_TILE;
        added[0] = added[1] = inner->sites[change->staged[k].site];
        added[0].access = MW_STORE;
        added[0].space = MW_LOCAL;
        added[0].result_used = false;
        added[0].buffer = -1;
        added[0].atomic_form = added[1].atomic_form = MW_ATOMIC_PLAIN;
        if (is_tile)
            added[0].width_bytes = added[1].width_bytes = WORD_BYTES;
    }
}

static void insert_barrier(const mw_rewriting *r, uint32_t depth, double weight)
{
    mw_insert(r, (mw_insertion){.kind = MW_BARRIER, .depth = depth, .repeats = 1, .weight = (float)weight});
}

/* The warps take turns at the stretches of an array. */
static void insert_sweep(const mw_rewriting *r, uint32_t site, uint64_t base, size_t array, uint32_t depth)
{
    const unsigned width = r->inner->sites[r->change->staged[array].site].width_bytes,
                   lanes = r->inner->warp_lanes, warps = r->inner->group_warps;
    const uint64_t elements = (change_of(r->change, array)->bytes + width - 1) / width,
                   stretches = (elements + lanes - 1) / lanes;
    mw_insert(r, (mw_insertion){.kind = MW_REQUEST,
                                .site = site,
                                .depth = depth,
                                .repeats = (uint32_t)((stretches + warps - 1 - r->warp) / warps),
                                .mask = mw_first_lanes(elements < lanes ? elements : lanes),
                                .address = base + (uint64_t)r->warp * lanes * width,
                                .stride = (int32_t)width,
                                .step = (int32_t)(warps * lanes * width),
                                .weight = 1});
}

void mw_start_staging(mw_rewriting *r)
{
    const bool has_tiles = r->change->tile_requests;
    for (size_t k = 0; k < r->change->staged_count; k++) {
        if (has_tiles) /* so that the warps' roundings cancel */
            r->own->slots[OWED + k] = (r->warp + 0.5) / r->inner->group_warps;
        else
            insert_sweep(r, local_site(r, k), change_of(r->change, k)->count, k, 0);
    }
    if (!has_tiles)
        insert_barrier(r, 0, 1);
}

static void note_lines(const mw_rewriting *r, mw_tile_lines *tile, const mw_event *request)
{
    const bool is_uniform = request->is_affine && request->stride == 0;
    for (uint64_t lanes = request->mask; lanes; lanes = is_uniform ? 0 : lanes & (lanes - 1)) {
        const uint64_t line =
            mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) / r->change->line_bytes;
        uint64_t *seen = &tile->seen[line * UINT64_C(0x9E3779B97F4A7C15) >> 56];
        if (*seen != line && tile->count < MW_TILE_LINES)
            tile->unfetched[(tile->first + tile->count++) % MW_TILE_LINES] = line;
        *seen = line;
    }
}

/* A tile's lines are known only once they have been read, so each is fetched a tile late. That costs the
 * same.
 */
static void fetch_lines(const mw_rewriting *r, size_t array, uint32_t depth, double weight)
{
    mw_tile_lines *tile = &r->tiles[array];
    double *owed = &r->own->slots[OWED + array];
    const uint32_t lines = (uint32_t)(*owed / weight);
    *owed -= lines * weight;
    const unsigned taken = lines < tile->count ? lines : tile->count;
    const uint64_t first = tile->unfetched[(tile->first + (taken ? 0 : MW_TILE_LINES - 1)) % MW_TILE_LINES],
                   next = tile->unfetched[(tile->first + 1) % MW_TILE_LINES];
    const int64_t step = taken > 1 ? (int64_t)((next - first) * r->change->line_bytes) : 0;
    tile->first = (tile->first + taken) % MW_TILE_LINES;
    tile->count -= taken;
    const uint64_t words = r->change->line_bytes / WORD_BYTES;
    mw_insert(
        r, (mw_insertion){.kind = MW_REQUEST,
                          .site = local_site(r, array) + 1,
                          .depth = depth,
                          .repeats = lines,
                          .mask = mw_first_lanes(words < r->inner->warp_lanes ? words : r->inner->warp_lanes),
                          .address = first * r->change->line_bytes,
                          .stride = WORD_BYTES,
                          .step = step > 0 && step <= INT32_MAX ? (int32_t)step : 0,
                          .weight = (float)weight});
}

static void fill_tiles(const mw_rewriting *r, double weight)
{
    const uint32_t depth = r->own->depth + 1;
    const unsigned first = r->own->count;
    insert_barrier(r, depth, weight);
    for (size_t k = 0; k < r->change->staged_count; k++)
        fetch_lines(r, k, depth, weight);
    for (unsigned k = first + 1, end = r->own->count; k < end; k++) {
        mw_insertion store = r->own->insertions[k];
        store.site--;
        store.depth++;
        store.address = (uint64_t)(store.step = 0);
        mw_insert(r, store);
    }
    insert_barrier(r, depth + 1, weight);
    r->own->depth_shift += 2;
    r->own->depth = depth + 1;
}

void mw_end_staging(mw_rewriting *r)
{
    if (r->change->tile_requests) {
        fill_tiles(r, 1);
        r->own->count -= r->own->slots[SERVED] == 0; /* the last barrier, if no tile was begun */
        return;
    }
    if (change_of(r->change, 0)->kind != MW_PRIVATISE)
        return;
    insert_barrier(r, ++r->own->depth, 1);
    for (size_t k = 0; k < r->change->staged_count; k++) {
        insert_sweep(r, local_site(r, k), change_of(r->change, k)->count, k, r->own->depth);
        insert_sweep(r, local_site(r, k) + 1, change_of(r->change, k)->base, k, r->own->depth);
    }
}

static double read_tile(const mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight)
{
    double *slots = r->own->slots;
    const double tile_requests = r->change->tile_requests;
    note_lines(r, &r->tiles[how->slot], request);
    slots[OWED + how->slot] += weight * r->change->staged[how->slot].lines;
    slots[SERVED] += weight;
    if (slots[SERVED] >= tile_requests) {
        const double tiles = floor(slots[SERVED] / tile_requests);
        slots[SERVED] -= tiles * tile_requests;
        fill_tiles(r, tiles);
    }
    request->is_affine = true;
    request->address[0] = how->count;
    request->stride = (int64_t)how->skip;
    return mw_one_in((double)how->pitch, &slots[IN_VECTOR + how->slot], weight);
}

/* The first warp to arrive asks the counter on behalf of all. */
static void aggregate(mw_rewriting *r, const mw_site_change *how, const mw_event *request, double weight)
{
    const uint32_t depth = r->own->depth + 1;
    const bool is_first = ++r->own->rounds > r->rounds;
    r->rounds += is_first;
    insert_barrier(r, depth, weight);
    mw_insert(r, (mw_insertion){.kind = MW_REQUEST,
                                .site = local_site(r, how->slot) + 1,
                                .depth = depth,
                                .repeats = is_first,
                                .mask = 1,
                                .address = mw_first_address(request),
                                .weight = (float)weight});
    insert_barrier(r, depth + 1, weight);
    r->own->depth_shift += 2;
    r->own->depth = depth + 1;
}

double mw_stage_request(mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight)
{
    if (how->kind == MW_TILE)
        return read_tile(r, how, request, weight);
    if (how->kind == MW_AGGREGATE)
        aggregate(r, how, request, weight);
    if (how->bytes <= r->inner->sites[request->site].width_bytes) /* the warp adds up its lanes first */
        request->mask &= -request->mask;
    for (uint64_t lanes = request->is_affine ? 1 : request->mask; lanes; lanes &= lanes - 1) {
        uint64_t *address = &request->address[__builtin_ctzll(lanes)];
        *address = how->count + (*address - how->base) % how->bytes;
    }
    return weight;
}
