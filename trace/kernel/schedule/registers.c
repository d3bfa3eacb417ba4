/* Linear-scan register allocation (Poletto and Sarkar, 1999) for the interpreter, and from the same lifetimes
 * an estimate of the registers that the device needs.
 *
 * Steps write every lane, active or not. That is safe because the lowest block always runs first: while some
 * lanes wait, the others run only instructions that lie within the lifetimes of the waiting lanes' values. */
#include "base/alloc.h"
#include "trace/kernel/schedule/plan.h"

#include <stdlib.h>

/* From a value's definition to its last use, as instruction indices. */
typedef struct {
    ir_value start, end;
} lifetime;

static void add_use(const plan *p, lifetime *lives, ir_value value, ir_value position)
{
    const ir_block *blocks = p->kernel->blocks;
    value = holder_of(p, value);
    /* The next iteration needs it again. */
    for (uint32_t loop = blocks[p->code[position].block].loop; loop != IR_NONE && blocks[loop].first > value;
         loop = blocks[loop].outer_loop)
        position = blocks[blocks[loop].latch].end;
    if (lives[value].end < position)
        lives[value].end = position;
}

/* Lanes that leave a loop early keep their phi while the others go round again. */
static void add_move(const plan *p, lifetime *lives, const ir_block *from, const ir_move *move)
{
    const ir_block *blocks = p->kernel->blocks;
    lifetime *phi = &lives[move->phi];
    ir_value start = from->end;
    for (uint32_t loop = from->loop; loop != IR_NONE && blocks[loop].latch < p->code[move->phi].block;
         loop = blocks[loop].outer_loop)
        start = blocks[loop].first;
    phi->start = start < phi->start ? start : phi->start;
    phi->end = from->end > phi->end ? from->end : phi->end;
    add_use(p, lives, move->value, from->end);
}

static bool takes_part(const plan *p, ir_value value, bool on_device)
{
    return on_device ? p->notes[value].is_live : p->notes[value].is_needed;
}

static void find_lifetimes(const plan *p, bool on_device, lifetime *lives)
{
    const ir_kernel *kernel = p->kernel;
    for (ir_value v = 0; v < kernel->code_count; v++)
        lives[v] = (lifetime){v, v};
    for (ir_value v = 0; v < kernel->code_count; v++) {
        for (int k = 0; k < 3 && !p->code[v].is_fixed; k++)
            if (takes_part(p, v, on_device) || places_request(&p->code[v], k))
                add_use(p, lives, p->code[v].in[k], v);
    }
    for (size_t k = 0; k < kernel->block_count; k++)
        FOR_EACH_MOVE (move, kernel, &kernel->blocks[k])
            if (takes_part(p, move->phi, on_device))
                add_move(p, lives, &kernel->blocks[k], move);
    for (size_t k = 0; !on_device && k < p->program->loop_count; k++) {
        const counted_loop *loop = &p->program->loops[k];
        const ir_value back_edge = kernel->blocks[kernel->blocks[loop->header].latch].end;
        add_use(p, lives, loop->counter_value, back_edge);
        add_use(p, lives, loop->bound_value, back_edge);
    }
}

static bool has_register(const plan *p, ir_value value, bool on_device)
{
    const unsigned op = p->code[value].how.op;
    return takes_part(p, value, on_device) && !p->code[value].is_fixed && op != OP_ZEXT && op != OP_STORE &&
           op != OP_END && op != OP_COMMIT && op != OP_AWAIT;
}

/* The most bytes that must be held at once. A compiler short of registers recomputes what follows from
 * constants and ids alone, and keeps fewer loads in flight. */
static unsigned estimate_device_registers(plan *p, const lifetime *lives, int *changes)
{
    const ir_kernel *kernel = p->kernel;
    for (ir_value v = 0; v < kernel->code_count; v++) {
        const ir_instruction *instruction = &p->code[v];
        bool *is_held = &p->notes[v].is_held;
        *is_held = ir_is_access(instruction->how.op) || instruction->how.op == OP_PHI;
        for (int k = 0; k < 3; k++)
            *is_held |= p->notes[instruction->in[k]].is_held;
        if (!*is_held || !has_register(p, v, true) || instruction->is_free || instruction->is_async)
            continue;
        changes[lives[v].start] += instruction->how.bits / 8;
        changes[lives[v].end] -= instruction->how.bits / 8;
    }
    int live = 0, peak = 0;
    for (ir_value v = 0; v < kernel->code_count; v++) {
        live += changes[v];
        peak = live > peak ? live : peak;
    }
    const unsigned registers = p->codegen->registers.base + ((unsigned)peak + 3) / 4;
    return registers < p->codegen->registers.most ? registers : p->codegen->registers.most;
}

typedef struct {
    ir_value *busy_until; /* for each register */
    size_t count, capacity;
} bank;

typedef struct {
    lifetime life;
    ir_value value;
} tenant;

static int by_start(const void *left, const void *right)
{
    const tenant *a = left, *b = right;
    if (a->life.start != b->life.start)
        return a->life.start < b->life.start ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* A result never shares a register with its operands, which lets the lane loops be vectorised. */
static bool take_register(bank *registers, lifetime life, uint32_t *index, mw_error *error)
{
    size_t k = 0;
    while (k < registers->count && registers->busy_until[k] >= life.start)
        k++;
    if (k == registers->count && !mw_reserve(&registers->busy_until, &registers->capacity, ++registers->count,
                                             sizeof(ir_value), error))
        return false;
    registers->busy_until[k] = life.end;
    *index = (uint32_t)k;
    return true;
}

static bool pauses_after(const plan *p, ir_value value)
{
    if (value + 1 < p->kernel->code_count && p->notes[value + 1].first_spill)
        return true;
    if (p->code[value].how.op == OP_END) {
        /* A warp may report its work at the head of any loop. */
        const uint32_t block = p->code[value].block;
        return p->kernel->blocks[block].exit == IR_BARRIER ||
               (block + 1 < p->kernel->block_count && p->kernel->blocks[block + 1].loop == block + 1);
    }
    return value > 0 && p->notes[value].leader == value;
}

/* The address of an access that goes out as several requests has to outlast the first, and an atomic takes
 * effect after its request. */
static bool pauses_twice(const plan *p, ir_value value)
{
    const unsigned spaces = p->code[value].target.spaces;
    const uint32_t listed = p->notes[value].first_listed;
    return (listed && p->listed[listed - 1].next) ||
           (p->code[value].how.op == OP_ATOMIC && p->notes[value].is_needed) ||
           p->notes[value].merged_bytes > p->codegen->max_access_bytes || (spaces & (spaces - 1));
}

/* pauses[v] counts the points before instruction v at which another warp may run. */
static bool allocate(plan *p, const tenant *tenants, size_t count, const uint32_t *pauses, mw_error *error)
{
    program *result = p->program;
    bank banks[2] = {{0}};
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        const lifetime life = tenants[k].life;
        const bool is_own = pauses[life.end + pauses_twice(p, life.end)] > pauses[life.start];
        uint32_t index = 0;
        ok = take_register(&banks[is_own], life, &index, error);
        p->notes[tenants[k].value].place = index * result->value_bytes + is_own;
    }
    result->shared_bytes = (uint32_t)banks[0].count * result->value_bytes;
    result->own_bytes = (uint32_t)banks[1].count * result->value_bytes;
    free(banks[0].busy_until);
    free(banks[1].busy_until);
    return ok;
}

bool mw_plan_registers(plan *p, mw_error *error)
{
    const size_t count = p->kernel->code_count;
    lifetime *lives = mw_alloc(count, sizeof *lives, error);
    int *changes = mw_alloc(count, sizeof *changes, error);
    tenant *tenants = mw_alloc(count, sizeof *tenants, error);
    uint32_t *pauses = mw_alloc(count + 1, sizeof *pauses, error);
    bool ok = lives && changes && tenants && pauses;
    if (ok) {
        find_lifetimes(p, true, lives);
        p->program->item_registers = estimate_device_registers(p, lives, changes);
        find_lifetimes(p, false, lives);
        size_t tenant_count = 0;
        for (ir_value v = 0; v < count; v++) {
            pauses[v + 1] = pauses[v] + pauses_after(p, v);
            if (has_register(p, v, false))
                tenants[tenant_count++] = (tenant){lives[v], v};
        }
        qsort(tenants, tenant_count, sizeof *tenants, by_start);
        ok = allocate(p, tenants, tenant_count, pauses, error);
    }
    free(lives);
    free(changes);
    free(tenants);
    free(pauses);
    return ok;
}
