/* Fits each array's length to how far probes reached, as an expression in the case's parameters.
 *
 * One probe is at the draft's values, and one more for each parameter, with that one halved. If the reach
 * halves too, the parameter is a factor of the leading term, and if it doubles, a divisor. The term's
 * constant is rounded to few binary digits, and what is left over is fitted in the same way. So reaches of
 * 65,552 at items = 1024, width = 64 and offset = 16, and of 32,784, 32,784 and 65,544 with each halved, give
 * `items * width + offset`. A last constant covers any probe that is still short, such as the smallest
 * launch. */
#include "engine/init/draft.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_POINTS = VAR_COUNT + 3,
    MOST_POWER = 6,
    STAND_IN_FOR_ZERO = 16,
    FEW_ELEMENTS = 256,
    USUAL_LOCAL_ELEMENTS = 1024
};

typedef struct {
    double values[VAR_COUNT];
    size_t varied; /* the one variable in which it differs from the first point, or VAR_COUNT */
    probe found;
} point;

typedef struct {
    point points[MOST_POINTS];
    size_t count;
} sample;

static bool add_point(prober *p, const draft *d, size_t varied, sample *s)
{
    point *added = &s->points[s->count];
    memcpy(added->values, d->values, sizeof added->values);
    added->varied = varied;
    added->found = mw_probe_draft(p, d);
    s->count += added->found.runs;
    return added->found.runs;
}

static bool is_variable(const draft *d, size_t k)
{
    return k == VAR_SIZE ||
           (k == VAR_ROW_LENGTH ? mw_has_rows(d) : d->guesses[k].is_free && d->guesses[k].why);
}

/* An offset of 0 would hide its part in the reach, and two that are alike would pass for a product. */
static void take_sample(prober *p, const draft *d, sample *s)
{
    draft base = *d;
    for (size_t k = 0, zeros = 0; k < VAR_COUNT; k++)
        if (is_variable(d, k) && d->values[k] == 0)
            base.values[k] = pow(STAND_IN_FOR_ZERO, (double)(1 + zeros++ % MOST_TERMS));
    if (!add_point(p, &base, VAR_COUNT, s))
        base = *d;
    if (!add_point(p, d, VAR_COUNT, s))
        return;
    for (size_t k = 0; k < VAR_COUNT; k++) {
        if (!is_variable(d, k) || base.values[k] == 0)
            continue;
        draft varied = base;
        varied.values[k] = base.values[k] / 2;
        if (base.values[k] > (k == VAR_SIZE ? mw_least_size(d) : 1) && add_point(p, &varied, k, s))
            continue;
        varied.values[k] = base.values[k] * 2;
        add_point(p, &varied, k, s);
    }
    base = *d;
    base.values[VAR_SIZE] = mw_least_size(d);
    add_point(p, &base, VAR_COUNT, s);
}

/* The simplest number that is near enough. Where data decides the addresses, a sample may fall well short. */
static double rounded(double value, bool is_gathered)
{
    const int most_digits = is_gathered ? 3 : 6;
    const double slack = 1.0 / 64, shortfall = is_gathered ? 1.0 / 8 : slack;
    double simple = value;
    for (int digits = 1; digits <= most_digits; digits++) {
        const double unit = ldexp(1, ilogb(value) + 1 - digits);
        simple = ceil(value / (1 + slack) / unit) * unit;
        if (value >= simple * (1 - shortfall))
            break;
    }
    return simple;
}

static term leading_term(const sample *s, const double *left, bool is_gathered)
{
    const double *base = s->points[0].values;
    term t = {.factor = left[0]};
    double steepness = 0; /* n - 1 grows as n does, and not as 31 * n / 32 */
    for (size_t k = 1; k < s->count; k++) {
        const size_t v = s->points[k].varied;
        if (v == VAR_COUNT || left[k] <= 0)
            continue;
        const double slope = log(left[k] / left[0]) / log(s->points[k].values[v] / base[v]);
        const double power = fmax(fmin(slope > 0 ? ceil(slope - 0.3) : round(slope), MOST_POWER),
                                  v == VAR_SIZE ? 0 : -MOST_POWER);
        if (power == 1)
            steepness = fmax(steepness, (1 - left[k] / left[0]) / (1 - s->points[k].values[v] / base[v]));
        t.powers[v] = (int8_t)power;
        t.factor /= pow(base[v], power);
    }
    t.factor = rounded(t.factor * (steepness > 0 ? fmin(steepness, 2) : 1), is_gathered);
    return t;
}

/* The first probe is covered, but one with a larger parameter may show a term that the first hid. */
static term hidden_term(const sample *s, const double *left, const term *leading)
{
    for (const point *at = s->points; at < s->points + s->count; at++) {
        const size_t v = at->varied;
        if (left[at - s->points] <= FEW_ELEMENTS || v >= VAR_COUNT || v == VAR_SIZE)
            continue;
        term t = mw_term_of(VAR_SIZE, leading->powers[VAR_SIZE] > 0);
        t.powers[v] = (int8_t)(at->values[v] > s->points[0].values[v]);
        t.factor = rounded(
            left[at - s->points] / mw_term_value(&t, t.powers[v] ? s->points[0].values : at->values), true);
        return t;
    }
    return (term){0};
}

static length fit(const sample *s, size_t slot, unsigned element_bytes, bool is_gathered)
{
    double left[MOST_POINTS] = {0};
    for (size_t k = 0; k < s->count; k++)
        left[k] = ceil(s->points[k].found.reach[slot] / element_bytes);
    length l = {0};
    for (term *t = l.terms; t < l.terms + MOST_TERMS; t++) {
        const term next = left[0] > 0 ? leading_term(s, left, is_gathered) : hidden_term(s, left, l.terms);
        if (mw_term_is_constant(&next))
            break;
        *t = next;
        for (size_t k = 0; k < s->count; k++)
            left[k] -= mw_term_value(t, s->points[k].values);
    }
    for (size_t k = 0; k < s->count; k++)
        l.spare = fmax(l.spare, left[k]);
    if (is_gathered && l.spare > 0)
        l.spare = fmax(l.spare, rounded(l.spare, true));
    return l;
}

/* Nothing is known of an array that no probe touched. */
static length fallback(const draft *d, size_t slot)
{
    const mw_space space = slot == SHARED_SLOT ? MW_LOCAL : d->request->kernel->parameters[slot].space;
    if (space != MW_GLOBAL)
        return (length){.spare = USUAL_LOCAL_ELEMENTS, .is_unseen = true};
    return (length){.terms = {mw_all_items(d)}, .is_unseen = true};
}

/* A few groups take a counter only so far, so a list that grows by one gets the longest length there is. And
 * a branch may have kept the last work-item from reading the end of the last row. */
static void allow_for_unseen(const draft *d, length *lengths)
{
    const mw_roles *roles = d->roles;
    length longest = {.terms = {mw_all_items(d)}};
    for (size_t k = 0; k < roles->count; k++) {
        length *l = &lengths[roles->inputs[k].arg];
        if (d->guesses[k].fill == FILL_ROW_STARTS)
            l->spare = fmax(l->spare, 1);
        if (roles->buffers >> k & 1 && mw_length_value(l, d->values) > mw_length_value(&longest, d->values))
            longest = *l;
    }
    for (size_t k = 0; k < roles->count; k++) {
        const size_t arg = roles->inputs[k].arg;
        const double words =
            (double)d->request->kernel->parameters[arg].element_bytes / mw_type_bytes(mw_array_type(d, arg));
        if (!(roles->appended >> k & 1))
            continue;
        lengths[arg] = mw_length_times(longest, fmax(words, 1));
        lengths[arg].is_unseen = true;
    }
}

void mw_fit_lengths(prober *p, const draft *d, length *lengths)
{
    mw_error ignored;
    sample *s = mw_alloc(1, sizeof *s, &ignored);
    if (s)
        take_sample(p, d, s);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (slot != SHARED_SLOT && slot >= d->request->kernel->parameter_count)
            continue;
        const size_t input = mw_input_at(d, slot, 0);
        const bool is_gathered = input < MW_MOST_INPUTS && d->roles->gathered >> input & 1;
        lengths[slot] = s ? fit(s, slot, mw_type_bytes(mw_array_type(d, slot)), is_gathered) : (length){0};
        if (mw_length_value(&lengths[slot], d->values) < 1)
            lengths[slot] = fallback(d, slot);
    }
    allow_for_unseen(d, lengths);
    free(s);
}
