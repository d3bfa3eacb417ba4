/* A CSV with a row for each access of each work-item, in any order of work-items.
 *
 * The rows are first sorted by way of a temporary trace, in which a "group" is a warp and a "warp" is one of
 * its lanes. Each warp's lanes are then merged into requests. Neither step holds the file in memory. */
#include "trace/file/import/csv_rows.h"

#include "base/alloc.h"
#include "trace/file/import/import.h"
#include "trace/file/store/reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    USUAL_LANES = 32,
    USUAL_GROUP_ITEMS = 256,
    USUAL_BYTES = 4,
    MOST_GROUP_ITEMS = 1024,
    MOST_GROUP_WARPS = 128,
    BARRIER = MW_ATOMIC + 1 /* among the words for an access */
};

/* In the sorted rows, the count of instructions holds the request's number. */
#define REQUEST_NUMBER(event) ((event)->work[MW_PIPE_ISSUE])

typedef struct {
    mw_csv csv;
    unsigned lanes, group_items; /* while reading, the second is the most that a group may have */
    unsigned items_seen;         /* in the largest group */
    uint64_t rows;
    mw_kernel_writer *sorted;
} reader;

static bool choose_word(const char *text, const char *what, const char *const *lists, size_t count,
                        unsigned *choice, mw_error *error)
{
    char word[16] = " ";
    size_t length = 1;
    for (; text[length - 1] && length + 2 < sizeof word; length++)
        word[length] = (char)tolower((unsigned char)text[length - 1]);
    word[length] = ' ';
    for (*choice = 0; *choice < count; ++*choice)
        if (!strchr(text, ' ') && strstr(lists[*choice], word))
            return true;
    return mw_fail(error, "expected %s, not '%.40s'", what, text);
}

static bool read_kind(const mw_csv *csv, unsigned *access, unsigned *space, mw_error *error)
{
    static const char *const accesses[] = {" load read ld r l ", " store write st w s ", " atomic rmw a ",
                                           " barrier "};
    static const char *const spaces[] = {" global  ", " constant ", " local shared ", " private "};
    *access = MW_LOAD;
    return (!mw_csv_has(csv, MW_CSV_ACCESS) ||
            choose_word(mw_csv_text(csv, MW_CSV_ACCESS), "load, store, atomic or barrier", accesses,
                        MW_COUNT(accesses), access, error)) &&
           choose_word(mw_csv_text(csv, MW_CSV_SPACE), "global, constant, local or private", spaces,
                       MW_COUNT(spaces), space, error);
}

static bool read_access(reader *r, unsigned access, unsigned space, mw_event *event, mw_error *error)
{
    uint64_t bytes = USUAL_BYTES;
    if (!mw_csv_number(&r->csv, MW_CSV_ADDRESS, MW_ADDRESS_LIMIT - 1, &event->address[0], error) ||
        !mw_csv_number(&r->csv, MW_CSV_BYTES, 128, &bytes, error))
        return false;
    if (!bytes)
        return mw_fail(error, "an access has 1 to 128 bytes, not 0");
    const char *name = mw_csv_text(&r->csv, MW_CSV_SITE);
    const uint64_t key = XXH3_64bits_withSeed(name, strlen(name), bytes << 4 | access << 2 | space);
    if (mw_kernel_find_site(r->sorted, key, &event->site))
        return true;
    char text[200];
    snprintf(text, sizeof text, "%s", name);
    const mw_site site = {(mw_access)access, (mw_space)space, (unsigned)bytes, access != MW_STORE,
                          .text = text};
    return mw_kernel_add_site(r->sorted, key, &site, &event->site, error);
}

/* Without a group column, items and warps are numbered through the whole launch. */
static bool read_place(reader *r, uint64_t *group, uint64_t *item, mw_error *error)
{
    const mw_csv *csv = &r->csv;
    uint64_t warp = 0, lane = 0;
    *item = r->rows;
    if (!mw_csv_number(csv, MW_CSV_GROUP, MW_ADDRESS_LIMIT, group, error) ||
        !mw_csv_number(csv, MW_CSV_ITEM, MW_ADDRESS_LIMIT, item, error) ||
        !mw_csv_number(csv, MW_CSV_WARP, UINT32_MAX, &warp, error) ||
        !mw_csv_number(csv, MW_CSV_LANE, UINT32_MAX, &lane, error))
        return false;
    if (lane >= r->lanes)
        return mw_fail(error,
                       "a warp of %u has no lane %" PRIu64 "; put '# warp_lanes = 64' above the header",
                       r->lanes, lane);
    if (!mw_csv_has(csv, MW_CSV_ITEM) && mw_csv_has(csv, MW_CSV_LANE))
        *item = warp * r->lanes + lane;
    if (!mw_csv_has(csv, MW_CSV_GROUP)) {
        *group = *item / r->group_items;
        *item %= r->group_items;
    }
    if (*item >= r->group_items)
        return mw_fail(error,
                       "a group of at most %u has no work-item %" PRIu64
                       "; with a group column, items and warps count from 0 in each group",
                       r->group_items, *item);
    r->items_seen = *item < r->items_seen ? r->items_seen : (unsigned)*item + 1;
    return true;
}

static bool read_row(reader *r, mw_error *error)
{
    uint64_t group = 0, item, request = 0, depth = 0;
    unsigned access, space;
    mw_event event;
    if (!read_place(r, &group, &item, error) || !read_kind(&r->csv, &access, &space, error) ||
        !mw_csv_number(&r->csv, MW_CSV_REQUEST, UINT32_MAX, &request, error) ||
        !mw_csv_number(&r->csv, MW_CSV_DEPTH, INT32_MAX, &depth, error) ||
        (access != BARRIER && !read_access(r, access, space, &event, error)))
        return false;
    event.kind = access == BARRIER ? MW_BARRIER : MW_REQUEST;
    event.depth = (uint32_t)depth;
    event.mask = 1;
    event.is_affine = false;
    memset(event.work, 0, sizeof event.work);
    REQUEST_NUMBER(&event) = (uint32_t)request;
    r->rows++;
    return mw_kernel_add_event(r->sorted, group * MOST_GROUP_WARPS + item / r->lanes,
                               (unsigned)(item % r->lanes), &event, error);
}

static bool choose_shape(reader *r, mw_error *error)
{
    const mw_csv *csv = &r->csv;
    const uint64_t lanes = csv->warp_lanes ? csv->warp_lanes : USUAL_LANES;
    if (lanes < 8 || lanes > MW_MAX_LANES || (lanes & (lanes - 1)))
        return mw_fail(error, "warp_lanes is 8, 16, 32 or 64, not %" PRIu64, lanes);
    if (csv->group_items > MOST_GROUP_ITEMS)
        return mw_fail(error, "group_items is at most %d", MOST_GROUP_ITEMS);
    if ((mw_csv_has(csv, MW_CSV_GROUP) || mw_csv_has(csv, MW_CSV_WARP)) && !mw_csv_has(csv, MW_CSV_ITEM) &&
        !mw_csv_has(csv, MW_CSV_LANE))
        return mw_fail(error, "a group or warp column needs an item or lane column beside it");
    r->lanes = (unsigned)lanes;
    r->group_items = mw_csv_has(csv, MW_CSV_GROUP) ? MOST_GROUP_ITEMS : USUAL_GROUP_ITEMS;
    if (csv->group_items)
        r->group_items = (unsigned)csv->group_items;
    return true;
}

static bool read_rows(reader *r, mw_error *error)
{
    while (mw_csv_next_row(&r->csv, error)) {
        if (!r->csv.row.count)
            return r->rows ||
                   mw_fail_at(error, r->csv.lines->path, r->csv.lines->number, "no row follows the header");
        if (!read_row(r, error))
            return mw_lines_blame(r->csv.lines, error);
    }
    return false;
}

static mw_trace *sort_rows(reader *r, mw_error *error)
{
    FILE *file = mw_trace_scratch_file(error);
    if (!file)
        return NULL;
    mw_trace_writer *writer = mw_trace_writer_new(file, "a temporary file", error);
    r->sorted = writer ? mw_kernel_writer_new(writer, error) : NULL;
    const mw_workload lanes_as_warps = {.warp_lanes = 8, .group_items = 8 * r->lanes};
    const bool ok = r->sorted && read_rows(r, error) &&
                    mw_kernel_finish(r->sorted, &(mw_trace_kernel){0}, &lanes_as_warps, 0, error) &&
                    mw_trace_writer_finish(writer, error);
    mw_kernel_writer_free(r->sorted);
    mw_trace_writer_free(writer);
    if (ok)
        return mw_trace_from_file(file, r->csv.lines->path, error);
    fclose(file);
    return NULL;
}

/* One warp's lanes, each at its next row. */
typedef struct {
    mw_workload *sorted;
    mw_group *rows;
    bool is_numbered;
    mw_event heads[MW_MAX_LANES];
    uint64_t taken[MW_MAX_LANES];
} merger;

/* The lane that is furthest behind. One at a barrier goes last. */
static const mw_event *leader_of(const merger *m)
{
    const mw_event *leader = NULL;
    uint64_t earliest = UINT64_MAX;
    for (unsigned lane = 0; lane < m->sorted->group_warps; lane++) {
        const mw_event *head = &m->heads[lane];
        uint64_t time = head->kind == MW_BARRIER ? UINT64_MAX - 1 : m->taken[lane];
        time = m->is_numbered ? REQUEST_NUMBER(head) : time;
        if (head->kind != MW_WARP_END && time < earliest) {
            leader = head;
            earliest = time;
        }
    }
    return leader;
}

/* Takes the row of every lane that is at the same instruction as the leader. */
static bool gather_lanes(merger *m, const mw_event *leader, mw_event *event, mw_error *error)
{
    const uint32_t number = REQUEST_NUMBER(leader);
    *event = (mw_event){.kind = leader->kind, .work[MW_PIPE_ISSUE] = 1};
    event->site = leader->kind == MW_REQUEST ? leader->site : 0;
    for (unsigned lane = 0; lane < m->sorted->group_warps; lane++) {
        mw_event *head = &m->heads[lane];
        if (head->kind != event->kind || REQUEST_NUMBER(head) != number ||
            (head->kind == MW_REQUEST && head->site != event->site))
            continue;
        event->mask |= UINT64_C(1) << lane;
        event->address[lane] = head->address[0];
        event->depth = head->depth > event->depth ? head->depth : event->depth;
        m->taken[lane]++;
        if (!m->sorted->ops->next(m->rows, lane, head, error))
            return false;
    }
    mw_request_find_stride(event);
    return true;
}

static bool merge_warp(merger *m, uint64_t index, mw_kernel_writer *kernel, mw_error *error)
{
    m->rows = m->sorted->ops->open_group(m->sorted, index, error);
    if (!m->rows)
        return false;
    const uint64_t number = mw_trace_group_number(m->rows);
    bool ok = true;
    for (unsigned lane = 0; ok && lane < m->sorted->group_warps; lane++) {
        m->taken[lane] = 0;
        ok = m->sorted->ops->next(m->rows, lane, &m->heads[lane], error);
    }
    mw_event event;
    for (const mw_event *leader; ok && (leader = leader_of(m));)
        ok = gather_lanes(m, leader, &event, error) &&
             mw_kernel_add_event(kernel, number / MOST_GROUP_WARPS, number % MOST_GROUP_WARPS, &event, error);
    m->sorted->ops->close_group(m->rows);
    return ok;
}

static bool merge_warps(const reader *r, mw_workload *sorted, mw_trace_writer *writer, mw_error *error)
{
    merger *m = mw_alloc(1, sizeof *m, error);
    mw_kernel_writer *kernel = m ? mw_kernel_writer_new(writer, error) : NULL;
    bool ok = kernel;
    if (ok) {
        m->sorted = sorted;
        m->is_numbered = mw_csv_has(&r->csv, MW_CSV_REQUEST);
    }
    for (uint32_t k = 0, index; ok && k < sorted->site_count; k++)
        ok = mw_kernel_add_site(kernel, k, &sorted->sites[k], &index, error);
    for (uint64_t k = 0; ok && k < sorted->group_count; k++)
        ok = merge_warp(m, k, kernel, error);
    const mw_workload shape = {.warp_lanes = r->lanes,
                               .group_items = r->csv.group_items ? r->group_items : r->items_seen,
                               .why_estimated = "a CSV holds the accesses, but no other instructions"};
    const unsigned flags = mw_csv_has(&r->csv, MW_CSV_DEPTH) ? 0 : MW_TRACE_NO_DEPTHS;
    ok = ok && mw_kernel_finish(kernel, &(mw_trace_kernel){0}, &shape, flags, error);
    mw_kernel_writer_free(kernel);
    free(m);
    return ok;
}

bool mw_import_csv(mw_lines *lines, mw_trace_writer *writer, mw_error *error)
{
    reader r = {0};
    const bool is_open =
        mw_csv_open(&r.csv, lines, error) && (choose_shape(&r, error) || mw_lines_blame(lines, error));
    mw_trace *trace = is_open ? sort_rows(&r, error) : NULL;
    mw_record_free(&r.csv.row);
    mw_workload *sorted = trace ? mw_trace_workload(trace, 0, error) : NULL;
    const bool ok = sorted && merge_warps(&r, sorted, writer, error);
    mw_workload_close(sorted);
    mw_trace_close(trace);
    return ok;
}
