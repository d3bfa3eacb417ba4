#include "model/memory/route.h"

#include "model/memory/frames.h"

#include <string.h>

static inline mw_route route_of(const mw_l2_map *map, uint64_t address, unsigned sectors, uint32_t set,
                                uint32_t slice, uint32_t l1_set)
{
    return (mw_route){address << MW_MAX_SECTORS | sectors, set, mw_stripe(map->partition_slices, slice) & 7,
                      slice & 0x3ff, l1_set & 0x7ffff};
}

static inline uint32_t set_of(const mw_l2_map *map, uint64_t address)
{
    const uint32_t number = (uint32_t)(address >> map->line_shift);
    return map->has_random_sets ? mw_random_index(map->sets, number) : mw_index(map->sets, number);
}

static inline uint32_t slice_of(const mw_l2_map *map, uint64_t address)
{
    return mw_index(map->slices, (uint32_t)(address >> map->interleave_shift));
}

mw_route mw_route_line(const mw_l2_map *map, uint64_t address, unsigned sectors)
{
    return route_of(map, address, sectors, set_of(map, address), slice_of(map, address), 0);
}

/* With no `l1`, its set is 0. */
static void write_routes(const mw_router *router, mw_interleave l1, mw_route *restrict out)
{
    const mw_transactions *lines = &router->transactions;
    const mw_l2_map *map = &router->l2;
    const uint64_t *addresses = lines->addresses;
    if (lines->count < MW_VECTOR_WORTH || map->has_random_sets || !router->l1_pipeline.hashes_tags) {
        for (unsigned k = 0; k < lines->count; k++)
            out[k] = route_of(map, addresses[k], lines->lines[k].sectors, set_of(map, addresses[k]),
                              slice_of(map, addresses[k]),
                              l1.count ? mw_l1_set_of(&router->l1_pipeline, l1, addresses[k]) : 0);
        return;
    }
    uint32_t sets[MW_MAX_TRANSACTIONS], slices[MW_MAX_TRANSACTIONS], l1_sets[MW_MAX_TRANSACTIONS];
    mw_index_many(map->sets, addresses, map->line_shift, lines->count, sets);
    mw_index_many(map->slices, addresses, map->interleave_shift, lines->count, slices);
    if (l1.count)
        mw_index_many(l1, addresses, router->l1_pipeline.line_shift, lines->count, l1_sets);
    for (unsigned k = 0; k < lines->count; k++)
        out[k] = route_of(map, addresses[k], lines->lines[k].sectors, sets[k], slices[k],
                          l1.count ? l1_sets[k] : 0);
}

static size_t event_bytes(const mw_event *request)
{
    return request->is_affine ? offsetof(mw_event, address) + sizeof *request->address : sizeof *request;
}

size_t mw_start_routing(mw_router *router, const mw_event *request)
{
    const mw_site *site = &router->sites[request->site];
    if (site->space != MW_GLOBAL)
        return sizeof(mw_routed) + (site->space == MW_PRIVATE ? event_bytes(request) : 0);
    mw_coalesce(&router->coalescer, site, request, &router->transactions);
    const size_t count = router->transactions.count;
    return sizeof(mw_routed) + count * sizeof(mw_route) +
           (count * mw_payload_words(router, site->access) + 1) / 2 * sizeof(uint64_t);
}

static mw_lane_order order_of(const mw_transactions *lines)
{
    for (unsigned k = 1; k < lines->count; k++)
        if (lines->addresses[k] < lines->addresses[k - 1])
            return MW_SCATTERED;
    return lines->count > 1 ? MW_ASCENDING : MW_SCATTERED;
}

static void write_payloads(const mw_router *router, mw_access access, uint32_t *out)
{
    const mw_transactions *lines = &router->transactions;
    for (const mw_transaction *line = lines->lines; line < lines->lines + lines->count; line++) {
        if (access == MW_STORE) {
            for (unsigned sector = 0; sector < router->line_sectors; sector++)
                out[sector] = line->written[sector];
        } else {
            out[MW_PAYLOAD_PASSES] = line->atomic_passes;
            out[MW_PAYLOAD_OPERAND_BYTES] = mw_lane_count(line->written[__builtin_ctz(line->sectors)]);
        }
        out += mw_payload_words(router, access);
    }
}

/* Moving every lane by whole words only turns the banks round. */
static unsigned data_wavefronts(mw_router *router, const mw_banks *banks, const mw_site *site,
                                const mw_event *request, bool words_differ)
{
    if (!request->is_affine)
        return mw_l1_data_wavefronts(banks, site, request, words_differ);
    const uint32_t offset =
        ((uint32_t)request->address[0] & ((1U << banks->word_shift) - 1)) * 2 + words_differ;
    mw_known_passes *known = &router->known[request->site % MW_KNOWN_PASSES];
    if (known->mask != request->mask || known->stride != request->stride || known->site != request->site ||
        known->offset != offset)
        *known = (mw_known_passes){request->mask, request->stride, request->site, offset,
                                   mw_l1_data_wavefronts(banks, site, request, words_differ)};
    return known->wavefronts;
}

/* `site` gives the width of `request`, whose addresses are in device memory and have been coalesced. */
static void route_lines(mw_router *router, const mw_site *site, const mw_event *request, mw_routed *out)
{
    const mw_transactions *lines = &router->transactions;
    const bool is_scalar = site->is_scalar && router->scalar_sets.count > 0,
               is_private = site->space == MW_PRIVATE,
               words_differ = is_private || (!router->coalescer.strict && site->width_bytes <= 4 &&
                                             lines->sectors == out->lanes);
    out->line_count = (uint16_t)lines->count;
    out->sectors = (uint16_t)lines->sectors;
    out->wavefronts = (uint16_t)(is_scalar ? 0
                                           : mw_l1_passes(&router->l1_pipeline, site, request, lines,
                                                          data_wavefronts(router, &router->l1_pipeline.banks,
                                                                          site, request, words_differ)));
    if (site->access == MW_STORE && !request->is_affine)
        out->order = (uint8_t)order_of(lines);

    mw_route *routes = (mw_route *)(out + 1);
    write_routes(router,
                 site->access != MW_LOAD && !is_private ? (mw_interleave){0}
                 : is_scalar                            ? router->scalar_sets
                                                        : router->l1_sets,
                 routes);
    if (site->access != MW_LOAD)
        write_payloads(router, site->access, (uint32_t *)(routes + lines->count));
}

static mw_routed heading_of(const mw_event *request)
{
    return (mw_routed){.site = request->site,
                       .lanes = (uint8_t)mw_lane_count(request->mask),
                       .order = request->is_affine ? MW_STRIDED : MW_SCATTERED,
                       .is_uniform = request->is_affine && request->stride == 0};
}

/* Constants are taken to stay in the SM's cache, which serves one address at a time. */
void mw_finish_routing(mw_router *router, const mw_event *request, mw_routed *out)
{
    const mw_site *site = &router->sites[request->site];
    *out = heading_of(request);
    if (site->space == MW_GLOBAL) {
        route_lines(router, site, request, out);
    } else if (site->space == MW_PRIVATE) {
        memcpy(out + 1, request, event_bytes(request));
    } else if (site->space == MW_LOCAL) {
        out->wavefronts = (uint16_t)data_wavefronts(router, &router->banks, site, request, false);
    } else {
        const unsigned addresses = mw_distinct_addresses(request);
        out->wavefronts = (uint16_t)(addresses > 1 ? addresses * router->constant_passes : 1);
    }
}

void mw_route_private_word(mw_router *router, const mw_event *word, mw_routed *out)
{
    mw_site narrow = router->sites[word->site];
    narrow.width_bytes = narrow.width_bytes < MW_FRAME_WORD_BYTES ? narrow.width_bytes : MW_FRAME_WORD_BYTES;
    mw_coalesce(&router->coalescer, &narrow, word, &router->transactions);
    *out = heading_of(word);
    route_lines(router, &narrow, word, out);
}
