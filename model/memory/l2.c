#include "model/memory/l2.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* Inherited lines come in blocks, which keeps DRAM's rows and a warp's neighbouring loads together. */
enum { CLAIMED_LINES = 1 << 23, INHERITED_BLOCK_SHIFT = 14 };

/* A look at the tags alone takes one. */
static void count_passes(mw_l2 *l2, unsigned port_sectors)
{
    l2->passes[0] = 1;
    for (unsigned sectors = 1; sectors < sizeof l2->passes; sectors++)
        l2->passes[sectors] =
            (uint8_t)(mw_sector_count(mw_whole_blocks(sectors, port_sectors)) / port_sectors);
}

bool mw_l2_init(mw_l2 *l2, const mw_hardware *hardware, mw_error *error)
{
    const unsigned partitions = (unsigned)hardware->l2.partitions, slices = (unsigned)hardware->l2.slices;
    const double line_bytes = hardware->l2.line_bytes, sector_bytes = hardware->coalescer.sector_bytes;
    *l2 = (mw_l2){.hardware = hardware,
                  .line_shift = mw_log2(line_bytes),
                  .sector_shift = mw_log2(sector_bytes),
                  .interleave_shift = mw_log2(fmax(hardware->l2.interleave_bytes, line_bytes)),
                  .line_sectors = (unsigned)(line_bytes / sector_bytes),
                  .fetch_sectors = (unsigned)(fmin(hardware->l2.fetch_bytes, line_bytes) / sector_bytes),
                  .partitions = mw_interleave_of(partitions),
                  .slices = mw_interleave_of(slices),
                  .partition_slices = mw_interleave_of(slices / partitions),
                  .dirty_ways = (unsigned)(hardware->l2.ways * hardware->l2.dirty_share),
                  .writes_under_way = (unsigned)hardware->l2.writes_under_way,
                  .has_l1_lines = line_bytes == hardware->l1.line_bytes,
                  .cleans_early = hardware->l2.cleans_early != 0};
    mw_clock_init(&l2->clock, hardware);
    count_passes(l2, (unsigned)fmax(fmin(hardware->l2.port_bytes, line_bytes) / sector_bytes, 1));
    for (unsigned k = 0; k < partitions; k++) {
        mw_cache *cache = &l2->caches[k];
        if (!mw_cache_init(cache, hardware->l2.bytes / line_bytes / partitions, (unsigned)hardware->l2.ways,
                           error))
            return false;
        const size_t sectors = (size_t)cache->interleave.count * MW_MAX_WAYS * l2->line_sectors;
        l2->partial[k] = mw_alloc(sectors, sizeof(mw_partial_sector), error);
        if (!l2->partial[k])
            return false;
    }
    l2->recent = mw_alloc(slices, sizeof *l2->recent, error);
    return l2->recent && mw_balance_init(&l2->pipelines, slices, &l2->clock, error) &&
           mw_balance_init(&l2->atomic_units, slices, &l2->clock, error) &&
           mw_dram_init(&l2->dram, hardware, &l2->clock, error);
}

void mw_l2_release(mw_l2 *l2)
{
    for (unsigned k = 0; k < MW_MAX_PARTITIONS; k++) {
        mw_cache_release(&l2->caches[k]);
        free(l2->partial[k]);
    }
    free(l2->recent);
    free(l2->claimed);
    mw_balance_release(&l2->pipelines);
    mw_balance_release(&l2->atomic_units);
    mw_dram_release(&l2->dram);
}

bool mw_l2_inherit(mw_l2 *l2, const mw_inheritance *inheritance, mw_error *error)
{
    l2->inheritance = inheritance;
    return !inheritance || (l2->claimed = mw_alloc(CLAIMED_LINES, 1, error));
}

void mw_l2_clear(mw_l2 *l2)
{
    if (l2->claimed)
        memset(l2->claimed, 0, CLAIMED_LINES);
    for (unsigned k = 0; k < l2->partitions.count; k++)
        mw_cache_clear(&l2->caches[k]);
}

void mw_l2_end_round(mw_l2 *l2)
{
    mw_balance_end_round(&l2->pipelines);
    mw_balance_end_round(&l2->atomic_units);
    mw_balance_end_round(&l2->dram.balance);
}

void mw_l2_settle(mw_l2 *l2)
{
    mw_l2_end_round(l2);
    mw_balance_drain(&l2->pipelines);
    mw_balance_drain(&l2->atomic_units);
    mw_balance_drain(&l2->dram.balance);
}

void mw_l2_restart_turnover(mw_l2 *l2)
{
    for (unsigned k = 0; k < l2->partitions.count; k++)
        l2->caches[k].insertions = 0;
}

double mw_l2_turnover(const mw_l2 *l2)
{
    double insertions = 0, lines = 0;
    for (unsigned k = 0; k < l2->partitions.count; k++) {
        insertions += (double)l2->caches[k].insertions;
        lines += (double)l2->caches[k].interleave.count * l2->caches[k].ways;
    }
    return lines > 0 ? insertions / lines : INFINITY;
}

/* One access to one of the L2's own lines. */
typedef struct {
    const mw_l2_client *client;
    mw_counts *counts;
    uint64_t address;
    unsigned sectors;
    const uint32_t *written;
    unsigned set, home, home_slice, near_slice;
} visit;

static visit visit_to(const mw_l2 *l2, const mw_l2_client *client, uint64_t address, uint32_t set,
                      uint32_t slice, unsigned sectors, const uint32_t *written)
{
    const uint32_t home = mw_stripe(l2->partition_slices, slice);
    return (visit){.client = client,
                   .counts = &client->sites[client->site],
                   .address = address,
                   .sectors = sectors,
                   .written = written,
                   .set = set,
                   .home = home,
                   .home_slice = slice,
                   .near_slice = slice + (client->partition - home) * l2->partition_slices.count};
}

static mw_l2_reply reply_of(mw_source wait, unsigned from_far, unsigned from_dram)
{
    return (mw_l2_reply){(uint8_t)wait, (uint8_t)from_far, (uint8_t)from_dram};
}

static __attribute__((noinline)) void inherit(mw_l2 *l2, unsigned partition, bool is_home, uint64_t address,
                                              mw_line *line)
{
    const mw_inherited *range = l2->inheritance->ranges, *end = range + l2->inheritance->count;
    while (range < end && address - range->low >= range->high - range->low)
        range++;
    const double lot = mw_scramble((uint32_t)(address >> INHERITED_BLOCK_SHIFT)) * 0x1p-32;
    uint8_t *claimed = &l2->claimed[address >> l2->line_shift & (CLAIMED_LINES - 1)];
    if (range == end || lot >= (is_home ? range->home : range->near) || *claimed >> partition & 1)
        return;
    *claimed |= (uint8_t)(1U << partition);
    line->valid = UINT8_MAX;
    line->dirty = is_home && lot < range->dirty ? UINT8_MAX : 0;
}

static mw_cache_entry touch(mw_l2 *l2, unsigned partition, const visit *v)
{
    const mw_cache_entry entry =
        mw_cache_touch_set(&l2->caches[partition], v->set, (uint32_t)(v->address >> l2->line_shift));
    if ((entry.took_empty_slot && l2->assumes_resident && !l2->inheritance) ||
        (v->client->is_resident && mw_cache_missed(entry)))
        entry.line->valid = entry.line->dirty = UINT8_MAX;
    else if (l2->inheritance && mw_cache_missed(entry))
        inherit(l2, partition, partition == v->home, v->address, entry.line);
    if (entry.evicted && l2->cleans_early)
        mw_cache_clean_older(&l2->caches[partition], entry.slot, l2->dirty_ways);
    return entry;
}

static void charge_lookup(mw_l2 *l2, const visit *v, unsigned slice, unsigned sectors)
{
    const double passes = l2->passes[sectors];
    v->counts->n[MW_N_L2_LOOKUPS] += passes;
    const double ns = passes * l2->hardware->l2.request_ns;
    mw_balance_add(
        &l2->pipelines, slice, ns, ns,
        &v->counts->n[v->client->access == MW_LOAD ? MW_N_CROWDED_READ_NS : MW_N_CROWDED_WRITE_NS]);
}

static mw_source wait_on(const mw_l2 *l2, const mw_line *line, mw_source if_arrived)
{
    const bool on_its_way = mw_is_on_its_way(&l2->clock, line->fill_tick) && line->fill_source > if_arrived;
    return on_its_way ? (mw_source)line->fill_source : if_arrived;
}

static void fill(const mw_l2 *l2, mw_line *line, unsigned sectors, mw_source source)
{
    line->valid |= (uint8_t)sectors;
    line->partial &= (uint8_t)~sectors;
    line->fill_source = (uint8_t)source;
    line->fill_tick = mw_fill_tick(&l2->clock, source);
}

/* Makes the sectors valid at home, fetching `block` at a time. Returns those that were missing. */
static unsigned fetch(mw_l2 *l2, const visit *v, mw_line *line, unsigned sectors, unsigned block)
{
    const unsigned missing = sectors & ~(unsigned)line->valid;
    if (!missing)
        return 0;
    const unsigned fetched = mw_whole_blocks(missing, block) & ~(unsigned)line->valid;
    const unsigned unpaid =
        l2->hardware->l2.fills_partial != 0 ? fetched & ~(unsigned)line->partial : fetched;
    if (unpaid)
        mw_dram_read(&l2->dram, v->address, mw_sector_count(unpaid) << l2->sector_shift, v->counts);
    fill(l2, line, fetched, MW_FROM_DRAM);
    return missing;
}

static mw_l2_reply read_from_home(mw_l2 *l2, const visit *v, mw_line *copy, unsigned missing)
{
    const unsigned fetched = mw_whole_blocks(missing, l2->fetch_sectors) & ~(unsigned)copy->valid;
    v->counts->n[MW_N_LINK_SECTORS] += mw_sector_count(fetched);
    charge_lookup(l2, v, v->home_slice, fetched);
    mw_line *line = touch(l2, v->home, v).line;
    const unsigned from_dram = fetch(l2, v, line, fetched, l2->fetch_sectors);
    const mw_source wait = wait_on(l2, line, MW_FROM_FAR_L2);
    fill(l2, copy, fetched, wait);
    return reply_of(wait, missing & ~from_dram, missing & from_dram);
}

/* A read looks first in its own partition, whether that is the line's home or not. */
static mw_l2_reply read_line(mw_l2 *l2, const visit *v)
{
    charge_lookup(l2, v, v->near_slice, v->sectors);
    mw_line *line = touch(l2, v->client->partition, v).line;
    const unsigned missing = v->sectors & ~(unsigned)line->valid;
    if (!missing)
        return reply_of(wait_on(l2, line, MW_FROM_L2), 0, 0);
    l2->is_missing = true;
    if (v->home != v->client->partition)
        return read_from_home(l2, v, line, missing);
    fetch(l2, v, line, missing, l2->fetch_sectors);
    return reply_of(MW_FROM_DRAM, 0, missing);
}

/* A dirty sector is written back exactly once before it is clean, so the write is charged when the sector
 * becomes dirty. That charges the right site, and a launch that stays in the cache pays nothing. Returns the
 * sectors charged. */
static unsigned make_dirty(mw_l2 *l2, const visit *v, mw_cache_entry entry)
{
    const mw_line *line = entry.line;
    const unsigned fresh = v->sectors & ~(unsigned)line->dirty;
    if (fresh)
        mw_dram_write_back(&l2->dram, v->address, mw_sector_count(fresh) << l2->sector_shift, !line->dirty,
                           line->partial != 0, v->counts);
    mw_cache_make_dirty(&l2->caches[v->home], entry, fresh);
    return fresh;
}

/* A write passes through the writer's partition, whose copy it updates, and makes any other copy stale. */
static mw_cache_entry reach_home(mw_l2 *l2, const visit *v)
{
    if (v->home != v->client->partition)
        v->counts->n[MW_N_LINK_SECTORS] += mw_sector_count(v->sectors);
    for (unsigned k = 0; v->client->may_have_copies && k < l2->partitions.count; k++) {
        if (k == v->home || k == v->client->partition)
            continue;
        mw_line *copy = mw_cache_peek(&l2->caches[k], (uint32_t)(v->address >> l2->line_shift));
        if (copy)
            copy->valid &= (uint8_t)~v->sectors;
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
static void write_part(mw_l2 *l2, const visit *v, mw_cache_entry entry, unsigned sector)
{
    mw_partial_sector *part = &l2->partial[v->home][(size_t)entry.slot * l2->line_sectors + sector];
    const uint8_t bit = (uint8_t)(1U << sector);
    const unsigned bytes = l2->hardware->l2.fills_partial != 0 ? 1U << l2->sector_shift : 0;
    if (!(entry.line->partial & bit)) {
        const double before = v->counts->n[MW_N_DRAM_READ_ACTIVATIONS];
        if (bytes)
            mw_dram_read(&l2->dram, v->address, bytes, v->counts);
        *part = (mw_partial_sector){0, v->client->site, v->counts->n[MW_N_DRAM_READ_ACTIVATIONS] > before};
        entry.line->partial |= bit;
    }
    part->written |= v->written[sector];
    if (part->written != MW_WHOLE_SECTOR)
        return;
    v->client->sites[part->site].n[MW_N_DRAM_READ_BYTES] -= bytes;
    v->client->sites[part->site].n[MW_N_DRAM_READ_ACTIVATIONS] -= part->activation;
    entry.line->partial &= (uint8_t)~bit;
    entry.line->valid |= bit;
}

static mw_l2_reply write_line(mw_l2 *l2, const visit *v)
{
    const mw_cache_entry entry = reach_home(l2, v);
    unsigned partial = 0, conflicts = 0;
    for (unsigned left = v->sectors; left; left &= left - 1) {
        const unsigned sector = (unsigned)__builtin_ctz(left), bit = 1U << sector;
        const bool is_whole = v->written[sector] == MW_WHOLE_SECTOR;
        partial += !is_whole;
        conflicts += !is_whole && v->client->is_in_step && meets_earlier_write(l2, v, sector);
        if (is_whole && !(entry.line->partial & bit))
            entry.line->valid |= (uint8_t)bit;
        else if (!(entry.line->valid & bit))
            write_part(l2, v, entry, sector);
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
    return reply_of(MW_FROM_L2, 0, make_dirty(l2, v, entry));
}

static mw_l2_reply update_line(mw_l2 *l2, const visit *v)
{
    const bool is_far = v->near_slice != v->home_slice;
    if (is_far)
        charge_lookup(l2, v, v->near_slice, v->sectors);
    charge_lookup(l2, v, v->home_slice, v->sectors);
    const mw_cache_entry entry = reach_home(l2, v);
    mw_line *line = entry.line;
    const unsigned missing = fetch(l2, v, line, v->sectors, 1);
    v->counts->n[MW_N_L2_ATOMIC_MISSES] += mw_sector_count(missing);
    make_dirty(l2, v, entry);
    return reply_of(wait_on(l2, line, is_far ? MW_FROM_FAR_L2 : MW_FROM_L2),
                    is_far ? v->sectors & ~missing : 0, missing);
}

static mw_l2_reply bypass(mw_l2 *l2, const visit *v, mw_access access)
{
    if (access != MW_STORE)
        mw_dram_read(&l2->dram, v->address,
                     mw_sector_count(mw_whole_blocks(v->sectors, l2->fetch_sectors)) << l2->sector_shift,
                     v->counts);
    if (access != MW_LOAD)
        mw_dram_write(&l2->dram, v->address, mw_sector_count(v->sectors) << l2->sector_shift, v->counts);
    return reply_of(MW_FROM_DRAM, 0, v->sectors);
}

static mw_l2_reply visit_line(mw_l2 *l2, const visit *v, mw_access access)
{
    if (!l2->caches[0].sets)
        return bypass(l2, v, access);
    return access == MW_LOAD ? read_line(l2, v) : access == MW_STORE ? write_line(l2, v) : update_line(l2, v);
}

/* The L1's line may be part of one of ours, or span several. */
static __attribute__((noinline, flatten)) mw_l2_reply
visit_lines(mw_l2 *l2, const mw_l2_client *client, const mw_transaction *transaction, unsigned sectors)
{
    const unsigned skipped = (unsigned)(transaction->address >> l2->sector_shift) & (l2->line_sectors - 1);
    uint32_t written[2 * MW_MAX_SECTORS];
    for (unsigned k = 0; client->access == MW_STORE && k < MW_MAX_SECTORS; k++)
        written[skipped + k] = transaction->written[k];
    mw_l2_reply all = {.wait = MW_FROM_L2};
    for (unsigned first = 0; sectors << skipped >> first; first += l2->line_sectors) {
        const uint64_t address =
            (transaction->address >> l2->line_shift << l2->line_shift) + (first << l2->sector_shift);
        uint32_t set, slice;
        mw_l2_locate(l2, &address, 1, &set, &slice);
        const visit v =
            visit_to(l2, client, address, set, slice,
                     sectors << skipped >> first & ((1U << l2->line_sectors) - 1), written + first);
        if (!v.sectors)
            continue;
        const mw_l2_reply reply = visit_line(l2, &v, client->access);
        all = reply_of(reply.wait > all.wait ? reply.wait : all.wait,
                       all.from_far | (unsigned)reply.from_far << first >> skipped,
                       all.from_dram | (unsigned)reply.from_dram << first >> skipped);
    }
    return all;
}

static void serve_packets(mw_l2 *l2, const mw_l2_client *client, mw_access access, mw_packet *packets,
                          size_t count)
{
    for (mw_packet *p = packets; p < packets + count; p++) {
        if (access == MW_ATOMIC) {
            client->sites[client->site].n[MW_N_L2_ATOMIC_PASSES] += p->line->atomic_passes;
            mw_balance_add(&l2->atomic_units, p->slice, p->line->atomic_passes,
                           p->line->atomic_passes * l2->hardware->l2.atomic_ns,
                           &client->sites[client->site].n[MW_N_CROWDED_PASSES]);
        }
        const visit v =
            visit_to(l2, client, p->line->address, p->set, p->slice, p->sectors, p->line->written);
        p->reply =
            l2->has_l1_lines ? visit_line(l2, &v, access) : visit_lines(l2, client, p->line, p->sectors);
    }
}

/* Flattened, so that the visit stays in registers, and with a loop for loads alone. */
__attribute__((flatten)) void mw_l2_serve(mw_l2 *l2, const mw_l2_client *client, mw_packet *packets,
                                          size_t count)
{
    l2->is_missing = false;
    if (client->access == MW_LOAD)
        serve_packets(l2, client, MW_LOAD, packets, count);
    else
        serve_packets(l2, client, client->access, packets, count);
}
