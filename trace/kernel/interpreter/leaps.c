/* Samples a counted loop. The warp runs some iterations as themselves, to warm the caches, and then a span
 * whose events each stand for several. It then leaps over the iterations that those stood for, by advancing
 * the loop's inductions. A long loop is covered in a few such pieces, in case its data changes on the way.
 *
 * With 10,000 iterations left and a span of 32, each event of the span stands for 312, the leap is 311 * 32
 * iterations, and 16 are left to run. A span ends before any lane does, so a leap never changes the mask.
 * Nothing but the trip count decides a leap, so warps that meet at barriers all make the same ones. */
#include "trace/kernel/interpreter/interpreter.h"

#include <math.h>

/* Loops this short are not worth a look. Strided accesses repeat their use of a line within LINE_PERIOD. */
enum { SHORT_TRIPS = 4, LEAST_SPAN = 8, LINE_PERIOD = 32, MOST_PIECES = 4, OUTLINE_PIECES = 128 };

#define NEVER UINT64_MAX

typedef struct {
    _Alignas(warp_value) uint8_t bytes[sizeof(warp_value) + MW_MAX_LANES * sizeof(uint64_t)];
} scratch;

static loop_state *states_of(const context *c)
{
    return (loop_state *)((uint8_t *)c->warp + c->interpreter->loops_at);
}

/* An outline has no caches to warm, and does better with many pieces of one round each. */
static bool is_outline(const context *c)
{
    return c->interpreter->program->mode == MW_TRACE_OUTLINE;
}

static double allowed_trips(const context *c, const counted_loop *loop)
{
    return fmax(c->interpreter->allowance / loop->cost, is_outline(c) ? 2 * OUTLINE_PIECES : 0);
}

static uint64_t warming_trips(const context *c, const counted_loop *loop)
{
    if (loop->repeats_exactly)
        return loop->is_innermost ? SHORT_TRIPS : 1;
    const double trips = allowed_trips(c, loop) / (is_outline(c) ? 2 : 3);
    return trips < UINT32_MAX ? (uint64_t)fmax(trips, loop->is_innermost ? SHORT_TRIPS : 1) : NEVER;
}

void mw_enter_loop(const context *c, const counted_loop *loop)
{
    states_of(c)[loop->depth] = (loop_state){.wait = warming_trips(c, loop), .weight = 1};
}

/* The least and the most further iterations that a running lane is sure to finish without leaving. */
static void count_sure_trips(const context *c, const counted_loop *loop, uint64_t *least, uint64_t *most)
{
    const induction *moves = &c->interpreter->program->inductions[loop->first_induction];
    const warp_value *counter = value_at(c, loop->counter), *bound = value_at(c, loop->bound),
                     *phi = value_at(c, moves->phi), *next = value_at(c, moves->next);
    const bool lanes_agree = is_uniform(counter) && is_uniform(bound) && is_uniform(phi) && is_uniform(next);
    *least = NEVER;
    *most = 0;
    for (uint64_t left = c->warp->mask; left; left = lanes_agree ? 0 : left & (left - 1)) {
        const unsigned lane = first_lane(left), bits = moves->bits < loop->bits ? moves->bits : loop->bits;
        const int64_t stride = ir_signed(lane_of(next, lane) - lane_of(phi, lane), bits);
        const uint64_t bias = loop->is_signed ? UINT64_C(1) << (loop->bits - 1) : 0,
                       from = lane_of(counter, lane) ^ bias, to = lane_of(bound, lane) ^ bias;
        const uint64_t trips = stride > 0 && from < to   ? (to - from - 1) / (uint64_t)stride
                               : stride < 0 && from > to ? (from - to - 1) / (0 - (uint64_t)stride)
                                                         : 0;
        *least = trips < *least ? trips : *least;
        *most = trips > *most ? trips : *most;
    }
}

static void leap(const context *c, const counted_loop *loop, uint64_t trips)
{
    const induction *moves = &c->interpreter->program->inductions[loop->first_induction];
    scratch spaces[3];
    warp_value *count = (warp_value *)&spaces[0], *stride = (warp_value *)&spaces[1],
               *distance = (warp_value *)&spaces[2];
    count->has_lanes = stride->has_lanes = distance->has_lanes = false;
    for (const induction *move = moves; move < moves + loop->induction_count; move++) {
        const warp_value *phi = value_at(c, move->phi);
        warp_value *next = value_at(c, move->next);
        ir_operation how = {OP_SUB, move->bits, move->bits, 0};
        set_affine(count, (trips + 1) & ir_mask(move->bits), 0);
        mw_compute_quickly(how, next, phi, count, c->lanes, stride);
        how.op = OP_MUL;
        mw_compute_quickly(how, stride, count, count, c->lanes, distance);
        how.op = OP_ADD;
        mw_compute_quickly(how, phi, distance, count, c->lanes, next);
    }
}

static unsigned pieces_of(const context *c, const counted_loop *loop)
{
    if (loop->repeats_exactly)
        return 1;
    return is_outline(c) ? (unsigned)(allowed_trips(c, loop) / 2)
                         : (unsigned)fmin(fmax(allowed_trips(c, loop) / (4 * LINE_PERIOD), 1), MOST_PIECES);
}

/* In whole rounds of an unrolled loop, since their iterations differ in what they issue. */
static uint64_t span_of(const context *c, const counted_loop *loop)
{
    const uint64_t round = c->interpreter->program->blocks[loop->header].unroll;
    if (loop->repeats_exactly || is_outline(c))
        return round;
    const double wanted = allowed_trips(c, loop) / 3 / pieces_of(c, loop);
    uint64_t span = loop->is_innermost && loop->cost < LEAST_SPAN ? LEAST_SPAN : loop->is_innermost ? 2 : 1;
    while (span < LINE_PERIOD && 2 * (double)span <= wanted)
        span *= 2;
    if (wanted > LINE_PERIOD)
        span = (uint64_t)wanted / LINE_PERIOD * LINE_PERIOD;
    return round_up(span, round);
}

/* Returns whether a span begins. */
static bool plan_leap(const context *c, const counted_loop *loop, loop_state *state)
{
    const uint64_t span = span_of(c, loop);
    uint64_t least, most;
    count_sure_trips(c, loop, &least, &most);
    if (!state->portion)
        state->portion = most / pieces_of(c, loop) + 2 * span;
    uint64_t weight = (least < state->portion ? least : state->portion) / span;
    /* With the iteration between them, an outline's pieces are an odd number long, and so follow no period.
     */
    weight -= is_outline(c) && !loop->repeats_exactly && weight > 2 && weight % 2;
    if (weight < 2) {
        state->wait = most < 2 * span ? NEVER : least + 1;
        return false;
    }
    *state = (loop_state){span, (weight - 1) * span, state->portion, (float)weight};
    return true;
}

bool mw_sample_loop(const context *c, const counted_loop *loop)
{
    loop_state *state = &states_of(c)[loop->depth];
    if (--state->wait > 0)
        return false;
    if (!state->leap)
        return plan_leap(c, loop, state);
    leap(c, loop, state->leap);
    state->wait = loop->repeats_exactly || !loop->is_innermost || is_outline(c) ? 1 : SHORT_TRIPS;
    state->leap = 0;
    state->weight = 1;
    return true;
}

void mw_reweigh(const context *c, const counted_loop *loop)
{
    const interpreter *m = c->interpreter;
    float weight = 1;
    c->warp->sampling.is_guess = false;
    for (uint32_t header = loop->header; header != IR_NONE; header = m->kernel->blocks[header].outer_loop) {
        if (!m->program->blocks[header].counted)
            continue;
        const counted_loop *around = &m->program->loops[m->program->blocks[header].counted - 1];
        const float own = states_of(c)[around->depth].weight;
        weight *= own;
        c->warp->sampling.is_guess |= own > 1 && !around->repeats_exactly;
    }
    c->warp->sampling.skipped = weight - 1;
}
