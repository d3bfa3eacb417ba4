#include "explain/explain.h"

#include "base/files.h"
#include "base/text.h"
#include "explain/code.h"

#include <math.h>
#include <string.h>

enum { BAR_COLUMNS = 36, MOST_ROWS = 6, SOURCE_COLUMNS = 92, ACCESS_COLUMNS = 25 };

/* An interval whose ends are this many times apart gets a sentence of its own. */
#define ROUGH_SPREAD 2

#define MUCH_CACHED 0.33 /* of the useful bytes */

/* Two or three significant digits, and never an exponent. */
static mw_short_text figure(double value)
{
    mw_short_text result;
    const int decimals = value >= 99.95                  ? 0
                         : value >= 0.9995 || value <= 0 ? 1
                                                         : 1 - (int)floor(log10(value));
    snprintf(result.text, sizeof result.text, "%.*f", decimals < 9 ? decimals : 9, value);
    return result;
}

static void print_waterfall(const mw_prediction *prediction, FILE *out)
{
    double widest = 0;
    for (size_t k = 0; k < prediction->waterfall_count; k++)
        widest = fmax(widest, prediction->waterfall[k].gbps);
    fprintf(out, "%-24s %8s %8s\n", "Where the bandwidth goes", "factor", "GB/s");
    for (size_t k = 0; k < prediction->waterfall_count; k++) {
        const mw_waterfall_step *step = &prediction->waterfall[k];
        char factor[32] = "";
        if (k > 0 && step[-1].gbps > 0)
            snprintf(factor, sizeof factor, step->gbps < 0.1 * step[-1].gbps ? "x %.3f" : "x %.2f",
                     step->gbps / step[-1].gbps);
        /* Only a launch that hardly touches DRAM climbs straight from the peak. */
        const char *label = k == 1 && step->gbps > step[-1].gbps ? "served by the caches" : step->label;
        fprintf(out, "  %-22s %8s %8s  ", label, factor, figure(step->gbps).text);
        for (long column = lround(BAR_COLUMNS * step->gbps / widest); column > 1; column--)
            fputc('#', out);
        fputs("#\n", out);
    }
}

/* The share of the useful bytes that do not cross the bus, array by array: one may waste what another saves.
 */
static double cached_share(const mw_workload *w, const mw_prediction *p)
{
    double cached = 0, all = 0;
    for (int buffer = -1; buffer < (int)w->buffer_count; buffer++) {
        double useful = 0, moved = 0;
        for (size_t k = 0; k < w->site_count; k++) {
            if (w->sites[k].buffer != buffer || !mw_counts_as_useful(&w->sites[k]))
                continue;
            useful += p->sites[k].useful_bytes;
            moved += p->sites[k].level_bytes[MW_LEVEL_DRAM] + p->sites[k].level_bytes[MW_LEVEL_HOST];
        }
        cached += fmax(useful - moved, 0);
        all += useful;
    }
    return all > 0 ? cached / all : 0;
}

/* Useful bytes over time says how well the bus is used only if most of them cross it. */
static void print_headline(const mw_workload *workload, const mw_prediction *p, FILE *out)
{
    const double gbps = p->useful_bytes / p->seconds / 1e9, moved = p->dram_read_bytes + p->dram_write_bytes,
                 spread = p->high_seconds / p->low_seconds;
    const mw_short_text time = mw_seconds_text(p->seconds), useful = mw_bytes_text(p->useful_bytes),
                        interval = mw_interval_text(p->low_seconds, " to ", p->high_seconds);
    const double cached = cached_share(workload, p);
    if (cached < MUCH_CACHED && gbps <= p->peak_gbps) {
        fprintf(out, "%s GB/s predicted: %s of useful data in %s (90%% interval: %s).\n", figure(gbps).text,
                useful.text, time.text, interval.text);
        fprintf(out,
                "That is %s%% of the %s GB/s bus peak, and %s%% of the %s GB/s that a plain read sustains.\n",
                figure(100 * gbps / p->peak_gbps).text, figure(p->peak_gbps).text,
                figure(100 * gbps / p->sustained_gbps).text, figure(p->sustained_gbps).text);
    } else {
        fprintf(out, "%s predicted (90%% interval: %s), for %s of useful data at %s GB/s.\n", time.text,
                interval.text, useful.text, figure(gbps).text);
        fprintf(out, "The caches serve %.0f%% of that. DRAM moves %s, at %s%% of the %s GB/s bus peak.\n",
                100 * cached, mw_bytes_text(moved).text,
                figure(100 * moved / p->seconds / 1e9 / p->peak_gbps).text, figure(p->peak_gbps).text);
    }
    if (spread >= ROUGH_SPREAD)
        fprintf(out, "The interval spans a factor of %.*f, so take every figure here as rough.\n",
                mw_gain_decimals(spread), spread);
}

static void print_limiter(mw_dialect dialect, const mw_prediction *prediction, FILE *out)
{
    const double share = mw_limiter_share(prediction);
    const char *meaning = mw_limiter_meaning(prediction);
    fprintf(out, "Limited by %s", mw_reword(dialect, prediction->limiter).text);
    if (!isnan(share))
        fprintf(out, ", for %.0f%% of the time", 100 * share);
    fprintf(out, ".\n%s%s\n", mw_reword(dialect, meaning).text, *meaning ? "\n" : "");
}

void mw_explain_summary(const mw_workload *workload, const mw_prediction *prediction, FILE *out)
{
    print_headline(workload, prediction, out);
    print_limiter(mw_dialect_of(workload), prediction, out);
    print_waterfall(prediction, out);
}

static const char *verdict(const mw_access_row *row)
{
    const double excess = row->sectors / row->ideal_sectors;
    if (!mw_counts_sectors(row->site))
        return excess < 1.5 ? "" : row->site->space == MW_LOCAL ? "bank conflicts" : "lanes take turns";
    if (row->lanes < 1.5)
        return "one lane";
    /* A run of bytes that straddles two or three sectors still serves many lanes with each. */
    if (excess >= 1.9 && row->lanes < 8 * row->sectors)
        return "uncoalesced";
    return excess >= 1.1 ? "partly coalesced" : "coalesced";
}

static size_t room_for_name(const mw_site *site)
{
    return ACCESS_COLUMNS - strlen(mw_access_names[site->access]) - 1;
}

/* An instruction of another tool's trace has no buffer or line, and a short one needs no row of its own. */
static bool is_named_by_text(const mw_site *site)
{
    return !site->line && !*site->name && strlen(site->text) <= room_for_name(site);
}

static void print_source(const mw_site *site, FILE *out)
{
    if (mw_is_spill(site)) {
        fputs("     | (what did not fit in registers)\n", out);
        return;
    }
    int bytes = (int)strnlen(site->text, SOURCE_COLUMNS);
    while ((site->text[bytes] & 0xC0) == 0x80 && bytes > 0) /* not in the middle of a character */
        bytes--;
    if (site->line > 0)
        fprintf(out, "%4d | %.*s\n", site->line, bytes, site->text);
    else if (bytes)
        fprintf(out, "     | %.*s\n", bytes, site->text);
}

static bool needs_heading(const mw_site *last, const mw_site *site)
{
    if (last && (mw_is_spill(last) || mw_is_spill(site)))
        return !mw_is_spill(last);
    return !is_named_by_text(site) && (!last || !mw_share_a_line(last, site));
}

static void print_access(bool is_cuda, const mw_access_row *rows, size_t count, size_t index, FILE *out)
{
    const mw_access_row *row = &rows[index];
    const char *access = mw_access_names[row->site->access], *issue = verdict(row);
    const size_t room = room_for_name(row->site);
    const mw_short_text spelling = mw_access_spelling(rows, count, index, room);
    char sectors[32], level[32];
    snprintf(sectors, sizeof sectors, "%.1f (%.1f)", row->sectors, row->ideal_sectors);
    if (is_cuda && row->site->space == MW_LOCAL) /* all of it, and there is no room to say so */
        strcpy(level, "shared");
    else
        snprintf(level, sizeof level, "%s %.0f%%", mw_level_name(row->level), 100 * row->level_share);
    fprintf(out, "       %s %-*s %11s %9s %9s  %-10s %3.0f%%%s%s\n", access, (int)room,
            is_named_by_text(row->site) ? row->site->text : spelling.text, sectors,
            mw_bytes_text(row->useful_bytes).text, mw_bytes_text(row->moved_bytes).text, level,
            100 * row->time_share, *issue ? "  " : "", issue);
}

void mw_explain_accesses(const mw_workload *workload, const mw_access_row *rows, size_t count, FILE *out)
{
    if (!count) {
        fputs("The kernel makes no memory accesses.\n", out);
        return;
    }
    fprintf(out, "%-17s %26s %9s %9s  %-10s %s\n", "Accesses, by line", "sectors a request (ideal)", "used",
            "moved", "served by", "time");
    const size_t shown = count <= MOST_ROWS + 1 ? count : MOST_ROWS; /* a line about one more saves nothing */
    const mw_site *last = NULL;
    double hidden_share = 0, share = 0;
    const bool names_files = mw_spans_files(workload);
    bool has_passes = false;
    for (size_t k = 0; k < count; k++) {
        share += rows[k].time_share;
        if (mw_costlier_rows(rows, count, k) >= shown) {
            hidden_share += rows[k].time_share;
            continue;
        }
        const mw_site *site = rows[k].site;
        if (names_files && site->line && !mw_is_spill(site) && (!last || strcmp(last->file, site->file) != 0))
            fprintf(out, "%s:\n", mw_file_name_of(site->file));
        if (needs_heading(last, site))
            print_source(site, out);
        last = site;
        print_access(workload->is_cuda, rows, count, k, out);
        has_passes |= !mw_counts_sectors(site);
    }
    if (count > shown)
        fprintf(out, "  %zu more take %.0f%% of the time; --format csv lists them all.\n", count - shown,
                100 * hidden_share);
    if (share < 0.75)
        fprintf(out, "  The other %.0f%% of the time goes to instructions and to starting the work.\n",
                100 * (1 - share));
    if (has_passes)
        fprintf(out, "  In %s or constant memory, the count is of passes, not of sectors.\n",
                mw_space_word(workload->is_cuda, "local"));
}

static void print_code(const mw_workload *workload, FILE *out)
{
    const mw_code code = mw_code_of(workload);
    const mw_sentence each = mw_reword(mw_dialect_of(workload), "a work-item");
    fputs(workload->has_vendor_code ? "The code is the vendor's" : "The code is estimated", out);
    if (workload->item_registers)
        fprintf(out, ", with %s%u registers %s", isnan(code.registers) ? "about " : "",
                workload->item_registers, each.text);
    if (code.spill_bytes > 0)
        fprintf(out, " and %u B of spills", workload->spill_bytes);
    else if (code.spill_bytes == 0)
        fputs(" and no spills", out);
    fputs(".\n", out);
    if (!*code.why_estimated)
        return;
    char why[512];
    snprintf(why, sizeof why, "Why: %.*s.", (int)strcspn(code.why_estimated, "\r\n"), code.why_estimated);
    mw_print_wrapped(0, 2, why, out);
}

static void print_caution(const char *warning, FILE *out)
{
    mw_sentence caution;
    snprintf(caution.text, sizeof caution.text, "Caution: %s.", warning);
    mw_print_wrapped(0, 2, caution.text, out);
}

void mw_explain_footnote(const mw_workload *workload, const mw_prediction *prediction, FILE *out)
{
    print_code(workload, out);
    fprintf(out, "Occupancy %.0f%%, set by %s. ", 100 * prediction->occupancy,
            mw_reword(mw_dialect_of(workload), prediction->occupancy_limit).text);
    if (prediction->sampled_share < 1)
        fprintf(out, "Sampled: %s%% of the requests were simulated.\n",
                figure(100 * prediction->sampled_share).text);
    else
        fputs("Every request was simulated.\n", out);
    if (!isnan(prediction->inherited_share))
        fprintf(out, "What ran before it left %.0f%% of its data in the L2.\n",
                100 * prediction->inherited_share);
    if (prediction->debt_bytes > 0.05 * (prediction->dram_read_bytes + prediction->dram_write_bytes))
        fprintf(out, "DRAM's traffic includes %s that earlier launches stored, and this one evicts.\n",
                mw_bytes_text(prediction->debt_bytes).text);
    if (*prediction->warning)
        print_caution(prediction->warning, out);
}
