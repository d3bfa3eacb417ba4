/* A GPU compiler does not branch around a few instructions: it issues them for every warp, under a mask. So
 * they cost something even when no lane takes them, and loads can be in flight across them. The blocks that
 * this joins make one hyperblock, which is scheduled as if it were one block. */
#include "base/alloc.h"
#include "trace/kernel/schedule/plan.h"

#include <stdlib.h>

enum { MOST_PREDICATED_INSTRUCTIONS = 10 };

static bool is_short(const plan *p, const ir_block *block)
{
    unsigned count = 0;
    for (ir_value v = block->first; v < block->end; v++) {
        const unsigned op = p->code[v].how.op;
        if (!p->notes[v].is_live || p->code[v].is_fixed || is_renaming(op))
            continue;
        if (op >= OP_ROOT && op <= OP_SREM && p->code[p->code[v].in[1]].how.op != OP_CONSTANT)
            return false;
        count++;
    }
    return count <= MOST_PREDICATED_INSTRUCTIONS;
}

/* Whether the branch that ends `fork` has just `arms` short arms, which lie between it and their join. */
static bool has_short_arms(const plan *p, const uint32_t *entries, uint32_t fork, uint32_t arms)
{
    const ir_block *blocks = p->kernel->blocks;
    const uint32_t join = fork + arms + 1;
    if (join >= p->kernel->block_count || blocks[fork].exit != IR_BRANCH || entries[join] != 2 ||
        blocks[join].loop != blocks[fork].loop)
        return false;
    const uint32_t first = blocks[fork].edges[0].block, second = blocks[fork].edges[1].block;
    if (!(first == fork + 1 && second == fork + 2) && !(first == fork + 2 && second == fork + 1))
        return false;
    for (uint32_t arm = fork + 1; arm < join; arm++)
        if (entries[arm] != 1 || blocks[arm].exit != IR_JUMP || blocks[arm].edges[0].block != join ||
            !is_short(p, &blocks[arm]))
            return false;
    return true;
}

bool mw_plan_predicates(plan *p, mw_error *error)
{
    const ir_kernel *kernel = p->kernel;
    block_plan *blocks = p->program->blocks;
    uint32_t *entries = mw_alloc(kernel->block_count, sizeof *entries, error);
    if (!entries)
        return false;
    for (uint32_t k = 0; k < kernel->block_count; k++) {
        for (unsigned edge = 0; edge < ir_edge_count(&kernel->blocks[k]); edge++)
            entries[kernel->blocks[k].edges[edge].block]++;
    }
    for (uint32_t fork = 0; fork < kernel->block_count; fork++) {
        const uint32_t arms = has_short_arms(p, entries, fork, 1)   ? 1
                              : has_short_arms(p, entries, fork, 2) ? 2
                                                                    : 0;
        for (uint32_t k = fork; arms > 0 && k <= fork + arms; k++) {
            blocks[k].runs_on = true;
            blocks[k + 1].head = blocks[fork].head;
            blocks[k].condition = k > fork ? kernel->code[kernel->blocks[fork].end].in[0] : 0;
            blocks[k].is_predicated |= k > fork;
        }
    }
    free(entries);
    return true;
}
