#include "explain/explain.h"

#include "base/dialect.h"
#include "model/memory/banks.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_ROWS = 8, CELL_COLUMNS = 8, MOST_BANKS = 64, MOST_DRAWINGS = 12, NAME_COLUMNS = 30 };

/* "0-7,16" */
static void print_lanes(uint64_t lanes, FILE *out)
{
    if (!lanes)
        fputc('-', out);
    for (const char *comma = ""; lanes; comma = ",") {
        const int first = __builtin_ctzll(lanes);
        int last = first;
        for (lanes &= lanes - 1; lanes && __builtin_ctzll(lanes) == last + 1; lanes &= lanes - 1)
            last++;
        fprintf(out, "%s%d", comma, first);
        if (last > first)
            fprintf(out, "-%d", last);
    }
}

static uint64_t lanes_touching(const mw_site *site, const mw_event *request, uint64_t start, uint64_t bytes)
{
    uint64_t touching = 0;
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const uint64_t address = mw_lane_address(request, (unsigned)__builtin_ctzll(lanes));
        if (address < start + bytes && start < address + site->width_bytes)
            touching |= lanes & (0 - lanes);
    }
    return touching;
}

static void draw_line(const mw_site *site, const mw_event *request, const mw_coalescer *coalescer,
                      const mw_transaction *line, FILE *out)
{
    const unsigned sectors = 1u << (coalescer->line_shift - coalescer->sector_shift);
    const uint64_t sector_bytes = UINT64_C(1) << coalescer->sector_shift;
    const uint64_t mark_bytes = sector_bytes > CELL_COLUMNS ? sector_bytes / CELL_COLUMNS : 1;
    for (unsigned sector = 0; sector < sectors; sector++) {
        fputc('|', out);
        for (uint64_t at = 0; at < sector_bytes; at += mark_bytes) {
            const bool is_used =
                lanes_touching(site, request, line->address + sector * sector_bytes + at, mark_bytes);
            fputc(line->sectors >> sector & 1 ? ".#"[is_used] : ' ', out);
        }
    }
    fputs("|  lanes ", out);
    for (unsigned sector = 0; sector < sectors; sector++) {
        const uint64_t lanes =
            lanes_touching(site, request, line->address + sector * sector_bytes, sector_bytes);
        print_lanes(line->sectors >> sector & 1 ? lanes : 0, out);
        fputs(sector + 1 < sectors ? " | " : "\n", out);
    }
}

static void print_remainder(unsigned count, const char *what, uint64_t lanes, FILE *out)
{
    fprintf(out, "  and %u more %s, for lanes ", count, what);
    print_lanes(lanes, out);
    fputc('\n', out);
}

static void draw_sectors(const mw_site *site, const mw_event *request, const mw_hardware *hardware, FILE *out)
{
    const mw_coalescer coalescer = mw_coalescer_for(hardware);
    mw_transactions touched;
    mw_coalesce(&coalescer, site, request, &touched);
    const char *row = hardware->coalescer.strict != 0 ? "transaction" : "line";
    fprintf(out, "touch %u sector%s of %.0f B in %u %s%s\n", touched.sectors, touched.sectors == 1 ? "" : "s",
            hardware->coalescer.sector_bytes, touched.count, row, touched.count == 1 ? "" : "s");
    uint64_t hidden_lanes = 0;
    for (unsigned k = 0; k < touched.count; k++) {
        if (k >= MOST_ROWS) {
            hidden_lanes |=
                lanes_touching(site, request, touched.lines[k].address, UINT64_C(1) << coalescer.line_shift);
            continue;
        }
        fprintf(out, "  %+13" PRId64 " B ", (int64_t)(touched.lines[k].address - touched.lines[0].address));
        draw_line(site, request, &coalescer, &touched.lines[k], out);
    }
    if (touched.count > MOST_ROWS)
        print_remainder(touched.count - MOST_ROWS, "rows", hidden_lanes, out);
}

/* The words that a request wants from one bank, and the first lane to want each. */
typedef struct {
    unsigned depth;
    uint64_t words[MW_MAX_LANES];
    unsigned char lanes[MW_MAX_LANES];
} bank_queue;

static void enqueue(bank_queue *queue, uint64_t word, unsigned lane, bool can_share)
{
    for (unsigned k = 0; can_share && k < queue->depth; k++)
        if (queue->words[k] == word)
            return;
    if (queue->depth < MW_MAX_LANES) {
        queue->words[queue->depth] = word;
        queue->lanes[queue->depth++] = (unsigned char)lane;
    }
}

static void draw_queues(const bank_queue *queues, unsigned count, FILE *out)
{
    unsigned deepest = 0;
    uint64_t hidden_lanes = 0;
    fputs("  bank   ", out);
    for (unsigned bank = 0; bank < count; bank++) {
        fprintf(out, "%3u", bank);
        deepest = queues[bank].depth > deepest ? queues[bank].depth : deepest;
        for (unsigned pass = MOST_ROWS; pass < queues[bank].depth; pass++)
            hidden_lanes |= UINT64_C(1) << queues[bank].lanes[pass];
    }
    for (unsigned pass = 0; pass < deepest && pass < MOST_ROWS; pass++) {
        fprintf(out, "\n  pass %u ", pass + 1);
        for (unsigned bank = 0; bank < count; bank++) {
            if (pass < queues[bank].depth)
                fprintf(out, "%3u", queues[bank].lanes[pass]);
            else
                fputs("  .", out);
        }
    }
    fputc('\n', out);
    if (deepest > MOST_ROWS)
        print_remainder(deepest - MOST_ROWS, "passes", hidden_lanes, out);
}

static void draw_banks(const mw_site *site, const mw_event *request, const mw_hardware *hardware, FILE *out)
{
    const mw_banks banks = mw_banks_for(hardware);
    const unsigned passes = mw_data_wavefronts(&banks, site, request);
    fprintf(out, "take %u pass%s through %u banks\n", passes, passes == 1 ? "" : "es", banks.count);
    if (banks.count > MOST_BANKS)
        return;
    bank_queue queues[MOST_BANKS] = {{0}};
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        const uint64_t address = mw_lane_address(request, lane),
                       last = (address + site->width_bytes - 1) >> banks.word_shift;
        for (uint64_t word = address >> banks.word_shift; word <= last; word++)
            enqueue(&queues[word % banks.count], word, lane, site->access != MW_ATOMIC);
    }
    draw_queues(queues, banks.count, out);
}

static void draw_request(const mw_site *site, const char *name, const mw_event *request,
                         const mw_profile *profile, FILE *out)
{
    fprintf(out, "%s %s", mw_access_names[site->access], *name ? name : site->text);
    if (site->line)
        fprintf(out, ", line %d", site->line);
    fprintf(out, ": %d lanes of %u B ", __builtin_popcountll(request->mask), site->width_bytes);
    (site->space == MW_LOCAL ? draw_banks : draw_sectors)(site, request, mw_profile_hardware(profile), out);
}

/* The specimen whose cost is nearest the access's mean. */
static const mw_event *typical_request(const mw_access_row *row, const mw_site_specimens *seen,
                                       const mw_hardware *hardware)
{
    const mw_coalescer coalescer = mw_coalescer_for(hardware);
    const mw_banks banks = mw_banks_for(hardware);
    const mw_event *best = NULL;
    double least_error = INFINITY;
    for (const mw_event *request = seen->requests; request < seen->requests + seen->count; request++) {
        mw_transactions touched;
        mw_coalesce(&coalescer, row->site, request, &touched);
        const double cost =
            row->site->space == MW_LOCAL ? mw_data_wavefronts(&banks, row->site, request) : touched.sectors;
        if (fabs(cost - row->sectors) < least_error) {
            least_error = fabs(cost - row->sectors);
            best = request;
        }
    }
    return best;
}

void mw_draw_accesses(const mw_workload *workload, const mw_specimens *specimens, const mw_profile *profile,
                      const mw_access_row *rows, size_t count, FILE *out)
{
    fputs(mw_reword(workload->is_cuda, "A typical request of each access. In global memory, a row is a cache "
                                       "line and a box is a sector:\n"
                                       "# is used, and . is moved but not used. In local memory, a number is "
                                       "the lane that a bank serves.\n")
              .text,
          out);
    for (size_t k = 0; k < count; k++) {
        const mw_site *site = rows[k].site;
        const mw_site_specimens *seen = &specimens->sites[site - workload->sites];
        if (!seen->count || (site->space != MW_GLOBAL && site->space != MW_LOCAL) ||
            mw_costlier_rows(rows, count, k) >= MOST_DRAWINGS)
            continue;
        fputc('\n', out);
        draw_request(site, mw_access_spelling(rows, count, k, NAME_COLUMNS).text,
                     typical_request(&rows[k], seen, mw_profile_hardware(profile)), profile, out);
    }
}
