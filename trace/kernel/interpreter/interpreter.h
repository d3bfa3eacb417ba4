/* The interpreter: a program bound to a launch, and the state of its groups and warps. */
#ifndef MEMWALL_TRACE_KERNEL_INTERPRETER_INTERPRETER_H
#define MEMWALL_TRACE_KERNEL_INTERPRETER_INTERPRETER_H

#include "base/vectorised.h"
#include "trace/kernel/inspect.h"
#include "trace/kernel/interpreter/overlay.h"
#include "trace/kernel/schedule/program.h"

#define FOR_EACH_LANE(lane, mask)                                                                \
    for (uint64_t rest = (mask), lane; rest && ((lane) = (uint64_t)__builtin_ctzll(rest), true); \
         rest &= rest - 1)

/* Sets each lane k of `out`, up to `count`. The fixed inner loop spares the compiler a remainder. */
#define SET_LANES(expression)                               \
    do                                                      \
        for (size_t first = 0; first < count; first += 8) { \
            MW_ONE_VECTOR                                   \
            for (size_t k = first; k < first + 8; k++)      \
                out[k] = (expression);                      \
        }                                                   \
    while (0)

/* Vector code loads these sooner than it computes them. */
#define FOUR_LANES(X, k) X(k), X((k) + 1), X((k) + 2), X((k) + 3)
#define SIXTEEN_LANES(X, k) \
    FOUR_LANES(X, k), FOUR_LANES(X, (k) + 4), FOUR_LANES(X, (k) + 8), FOUR_LANES(X, (k) + 12)
#define ALL_LANES(X) SIXTEEN_LANES(X, 0), SIXTEEN_LANES(X, 16), SIXTEEN_LANES(X, 32), SIXTEEN_LANES(X, 48)
#define LANE_NUMBER(k) (k)
#define LANE_BIT(k) (UINT64_C(1) << (k))
static const _Alignas(64) uint64_t lane_numbers[MW_MAX_LANES] = {ALL_LANES(LANE_NUMBER)};
static const _Alignas(64) uint64_t lane_bits[MW_MAX_LANES] = {ALL_LANES(LANE_BIT)};

typedef struct {
    mw_space space;
    uint64_t pointer; /* to its first byte */
    uint64_t base, bytes;
    uint64_t start;      /* where in it the kernel's argument points */
    const mw_arg *owner; /* of a buffer; its aliases have the same */
    unsigned element_bytes;
    int buffer;

    /* Where its values are: in the case's contents or the kernel's data, under the overlay; or at an offset
     * in each group's or work-item's storage. */
    const mw_contents *contents;
    unsigned scalar_bytes;
    const uint8_t *data;
    uint8_t *relocated; /* owns `data` if that is a variable with pointers filled in */
    uint8_t *carried;   /* `data` again, if stores go straight into it, for a later launch */
    bool is_kept, is_overlaid, is_null;
    uint64_t storage_offset;
} region;

/* The pointers at which a site's access lies inside its region: `starts` of them, from `lowest`. There are
 * none if that needs more than a comparison. */
typedef struct {
    uint64_t lowest, starts;
    uint64_t base; /* the address that the lowest reaches */
} straight_reach;

/* Lanes that wait for their turn at a block. */
typedef struct {
    uint64_t mask;
    uint32_t block;
} waiting_lanes;

/* Asynchronous copies are in flight together, at one depth, until a wait needs the first of them. */
typedef struct {
    uint32_t committed;   /* groups */
    uint32_t first_group; /* of the batch */
    uint32_t next_depth;  /* 1 + the batch's */
    bool is_open;
} copy_batch;

/* Where a warp is in sampling a counted loop. */
typedef struct {
    uint64_t wait;    /* iterations until its next decision */
    uint64_t leap;    /* iterations to skip then, for which those in between stand; or 0 */
    uint64_t portion; /* the most that one leap and its sample cover; 0 until the first decision */
    float weight;     /* of each of those iterations */
    bool has_gone_round;
} loop_state;

/* Its clocks, loop states, registers, waiting lanes and private memory follow it. */
typedef struct {
    uint64_t mask; /* the lanes that are running */
    work_count work;
    uint64_t instructions; /* before those in `work` */
    uint32_t next_step;
    uint32_t iteration;       /* within an unrolled loop's round */
    uint32_t lone_iterations; /* of that loop, still to run before its rounds */
    uint32_t highest_depth;
    uint32_t frame; /* of its latest request */
    uint32_t barriers;
    copy_batch copies;
    mw_sampling sampling;
    uint8_t lanes, waiting_count;
    uint16_t index;
    bool has_ended, is_repeating;
    uint32_t clocks[];
} warp;

typedef struct interpreter interpreter;

typedef struct {
    uint32_t barrier, count;
} barrier_tally;

/* Its warps and its local memory follow it. */
struct mw_group {
    interpreter *interpreter;
    mw_group *next_free;
    const mw_group *successor; /* the group that ran after it last time */
    uint64_t id[3];
    uint32_t barriers;      /* the most that any warp has reached */
    uint32_t barrier_block; /* where the latest was */
    bool has_ended_warp;
    barrier_tally tallies[2];
};

struct interpreter {
    mw_workload workload;
    const mw_launch *launch;
    const ir_kernel *kernel;
    program *program;
    bool is_reference;
    uint64_t group_counts[3];
    uint64_t instruction_limit; /* for each warp */
    double allowance;           /* see sample_loops in mw_workload_ops */
    uint64_t *fixed;            /* the value of each instruction that is_fixed */
    struct value_range *ranges; /* one for each instruction, and then for each block; see alike.c */

    region *regions;
    mw_buffer *buffers;
    uint8_t **arguments;     /* the bytes of each parameter that is a value */
    char **texts;            /* of each site */
    straight_reach *reaches; /* likewise */
    overlay stores;
    mw_error overread; /* the first that was allowed */

    uint64_t instructions; /* of all warps together */
    uint64_t longest_warp; /* the instructions of the longest that has ended */

    uint8_t *shared; /* registers */
    uint8_t *ids;    /* IR_ID_COUNT registers for each warp of a group */

    /* The layout of a warp and of a group. */
    size_t loops_at, registers_at, waiting_at, private_at, item_bytes, warp_bytes;
    size_t warps_at, local_at, local_bytes, group_bytes;
    mw_group *free_groups;
    size_t open_bytes; /* of the groups that are open */

    mw_group *latest_group; /* to run */
    unsigned latest_warp;
};

/* What a step can reach. */
typedef struct {
    interpreter *interpreter;
    mw_group *group;
    warp *warp;
    uint8_t *banks[2];
    unsigned lanes; /* that hold work-items */
    mw_error *error;
} context;

/* Takes the program, even on failure. */
mw_workload *mw_interpreter_open(program *p, const mw_launch *launch, mw_error *error);

/* bind.c */
bool mw_bind_arguments(interpreter *m, mw_error *error);
bool mw_bind_constants(interpreter *m, mw_error *error);

/* sites.c */
bool mw_bind_sites(interpreter *m, mw_error *error);
bool mw_find_lineages(interpreter *m, mw_error *error);

/* warp.c */
bool mw_interpret_warp(mw_group *group, unsigned index, mw_event *event, mw_error *error);

/* endless.c: runs a copy of the warp to its end, leaving no trace. */
bool mw_check_warp_ends(mw_group *group, unsigned index, mw_error *error);

/* leaps.c. At a counted loop's back edge, before its moves, and when the warp enters the loop. The first
 * returns whether the warp's later events will stand for another number, which the third then works out. */
bool mw_sample_loop(const context *c, const counted_loop *loop);
void mw_enter_loop(const context *c, const counted_loop *loop);
void mw_reweigh(const context *c, const counted_loop *loop);

/* At a counted loop's first back edge: the warp runs alone as many iterations as any lane has left over. */
void mw_count_leftovers(const context *c, const counted_loop *loop, uint32_t copies);

/* alike.c */
bool mw_prepare_alike(interpreter *m, mw_error *error);
uint64_t mw_prove_alike(mw_workload *workload, uint64_t first);

/* lanes.c. The first computes a step and those after it that cannot fail, and returns the next. It adds to
 * `spent`, and the second returns, what going lane by lane cost. */
const step *mw_compute_steps(const step *s, uint8_t *const banks[2], unsigned lanes, uint32_t *spent);
uint32_t mw_compute_quickly(ir_operation how, const warp_value *a, const warp_value *b, const warp_value *c,
                            unsigned lanes, warp_value *out);
void mw_compute_plainly(ir_operation how, const warp_value *a, const warp_value *b, const warp_value *c,
                        unsigned lanes, warp_value *out);
void mw_blend(warp_value *to, const warp_value *from, uint64_t mask, unsigned lanes);
void mw_blend_plainly(warp_value *to, const warp_value *from, uint64_t mask, unsigned lanes);
uint64_t mw_nonzero_lanes(const warp_value *value, unsigned lanes);

/* collectives.c: from OP_SHUFFLE to OP_TALLY. */
void mw_compute_collective(const context *c, const step *s);

/* memory.c. The first gives addresses to the lanes in a request's mask, which comes out empty if no lane is
 * in its address space. */
bool mw_place_request(const context *c, const step *s, const request_plan *request, mw_event *event);
bool mw_move_data(const context *c, const step *s);

/* faults.c: each fails, naming the source line and the work-item. */
bool mw_item_fault(const context *c, ir_value source, unsigned lane, const char *format, ...) MW_PRINTF(4, 5);
/* Whether the launch allows this access, which is out of bounds. The first such is noted. */
bool mw_tolerate_overread(const context *c, ir_value source, unsigned lane, const region *target,
                          uint64_t pointer, unsigned bytes);
bool mw_fault_out_of_bounds(const context *c, ir_value source, unsigned lane, const region *target,
                            uint64_t pointer, unsigned bytes);

static inline warp_value *value_in(uint8_t *const banks[2], operand place)
{
    return (warp_value *)(banks[place & 1] + (place & ~1U));
}

static inline warp_value *value_at(const context *c, operand place)
{
    return value_in(c->banks, place);
}

static inline uint64_t lane_of(const warp_value *value, uint64_t lane)
{
    return value->is_affine ? value->base + lane * value->stride : value->lane[lane];
}

static inline bool is_uniform(const warp_value *value)
{
    return value->is_affine && value->stride == 0;
}

static inline void set_affine(warp_value *value, uint64_t base, uint64_t stride)
{
    value->base = base;
    value->stride = stride;
    value->is_affine = true;
}

MW_INLINE void blend_lanes(const uint64_t *restrict from, uint64_t mask, size_t count, uint64_t *restrict out)
{
    SET_LANES(out[k] ^ ((out[k] ^ from[k]) & (0 - (uint64_t)((mask & lane_bits[k]) != 0))));
}

/* Of the running lanes, those in which the value is not zero. */
static inline uint64_t true_lanes(const context *c, const warp_value *value)
{
    const uint64_t running = c->warp->mask;
    if (is_uniform(value))
        return value->base ? running : 0;
    if (!c->interpreter->is_reference)
        return running & mw_nonzero_lanes(value, c->lanes);
    uint64_t mask = 0;
    FOR_EACH_LANE (lane, running)
        mask |= (uint64_t)(lane_of(value, lane) != 0) << lane;
    return mask;
}

static inline uint64_t taking_lanes(const context *c, const step *s, bool is_guarded)
{
    return is_guarded ? true_lanes(c, value_at(c, s->in[2])) : c->warp->mask;
}

static inline unsigned first_lane(uint64_t mask)
{
    return (unsigned)__builtin_ctzll(mask);
}

static inline warp *warp_of(mw_group *group, unsigned index)
{
    return (warp *)((uint8_t *)group + group->interpreter->warps_at + index * group->interpreter->warp_bytes);
}

static inline unsigned lanes_of_warp(const interpreter *m, unsigned index)
{
    const unsigned left = m->workload.group_items - index * m->workload.warp_lanes;
    return left < m->workload.warp_lanes ? left : m->workload.warp_lanes;
}

static inline warp_value *id_of(const interpreter *m, unsigned warp_index, unsigned which)
{
    return (warp_value *)(m->ids + ((size_t)warp_index * IR_ID_COUNT + which) * m->program->value_bytes);
}

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

#endif
