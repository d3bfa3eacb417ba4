/* Charges each basic block of the listing to the IR block that runs as often as it does. */
#include "base/alloc.h"
#include "trace/kernel/schedule/listed/listed.h"

#include <stdlib.h>

/* Hoisted and sunk instructions are in a loop that their source is not in, or the other way round. */
static bool is_at_home(const alignment *a, uint32_t index, uint32_t home)
{
    const ir_block *blocks = a->p->kernel->blocks;
    uint32_t loop = blocks[source_block(a, index)].loop;
    while (loop != IR_NONE && a->main_loops[loop] == IR_NONE)
        loop = blocks[loop].outer_loop;
    return a->notes[index].source && a->notes[index].is_kept && loop == home;
}

/* The innermost IR loop in whose main version an instruction lies. */
static uint32_t home_of(const alignment *a, uint32_t index)
{
    uint32_t home = IR_NONE;
    for (uint32_t loop = 0; loop < a->p->kernel->block_count; loop++)
        if (a->main_loops[loop] != IR_NONE && is_in_loop(a, index, loop))
            home = loop;
    return home;
}

/* A test or a barrier runs just as often in both. Failing that, the instructions vote, but for predicated
 * ones, which come from blocks that the IR may skip. */
static uint32_t find_payer(const alignment *a, uint32_t first, uint32_t end, uint32_t *votes, uint32_t latest)
{
    const uint32_t home = home_of(a, first);
    const listed_instruction *last = &a->code[end - 1];
    if (is_at_home(a, end - 1, home) &&
        (last->kind == LISTED_BARRIER || (last->kind > LISTED_BARRIER && last->is_conditional)))
        return source_block(a, end - 1);
    uint32_t best = IR_NONE;
    for (uint32_t k = first; k < end; k++) {
        const uint32_t block = source_block(a, k);
        if (is_at_home(a, k, home) && !a->code[k].is_conditional &&
            ++votes[block] > (best == IR_NONE ? 0 : votes[best]))
            best = block;
    }
    for (uint32_t k = first; k < end; k++)
        votes[source_block(a, k)] = 0;
    const bool follows_on = first > 0 && home_of(a, first - 1) == home;
    return best != IR_NONE ? best : follows_on ? latest : home != IR_NONE ? home : 0;
}

static void add_listed_work(work_count *total, const listed_instruction *listed)
{
    for (int pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        total->pipes[pipe] += listed->work[pipe];
}

/* Requests count their own issue. One of the compiler's routines counts up to its first return. */
static void charge(alignment *a, uint32_t index, work_count *totals)
{
    const listed_instruction *listed = &a->code[index];
    const listed_note *own = &a->notes[index];
    if (!own->is_requested && !listed->has_frame_offset)
        add_listed_work(&totals[own->payer], listed);
    else
        totals[own->payer].pipes[MW_PIPE_DELAY] += listed->work[MW_PIPE_DELAY];
    if (listed->kind == LISTED_CALL && !a->code[listed->target].tag)
        for (uint32_t k = listed->target; k < a->count && a->code[k].kind != LISTED_RETURN; k++)
            add_listed_work(&totals[own->payer], &a->code[k]);
    if (own->is_requested && listed->is_conditional && source_block(a, index) != own->payer) {
        work_count *masked = &a->p->program->blocks[source_block(a, index)].masked_work;
        masked->pipes[MW_PIPE_ISSUE]++;
        masked->pipes[MW_PIPE_MASKED]++;
    }
}

/* A function that is called from several places is listed once, under the first. */
static uint32_t first_twin(const alignment *a, uint32_t block)
{
    const ir_instruction *code = a->p->code;
    for (ir_value v = a->p->kernel->blocks[block].first; v <= a->p->kernel->blocks[block].end; v++) {
        const ir_value source = (ir_value)mw_id_map_get(&a->sources, tag_of(a, v));
        if (source && code[v].how.op != OP_PHI && code[v].how.op != OP_END && !code[v].is_fixed)
            return code[source].place.frame == code[v].place.frame ? block : code[source].block;
    }
    return block;
}

/* What does not divide evenly among a round's iterations is the loop's overhead. */
static void give_to_block(alignment *a, uint32_t index, const work_count *total)
{
    plan *p = a->p;
    const ir_block *block = &p->kernel->blocks[index];
    block_plan *own = &p->program->blocks[index];
    const uint32_t copies = a->copies[index] > own->unroll ? a->copies[index] : own->unroll;
    for (ir_value v = block->first; v < block->end; v++)
        p->notes[v].cost = (work_count){{0}};
    for (int pipe = 0; pipe < MW_PIPE_COUNT; pipe++) {
        p->notes[block->end].cost.pipes[pipe] = total->pipes[pipe] / copies;
        own->masked_work.pipes[pipe] /= copies;
        if (own->unroll > 1)
            p->program->blocks[block->loop].overhead.pipes[pipe] += total->pipes[pipe] % copies;
    }
}

bool mw_share_out_work(alignment *a)
{
    const size_t blocks = a->p->kernel->block_count;
    work_count *totals = mw_alloc(blocks, sizeof *totals, a->error);
    uint32_t *votes = mw_alloc(blocks, sizeof *votes, a->error), payer = 0;
    const bool ok = totals && votes;
    for (const uint32_t *start = a->starts; ok && *start < a->count; start++) {
        if (a->notes[*start].node == IR_NONE)
            continue;
        payer = find_payer(a, start[0], start[1], votes, payer);
        for (uint32_t k = start[0]; k < start[1]; k++) {
            a->notes[k].payer = payer;
            if (a->notes[k].is_kept)
                charge(a, k, totals);
        }
    }
    for (uint32_t k = 0; ok && k < blocks; k++)
        give_to_block(a, k, &totals[first_twin(a, k)]);
    free(totals);
    free(votes);
    return ok;
}
