/* Reads the schedule off the vendor's machine code, in place of the passes that estimate it.
 *
 * The IR still decides which way each warp goes and where its lanes point. Tags lead from each listed
 * instruction back to the IR, though not one to one: the compiler unrolls a loop again and adds shorter
 * versions for what is left over, and it merges, hoists and predicates. So a loop is described by one round
 * of its main version, and the IR's iterations take their turns through the copies in that round. */
#ifndef MEMWALL_TRACE_KERNEL_SCHEDULE_LISTED_LISTED_H
#define MEMWALL_TRACE_KERNEL_SCHEDULE_LISTED_LISTED_H

#include "base/id_map.h"
#include "trace/kernel/ir/flow.h"
#include "trace/kernel/schedule/plan.h"

/* One for each listed instruction. */
typedef struct {
    ir_value source;     /* the first instruction with its tag, or 0 */
    uint32_t node;       /* its basic block's position in the flow, or IR_NONE if no usual path reaches it */
    uint32_t payer;      /* the IR block that runs whenever it does */
    uint32_t level;      /* of an access: the waits for memory that come before it in the listing */
    uint32_t next_alike; /* 1 + the index of the next access of its tag and kind, or 0 */
    bool is_kept;        /* it is not in a loop's shorter version, nor on a slow path */
    bool is_requested;   /* a request stands for it */
} listed_note;

typedef struct {
    plan *p;
    const listed_instruction *code;
    uint32_t count;
    listed_note *notes;
    mw_id_map sources; /* by tag */

    uint32_t *starts; /* of each basic block, and then the listing's end */
    control_flow flow;
    uint32_t *main_loops; /* for each IR header: the header in the flow of its main version, or IR_NONE */

    mw_id_map first_alike; /* by tag and kind: 1 + the index of the first kept access */
    uint32_t *copies;      /* for each IR block: how many times the kept code holds it, or 0 if unknown */
    mw_error *error;
} alignment;

/* The steps, in order. One that finds the listing to be past understanding sets the program's why_estimated.
 */
bool mw_find_listed_loops(alignment *a);
bool mw_find_levels(alignment *a);
bool mw_chain_accesses(alignment *a);
bool mw_find_unrolling(alignment *a);
bool mw_match_requests(alignment *a);
bool mw_check_all_requested(alignment *a);
bool mw_share_out_work(alignment *a);
bool mw_place_spills(alignment *a);

/* alike.c */
typedef struct {
    uint32_t first, count; /* 1 + an index, and the length of the chain from there */
    uint64_t bytes;
    uint32_t key; /* `first`, but telling apart the halves of an asynchronous copy: below key_count */
} listed_copies;
listed_copies mw_copies_of(const alignment *a, ir_value request);

/* requests.c: its levels start out as NO_LEVEL. NULL on failure. */
listed_request *mw_add_listed_request(alignment *a, ir_value value, listed_request request);

static inline uint32_t tag_of(const alignment *a, ir_value value)
{
    const ir_place *place = &a->p->code[value].place;
    return a->p->kernel->is_optimised ? place->statement : mw_line_tag(place->line, place->column);
}

static inline size_t key_count(const alignment *a)
{
    return 2 * ((size_t)a->count + 1);
}

static inline uint32_t source_block(const alignment *a, uint32_t index)
{
    return a->p->code[a->notes[index].source].block;
}

static inline uint32_t unroll_of(const alignment *a, ir_value value)
{
    return a->p->program->blocks[a->p->code[value].block].unroll;
}

/* Whether a listed instruction is in the main version of an IR loop. One with no version is everywhere. */
static inline bool is_in_loop(const alignment *a, uint32_t index, uint32_t loop)
{
    return loop == IR_NONE || flow_contains(&a->flow, a->main_loops[loop], a->notes[index].node);
}

#endif
