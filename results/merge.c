#include "results/merge.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/json.h"
#include "results/journal.h"
#include "results/manifest.h"
#include "results/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *directory; /* NULL: this shard is missing */
    json_t *manifest;
    mw_table *table; /* the file being joined, if the shard has it */
} shard;

typedef struct {
    const mw_merge_request *request;
    shard *shards; /* by their number, less one */
    size_t count;
    const shard *example;
    const char *first_empty_folder;
} merger;

static bool take_shard(merger *m, const char *directory, json_t *manifest, mw_error *error)
{
    mw_error difference;
    if (m->example && !mw_manifest_check_same(m->example->manifest, manifest, &difference))
        return mw_fail(error, "%s and %s are results from different inputs: %s", m->example->directory,
                       directory, difference.message);
    if (!m->shards) {
        m->shards = mw_alloc((size_t)mw_json_number(manifest, "shard_count"), sizeof *m->shards, error);
        if (!m->shards)
            return false;
        m->count = (size_t)mw_json_number(manifest, "shard_count");
    }
    const size_t number = (size_t)mw_json_number(manifest, "shard");
    shard *slot = &m->shards[number - 1];
    if (slot->directory)
        return mw_is_same_file(slot->directory, directory) ||
               mw_fail(error, "%s and %s are both shard %zu of %zu", slot->directory, directory, number,
                       m->count);
    *slot = (shard){directory, json_incref(manifest), NULL};
    m->example = m->example && m->example < slot ? m->example : slot;
    return true;
}

static bool read_manifests(merger *m, mw_error *error)
{
    const mw_merge_request *request = m->request;
    bool ok = true;
    for (size_t k = 0; ok && k < request->shard_count; k++) {
        const char *directory = request->shards[k];
        if (mw_is_same_file(directory, request->directory))
            return mw_fail_usage(error, "%s is one of the shards; merge into another folder", directory);
        json_t *manifest;
        ok = mw_manifest_read(directory, &manifest, error) &&
             (!manifest || take_shard(m, directory, manifest, error));
        if (ok && !manifest && !m->first_empty_folder)
            m->first_empty_folder = directory;
        json_decref(manifest);
    }
    return ok && (m->example ||
                  mw_fail(error, "%s has no " MW_MANIFEST_FILE ": no shard has started", request->shards[0]));
}

typedef enum { FINISHED, MISSING, UNFINISHED } shard_state;

static shard_state state_of(const shard *s)
{
    return !s->directory                                            ? MISSING
           : json_is_true(json_object_get(s->manifest, "complete")) ? FINISHED
                                                                    : UNFINISHED;
}

/* Appends "missing shards: 2, 5-9 of 16". */
static void list_shards(const merger *m, shard_state state, const char *adjective, mw_error *gaps)
{
    char numbers[1024] = "";
    for (size_t first = 0, end; first < m->count; first = end + 1) {
        for (end = first; end < m->count && state_of(&m->shards[end]) == state;)
            end++;
        const size_t length = strlen(numbers);
        if (end == first + 1)
            snprintf(numbers + length, sizeof numbers - length, "%s%zu", length ? ", " : "", end);
        else if (end > first)
            snprintf(numbers + length, sizeof numbers - length, "%s%zu-%zu", length ? ", " : "", first + 1,
                     end);
    }
    const mw_error before = *gaps;
    if (*numbers)
        mw_error_set(gaps, false, "%s%s%s shard%s %s of %zu", before.message, *before.message ? "; " : "",
                     adjective, strpbrk(numbers, ",-") ? "s" : "", numbers, m->count);
}

static bool check_gaps(const merger *m, mw_error *gaps, mw_error *error)
{
    *gaps = (mw_error){0};
    list_shards(m, MISSING, "missing", gaps);
    list_shards(m, UNFINISHED, "unfinished", gaps);
    if (*gaps->message)
        return m->request->allow_gaps ||
               mw_fail(error, "%s. Run again what is lacking, or merge the rest with --partial",
                       gaps->message);
    return !m->first_empty_folder ||
           mw_fail(error, "%s has no " MW_MANIFEST_FILE ", so it is no shard", m->first_empty_folder);
}

typedef struct {
    double point;
    const shard *from;
    size_t row;
} located_row;

static int by_point(const void *first, const void *second)
{
    const located_row *a = first, *b = second;
    if (a->point != b->point)
        return a->point < b->point ? -1 : 1;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : (a->row > b->row) - (a->row < b->row);
}

static bool read_tables(merger *m, const char *name, size_t *row_count, mw_error *error)
{
    bool ok = true;
    for (shard *s = m->shards; ok && s < m->shards + m->count; s++) {
        mw_table_free(s->table);
        s->table = NULL;
        if (!s->directory)
            continue;
        char *path = mw_format(error, "%s/%s", s->directory, name);
        const bool is_needed = state_of(s) == FINISHED && strcmp(name, MW_RESULTS_FILE) == 0;
        /* An unfinished shard's other files would be those of an earlier run. */
        const bool is_current = state_of(s) == FINISHED || strcmp(name, MW_RESULTS_FILE) == 0;
        ok = path != NULL;
        if (ok && (is_needed || (is_current && mw_path_exists(path))))
            ok = (s->table = mw_table_read_csv(path, (const char *[]){"point", "case", NULL}, error));
        *row_count += s->table ? mw_table_rows(s->table) : 0;
        free(path);
    }
    return ok;
}

/* In the order of the points. What several shards hold of one point, such as a kernel's source, is taken
 * once. */
static mw_table *join(merger *m, const char *name, mw_error *error)
{
    size_t capacity = 0, count = 0;
    located_row *rows =
        read_tables(m, name, &capacity, error) ? mw_alloc(capacity, sizeof *rows, error) : NULL;
    mw_table *joined = rows ? mw_table_new(error) : NULL;
    if (joined) {
        for (const shard *s = m->shards; s < m->shards + m->count; s++)
            for (size_t row = 0; s->table && row < mw_table_rows(s->table); row++)
                rows[count++] =
                    (located_row){fmax(mw_table_number_or_nan(s->table, row, "point"), 0), s, row};
        qsort(rows, count, sizeof *rows, by_point);
    }
    for (size_t k = 0, first = 0; k < count; k++) {
        first = rows[k].point == rows[first].point ? first : k;
        if (rows[k].from == rows[first].from)
            mw_table_copy_row(joined, rows[k].from->table, rows[k].row);
    }
    free(rows);
    return joined;
}

static json_t *merged_manifest(const merger *m)
{
    json_t *manifest = json_deep_copy(m->example->manifest), *parts = json_array();
    for (size_t k = 0; k < m->count; k++)
        if (m->shards[k].directory)
            json_array_append_new(parts,
                                  json_pack("{s:I, s:O?, s:O?}", "shard", (json_int_t)k + 1, "command",
                                            json_object_get(m->shards[k].manifest, "command"), "devices",
                                            json_object_get(m->shards[k].manifest, "devices")));
    json_object_set_new(manifest, "shard", json_integer(1));
    json_object_set_new(manifest, "shard_count", json_integer(1));
    json_object_set_new(manifest, "merged", parts);
    return manifest;
}

/* Each shard advised on its own costliest kernels, and those of the whole run are among them. Frees `all`. */
static mw_table *keep_costliest(const merger *m, mw_table *all, mw_error *error)
{
    const size_t most = (size_t)fmin(fmax(mw_json_number(m->example->manifest, "advice"), 0), MW_MAX_ADVISED);
    char *file = mw_results_file(m->request->directory, error);
    mw_results *results = file ? mw_results_open(file, NULL, error) : NULL;
    mw_table *kept = results ? mw_table_new(error) : NULL;
    for (size_t row = 0; kept && row < mw_table_rows(all); row++) {
        const double point = mw_table_number_or_nan(all, row, "point");
        for (const mw_result *at = results->all.rows; at < results->all.rows + results->all.count; at++)
            if (at->point == point && mw_is_among_costliest(results, at, most))
                mw_table_copy_row(kept, all, row);
    }
    mw_results_free(results);
    mw_table_free(all);
    free(file);
    return kept;
}

static bool write_folder(merger *m, const mw_table *results, bool is_complete, mw_error *error)
{
    const char *directory = m->request->directory;
    json_t *manifest = merged_manifest(m);
    mw_journal *journal =
        mw_manifest_check_folder(directory, error) ? mw_journal_open(directory, error) : NULL;
    bool ok = journal && mw_manifest_save(manifest, false, directory, error) &&
              mw_save_folder_table(results, directory, MW_RESULTS_FILE, error);
    for (size_t k = 0; ok && k < MW_DETAIL_FILES; k++) {
        mw_table *table = join(m, mw_detail_files[k].name, error);
        if (table && mw_detail_files[k].is_advice)
            table = keep_costliest(m, table, error);
        ok = table && mw_save_folder_table(table, directory, mw_detail_files[k].name, error);
        mw_table_free(table);
    }
    for (size_t k = 0; ok && k < m->count; k++)
        ok = !m->shards[k].directory || mw_journal_import(journal, m->shards[k].directory, error);
    ok = ok && mw_manifest_save(manifest, is_complete, directory, error);
    mw_journal_close(journal);
    json_decref(manifest);

    return ok;
}

bool mw_merge(const mw_merge_request *request, mw_error *gaps, mw_error *error)
{
    merger m = {.request = request};
    mw_table *results =
        read_manifests(&m, error) && check_gaps(&m, gaps, error) ? join(&m, MW_RESULTS_FILE, error) : NULL;
    bool ok = results != NULL;
    if (ok && !*gaps->message &&
        (double)mw_table_rows(results) != mw_json_number(m.example->manifest, "points")) {
        mw_error_set(gaps, false, "the shards' " MW_RESULTS_FILE " hold %zu of %.0f points",
                     mw_table_rows(results), mw_json_number(m.example->manifest, "points"));
        ok = request->allow_gaps || mw_fail(error, "%s", gaps->message);
    }
    ok = ok && write_folder(&m, results, !*gaps->message, error);
    mw_table_free(results);
    for (size_t k = 0; k < m.count; k++) {
        json_decref(m.shards[k].manifest);
        mw_table_free(m.shards[k].table);
    }
    free(m.shards);
    return ok;
}
