#include "model/fpga/simulate.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { WARM_UP_DIVISOR = 4, MAX_WARM_UPS = 64 };

typedef struct {
    uint64_t passed, stall_cycles;
} end_counts;

typedef struct {
    const mw_fpga_part *part;
    unsigned items;
    struct {
        end_counts writer, reader;
        uint64_t item_cycles;
    } counts;
} fifo;

typedef struct {
    int part;
    uint64_t iteration, next_cycle;
    mw_fpga_unit *units, *units_end;
} pipeline;

typedef struct {
    const mw_fpga_design *design;
    const mw_fpga_board *board;
    uint64_t cycle;
    double bubble_debt;
    pipeline pipelines[MW_FPGA_MAX_PARTS];
    fifo fifos[MW_FPGA_MAX_PARTS];
    mw_fpga_unit units[MW_FPGA_MAX_UNITS];
    mw_fpga_bank banks[MW_FPGA_MAX_BANKS];
    unsigned pipeline_count, fifo_count, unit_count, bank_count;
} simulator;

static bool add_pipeline(simulator *m, int kernel, mw_error *error)
{
    pipeline *added = &m->pipelines[m->pipeline_count++];
    *added = (pipeline){.part = kernel, .units = m->units + m->unit_count};
    for (const mw_fpga_part *part = m->design->parts; part < m->design->parts + m->design->part_count;
         part++) {
        if (part->kind != MW_FPGA_PORT || part->kernel != kernel)
            continue;
        for (unsigned copy = 0; copy < part->port.count; copy++, m->unit_count++)
            if (!mw_fpga_unit_init(&m->units[m->unit_count], m->board, part, copy, m->unit_count, error))
                return false;
    }
    added->units_end = m->units + m->unit_count;
    return true;
}

static bool assemble(simulator *m, mw_error *error)
{
    for (; m->bank_count < m->board->banks; m->bank_count++)
        m->banks[m->bank_count] = (mw_fpga_bank){.board = m->board, .index = m->bank_count};
    for (int k = 0; k < m->design->part_count; k++) {
        const mw_fpga_part *part = &m->design->parts[k];
        if (part->kind == MW_FPGA_CHANNEL)
            m->fifos[m->fifo_count++].part = part;
        if (part->kind == MW_FPGA_KERNEL && !add_pipeline(m, k, error))
            return false;
    }
    return true;
}

static bool takes_part(const mw_fpga_unit *unit, const pipeline *kernel)
{
    const double every = unit->part->port.every;
    return every == 1 || kernel->iteration % (uint64_t)every == 0;
}

/* Charges a stall to everything that the kernel's next iteration waits for. */
static bool is_stalled(simulator *m, const pipeline *kernel)
{
    bool stalled = false;
    for (mw_fpga_unit *unit = kernel->units; unit < kernel->units_end; unit++) {
        const bool waits = takes_part(unit, kernel) && !mw_fpga_unit_is_ready(unit, m->cycle);
        unit->counts.stall_cycles += waits;
        stalled |= waits;
    }
    for (fifo *channel = m->fifos; channel < m->fifos + m->fifo_count; channel++) {
        const bool is_full = channel->part->kernel == kernel->part && channel->items >= channel->part->depth;
        const bool is_empty = channel->part->reader == kernel->part && channel->items == 0;
        channel->counts.writer.stall_cycles += is_full;
        channel->counts.reader.stall_cycles += is_empty;
        stalled |= is_full || is_empty;
    }
    return stalled;
}

static void iterate(simulator *m, pipeline *kernel)
{
    for (mw_fpga_unit *unit = kernel->units; unit < kernel->units_end; unit++)
        if (takes_part(unit, kernel))
            mw_fpga_unit_execute(unit, m->cycle);
    for (fifo *channel = m->fifos; channel < m->fifos + m->fifo_count; channel++) {
        if (channel->part->kernel == kernel->part) {
            channel->items++;
            channel->counts.writer.passed++;
        } else if (channel->part->reader == kernel->part) {
            channel->items--;
            channel->counts.reader.passed++;
        }
    }
    kernel->iteration++;
    kernel->next_cycle = m->cycle + (uint64_t)m->design->parts[kernel->part].interval;
}

static bool is_bubble(simulator *m)
{
    m->bubble_debt += m->board->bubble_share;
    if (m->bubble_debt < 1)
        return false;
    m->bubble_debt -= 1;
    return true;
}

/* Counts start afresh; the state carries on. */
static void run(simulator *m, uint64_t cycles)
{
    for (unsigned k = 0; k < m->unit_count; k++)
        m->units[k].counts = (mw_fpga_unit_counts){0};
    for (unsigned k = 0; k < m->fifo_count; k++)
        memset(&m->fifos[k].counts, 0, sizeof m->fifos[k].counts);
    for (unsigned k = 0; k < m->bank_count; k++)
        memset(m->banks[k].spent_ns, 0, sizeof m->banks[k].spent_ns);

    const double cycle_ns = 1e3 / m->design->clock_mhz;
    for (const uint64_t end = m->cycle + cycles; m->cycle < end; m->cycle++) {
        const double now_ns = (double)m->cycle * cycle_ns;
        for (unsigned k = 0; k < m->unit_count; k++)
            mw_fpga_unit_tick(&m->units[k], m->cycle, now_ns);
        if (!is_bubble(m))
            for (pipeline *kernel = m->pipelines; kernel < m->pipelines + m->pipeline_count; kernel++)
                if (m->cycle >= kernel->next_cycle && !is_stalled(m, kernel))
                    iterate(m, kernel);
        for (unsigned k = 0; k < m->fifo_count; k++)
            m->fifos[k].counts.item_cycles += m->fifos[k].items;
        for (unsigned k = 0; k < m->bank_count; k++)
            mw_fpga_bank_serve(&m->banks[k], m->units, m->unit_count, now_ns, now_ns + cycle_ns);
    }
}

/* A deep channel that is still filling hides its reader's slowness from its writer. */
static bool has_filling_channel(const simulator *m)
{
    for (const fifo *channel = m->fifos; channel < m->fifos + m->fifo_count; channel++)
        if ((double)channel->counts.writer.passed > 1.005 * (double)channel->counts.reader.passed)
            return true;
    return false;
}

static double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static mw_fpga_site port_site(const simulator *m, const mw_fpga_unit *unit, uint64_t cycles)
{
    const mw_fpga_unit_counts *counts = &unit->counts;
    const double clock_ghz = m->design->clock_mhz / 1e3;
    mw_fpga_site site = {.kind = unit->is_store ? MW_FPGA_STORE : MW_FPGA_LOAD,
                         .part = (int)(unit->part - m->design->parts),
                         .kernel = unit->part->kernel,
                         .copy = unit->copy,
                         .bank = unit->bank,
                         .stall = ratio(counts->stall_cycles, cycles),
                         .occupancy = ratio(counts->executed, cycles),
                         .burst_words = ratio(counts->words, counts->bursts),
                         .busy = ratio(counts->busy_cycles, cycles),
                         .straddling = ratio(counts->straddles, counts->executed)};
    site.gbps = site.occupancy * unit->part->port.width_bytes * clock_ghz;
    site.bus_gbps = ratio(counts->words, cycles) * m->board->word_bytes * clock_ghz;
    site.efficiency = site.bus_gbps > 0 ? fmin(1, site.gbps / site.bus_gbps) : 0;
    return site;
}

static mw_fpga_site channel_site(const simulator *m, const fifo *channel, mw_fpga_site_kind kind,
                                 uint64_t cycles)
{
    const bool is_writer = kind == MW_FPGA_CHANNEL_WRITE;
    const end_counts *counts = is_writer ? &channel->counts.writer : &channel->counts.reader;
    return (mw_fpga_site){.kind = kind,
                          .part = (int)(channel->part - m->design->parts),
                          .kernel = is_writer ? channel->part->kernel : channel->part->reader,
                          .stall = ratio(counts->stall_cycles, cycles),
                          .occupancy = ratio(counts->passed, cycles),
                          .fill = ratio(channel->counts.item_cycles, cycles) / channel->part->depth};
}

static void report(const simulator *m, uint64_t cycles, mw_fpga_result *result)
{
    memset(result, 0, sizeof *result);
    for (const mw_fpga_unit *unit = m->units; unit < m->units + m->unit_count; unit++) {
        const mw_fpga_site site = port_site(m, unit, cycles);
        result->sites[result->site_count++] = site;
        *(unit->is_store ? &result->write_gbps : &result->read_gbps) += site.gbps;
        result->bus_gbps += site.bus_gbps;
    }
    for (const fifo *channel = m->fifos; channel < m->fifos + m->fifo_count; channel++) {
        result->sites[result->site_count++] = channel_site(m, channel, MW_FPGA_CHANNEL_WRITE, cycles);
        result->sites[result->site_count++] = channel_site(m, channel, MW_FPGA_CHANNEL_READ, cycles);
    }
    const double window_ns = (double)cycles * 1e3 / m->design->clock_mhz;
    for (unsigned bank = 0; bank < m->bank_count; bank++)
        for (int activity = 0; activity < MW_FPGA_ACTIVITY_COUNT; activity++)
            result->bank_shares[bank][activity] = m->banks[bank].spent_ns[activity] / window_ns;
}

bool mw_fpga_simulate(const mw_fpga_design *design, const mw_fpga_board *board, uint64_t cycles,
                      mw_fpga_result *result, mw_error *error)
{
    simulator *m = mw_alloc(1, sizeof *m, error);
    if (!m)
        return false;
    m->design = design;
    m->board = board;
    const bool ok = assemble(m, error);
    if (ok) {
        int warm_ups = 0;
        do
            run(m, cycles / WARM_UP_DIVISOR);
        while (++warm_ups < MAX_WARM_UPS && has_filling_channel(m));
        run(m, cycles);
        report(m, cycles, result);
    }
    for (unsigned k = 0; k < m->unit_count; k++)
        mw_fpga_unit_free(&m->units[k]);
    free(m);
    return ok;
}

double mw_fpga_bank_load(const mw_fpga_result *result, int bank)
{
    double load = 0;
    for (int activity = 0; activity < MW_FPGA_ACTIVITY_COUNT; activity++)
        load += result->bank_shares[bank][activity];
    return load;
}
