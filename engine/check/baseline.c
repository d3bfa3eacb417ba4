/* Each line is a run of names and values, and its first name says which run. One table serves both reading
 * and writing. */
#include "engine/check/baseline.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/files.h"
#include "base/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIGNATURE "memwall-baseline"
enum { FORMAT_VERSION = 1 };

typedef struct {
    const char *name; /* NULL ends a line's fields */
    size_t offset;
    bool is_text;
} field;

/* clang-format off */
#define FIELD(type, name, member) {name, offsetof(type, member), _Generic(((type *)0)->member, double: false, default: true)}
/* clang-format on */
#define POINT(member) FIELD(mw_snapshot, #member, member)
#define ACCESS(member) FIELD(mw_kept_access, #member, member)

static const field name_line[] = {FIELD(mw_snapshot, "case", case_name), POINT(params), POINT(profile), {0}};

static const field point_lines[][6] = {
    {POINT(model), POINT(hardware), POINT(simulation), POINT(code), POINT(tools)},
    {POINT(groups), POINT(group_items), POINT(arguments), POINT(data)},
    {POINT(registers), POINT(spill_bytes), POINT(local_bytes), POINT(resident_warps), POINT(occupancy_limit)},
    {POINT(seconds), POINT(limiter), POINT(useful_bytes), POINT(dram_bytes), POINT(instructions)},
};

static const field access_lines[][7] = {
    {FIELD(mw_kept_access, "access", kind), ACCESS(space), ACCESS(buffer),
     FIELD(mw_kept_access, "source", code)},
    {ACCESS(requests), ACCESS(per_request), ACCESS(moved_bytes), ACCESS(wasted_bytes), ACCESS(served_by),
     ACCESS(time_share)},
};

static void write_line(int indent, const field *fields, const void *record, FILE *out)
{
    for (const field *f = fields; f->name; f++) {
        const void *value = (const char *)record + f->offset;
        fprintf(out, "%*s%s ", f == fields ? indent : 1, "", f->name);
        const char *text = f->is_text ? *(const char *const *)value : NULL;
        if (!text)
            fputs(mw_number_text(*(const double *)value).text, out);
        else if (*text && !strpbrk(text, " \"#"))
            fputs(text, out);
        else
            csv_fwrite(out, text, strlen(text));
    }
    fputc('\n', out);
}

static void write_point(const mw_snapshot *point, FILE *out)
{
    write_line(0, name_line, point, out);
    if (!point->has_run)
        fputs("  fails\n", out);
    for (size_t k = 0; point->has_run && k < MW_COUNT(point_lines); k++)
        write_line(2, point_lines[k], point, out);
    for (size_t k = 0; point->has_run && k < point->access_count; k++) {
        write_line(2, access_lines[0], &point->accesses[k], out);
        write_line(4, access_lines[1], &point->accesses[k], out);
    }
    fputc('\n', out);
}

char *mw_baseline_text(const mw_baseline *baseline, mw_error *error)
{
    mw_document document;
    if (!mw_document_open(&document, error))
        return NULL;
    fprintf(document.out, SIGNATURE " %d\n# Predictions, written by 'memwall check --update'.\n\n",
            FORMAT_VERSION);
    for (size_t k = 0; k < baseline->count; k++)
        write_point(&baseline->points[k], document.out);
    fputs("end\n", document.out);
    return mw_document_finish(&document, true, error);
}

static bool is_line(const mw_record *record, const char *first_word)
{
    return strcmp(mw_record_field(record, 0), first_word) == 0;
}

static bool next_line(mw_record *record, mw_error *error)
{
    return mw_record_next(record, error) &&
           (record->filled || mw_fail(error, "the baseline is cut short: its last line should be 'end'"));
}

static bool read_number(const char *name, const char *text, double *value, mw_error *error)
{
    char *end;
    *value = mw_strtod(text, &end);
    return (end != text && !*end && *value >= 0 && *value < 1e30) ||
           mw_fail(error, "%s should be a number, 0 or more, and not '%.60s'", name, text);
}

/* Reads the current line into `into`, which is the point or a part of it, and moves on. */
static bool read_line(mw_record *record, const field *fields, mw_snapshot *point, void *into, mw_error *error)
{
    size_t at = 0;
    for (const field *f = fields; f->name; f++, at += 2) {
        void *value = (char *)into + f->offset;
        if (at < record->count && strcmp(mw_record_field(record, at), f->name) != 0)
            return mw_fail(error, "expected '%s', not '%.60s'", f->name, mw_record_field(record, at));
        if (at + 1 >= record->count)
            return mw_fail(error, "the line ends before the value of '%s'", f->name);
        const char *text = mw_record_field(record, at + 1);
        if (!(f->is_text ? mw_snapshot_keep(point, text, value, error)
                         : read_number(f->name, text, value, error)))
            return false;
    }
    if (at < record->count)
        return mw_fail(error, "unexpected '%.60s' at the end of the line", mw_record_field(record, at));
    return next_line(record, error);
}

static bool read_point(mw_record *record, mw_snapshot *point, mw_error *error)
{
    point->failure = "";
    if (!read_line(record, name_line, point, point, error))
        return false;
    if (is_line(record, "fails"))
        return next_line(record, error);
    point->has_run = true;
    for (size_t k = 0; k < MW_COUNT(point_lines); k++)
        if (!read_line(record, point_lines[k], point, point, error))
            return false;
    while (is_line(record, access_lines[0][0].name)) {
        if (!mw_grow(point->accesses, point->access_capacity, point->access_count, error))
            return false;
        mw_kept_access *access = &point->accesses[point->access_count++];
        for (size_t k = 0; k < MW_COUNT(access_lines); k++)
            if (!read_line(record, access_lines[k], point, access, error))
                return false;
    }
    return true;
}

static bool read_version(mw_record *record, mw_error *error)
{
    mw_error unreadable;
    double version;
    if (!mw_record_next(record, &unreadable) || !is_line(record, SIGNATURE))
        return mw_fail(error, "this is not a baseline, which starts with '" SIGNATURE " %d'", FORMAT_VERSION);
    if (!read_number("the format", mw_record_field(record, 1), &version, error))
        return false;
    return version == FORMAT_VERSION ||
           mw_fail(error, "the baseline is in format %g, and this memwall reads format %d%s", version,
                   FORMAT_VERSION, version > FORMAT_VERSION ? "; use a newer memwall" : "");
}

static bool read_points(mw_record *record, mw_baseline *baseline, mw_error *error)
{
    if (!read_version(record, error) || !next_line(record, error))
        return false;
    while (!is_line(record, "end"))
        if (!mw_grow(baseline->points, baseline->capacity, baseline->count, error) ||
            !read_point(record, &baseline->points[baseline->count++], error))
            return false;
    return mw_record_next(record, error) &&
           (!record->filled || mw_fail(error, "text follows the line 'end'"));
}

/* The first line that git marked, or 0. */
static long line_of_conflict(const char *text)
{
    for (long line = 1; *text; line++) {
        if (mw_starts_with(text, "<<<<<<<") || mw_starts_with(text, "=======") ||
            mw_starts_with(text, ">>>>>>>"))
            return line;
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return 0;
}

bool mw_baseline_parse(const char *text, const char *path, mw_baseline *baseline, mw_error *error)
{
    *baseline = (mw_baseline){0};
    if (!text[strspn(text, " \t\n")])
        return true;
    const long conflict = strstr(text, SIGNATURE) ? line_of_conflict(text) : 0;
    if (conflict)
        return mw_fail_at(
            error, path, conflict,
            "a merge conflict is left in the baseline; keep either side, then run with --update");
    mw_record record = {0};
    mw_record_rewind(&record, text, 1, ' ');
    const bool ok = (read_points(&record, baseline, error) || mw_blame(error, path, record.line)) &&
                    (mw_baseline_settle(baseline, error) || mw_blame(error, path, 0));
    mw_record_free(&record);
    return ok;
}

bool mw_baseline_read(const char *path, bool for_update, mw_baseline *baseline, mw_error *error)
{
    *baseline = (mw_baseline){0};
    struct stat status;
    const bool is_there = stat(path, &status) == 0;
    if (!is_there && errno == ENOENT)
        return for_update || mw_fail_at(error, path, 0,
                                        "there is no such baseline; to make it, run the same command with "
                                        "--update on a commit that you trust");
    if (for_update && is_there && !S_ISREG(status.st_mode))
        return mw_fail_at(error, path, 0, "--update needs a plain file");
    char *text = mw_read_text(path, error);
    const bool ok = text && mw_baseline_parse(text, path, baseline, error);
    free(text);
    return ok;
}

void mw_baseline_release(mw_baseline *baseline)
{
    for (size_t k = 0; k < baseline->count; k++)
        mw_snapshot_release(&baseline->points[k]);
    free(baseline->points);
    *baseline = (mw_baseline){0};
}

static bool check_repeat(mw_snapshot *a, mw_snapshot *b, mw_error *error)
{
    char *first = mw_baseline_text(&(mw_baseline){a, 1, 1}, error),
         *second = mw_baseline_text(&(mw_baseline){b, 1, 1}, error);
    const bool ok = first && second &&
                    (strcmp(first, second) == 0 ||
                     mw_fail(error, "two different points are both '%s%s%s on %s'; rename or remove one",
                             a->case_name, *a->params ? " " : "", a->params, a->profile));
    free(first);
    free(second);
    return ok;
}

static void sort(mw_baseline *baseline)
{
    if (baseline->count)
        qsort(baseline->points, baseline->count, sizeof *baseline->points, mw_snapshot_order);
}

bool mw_baseline_settle(mw_baseline *baseline, mw_error *error)
{
    sort(baseline);
    mw_snapshot *points = baseline->points;
    size_t kept = 0;
    bool ok = true;
    for (size_t k = 0; k < baseline->count; k++) {
        if (kept && mw_snapshot_order(&points[kept - 1], &points[k]) == 0) {
            ok = ok && check_repeat(&points[kept - 1], &points[k], error);
            mw_snapshot_release(&points[k]);
        } else {
            points[kept++] = points[k];
        }
    }
    baseline->count = kept;
    return ok;
}

const mw_snapshot *mw_baseline_find(const mw_baseline *baseline, const mw_snapshot *like)
{
    return baseline->count ? bsearch(like, baseline->points, baseline->count, sizeof *like, mw_snapshot_order)
                           : NULL;
}

static bool save_merged(const char *path, const mw_baseline *stored, const mw_baseline *fresh,
                        mw_error *error)
{
    /* Its points are borrowed. */
    mw_baseline merged = {.points = mw_alloc(stored->count + fresh->count, sizeof(mw_snapshot), error)};
    if (!merged.points)
        return false;
    for (size_t k = 0; k < fresh->count; k++) {
        const mw_snapshot *now = &fresh->points[k], *before = mw_baseline_find(stored, now);
        merged.points[merged.count++] = before && !now->has_run ? *before : *now;
    }
    for (size_t k = 0; k < stored->count; k++)
        if (!mw_baseline_find(fresh, &stored->points[k]))
            merged.points[merged.count++] = stored->points[k];
    sort(&merged);
    char *text = mw_baseline_text(&merged, error);
    const bool ok = text && mw_write_file(path, text, strlen(text), error);
    free(text);
    free(merged.points);
    return ok;
}

bool mw_baseline_update(const char *path, const mw_baseline *fresh, bool prunes, mw_error *error)
{
    char *folder = mw_format(error, "%.*s.", (int)(mw_file_name_of(path) - path), path);
    bool ok = folder && mw_make_directory(folder, error);
    /* The file is replaced, so the lock is on its folder. A file system without locks goes without. */
    const int lock = ok ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock >= 0)
        flock(lock, LOCK_EX);
    mw_baseline stored = {0};
    ok = ok && mw_baseline_read(path, true, &stored, error) &&
         save_merged(path, prunes ? &(mw_baseline){0} : &stored, fresh, error);
    mw_baseline_release(&stored);
    if (lock >= 0)
        close(lock);
    free(folder);
    return ok;
}
