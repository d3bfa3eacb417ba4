/* Follows each access's address and value back to the accesses that they come from. */
#include "base/alloc.h"
#include "trace/kernel/interpreter/interpreter.h"

#include <stdlib.h>

/* A value's source is the one access that it depends on, or one of these. */
enum { NO_SOURCE = 0 };
#define MANY_SOURCES IR_NONE

static bool join(ir_value *into, ir_value source)
{
    const ir_value before = *into;
    if (source != NO_SOURCE && source != before)
        *into = before == NO_SOURCE ? source : MANY_SOURCES;
    return *into != before;
}

/* A load from a fixed address, such as a size in a struct, is data only if `counts_fixed`. */
static void find_sources(const ir_kernel *kernel, bool counts_fixed, ir_value *sources)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (ir_value v = 0; v < kernel->code_count; v++) {
            const ir_instruction *own = &kernel->code[v];
            if (own->how.op == OP_LOAD && !counts_fixed && kernel->code[own->in[0]].is_fixed &&
                own->target.spaces != 1U << MW_LOCAL)
                continue;
            for (int k = 0; k < 3; k++)
                join(&sources[v], ir_is_access(own->how.op) ? v : sources[own->in[k]]);
        }
        for (size_t k = 0; k < kernel->move_count; k++)
            changed |= join(&sources[kernel->moves[k].phi], sources[kernel->moves[k].value]);
    }
}

/* For each value, 1 + the header of the outermost loop through which data reaches it from trip to trip, or 0.
 */
static void find_recurrences(const ir_kernel *kernel, const ir_value *sources, uint32_t *loops)
{
    for (ir_value v = 0; v < kernel->code_count; v++) {
        const ir_instruction *own = &kernel->code[v];
        if (own->how.op == OP_PHI && sources[v] != NO_SOURCE && kernel->blocks[own->block].loop == own->block)
            loops[v] = own->block + 1;
        for (int k = 0; k < 3 && !ir_is_access(own->how.op); k++)
            if (loops[own->in[k]] && (!loops[v] || loops[own->in[k]] < loops[v]))
                loops[v] = loops[own->in[k]];
    }
}

/* An access that was merged into a neighbour has no request, and takes that of the last one in its array. */
static void find_sites(const program *p, uint32_t *sites, uint32_t *last_of_region)
{
    const ir_kernel *kernel = p->kernel;
    for (const step *s = p->steps; s < p->steps + p->step_count; s++)
        if (s->how.op == OP_REQUEST && !p->requests[s->index].is_spill)
            sites[s->source] = s->index + 1;
    for (ir_value v = 0; v < kernel->code_count; v++) {
        const uint32_t array = kernel->code[v].target.region;
        if (kernel->code[v].how.op == OP_LOAD && array != IR_NONE)
            sites[v] = last_of_region[array] = sites[v] ? sites[v] : last_of_region[array];
    }
}

static mw_update update_of(unsigned op)
{
    if (op == OP_ADD || op == OP_SUB || op == OP_FADD || op == OP_FMA || op == OP_BFLOAT_ADD)
        return MW_UPDATE_SUM;
    if (op == OP_AND || op == OP_OR || op == OP_XOR)
        return op == OP_AND ? MW_UPDATE_AND : op == OP_OR ? MW_UPDATE_OR : MW_UPDATE_XOR;
    if (op == OP_UMIN || op == OP_SMIN || op == OP_FMIN)
        return MW_UPDATE_MIN;
    return op == OP_UMAX || op == OP_SMAX || op == OP_FMAX ? MW_UPDATE_MAX : MW_UPDATE_OTHER;
}

static void describe_atomic(const ir_kernel *kernel, const ir_instruction *atomic, mw_lineage *lineage)
{
    unsigned op = atomic->how.detail;
    if (op == OP_EQ) {
        const ir_instruction *wanted = &kernel->code[atomic->in[1]];
        const ir_value old = atomic->in[2];
        if (wanted->how.op == OP_FMA ? wanted->in[2] == old : wanted->in[0] == old || wanted->in[1] == old)
            op = wanted->how.op;
    }
    lineage->update = update_of(op);
    lineage->is_real = op == OP_BFLOAT_ADD || (op >= OP_FADD && op <= OP_FMAX);
}

bool mw_find_lineages(interpreter *m, mw_error *error)
{
    const program *p = m->program;
    const size_t count = m->kernel->code_count;
    ir_value *indices = mw_alloc(4 * count + m->kernel->region_count, sizeof *indices, error);
    if (!indices)
        return false;
    ir_value *values = indices + count, *loops = values + count, *sites = loops + count;
    find_sources(m->kernel, false, indices);
    find_sources(m->kernel, true, values);
    find_recurrences(m->kernel, values, loops);
    find_sites(p, sites, sites + count);
    for (const step *s = p->steps; s < p->steps + p->step_count; s++) {
        if (s->how.op != OP_REQUEST || p->requests[s->index].is_spill)
            continue;
        const ir_instruction *access = &m->kernel->code[s->source];
        const ir_value index = indices[access->in[0]], value = values[access->in[1]];
        const uint32_t loop = loops[access->in[1]];
        mw_lineage *lineage = &p->sites[s->index].lineage;
        *lineage = (mw_lineage){.index_site = index == MANY_SOURCES ? 0 : sites[index],
                                .value_site = value == MANY_SOURCES ? 0 : sites[value],
                                .is_gathered = index != NO_SOURCE,
                                .is_recurrent = access->how.op == OP_STORE && loop &&
                                                access->block <= m->kernel->blocks[loop - 1].latch};
        if (access->how.op == OP_ATOMIC)
            describe_atomic(m->kernel, access, lineage);
    }
    for (const ir_instruction *own = m->kernel->code; own < m->kernel->code + count; own++)
        m->workload.has_shuffles |= own->how.op >= OP_SHUFFLE && own->how.op <= OP_MATCH;
    free(indices);
    return true;
}
