/* Says what made a kernel worse, or better.
 *
 * An access's share of the time is no proof of guilt: when occupancy falls, every access waits longer. So an
 * access is named for what it does itself, which is to waste more, or to take more time with more traffic.
 * Spills and occupancy are named beside it. Only if none of these accounts for a loss of time is an access
 * named for its time alone, as one is whose atomics now meet at one address. */
#include "engine/check/compare.h"

#include "base/alloc.h"
#include "engine/check/match.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NOTABLE_GROWTH 1.05 /* of a count, beyond sampling's noise */
#define NOTABLE_PART 0.1    /* of the kernel's loss */
enum { MOST_ACCESSES = 5 };

typedef struct {
    const mw_kept_access *before, *now;
    double more_waste, more_seconds;
    double weight; /* the two as shares of the baseline's traffic and time, added */
} change;

static const mw_kept_access no_access = {.served_by = ""};

static bool has_grown(double before, double now)
{
    return now > NOTABLE_GROWTH * before;
}

static bool differs(double before, double now)
{
    return has_grown(before, now) || has_grown(now, before);
}

static double expected_seconds(const mw_comparison *c)
{
    return c->time_scale * c->before->seconds;
}

static int by_weight(const void *a, const void *b)
{
    const change *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return first->now < second->now ? -1 : first->now > second->now;
}

/* One for each access that the kernel has now, the worst first. */
static change *changes_of(const mw_comparison *c, mw_error *error)
{
    const mw_kept_access **former = mw_match_accesses(c->before, c->now, error);
    change *changes = former ? mw_alloc(c->now->access_count, sizeof *changes, error) : NULL;
    const double moved = fmax(c->scale * mw_moved_bytes(c->before), 1);
    for (size_t k = 0; changes && k < c->now->access_count; k++) {
        const mw_kept_access *a = former[k] ? former[k] : &no_access, *b = &c->now->accesses[k];
        change *x = &changes[k];
        *x = (change){former[k], b, b->wasted_bytes - c->scale * a->wasted_bytes,
                      b->time_share * c->now->seconds - a->time_share * expected_seconds(c), 0};
        x->weight = x->more_waste / moved + (c->is_slower ? x->more_seconds / c->now->seconds : 0);
    }
    if (changes)
        qsort(changes, c->now->access_count, sizeof *changes, by_weight);
    free(former);
    return changes;
}

MW_PRINTF(2, 3) static void append(mw_sentence *sentence, const char *format, ...)
{
    const size_t length = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + length, sizeof sentence->text - length, format, arguments);
    va_end(arguments);
}

static bool name_access(mw_comparison *c, const change *x, mw_error *error)
{
    const mw_kept_access *a = x->before, *b = x->now;
    const bool is_global = strcmp(b->space, mw_space_names[MW_GLOBAL]) == 0,
               has_sectors = is_global || strcmp(b->space, mw_space_names[MW_PRIVATE]) == 0;
    const char *unit = has_sectors ? "sectors" : "bank passes";
    if (!mw_add_reason(c, error, "%s%s%s%.60s", a ? "" : "new ", b->kind, *b->buffer ? " " : "", b->buffer))
        return false;
    mw_reason *reason = &c->reasons[c->reason_count - 1];
    mw_sentence *what = &reason->what;
    reason->before = a;
    reason->now = b;
    if (!is_global)
        append(what, " in %s memory", mw_space_word(c->now->dialect != MW_OPENCL_TERMS, b->space));
    if (!a) {
        append(what, ": %.1f %s a request, %s moved, %s wasted", b->per_request, unit,
               mw_bytes_text(b->moved_bytes).text, mw_bytes_text(b->wasted_bytes).text);
        return true;
    }
    append(what, ": %.1f -> %.1f %s a request, %s -> %s wasted", a->per_request, b->per_request, unit,
           mw_bytes_text(a->wasted_bytes).text, mw_bytes_text(b->wasted_bytes).text);
    if (differs(a->requests, b->requests))
        append(what, ", %.0f -> %.0f requests", a->requests, b->requests);
    if (strcmp(a->served_by, b->served_by) != 0)
        append(what, ", served by %s -> %s", a->served_by, b->served_by);
    if (c->is_slower && x->more_seconds > 0)
        append(what, ", %s -> %s of the time", mw_seconds_text(a->time_share * c->before->seconds).text,
               mw_seconds_text(b->time_share * c->now->seconds).text);
    return true;
}

static bool takes_longer(const mw_comparison *c, const change *x)
{
    return c->is_slower && x->more_seconds >= NOTABLE_PART * (c->now->seconds - expected_seconds(c));
}

static bool has_more_traffic(const mw_comparison *c, const change *x)
{
    return !x->before || has_grown(c->scale * x->before->requests, x->now->requests) ||
           has_grown(x->before->per_request, x->now->per_request) ||
           has_grown(c->scale * x->before->moved_bytes, x->now->moved_bytes);
}

/* In a kernel that passes, an access is named only if it would have failed the kernel by itself. */
static bool name_worse_accesses(mw_comparison *c, const change *changes, double tolerance, mw_error *error)
{
    const size_t count = c->now->access_count;
    double most = 0;
    for (size_t k = 0; k < count; k++)
        most = fmax(most, changes[k].more_waste);
    const double allowance = tolerance * c->scale * mw_moved_bytes(c->before),
                 notable = c->is_more_wasteful ? NOTABLE_PART * most : allowance;
    size_t found = 0;
    for (const change *x = changes; x < changes + count; x++)
        if ((x->more_waste > notable || (takes_longer(c, x) && has_more_traffic(c, x))) &&
            ++found <= MOST_ACCESSES && !name_access(c, x, error))
            return false;
    return found <= MOST_ACCESSES || mw_add_reason(c, error, "and %zu more", found - MOST_ACCESSES);
}

/* Those that were edited, or are served from elsewhere, are the likelier causes. */
static bool name_slower_accesses(mw_comparison *c, const change *changes, mw_error *error)
{
    for (int takes_any = 0; takes_any < 2 && !c->reason_count; takes_any++)
        for (const change *x = changes; x < changes + c->now->access_count; x++)
            if (takes_longer(c, x) && c->reason_count < MOST_ACCESSES &&
                (takes_any || !x->before || strcmp(x->before->code, x->now->code) != 0 ||
                 strcmp(x->before->served_by, x->now->served_by) != 0) &&
                !name_access(c, x, error))
                return false;
    return true;
}

static bool add_lost_resources(mw_comparison *c, mw_error *error)
{
    const mw_snapshot *a = c->before, *b = c->now;
    if (b->spill_bytes > a->spill_bytes &&
        !mw_add_reason(c, error, "%s: %.0f -> %.0f bytes a work-item, with %.0f -> %.0f registers",
                       a->spill_bytes ? "more spills" : "a new spill", a->spill_bytes, b->spill_bytes,
                       a->registers, b->registers))
        return false;
    return !c->is_slower || b->resident_warps >= a->resident_warps ||
           mw_add_reason(c, error,
                         "lost occupancy: %.0f -> %.0f warps an SM, limited by %s (%.0f -> %.0f registers a "
                         "work-item, %s -> %s of local memory)",
                         a->resident_warps, b->resident_warps, mw_reword(b->dialect, b->occupancy_limit).text,
                         a->registers, b->registers, mw_bytes_text(a->local_bytes).text,
                         mw_bytes_text(b->local_bytes).text);
}

static bool add_totals(mw_comparison *c, mw_error *error)
{
    const mw_snapshot *a = c->before, *b = c->now;
    const double growth = b->seconds / expected_seconds(c) - 1;
    /* A total that grew far less than the time does not explain it. */
    const double least = c->scale * fmax(1 + growth / 2, NOTABLE_GROWTH);
    return (b->dram_bytes <= least * a->dram_bytes ||
            mw_add_reason(c, error, "DRAM moves more: %s -> %s", mw_bytes_text(a->dram_bytes).text,
                          mw_bytes_text(b->dram_bytes).text)) &&
           (b->instructions <= least * a->instructions ||
            mw_add_reason(c, error, "warps run more instructions: %.0f -> %.0f", a->instructions,
                          b->instructions)) &&
           (strcmp(a->limiter, b->limiter) == 0 ||
            mw_add_reason(c, error, "the limit went from %s to %s", mw_reword(b->dialect, a->limiter).text,
                          mw_reword(b->dialect, b->limiter).text));
}

static bool name_best_access(mw_comparison *c, const change *changes, double tolerance, mw_error *error)
{
    const change *best = c->now->access_count ? &changes[c->now->access_count - 1] : NULL;
    return !best || -best->more_waste <= tolerance * mw_moved_bytes(c->before) || name_access(c, best, error);
}

bool mw_add_causes(mw_comparison *c, double tolerance, mw_error *error)
{
    change *changes = changes_of(c, error);
    const bool ok = changes &&
                    (c->verdict != MW_IMPROVED || name_best_access(c, changes, tolerance, error)) &&
                    name_worse_accesses(c, changes, tolerance, error) && add_lost_resources(c, error) &&
                    (!c->is_slower || (name_slower_accesses(c, changes, error) && add_totals(c, error)));
    free(changes);
    return ok;
}
