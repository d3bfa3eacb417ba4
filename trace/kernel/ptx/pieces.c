/* Cuts the kernel into pieces at its labels and branches, inlines its calls, and gives each loop one latch.
 */
#include "base/alloc.h"
#include "trace/kernel/ptx/lowering.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One frame's function. starts[k] is the piece that begins at its statement k, if one does. */
typedef struct {
    lowering *l;
    uint32_t frame;
    const ptx_statement *statements;
    uint32_t first, count, *starts;
} cutter;

static uint32_t add_piece(lowering *l, piece made)
{
    if (!succeeded(l, !l->b->failed && mw_grow(l->pieces, l->piece_capacity, l->piece_count, l->b->error)))
        return 0;
    l->pieces[l->piece_count] = made;
    return (uint32_t)l->piece_count++;
}

static piece jump(uint32_t frame_index, uint32_t to)
{
    return (piece){.frame = frame_index, .exit = IR_JUMP, .choice = IR_NONE, .next = {to}};
}

static const ptx_function *callee_of(const lowering *l, const ptx_statement *call)
{
    const ptx_operand *operands = l->module->operands + call->first_operand;
    for (uint32_t k = 0; k < call->operand_count && k < 2; k++)
        if (operands[k].kind == PTX_FUNCTION)
            return &l->module->functions[operands[k].index];
    return NULL;
}

static bool ends_piece(const lowering *l, const ptx_statement *s)
{
    const instruction_kind *kind = mw_kind_of(s);
    if (mw_has_opcode(s, "call"))
        return !callee_of(l, s) || strcmp(callee_of(l, s)->name, "vprintf") != 0;
    if (!kind) /* a branch or an exit, or else it is about to be refused */
        return true;
    return s->guard != PTX_NONE &&
           (kind->traits & HAS_EFFECT || strstr(s->opcode, "_group") || strstr(s->opcode, "wait_all"));
}

static uint32_t add_frame(lowering *l, const ptx_function *function, frame made)
{
    made.function = function;
    made.first_register = mw_new_registers(l, function->register_count);
    made.entry = add_piece(l, jump((uint32_t)l->frame_count, 0));
    if (succeeded(l, !l->b->failed && mw_grow(l->frames, l->frame_capacity, l->frame_count, l->b->error)))
        l->frames[l->frame_count++] = made;
    return made.entry;
}

static piece inline_call(const cutter *c, uint32_t continuation)
{
    lowering *l = c->l;
    const ptx_function *callee = callee_of(l, l->statement);
    char what[256];
    if (callee && strcmp(callee->name, "__assertfail") == 0)
        return (piece){.frame = c->frame, .exit = IR_UNREACHABLE, .choice = IR_NONE};
    if (!callee) {
        mw_refuse(l, "calls through a pointer, as to virtual functions,");
    } else if (!callee->has_body) {
        snprintf(what, sizeof what, "calls to %.150s, which this file does not define,", callee->name);
        mw_refuse(l, what);
    }
    for (uint32_t k = c->frame; k != IR_NONE; k = l->frames[k].caller)
        if (l->frames[k].function == callee)
            mw_refuse(l, "recursive calls");
    const frame inlined = {.caller = c->frame, .call = l->statement, .continuation = continuation};
    return jump(c->frame, l->b->failed ? 0 : add_frame(l, callee, inlined));
}

static uint32_t piece_at(const cutter *c, const ptx_operand *label)
{
    if (label->kind == PTX_LABEL)
        return c->starts[label->index];
    mw_take_place(c->l);
    mw_ir_fail(c->l->b, "%s leads to no label of its function", c->l->statement->opcode);
    return 0;
}

/* brx.idx becomes a chain of tests. */
static piece choose_target(const cutter *c)
{
    lowering *l = c->l;
    const ptx_operand *table = mw_operand(l, 1);
    const ptx_statement *targets =
        table->kind == PTX_LABEL && table->index < c->count ? &c->statements[table->index] : NULL;
    if (!targets || !mw_has_opcode(targets, ".branchtargets") || targets->operand_count == 0) {
        mw_refuse(l, NULL);
        return jump(c->frame, 0);
    }
    const ptx_operand *labels = l->module->operands + targets->first_operand;
    piece chain = jump(c->frame, piece_at(c, &labels[targets->operand_count - 1]));
    for (uint32_t k = targets->operand_count - 1; k-- > 0;)
        chain = (piece){.frame = c->frame,
                        .exit = IR_BRANCH,
                        .test = l->statement,
                        .choice = k,
                        .next = {piece_at(c, &labels[k]), add_piece(l, chain)}};
    return chain;
}

static piece leave_function(const cutter *c)
{
    const frame *own = &c->l->frames[c->frame];
    return own->call ? jump(c->frame, own->continuation)
                     : (piece){.frame = c->frame, .exit = IR_RETURN, .choice = IR_NONE};
}

/* What the statement at `index` does if its guard holds. */
static piece action_of(const cutter *c, uint32_t index)
{
    const ptx_statement *s = &c->statements[index];
    mw_take_statement(c->l, c->frame, s);
    if (mw_has_opcode(s, "bra"))
        return jump(c->frame, piece_at(c, mw_operand(c->l, 0)));
    if (mw_has_opcode(s, "brx"))
        return choose_target(c);
    if (mw_has_opcode(s, "call"))
        return inline_call(c, c->starts[index + 1]);
    if (mw_has_opcode(s, "ret"))
        return leave_function(c);
    const bool traps = mw_has_opcode(s, "trap") || mw_has_opcode(s, "brkpt");
    if (traps || mw_has_opcode(s, "exit"))
        return (piece){.frame = c->frame, .exit = traps ? IR_UNREACHABLE : IR_RETURN, .choice = IR_NONE};
    piece alone = jump(c->frame, c->starts[index + 1]);
    alone.first = c->first + index;
    alone.end = alone.first + 1;
    alone.is_guarded = true;
    return alone;
}

static piece end_with(const cutter *c, uint32_t index)
{
    const ptx_statement *s = &c->statements[index];
    piece action = action_of(c, index);
    action.test = s;
    if (s->guard == PTX_NONE && !action.is_guarded)
        return action;
    const uint32_t taken = mw_has_opcode(s, "bra") ? action.next[0] : add_piece(c->l, action);
    if (s->guard == PTX_NONE || taken == c->starts[index + 1])
        return jump(c->frame, taken);
    return (piece){.frame = c->frame,
                   .exit = IR_BRANCH,
                   .test = s,
                   .choice = IR_NONE,
                   .next = {taken, c->starts[index + 1]}};
}

static void find_starts(const cutter *c)
{
    lowering *l = c->l;
    c->starts[c->count] = 1;
    for (uint32_t k = 0; k < c->count; k++) {
        const ptx_statement *s = &c->statements[k];
        c->starts[k + 1] |= ends_piece(l, s);
        for (uint32_t j = 0; j < s->operand_count; j++)
            if (l->module->operands[s->first_operand + j].kind == PTX_LABEL)
                c->starts[l->module->operands[s->first_operand + j].index] = 1;
    }
    /* The entry stays apart, so that no loop's header is the kernel's first block. */
    c->starts[0] = 1;
    for (uint32_t k = 0; k <= c->count; k++)
        c->starts[k] = c->starts[k] ? add_piece(l, jump(c->frame, 0)) : 0;
    if (!l->b->failed)
        l->pieces[l->frames[c->frame].entry].next[0] = c->starts[0];
}

static void cut_function(lowering *l, uint32_t frame_index)
{
    const ptx_function *f = l->frames[frame_index].function;
    const cutter c = {l,
                      frame_index,
                      f->statement_count ? l->module->statements + f->first_statement : NULL,
                      f->first_statement,
                      f->statement_count,
                      mw_alloc(f->statement_count + 1, sizeof(uint32_t), l->b->error)};
    if (succeeded(l, c.starts))
        find_starts(&c);
    for (uint32_t first = 0, end = 0; first <= c.count && !l->b->failed; first = ++end) {
        while (end < c.count && !ends_piece(l, &c.statements[end]) && !c.starts[end + 1])
            end++;
        const bool runs_on = end < c.count && !ends_piece(l, &c.statements[end]);
        piece made = end == c.count ? leave_function(&c)
                     : runs_on      ? jump(frame_index, c.starts[end + 1])
                                    : end_with(&c, end);
        made.first = c.first + first;
        made.end = c.first + end + runs_on;
        if (!l->b->failed)
            l->pieces[c.starts[first]] = made;
    }
    free(c.starts);
}

static unsigned next_count(const piece *p)
{
    return p->exit == IR_BRANCH ? 2 : p->exit == IR_JUMP;
}

/* The side of a branch that falls through stays first. */
static void order_pieces(lowering *l)
{
    flow_edge *edges = mw_alloc(2 * l->piece_count, sizeof *edges, l->b->error);
    size_t count = 0;
    mw_flow_release(&l->flow);
    for (uint32_t k = 0; edges && k < l->piece_count; k++)
        for (unsigned side = next_count(&l->pieces[k]); side-- > 0;)
            edges[count++] = (flow_edge){k, l->pieces[k].next[side]};
    succeeded(l, edges && mw_flow_find(edges, count, (uint32_t)l->piece_count, &l->flow, l->b->error));
    free(edges);
}

/* Returns whether the loop needed a new latch. */
static bool join_back_edges(lowering *l, uint32_t header)
{
    const flow_node *nodes = l->flow.nodes;
    const uint32_t target = nodes[header].block;
    uint32_t back_edges = 0, source = 0;
    for (uint32_t k = header; k <= nodes[header].last; k++)
        for (unsigned side = 0; side < next_count(&l->pieces[nodes[k].block]); side++)
            if (l->pieces[nodes[k].block].next[side] == target) {
                back_edges++;
                source = k;
            }
    if (back_edges == 1 && nodes[source].loop == header)
        return false;
    const uint32_t latch = add_piece(l, jump(l->pieces[target].frame, target));
    for (uint32_t k = header; k <= nodes[header].last; k++)
        for (unsigned side = 0; side < 2; side++)
            if (l->pieces[nodes[k].block].next[side] == target)
                l->pieces[nodes[k].block].next[side] = latch;
    return true;
}

static void refuse_side_entry(lowering *l)
{
    const piece *from = &l->pieces[l->flow.side_entry];
    mw_take_statement(l, from->frame,
                      from->test ? from->test : &l->module->statements[from->end ? from->end - 1 : 0]);
    mw_refuse(l, "jumps into the middle of a loop");
}

void mw_cut_pieces(lowering *l)
{
    size_t statements = 0;
    mw_new_registers(l, CARRY_REGISTER + 1);
    add_frame(l, l->entry, (frame){.caller = IR_NONE});
    for (uint32_t k = 0; k < l->frame_count && !l->b->failed; k++) {
        statements += l->frames[k].function->statement_count + 1;
        if (statements > IR_MAX_INSTRUCTIONS)
            mw_ir_fail(l->b, "the kernel is too large to trace: over %d instructions", IR_MAX_INSTRUCTIONS);
        cut_function(l, k);
    }
    if (!l->b->failed)
        order_pieces(l);
    if (!l->b->failed && l->flow.side_entry != IR_NONE)
        refuse_side_entry(l);
    bool changed = false;
    for (uint32_t k = 0; k < l->flow.count && !l->b->failed; k++)
        changed |= l->flow.nodes[k].loop == k && join_back_edges(l, k);
    if (changed && !l->b->failed)
        order_pieces(l);
}
