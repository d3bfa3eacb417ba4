/* The rewrites that send each lane to another address. */
#include "explain/advice/changes/rewriting.h"

#include "trace/walk.h"

#include <math.h>

/* An array that grows moves to the top half of the address space, which no buffer uses. */
#define SPARE_ADDRESSES (UINT64_C(1) << 47)
enum { SPARE_REGION_BITS = 40, SPARE_REGIONS = 127 };

static uint64_t spare_address(const mw_site_change *how, uint64_t offset)
{
    const uint64_t region = (how->base >> 7) % SPARE_REGIONS;
    return SPARE_ADDRESSES + (region << SPARE_REGION_BITS) + offset % (UINT64_C(1) << SPARE_REGION_BITS);
}

/* Copies of the hot lines lie side by side, in the order in which they were listed. */
static uint64_t replica(const mw_rewriting *r, const mw_site_change *how, uint64_t address)
{
    const mw_change *change = r->change;
    const uint64_t copy = r->index % how->count * how->pitch;
    if (!change->hot_lines.count)
        return spare_address(how, copy + address - how->base);
    const uint64_t place = mw_id_map_get(&change->hot_lines, address / change->line_bytes);
    return place ? spare_address(how, copy + (place - 1) * change->line_bytes + address % change->line_bytes)
                 : address;
}

/* The slots hold the rank of lane 0's index, from 0 to 1, and how much each further lane adds. */
static uint64_t sorted_offset(const mw_rewriting *r, const mw_site_change *how, uint64_t offset,
                              unsigned lane)
{
    const double *rank = r->own->slots + how->slot;
    const double place = fmin(fmax(rank[0] + lane * rank[1], 0), 0.999999999) * MW_QUANTILES;
    const uint64_t *ends = r->change->quantiles + (size_t)place;
    const uint64_t entry = ends[0] + (uint64_t)((place - floor(place)) * (double)(ends[1] - ends[0]));
    return entry / how->pitch * how->pitch + offset % how->pitch;
}

static uint64_t new_address(const mw_rewriting *r, const mw_site_change *how, uint64_t address, unsigned lane,
                            unsigned width)
{
    const uint64_t offset = address - how->base;
    if (how->kind == MW_PACK) {
        double *end = &r->own->slots[how->slot];
        *end = (*end > 0 ? *end : (double)address) + width;
        return (uint64_t)*end - width;
    }
    if (how->kind == MW_SHARE) /* as [element][work-item], so that lanes never meet in a bank */
        return how->count +
               (offset % how->bytes / width * r->inner->group_items + r->warp * r->inner->warp_lanes + lane) *
                   width;
    if (how->kind == MW_LOOK_UP)
        return how->count + offset % how->bytes;
    if (offset >= how->bytes)
        return address;
    switch (how->kind) {
    case MW_TRANSPOSE:
        return how->base + offset % how->pitch * how->count + offset / how->pitch * width;
    case MW_ALIGN: {
        const uint64_t excess = (address - lane * width) % how->pitch;
        return excess <= address ? address - excess : address;
    }
    case MW_FILL:
        return (how->count > 1 ? spare_address(how, offset * how->count) : address) / how->pitch * how->pitch;
    case MW_PAD:
        return address + offset / how->pitch * how->count;
    case MW_SWIZZLE:
        return mw_swizzled(how, address);
    case MW_REPLICATE:
        return replica(r, how, address);
    case MW_WIDEN:
        return offset < how->skip ? address : how->base + (offset - how->skip) * how->count % how->bytes;
    case MW_SORT:
        return how->base + sorted_offset(r, how, offset, lane);
    default:
        return address;
    }
}

double mw_move_lanes(mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight)
{
    const unsigned width = r->inner->sites[request->site].width_bytes;
    const bool was_affine = request->is_affine;
    mw_list_addresses(request);
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        request->address[lane] = new_address(r, how, request->address[lane], lane, width);
    }
    /* The model merges an atomic's lanes if they are given as one address, so that must stay as it was. */
    if (was_affine || r->inner->sites[request->site].access != MW_ATOMIC)
        mw_request_find_stride(request);
    if (how->kind == MW_WIDEN && how->pitch > 1)
        mw_insert(r, (mw_insertion){.kind = MW_REQUEST,
                                    .site = request->site,
                                    .depth = request->depth,
                                    .repeats = (uint32_t)how->pitch - 1,
                                    .mask = request->mask,
                                    .address = mw_first_address(request) + how->width_bytes,
                                    .stride = (int32_t)(how->width_bytes * how->pitch),
                                    .step = (int32_t)how->width_bytes,
                                    .weight = (float)weight});
    return weight;
}
