/* Works out how many of a loop's iterations make one round of its main version. */
#include "base/alloc.h"
#include "trace/kernel/schedule/listed/listed.h"

#include <stdlib.h>

enum { MAX_UNROLL = 256 };

/* An access that kept its width has one copy for each of its block's, unless some were redundant. */
static bool count_by_accesses(alignment *a)
{
    const plan *p = a->p;
    uint64_t *own_bytes = mw_alloc(key_count(a), sizeof *own_bytes, a->error);
    for (int pass = 0; own_bytes && pass < 2; pass++)
        for (ir_value v = 1; v < p->kernel->code_count; v++) {
            const listed_copies found = p->notes[v].leader == v ? mw_copies_of(a, v) : (listed_copies){0};
            if (!found.first ||
                p->code[v].place.frame != p->code[a->notes[found.first - 1].source].place.frame)
                continue;
            own_bytes[found.key] += pass == 0 ? p->notes[v].merged_bytes : 0;
            const bool is_exact =
                pass == 1 && found.bytes <= (uint64_t)found.count * p->notes[v].merged_bytes;
            uint32_t *copies = &a->copies[p->code[v].block];
            if (is_exact && found.bytes / own_bytes[found.key] > *copies &&
                is_in_loop(a, found.first - 1, p->kernel->blocks[p->code[v].block].loop))
                *copies = (uint32_t)(found.bytes / own_bytes[found.key]);
        }
    free(own_bytes);
    return own_bytes;
}

/* Among statements of one instruction each: the number of copies that the middle instruction is one of. The
 * few that advance the loop appear once, and stray moves swell a few others. */
static uint32_t count_by_arithmetic(const alignment *a, uint32_t loop, const uint32_t *listed,
                                    const uint32_t *estimated)
{
    const ir_block *blocks = a->p->kernel->blocks;
    uint32_t instructions[MAX_UNROLL + 1] = {0}, total = 0;
    for (ir_value v = blocks[loop].first; v < blocks[blocks[loop].latch].end; v++)
        if (estimated[v] == 1 && listed[v] <= MAX_UNROLL) {
            instructions[listed[v]] += listed[v];
            total += listed[v];
        }
    uint32_t copies = 1;
    for (uint32_t passed = instructions[1]; 2 * passed < total; passed += instructions[copies])
        copies++;
    return copies;
}

/* Where tags are places in the source, one may stand for many operations, and a packed instruction takes one
 * of its two. So the loop's arithmetic on reals is compared as a whole. Returns 0 if it has none. */
static uint32_t count_by_reals(const alignment *a, uint32_t loop)
{
    const ir_block *blocks = a->p->kernel->blocks;
    uint32_t listed = 0, estimated = 0;
    for (ir_value v = blocks[loop].first; v < blocks[blocks[loop].latch].end; v++)
        if (a->p->code[v].how.op >= OP_FADD && a->p->code[v].how.op <= OP_POWER)
            estimated += a->p->notes[v].cost.pipes[MW_PIPE_ISSUE];
    for (uint32_t k = 0; k < a->count; k++)
        if (a->code[k].kind == LISTED_PLAIN && !a->code[k].work[MW_PIPE_INTEGER] && a->notes[k].is_kept &&
            is_in_loop(a, k, loop))
            listed += a->code[k].work[MW_PIPE_ISSUE] * (1U + a->code[k].is_packed);
    return estimated ? (listed + estimated / 2) / estimated : 0;
}

static uint32_t unroll_factor(const alignment *a, uint32_t loop, const uint32_t *listed,
                              const uint32_t *estimated)
{
    const ir_block *blocks = a->p->kernel->blocks;
    uint32_t copies = 0;
    for (uint32_t k = loop; k <= blocks[loop].latch; k++) {
        if (blocks[k].loop != loop)
            return 1; /* only innermost loops are unrolled */
        copies = a->copies[k] > copies ? a->copies[k] : copies;
    }
    if (!copies && !a->p->kernel->is_optimised)
        copies = count_by_reals(a, loop);
    return copies > MAX_UNROLL ? MAX_UNROLL
           : copies            ? copies
                               : count_by_arithmetic(a, loop, listed, estimated);
}

bool mw_find_unrolling(alignment *a)
{
    const plan *p = a->p;
    const ir_block *blocks = p->kernel->blocks;
    /* The instructions of each statement, by its first in the IR. Spills only borrow a neighbour's tag. */
    uint32_t *listed = mw_alloc(p->kernel->code_count, sizeof *listed, a->error),
             *estimated = mw_alloc(p->kernel->code_count, sizeof *estimated, a->error);
    const bool ok = listed && estimated && count_by_accesses(a);
    for (uint32_t k = 0; ok && k < a->count; k++)
        listed[a->notes[k].source] += a->notes[k].is_kept && !a->code[k].has_frame_offset &&
                                      is_in_loop(a, k, blocks[source_block(a, k)].loop);
    for (ir_value v = 1; ok && v < p->kernel->code_count; v++)
        estimated[mw_id_map_get(&a->sources, tag_of(a, v))] += p->notes[v].cost.pipes[MW_PIPE_ISSUE];
    for (uint32_t k = 0; ok && k < p->kernel->block_count; k++) {
        block_plan *plans = p->program->blocks;
        plans[k].unroll = blocks[k].loop == IR_NONE ? 1
                          : blocks[k].loop == k     ? unroll_factor(a, k, listed, estimated)
                                                    : plans[blocks[k].loop].unroll;
        plans[k].first_level = NO_LEVEL;
    }
    free(listed);
    free(estimated);
    return ok;
}
