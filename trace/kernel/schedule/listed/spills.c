/* Turns what the compiler itself keeps in the stack frame into private requests. */
#include "base/alloc.h"
#include "trace/kernel/schedule/listed/listed.h"

#include <stdlib.h>

typedef struct {
    ir_value next; /* the instruction that the next spill goes before */
    uint32_t count, seen;
} block_spills;

static bool is_left_in_frame(const alignment *a, uint32_t index)
{
    return a->code[index].has_frame_offset && a->notes[index].is_kept && !a->notes[index].is_requested;
}

static bool is_later_request(const plan *p, ir_value value, uint32_t level)
{
    const uint32_t first = p->notes[value].first_listed;
    const uint32_t own = first ? p->program->levels[p->listed[first - 1].first_level] : NO_LEVEL;
    return own != NO_LEVEL && own > level;
}

/* Spills go among their block's requests in the order of their levels, and evenly among its iterations. */
static bool place_spill(alignment *a, uint32_t index, block_spills *spills)
{
    const listed_instruction *listed = &a->code[index];
    const listed_note *own = &a->notes[index];
    const ir_block *block = &a->p->kernel->blocks[own->payer];
    if (!spills->next || a->p->program->blocks[own->payer].unroll > 1)
        spills->next = a->p->program->blocks[own->payer].unroll > 1 ? block->end : block->first;
    while (spills->next < block->end && !is_later_request(a->p, spills->next, own->level))
        spills->next++;
    const listed_request *request =
        mw_add_listed_request(a, spills->next,
                              (listed_request){.is_spill = true,
                                               .access = listed->access,
                                               .neighbour = own->source ? own->source : spills->next,
                                               .offset = listed->frame_offset,
                                               .width_bytes = listed->width_bytes});
    const uint64_t iteration = (uint64_t)spills->seen++ * unroll_of(a, spills->next) / spills->count;
    if (request)
        a->p->program->levels[request->first_level + iteration] = own->level;
    return request;
}

bool mw_place_spills(alignment *a)
{
    block_spills *spills = mw_alloc(a->p->kernel->block_count, sizeof *spills, a->error);
    bool ok = spills;
    for (uint32_t k = 0; ok && k < a->count; k++)
        spills[a->notes[k].payer].count += is_left_in_frame(a, k);
    for (uint32_t k = 0; ok && k < a->count; k++)
        ok = !is_left_in_frame(a, k) || place_spill(a, k, &spills[a->notes[k].payer]);
    free(spills);
    return ok;
}
