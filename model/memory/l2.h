/* The L2: write-back, in slices, and perhaps in partitions. Each line has a home partition, which alone talks
 * to DRAM and takes writes and atomics; the others keep copies of what their own SMs read. Private
 * partitions, such as the dies of an MI300X have, know nothing of each other: each is the home of all that
 * its groups load and store. */
#ifndef MEMWALL_MODEL_MEMORY_L2_H
#define MEMWALL_MODEL_MEMORY_L2_H

#include "model/memory/cache.h"
#include "model/memory/dram.h"
#include "model/memory/inheritance.h"
#include "model/memory/l3.h"
#include "model/memory/route.h"

#define MW_MAX_PARTITIONS 8
#define MW_CLAIMED_LINES (1 << 23)
#define MW_WRITES_UNDER_WAY 8 /* at most */

/* What is known of a sector that is written in part and has not been read from DRAM. */
typedef struct {
    uint32_t written;
    unsigned site : 30; /* which was charged for reading it */
    bool is_from_dram : 1, opened_row : 1;
} mw_partial_sector;

typedef struct {
    uint32_t sectors[MW_WRITES_UNDER_WAY], sms[MW_WRITES_UNDER_WAY], written[MW_WRITES_UNDER_WAY];
    unsigned next;
} mw_recent_writes;

typedef struct {
    const mw_hardware *hardware;
    unsigned line_shift, sector_shift, line_sectors, fetch_sectors, dirty_ways, writes_under_way;
    struct {
        double passes, ns; /* through a slice's port */
        uint8_t fetched;   /* the whole blocks that hold them */
    } by_sectors[1 << MW_MAX_SECTORS];
    mw_l2_map map;
    mw_interleave partitions;
    mw_cache caches[MW_MAX_PARTITIONS];
    mw_partial_sector *partial[MW_MAX_PARTITIONS]; /* by slot and sector */
    mw_recent_writes *recent;                      /* by slice */
    mw_balance pipelines, atomic_units;
    mw_l3 l3;
    mw_dram dram;
    mw_clock clock;
    bool has_l1_lines, cleans_early, is_private, fills_partial;
    bool has_partial_sectors; /* or has had; until then a read need not look for them */
    bool is_missing; /* the latest packets were not all in their own partition; only prefetching depends on it
                      */

    /* An empty slot stands for data that the previous launch left there. For launches that fit in the cache
     * but are too long to simulate twice. */
    bool assumes_resident;

    /* In its place, after other launches: what they left. A line can be found there only once. */
    const mw_inheritance *inheritance;
    uint8_t *claimed; /* a bit for each partition, by the low bits of a line's number */
} mw_l2;

/* Who asks, and whom to charge. */
typedef struct {
    mw_access access;
    unsigned sm, partition;
    uint32_t site;
    int buffer;
    bool may_have_copies;         /* some site reads this buffer */
    bool is_in_step, is_resident; /* see mw_hierarchy */
    mw_counts *sites;
} mw_l2_client;

typedef struct {
    _Alignas(4) uint8_t wait;             /* the slowest mw_source, counting data that is still on its way */
    uint8_t from_far, from_l3, from_dram; /* masks of the sectors that came, or will go, so far */
} mw_l2_reply;

/* Part of an L1 line that leaves its SM, and the answer. Sectors count from the line's address. */
typedef struct {
    const mw_route *line;
    const uint32_t *payload; /* see mw_routed */
    uint8_t sectors, wanted; /* those that move, and those of them that lanes asked for */
    uint8_t way;             /* of the L1, in which a load will land */
    mw_l2_reply reply;
} mw_packet;

bool mw_l2_init(mw_l2 *l2, const mw_hardware *hardware, size_t buffer_count, mw_error *error);
void mw_l2_release(mw_l2 *l2);
bool mw_l2_inherit(mw_l2 *l2, const mw_inheritance *inheritance, mw_error *error); /* which may be NULL */
void mw_l2_clear(mw_l2 *l2);                                                       /* and the L3 behind it */

/* Private partitions are not coherent, so they start each launch empty. */
void mw_l2_start_launch(mw_l2 *l2);
void mw_l2_end_round(mw_l2 *l2);

/* Ends the round, and empties the queues. */
void mw_l2_settle(mw_l2 *l2);

/* Lines brought in since it was cleared or restarted, as a multiple of its capacity; or the same of the L3,
 * if that is less. */
void mw_l2_restart_turnover(mw_l2 *l2);
double mw_l2_turnover(const mw_l2 *l2);

/* Has the host fetch the tags that the line will need. */
static inline __attribute__((always_inline)) void mw_l2_prefetch(const mw_l2 *l2, mw_access access,
                                                                 unsigned partition, const mw_route *line)
{
    const mw_cache *near = &l2->caches[partition], *home = &l2->caches[line->home];
    if (!near->sets)
        return;
    if (access == MW_LOAD)
        mw_set_prefetch(&near->sets[line->set], l2->is_missing && near->may_be_dirty);
    if (access != MW_LOAD || l2->is_missing)
        mw_set_prefetch(&home->sets[line->set], home->may_be_dirty);
}

/* Serves the packets in order, and fills in their replies. Returns whether any sector went beyond the
 * client's partition. */
bool mw_l2_serve(mw_l2 *l2, const mw_l2_client *client, mw_packet *packets, size_t count);

#endif
