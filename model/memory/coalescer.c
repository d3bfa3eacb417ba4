#include "model/memory/coalescer.h"

#include "model/memory/mapping.h"

mw_coalescer mw_coalescer_for(const mw_hardware *hardware)
{
    return (mw_coalescer){.lanes = (unsigned)hardware->coalescer.lanes,
                          .line_shift = mw_log2(hardware->l1.line_bytes),
                          .sector_shift = mw_log2(hardware->coalescer.sector_bytes),
                          .strict = hardware->coalescer.strict != 0,
                          .aggregates_atomics = hardware->compiler.aggregates_atomics != 0};
}

enum { FILTER_SHIFT = 11 };

/* The transactions that a lane may still join. */
typedef struct {
    mw_transactions *out;
    unsigned line_shift, sector_shift;
    unsigned first, count, sectors;
    uint64_t *seen; /* a filter on the lines from `first` on: most lanes of a gather are new */
} merger;

static inline mw_transaction *new_transaction(merger *m, uint64_t address)
{
    m->out->addresses[m->count] = address;
    m->out->lines[m->count] = (mw_transaction){.address = address};
    return &m->out->lines[m->count++];
}

static inline mw_transaction *transaction_for(merger *m, uint64_t line)
{
    const uint64_t address = line << m->line_shift;
    const unsigned bit = (uint32_t)line * 0x9e3779b1U >> (32 - FILTER_SHIFT);
    if (m->seen[bit / 64] >> bit % 64 & 1)
        for (unsigned k = m->count; k-- > m->first;)
            if (m->out->addresses[k] == address)
                return &m->out->lines[k];
    m->seen[bit / 64] |= UINT64_C(1) << bit % 64;
    return new_transaction(m, address);
}

/* The bits for bytes `first` to `last` of a sector. */
static inline uint32_t part_of_sector(uint64_t first, uint64_t last, unsigned sector_shift)
{
    const uint64_t low = first << 5 >> sector_shift, high = (((last + 1) << 5) - 1) >> sector_shift;
    return (uint32_t)((UINT64_C(2) << high) - (UINT64_C(1) << low));
}

/* For bytes that are all in one sector. */
static inline void add_word(merger *m, uint64_t address, uint64_t bytes, bool writes)
{
    const uint64_t line = address >> m->line_shift, offset = address & ((UINT64_C(1) << m->sector_shift) - 1);
    const unsigned sector = (unsigned)((address - (line << m->line_shift)) >> m->sector_shift);
    mw_transaction *transaction = transaction_for(m, line);
    m->sectors += !(transaction->sectors >> sector & 1);
    transaction->sectors |= 1U << sector;
    if (writes)
        transaction->written[sector] |= part_of_sector(offset, offset + bytes - 1, m->sector_shift);
}

static inline void add_bytes(merger *m, uint64_t address, uint64_t bytes, bool writes)
{
    const uint64_t in_sector = (UINT64_C(1) << m->sector_shift) - 1;
    for (uint64_t room; bytes > (room = in_sector + 1 - (address & in_sector));
         address += room, bytes -= room)
        add_word(m, address, room, writes);
    add_word(m, address, bytes, writes);
}

/* The same for a long run of bytes, a line at a time. */
static inline void add_range(merger *m, uint64_t address, uint64_t bytes, bool writes)
{
    const unsigned shift = m->sector_shift;
    const uint64_t in_sector = (UINT64_C(1) << shift) - 1, in_line = (UINT64_C(1) << m->line_shift) - 1;
    while (bytes > 0) {
        const uint64_t offset = address & in_line, room = in_line + 1 - offset,
                       taken = bytes < room ? bytes : room, end = offset + taken - 1;
        const unsigned first = (unsigned)(offset >> shift), last = (unsigned)(end >> shift);
        mw_transaction *transaction = new_transaction(m, address - offset);
        transaction->sectors = (2U << last) - (1U << first);
        for (unsigned sector = first; writes && sector <= last; sector++)
            transaction->written[sector] =
                part_of_sector(sector == first ? offset & in_sector : 0,
                               sector == last ? end & in_sector : in_sector, shift);
        m->sectors += last - first + 1;
        address += taken;
        bytes -= taken;
    }
}

/* The first GPUs merged a half-warp only if lane k took word k of an aligned block. */
static bool is_aligned_and_in_order(const mw_event *request, uint64_t mask, unsigned lanes, uint64_t width)
{
    const unsigned leader = (unsigned)__builtin_ctzll(mask);
    const uint64_t block = mw_lane_address(request, leader) - leader % lanes * width;
    for (uint64_t left = mask; left; left &= left - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(left);
        if (mw_lane_address(request, lane) != block + lane % lanes * width)
            return false;
    }
    return width >= 4 && block % (lanes * width) == 0;
}

static inline void add_lanes(merger *m, const mw_event *request, uint64_t mask, unsigned width, bool apart,
                             bool writes)
{
    uint64_t seen[(1 << FILTER_SHIFT) / 64] = {0};
    m->seen = seen;
    for (; mask; mask &= mask - 1) {
        if (apart)
            m->first = m->count;
        add_bytes(m, mw_lane_address(request, (unsigned)__builtin_ctzll(mask)), width, writes);
    }
    m->seen = NULL;
}

/* Lanes that ascend, each within a sector, can join only the latest line. That one stays in registers. */
static inline void add_ascending(merger *m, const mw_event *request, uint64_t mask, unsigned width,
                                 bool writes)
{
    const uint64_t in_sector = (UINT64_C(1) << m->sector_shift) - 1,
                   in_line = (UINT64_C(1) << m->line_shift) - 1, base = request->address[0],
                   stride = (uint64_t)request->stride;
    for (uint64_t address = base + (unsigned)__builtin_ctzll(mask) * stride; mask;) {
        const uint64_t line = address & ~in_line;
        mw_transaction *transaction = new_transaction(m, line);
        unsigned sectors = 0;
        while (mask && (address & ~in_line) == line) {
            const uint64_t sector_at = address & ~in_sector;
            uint32_t written = 0;
            do {
                if (writes)
                    written |= part_of_sector(address & in_sector, (address & in_sector) + width - 1,
                                              m->sector_shift);
                mask &= mask - 1;
                address = base + (unsigned)__builtin_ctzll(mask | UINT64_C(1) << 63) * stride;
            } while (mask && (address & ~in_sector) == sector_at);
            const unsigned sector = (unsigned)((sector_at - line) >> m->sector_shift);
            sectors |= 1U << sector;
            m->sectors++;
            if (writes)
                transaction->written[sector] = written;
        }
        transaction->sectors = sectors;
    }
}

static bool ascends_by_words(const mw_coalescer *coalescer, const mw_event *request, unsigned width)
{
    return request->is_affine && request->stride > 0 && request->stride < (int64_t)MW_ADDRESS_LIMIT &&
           width <= 1U << coalescer->sector_shift &&
           !((request->address[0] | (uint64_t)request->stride | width) & (width - 1));
}

static void merge_lanes(const mw_coalescer *coalescer, const mw_site *site, const mw_event *request,
                        uint64_t mask, mw_transactions *out)
{
    merger m = {out, coalescer->line_shift, coalescer->sector_shift, out->count, out->count, out->sectors,
                NULL};
    const unsigned width = site->width_bytes, leader = (unsigned)__builtin_ctzll(mask);
    const bool writes = site->access != MW_LOAD,
               apart = coalescer->strict && !is_aligned_and_in_order(request, mask, coalescer->lanes, width);
    const uint64_t run = mask >> leader, last = 63U - (unsigned)__builtin_clzll(run);
    const bool is_one_range =
        request->is_affine && (request->stride == 0 || (request->stride == width && !(run & (run + 1))));
    if (is_one_range && !apart)
        add_range(&m, mw_lane_address(request, leader), last * (uint64_t)request->stride + width, writes);
    else if (!apart && ascends_by_words(coalescer, request, width))
        writes ? add_ascending(&m, request, mask, width, true)
               : add_ascending(&m, request, mask, width, false);
    else if (!writes && !apart) /* the commonest case gets a loop of its own */
        add_lanes(&m, request, mask, width, false, false);
    else
        add_lanes(&m, request, mask, width, apart, writes);
    out->count = m.count;
    out->sectors = m.sectors;
}

/* An atomic unit updates a sector's words together, but lanes on the same word take turns. A pass takes a
 * sector's worth of operands, of which a compare-and-swap has two for each word. */
static unsigned passes_over(const mw_coalescer *coalescer, unsigned operand_bytes, const mw_transaction *line,
                            const uint64_t *addresses, unsigned count)
{
    uint8_t offsets[MW_MAX_LANES], deepest[MW_MAX_SECTORS] = {0};
    unsigned found = 0, passes = 0;
    for (unsigned k = 0; k < count; k++) {
        if ((addresses[k] - line->address) >> coalescer->line_shift)
            continue;
        const uint8_t offset = offsets[found++] = (uint8_t)(addresses[k] - line->address);
        uint8_t turn = 0;
        for (unsigned earlier = 0; earlier < found; earlier++)
            turn = (uint8_t)(turn + (offsets[earlier] == offset));
        if (turn > deepest[offset >> coalescer->sector_shift]) {
            deepest[offset >> coalescer->sector_shift] = turn;
            passes++;
        }
    }
    const unsigned carried =
        (found * operand_bytes + (1U << coalescer->sector_shift) - 1) >> coalescer->sector_shift;
    return passes > carried ? passes : carried;
}

static void count_atomic_passes(const mw_coalescer *coalescer, const mw_site *site, const mw_event *request,
                                mw_transactions *out)
{
    uint64_t addresses[MW_MAX_LANES];
    unsigned count = 0;
    for (uint64_t mask = request->mask; mask; mask &= mask - 1)
        addresses[count++] = mw_lane_address(request, (unsigned)__builtin_ctzll(mask));
    const unsigned operand_bytes = site->width_bytes * (site->atomic_form == MW_ATOMIC_COMPARE ? 2 : 1);
    const bool aggregated = coalescer->aggregates_atomics && request->is_affine && request->stride == 0;
    for (unsigned k = 0; k < out->count; k++)
        out->lines[k].atomic_passes =
            aggregated || out->count >= count
                ? 1
                : passes_over(coalescer, operand_bytes, &out->lines[k], addresses, count);
}

__attribute__((flatten)) void mw_coalesce(const mw_coalescer *coalescer, const mw_site *site,
                                          const mw_event *request, mw_transactions *out)
{
    out->count = out->sectors = 0;
    const uint64_t together = UINT64_MAX >> (MW_MAX_LANES - coalescer->lanes);
    for (unsigned lane = 0; lane < MW_MAX_LANES; lane += coalescer->lanes)
        if (request->mask & together << lane)
            merge_lanes(coalescer, site, request, request->mask & together << lane, out);
    if (site->access == MW_ATOMIC)
        count_atomic_passes(coalescer, site, request, out);
}
