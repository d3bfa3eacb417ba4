#include "model/fpga/unit.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { ARRAY_BITS = 52, JUMP_RANGE_BYTES = 1 << 30 };

static double buffer_words(const mw_fpga_unit *unit)
{
    return unit->is_store ? unit->board->store_buffer_words : unit->board->load_buffer_words;
}

bool mw_fpga_unit_init(mw_fpga_unit *unit, const mw_fpga_board *board, const mw_fpga_part *part,
                       unsigned copy, unsigned index, mw_error *error)
{
    const mw_fpga_port *port = &part->port;
    *unit = (mw_fpga_unit){.board = board,
                           .part = part,
                           .copy = copy,
                           .is_store = port->access == MW_FPGA_WRITE,
                           .bank = port->bank == MW_FPGA_SPREAD ? (int)(index % (unsigned)board->banks)
                                                                : (int)port->bank,
                           .address = ((uint64_t)index << ARRAY_BITS) + (uint64_t)port->offset_bytes,
                           .random_state = index,
                           .run_left = (uint64_t)port->run};
    /* A burst holds at least a word, and the last access to be let in may overfill the buffer. */
    const double most_bursts = buffer_words(unit) + port->width_bytes / board->word_bytes + 2;
    unit->ring_mask = (uint64_t)exp2(ceil(log2(most_bursts))) - 1;
    unit->ring = mw_alloc(unit->ring_mask + 1, sizeof *unit->ring, error);
    return unit->ring != NULL;
}

void mw_fpga_unit_free(mw_fpga_unit *unit)
{
    free(unit->ring);
}

static void close_burst(mw_fpga_unit *unit)
{
    if (unit->open.words == 0)
        return;
    unit->ring[unit->closed++ & unit->ring_mask] = unit->open;
    unit->open = (mw_fpga_burst){0};
}

/* Adds a word to the open burst, or starts another. Returns false if the burst already had it. */
static bool coalesce(mw_fpga_unit *unit, uint64_t word)
{
    const mw_fpga_board *board = unit->board;
    mw_fpga_burst *open = &unit->open;
    const uint64_t end = open->first_word + open->words;
    if (word >= open->first_word && word < end)
        return false;
    const uint64_t stripe_words = (uint64_t)(board->interleave_bytes / board->word_bytes);
    const bool is_interleaved = unit->bank == MW_FPGA_INTERLEAVED;
    if (word != end || word % (uint64_t)board->burst_words == 0 ||
        (is_interleaved && word % stripe_words == 0))
        close_burst(unit);
    if (open->words++ == 0) {
        open->first_word = word;
        open->bank =
            is_interleaved ? (unsigned)(word / stripe_words % (uint64_t)board->banks) : (unsigned)unit->bank;
    }
    unit->held_words++;
    return true;
}

static void advance_address(mw_fpga_unit *unit)
{
    const mw_fpga_port *port = &unit->part->port;
    const uint64_t stride = (uint64_t)(port->stride_bytes > 0 ? port->stride_bytes : port->width_bytes);
    unit->address += stride;
    if (port->run == 0 || --unit->run_left > 0)
        return;
    /* Knuth's MMIX generator; its high bits choose the element at which the next run starts. */
    unit->random_state = unit->random_state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t array = unit->address >> ARRAY_BITS << ARRAY_BITS;
    const uint64_t elements = JUMP_RANGE_BYTES / stride;
    unit->address = array + (uint64_t)port->offset_bytes + (unit->random_state >> 32) % elements * stride;
    unit->run_left = (uint64_t)port->run;
}

/* The unit's data path is a word wide, or for a wider port the next power of two. An access that crosses
 * its edge passes as two. */
static bool straddles(const mw_fpga_unit *unit, uint64_t width)
{
    uint64_t path = (uint64_t)unit->board->word_bytes;
    while (path < width)
        path *= 2;
    return (unit->address & (path - 1)) + width > path;
}

static void accept_access(mw_fpga_unit *unit, uint64_t cycle)
{
    const uint64_t width = (uint64_t)unit->part->port.width_bytes;
    const uint64_t word_bytes = (uint64_t)unit->board->word_bytes;
    const uint64_t last_word = (unit->address + width - 1) / word_bytes;
    uint64_t cycles = 0; /* one for each new word */
    for (uint64_t word = unit->address / word_bytes; word <= last_word; word++)
        cycles += coalesce(unit, word);
    const uint64_t passes = straddles(unit, width) ? 2 : 1;
    unit->counts.straddles += passes > 1 && passes > cycles;
    cycles = cycles > passes ? cycles : passes;

    unit->counts.busy_cycles += cycles;
    unit->free_cycle = cycle + cycles;
    unit->last_access_cycle = cycle;
    if (++unit->open.accesses >= unit->board->burst_accesses || unit->part->port.coalescing == MW_FPGA_OFF)
        close_burst(unit);
    advance_address(unit);
}

static bool can_accept(const mw_fpga_unit *unit, uint64_t cycle)
{
    return cycle >= unit->free_cycle && unit->held_words < buffer_words(unit);
}

void mw_fpga_unit_tick(mw_fpga_unit *unit, uint64_t cycle, double now_ns)
{
    while (unit->finished < unit->granted) {
        const mw_fpga_burst *burst = &unit->ring[unit->finished & unit->ring_mask];
        if (burst->done_ns > now_ns)
            break;
        unit->held_words -= burst->words;
        unit->loads_ready += unit->is_store ? 0 : burst->accesses;
        unit->finished++;
    }
    if (!unit->is_store && unit->loads_held < unit->board->loads_in_flight && can_accept(unit, cycle)) {
        accept_access(unit, cycle);
        unit->loads_held++;
    }
    /* While earlier work is pending, sending half a burst would gain nothing. */
    const bool is_drained = unit->finished == unit->closed && unit->loads_ready == 0;
    if (is_drained && (double)(cycle - unit->last_access_cycle) > unit->board->timeout_cycles)
        close_burst(unit);
}

bool mw_fpga_unit_is_ready(const mw_fpga_unit *unit, uint64_t cycle)
{
    return unit->is_store ? can_accept(unit, cycle) : unit->loads_ready > 0;
}

void mw_fpga_unit_execute(mw_fpga_unit *unit, uint64_t cycle)
{
    unit->counts.executed++;
    if (unit->is_store) {
        accept_access(unit, cycle);
    } else {
        unit->loads_ready--;
        unit->loads_held--;
    }
}
