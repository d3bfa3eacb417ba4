/* Works out which loads a warp has in flight together.
 *
 * A GPU issues a warp's instructions in order, and a scoreboard stalls it only when an instruction needs a
 * value that has not arrived. The compiler hoists loads so that as many as possible are issued before that.
 * We describe the outcome by each request's dependence depth: the number of waits for memory that must come
 * before it.
 *
 *     j = index[i];    depth 0
 *     w = weight[i];   depth 0: it needs no load, so it is in flight with the first
 *     x = table[j];    depth 1: it needs j
 *     out[i] = w * x;  depth 2: it needs x
 *
 * Depths are settled one hyperblock at a time: a run of blocks with no branch left in it, once the short ones
 * are predicated. How deep the warp is when it enters depends on the path that it took, so a depth is kept as
 * a formula over a few counters that each warp has, its clocks. Clock 0 is the floor, the depth at which the
 * hyperblock starts. Above, the three depths are the floor plus a delay of 0, 1 and 2.
 *
 * A hyperblock's end raises the floor past everything that it consumed. So the only depths to carry into the
 * next are those of loads not yet used, and of the values that go round an unrolled loop, whose floor stays
 * put between iterations. Each of those gets a clock of its own. */
#include "base/alloc.h"
#include "trace/kernel/schedule/plan.h"

#include <stdlib.h>

enum { RECENT_STORES = 256, DELAYS = MW_DEPTH_WINDOW };

typedef struct {
    depth_formula ready;  /* within its own hyperblock */
    uint16_t clock;       /* or 0 */
    uint16_t store_clock; /* when this store issued in the iteration before */
    bool follows_load;
    bool may_be_pending; /* a load's result that nothing has to have waited for */
    bool leaves_hyperblock;
} timing;

/* The loads that one hyperblock has in flight at one delay after the floor. */
typedef struct {
    unsigned delay, bytes;
    ir_value latest;
} batch;

typedef struct {
    plan *p;
    timing *timings;
    size_t update_capacity;

    uint32_t head; /* of the hyperblock */
    ir_value first, end;
    depth_formula consumed;
    ir_value stores[RECENT_STORES];
    size_t store_count;
    batch batches[DELAYS];
} scheduler;

/* A full formula keeps its longest delays. */
static void add_term(depth_formula *formula, depth_term term)
{
    depth_term *shortest = NULL;
    for (uint32_t k = 0; k < formula->count; k++) {
        depth_term *known = &formula->terms[k];
        if (known->clock == term.clock) {
            known->delay = term.delay > known->delay ? term.delay : known->delay;
            return;
        }
        if (!shortest || known->delay < shortest->delay)
            shortest = known;
    }
    if (formula->count < MAX_TERMS)
        formula->terms[formula->count++] = term;
    else if (shortest && shortest->delay < term.delay)
        *shortest = term;
}

static void include(depth_formula *formula, const depth_formula *other)
{
    for (uint32_t k = 0; k < other->count; k++)
        add_term(formula, other->terms[k]);
}

static depth_formula one_later(const depth_formula *formula)
{
    depth_formula later = *formula;
    for (uint32_t k = 0; k < later.count; k++)
        later.terms[k].delay = (uint16_t)(later.terms[k].delay + (later.terms[k].delay < UINT16_MAX));
    add_term(&later, (depth_term){0, 1});
    return later;
}

static unsigned longest_delay(const depth_formula *formula)
{
    unsigned delay = 0;
    for (uint32_t k = 0; k < formula->count; k++)
        delay = formula->terms[k].delay > delay ? formula->terms[k].delay : delay;
    return delay;
}

static bool covers(const depth_formula *formula, const depth_formula *other)
{
    for (uint32_t k = 0; k < other->count; k++) {
        bool is_covered = false;
        for (uint32_t j = 0; j < formula->count; j++)
            is_covered |= formula->terms[j].clock == other->terms[k].clock &&
                          formula->terms[j].delay >= other->terms[k].delay;
        if (!is_covered)
            return false;
    }
    return true;
}

/* A phi that joins the arms of a predicated branch is no more than a value of its hyperblock. */
static bool enters_hyperblock(const plan *p, ir_value value)
{
    return p->code[value].how.op == OP_PHI && p->code[value].block == hyperblock_of(p, value);
}

static bool spread_load_marks(scheduler *s)
{
    const ir_kernel *kernel = s->p->kernel;
    bool changed = false;
    for (ir_value v = 0; v < kernel->code_count; v++) {
        const ir_instruction *instruction = &kernel->code[v];
        timing *own = &s->timings[v];
        own->may_be_pending |= is_awaited(s->p, v) || (is_renaming(instruction->how.op) &&
                                                       s->timings[instruction->in[0]].may_be_pending);
        own->follows_load |= own->may_be_pending;
        for (int k = 0; k < 3; k++)
            own->follows_load |= s->timings[instruction->in[k]].follows_load;
    }
    for (size_t k = 0; k < kernel->move_count; k++) {
        timing *phi = &s->timings[kernel->moves[k].phi];
        const timing *value = &s->timings[kernel->moves[k].value];
        changed |= value->follows_load > phi->follows_load || value->may_be_pending > phi->may_be_pending;
        phi->follows_load |= value->follows_load;
        phi->may_be_pending |= value->may_be_pending;
    }
    return changed;
}

static void find_uses_elsewhere(scheduler *s)
{
    const ir_kernel *kernel = s->p->kernel;
    for (ir_value v = 0; v < kernel->code_count; v++)
        for (int k = 0; k < 3; k++)
            if (hyperblock_of(s->p, kernel->code[v].in[k]) != hyperblock_of(s->p, v))
                s->timings[kernel->code[v].in[k]].leaves_hyperblock = true;
    for (uint32_t k = 0; k < kernel->block_count; k++)
        FOR_EACH_MOVE (move, kernel, &kernel->blocks[k])
            if (hyperblock_of(s->p, move->value) != s->p->program->blocks[k].head)
                s->timings[move->value].leaves_hyperblock = true;
}

static uint16_t new_clock(scheduler *s)
{
    program *result = s->p->program;
    return (uint16_t)(result->clock_count < MAX_CLOCKS ? result->clock_count++ : 0);
}

static bool is_unrolled(const scheduler *s, uint32_t block)
{
    return s->p->program->blocks[block].unroll > 1;
}

static depth_formula on_clock(const scheduler *s, ir_value value)
{
    const uint16_t clock = s->timings[value].clock;
    return (depth_formula){clock != 0, {{clock, 0}}};
}

static depth_formula ready_here(const scheduler *s, ir_value value)
{
    return hyperblock_of(s->p, value) == s->head && !enters_hyperblock(s->p, value) ? s->timings[value].ready
                                                                                    : on_clock(s, value);
}

static bool writes(const scheduler *s, ir_value value)
{
    return makes_request(s->p, value) && s->p->code[value].how.op != OP_LOAD;
}

/* Addresses that move on by a constant each iteration are known to differ. */
static bool may_alias_next_iteration(const plan *p, ir_value store, ir_value load)
{
    const ir_value address = p->code[store].in[0];
    if (address != p->code[load].in[0] || hyperblock_of(p, address) != hyperblock_of(p, load))
        return mw_may_alias(p, store, load);
    return p->notes[address].trend != TREND_LINEAR;
}

static void stay_behind_stores(scheduler *s, ir_value load, depth_formula *issue)
{
    const plan *p = s->p;
    for (size_t k = 0; k < s->store_count && k < RECENT_STORES; k++)
        if (mw_may_alias(p, s->stores[k], load))
            include(issue, &p->notes[s->stores[k]].issue);
    for (ir_value store = s->first; is_unrolled(s, s->head) && store < s->end; store++) {
        if (!writes(s, store) || p->notes[store].leader != store || !may_alias_next_iteration(p, store, load))
            continue;
        timing *own = &s->timings[store];
        if (!own->store_clock)
            own->store_clock = new_clock(s);
        add_term(issue, (depth_term){own->store_clock, 0});
    }
}

/* A load that would overfill its batch waits for that batch to come back. */
static void limit_loads_in_flight(scheduler *s, ir_value load, depth_formula *issue)
{
    const unsigned bytes = register_bytes(&s->p->notes[load]);
    for (;;) {
        const unsigned delay = longest_delay(issue);
        batch *current = &s->batches[delay % DELAYS];
        if (current->delay != delay)
            *current = (batch){.delay = delay};
        if (current->bytes == 0 || current->bytes + bytes <= s->p->codegen->registers.bytes_in_flight ||
            delay == UINT16_MAX) {
            current->bytes += bytes;
            current->latest = load;
            return;
        }
        include(issue, &s->timings[current->latest].ready);
    }
}

static void schedule(scheduler *s, ir_value value)
{
    plan *p = s->p;
    const ir_instruction *instruction = &p->code[value];
    depth_formula *ready = &s->timings[value].ready;
    for (int k = 0; k < 3; k++) {
        const depth_formula input = ready_here(s, instruction->in[k]);
        include(ready, &input);
    }
    const block_plan *block = &p->program->blocks[instruction->block];
    if (block->is_predicated && makes_request(p, value)) {
        const depth_formula condition = ready_here(s, block->condition);
        include(ready, &condition);
    }
    if (!is_renaming(instruction->how.op))
        include(&s->consumed, ready);
    if (!makes_request(p, value))
        return;
    const ir_value leader = p->notes[value].leader;
    depth_formula *issue = &p->notes[leader].issue;
    include(issue, ready);
    if (is_awaited(p, value) && leader == value && !instruction->is_async) {
        stay_behind_stores(s, value, issue);
        limit_loads_in_flight(s, value, issue);
        include(&s->consumed, issue);
    }
    if (is_awaited(p, value) && !instruction->is_async)
        *ready = one_later(issue);
    if (writes(s, value)) {
        p->notes[value].issue = *issue;
        s->stores[s->store_count++ % RECENT_STORES] = value;
    }
}

static bool add_update(scheduler *s, uint16_t clock, depth_formula formula, mw_error *error)
{
    program *result = s->p->program;
    if (clock == 0)
        return true;
    if (!mw_grow(result->updates, s->update_capacity, result->update_count, error))
        return false;
    result->updates[result->update_count++] = (clock_update){clock, formula};
    return true;
}

static void schedule_block(scheduler *s, uint32_t index)
{
    const ir_block *block = &s->p->kernel->blocks[index];
    for (ir_value v = block->first; v <= block->end; v++)
        if (s->p->notes[v].is_live)
            schedule(s, v);
    if (!s->p->program->blocks[index].runs_on)
        return;
    FOR_EACH_MOVE (move, s->p->kernel, block) {
        const depth_formula input = ready_here(s, move->value);
        include(&s->timings[move->phi].ready, &input);
    }
}

static bool schedule_hyperblock(scheduler *s, uint32_t last, mw_error *error)
{
    for (uint32_t block = s->head; block <= last; block++)
        schedule_block(s, block);
    block_plan *result = &s->p->program->blocks[last];
    result->consumed = s->consumed;
    result->first_update = (uint32_t)s->p->program->update_count;
    bool ok = true;
    for (ir_value v = s->first; ok && v < s->end; v++) {
        timing *own = &s->timings[v];
        if (!enters_hyperblock(s->p, v) && own->leaves_hyperblock && !covers(&s->consumed, &own->ready)) {
            own->clock = new_clock(s);
            ok = add_update(s, own->clock, own->ready, error);
        }
        ok = ok && add_update(s, own->store_clock, s->p->notes[v].issue, error);
    }
    FOR_EACH_MOVE (move, s->p->kernel, &s->p->kernel->blocks[last])
        ok = ok && add_update(s, s->timings[move->phi].clock, ready_here(s, move->value), error);
    result->update_count = (uint32_t)s->p->program->update_count - result->first_update;
    return ok;
}

bool mw_plan_dependences(plan *p, mw_error *error)
{
    scheduler s = {.p = p, .timings = mw_alloc(p->kernel->code_count, sizeof(timing), error)};
    if (!s.timings)
        return false;
    while (spread_load_marks(&s))
        continue;
    find_uses_elsewhere(&s);
    p->program->clock_count = 1;
    for (ir_value v = 0; v < p->kernel->code_count; v++) {
        timing *own = &s.timings[v];
        if (enters_hyperblock(p, v) && p->notes[v].is_live &&
            (own->may_be_pending || (own->follows_load && is_unrolled(&s, p->code[v].block))))
            own->clock = new_clock(&s);
    }
    bool ok = true;
    for (uint32_t k = 0; ok && k < p->kernel->block_count; k = last_of_hyperblock(p, k) + 1) {
        const uint32_t last = last_of_hyperblock(p, k);
        s = (scheduler){.p = p,
                        .timings = s.timings,
                        .update_capacity = s.update_capacity,
                        .head = k,
                        .first = p->kernel->blocks[k].first,
                        .end = p->kernel->blocks[last].end};
        ok = schedule_hyperblock(&s, last, error);
    }
    free(s.timings);
    return ok;
}
