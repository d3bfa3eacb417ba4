/* The first draft, from the inputs' roles alone. A number either follows the launch's size or is free. In two
 * or three dimensions all sides are equal, so that the order of rows and columns does not matter. */
#include "engine/init/draft.h"

#include "base/alloc.h"

#include <math.h>
#include <string.h>

/* Powers of two, since kernels assume them. In a grid of several dimensions, a loop's bound that is also
 * part of an address is often a radius. */
enum { ROW_OF_GROUP = 1024, ROW_OF_ITEM = 32, DIVISOR = 64, SMALL = 4, BINS = 256, HALF_OF_DEFAULTS = 50 };
enum { LEAST_ITEMS = 4096, LEAST_SQUARE = 64, LEAST_CUBE = 32, LEAST_BOUND = 16, GENEROUS = 128, SHAPES = 7 };

static const shape lines[SHAPES] = {{{256, 1, 1}}, {{128, 1, 1}},  {{64, 1, 1}}, {{32, 1, 1}},
                                    {{512, 1, 1}}, {{1024, 1, 1}}, {{16, 1, 1}}};
static const shape warp_rows[SHAPES] = {{{32, 8, 1}}, {{32, 4, 1}},  {{16, 16, 1}}, {{8, 8, 1}},
                                        {{32, 2, 1}}, {{32, 32, 1}}, {{4, 4, 1}}};
static const shape squares[SHAPES] = {{{16, 16, 1}}, {{32, 8, 1}},  {{8, 8, 1}}, {{32, 32, 1}},
                                      {{32, 4, 1}},  {{32, 16, 1}}, {{4, 4, 1}}};
static const shape cubes[SHAPES] = {{{8, 8, 4}},   {{8, 8, 8}},  {{4, 4, 4}}, {{32, 4, 2}},
                                    {{16, 16, 1}}, {{32, 8, 1}}, {{8, 8, 1}}};

static uint64_t items_of(shape group)
{
    return group.sides[0] * group.sides[1] * group.sides[2];
}

/* Cooperative groups read all three local ids, whatever the block's shape. */
static const shape *shapes_for(const draft *d)
{
    const unsigned ids = d->roles->local_ids;
    if (d->dimensions == 1)
        return ids == 2 || ids == 3 ? warp_rows : lines;
    return ids < 2 ? lines : ids < 4 || d->dimensions == 2 ? squares : cubes;
}

uint64_t mw_tile_of(const draft *d, unsigned dimension)
{
    if (d->dimensions == 1)
        return items_of(d->group);
    if (d->roles->global_ids >> dimension & 1)
        return d->group.sides[dimension];
    return d->roles->tiles[dimension] ? d->roles->tiles[dimension] : 1;
}

double mw_least_size(const draft *d)
{
    const int dimensions = (int)d->dimensions * d->power;
    uint64_t size = 1;
    for (unsigned k = 0; k < d->dimensions; k++)
        for (const uint64_t step = size; (uint64_t)pow((double)size, d->power) % mw_tile_of(d, k) != 0;)
            size += step;
    while (size < (dimensions == 1 ? LEAST_ITEMS : dimensions == 2 ? LEAST_SQUARE : LEAST_CUBE))
        size *= 2;
    return (double)size;
}

static void set_shape(draft *d, shape group)
{
    d->group = group;
    if (d->values[VAR_SIZE] == 0 || fmod(d->values[VAR_SIZE], mw_least_size(d)) != 0)
        d->values[VAR_SIZE] = mw_least_size(d);
}

bool mw_try_shape(draft *d, size_t index)
{
    const mw_signature *kernel = d->request->kernel;
    if (index >= SHAPES || kernel->required_local[0])
        return false;
    if (!kernel->max_threads || items_of(shapes_for(d)[index]) <= kernel->max_threads)
        set_shape(d, shapes_for(d)[index]);
    return true;
}

/* A launch bound is most often the very size that the program uses. */
static shape first_shape(const draft *d)
{
    const mw_signature *kernel = d->request->kernel;
    shape group = *shapes_for(d);
    if (d->dimensions == 3 && group.sides[1] == 1) /* or the smallest cube would be huge */
        group.sides[0] = LEAST_SQUARE;
    if (kernel->required_local[0])
        memcpy(group.sides, kernel->required_local, sizeof group.sides);
    else if (kernel->max_threads && group.sides[1] == 1)
        group.sides[0] = kernel->max_threads;
    for (unsigned k = 3; k-- > 0 && kernel->max_threads;)
        while (group.sides[k] > 1 && items_of(group) > kernel->max_threads)
            group.sides[k] /= 2;
    return group;
}

static void set_free(draft *d, size_t input, double value, const char *why)
{
    d->values[input] = value;
    d->guesses[input].value = mw_term_of(input, 1);
    d->guesses[input].is_free = true;
    d->guesses[input].is_bound = false;
    d->guesses[input].why = why;
}

void mw_guess_as_free(draft *d, size_t input)
{
    const mw_roles *r = d->roles;
    const mw_inputs bit = UINT64_C(1) << input;
    if (bit & r->shifts)
        set_free(d, input, SMALL, "the length of a shift");
    else if (bit & r->divisors)
        set_free(d, input, DIVISOR, "a divisor of ids");
    else if (bit & r->lane_bounds)
        set_free(d, input, ROW_OF_GROUP, "the length of a row that work-items share");
    else if (bit & r->loop_bounds)
        set_free(d, input, d->dimensions > 1 && bit & r->in_addresses ? SMALL : ROW_OF_ITEM,
                 "the bound of a loop");
    else if (bit & r->thresholds)
        set_free(d, input, HALF_OF_DEFAULTS, "a limit on loaded values");
    else if (bit & r->item_strides)
        set_free(d, input, bit & r->byte_strides ? r->inputs[input].access_bytes : 1, "a stride");
    else if (bit & (r->group_strides | r->row_strides))
        set_free(d, input, bit & r->group_strides ? ROW_OF_GROUP : ROW_OF_ITEM, "a stride");
    else if (bit & r->in_addresses)
        set_free(d, input, 0, "an offset");
    else
        set_free(d, input, 1, NULL);
}

term mw_all_items(const draft *d)
{
    return mw_term_of(VAR_SIZE, (int)d->dimensions * d->power);
}

static void tie(draft *d, size_t input, term value, const char *why)
{
    if ((d->roles->byte_strides & ~d->roles->loop_bounds) >> input & 1)
        value.factor *= d->roles->inputs[input].access_bytes;
    d->guesses[input] = (guess){.value = value, .why = why};
}

/* A stride with no other role is as long as the row that some loop walks along. */
static void guess_stride(draft *d, size_t input)
{
    const mw_roles *r = d->roles;
    const mw_inputs bit = UINT64_C(1) << input, strides = r->item_strides | r->group_strides;
    const mw_inputs widths = ~(strides | r->plane_strides | r->id_bounds | r->table_sizes | r->masks);
    mw_inputs rows = bit & r->item_strides ? 0 : r->lane_bounds & widths;
    rows = rows ? rows : r->loop_bounds & widths;
    if (rows && !(bit & r->item_strides && r->plane_strides & ~strides))
        tie(d, input, mw_term_of((size_t)__builtin_ctzll(rows), 1),
            "a stride, taken for the length of a row");
}

static void guess_number(draft *d, size_t input)
{
    const mw_roles *r = d->roles;
    const mw_inputs bit = UINT64_C(1) << input, strides = r->item_strides | r->group_strides;
    mw_guess_as_free(d, input);
    if (bit & (r->masks | r->table_sizes) && !(bit & r->id_bounds)) {
        tie(d, input, mw_all_items(d),
            bit & r->masks ? "a mask, one less than a power of two" : "the size of a table");
        d->guesses[input].is_mask = bit & r->masks;
    } else if (d->dimensions > 1 ? bit & (strides | r->plane_strides)
                                 : bit & r->plane_strides & ~strides & ~r->divisors) {
        tie(d, input, mw_term_of(VAR_SIZE, d->dimensions > 1 ? 1 : d->power),
            "a stride, taken for the width of the launch");
    } else if (bit & (strides | r->row_strides) & ~(r->loop_bounds | r->lane_bounds | r->divisors)) {
        guess_stride(d, input);
    }
}

static void guess_bound(draft *d, size_t input)
{
    const mw_input *bound = &d->roles->inputs[input];
    term value = mw_term_of(VAR_SIZE, bound->power > 1 ? 1 : d->power);
    for (size_t k = 0; k < d->roles->count; k++)
        value = mw_term_times(value, &d->guesses[k].value,
                              (int)(bound->times >> k & 1) - (int)(bound->over >> k & 1));
    if (value.powers[VAR_SIZE] < 1 || !isfinite(mw_term_value(&value, d->values)))
        value = mw_term_of(VAR_SIZE, 1);
    if (d->roles->in_divisors >> input & 1) /* too low a bound would divide by zero, in a few groups only */
        value.factor *= GENEROUS;
    while (d->dimensions == 1 && mw_term_value(&value, d->values) < LEAST_BOUND &&
           d->values[VAR_SIZE] < 16 * MIB)
        d->values[VAR_SIZE] *= 2;
    d->guesses[input] =
        (guess){.value = value, .is_bound = true, .why = "a bound on ids, matched to the launch"};
}

static void guess_buffer(draft *d, size_t input)
{
    const mw_roles *r = d->roles;
    const mw_inputs bit = UINT64_C(1) << input;
    const mw_scalar scalar = mw_array_type(d, r->inputs[input].arg).scalar;
    const uint64_t bytes = d->request->kernel->parameters[r->inputs[input].arg].element_bytes;
    guess *g = &d->guesses[input];
    if (mw_scalar_is_real(scalar))
        return;
    if (bit & r->counters || bit & r->sentinels & ~r->indices)
        g->fill = FILL_ZEROS;
    else if (bit & r->links)
        g->fill = FILL_FOREST;
    else if (bit & r->trip_counts & r->indices)
        g->fill = bytes == 2 * (uint64_t)mw_scalar_bytes(scalar) ? FILL_ROW_SPANS : FILL_ROW_STARTS;
    else if (bit & r->trip_counts)
        g->fill = FILL_ROW_LENGTHS;
    else if (bit & r->indices)
        *g = (guess){.fill = FILL_INDICES, .value = mw_all_items(d)};
    if (g->fill == FILL_INDICES && (bit & r->local_indices || mw_scalar_bytes(scalar) < 4))
        set_free(d, input, scalar == MW_CHAR ? BINS / 2 : BINS, "the range of these indices");
}

draft mw_guess_draft(const mw_init_request *request, const mw_roles *roles)
{
    const unsigned ids = roles->group_ids;
    draft d = {.request = request, .roles = roles, .dimensions = ids >= 4 ? 3 : ids >= 2 ? 2 : 1, .power = 1};
    for (size_t k = 0; k < roles->count; k++)
        if (d.dimensions == 1 && roles->inputs[k].power > d.power && roles->inputs[k].power <= 3)
            d.power = roles->inputs[k].power;
    set_shape(&d, first_shape(&d));
    d.values[VAR_ROW_LENGTH] = ROW_OF_ITEM;
    for (size_t k = 0; k < roles->count; k++)
        (roles->buffers >> k & 1 ? guess_buffer : guess_number)(&d, k);

    /* One bound may be a factor of another, so none is left as a parameter while they are worked out. */
    for (size_t k = 0; k < roles->count; k++)
        if (roles->id_bounds >> k & 1)
            d.guesses[k].value = mw_term_of(VAR_SIZE, 1);
    for (size_t k = 0; k < roles->count; k++)
        if (roles->id_bounds >> k & 1)
            guess_bound(&d, k);
    return d;
}
