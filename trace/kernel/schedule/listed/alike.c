/* Finds the listed accesses that one of the IR's requests became. */
#include "trace/kernel/schedule/listed/listed.h"

/* A compiler may read constant memory as it does global. */
static uint64_t key_of(uint32_t tag, mw_access access, mw_space space)
{
    return (uint64_t)tag << 4 | access << 2 | (space == MW_CONSTANT ? MW_GLOBAL : space);
}

/* A spill has its neighbour's tag. In the stack frame, spills come after the arrays. */
static bool is_spill(const alignment *a, uint32_t index)
{
    const listed_instruction *listed = &a->code[index];
    if (listed->kind != LISTED_ACCESS || !listed->has_frame_offset || !a->notes[index].is_kept)
        return false;
    uint64_t array_bytes = 0;
    for (const ir_region *r = a->p->kernel->regions; r < a->p->kernel->regions + a->p->kernel->region_count;
         r++)
        array_bytes += r->space == MW_PRIVATE && !r->initial ? r->bytes : 0;
    return a->p->listing->spill_bytes > 0 && listed->frame_offset >= array_bytes;
}

bool mw_chain_accesses(alignment *a)
{
    for (uint32_t k = a->count; k-- > 0;) {
        const listed_instruction *listed = &a->code[k];
        if (listed->kind != LISTED_ACCESS || !a->notes[k].is_kept || is_spill(a, k))
            continue;
        const uint64_t key = key_of(listed->tag, listed->access, listed->space);
        a->notes[k].next_alike = (uint32_t)mw_id_map_get(&a->first_alike, key);
        if (!mw_id_map_put(&a->first_alike, key, k + 1, a->error))
            return false;
    }
    return true;
}

static uint32_t first_of(const alignment *a, uint32_t tag, mw_access access, mw_space space)
{
    return (uint32_t)mw_id_map_get(&a->first_alike, key_of(tag, access, space));
}

/* One instruction makes both halves of an asynchronous copy. */
static uint32_t first_copy(const alignment *a, ir_value value)
{
    const ir_instruction *access = &a->p->code[value];
    const mw_access kind = (mw_access)(access->how.op - OP_LOAD);
    const uint32_t tag = tag_of(a, value), generic = first_of(a, tag, kind, MW_GLOBAL),
                   copy = first_of(a, tag, MW_LOAD, MW_GLOBAL);
    for (mw_space space = MW_GLOBAL; space <= MW_PRIVATE; space++)
        if (access->target.spaces >> space & 1 && first_of(a, tag, kind, space))
            return first_of(a, tag, kind, space);
    return generic && a->code[generic - 1].is_generic ? generic
           : copy && a->code[copy - 1].is_async       ? copy
                                                      : 0;
}

/* A merged access has the tag of any one of its members. */
listed_copies mw_copies_of(const alignment *a, ir_value request)
{
    listed_copies found = {0};
    for (ir_value member = request; member && !found.first;) {
        found.first = first_copy(a, member);
        member = a->p->notes[member].next_member == request ? 0 : a->p->notes[member].next_member;
    }
    for (uint32_t k = found.first; k; k = a->notes[k - 1].next_alike) {
        found.count++;
        found.bytes += a->code[k - 1].width_bytes;
    }
    found.key = 2 * found.first + (a->p->code[request].how.op == OP_STORE);
    return found;
}

/* The trace would lack that traffic. An atomic may load its word before it tries to swap it. */
bool mw_check_all_requested(alignment *a)
{
    for (uint32_t k = 0; k < a->count; k++) {
        const listed_instruction *listed = &a->code[k];
        if (listed->kind != LISTED_ACCESS || listed->space != MW_GLOBAL || !a->notes[k].is_kept ||
            a->notes[k].is_requested)
            continue;
        const uint32_t atomic = first_of(a, listed->tag, MW_ATOMIC, MW_GLOBAL);
        if (!atomic || !a->notes[atomic - 1].is_requested)
            a->p->program->why_estimated =
                "the machine code has an access that cannot be traced to its source";
    }
    return true;
}
