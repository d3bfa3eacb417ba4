#include "model/memory/store_buffer.h"

#include "model/memory/mapping.h"

#include <math.h>

/* The number of warps that store at once varies about its mean, over a range of this share of it. */
#define WARPS_RANGE 0.42

static uint32_t tag_of(const mw_buffered_store *store)
{
    return (uint32_t)(store->line.address >> 4);
}

static mw_buffered_store *find(mw_store_buffer *buffer, const mw_buffered_store *store)
{
    const uint32_t tag = tag_of(store);
    uint32_t found = 0;
    for (uint32_t k = 0; k < buffer->count; k++)
        found |= buffer->tags[k] == tag ? k + 1 : 0;
    return found ? &buffer->entries[found - 1] : NULL;
}

/* The simulation runs one warp at a time, but an SM's schedulers issue for several at once. Warps with
 * strided stores each have lines of their own, so that many times more lines really pass through. */
static bool is_crowded_out(const mw_store_buffer *buffer, const mw_buffered_store *entry,
                           const mw_buffered_store *store)
{
    const bool warps_share_it = entry->turn != store->turn && entry->request + 1 == store->request;
    const double interleaved_warps =
        buffer->warps * (1 + WARPS_RANGE * (mw_scramble(tag_of(store)) * 0x1p-32 - 0.5));
    return !warps_share_it && (store->clock - entry->clock) * interleaved_warps > buffer->capacity;
}

/* Warps that fill their lines in many pieces issue stores faster than the L1 takes them. Many warps then
 * queue, and part each other's stores, however few lines each has. The last warp stands for those others. */
static bool is_parted_by_congestion(const mw_store_buffer *buffer, const mw_buffered_store *store)
{
    return store->pieces > 1 && buffer->earlier_pieces > buffer->smooth_pieces &&
           mw_scramble(tag_of(store) ^ mw_scramble(store->request)) >
               UINT32_MAX * pow(buffer->smooth_pieces / buffer->earlier_pieces, buffer->congestion);
}

static void count_pieces(mw_store_buffer *buffer, const mw_buffered_store *entry, mw_buffered_store *store)
{
    if (store->turn != buffer->turn) {
        buffer->turn = store->turn;
        buffer->earlier_pieces = buffer->pieces;
        buffer->pieces = 0;
    }
    bool continues = entry && entry->turn == store->turn;
    for (unsigned sector = 0; continues && sector < MW_MAX_SECTORS; sector++)
        continues = !(entry->line.written[sector] & store->line.written[sector]);
    store->pieces = continues ? entry->pieces + 1 : 1;
    buffer->pieces = store->pieces > buffer->pieces ? store->pieces : buffer->pieces;
}

static void merge(mw_buffered_store *entry, const mw_buffered_store *store)
{
    entry->line.sectors |= store->line.sectors;
    for (unsigned sector = 0; sector < MW_MAX_SECTORS; sector++)
        entry->line.written[sector] |= store->line.written[sector];

    entry->turn = store->turn;
    entry->request = store->request;
    entry->clock = store->clock;
    entry->pieces = store->pieces;
}

bool mw_store_buffer_put(mw_store_buffer *buffer, mw_buffered_store *store, mw_lane_order order)
{
    if (buffer->capacity == 0)
        return true;
    store->clock = buffer->clock;
    mw_buffered_store *entry = find(buffer, store);
    count_pieces(buffer, entry, store);
    const bool has_own_lines = order == MW_STRIDED || (order == MW_ASCENDING && store->pieces > 1);
    if (entry && !(has_own_lines &&
                   (is_crowded_out(buffer, entry, store) || is_parted_by_congestion(buffer, store)))) {
        merge(entry, store);
        return false;
    }
    const bool pushes_out = entry || buffer->count == buffer->capacity;
    if (!entry) {
        const unsigned place = pushes_out ? buffer->oldest : buffer->count++;
        buffer->oldest = place + 1 == buffer->capacity ? 0 : place + 1;
        buffer->tags[place] = tag_of(store);

        entry = &buffer->entries[place];
    }
    buffer->clock++;
    const mw_buffered_store pushed = *entry;
    *entry = *store;
    *store = pushed;
    return pushes_out;
}

bool mw_store_buffer_drain(mw_store_buffer *buffer, mw_buffered_store *store)
{
    if (buffer->count == 0)
        return false;
    *store = buffer->entries[--buffer->count];
    buffer->oldest = 0;
    return true;
}
