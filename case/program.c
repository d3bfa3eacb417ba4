#include "case/program.h"

#include "base/alloc.h"
#include "case/buffer.h"
#include "case/operations.h"
#include "case/zipf.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NODES = 20000 };

/* Loops of each operation's own, so that it is inlined. Most second operands are constants, given as `b` with
 * no `each_b`, and then whatever depends only on them leaves the loop. Returns a fault, or 0. */
typedef int (*lane_loop)(const int64_t *a, const int64_t *each_b, int64_t b, size_t count, int64_t *out);

#define DEFINE_LOOP(name)                                                                                  \
    static int loop_##name(const int64_t *a, const int64_t *each_b, int64_t b, size_t count, int64_t *out) \
    {                                                                                                      \
        int fault = 0;                                                                                     \
        for (size_t k = 0; each_b && k < count; k++)                                                       \
            out[k] = mw_op_##name(a[k], each_b[k], &fault);                                                \
        for (size_t k = 0; !each_b && k < count; k++)                                                      \
            out[k] = mw_op_##name(a[k], b, &fault);                                                        \
        return fault;                                                                                      \
    }
MW_INTEGER_RESULTS(DEFINE_LOOP)
MW_REAL_RESULTS(DEFINE_LOOP)

/* Division by a constant, as a multiplication whose result is at most one too small. False if any operand is
 * negative, having changed nothing. */
static bool divide_quickly(mw_opcode opcode, const int64_t *a, int64_t b, size_t count, int64_t *out)
{
    int64_t signs = 0;
    for (size_t k = 0; k < count; k++)
        signs |= a[k];
    if (b <= 0 || signs < 0)
        return false;
    const mw_uint reciprocal = UINT64_MAX / (mw_uint)b;
    for (size_t k = 0; k < count; k++) {
        const int64_t estimate = (int64_t)mul_hi((mw_uint)a[k], reciprocal), rest = a[k] - estimate * b;
        out[k] = opcode == MW_OP_divide ? estimate + (rest >= b) : rest - (rest >= b ? b : 0);
    }
    return true;
}

#define LOOP_ROW(name) [MW_OP_##name] = loop_##name,
static const lane_loop loops[] = {MW_INTEGER_RESULTS(LOOP_ROW) MW_REAL_RESULTS(LOOP_ROW)};

bool mw_run_operation(mw_opcode opcode, const int64_t *a, const int64_t *b, bool has_one_b, size_t count,
                      int64_t *out)
{
    return !loops[opcode](a, has_one_b ? NULL : b, b[0], count, out);
}

static const char *const fault_messages[] = {
    [MW_OVERFLOW] = "overflow: the result does not fit in 64 bits",
    [MW_ZERO_DIVISOR] = "division by zero",
    [MW_BAD_SHIFT] = "a shift must be by 0 to 63 bits",
    [MW_NOT_POSITIVE] = "random(n), log2(n) and round_up(x, n) need a positive n",
    [MW_OUTSIDE_SHUFFLE] = "shuffle(x, n) needs an x from 0 to n - 1",
    [MW_NEGATIVE_ROOT] = "the square root of a negative number",
};

/* A fault whose message is already in the error. */
enum { EXPLAINED = -1 };

static bool fail_with(int fault, mw_error *error)
{
    return fault != EXPLAINED && mw_fail(error, "%s", fault_messages[fault]);
}

typedef struct {
    const mw_node *nodes;
    const uint64_t *indices;
    size_t count;
    mw_error *error;
} lane_set;

static int evaluate(const lane_set *lanes, mw_node_id id, int64_t *out);

int64_t mw_constant_bits(const mw_node *node)
{
    return node->is_real ? as_long(node->constant.real) : node->constant.integer;
}

/* A branch that no lane takes is skipped. So a single lane meets only the faults that it would in C. */
static int evaluate_select(const lane_set *lanes, const mw_node *node, int64_t *out)
{
    int64_t condition[MW_BATCH_LANES] = {0}, chosen[MW_BATCH_LANES] = {0}, otherwise[MW_BATCH_LANES] = {0};
    int fault = evaluate(lanes, node->operands[0], condition);
    size_t taken = 0;
    for (size_t k = 0; k < lanes->count; k++)
        taken += condition[k] != 0;
    if (!fault && taken > 0)
        fault = evaluate(lanes, node->operands[1], chosen);
    if (!fault && taken < lanes->count)
        fault = evaluate(lanes, node->operands[2], otherwise);
    for (size_t k = 0; k < lanes->count; k++)
        out[k] = otherwise[k] ^
                 ((otherwise[k] ^ chosen[k]) & -(int64_t)(condition[k] != 0)); /* no branch to miss */
    return fault;
}

static int evaluate_element(const lane_set *lanes, const mw_node *node, int64_t *out)
{
    const mw_contents *buffer = node->buffer;
    const int fault = evaluate(lanes, node->operands[0], out);
    if (fault)
        return fault;
    for (size_t k = 0; k < lanes->count; k++) {
        if ((uint64_t)out[k] >= buffer->count) {
            (void)mw_fail(lanes->error,
                          "the index %" PRId64 " is outside the %" PRIu64 " elements of the buffer at %s",
                          out[k], buffer->count, buffer->origin);
            return EXPLAINED;
        }
    }
    uint64_t bits[MW_BATCH_LANES];
    if (!mw_contents_gather(buffer, (const uint64_t *)out, lanes->count, bits, lanes->error))
        return EXPLAINED;
    for (size_t k = 0; k < lanes->count; k++) {
        const mw_number value = mw_scalar_value(bits[k], buffer->scalar);
        out[k] = node->is_real ? as_long(value.real) : value.integer;
    }
    return 0;
}

/* The operands are random bits, n and s. */
static int evaluate_zipf(const lane_set *lanes, const mw_node *node, int64_t *out)
{
    int64_t operands[3][MW_BATCH_LANES] = {0};
    for (size_t k = 0; k < MW_COUNT(operands); k++) {
        const int fault = evaluate(lanes, node->operands[k], operands[k]);
        if (fault)
            return fault;
    }
    const int64_t *n = operands[1], *s = operands[2];
    mw_zipf zipf;
    for (size_t k = 0; k < lanes->count; k++) {
        if ((k == 0 || n[k] != n[k - 1] || s[k] != s[k - 1]) &&
            !mw_zipf_prepare(&zipf, n[k], as_double(s[k]), lanes->error))
            return EXPLAINED;
        out[k] = mw_zipf_draw(&zipf, (uint64_t)operands[0][k]);
    }
    return 0;
}

static int evaluate(const lane_set *lanes, mw_node_id id, int64_t *out)
{
    const mw_node *node = &lanes->nodes[id];
    const size_t count = lanes->count;
    if (node->opcode == MW_OP_SELECT)
        return evaluate_select(lanes, node, out);
    if (node->opcode == MW_OP_ELEMENT)
        return evaluate_element(lanes, node, out);
    if (node->opcode == MW_OP_ZIPF)
        return evaluate_zipf(lanes, node, out);
    if (node->opcode == MW_OP_INDEX) {
        memcpy(out, lanes->indices, count * sizeof *out);
        return 0;
    }
    if (node->opcode == MW_OP_CONSTANT) {
        const int64_t bits = mw_constant_bits(node);
        for (size_t k = 0; k < count; k++)
            out[k] = bits;
        return 0;
    }
    const mw_node *a = &lanes->nodes[node->operands[0]], *b = &lanes->nodes[node->operands[1]];
    const bool b_is_constant = b->opcode == MW_OP_CONSTANT || b->opcode == MW_OP_NONE;
    int64_t each_b[MW_BATCH_LANES];
    int fault = a->opcode == MW_OP_INDEX ? 0 : evaluate(lanes, node->operands[0], out);
    if (!fault && !b_is_constant)
        fault = evaluate(lanes, node->operands[1], each_b);
    const int64_t *each_a = a->opcode == MW_OP_INDEX ? (const int64_t *)lanes->indices : out;
    const bool is_division = node->opcode == MW_OP_divide || node->opcode == MW_OP_remainder;
    if (!fault && is_division && b_is_constant &&
        divide_quickly(node->opcode, each_a, mw_constant_bits(b), count, out))
        return 0;
    return fault
               ? fault
               : loops[node->opcode](each_a, b_is_constant ? NULL : each_b, mw_constant_bits(b), count, out);
}

bool mw_program_run(const mw_program *program, const uint64_t *indices, size_t count, int64_t *values,
                    size_t *failed, mw_error *error)
{
    if (!evaluate(&(lane_set){program->nodes, indices, count, error}, program->root, values))
        return true;
    /* The fault may lie in a branch that its lane does not take, so each lane goes again alone. */
    for (*failed = 0; *failed < count; ++*failed) {
        const int fault = evaluate(&(lane_set){program->nodes, indices + *failed, 1, error}, program->root,
                                   values + *failed);
        if (fault)
            return fail_with(fault, error);
    }
    return true;
}

static int evaluate_constant(const mw_program *program, mw_node_id id, mw_number *value, mw_error *error)
{
    const uint64_t index = 0;
    int64_t bits[MW_BATCH_LANES] = {0};
    const int fault = evaluate(&(lane_set){program->nodes, &index, 1, error}, id, bits);
    *value = program->nodes[id].is_real ? mw_real(as_double(bits[0])) : mw_integer(bits[0]);
    return fault;
}

bool mw_program_value(const mw_program *program, mw_number *value, mw_error *error)
{
    *value = program->nodes[program->root].constant;
    if (program->nodes[program->root].opcode == MW_OP_CONSTANT)
        return true;
    const int fault = evaluate_constant(program, program->root, value, error);
    return !fault || fail_with(fault, error);
}

static mw_node_id append(mw_program *program, mw_node node, mw_error *error)
{
    const size_t id = program->count ? program->count : 1;
    if (id > MAX_NODES)
        return mw_fail(error, "the expression is too long: over %d numbers and operations", MAX_NODES);
    if (!mw_grow(program->nodes, program->capacity, id, error))
        return 0;
    program->nodes[id] = node;
    program->count = id + 1;
    return (mw_node_id)id;
}

static mw_node constant_node(mw_number value)
{
    return (mw_node){.opcode = MW_OP_CONSTANT, .is_real = !value.is_integer, .constant = value};
}

mw_node_id mw_program_constant(mw_program *program, mw_number value, mw_error *error)
{
    return append(program, constant_node(value), error);
}

static mw_node_id add_folded(mw_program *program, mw_node added, mw_error *error)
{
    const mw_node_id id = append(program, added, error);
    if (!id)
        return 0;
    mw_node *node = &program->nodes[id];
    node->uses_index = node->opcode == MW_OP_INDEX;
    node->needs_host = node->opcode == MW_OP_ELEMENT || node->opcode == MW_OP_ZIPF;
    for (size_t k = 0; k < MW_COUNT(node->operands); k++) {
        const mw_node *operand = &program->nodes[node->operands[k]];
        node->uses_index |= operand->uses_index;
        node->needs_host |= operand->needs_host;
        node->depth = operand->depth >= node->depth ? operand->depth + 1 : node->depth;
    }
    mw_number value;
    const int fault = node->uses_index ? 0 : evaluate_constant(program, id, &value, error);
    if (node->depth > MW_MAX_EXPRESSION_DEPTH && fault)
        return fail_with(fault, error);
    if (node->depth > MW_MAX_EXPRESSION_DEPTH)
        return mw_fail(error, "the expression is nested over %d deep", MW_MAX_EXPRESSION_DEPTH);
    /* A constant that faults is kept as it is: it may be in a branch that is never taken. */
    if (!node->uses_index && !fault)
        *node = constant_node(value);
    return id;
}

mw_node_id mw_program_add(mw_program *program, mw_opcode opcode, mw_node_id a, mw_node_id b, mw_node_id c,
                          mw_error *error)
{
    const bool is_real = opcode == MW_OP_SELECT ? program->nodes[b].is_real : opcode >= MW_OP_to_real;
    return add_folded(program, (mw_node){.opcode = opcode, .operands = {a, b, c}, .is_real = is_real}, error);
}

mw_node_id mw_program_element(mw_program *program, const mw_contents *buffer, mw_node_id index,
                              mw_error *error)
{
    const mw_node node = {.opcode = MW_OP_ELEMENT,
                          .operands = {index},
                          .is_real = mw_scalar_is_real(buffer->scalar),
                          .buffer = buffer};
    return add_folded(program, node, error);
}

bool mw_program_needs_host(const mw_program *program)
{
    return program->nodes[program->root].needs_host;
}

double mw_random_fraction(uint64_t at, uint64_t key)
{
    return (double)(int64_t)(mw_mix(at, key) >> 11) * 0x1p-53;
}

mw_node_id mw_program_random_bits(mw_program *program, uint64_t key, mw_error *error)
{
    const mw_node_id index = mw_program_add(program, MW_OP_INDEX, 0, 0, 0, error);
    const mw_node_id stream =
        index ? mw_program_constant(program, mw_integer((int64_t)mw_mix(key, 0)), error) : 0;
    return stream ? mw_program_add(program, MW_OP_random_bits, index, stream, 0, error) : 0;
}

void mw_program_free(mw_program *program)
{
    free(program->nodes);
    *program = (mw_program){0};
}
