#include "explain/accesses.h"

#include "base/alloc.h"
#include "explain/code.h"
#include "explain/explain.h"
#include "model/hardware.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD_LETTERS ".abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

bool mw_share_a_line(const mw_site *a, const mw_site *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0 && strcmp(a->text, b->text) == 0;
}

bool mw_spans_files(const mw_workload *workload)
{
    const char *file = NULL;
    for (const mw_site *site = workload->sites; site < workload->sites + workload->site_count; site++) {
        if (!site->line || mw_is_spill(site))
            continue;
        if (file && strcmp(file, site->file) != 0)
            return true;
        file = site->file;
    }
    return false;
}

bool mw_counts_sectors(const mw_site *site)
{
    return site->space == MW_GLOBAL || site->space == MW_PRIVATE;
}

bool mw_is_spill(const mw_site *site)
{
    return site->space == MW_PRIVATE && strcmp(site->name, MW_SPILL_NAME) == 0;
}

/* PTX's columns are those of whole statements, and a spill has only its neighbour's line. */
static bool same_access(const mw_workload *workload, const mw_site *a, const mw_site *b)
{
    return a->access == b->access && a->space == b->space && a->buffer == b->buffer &&
           strcmp(a->name, b->name) == 0 &&
           (mw_is_spill(a) || ((workload->is_cuda || a->column == b->column) && mw_share_a_line(a, b)));
}

/* The sites of one row, which may differ in width. */
typedef struct {
    mw_site_cost cost;
    double lane_accesses;
    size_t busiest;
} tally;

/* `served` becomes a sum weighted by useful bytes. */
static void add_cost(mw_site_cost *sum, const mw_site_cost *cost)
{
    sum->requests += cost->requests;
    sum->sectors += cost->sectors;
    sum->wavefronts += cost->wavefronts;
    sum->useful_bytes += cost->useful_bytes;
    sum->time_share += cost->time_share;
    for (unsigned level = 0; level < MW_LEVEL_COUNT; level++) {
        sum->level_bytes[level] += cost->level_bytes[level];
        sum->served[level] += cost->served[level] * cost->useful_bytes;
    }
}

/* Fails if an earlier site has begun this one's row. */
static bool take_tally(const mw_workload *workload, const mw_site_cost *costs, size_t first, tally *t)
{
    *t = (tally){.busiest = first};
    for (size_t k = 0; k < workload->site_count; k++) {
        const mw_site *site = &workload->sites[k];
        if (costs[k].requests <= 0 || !same_access(workload, &workload->sites[first], site))
            continue;
        if (k < first)
            return false;
        add_cost(&t->cost, &costs[k]);
        t->lane_accesses += costs[k].useful_bytes / site->width_bytes / (site->access == MW_ATOMIC ? 2 : 1);
        /* Copies that differ only by sampling's noise count as equals. */
        t->busiest = costs[k].useful_bytes > 1.1 * costs[t->busiest].useful_bytes ? k : t->busiest;
    }
    return true;
}

static mw_access_row row_of(const mw_site *sites, size_t first, const tally *t, const mw_hardware *hardware)
{
    const mw_site *site = &sites[t->busiest];
    const mw_site_cost *sum = &t->cost;
    const bool has_sectors = mw_counts_sectors(site);
    const double unit_bytes =
        has_sectors ? hardware->coalescer.sector_bytes : hardware->local.banks * hardware->local.bank_bytes;
    const double request_bytes = sum->useful_bytes / sum->requests / (site->access == MW_ATOMIC ? 2 : 1);
    mw_access_row row = {.site = site,
                         .first = &sites[first],
                         .requests = sum->requests,
                         .useful_bytes = sum->useful_bytes,
                         .time_share = sum->time_share,
                         .lanes = t->lane_accesses / sum->requests,
                         .sectors = (has_sectors ? sum->sectors : sum->wavefronts) / sum->requests};
    row.ideal_sectors = fmin(fmax(request_bytes / unit_bytes, 1), row.sectors);
    for (mw_level level = 0; level < MW_LEVEL_COUNT; level++) {
        row.moved_bytes = fmax(row.moved_bytes, sum->level_bytes[level]);
        if (sum->served[level] > sum->served[row.level])
            row.level = level;
    }
    row.level_share = sum->served[row.level] / sum->useful_bytes;
    return row;
}

/* A store that always merges with an earlier one in the L1 goes where that one does. */
static void follow_merged_stores(mw_access_row *rows, size_t count)
{
    for (mw_access_row *row = rows; row < rows + count; row++) {
        if (row->level_share > 0 || !mw_counts_sectors(row->site))
            continue;
        const mw_access_row *leader = NULL;
        for (const mw_access_row *other = rows; other < rows + count; other++)
            if (other->level_share > 0 && other->site->access == row->site->access &&
                other->site->space == row->site->space && other->site->buffer == row->site->buffer &&
                (!leader || other->time_share > leader->time_share))
                leader = other;
        row->level = leader ? leader->level : MW_LEVEL_L1;
        row->level_share = leader ? leader->level_share : 1;
    }
}

static int by_place_in_source(const void *a, const void *b)
{
    const mw_site *first = ((const mw_access_row *)a)->first, *second = ((const mw_access_row *)b)->first;
    if (mw_is_spill(first) != mw_is_spill(second))
        return mw_is_spill(first) - mw_is_spill(second);
    if (!mw_is_spill(first) && strcmp(first->file, second->file) != 0)
        return strcmp(first->file, second->file);
    if (!mw_is_spill(first) && first->line != second->line)
        return first->line - second->line;
    return first < second ? -1 : first > second;
}

mw_access_row *mw_access_rows(const mw_workload *workload, const mw_profile *profile,
                              const mw_prediction *prediction, size_t *count, mw_error *error)
{
    mw_access_row *rows = mw_alloc(workload->site_count, sizeof *rows, error);
    *count = 0;
    for (size_t k = 0; rows && k < workload->site_count; k++) {
        tally t;
        if (prediction->sites[k].requests > 0 && take_tally(workload, prediction->sites, k, &t))
            rows[(*count)++] = row_of(workload->sites, k, &t, mw_profile_hardware(profile));
    }
    follow_merged_stores(rows, *count);
    if (rows)
        qsort(rows, *count, sizeof *rows, by_place_in_source);
    return rows;
}

/* The next "name[" in `line`, from `from` on, that is not the end of a longer name or a struct's field. */
static const char *find_subscript(const char *line, const char *from, const char *name)
{
    for (const char *at = from; (at = strstr(at, name)); at++)
        if (at[strlen(name)] == '[' &&
            (at == line || !(isalnum((unsigned char)at[-1]) || strchr("_.", at[-1]))))
            return at;
    return NULL;
}

/* The length of "name[...][...].field", or 0 if the line ends inside it. */
static size_t subscript_length(const char *start)
{
    int depth = 0;
    for (const char *at = start; *at; at++) {
        depth += (*at == '[') - (*at == ']');
        if (*at == ']' && depth == 0 && at[1] != '[')
            return (size_t)(at + 1 - start) + (at[1] == '.' ? strspn(at + 1, FIELD_LETTERS) : 0);
    }
    return 0;
}

bool mw_names_a_field(const mw_site *site)
{
    for (const char *at = site->text; *site->name && (at = find_subscript(site->text, at, site->name)); at++)
        if (subscript_length(at) && at[subscript_length(at) - 1] != ']')
            return true;
    return false;
}

/* Counts the columns at which the site's line accesses its buffer, and how many lie before its own. */
static size_t count_columns(const mw_access_row *rows, size_t count, const mw_site *site, size_t *before)
{
    size_t columns = 0;
    *before = 0;
    for (int last = 0;; columns++) {
        int next = INT_MAX;
        for (const mw_access_row *row = rows; row < rows + count; row++)
            if (row->site->column > last && row->site->column < next && mw_share_a_line(row->site, site) &&
                strcmp(row->site->name, site->name) == 0)
                next = row->site->column;
        if (next == INT_MAX)
            return columns;
        *before += next < site->column;
        last = next;
    }
}

/* A column counts the indentation that the text has lost, so accesses and subscripts are paired by their
 * order, and only where the line has as many of each. */
mw_short_text mw_access_spelling(const mw_access_row *rows, size_t count, size_t index, size_t most_columns)
{
    const mw_site *site = rows[index].site;
    size_t before, subscripts = 0;
    const size_t columns = count_columns(rows, count, site, &before);
    const char *own = NULL;
    for (const char *at = site->text; *site->name && (at = find_subscript(site->text, at, site->name)); at++)
        own = subscripts++ == before ? at : own;
    const size_t length = own && subscripts == columns ? subscript_length(own) : 0;
    const bool fits = length && length <= most_columns;
    mw_short_text spelling;
    snprintf(spelling.text, sizeof spelling.text, "%.*s", (int)(fits ? length : most_columns),
             fits ? own : site->name);
    return spelling;
}

size_t mw_costlier_rows(const mw_access_row *rows, size_t count, size_t index)
{
    size_t costlier = 0;
    for (size_t k = 0; k < count; k++)
        costlier += rows[k].time_share > rows[index].time_share ||
                    (rows[k].time_share == rows[index].time_share && k < index);
    return costlier;
}

void mw_tabulate_accesses(const mw_workload *workload, const mw_access_row *rows, size_t count,
                          const mw_prediction *prediction, const char *case_name, const char *label,
                          const char *profile_name, mw_table *table)
{
    for (const mw_access_row *row = rows; row < rows + count; row++) {
        const bool has_sectors = mw_counts_sectors(row->site);
        mw_table_add_row(table);
        mw_table_set_text(table, "case", case_name);
        mw_table_set_text(table, "params", label);
        mw_table_set_number(table, "line", mw_is_spill(row->site) ? 0 : row->site->line);
        mw_table_set_text(table, "access", mw_access_names[row->site->access]);
        mw_table_set_text(table, "space", mw_space_names[row->site->space]);
        mw_table_set_text(table, "buffer", row->site->name);
        mw_table_set_number(table, "requests", round(row->requests));
        mw_table_set_number(table, "sectors_per_request", has_sectors ? row->sectors : NAN);
        mw_table_set_number(table, "wavefronts_per_request", has_sectors ? NAN : row->sectors);
        mw_table_set_number(table, "used_bytes", round(row->useful_bytes));
        mw_table_set_number(table, "moved_bytes", round(row->moved_bytes));
        mw_table_set_text(table, "served_by", mw_level_name(row->level));
        mw_table_set_number(table, "served_share", row->level_share);
        mw_table_set_number(table, "time_share", row->time_share);
        mw_table_set_text(table, "source", mw_is_spill(row->site) ? "" : row->site->text);
        mw_table_set_text(table, "profile", profile_name);
        mw_tabulate_code(workload, table);
        mw_table_set_text(table, "file", mw_is_spill(row->site) ? "" : row->site->file);
        mw_table_set_number(table, "seconds", prediction->seconds);
        mw_tabulate_interval_and_stalls(prediction, table);
    }
}
