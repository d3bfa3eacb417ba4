/* Runs a warp in lockstep to its next event.
 *
 * When lanes part at a branch, those bound for the earliest block run first, and lanes that reach the same
 * block join up. Given the order of the blocks, that reconverges at the post-dominator or sooner. */
#include "trace/kernel/interpreter/affine.h"

#include <string.h>

typedef enum { KEEP_GOING, PAUSE, FAIL } outcome;

/* While loops are sampled, one that makes no request reports its work this often. */
enum { REPORTED_INSTRUCTIONS = 4096 };

static uint32_t depth_of(const warp *w, const depth_formula *formula)
{
    uint32_t depth = w->clocks[0];
    for (uint32_t k = 0; k < formula->count; k++) {
        const uint32_t term = w->clocks[formula->terms[k].clock] + formula->terms[k].delay;
        depth = term > depth ? term : depth;
    }
    return depth;
}

static outcome emit(const context *c, mw_event_kind kind, uint32_t depth, mw_event *event)
{
    warp *w = c->warp;
    if (depth > w->highest_depth)
        w->highest_depth = depth;
    else if (w->highest_depth - depth >= MW_DEPTH_WINDOW)
        depth = w->highest_depth - (MW_DEPTH_WINDOW - 1);
    event->kind = kind;
    event->depth = depth;
    event->sampling = w->sampling;
    w->sampling.steps = 0;
    memcpy(event->work, w->work.pipes, sizeof event->work);
    w->instructions += w->work.pipes[MW_PIPE_ISSUE];
    c->interpreter->instructions += w->work.pipes[MW_PIPE_ISSUE];
    w->work = (work_count){{0}};
    return PAUSE;
}

static outcome emit_stop(const context *c, mw_event_kind kind, mw_event *event)
{
    const warp *w = c->warp;
    return emit(c, kind, w->clocks[0] > w->highest_depth ? w->clocks[0] : w->highest_depth, event);
}

static void copy_value(warp_value *to, const warp_value *from, unsigned lanes)
{
    set_affine(to, from->base, from->stride);
    to->is_affine = from->is_affine;
    for (size_t k = 0; !from->is_affine && k < lanes; k += 8)
        memcpy(to->lane + k, from->lane + k, 8 * sizeof *to->lane);
}

/* A phi needs blending only if other lanes have already reached its block. */
static void make_moves(const context *c, const ir_edge *edge, uint64_t mask, bool joins_others)
{
    for (uint32_t k = 0; k < edge->move_count; k++) {
        const move_step *move = &c->interpreter->program->moves[edge->first_move + k];
        if (joins_others && move->is_phi)
            (c->interpreter->is_reference ? mw_blend_plainly : mw_blend)(
                value_at(c, move->to), value_at(c, move->from), mask, c->lanes);
        else
            copy_value(value_at(c, move->to), value_at(c, move->from), c->lanes);
    }
}

/* Sorted, with the earliest block last. */
static waiting_lanes *waiting_list(const context *c)
{
    return (waiting_lanes *)((uint8_t *)c->warp + c->interpreter->waiting_at);
}

static void send_lanes(const context *c, const ir_edge *edge, uint64_t mask)
{
    waiting_lanes *list = waiting_list(c);
    unsigned at = c->warp->waiting_count;
    while (at > 0 && list[at - 1].block < edge->block)
        at--;
    const bool joins_others = at > 0 && list[at - 1].block == edge->block;
    make_moves(c, edge, mask, joins_others);
    if (joins_others) {
        list[at - 1].mask |= mask;
        return;
    }
    for (unsigned k = c->warp->waiting_count++; k > at; k--)
        list[k] = list[k - 1];
    list[at] = (waiting_lanes){mask, edge->block};
}

static uint32_t resume_earliest(const context *c)
{
    const waiting_lanes *next = &waiting_list(c)[--c->warp->waiting_count];
    c->warp->mask = next->mask;
    return next->block;
}

/* Returns the block to run next. */
static uint32_t follow_edges(const context *c, const step *s, const block_plan *block)
{
    warp *w = c->warp;
    uint64_t masks[2] = {w->mask, 0};
    if (block->exit == IR_BRANCH) {
        masks[0] = true_lanes(c, value_at(c, s->in[0]));
        masks[1] = w->mask & ~masks[0];
        if (!masks[0] || !masks[1])
            add_work(&w->work, &c->interpreter->program->blocks[block->edges[!masks[1]].block].masked_work);
    }
    if (w->waiting_count == 0 && (!masks[0] || !masks[1])) {
        const ir_edge *edge = &block->edges[!masks[0]];
        make_moves(c, edge, w->mask, false);
        return edge->block;
    }
    /* The exit goes first, since a back edge overwrites the phis that it may read. */
    const int later = block->edges[1].block > block->edges[0].block;
    if (masks[later])
        send_lanes(c, &block->edges[later], masks[later]);
    if (masks[!later])
        send_lanes(c, &block->edges[!later], masks[!later]);
    return resume_earliest(c);
}

static void advance_clocks(const context *c, const block_plan *block, bool repeats)
{
    warp *w = c->warp;
    add_work(&w->work, &block->work);
    if (block->runs_on)
        return;
    const uint32_t floor = depth_of(w, &block->consumed);
    uint32_t depths[MAX_CLOCKS];
    const clock_update *updates = c->interpreter->program->updates;
    for (uint32_t k = 0; k < block->update_count; k++)
        depths[k] = depth_of(w, &updates[block->first_update + k].formula);
    for (uint32_t k = 0; k < block->update_count; k++)
        w->clocks[updates[block->first_update + k].clock] = depths[k];
    if (block->unroll > 1 && !w->is_repeating)
        add_work(&w->work, &block->setup);
    w->is_repeating = repeats;
    if (w->lone_iterations > 0)
        w->lone_iterations = repeats ? w->lone_iterations - 1 : 0;
    else if (repeats && ++w->iteration < block->unroll)
        return;
    w->iteration = 0;
    w->clocks[0] = floor;
    add_work(&w->work, &block->overhead);
}

/* Raises the floor until `level` lies past every request so far. */
static void start_anew(warp *w, uint32_t level)
{
    if (level != NO_LEVEL && w->clocks[0] + level <= w->highest_depth)
        w->clocks[0] = w->highest_depth + 1 - level;
}

/* With a listing. Only innermost loops have several iterations in a round. */
static void advance_round(const context *c, uint32_t from, uint32_t to)
{
    const block_plan *blocks = c->interpreter->program->blocks;
    warp *w = c->warp;
    add_work(&w->work, &blocks[from].work);
    if (c->interpreter->kernel->blocks[to].loop != to || (to <= from && ++w->iteration < blocks[to].unroll))
        return;
    w->iteration = 0;
    w->is_repeating = to <= from;
    add_work(&w->work, &blocks[to].overhead);
    if (w->is_repeating)
        start_anew(w, blocks[to].first_level);
}

static void leave_block(const context *c, uint32_t from, uint32_t to)
{
    const program *p = c->interpreter->program;
    if (p->is_listed)
        advance_round(c, from, to);
    else
        advance_clocks(c, &p->blocks[from], to == p->blocks[from].head && p->blocks[from].exit <= IR_BRANCH);
}

static outcome miss_barrier(const context *c, uint32_t barrier, unsigned lane, const char *deed)
{
    mw_item_fault(c, c->interpreter->kernel->blocks[barrier].end, lane,
                  "%s: a divergent barrier. Every work-item of a group must reach it, or none", deed);
    return FAIL;
}

/* The hardware counts the warps that arrive at any barrier, and leaves out threads that have ended. */
static outcome reach_cuda_barrier(const context *c, uint32_t block, mw_event *event)
{
    for (unsigned k = 0; k < c->warp->waiting_count; k++)
        if (c->interpreter->program->blocks[waiting_list(c)[k].block].reaches_barrier)
            return miss_barrier(c, block, first_lane(waiting_list(c)[k].mask),
                                "skips this barrier while others wait at it");
    c->warp->barriers++;
    return emit_stop(c, MW_BARRIER, event);
}

static outcome reach_barrier(const context *c, uint32_t block, mw_event *event)
{
    mw_group *group = c->group;
    warp *w = c->warp;
    if (c->interpreter->kernel->is_cuda)
        return reach_cuda_barrier(c, block, event);
    const uint64_t absent = ir_mask(c->lanes) & ~w->mask;
    if (absent)
        return miss_barrier(c, block, first_lane(absent), "skips this barrier while others wait at it");
    if (++w->barriers > group->barriers) {
        if (group->has_ended_warp)
            return miss_barrier(c, block, 0, "waits at this barrier after others have ended");
        group->barriers = w->barriers;
        group->barrier_block = block;
    }
    if (w->barriers == group->barriers && group->barrier_block != block)
        return miss_barrier(c, block, 0, "waits at this barrier while others wait at another");
    return emit_stop(c, MW_BARRIER, event);
}

static outcome finish(const context *c, mw_event *event)
{
    if (c->warp->barriers < c->group->barriers)
        return miss_barrier(c, c->group->barrier_block, 0, "skips this barrier while others wait at it");
    c->group->has_ended_warp = c->warp->has_ended = true;
    emit_stop(c, MW_WARP_END, event);
    if (c->warp->instructions > c->interpreter->longest_warp)
        c->interpreter->longest_warp = c->warp->instructions;
    return PAUSE;
}

static bool check_progress(const context *c, const step *s, const block_plan *header)
{
    const warp *w = c->warp;
    const uint64_t instructions = w->instructions + w->work.pipes[MW_PIPE_ISSUE];
    if (header->is_endless)
        return mw_item_fault(c, s->source, first_lane(w->mask), "is in an endless loop: nothing leaves it");
    if (instructions <= c->interpreter->instruction_limit)
        return true;
    return mw_item_fault(
        c, s->source, first_lane(w->mask),
        "is still in this loop after %u million instructions: an endless loop, or too long a one to trace",
        (unsigned)(instructions / 1000000));
}

static bool all_go_round(const context *c, const step *s, const block_plan *latch, uint32_t header)
{
    if (latch->exit != IR_BRANCH)
        return true;
    const uint64_t holds = true_lanes(c, value_at(c, s->in[0]));
    return !(c->warp->mask & (latch->edges[0].block == header ? ~holds : holds));
}

/* The counted loop that this block is the latch of, or NULL. */
static const counted_loop *loop_closed_by(const interpreter *m, uint32_t block)
{
    const uint32_t counted = m->program->blocks[block].counted;
    const counted_loop *loop = counted ? &m->program->loops[counted - 1] : NULL;
    return loop && m->kernel->blocks[loop->header].latch == block ? loop : NULL;
}

static void go_to(const context *c, uint32_t from, uint32_t to)
{
    const program *p = c->interpreter->program;
    leave_block(c, from, to);
    c->warp->next_step = p->blocks[to].first_step;
    if (p->blocks[to].counted && to > from && p->loops[p->blocks[to].counted - 1].header == to)
        mw_enter_loop(c, &p->loops[p->blocks[to].counted - 1]);
}

static outcome end_block(const context *c, const step *s, mw_event *event)
{
    const block_plan *blocks = c->interpreter->program->blocks, *block = &blocks[s->index];
    warp *w = c->warp;
    w->sampling.steps += block->step_count;
    if (block->exit == IR_UNREACHABLE) {
        mw_item_fault(
            c, s->source, first_lane(w->mask), "%s",
            c->interpreter->kernel->is_cuda
                ? "stops the kernel with a trap or a failed assertion"
                : "reaches code that the compiler found to be undefined, such as an access out of bounds, a "
                  "division by zero or an endless loop");
        return FAIL;
    }
    if (block->exit == IR_RETURN && w->waiting_count == 0) {
        leave_block(c, s->index, 0);
        return finish(c, event);
    }
    if (block->exit == IR_BARRIER) {
        go_to(c, s->index, block->edges[0].block);
        return reach_barrier(c, s->index, event);
    }
    const counted_loop *loop = loop_closed_by(c->interpreter, s->index);
    if (loop && block->copies > 1)
        mw_count_leftovers(c, loop, block->copies);
    const bool reweighs = loop && c->interpreter->allowance > 0 && all_go_round(c, s, block, loop->header) &&
                          mw_sample_loop(c, loop);
    const uint32_t next = block->exit == IR_RETURN ? resume_earliest(c) : follow_edges(c, s, block);
    go_to(c, s->index, next);
    if (next > s->index)
        return KEEP_GOING;
    if (!check_progress(c, s, &blocks[next]))
        return FAIL;
    if (!reweighs &&
        (w->work.pipes[MW_PIPE_ISSUE] < REPORTED_INSTRUCTIONS || !(c->interpreter->allowance > 0)))
        return KEEP_GOING;
    emit(c, MW_WORK, w->highest_depth, event);
    if (reweighs)
        mw_reweigh(c, loop);
    return PAUSE;
}

static uint32_t join_copies(copy_batch *batch, uint32_t depth)
{
    if (!batch->is_open) {
        batch->next_depth = (depth > batch->next_depth ? depth : batch->next_depth) + 1;
        batch->first_group = batch->committed;
        batch->is_open = true;
    }
    return batch->next_depth - 1;
}

/* A function has the same levels wherever it is called from. */
static uint32_t listed_depth(warp *w, const request_plan *plan, uint32_t level)
{
    if (plan->frame != w->frame)
        start_anew(w, level);
    w->frame = plan->frame;
    return w->clocks[0] + level;
}

/* The commonest request, without a call: a whole warp's lanes lie in a straight run within one region. */
static bool place_straight(const context *c, const step *s, mw_event *event)
{
    const straight_reach *reach = &c->interpreter->reaches[s->index];
    const warp_value *pointers = value_at(c, s->in[0]);
    const uint64_t first = pointers->base - reach->lowest, stride = pointers->stride;
    if (!pointers->is_affine || first >= reach->starts || stride + INT32_MAX > UINT32_MAX ||
        first + (c->lanes - 1) * stride >= reach->starts)
        return false;
    event->is_affine = true;
    event->stride = (int64_t)stride;
    event->address[0] = reach->base + first;
    return true;
}

static outcome request(const context *c, const step *s, mw_event *event)
{
    const program *p = c->interpreter->program;
    const request_plan *plan = &p->requests[s->index];
    warp *w = c->warp;
    add_work(&w->work, &plan->work);
    const uint32_t level =
        p->is_listed ? p->levels[plan->first_level + (plan->level_count > 1 ? w->iteration : 0)] : 0;
    if (level == NO_LEVEL || (plan->is_hoisted && w->is_repeating))
        return KEEP_GOING;
    event->site = s->index;
    event->mask = taking_lanes(c, s, plan->is_guarded);
    if (plan->is_spill || plan->is_unplaced) {
        event->is_affine = true;
        event->stride = 0;
        event->address[0] = plan->is_spill ? plan->offset : 0;
    } else if (event->mask && !place_straight(c, s, event) && !mw_place_request(c, s, plan, event)) {
        return FAIL;
    }
    if (!event->mask) {
        w->work.pipes[MW_PIPE_ISSUE] += p->is_listed && plan->is_one_space;
        w->work.pipes[MW_PIPE_MASKED] += plan->is_one_space;
        return KEEP_GOING;
    }
    /* As a whole vector, since a load of all the counts would stall behind a store to one. */
    static const work_count itself[2] = {[true].pipes[MW_PIPE_ISSUE] = 1};
    add_work(&w->work, &itself[p->is_listed]);
    const uint32_t depth = p->is_listed ? listed_depth(w, plan, level) : depth_of(w, &plan->depth);
    return emit(c, MW_REQUEST, plan->is_async ? join_copies(&w->copies, depth) : depth, event);
}

#define AFFINE_AS(code) \
    case code:          \
        return compute_affine((ir_operation){code, s->how.bits, s->how.from_bits, 0}, x, y, z, c->lanes, out);

/* Most steps of most kernels move an address or a counter, and cost less than a call would. */
static bool compute_in_place(const context *c, const step *s)
{
    const warp_value *x = value_at(c, s->in[0]), *y = value_at(c, s->in[1]), *z = value_at(c, s->in[2]);
    warp_value *out = value_at(c, s->out);
    if (!(x->is_affine & y->is_affine & z->is_affine) || c->interpreter->is_reference)
        return false;
    switch (s->how.op) {
        COMMON_OPERATIONS(AFFINE_AS)
    default: return false;
    }
}

/* Returns the next step. */
static const step *compute(const context *c, const step *s)
{
    if (!c->interpreter->is_reference)
        return mw_compute_steps(s, c->banks, c->lanes, &c->warp->sampling.steps);
    mw_compute_plainly(s->how, value_at(c, s->in[0]), value_at(c, s->in[1]), value_at(c, s->in[2]), c->lanes,
                       value_at(c, s->out));
    return s + 1;
}

/* A GPU carries on with some value, but one that reaches an address or a branch would make the trace a guess.
 */
static bool check_divisor(const context *c, const step *s)
{
    const uint64_t zeros = c->warp->mask & ~true_lanes(c, value_at(c, s->in[1]));
    return !zeros || mw_item_fault(c, s->source, first_lane(zeros), "meets an integer division by zero");
}

static outcome take_step(const context *c, const step *s, mw_event *event)
{
    switch (s->how.op) {
    case OP_REQUEST: return request(c, s, event);
    case OP_END: return end_block(c, s, event);
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC: return mw_move_data(c, s) ? KEEP_GOING : FAIL;
    case OP_LOCAL_ID:
        copy_value(value_at(c, s->out), id_of(c->interpreter, c->warp->index, s->how.detail), c->lanes);
        break;
    case OP_GROUP_ID: set_affine(value_at(c, s->out), c->group->id[s->how.detail], 0); break;
    case OP_SHUFFLE:
    case OP_REDUCE:
    case OP_SCAN:
    case OP_MATCH:
    case OP_TALLY: mw_compute_collective(c, s); break;
    case OP_UNKNOWN:
        mw_item_fault(
            c, s->source, first_lane(c->warp->mask),
            "reads a clock or its SM's number, on which an address or a branch depends. Only a device "
            "can give those");
        return FAIL;
    case OP_COMMIT: c->warp->copies.committed++; break;
    case OP_AWAIT:
        c->warp->copies.is_open &= c->warp->copies.committed - c->warp->copies.first_group <= s->how.detail;
        break;
    default:
        if (!check_divisor(c, s))
            return FAIL;
        c->warp->next_step = (uint32_t)(compute(c, s) - c->interpreter->program->steps);
    }
    return KEEP_GOING;
}

MW_VECTORISED MW_FLATTENED bool mw_interpret_warp(mw_group *group, unsigned index, mw_event *event,
                                                  mw_error *error)
{
    interpreter *m = group->interpreter;
    warp *w = warp_of(group, index);
    const context c = {m, group, w, {m->shared, (uint8_t *)w + m->registers_at}, w->lanes, error};
    const step *steps = m->program->steps;
    for (;;) {
        const step *s = &steps[w->next_step];
        while (s->how.op < OP_UDIV)
            s = compute_in_place(&c, s) ? s + 1 : compute(&c, s);
        w->next_step = (uint32_t)(s + 1 - steps);
        const outcome result = take_step(&c, s, event);
        if (result != KEEP_GOING)
            return result == PAUSE;
    }
}
