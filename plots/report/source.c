/* A kernel's source, with each memory access listed under its line. */
#include "plots/report/sections.h"

#include "base/alloc.h"
#include "base/dialect.h"
#include "plots/charts/sweep_space.h"

#include <string.h>

/* A longer file is cut down to the lines around the accesses. */
enum { LONGEST_WHOLE_FILE = 60, CONTEXT_LINES = 4, MOST_LISTED_ACCESSES = 200 };

typedef struct {
    FILE *out;
    const mw_table *accesses;
    size_t first, end; /* the point's rows */
    const char *file;  /* the kernel's; "" for a trace */
    bool is_cuda;
} listing;

static bool is_spill(const listing *l, size_t access)
{
    return strcmp(mw_table_text(l->accesses, access, "space"), "private") == 0 &&
           strcmp(mw_table_text(l->accesses, access, "name"), "spill") == 0;
}

/* A spill has only its neighbour's line. */
static double line_of(const listing *l, size_t access)
{
    const bool in_kernel = *l->file && strcmp(mw_table_text(l->accesses, access, "file"), l->file) == 0;
    const double line = mw_table_number_or_nan(l->accesses, access, "line");
    return in_kernel && line > 0 && !is_spill(l, access) ? line : 0;
}

/* Unrolled copies and pieces of an access share a row, as in `explain`. */
static bool share_a_row(const listing *l, size_t a, size_t b)
{
    static const char *const columns[] = {"name", "access", "space", "line", "file", "text", "column"};
    const size_t count = is_spill(l, a) ? 3 : MW_COUNT(columns) - l->is_cuda;
    for (size_t k = 0; k < count; k++)
        if (strcmp(mw_table_text(l->accesses, a, columns[k]), mw_table_text(l->accesses, b, columns[k])) != 0)
            return false;
    return true;
}

static bool begins_a_row(const listing *l, size_t access)
{
    for (size_t earlier = access; earlier-- > l->first;)
        if (share_a_row(l, earlier, access))
            return false;
    return true;
}

/* "global load of table" */
static mw_label access_name(const listing *l, size_t access)
{
    const char *name = mw_table_text(l->accesses, access, "name");
    return mw_label_of("%s %s%s%s", mw_space_word(l->is_cuda, mw_table_text(l->accesses, access, "space")),
                       mw_table_text(l->accesses, access, "access"), *name ? " of " : "", name);
}

static void write_access(const listing *l, size_t first)
{
    enum { REQUESTS, SECTORS, USEFUL_BYTES, DRAM_BYTES, SHARE, SUMS };
    static const char *const columns[SUMS] = {"requests", "sectors", "useful_bytes", "dram_bytes",
                                              "time_share"};
    const mw_table *accesses = l->accesses;
    double sums[SUMS] = {0};
    size_t busiest = first;
    for (size_t row = first; row < l->end; row++) {
        if (!share_a_row(l, first, row))
            continue;
        for (size_t k = 0; k < SUMS; k++)
            sums[k] += mw_table_number_or_nan(accesses, row, columns[k]);
        if (mw_table_number_or_nan(accesses, row, "useful_bytes") >
            mw_table_number_or_nan(accesses, busiest, "useful_bytes"))
            busiest = row;
    }
    const mw_label what = mw_label_of("%s, %s B a lane", access_name(l, first).text,
                                      mw_table_text(accesses, busiest, "width_bytes"));
    fputs("<tr class=\"costly\"><td></td>", l->out);
    mw_html_element(l->out, "td", "class=\"access\"", what.text);
    mw_html_number_cell(l->out, sums[REQUESTS] > 0 ? sums[SECTORS] / sums[REQUESTS] : NAN, MW_UNIT_PLAIN);
    mw_html_number_cell(l->out, sums[USEFUL_BYTES], MW_UNIT_BYTES);
    mw_html_number_cell(l->out, sums[DRAM_BYTES], MW_UNIT_BYTES);
    mw_html_text_cell(l->out, mw_space_word(l->is_cuda, mw_table_text(accesses, busiest, "served_by")));
    mw_html_bar_cell(l->out, sums[SHARE]);
    fputs("</tr>\n", l->out);
}

static void write_code(const listing *l, const char *line, const char *text, bool is_costly)
{
    fputs(is_costly ? "<tr class=\"costly\">" : "<tr>", l->out);
    mw_html_element(l->out, "td", "class=\"line\"", line);
    mw_html_element(l->out, "td", "class=\"code\" colspan=\"6\"", text);
    fputs("</tr>\n", l->out);
}

static double distance_to_access(const listing *l, double line)
{
    double distance = INFINITY;
    for (size_t access = l->first; access < l->end; access++)
        if (line_of(l, access) > 0)
            distance = fmin(distance, fabs(line_of(l, access) - line));
    return distance;
}

static void write_lines(const listing *l, const mw_table *sources, size_t first, size_t end)
{
    bool is_skipping = false;
    for (size_t row = first; row < end; row++) {
        const double line = mw_table_number_or_nan(sources, row, "line"),
                     distance = distance_to_access(l, line);
        const bool is_shown =
            end - first <= LONGEST_WHOLE_FILE || distance <= CONTEXT_LINES || l->first == l->end;
        if (is_shown)
            write_code(l, mw_table_text(sources, row, "line"), mw_table_text(sources, row, "text"),
                       distance == 0);
        else if (!is_skipping)
            write_code(l, "", "...", false);
        is_skipping = !is_shown;
        for (size_t access = l->first; distance == 0 && access < l->end; access++)
            if (line_of(l, access) == line && begins_a_row(l, access))
                write_access(l, access);
    }
}

/* Accesses in a header, in a trace, or on a line that the compiler lost. */
static void write_others(const listing *l)
{
    size_t listed = 0;
    for (size_t access = l->first; access < l->end; access++) {
        if (line_of(l, access) > 0 || !begins_a_row(l, access))
            continue;
        if (listed++ == MOST_LISTED_ACCESSES) {
            write_code(l, "", "... the rest are in " MW_ACCESSES_FILE, false);
            return;
        }
        const char *file = mw_table_text(l->accesses, access, "file"),
                   *text = mw_table_text(l->accesses, access, "text");
        const mw_label where =
            mw_label_of("%s:%s: %s", file, mw_table_text(l->accesses, access, "line"), text);
        write_code(l, "",
                   is_spill(l, access) ? "(what did not fit in registers)"
                   : *file             ? where.text
                                       : text,
                   true);
        write_access(l, access);
    }
}

static void write_code_note(FILE *out, const mw_result *point)
{
    if (!*point->code)
        return;
    const bool is_vendors = strcmp(point->code, "vendor") == 0;
    char registers[64] = "", spills[64] = "", note[1024];
    if (*point->registers)
        mw_phrase(registers, sizeof registers, point->is_cuda, ", with %s registers a work-item",
                  point->registers);
    if (*point->spill_bytes)
        snprintf(spills, sizeof spills, " and %.20s B of spills", point->spill_bytes);
    snprintf(note, sizeof note, "The code is %s%s%s%s%s.", is_vendors ? "the vendor's" : "estimated",
             registers, spills, *point->why_estimated ? ": " : "", point->why_estimated);
    mw_html_element(out, "p", "class=\"note\"", note);
}

void mw_html_annotated_source(FILE *out, const mw_results *results, const mw_result *point)
{
    const mw_table *sources = results->sources;
    const mw_rows own = mw_result_details(point, results->accesses);
    listing l = {out, results->accesses, own.first, own.end, .is_cuda = point->is_cuda};
    size_t first = 0, end;
    while (first < mw_table_rows(sources) &&
           strcmp(mw_table_text(sources, first, "case"), point->case_name) != 0)
        first++;
    for (end = first;
         end < mw_table_rows(sources) && strcmp(mw_table_text(sources, end, "case"), point->case_name) == 0;)
        end++;
    if (first == end && l.first == l.end)
        return;

    l.file = first < end ? mw_table_text(sources, first, "file") : "";
    const mw_label heading =
        mw_label_of("Predicted cost on %s%s%s", mw_profile_mark(&results->cards, point->profile).text,
                    *point->params ? " at " : "", mw_params_for_readers(point->params).text);
    mw_html_element(out, "h3", "", l.first < l.end ? heading.text : "Source");
    write_code_note(out, point);
    const char *const headings[] = {
        "", l.file, ">sectors a request", ">bytes used", ">DRAM bytes", "served by", ">share of time", NULL};
    mw_html_begin_table(out, "source", l.first < l.end ? headings : (const char *[]){"", l.file, NULL});
    write_lines(&l, sources, first, end);
    write_others(&l);
    mw_html_end_table(out);
}

void mw_html_costliest_access(FILE *out, const mw_results *results, const mw_result *point)
{
    const double least_share = 0.2; /* below it, no one access is the cause */
    const mw_rows own = mw_result_details(point, results->accesses);
    const listing l = {out, results->accesses, own.first, own.end, .is_cuda = point->is_cuda};
    size_t costliest = 0;
    double most = 0;
    for (size_t first = l.first; first < l.end; first++) {
        double share = 0;
        for (size_t row = begins_a_row(&l, first) ? first : l.end; row < l.end; row++)
            share += share_a_row(&l, first, row) ? mw_table_number_or_nan(l.accesses, row, "time_share") : 0;
        costliest = share > most ? first : costliest;
        most = fmax(most, share);
    }
    if (most < least_share)
        return;
    const bool has_line =
        !is_spill(&l, costliest) && mw_table_number_or_nan(l.accesses, costliest, "line") > 0;
    const mw_label place = mw_label_of(", at %s:%s", mw_table_text(l.accesses, costliest, "file"),
                                       mw_table_text(l.accesses, costliest, "line"));
    mw_html_element(out, "p", "",
                    mw_label_of("%.0f%% of the time goes to the %s%s.", 100 * fmin(most, 1),
                                access_name(&l, costliest).text, has_line ? place.text : "")
                        .text);
    if (!is_spill(&l, costliest) && *mw_table_text(l.accesses, costliest, "text"))
        mw_html_element(out, "pre", "", mw_table_text(l.accesses, costliest, "text"));
}
