/* Lowers the pieces in order, and turns registers into SSA values. A live register gets a phi where its
 * values may differ by the way that a warp came, and where one leaves its loop. */
#include "base/alloc.h"
#include "trace/kernel/ptx/lowering.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SET_BYTES = 256 << 20 };

/* By position in the flow. The values are those of the registers that are live into the piece, in their
 * order. */
typedef struct {
    uint64_t *live, *written; /* sets of crossing registers */
    ir_value *entering, *leaving[2];
    bool *differs; /* among the edges that have reached it so far */
    uint32_t first_block, last_block;
} piece_state;

/* A register crosses if some piece reads it before writing it. */
typedef struct {
    lowering *l;
    piece_state *states;
    uint32_t *numbers; /* of each register among those that cross, plus 1; or 0 */
    uint32_t *crossing, *last_writer;
    uint32_t crossing_count, position;
    size_t words;        /* in a set */
    uint32_t *positions; /* of each block's piece */
    size_t position_capacity;
} converter;

#define FOR_EACH_IN_SET(number, set, words)       \
    for (size_t word = 0; word < (words); word++) \
        for (uint64_t rest = (set)[word], number; \
             rest && ((number) = 64 * word + (uint64_t)__builtin_ctzll(rest), true); rest &= rest - 1)

static const piece *piece_at(const converter *c, uint32_t position)
{
    return &c->l->pieces[c->l->flow.nodes[position].block];
}

static unsigned side_count(const piece *p)
{
    return p->exit == IR_BRANCH ? 2 : p->exit == IR_JUMP;
}

static uint32_t successor(const converter *c, uint32_t position, unsigned side)
{
    return c->l->flow.positions[piece_at(c, position)->next[side]];
}

static const ptx_operand *tested_operand(lowering *l, const piece *p)
{
    return p->choice == IR_NONE ? &l->module->operands[p->test->guard] : mw_operand(l, 0);
}

static void visit_pieces(converter *c, register_visitor visit)
{
    lowering *l = c->l;
    memset(c->last_writer, 0xff, l->register_count * sizeof *c->last_writer);
    for (c->position = 0; c->position < l->flow.count; c->position++) {
        const piece *p = piece_at(c, c->position);
        for (uint32_t k = p->first; k < p->end; k++) {
            mw_take_statement(l, p->frame, &l->module->statements[k]);
            mw_visit_registers(l, visit, c);
        }
        if (p->exit == IR_BRANCH) {
            mw_take_statement(l, p->frame, p->test);
            mw_visit_operand(l, tested_operand(l, p), false, visit, c);
        }
    }
}

static void find_crossing(lowering *l, uint32_t index, bool is_written, void *context)
{
    converter *c = context;
    (void)l;
    if (is_written) {
        c->last_writer[index] = c->position;
    } else if (c->last_writer[index] != c->position && !c->numbers[index]) {
        c->crossing[c->crossing_count] = index;
        c->numbers[index] = ++c->crossing_count;
    }
}

static void note_use(lowering *l, uint32_t index, bool is_written, void *context)
{
    const converter *c = context;
    const piece_state *state = &c->states[c->position];
    const uint32_t number = c->numbers[index] - 1;
    (void)l;
    if (!c->numbers[index])
        return;
    const uint64_t bit = UINT64_C(1) << number % 64;
    if (is_written)
        state->written[number / 64] |= bit;
    else
        state->live[number / 64] |= bit & ~state->written[number / 64];
}

static bool spread_liveness(const converter *c)
{
    uint64_t news = 0;
    for (uint32_t position = c->l->flow.count; position-- > 0;) {
        const piece_state *own = &c->states[position];
        for (unsigned side = 0; side < side_count(piece_at(c, position)); side++) {
            const uint64_t *later = c->states[successor(c, position, side)].live;
            for (size_t k = 0; k < c->words; k++) {
                news |= later[k] & ~own->written[k] & ~own->live[k];
                own->live[k] |= later[k] & ~own->written[k];
            }
        }
    }
    return news != 0;
}

/* Afterwards a header's `written` is that of its whole loop. */
static uint64_t *find_liveness(converter *c)
{
    lowering *l = c->l;
    visit_pieces(c, find_crossing);
    c->words = (c->crossing_count + 63) / 64;
    if (2 * c->words * l->flow.count > MAX_SET_BYTES / sizeof(uint64_t))
        mw_ir_fail(l->b, "the kernel is too large to trace: %u registers are live across %u blocks",
                   c->crossing_count, l->flow.count);
    uint64_t *sets = l->b->failed ? NULL : mw_alloc(2 * c->words * l->flow.count, sizeof *sets, l->b->error);
    if (!succeeded(l, sets) || !sets)
        return sets;
    for (uint32_t k = 0; k < l->flow.count; k++)
        c->states[k] =
            (piece_state){.live = sets + 2 * c->words * k, .written = sets + 2 * c->words * k + c->words};
    visit_pieces(c, note_use);
    while (spread_liveness(c))
        continue;
    for (uint32_t position = l->flow.count; position-- > 0;) {
        const flow_node *node = &l->flow.nodes[position];
        const uint32_t header = node->loop == position ? node->outer_loop : node->loop;
        for (size_t k = 0; header != IR_NONE && k < c->words; k++)
            c->states[header].written[k] |= c->states[position].written[k];
    }
    return sets;
}

static bool leaves_loop(const converter *c, ir_value value, uint32_t position)
{
    const ir_instruction *definition = &c->l->b->kernel->code[value];
    const control_flow *flow = &c->l->flow;
    return !definition->is_fixed &&
           !flow_contains(flow, flow->nodes[c->positions[definition->block]].loop, position);
}

static void enter_piece(converter *c, uint32_t position)
{
    lowering *l = c->l;
    const piece_state *state = &c->states[position];
    const bool is_header = l->flow.nodes[position].loop == position;
    size_t k = 0;
    FOR_EACH_IN_SET(number, state->live, state->entering ? c->words : 0)
    {
        register_state *r = &l->registers[c->crossing[number]];
        state->differs[k] |= (is_header && state->written[word] >> number % 64 & 1) ||
                             leaves_loop(c, state->entering[k], position);
        if (state->differs[k])
            state->entering[k] = mw_ir_append(l->b, (ir_instruction){.how = {OP_PHI, r->bits, r->bits, 0}});
        r->value = state->entering[k++];
    }
}

static void leave_piece(converter *c, uint32_t position, unsigned side)
{
    lowering *l = c->l;
    const uint32_t next = successor(c, position, side);
    piece_state *later = &c->states[next];
    size_t count = 0, k = 0;
    for (size_t word = 0; word < c->words; word++)
        count += (size_t)__builtin_popcountll(later->live[word]);
    ir_value *values = c->states[position].leaving[side] = mw_alloc(count, sizeof *values, l->b->error);
    const bool is_first = !later->entering;
    if (is_first) {
        later->entering = mw_alloc(count, sizeof *later->entering, l->b->error);
        later->differs = mw_alloc(count, sizeof *later->differs, l->b->error);
    }
    if (!succeeded(l, values && later->entering && later->differs))
        return;
    FOR_EACH_IN_SET(number, later->live, c->words)
    {
        values[k] = mw_register_value(l, c->crossing[number]);
        if (is_first)
            later->entering[k] = values[k];
        later->differs[k] |= next > position && later->entering[k] != values[k];
        k++;
    }
}

static ir_value condition_of(lowering *l, const piece *p)
{
    if (!p->test)
        return 0;
    mw_take_statement(l, p->frame, p->test);
    mw_take_place(l);
    if (p->exit != IR_BRANCH)
        return 0;
    const ir_value tested = mw_read(l, tested_operand(l, p), bits_type(p->choice == IR_NONE ? 1 : 32));
    return p->choice == IR_NONE ? tested : ir_with(l->b, OP_EQ, tested, p->choice);
}

static void note_blocks(converter *c, uint32_t position)
{
    lowering *l = c->l;
    if (!succeeded(l, !l->b->failed && mw_reserve(&c->positions, &c->position_capacity, l->b->block + 1U,
                                                  sizeof *c->positions, l->b->error)))
        return;
    for (uint32_t k = c->states[position].first_block; k <= l->b->block; k++)
        c->positions[k] = position;
    c->states[position].last_block = l->b->block;
}

static void lower_piece(converter *c, uint32_t position)
{
    lowering *l = c->l;
    const piece *p = piece_at(c, position);
    if (position > 0)
        mw_ir_begin_block(l->b);
    c->states[position].first_block = l->b->block;
    enter_piece(c, position);
    for (uint32_t k = p->first; k < p->end && !l->b->failed; k++) {
        mw_take_statement(l, p->frame, &l->module->statements[k]);
        if (mw_has_opcode(l->statement, ".nounroll") && l->flow.nodes[position].loop != IR_NONE)
            l->b->kernel->blocks[c->states[l->flow.nodes[position].loop].first_block].requested_unroll = 1;
        mw_lower_statement(l, p->is_guarded);
    }
    const ir_value condition = condition_of(l, p);
    for (unsigned side = 0; side < side_count(p) && !l->b->failed; side++)
        leave_piece(c, position, side);
    mw_ir_end_block(l->b, p->exit, condition);
    note_blocks(c, position);
}

static void link_piece(const converter *c, uint32_t position)
{
    ir_builder *b = c->l->b;
    const flow_node *node = &c->l->flow.nodes[position];
    const piece_state *own = &c->states[position];
    ir_block *first = &b->kernel->blocks[own->first_block], *last = &b->kernel->blocks[own->last_block];
    for (unsigned side = 0; side < ir_edge_count(last); side++) {
        const piece_state *later = &c->states[successor(c, position, side)];
        const uint32_t first_move = (uint32_t)b->kernel->move_count;
        size_t k = 0;
        FOR_EACH_IN_SET(number, later->live, c->words)
        {
            (void)number;
            if (later->differs[k])
                mw_ir_add_move(b, later->entering[k], own->leaving[side][k]);
            k++;
        }
        last->edges[side] =
            (ir_edge){later->first_block, first_move, (uint32_t)b->kernel->move_count - first_move};
    }
    for (ir_block *block = first; block <= last; block++)
        block->loop = node->loop == IR_NONE ? IR_NONE : c->states[node->loop].first_block;
    if (node->loop == position) {
        first->outer_loop = node->outer_loop == IR_NONE ? IR_NONE : c->states[node->outer_loop].first_block;
        first->latch = c->states[node->last].last_block;
    }
}

void mw_lower_pieces(lowering *l)
{
    mw_error *error = l->b->error;
    converter c = {.l = l,
                   .states = mw_alloc(l->flow.count, sizeof *c.states, error),
                   .numbers = mw_alloc(l->register_count, sizeof *c.numbers, error),
                   .crossing = mw_alloc(l->register_count, sizeof *c.crossing, error),
                   .last_writer = mw_alloc(l->register_count, sizeof *c.last_writer, error)};
    uint64_t *sets =
        succeeded(l, c.states && c.numbers && c.crossing && c.last_writer) ? find_liveness(&c) : NULL;
    for (uint32_t k = 0; sets && k < l->flow.count && !l->b->failed; k++)
        lower_piece(&c, k);
    for (uint32_t k = 0; sets && k < l->flow.count && !l->b->failed; k++)
        link_piece(&c, k);
    for (uint32_t k = 0; c.states && k < l->flow.count; k++) {
        free(c.states[k].entering);
        free(c.states[k].leaving[0]);
        free(c.states[k].leaving[1]);
        free(c.states[k].differs);
    }
    free(sets);
    free(c.states);
    free(c.numbers);
    free(c.crossing);
    free(c.last_writer);
    free(c.positions);
}
