/* What the parts of the PTX lowering share.
 *
 * Calls are inlined by giving each its own frame of registers, and the statements are cut into pieces, which
 * become the IR's blocks. Liveness then says where a register needs a phi, and provenance says which buffer
 * or array each address is in. */
#ifndef MEMWALL_TRACE_KERNEL_PTX_LOWERING_H
#define MEMWALL_TRACE_KERNEL_PTX_LOWERING_H

#include "base/id_map.h"
#include "trace/kernel/ir/builder.h"
#include "trace/kernel/ir/flow.h"
#include "trace/kernel/ptx/ptx.h"

enum { CARRY_REGISTER = 0, WARP_LANES = 32, MAX_TYPES = 4 };

/* The kernel, or one inlined call. */
typedef struct {
    const ptx_function *function;
    uint32_t first_register;
    uint32_t caller; /* or IR_NONE */
    const ptx_statement *call;
    uint32_t entry, continuation; /* pieces */
} frame;

/* Statements with no branch among them, and what follows. */
typedef struct {
    uint32_t frame;
    uint32_t first, end; /* in the module */
    bool is_guarded;     /* a branch has already tested its one statement's guard */
    ir_exit exit;
    const ptx_statement *test; /* that ends it. A branch goes to next[0] if this one's guard holds */
    uint32_t choice;           /* or, for brx, if its index is this; otherwise IR_NONE */
    uint32_t next[2];
} piece;

/* Where one of the kernel's arguments lies. */
typedef struct {
    uint32_t variable, offset;
    bool is_restrict, is_constant;
} slot;

typedef struct {
    uint8_t bits;
    uint8_t definitions; /* up to 2 */
    bool is_loaded;      /* it may be a pointer from memory, and so point anywhere */
    uint64_t regions;    /* that it may point into */
    uint32_t parameter;  /* if it always points into this kernel parameter: its variable; otherwise IR_NONE */
    uint64_t offset;     /* in that parameter */
    ir_value value;      /* at the statement being lowered, or IR_NONE */
} register_state;

typedef struct lowering lowering;

typedef enum {
    NO_RESULT = 1,  /* its first operand is not written */
    HAS_EFFECT = 2, /* so a guard on it becomes a branch */
    IS_SINGLE = 4,  /* one machine instruction, however many of ours it takes */
    IS_ACCESS = 8,  /* only its accesses cost anything */
    POINTS = 16,    /* its result points where its operands do */
    DISPLACES = 32  /* the same, but one operand is an offset */
} trait;

typedef struct {
    const char *name;
    void (*lower)(lowering *l);
    void (*lower_real)(lowering *l); /* if reals need another way */
    unsigned traits;
    const char *modifiers; /* all that it may have but types, each between spaces */
} instruction_kind;

struct lowering {
    ir_builder *b;
    const ptx_module *module;
    const ptx_function *entry;
    bool shows_ptx; /* the user wrote or saved the PTX, so its lines are worth naming */
    uint32_t
        *files;  /* for each of the module's: its index in the kernel's, or IR_NONE if it is not the user's */
    slot *slots; /* for each of the kernel's parameters */

    frame *frames;
    piece *pieces;
    size_t frame_count, frame_capacity, piece_count, piece_capacity;
    control_flow flow;

    register_state *registers;
    size_t register_count, register_capacity;
    mw_id_map words, regions; /* by frame and variable: a call parameter's first register, and a region */
    size_t region_capacity, relocation_capacity;
    uint32_t all_shared;      /* the region that spans shared memory, or IR_NONE */
    uint64_t generic_regions; /* those that a generic pointer from memory may reach */

    /* The statement at hand. */
    uint32_t frame;
    const ptx_statement *statement;
    const instruction_kind *kind;
    ptx_type types[MAX_TYPES];
    unsigned type_count;
    ir_value guard; /* or 0 */
};

/* An access under construction. */
typedef struct {
    ir_value address;
    uint64_t offset;
    ir_target target;
    ir_value origin, guard;
    unsigned bytes; /* of the whole access, which is aligned to them */
    bool is_volatile, bypasses_l1, is_async, is_free;
} location;

/* instructions.c */
const instruction_kind *mw_kind_of(const ptx_statement *statement); /* NULL if it is unknown */
bool mw_has_opcode(const ptx_statement *statement, const char *name);
void mw_take_statement(lowering *l, uint32_t frame_index, const ptx_statement *statement);
void mw_lower_statement(lowering *l, bool ignores_guard);
bool mw_has(const lowering *l, const char *modifier);
int mw_which(const lowering *l, const char *const *modifiers, size_t count); /* -1 if it has none of them */
ptx_space mw_state_space(const lowering *l);
unsigned mw_vector_length(const lowering *l);
void mw_refuse(lowering *l, const char *what); /* `what` is a plural, or NULL for this form of instruction */

/* places.c */
void mw_find_files(lowering *l);
void mw_take_place(lowering *l);

/* pieces.c */
void mw_cut_pieces(lowering *l);

/* registers.c */
typedef void (*register_visitor)(lowering *l, uint32_t index, bool is_written, void *context);
uint32_t mw_new_registers(lowering *l, uint64_t count);
uint32_t mw_call_words(lowering *l, const ptx_operand *address); /* IR_NONE unless it is a call's parameter */
void mw_visit_operand(lowering *l, const ptx_operand *operand, bool is_written, register_visitor visit,
                      void *context);
void mw_visit_registers(lowering *l, register_visitor visit, void *context); /* reads, then writes */
void mw_for_each_statement(lowering *l, void (*act)(lowering *l, void *context), void *context);

/* operands.c */
const ptx_operand *mw_operand(lowering *l, unsigned index);
const ptx_operand *mw_item(lowering *l, const ptx_operand *list,
                           unsigned index); /* a scalar is its own item 0 */
ir_value mw_register_value(lowering *l, uint32_t index);
void mw_set_register(lowering *l, uint32_t index, ir_value value);
ir_value mw_read(lowering *l, const ptx_operand *operand, ptx_type type);
void mw_write(lowering *l, const ptx_operand *operand, ir_value value, bool is_signed);

/* regions.c */
void mw_make_regions(lowering *l);
uint32_t mw_region_of(const lowering *l, uint32_t variable); /* IR_NONE if it has none */
ir_value mw_read_parameter(lowering *l, uint32_t variable, uint64_t offset, unsigned bits);
uint64_t mw_parameter_regions(const lowering *l, uint32_t variable, uint64_t offset, uint64_t bytes);

/* provenance.c */
void mw_find_provenance(lowering *l);
bool mw_find_parameter(lowering *l, const ptx_operand *address, uint32_t *variable, uint64_t *offset);
ir_target mw_find_target(lowering *l, const ptx_operand *pointer, ptx_space space);

/* blocks.c */
void mw_lower_pieces(lowering *l);

/* accesses.c */
location mw_locate(lowering *l, const ptx_operand *address, ptx_space space, unsigned bytes);
location mw_displace(lowering *l, location where, ir_value bytes);
ir_value mw_load(lowering *l, const location *where, unsigned offset, unsigned bits);
void mw_store(lowering *l, const location *where, unsigned offset, ir_value value);

/* reals.c: a bfloat16 or a tf32 is worked on as a float. */
ir_value mw_real_part(lowering *l, ir_value packed, ptx_type type, unsigned part);
ir_value mw_narrow_real(lowering *l, ir_value value, ptx_type type, ir_rounding rounding);
ir_value mw_clamp_real(lowering *l, ir_value value);
ir_value mw_real_function(lowering *l, const char *name, ir_value x, ir_value y);
ir_rounding mw_rounding_modifier(const lowering *l);

static inline bool succeeded(lowering *l, bool ok)
{
    l->b->failed |= !ok;
    return !l->b->failed;
}

static inline unsigned type_bits(ptx_type type)
{
    return type.bits * type.count;
}

static inline ptx_type bits_type(unsigned bits)
{
    return (ptx_type){PTX_BITS, bits, 1};
}

static inline bool is_real(ptx_type type)
{
    return type.kind == PTX_FLOAT || type.kind == PTX_BFLOAT;
}

static inline uint32_t register_of(const lowering *l, const ptx_operand *operand)
{
    return l->frames[l->frame].first_register + operand->index;
}

/* An operand in the statement's first type, or as so many bits. */
static inline ir_value input(lowering *l, unsigned index)
{
    return mw_read(l, mw_operand(l, index), l->types[0]);
}

static inline ir_value input_bits(lowering *l, unsigned index, unsigned bits)
{
    return mw_read(l, mw_operand(l, index), bits_type(bits));
}

static inline void output(lowering *l, ir_value value)
{
    mw_write(l, mw_operand(l, 0), value, l->types[0].kind == PTX_SIGNED);
}

static inline ir_value bit_field(ir_builder *b, ir_value value, unsigned first, unsigned bits)
{
    return ir_resize(b, ir_with(b, OP_LSHR, value, first), bits, false);
}

/* `low`, with `high` above it. */
static inline ir_value join_bits(ir_builder *b, ir_value low, ir_value high)
{
    const unsigned bits = ir_bits(b, low) + ir_bits(b, high);
    if (b->failed || bits > 64)
        return low;
    const ir_value shifted = ir_with(b, OP_SHL, ir_resize(b, high, bits, false), ir_bits(b, low));
    return ir_binary(b, OP_OR, shifted, ir_resize(b, low, bits, false));
}

static inline ir_value lane_number(ir_builder *b)
{
    return ir_resize(b, mw_ir_leaf(b, OP_LOCAL_ID, 64, IR_LANE, 0), 32, false);
}

static inline ir_value shuffle(ir_builder *b, ir_value value, ir_value lane)
{
    b->kernel->needs_warp_of_32 = true;
    return mw_ir_across_lanes(b, OP_SHUFFLE, 0, value, lane);
}

#endif
