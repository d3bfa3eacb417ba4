#include "model/memory/store_buffer.h"

#include "model/memory/cache.h"

#include <math.h>

/* The number of warps that store at once varies about its mean, over a range of this share of it. */
#define WARPS_RANGE 0.42

static uint32_t number_of(const mw_route *line)
{
    return (uint32_t)(mw_route_address(line) >> 4);
}

static mw_buffered_store *find(mw_store_buffer *buffer, uint32_t number)
{
    for (unsigned first = 0; first < buffer->count; first += MW_MAX_WAYS) {
        const unsigned way = mw_find_tag(buffer->tags + first, mw_tag_of(number));
        if (way < MW_MAX_WAYS)
            return &buffer->entries[first + way];
    }
    return NULL;
}

/* The simulation runs one warp at a time, but an SM's schedulers issue for several at once. Warps with
 * strided stores each have lines of their own, so that many times more lines really pass through. */
static bool is_crowded_out(const mw_store_buffer *buffer, const mw_buffered_store *entry, uint32_t number)
{
    const bool warps_share_it = entry->turn != buffer->turn && entry->request + 1 == buffer->request;
    const double interleaved_warps =
        buffer->warps * (1 + WARPS_RANGE * (mw_scramble(number) * 0x1p-32 - 0.5));
    return !warps_share_it && (buffer->clock - entry->clock) * interleaved_warps > buffer->capacity;
}

/* Warps that fill their lines in many pieces issue stores faster than the L1 takes them. Many warps then
 * queue, and part each other's stores, however few lines each has. The last warp stands for those others. */
static bool is_parted_by_congestion(const mw_store_buffer *buffer, uint32_t number, uint32_t pieces)
{
    return pieces > 1 && buffer->earlier_pieces > buffer->smooth_pieces &&
           mw_scramble(number ^ mw_scramble(buffer->request)) >
               UINT32_MAX * pow(buffer->smooth_pieces / buffer->earlier_pieces, buffer->congestion);
}

static uint32_t count_pieces(const mw_store_buffer *buffer, const mw_buffered_store *entry,
                             const uint32_t *written, unsigned words)
{
    bool continues = entry && entry->turn == buffer->turn;
    for (unsigned sector = 0; continues && sector < words; sector++)
        continues = !(entry->store.written[sector] & written[sector]);
    return continues ? entry->pieces + 1 : 1;
}

static void push_out(const mw_buffered_store *entry, mw_pushed_lines *out)
{
    out->sites[out->count] = entry->site;
    out->lines[out->count++] = entry->store;
}

static mw_buffered_store *make_room(mw_store_buffer *buffer, uint32_t number, mw_pushed_lines *out)
{
    const bool is_full = buffer->count == buffer->capacity;
    const unsigned place = is_full ? buffer->oldest : buffer->count++;
    if (is_full)
        push_out(&buffer->entries[place], out);
    buffer->oldest = place + 1 == buffer->capacity ? 0 : place + 1;
    buffer->tags[place] = mw_tag_of(number);
    return &buffer->entries[place];
}

static void put_line(mw_store_buffer *buffer, const mw_routed *request, const mw_route *line,
                     const uint32_t *written, unsigned words, mw_pushed_lines *out)
{
    const uint32_t number = number_of(line), clock = buffer->clock;
    mw_buffered_store *entry = find(buffer, number);
    const uint32_t pieces = count_pieces(buffer, entry, written, words);
    const bool has_own_lines = request->order == MW_STRIDED || (request->order == MW_ASCENDING && pieces > 1);
    buffer->pieces = pieces > buffer->pieces ? pieces : buffer->pieces;
    const bool merges = entry && !(has_own_lines && (is_crowded_out(buffer, entry, number) ||
                                                     is_parted_by_congestion(buffer, number, pieces)));
    if (merges) {
        entry->store.line.packed |= mw_route_sectors(line);
    } else {
        if (entry)
            push_out(entry, out);
        else
            entry = make_room(buffer, number, out);
        entry->store.line = *line;
        entry->site = request->site;
        buffer->clock++;
    }
    for (unsigned sector = 0; sector < words; sector++)
        entry->store.written[sector] = written[sector] | (merges ? entry->store.written[sector] : 0);
    entry->turn = buffer->turn;
    entry->request = buffer->request;
    entry->clock = clock;
    entry->pieces = pieces;
}

void mw_store_buffer_put(mw_store_buffer *buffer, const mw_routed *request, unsigned words, uint32_t turn,
                         mw_pushed_lines *out)
{
    out->count = 0;
    buffer->request++;
    if (turn != buffer->turn) {
        buffer->turn = turn;
        buffer->earlier_pieces = buffer->pieces;
        buffer->pieces = 0;
    }
    for (size_t k = 0; k < request->line_count; k++)
        put_line(buffer, request, &mw_routes_of(request)[k], mw_payload_of(request) + k * words, words, out);
}

void mw_store_buffer_drain(mw_store_buffer *buffer, mw_pushed_lines *out)
{
    for (out->count = 0; buffer->count > 0;) {
        push_out(&buffer->entries[--buffer->count], out);
        buffer->tags[buffer->count] = 0;
    }
    buffer->oldest = 0;
}
