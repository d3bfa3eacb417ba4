/* A kernel made ready for one kind of device: the steps that the interpreter runs. Instructions whose values
 * do not matter have no step, and live on only in the work and the depths that are summed up here. */
#ifndef MEMWALL_TRACE_KERNEL_SCHEDULE_PROGRAM_H
#define MEMWALL_TRACE_KERNEL_SCHEDULE_PROGRAM_H

#include "trace/kernel/inspect.h"
#include "trace/kernel/ir/ir.h"
#include "trace/kernel/vendor/listing.h"

/* A register's byte offset in its bank, plus 1 if that bank is the warp's own. The other bank is shared by
 * all warps: it holds the launch's constants, and the values that are dead whenever a warp pauses. */
typedef uint32_t operand;

/* Lane k holds base + k * stride if `is_affine`, and lane[k] otherwise. Below 64 bits, an affine value never
 * wraps around within the warp. */
typedef struct {
    uint64_t base, stride;
    bool is_affine;
    bool has_lanes; /* a constant, whose lanes are filled in as well */
    _Alignas(64) uint64_t lane[];
} warp_value;

typedef struct {
    ir_operation how;
    operand out, in[3];
    ir_value source;
    uint32_t index; /* of an OP_REQUEST's request, or of an OP_END's block */
} step;

typedef struct {
    uint32_t pipes[MW_PIPE_COUNT];
} work_count;

/* A warp keeps a few depths in its clocks, and every other depth is the highest of some clocks plus
 * constants. Clock 0 is the floor, which is part of every formula. */
enum { MAX_TERMS = 7, MAX_CLOCKS = 256 /* further values count as ready */ };

typedef struct {
    uint16_t clock, delay;
} depth_term;

typedef struct {
    uint32_t count;
    depth_term terms[MAX_TERMS];
} depth_formula;

typedef struct {
    uint32_t clock;
    depth_formula formula;
} clock_update;

/* With a listing, a depth is the floor plus a level. A request has one for each iteration in its loop's
 * round, and this where it is not made. */
#define NO_LEVEL UINT32_MAX

/* What the interpreter knows of a site; they share their index. */
typedef struct {
    uint64_t offset; /* from the address operand */
    uint32_t width_bytes;
    mw_space space;    /* where its pointer is, which for a constant may not be where its site is */
    uint32_t region;   /* or IR_NONE if only the pointer can tell */
    bool is_one_space; /* otherwise a generic pointer, with a request for each space that its lanes are in */
    bool is_guarded, is_async;
    bool is_unplaced;      /* an outline does not work out its addresses */
    bool hides_uniformity; /* an atomic that the compiler cannot combine, even if its lanes agree */
    work_count work;       /* since the block's previous request */
    depth_formula depth;

    /* With a listing. A site may be wider than `width_bytes`, if it serves its neighbours too. */
    uint32_t first_level, level_count;
    uint32_t frame;
    uint32_t alignment_bytes; /* to which such a site's addresses are rounded down, or 0 */
    bool is_hoisted;          /* it is made only in its loop's first round */
    bool is_spill;            /* `offset` is its whole address */
} request_plan;

typedef struct {
    operand to, from;
    bool is_phi; /* otherwise a copy that saves a phi before it is overwritten */
} move_step;

/* A phi that grows by the same amount in every iteration. */
typedef struct {
    ir_value phi_value, next_value;
    operand phi, next; /* `next` holds its value for the next iteration */
    uint8_t bits;
} induction;

enum { MAX_COUNTED_DEPTH = 4 };

/* A loop with one exit, whose test compares a counter with an invariant bound. */
typedef struct {
    uint32_t header;
    uint32_t depth;                            /* the counted loops around it */
    uint32_t first_induction, induction_count; /* the first moves the counter */
    ir_value counter_value, bound_value;
    operand counter, bound;
    uint8_t bits; /* of those two */
    bool is_signed;
    bool tests_first; /* in its header, and not after its body */
    bool is_innermost;
    bool has_recurrence;  /* a value that no leap can advance, such as a chased pointer */
    bool repeats_exactly; /* its iterations all take the same branches, and place no request */
    double cost;          /* of an iteration, roughly, in requests */
} counted_loop;

typedef struct {
    ir_exit exit;
    uint32_t first_step;
    uint32_t step_count;
    uint32_t counted; /* of a counted loop's header and latch: 1 + its index */
    uint32_t unroll;  /* the floor rises, and the overhead counts, once in this many runs */
    uint32_t copies;  /* iterations left over from whole multiples of this run one at a time */
    work_count work;  /* after the last request */
    work_count overhead, setup;
    depth_formula consumed; /* the next floor */
    uint32_t first_update, update_count;
    ir_edge edges[2];
    bool reaches_barrier;
    bool is_endless;      /* the header of a loop that nothing leaves */
    uint32_t first_level; /* of a header, with a listing: the lowest in its loop */

    /* Predicated blocks and those around them make a hyperblock, whose last block has the floor and the
     * updates.
     */
    uint32_t head; /* the hyperblock's first block */
    bool runs_on;  /* it is not the last */
    bool is_predicated;
    ir_value condition;     /* of a predicated block */
    work_count masked_work; /* its cost when no lane takes it */
} block_plan;

/* A launch's constant, to be worked out when the launch is known. */
typedef struct {
    ir_value value;
    operand place;
} constant_plan;

/* What a launch adds to the kernel's own knowledge of its regions. Both are sets of ir_region_bit. */
typedef struct {
    uint64_t wanted;      /* by a later launch, so that stores to them are carried out */
    uint64_t aliases[64]; /* of each: the others that are the same buffer */
} region_ties;

typedef struct {
    const ir_kernel *kernel;
    const mw_listing *listing;
    region_ties ties;
    mw_codegen codegen;
    mw_trace_mode mode;

    step *steps;
    block_plan *blocks;
    move_step *moves;
    clock_update *updates;
    constant_plan *constants;
    request_plan *requests;
    mw_site *sites; /* without their buffers and text */
    uint32_t *levels;
    counted_loop *loops;
    induction *inductions;
    size_t loop_count, induction_count;
    uint32_t counted_depth; /* the most counted loops that lie one inside another */
    size_t level_count, step_count, move_count, update_count, constant_count, site_count;

    uint32_t value_bytes, shared_bytes, own_bytes, clock_count;
    uint64_t kept_regions; /* those whose contents matter, so that stores to them are carried out */
    uint64_t written_regions;
    unsigned item_registers;
    bool has_barriers;
    bool is_regular; /* as in mw_workload */

    bool is_listed, has_vendor_totals;
    unsigned spill_bytes, frame_bytes;
    const char *why_estimated; /* if the listing could not be followed */
} program;

/* Lane loops run in whole vectors. */
static inline unsigned padded_lanes(unsigned lanes)
{
    return (lanes + 7) & ~7U;
}

static inline void add_work(work_count *total, const work_count *more)
{
    for (int pipe = 0; pipe < MW_PIPE_COUNT; pipe++)
        total->pipes[pipe] += more->pipes[pipe];
}

/* The kernel and the listing, which may be NULL, must outlive the program. */
program *mw_plan_program(const ir_kernel *kernel, const mw_listing *listing, const mw_codegen *codegen,
                         mw_trace_mode mode, const region_ties *ties, mw_error *error);
void mw_plan_free_program(program *p);

/* What the slice finds, without a program. */
typedef struct {
    uint64_t kept, written;
    uint64_t indexing; /* of those kept, the ones that reach an address outside private memory */
    uint64_t gathered; /* reached at addresses that depend on data */
} region_uses;

/* Also sets steers[k] for each parameter whose value can reach an address or a branch. */
bool mw_plan_uses(const ir_kernel *kernel, const region_ties *ties, region_uses *uses, bool *steers,
                  mw_error *error);

#endif
