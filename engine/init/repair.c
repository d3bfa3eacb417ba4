/* Improves a draft by hill climbing. A variant changes one thing: the bounds' scale, the group's shape, a
 * buffer's contents or a free number. Each round keeps the one that probes rank highest, first by whether it
 * runs and fits a card, and then by how much a late group touches. The launch is then doubled until it is
 * large enough. */
#include "engine/init/draft.h"

#include "base/alloc.h"

#include <math.h>

enum { MOST_ROUNDS = 6, MOST_BOUND_DOUBLINGS = 7, MOST_HALVINGS = 10, MOST_WIDENINGS = 4 };

/* What every card has. */
#define MOST_LOCAL_BYTES (48 * KIB)
#define MOST_CONSTANT_BYTES (64 * KIB)

/* A launch has grown enough once it has any one of these, and has moved the least. */
#define AMPLE_ITEMS (16 * MIB)
#define AMPLE_BUFFER_BYTES (256 * MIB)
#define AMPLE_USEFUL_BYTES (2 * GIB)
#define LEAST_USEFUL_BYTES (96 * MIB)

#define MOST_ITEMS (256 * MIB)
#define MOST_BUFFER_BYTES (2 * GIB)

typedef struct {
    prober *prober;
    draft best;
    probe found;       /* for the best */
    draft start;       /* of the round, which each variant differs from */
    bool takes_faults; /* a variant that fails later than the best */
} search;

static bool is_sound(const probe *found)
{
    return found->runs && !found->is_cut && !found->reads_unwritten &&
           found->local_bytes <= MOST_LOCAL_BYTES && found->constant_bytes <= MOST_CONSTANT_BYTES;
}

/* Among faults, a later one is progress. A variant that touches nothing has only hidden its fault. */
static double rank_of(const probe *found)
{
    const double places[] = {found->runs && found->touches > 0, found->runs && !found->is_cut,
                             is_sound(found), found->runs ? found->touches : found->sites,
                             found->runs ? (found->busy_share > 0.25) + (found->busy_share > 0.5) : 0};
    double rank = 0;
    for (size_t k = 0; k < MW_COUNT(places); k++)
        rank = 1024 * rank + fmin(places[k], 1023);
    return rank;
}

static bool is_done(const search *s)
{
    const mw_roles *roles = s->best.roles;
    bool touches_all = s->found.touches >= (unsigned)__builtin_popcountll(roles->buffers);
    for (size_t k = 0; k < roles->count; k++)
        touches_all &= !(roles->buffers >> k & 1) || s->found.reach[roles->inputs[k].arg] > 0;
    return is_sound(&s->found) && touches_all && s->found.busy_share > 0.5;
}

static bool keep_if(search *s, const draft *variant, bool takes_equal)
{
    if (s->prober->probes_left-- <= 0)
        return false;
    const probe found = mw_probe_draft(s->prober, variant);
    if (rank_of(&found) < rank_of(&s->found) + !takes_equal || !(found.runs || s->takes_faults))
        return false;
    s->best = *variant;
    s->found = found;
    return true;
}

static void consider(search *s, const draft *variant)
{
    if (!is_done(s))
        keep_if(s, variant, false);
}

/* A work-item may take several elements. And `i >= first` looks like a bound, but is none. */
static void vary_bounds(search *s)
{
    const mw_roles *roles = s->best.roles;
    draft variant = s->start;
    for (unsigned doubling = 0; roles->id_bounds && doubling < MOST_BOUND_DOUBLINGS; doubling++) {
        for (size_t k = 0; k < roles->count; k++)
            variant.guesses[k].value.factor *= variant.guesses[k].is_bound ? 2 : 1;
        consider(s, &variant);
    }
    for (size_t k = 0; k < roles->count; k++) {
        if (!s->start.guesses[k].is_bound)
            continue;
        variant = s->start;
        mw_guess_as_free(&variant, k);
        consider(s, &variant);
    }
}

static void vary_shape(search *s)
{
    draft variant = s->start;
    for (size_t k = 0; mw_try_shape(&variant, k); k++, variant = s->start)
        consider(s, &variant);
}

static void vary_contents(search *s, size_t input)
{
    const mw_roles *r = s->start.roles;
    const mw_inputs flags = r->tested & ~r->indices & ~r->trip_counts;
    const struct {
        filling fill;
        mw_inputs suits;
    } fills[] = {{FILL_ROW_ENDS, r->trip_counts & ~r->indices},
                 {FILL_ROW_LENGTHS, is_sound(&s->found) ? 0 : r->trip_counts},
                 {FILL_LISTS, r->links},
                 {FILL_FLAGS, flags},
                 {FILL_ZEROS, flags},
                 {FILL_MINUS_ONES, flags}};
    for (size_t k = 0; k < MW_COUNT(fills); k++) {
        if (!(fills[k].suits >> input & 1))
            continue;
        draft variant = s->start;
        variant.guesses[input] = (guess){.fill = fills[k].fill};
        consider(s, &variant);
    }
}

/* Halves these variables together, down to 0, and then doubles them. */
static void vary_numbers(search *s, mw_inputs inputs, bool with_rows)
{
    const draft start = s->start;
    for (int step = 1; step <= MOST_HALVINGS + 1 + MOST_WIDENINGS; step++) {
        const int exponent = step <= MOST_HALVINGS + 1 ? -step : step - MOST_HALVINGS - 1;
        draft variant = start;
        bool is_new = false;
        for (size_t k = 0; k < VAR_COUNT; k++) {
            if (k < MW_MOST_INPUTS ? !(inputs >> k & 1 && start.guesses[k].is_free)
                                   : k == VAR_SIZE || !with_rows)
                continue;
            const double value = ldexp(exponent > 0 ? fmax(start.values[k], 0.5) : start.values[k], exponent);
            const bool may_be_zero = k < MW_MOST_INPUTS && !start.guesses[k].why;
            variant.values[k] = fmax(floor(value), start.values[k] > 0 && !may_be_zero);
            is_new |= value >= (may_be_zero ? 0.5 : 1);
        }
        if (is_new)
            consider(s, &variant);
    }
}

/* Two faults at once are mended one after the other, but only if no single change will do. */
static void climb(search *s)
{
    const size_t count = s->best.roles->count;
    for (unsigned round = 0; round < MOST_ROUNDS && !is_done(s); round++) {
        const double before = rank_of(&s->found);
        s->start = s->best;
        s->takes_faults = round > 0;
        vary_bounds(s);
        for (size_t k = 0; k < count; k++)
            vary_contents(s, k);
        for (size_t k = 0; k < count; k++)
            vary_numbers(s, UINT64_C(1) << k, false);
        vary_numbers(s, 0, mw_has_rows(&s->start));
        vary_shape(s);
        if (!is_sound(&s->found))
            vary_numbers(s, UINT64_MAX, mw_has_rows(&s->start));
        draft tolerant = s->start;
        tolerant.allows_overreads = true;
        if (!s->found.runs)
            consider(s, &tolerant);
        if (rank_of(&s->found) == before && (s->found.runs || round > 0))
            break;
    }
}

/* Several work-items may share an element. A number that can be halved without idling any is no guard, and
 * stays. */
static void tighten_bound(search *s, size_t input)
{
    const search start = *s;
    for (draft variant = s->best; mw_term_value(&variant.guesses[input].value, variant.values) >= 2;) {
        variant.guesses[input].value.factor /= 2;
        const probe found = mw_probe_draft(s->prober, &variant);
        if (!found.runs)
            break;
        if (rank_of(&found) < rank_of(&s->found))
            return;
        s->best = variant;
        s->found = found;
    }
    *s = start;
}

static double longest(const search *s, bool is_gathered)
{
    const mw_roles *roles = s->best.roles;
    double bytes = 0;
    for (size_t k = 0; k < roles->count; k++)
        if ((is_gathered ? roles->gathered : roles->buffers & ~roles->gathered) >> k & 1)
            bytes = fmax(bytes, s->found.reach[roles->inputs[k].arg]);
    return bytes;
}

/* An index may choose a whole row. The table should then still be about as large as the other data. */
static void narrow_indices(search *s)
{
    enum { LARGEST_RATIO = 8 };
    for (size_t k = 0; k < s->best.roles->count; k++) {
        while (s->best.guesses[k].fill == FILL_INDICES && !s->best.guesses[k].is_free &&
               longest(s, true) > LARGEST_RATIO * longest(s, false)) {
            const search before = *s;
            draft variant = s->best;
            variant.guesses[k].value.factor /= 2;
            if (mw_term_value(&variant.guesses[k].value, variant.values) < 2 || !keep_if(s, &variant, true) ||
                longest(s, true) > 0.75 * longest(&before, true)) {
                *s = before;
                break;
            }
        }
    }
}

static bool is_large_enough(const probe *found)
{
    return (found->useful_bytes >= LEAST_USEFUL_BYTES || found->touches == 0) &&
           (found->items >= AMPLE_ITEMS || found->buffer_bytes >= AMPLE_BUFFER_BYTES ||
            found->useful_bytes >= AMPLE_USEFUL_BYTES);
}

/* A fault may show only in a larger launch, so each one is mended in turn. */
static void grow(search *s)
{
    while (!is_large_enough(&s->found)) {
        search larger = *s;
        larger.best.values[VAR_SIZE] *= 2;
        larger.found = mw_probe_draft(s->prober, &larger.best);
        if (larger.found.items > MOST_ITEMS || larger.found.buffer_bytes > MOST_BUFFER_BYTES)
            return;
        if (rank_of(&larger.found) < rank_of(&s->found))
            climb(&larger);
        if (!larger.found.runs || larger.found.is_cut ||
            larger.best.values[VAR_SIZE] <= s->best.values[VAR_SIZE])
            return;
        *s = larger;
    }
}

void mw_improve_draft(prober *p, draft *d)
{
    search s = {.prober = p, .best = *d, .found = mw_probe_draft(p, d)};
    climb(&s);
    if (!s.found.runs) { /* the first guess is then the best start for the user, at a usual size */
        for (const term items = mw_all_items(d); mw_term_value(&items, d->values) < AMPLE_ITEMS;)
            d->values[VAR_SIZE] *= 2;
        return;
    }
    for (size_t k = 0; k < d->roles->count; k++)
        if (s.best.guesses[k].is_bound && d->dimensions == 1 && d->power == 1)
            tighten_bound(&s, k);
    narrow_indices(&s);
    grow(&s);
    *d = s.best;
}
