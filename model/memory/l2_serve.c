/* What the L2 does with the reads, writes and atomics that reach it. */
#include "model/memory/l2.h"

/* Inherited lines come in blocks, which keeps DRAM's rows and a warp's neighbouring loads together. */
enum { INHERITED_BLOCK_SHIFT = 14 };

/* One access to one of the L2's own lines. */
typedef struct {
    const mw_l2_client *client;
    mw_counts *counts;
    uint64_t address;
    unsigned sectors;
    const uint32_t *written;
    unsigned set, home, home_slice, near_slice;
} visit;

static visit visit_to(const mw_l2 *l2, const mw_l2_client *client, const mw_route *line, unsigned sectors,
                      const uint32_t *written)
{
    const uint32_t near_slice =
        line->slice + (client->partition - line->home) * l2->map.partition_slices.count;
    /* Atomics must still meet in one place. */
    const bool stays_near = l2->is_private && client->access != MW_ATOMIC;
    return (visit){.client = client,
                   .counts = &client->sites[client->site],
                   .address = mw_route_address(line),
                   .sectors = sectors,
                   .written = written,
                   .set = line->set,
                   .home = stays_near ? client->partition : line->home,
                   .home_slice = stays_near ? near_slice : line->slice,
                   .near_slice = near_slice};
}

/* Sectors that the L2 had to exchange with memory, and those of them that went all the way to DRAM. */
typedef struct {
    unsigned sectors, of_dram;
} exchange;

static mw_l2_reply reply_of(mw_source wait, unsigned from_far, exchange behind)
{
    return (mw_l2_reply){(uint8_t)wait, (uint8_t)(from_far & ~behind.sectors),
                         (uint8_t)(behind.sectors & ~behind.of_dram),
                         (uint8_t)(behind.sectors & behind.of_dram)};
}

static unsigned pass_l3(mw_l2 *l2, const visit *v, unsigned sectors, bool writes)
{
    return l2->l3.cache.sets && sectors
               ? mw_l3_pass(&l2->l3, &(mw_transfer){v->address, sectors, v->client->buffer, v->counts},
                            writes)
               : sectors;
}

/* Returns the sectors that came from DRAM. */
static unsigned read_memory(mw_l2 *l2, const visit *v, unsigned sectors)
{
    const unsigned of_dram = pass_l3(l2, v, sectors, false);
    if (of_dram)
        mw_dram_read(&l2->dram, v->address, mw_sector_count(of_dram) << l2->sector_shift, v->counts);
    return of_dram;
}

static __attribute__((noinline)) void inherit(mw_l2 *l2, unsigned partition, bool is_home, uint64_t address,
                                              mw_line line)
{
    const mw_inherited *range = l2->inheritance->ranges, *end = range + l2->inheritance->count;
    while (range < end && address - range->low >= range->high - range->low)
        range++;
    const double lot = mw_scramble((uint32_t)(address >> INHERITED_BLOCK_SHIFT)) * 0x1p-32;
    uint8_t *claimed = &l2->claimed[address >> l2->line_shift & (MW_CLAIMED_LINES - 1)];
    if (range == end || lot >= (is_home ? range->home : range->near) || *claimed >> partition & 1)
        return;
    *claimed |= (uint8_t)(1U << partition);
    line.set->valid[line.way] = UINT8_MAX;
    line.set->dirty[line.way] = is_home && lot < range->dirty ? UINT8_MAX : 0;
    l2->caches[partition].may_be_dirty = true;
}

/* For a line that has just missed. */
static void admit(mw_l2 *l2, unsigned partition, const visit *v, mw_line line)
{
    mw_cache *cache = &l2->caches[partition];
    mw_cache_admit(cache, line);
    if ((!line.evicted && l2->assumes_resident && !l2->inheritance) || v->client->is_resident) {
        line.set->valid[line.way] = line.set->dirty[line.way] = UINT8_MAX;
        cache->may_be_dirty = true;
    } else if (l2->inheritance) {
        inherit(l2, partition, partition == v->home, v->address, line);
    }
    if (line.evicted && l2->cleans_early && cache->may_be_dirty)
        mw_set_clean_older(line.set, l2->dirty_ways);
}

static mw_line touch(mw_l2 *l2, unsigned partition, const visit *v)
{
    const mw_cache *cache = &l2->caches[partition];
    const mw_line line =
        mw_set_claim(&cache->sets[v->set], mw_oldest_age(cache), (uint32_t)(v->address >> l2->line_shift));
    if (line.missed)
        admit(l2, partition, v, line);
    return line;
}

static void charge_lookup(mw_l2 *l2, const visit *v, unsigned slice, unsigned sectors)
{
    v->counts->n[MW_N_L2_LOOKUPS] += l2->by_sectors[sectors].passes;
    const double ns = l2->by_sectors[sectors].ns;
    mw_balance_add(
        &l2->pipelines, slice, ns, ns,
        &v->counts->n[v->client->access == MW_LOAD ? MW_N_CROWDED_READ_NS : MW_N_CROWDED_WRITE_NS]);
}

static mw_source wait_on(const mw_l2 *l2, mw_line line, mw_source if_arrived)
{
    const bool on_its_way =
        mw_is_on_its_way(&l2->clock, line.set->fill_tick[line.way]) && mw_fill_source(line) > if_arrived;
    return on_its_way ? (mw_source)mw_fill_source(line) : if_arrived;
}

static void fill(const mw_l2 *l2, mw_line line, unsigned sectors, mw_source source)
{
    line.set->valid[line.way] |= (uint8_t)sectors;
    if (l2->has_partial_sectors)
        line.set->partial[line.way] &= (uint8_t)~sectors;
    mw_note_fill(line, source, mw_fill_tick(&l2->clock, source));
}

/* Makes the sectors valid at home, alone or with their blocks. Returns those that were missing. */
static exchange fetch(mw_l2 *l2, const visit *v, mw_line line, unsigned sectors, bool whole_blocks)
{
    const unsigned missing = sectors & ~(unsigned)line.set->valid[line.way];
    if (!missing)
        return (exchange){0};
    const unsigned fetched =
        (whole_blocks ? l2->by_sectors[missing].fetched : missing) & ~(unsigned)line.set->valid[line.way];
    const unsigned unpaid = l2->fills_partial && l2->has_partial_sectors
                                ? fetched & ~(unsigned)line.set->partial[line.way]
                                : fetched;
    const unsigned of_dram = read_memory(l2, v, unpaid) | (fetched & ~unpaid);
    fill(l2, line, fetched, of_dram ? MW_FROM_DRAM : MW_FROM_L3);
    return (exchange){missing, of_dram};
}

static mw_l2_reply read_from_home(mw_l2 *l2, const visit *v, mw_line copy, unsigned missing)
{
    const unsigned fetched = l2->by_sectors[missing].fetched & ~(unsigned)copy.set->valid[copy.way];
    v->counts->n[MW_N_LINK_SECTORS] += mw_sector_count(fetched);
    charge_lookup(l2, v, v->home_slice, fetched);
    const mw_line line = touch(l2, v->home, v);
    const exchange behind = fetch(l2, v, line, fetched, true);
    const mw_source wait = wait_on(l2, line, MW_FROM_FAR_L2);
    fill(l2, copy, fetched, wait);
    return reply_of(wait, missing, (exchange){missing & behind.sectors, behind.of_dram});
}

/* The rest of a read that did not find all its sectors in `line`, in its own partition. */
static mw_l2_reply read_missing(mw_l2 *l2, const visit *v, mw_line line)
{
    if (line.missed)
        admit(l2, v->client->partition, v, line);
    const unsigned missing = v->sectors & ~(unsigned)line.set->valid[line.way];
    if (!missing)
        return reply_of(wait_on(l2, line, MW_FROM_L2), 0, (exchange){0});
    l2->is_missing = true;
    if (v->home != v->client->partition)
        return read_from_home(l2, v, line, missing);
    const exchange behind = fetch(l2, v, line, missing, true);
    return reply_of((mw_source)mw_fill_source(line), 0, behind);
}

/* A read looks first in its own partition, whether that is the line's home or not. */
static mw_l2_reply read_line(mw_l2 *l2, const visit *v)
{
    const mw_cache *cache = &l2->caches[v->client->partition];
    charge_lookup(l2, v, v->near_slice, v->sectors);
    return read_missing(
        l2, v,
        mw_set_claim(&cache->sets[v->set], mw_oldest_age(cache), (uint32_t)(v->address >> l2->line_shift)));
}

/* A dirty sector is written back exactly once before it is clean, so the write is charged when the sector
 * becomes dirty. That charges the right site, and a launch that stays in the cache pays nothing. Returns the
 * sectors charged. */
static exchange make_dirty(mw_l2 *l2, const visit *v, mw_line line)
{
    const unsigned fresh = v->sectors & ~(unsigned)line.set->dirty[line.way],
                   of_dram = pass_l3(l2, v, fresh, true);
    if (of_dram)
        mw_dram_write_back(&l2->dram, v->address, mw_sector_count(of_dram) << l2->sector_shift,
                           !line.set->dirty[line.way], line.set->partial[line.way] != 0, v->counts);
    mw_cache_make_dirty(&l2->caches[v->home], line, fresh);
    return (exchange){fresh, of_dram};
}

/* A write passes through the writer's partition, whose copy it updates, and makes any other copy stale. */
static mw_line reach_home(mw_l2 *l2, const visit *v)
{
    if (v->home != v->client->partition)
        v->counts->n[MW_N_LINK_SECTORS] += mw_sector_count(v->sectors);
    for (unsigned k = 0; v->client->may_have_copies && !l2->is_private && k < l2->partitions.count; k++) {
        if (k == v->home || k == v->client->partition)
            continue;
        const mw_line copy =
            mw_set_peek(&l2->caches[k].sets[v->set], (uint32_t)(v->address >> l2->line_shift));
        if (copy.set)
            copy.set->valid[copy.way] &= (uint8_t)~v->sectors;
    }
    return touch(l2, v->home, v);
}

static bool meets_earlier_write(mw_l2 *l2, const visit *v, unsigned sector)
{
    mw_recent_writes *recent = &l2->recent[v->home_slice];
    const uint32_t number = (uint32_t)(v->address >> l2->sector_shift) + sector + 1;
    bool meets = false;
    for (unsigned k = 0; k < MW_WRITES_UNDER_WAY; k++)
        meets |= (recent->sectors[k] == number) & (recent->sms[k] != v->client->sm) &
                 (recent->written[k] != v->written[sector]);
    const unsigned newest = recent->next++ % l2->writes_under_way;
    recent->sectors[newest] = number;
    recent->sms[newest] = v->client->sm;
    recent->written[newest] = v->written[sector];
    return meets;
}

/* Error-correcting codes cover whole sectors, so the rest of a partly written one must be read. The read is
 * charged at the first write, and given back if later writes complete the sector while it is cached. */
static void write_part(mw_l2 *l2, const visit *v, mw_line line, unsigned sector)
{
    mw_partial_sector *part =
        &l2->partial[v->home][((size_t)v->set * MW_MAX_WAYS + line.way) * l2->line_sectors + sector];
    const uint8_t bit = (uint8_t)(1U << sector);
    const bool is_filled = l2->fills_partial;
    if (!(line.set->partial[line.way] & bit)) {
        const double before = v->counts->n[MW_N_DRAM_READ_ACTIVATIONS];
        const bool is_from_dram = is_filled && read_memory(l2, v, bit);
        *part = (mw_partial_sector){0, v->client->site & 0x3fffffff, is_from_dram,
                                    v->counts->n[MW_N_DRAM_READ_ACTIVATIONS] > before};
        line.set->partial[line.way] |= bit;
        l2->has_partial_sectors = true;
    }
    part->written |= v->written[sector];
    if (part->written != MW_WHOLE_SECTOR)
        return;
    double *charged = v->client->sites[part->site].n;
    charged[MW_N_L3_READ_BYTES] -= (is_filled && l2->l3.cache.sets) << l2->sector_shift;
    charged[MW_N_DRAM_READ_BYTES] -= part->is_from_dram << l2->sector_shift;
    charged[MW_N_DRAM_READ_ACTIVATIONS] -= part->opened_row;
    line.set->partial[line.way] &= (uint8_t)~bit;
    line.set->valid[line.way] |= bit;
}

static mw_l2_reply write_line(mw_l2 *l2, const visit *v)
{
    const mw_line line = reach_home(l2, v);
    unsigned partial = 0, conflicts = 0;
    for (unsigned left = v->sectors; left; left &= left - 1) {
        const unsigned sector = (unsigned)__builtin_ctz(left), bit = 1U << sector;
        const bool is_whole = v->written[sector] == MW_WHOLE_SECTOR;
        partial += !is_whole;
        conflicts += !is_whole && v->client->is_in_step && meets_earlier_write(l2, v, sector);
        if (is_whole && !(line.set->partial[line.way] & bit))
            line.set->valid[line.way] |= (uint8_t)bit;
        else if (!(line.set->valid[line.way] & bit))
            write_part(l2, v, line, sector);
    }
    const unsigned count = mw_sector_count(v->sectors);
    const mw_hardware *h = l2->hardware;
    v->counts->n[MW_N_L2_WRITES]++;
    v->counts->n[MW_N_L2_WRITE_SECTORS] += count;
    v->counts->n[MW_N_L2_PARTIAL_SECTORS] += partial;
    v->counts->n[MW_N_L2_CONFLICTS] += conflicts;
    const double ns = h->l2.write_ns + count * h->l2.write_sector_ns + partial * h->l2.partial_ns +
                      conflicts * h->l2.conflict_ns;
    mw_balance_add(&l2->pipelines, v->home_slice, ns, ns, &v->counts->n[MW_N_CROWDED_WRITE_NS]);
    if (v->near_slice != v->home_slice)
        charge_lookup(l2, v, v->near_slice, 0);
    return reply_of(MW_FROM_L2, 0, make_dirty(l2, v, line));
}

static mw_l2_reply update_line(mw_l2 *l2, const visit *v)
{
    const bool is_far = v->near_slice != v->home_slice;
    if (is_far)
        charge_lookup(l2, v, v->near_slice, v->sectors);
    charge_lookup(l2, v, v->home_slice, v->sectors);
    const mw_line line = reach_home(l2, v);
    const exchange behind = fetch(l2, v, line, v->sectors, false);
    v->counts->n[MW_N_L2_ATOMIC_MISSES] += mw_sector_count(behind.sectors);
    make_dirty(l2, v, line);
    return reply_of(wait_on(l2, line, is_far ? MW_FROM_FAR_L2 : MW_FROM_L2), is_far ? v->sectors : 0, behind);
}

static mw_l2_reply bypass(mw_l2 *l2, const visit *v, mw_access access)
{
    if (access != MW_STORE)
        mw_dram_read(&l2->dram, v->address,
                     mw_sector_count(l2->by_sectors[v->sectors].fetched) << l2->sector_shift, v->counts);
    if (access != MW_LOAD)
        mw_dram_write(&l2->dram, v->address, mw_sector_count(v->sectors) << l2->sector_shift, v->counts);
    return reply_of(MW_FROM_DRAM, 0, (exchange){v->sectors, v->sectors});
}

static mw_l2_reply visit_line(mw_l2 *l2, const visit *v, mw_access access)
{
    if (!l2->caches[0].sets)
        return bypass(l2, v, access);
    return access == MW_LOAD ? read_line(l2, v) : access == MW_STORE ? write_line(l2, v) : update_line(l2, v);
}

/* The L1's line may be part of one of ours, or span several. */
static __attribute__((noinline, flatten)) mw_l2_reply visit_lines(mw_l2 *l2, const mw_l2_client *client,
                                                                  const mw_packet *packet)
{
    const uint64_t start = mw_route_address(packet->line);
    const unsigned sectors = packet->sectors;
    const unsigned skipped = (unsigned)(start >> l2->sector_shift) & (l2->line_sectors - 1);
    uint32_t written[2 * MW_MAX_SECTORS];
    for (unsigned k = 0; client->access == MW_STORE && sectors >> k; k++)
        written[skipped + k] = packet->payload[k];
    mw_l2_reply all = {.wait = MW_FROM_L2};
    for (unsigned first = 0; sectors << skipped >> first; first += l2->line_sectors) {
        const uint64_t address = (start >> l2->line_shift << l2->line_shift) + (first << l2->sector_shift);
        const mw_route line = mw_route_line(&l2->map, address, 0);
        const visit v = visit_to(
            l2, client, &line, sectors << skipped >> first & ((1U << l2->line_sectors) - 1), written + first);
        if (!v.sectors)
            continue;
        const mw_l2_reply reply = visit_line(l2, &v, client->access);
        all.wait = reply.wait > all.wait ? reply.wait : all.wait;
        all.from_far |= (uint8_t)((unsigned)reply.from_far << first >> skipped);
        all.from_l3 |= (uint8_t)((unsigned)reply.from_l3 << first >> skipped);
        all.from_dram |= (uint8_t)((unsigned)reply.from_dram << first >> skipped);
    }
    return all;
}

static __attribute__((noinline, flatten)) void finish_read(mw_l2 *l2, const mw_l2_client *client,
                                                           mw_packet *p, mw_line line)
{
    const visit v = visit_to(l2, client, p->line, p->sectors, NULL);
    p->reply = read_missing(l2, &v, line);
}

/* read_line for each packet, with all that a hit needs kept in registers. This is the model's hottest loop.
 */
static __attribute__((noinline)) void read_packets(mw_l2 *l2, const mw_l2_client *client, mw_packet *packets,
                                                   size_t count)
{
    const unsigned partition = client->partition, shift = l2->line_shift,
                   slices = l2->map.partition_slices.count;
    mw_cache_set *sets = l2->caches[partition].sets;
    const uint8_t oldest_age = mw_oldest_age(&l2->caches[partition]);
    double *n = client->sites[client->site].n, passes = 0;
    for (mw_packet *p = packets; p < packets + count; p++) {
        const mw_route route = *p->line;
        const unsigned sectors = p->sectors;
        const double ns = l2->by_sectors[sectors].ns;
        passes += l2->by_sectors[sectors].passes;
        mw_balance_add(&l2->pipelines, route.slice + (partition - route.home) * slices, ns, ns,
                       &n[MW_N_CROWDED_READ_NS]);
        const mw_line line =
            mw_set_claim(&sets[route.set], oldest_age, (uint32_t)(mw_route_address(&route) >> shift));
        if (line.missed || sectors & ~(unsigned)line.set->valid[line.way])
            finish_read(l2, client, p, line);
        else
            p->reply = (mw_l2_reply){.wait = (uint8_t)wait_on(l2, line, MW_FROM_L2)};
    }
    n[MW_N_L2_LOOKUPS] += passes;
}

/* A line that is absent will take the oldest place. */
static inline __attribute__((always_inline)) void prefetch_partial_sectors(const mw_l2 *l2,
                                                                           const mw_route *route)
{
    const mw_cache *cache = &l2->caches[route->home];
    const mw_cache_set *set = &cache->sets[route->set];
    const unsigned found = mw_find_tag(set->tags,
                                       mw_tag_of((uint32_t)(mw_route_address(route) >> l2->line_shift))),
                   way = found < MW_MAX_WAYS
                             ? found
                             : mw_marked_way((mw_way_bytes)((*(const mw_way_bytes *)set->ages &
                                                             MW_AGE_BITS) == mw_oldest_age(cache)));
    __builtin_prefetch(&l2->partial[route->home][((size_t)route->set * MW_MAX_WAYS + way) * l2->line_sectors],
                       1);
}

static __attribute__((noinline, flatten)) void write_packets(mw_l2 *l2, const mw_l2_client *client,
                                                             mw_packet *packets, size_t count)
{
    for (size_t k = 1; l2->has_partial_sectors && k < count; k++)
        prefetch_partial_sectors(l2, packets[k].line);
    for (mw_packet *p = packets; p < packets + count; p++) {
        const visit v = visit_to(l2, client, p->line, p->sectors, p->payload);
        p->reply = write_line(l2, &v);
    }
}

/* Any access, to any L2. Flattened, so that the visit stays in registers. */
static __attribute__((noinline, flatten)) void serve_packets(mw_l2 *l2, const mw_l2_client *client,
                                                             mw_packet *packets, size_t count)
{
    for (mw_packet *p = packets; p < packets + count; p++) {
        if (client->access == MW_ATOMIC) {
            const double passes = p->payload[MW_PAYLOAD_PASSES];
            client->sites[client->site].n[MW_N_L2_ATOMIC_PASSES] += passes;
            mw_balance_add(&l2->atomic_units, p->line->slice, passes, passes * l2->hardware->l2.atomic_ns,
                           &client->sites[client->site].n[MW_N_CROWDED_PASSES]);
        }
        const visit v = visit_to(l2, client, p->line, p->sectors, p->payload);
        p->reply = l2->has_l1_lines ? visit_line(l2, &v, client->access) : visit_lines(l2, client, p);
    }
}

bool mw_l2_serve(mw_l2 *l2, const mw_l2_client *client, mw_packet *packets, size_t count)
{
    const bool is_usual = l2->has_l1_lines && l2->caches[0].sets;
    l2->is_missing = !is_usual || client->access != MW_LOAD;
    if (!is_usual || client->access == MW_ATOMIC)
        serve_packets(l2, client, packets, count);
    else if (client->access == MW_LOAD)
        read_packets(l2, client, packets, count);
    else
        write_packets(l2, client, packets, count);
    return l2->is_missing;
}
