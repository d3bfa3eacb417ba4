/* Finds the listing's loops, chooses the main version of each of the IR's, and sets the others aside. */
#include "base/alloc.h"
#include "trace/kernel/schedule/listed/listed.h"

#include <stdlib.h>

/* For now, a note's node is the number of its basic block. Returns how many there are. */
static uint32_t cut_blocks(alignment *a)
{
    a->notes[0].node = 1;
    for (uint32_t k = 0; k < a->count; k++) {
        const listed_kind kind = a->code[k].kind;
        if (kind == LISTED_BRANCH || kind == LISTED_CALL)
            a->notes[a->code[k].target].node = 1;
        if (kind > LISTED_ACCESS && k + 1 < a->count)
            a->notes[k + 1].node = 1;
    }
    uint32_t blocks = 0;
    for (uint32_t k = 0; k < a->count; k++) {
        if (a->notes[k].node)
            a->starts[blocks++] = k;
        a->notes[k].node = blocks - 1;
    }
    a->starts[blocks] = a->count;
    return blocks;
}

/* A division or a root branches around a call that serves awkward operands. An atomic on a generic address
 * branches around the code for other spaces than global. */
static bool skips_slow_path(const alignment *a, uint32_t block, uint32_t blocks)
{
    const uint32_t end = a->starts[block + 1];
    const listed_instruction *branch = &a->code[end - 1];
    if (block + 1 == blocks || branch->kind != LISTED_BRANCH || branch->target < end)
        return false;
    for (const listed_instruction *at = &a->code[a->starts[block]]; at < branch; at++)
        if (at->is_generic && at->access == MW_ATOMIC && at->tag == branch->tag)
            return true;
    const listed_instruction *call = &a->code[a->starts[block + 2] - 1];
    return call->kind == LISTED_CALL && !a->code[call->target].tag &&
           a->p->code[a->notes[end - 1].source].how.op != OP_END;
}

/* The compiler's own routines have no tags, and stay out: their callers pay for them. */
static bool find_flow(alignment *a)
{
    const uint32_t blocks = cut_blocks(a);
    flow_edge *edges = mw_alloc(2 * (size_t)blocks, sizeof *edges, a->error);
    size_t count = 0;
    for (uint32_t k = 0; edges && k < blocks; k++) {
        const listed_instruction *last = &a->code[a->starts[k + 1] - 1];
        const bool leaves = last->kind == LISTED_BRANCH || last->kind >= LISTED_RETURN;
        if (k + 1 < blocks && (!leaves || last->is_conditional) && !skips_slow_path(a, k, blocks))
            edges[count++] = (flow_edge){k, k + 1};
        if (last->kind == LISTED_CALL ? a->code[last->target].tag
                                      : last->kind == LISTED_BRANCH && !last->is_rare)
            edges[count++] = (flow_edge){k, a->notes[last->target].node};
    }
    const bool ok = edges && mw_flow_find(edges, count, blocks, &a->flow, a->error);
    free(edges);
    for (uint32_t k = 0; ok && k < a->count; k++) {
        a->notes[k].node = a->flow.positions[a->notes[k].node];
        a->notes[k].is_kept = a->notes[k].node != IR_NONE;
    }
    return ok;
}

static bool encloses(const ir_kernel *kernel, uint32_t loop, uint32_t block)
{
    return loop == IR_NONE || (block >= loop && block <= kernel->blocks[loop].latch);
}

static uint32_t closing_branch(const alignment *a, uint32_t header)
{
    return a->starts[a->flow.nodes[a->flow.nodes[header].last].block + 1] - 1;
}

static bool has_several_tags(const alignment *a, uint32_t header)
{
    const flow_node *nodes = a->flow.nodes;
    for (uint32_t n = header; n <= nodes[header].last; n++)
        for (uint32_t k = a->starts[nodes[n].block]; k < a->starts[nodes[n].block + 1]; k++)
            if (a->code[k].tag != a->code[closing_branch(a, header)].tag)
                return true;
    return false;
}

/* The IR loop that a listed one is a version of, going by the branch that closes it. A loop within one
 * statement, as around a compare-and-swap, is a version of none. */
static uint32_t origin_of(const alignment *a, uint32_t header)
{
    const uint32_t branch = closing_branch(a, header);
    if (!has_several_tags(a, header))
        return IR_NONE;
    for (uint32_t k = branch + 1; k-- > 0 && flow_contains(&a->flow, header, a->notes[k].node);)
        if (a->notes[k].source && a->p->kernel->blocks[source_block(a, k)].loop != IR_NONE)
            return a->p->kernel->blocks[source_block(a, k)].loop;
    return IR_NONE;
}

static uint32_t length_of(const alignment *a, uint32_t header)
{
    uint32_t length = 0;
    for (uint32_t n = header; header != IR_NONE && n <= a->flow.nodes[header].last; n++)
        length += a->starts[a->flow.nodes[n].block + 1] - a->starts[a->flow.nodes[n].block];
    return length;
}

/* The longest version is the main one. Outer loops come first, so that inner ones are chosen within them. */
static void choose_versions(alignment *a, const uint32_t *origins)
{
    const ir_kernel *kernel = a->p->kernel;
    for (uint32_t loop = 0; loop < kernel->block_count; loop++) {
        uint32_t *best = &a->main_loops[loop];
        *best = IR_NONE;
        for (uint32_t n = 0; kernel->blocks[loop].loop == loop && n < a->flow.count; n++)
            if (origins[n] == loop && length_of(a, n) > length_of(a, *best) &&
                is_in_loop(a, a->starts[a->flow.nodes[n].block], kernel->blocks[loop].outer_loop))
                *best = n;
    }
}

/* The innermost IR loop that an instruction came from, and lies outside the main version of. */
static uint32_t loop_left(const alignment *a, uint32_t index)
{
    const ir_block *blocks = a->p->kernel->blocks;
    uint32_t loop = blocks[source_block(a, index)].loop;
    while (loop != IR_NONE && is_in_loop(a, index, loop))
        loop = blocks[loop].outer_loop;
    return loop;
}

/* Outside its loop, an instruction is a leftover if the main version has its tag too, and hoisted if not. */
static bool drop_leftovers(alignment *a, const uint32_t *origins)
{
    bool *is_inside = mw_alloc(a->p->kernel->code_count, sizeof *is_inside, a->error);
    for (uint32_t k = 0; is_inside && k < a->count; k++)
        is_inside[a->notes[k].source] |= a->notes[k].is_kept && loop_left(a, k) == IR_NONE;
    for (uint32_t k = 0; is_inside && k < a->count; k++) {
        listed_note *own = &a->notes[k];
        if (!own->is_kept)
            continue;
        own->is_kept = loop_left(a, k) == IR_NONE || !is_inside[own->source];
        for (uint32_t n = a->flow.nodes[own->node].loop; n != IR_NONE; n = a->flow.nodes[n].outer_loop)
            own->is_kept &=
                is_in_loop(a, k, origins[n]) || (own->source && !is_inside[own->source] &&
                                                 encloses(a->p->kernel, origins[n], source_block(a, k)));
    }
    free(is_inside);
    return is_inside;
}

/* Only where the IR comes from another compiler than the listing does. One round of such a loop would stand
 * for all of its iterations. */
static bool is_unrolled_in_ir(const alignment *a, const uint32_t *origins, uint32_t n)
{
    const flow_node *node = &a->flow.nodes[n];
    return !a->p->kernel->is_optimised && node->loop == n && has_several_tags(a, n) &&
           origins[n] == (node->outer_loop == IR_NONE ? IR_NONE : origins[node->outer_loop]);
}

bool mw_find_listed_loops(alignment *a)
{
    if (!find_flow(a))
        return false;
    if (a->flow.side_entry != IR_NONE) {
        a->p->program->why_estimated = "the machine code jumps into the middle of a loop";
        return true;
    }
    uint32_t *origins = mw_alloc(a->flow.count, sizeof *origins, a->error);
    if (!origins)
        return false;
    for (uint32_t n = 0; n < a->flow.count; n++) {
        origins[n] = a->flow.nodes[n].loop == n ? origin_of(a, n) : IR_NONE;
        if (is_unrolled_in_ir(a, origins, n))
            a->p->program->why_estimated = "the machine code keeps a loop that the tracer unrolled";
    }
    choose_versions(a, origins);
    const bool ok = drop_leftovers(a, origins);
    free(origins);
    return ok;
}
