/* The whole memory system: takes a warp's request, counts what it costs at each level, and says what the warp
 * must wait for. */
#ifndef MEMWALL_MODEL_MEMORY_HIERARCHY_H
#define MEMWALL_MODEL_MEMORY_HIERARCHY_H

#include "model/memory/l2.h"
#include "model/memory/store_buffer.h"

/* What the hierarchy needs of a site, and of an SM. */
typedef struct {
    mw_access access;
    mw_space space;
    int buffer;
    unsigned lane_bytes, payload_words;
    unsigned header_bytes; /* the most that an atomic can write without a sector of its own */
    bool in_host, is_scalar, uses_l1;
    bool is_read;     /* some site loads from its buffer */
    bool is_resident; /* its data is taken to be in the L2 always */
} mw_site_path;

typedef struct {
    mw_cache *l1, *scalar, *cluster;
    unsigned partition;
} mw_sm_path;

typedef struct {
    const mw_workload *workload;
    unsigned sms, scalar_sms, cluster_sms, page_shift, line_shift, sector_shift;
    uint8_t fetches[1 << MW_MAX_SECTORS]; /* the sectors that an L1 asks for, by those that it misses */
    mw_site_path *site_paths;
    mw_sm_path *sm_paths;
    mw_cache *l1, *scalar, *clusters, tlb;
    mw_store_buffer stores; /* of the SM that is running */

    /* The caller sets these for each warp that runs. */
    size_t frame;   /* its place among the device's resident warps */
    uint64_t group; /* its group's index */
    uint32_t turn;  /* a new number */
    /* It has waited neither for memory nor at a barrier, so its stores reach the L2 with those of the
     * neighbouring groups. */
    bool is_in_step;

    mw_l2 l2;
    uint16_t landed_tick; /* no line's fill_tick is older */
    mw_router router;
} mw_hierarchy;

typedef struct {
    mw_source wait;
    unsigned slow_lines; /* lines that it fetches from that source */
    unsigned lines, lines_sent;
    unsigned wavefronts, sectors_moved; /* through the SM's data pipe, and through its port */
} mw_outcome;

/* `l1_bytes` is what local memory leaves of each SM's L1. */
mw_hierarchy *mw_hierarchy_new(const mw_hardware *hardware, const mw_workload *workload, double l1_bytes,
                               mw_error *error);
void mw_hierarchy_free(mw_hierarchy *memory);

/* A launch starts with empty L1s, which are not coherent, and with the L2 as the last launch left it. */
void mw_hierarchy_start_launch(mw_hierarchy *memory);

void mw_hierarchy_advance_clock(mw_hierarchy *memory, double ns);

/* Sends on the stores that the SM still holds. It must come before another SM's access. */
void mw_hierarchy_flush_stores(mw_hierarchy *memory, unsigned sm, mw_counts *sites);

/* Has the host fetch the tags that a small request will need. A larger one hides the wait for its own. */
enum { MW_MOST_EXPECTED_LINES = 8 };
void mw_hierarchy_expect(const mw_hierarchy *memory, unsigned sm, uint64_t group, const mw_routed *request);

/* `sites` has counts for every site of the workload. */
mw_outcome mw_hierarchy_serve(mw_hierarchy *memory, unsigned sm, const mw_routed *request, mw_counts *sites);

#endif
