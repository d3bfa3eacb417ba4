/* What can be known of a request without the caches' contents: its passes through the SM, its lines, and
 * where each of them belongs. That is half of the memory model's work, and can be done ahead of its turn. */
#ifndef MEMWALL_MODEL_MEMORY_ROUTE_H
#define MEMWALL_MODEL_MEMORY_ROUTE_H

#include "model/memory/l1_passes.h"

/* One line of a request. It is packed, since millions pass from one of the host's cores to another. */
typedef struct {
    uint64_t packed;   /* its address above a bit for each sector */
    uint32_t set;      /* in the L2; the same in every partition */
    unsigned home : 3; /* the partition that has its slice */
    unsigned slice : 10;
    unsigned l1_set : 19;
} mw_route;

static inline uint64_t mw_route_address(const mw_route *line)
{
    return line->packed >> MW_MAX_SECTORS;
}

static inline uint8_t mw_route_sectors(const mw_route *line)
{
    return (uint8_t)line->packed;
}

/* Of a request's addresses. Lanes that each fill a run, of whatever length, ascend. */
typedef enum { MW_SCATTERED, MW_ASCENDING, MW_STRIDED } mw_lane_order;

/* Its lines follow it, and then the words of each line's payload. A store has one for each sector, with a bit
 * for each 32nd that it writes. An atomic has the two below. A private request has no place until its warp
 * has a frame, so it is followed by the event itself. */
typedef struct {
    _Alignas(mw_route) uint32_t site;
    uint16_t line_count, sectors, wavefronts;
    uint8_t lanes;
    uint8_t order; /* an mw_lane_order; only stores tell ascending from scattered */
    bool is_uniform;
} mw_routed;

enum { MW_PAYLOAD_PASSES, MW_PAYLOAD_OPERAND_BYTES, MW_ATOMIC_PAYLOAD_WORDS };

/* For any request. */
typedef struct {
    mw_routed request;
    mw_route lines[MW_MAX_TRANSACTIONS];
    uint32_t payloads[MW_MAX_TRANSACTIONS * MW_MAX_SECTORS];
} mw_routed_room;

static inline const mw_route *mw_routes_of(const mw_routed *request)
{
    return (const mw_route *)(request + 1);
}

static inline const uint32_t *mw_payload_of(const mw_routed *request)
{
    return (const uint32_t *)(mw_routes_of(request) + request->line_count);
}

static inline const mw_event *mw_private_event_of(const mw_routed *request)
{
    return (const mw_event *)(request + 1);
}

/* How the L2 deals out addresses. */
typedef struct {
    mw_interleave sets, slices, partition_slices;
    unsigned line_shift, interleave_shift;
    bool has_random_sets;
} mw_l2_map;

/* With no set in the L1. */
mw_route mw_route_line(const mw_l2_map *map, uint64_t address, unsigned sectors);

/* The passes through the banks of a strided request, which repeat from warp to warp. */
typedef struct {
    uint64_t mask;
    int64_t stride;
    uint32_t site, offset; /* of lane 0 in its word, doubled; and 1 if the words are known to differ */
    unsigned wavefronts;
} mw_known_passes;

#define MW_KNOWN_PASSES 256

/* Each thread needs its own. */
typedef struct {
    const mw_site *sites;
    mw_coalescer coalescer;
    mw_banks banks;
    mw_l1_pipeline l1_pipeline;
    mw_interleave l1_sets, scalar_sets; /* of which an absent cache has none */
    mw_l2_map l2;
    unsigned line_sectors, constant_passes;
    mw_known_passes known[MW_KNOWN_PASSES];
    mw_transactions transactions; /* of the latest request */
} mw_router;

static inline unsigned mw_payload_words(const mw_router *router, mw_access access)
{
    return access == MW_LOAD ? 0 : access == MW_STORE ? router->line_sectors : MW_ATOMIC_PAYLOAD_WORDS;
}

/* Routing takes two calls. The first returns how many bytes the second will write, a multiple of 8. */
size_t mw_start_routing(mw_router *router, const mw_event *request);
void mw_finish_routing(mw_router *router, const mw_event *request, mw_routed *out);

/* For one word of a private request, in device addresses. `out` has room for the most. */
void mw_route_private_word(mw_router *router, const mw_event *word, mw_routed *out);

#endif
