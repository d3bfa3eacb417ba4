#include "engine/check/report.h"

#include "base/alloc.h"
#include "base/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add_comparison(mw_check *check, const mw_snapshot *before, const mw_snapshot *now,
                           double tolerance, mw_error *error)
{
    mw_comparison *c = &check->items[check->count++];
    const bool ok = mw_compare_snapshots(before, now, tolerance, c, error);
    check->verdicts[c->verdict]++;
    return ok;
}

bool mw_check_make(const mw_baseline *stored, const mw_baseline *fresh, double tolerance, mw_check *check,
                   mw_error *error)
{
    *check = (mw_check){.items = mw_alloc(stored->count + fresh->count, sizeof *check->items, error)};
    bool ok = check->items;
    for (size_t k = 0; ok && k < fresh->count; k++)
        ok = add_comparison(check, mw_baseline_find(stored, &fresh->points[k]), &fresh->points[k], tolerance,
                            error);
    for (size_t k = 0; ok && k < stored->count; k++)
        if (!mw_baseline_find(fresh, &stored->points[k]))
            ok = add_comparison(check, &stored->points[k], NULL, tolerance, error);
    return ok;
}

void mw_check_release(mw_check *check)
{
    for (size_t k = 0; k < check->count; k++)
        free(check->items[k].reasons);
    free(check->items);
    *check = (mw_check){0};
}

/* NaN for a point that has not run. */
typedef struct {
    double seconds, wasted_bytes, moved_bytes, useful_bytes;
} figures;

static figures figures_of(const mw_snapshot *point)
{
    return point && point->has_run
               ? (figures){point->seconds, mw_wasted_bytes(point), mw_moved_bytes(point), point->useful_bytes}
               : (figures){NAN, NAN, NAN, NAN};
}

/* A stale point has none: it would be the model's change, and be read as the kernel's. */
static double change_percent(const mw_comparison *c)
{
    const double ratio = figures_of(c->now).seconds / figures_of(c->before).seconds;
    return c->verdict == MW_STALE || !isfinite(ratio) ? NAN : round(1000 * (ratio - 1)) / 10 + 0.0;
}

static void write_reason(const mw_reason *reason, FILE *out)
{
    const mw_kept_access *access = reason->now;
    if (access && access->file && access->line)
        fprintf(out, "%s:%d: ", access->file, access->line);
    fputs(reason->what.text, out);
}

static bool set_reasons(const mw_comparison *c, mw_table *table, mw_error *error)
{
    mw_document list;
    if (!mw_document_open(&list, error))
        return false;
    fputs(c->now ? c->now->failure : "", list.out);
    for (size_t k = 0; k < c->reason_count; k++) {
        fputs(k ? "; " : "", list.out);
        write_reason(&c->reasons[k], list.out);
    }
    char *text = mw_document_finish(&list, true, error);
    if (text)
        mw_table_set_text(table, "reasons", text);
    free(text);
    return text != NULL;
}

static void set_shown(mw_table *table, const char *column, double value, mw_short_text (*show)(double))
{
    mw_table_set_text(table, column, isnan(value) ? "" : show(value).text);
}

static mw_short_text percent_text(double percent)
{
    mw_short_text shown;
    snprintf(shown.text, sizeof shown.text, "%+.1f%%", percent);
    return shown;
}

static void set_brief(const mw_comparison *c, mw_table *table)
{
    const figures before = figures_of(c->before), now = figures_of(c->now);
    set_shown(table, "time before", before.seconds, mw_seconds_text);
    set_shown(table, "time", now.seconds, mw_seconds_text);
    set_shown(table, "change", change_percent(c), percent_text);
    set_shown(table, "waste before", before.wasted_bytes, mw_bytes_text);
    set_shown(table, "waste", now.wasted_bytes, mw_bytes_text);
}

/* `worst` is the first reason that is about an access, or an empty one. */
static void set_full(const mw_comparison *c, const mw_reason *worst, mw_table *table)
{
    const figures before = figures_of(c->before), now = figures_of(c->now);
    const mw_kept_access *access = worst->now;
    mw_table_set_number(table, "baseline_seconds", before.seconds);
    mw_table_set_number(table, "seconds", now.seconds);
    mw_table_set_number(table, "change_percent", change_percent(c));
    mw_table_set_number(table, "baseline_wasted_bytes", before.wasted_bytes);
    mw_table_set_number(table, "wasted_bytes", now.wasted_bytes);
    mw_table_set_number(table, "baseline_moved_bytes", before.moved_bytes);
    mw_table_set_number(table, "moved_bytes", now.moved_bytes);
    mw_table_set_number(table, "baseline_useful_bytes", before.useful_bytes);
    mw_table_set_number(table, "useful_bytes", now.useful_bytes);
    mw_table_set_text(table, "file", access && access->file ? access->file : "");
    mw_table_set_number(table, "line", access && access->line ? (double)access->line : NAN);
    mw_table_set_text(table, "access", access ? access->kind : "");
    mw_table_set_text(table, "buffer", access ? access->buffer : "");
    mw_table_set_number(table, "baseline_per_request", worst->before ? worst->before->per_request : NAN);
    mw_table_set_number(table, "per_request", access ? access->per_request : NAN);
}

static const mw_reason *first_access(const mw_comparison *c)
{
    static const mw_reason none = {0};
    for (size_t k = 0; k < c->reason_count; k++)
        if (c->reasons[k].now)
            return &c->reasons[k];
    return &none;
}

bool mw_check_tabulate(const mw_check *check, mw_format_kind format, mw_table *table, mw_error *error)
{
    for (const mw_comparison *c = check->items; c < check->items + check->count; c++) {
        const mw_snapshot *point = c->now ? c->now : c->before;
        const mw_reason *worst = first_access(c);
        mw_table_add_row(table);
        mw_table_set_text(table, "case", point->case_name);
        mw_table_set_text(table, "params", point->params);
        mw_table_set_text(table, "profile", point->profile);
        mw_table_set_text(table, "verdict", mw_check_verdict_name(c->verdict));
        if (format == MW_FORMAT_CSV || format == MW_FORMAT_JSON)
            set_full(c, worst, table);
        else
            set_brief(c, table);
        if (format == MW_FORMAT_TABLE)
            continue;
        mw_table_set_text(table, "source", worst->now ? worst->now->text : "");
        if (!set_reasons(c, table, error))
            return false;
    }
    return true;
}

static void write_heading(const mw_comparison *c, size_t others, FILE *out)
{
    const mw_snapshot *point = c->now;
    fprintf(out, "\n%s: %s%s%s on %s", mw_check_verdict_name(c->verdict), point->case_name,
            *point->params ? " " : "", point->params, point->profile);
    if (c->verdict == MW_REGRESSED)
        fputs(!c->is_slower         ? " wastes more traffic"
              : c->is_more_wasteful ? " is slower, and wastes more traffic"
                                    : " is slower",
              out);
    fputs(c->verdict == MW_BROKEN ? " ran in the baseline, and now fails" : "", out);
    if (others)
        fprintf(out, " (and %zu more like it)", others);
    fputc('\n', out);
}

static void write_reasons(const mw_comparison *c, FILE *out)
{
    for (const char *line = c->now->failure; *line; line += strspn(line, "\n")) {
        const int length = (int)strcspn(line, "\n");
        fprintf(out, "  %.*s\n", length, line);
        line += length;
    }
    for (const mw_reason *reason = c->reasons; reason < c->reasons + c->reason_count; reason++) {
        fputs("  ", out);
        write_reason(reason, out);
        fputc('\n', out);
        if (!reason->now || !*reason->now->text)
            continue;
        if (reason->before && strcmp(reason->before->code, reason->now->code) != 0)
            fprintf(out, "    was | %s\n    now | %s\n", reason->before->code, reason->now->text);
        else
            fprintf(out, "        | %s\n", reason->now->text);
    }
}

/* A new model or a syntax error hits many points for one reason, which is worth saying once. */
static bool share_a_paragraph(const mw_comparison *a, const mw_comparison *b)
{
    bool is_same = b->now && a->verdict == b->verdict && (a->verdict == MW_STALE || !a->now->has_run) &&
                   a->reason_count == b->reason_count && strcmp(a->now->failure, b->now->failure) == 0;
    for (size_t k = 0; is_same && k < a->reason_count; k++)
        is_same = strcmp(a->reasons[k].what.text, b->reasons[k].what.text) == 0;
    return is_same;
}

static void write_paragraph(const mw_check *check, const mw_comparison *c, FILE *out)
{
    size_t others = 0;
    for (const mw_comparison *other = check->items; other < check->items + check->count; other++) {
        if (other == c || !share_a_paragraph(c, other))
            continue;
        if (other < c)
            return;
        others++;
    }
    write_heading(c, others, out);
    write_reasons(c, out);
}

/* The worst come last, where a log is read. */
void mw_check_explain(const mw_check *check, FILE *out)
{
    for (unsigned verdict = MW_VERDICT_COUNT; verdict-- > 0;)
        for (const mw_comparison *c = check->items; c < check->items + check->count; c++)
            if (c->verdict == verdict && c->now &&
                (c->reason_count || *c->now->failure || verdict == MW_REGRESSED))
                write_paragraph(check, c, out);
}

mw_sentence mw_check_tally(const mw_check *check)
{
    mw_sentence tally = {""};
    for (mw_check_verdict verdict = 0; verdict < MW_VERDICT_COUNT; verdict++) {
        const size_t length = strlen(tally.text);
        if (check->verdicts[verdict])
            snprintf(tally.text + length, sizeof tally.text - length, "%s%zu %s", length ? ", " : "",
                     check->verdicts[verdict], mw_check_verdict_name(verdict));
    }
    return tally;
}
