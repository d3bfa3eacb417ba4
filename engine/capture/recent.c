/* A list of what the program has touched, like a cache's order of use but of ranges. It is the same for every
 * card: the model decides later how much of it one L2 still holds. */
#include "engine/capture/recorder.h"

#include "base/document.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_LINES = 48, LEAST_OTHER_BYTES = 4096 /* less evicts nothing to speak of */ };

/* Beyond this no card's cache remembers anything. */
#define HORIZON_BYTES 0x1p30

/* A footprint that is this dense counts as touching all of its range. */
#define WHOLE 0.95

static uint64_t common_bytes(const mw_touch *touch, uint64_t allocation, uint64_t low, uint64_t high)
{
    low = low > touch->footprint.low ? low : touch->footprint.low;
    high = high < touch->footprint.high ? high : touch->footprint.high;
    return touch->allocation == allocation && low < high ? high - low : 0;
}

/* A write leaves the copies that a read made, and a read leaves a line dirty, so neither replaces the other.
 */
static bool replaces(const mw_touch *later, const mw_touch *earlier)
{
    const mw_footprint *a = &later->footprint, *b = &earlier->footprint;
    return common_bytes(later, earlier->allocation, b->low, b->high) == b->high - b->low &&
           a->density >= WHOLE * b->density && a->is_read >= b->is_read && a->is_written >= b->is_written;
}

void mw_recent_add(mw_recent *recent, mw_touch touch)
{
    touch.footprint.step = recent->step;
    if (touch.footprint.low >= touch.footprint.high)
        return;
    size_t kept = 0;
    for (size_t k = recent->count == MW_MOST_TOUCHES; k < recent->count; k++)
        if (!replaces(&touch, &recent->touches[k]))
            recent->touches[kept++] = recent->touches[k];
    recent->touches[kept] = touch;
    recent->count = kept + 1;
}

static uint64_t own_bytes(const mw_touch *touch, const mw_part *part)
{
    return common_bytes(touch, part->start.allocation, part->start.offset, part->start.offset + part->bytes);
}

/* What it touches outside the launch's buffers, less what a later one touches again. */
static double other_bytes(const mw_recent *recent, const mw_touch *touch, const mw_layout *layout)
{
    const mw_footprint *f = &touch->footprint;
    double bytes = (double)(f->high - f->low), again = 0;
    for (size_t k = 0; k < layout->part_count; k++)
        bytes -= (double)own_bytes(touch, &layout->parts[k]);
    for (const mw_touch *later = touch + 1; later < recent->touches + recent->count; later++)
        again = fmax(again, (double)common_bytes(later, touch->allocation, f->low, f->high) *
                                fmin(later->footprint.density, f->density));
    return fmax(bytes * f->density - again, 0);
}

static const char *verb_of(const mw_footprint *f)
{
    return f->is_written ? (f->is_read ? "updates" : "writes") : f->is_read ? "reads" : "uploads";
}

static void print_own(const mw_touch *touch, const mw_layout *layout, size_t index, FILE *out)
{
    static const char *const orders[] = {[MW_FORWARDS] = "",
                                         [MW_BACKWARDS] = " backwards",
                                         [MW_ANY_ORDER] = " scattered",
                                         [MW_THROUGHOUT] = " throughout"};
    const mw_part *part = &layout->parts[index];
    const mw_footprint *f = &touch->footprint;
    const uint64_t size = mw_type_bytes(part->type), bytes = own_bytes(touch, part),
                   first = f->low > part->start.offset ? f->low - part->start.offset : 0;
    fprintf(out, "%s ", verb_of(f));
    if (f->density < WHOLE)
        fprintf(out, "%.2g%% of ", 100 * f->density);
    mw_print_part_name(layout, index, out);
    if (bytes < part->bytes)
        fprintf(out, "[%" PRIu64 "..%" PRIu64 "]", first / size, (first + bytes - 1) / size);
    fputs(orders[f->order], out);
}

/* The earliest touch that can matter: one of the launch's own data, within the horizon. */
static size_t first_to_tell(const mw_recent *recent, const mw_layout *layout)
{
    size_t first = recent->count, lines = 0;
    double bytes = 0;
    for (size_t k = recent->count; k-- > 0;) {
        const mw_touch *touch = &recent->touches[k];
        const bool ends_step = k + 1 == recent->count || touch[1].footprint.step != touch->footprint.step;
        if (ends_step && (bytes > HORIZON_BYTES || ++lines > MOST_LINES))
            break;
        bytes += other_bytes(recent, touch, layout);
        for (size_t p = 0; p < layout->part_count; p++)
            first = own_bytes(touch, &layout->parts[p]) ? k : first;
    }
    while (first > 0 && first < recent->count &&
           recent->touches[first - 1].footprint.step == recent->touches[first].footprint.step)
        first--;
    return first;
}

static void start_item(const mw_touch *touch, unsigned *step, unsigned *lines, FILE *out)
{
    if (*lines > 0 && touch->footprint.step == *step)
        fputs(", ", out);
    else
        fprintf(out, "%s%u %s = ", *lines ? "\n" : "", *lines + 1, touch->cause);
    *lines += *lines == 0 || touch->footprint.step != *step;
    *step = touch->footprint.step;
}

char *mw_write_history(const mw_recent *recent, const mw_layout *layout, mw_error *error)
{
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    unsigned step = 0, lines = 0;
    for (size_t k = first_to_tell(recent, layout); k < recent->count; k++) {
        const mw_touch *touch = &recent->touches[k];
        for (size_t p = 0; p < layout->part_count; p++) {
            if (!own_bytes(touch, &layout->parts[p]) ||
                !layout->kernel->slots[layout->parts[p].first_slot].use.is_used)
                continue;
            start_item(touch, &step, &lines, text.out);
            print_own(touch, layout, p, text.out);
        }
        const double other = other_bytes(recent, touch, layout);
        if (other >= LEAST_OTHER_BYTES) {
            start_item(touch, &step, &lines, text.out);
            fprintf(text.out, "%s %.0f", verb_of(&touch->footprint), other);
        }
    }
    fputs(lines ? "\n" : "", text.out);
    return mw_document_finish(&text, true, error);
}
