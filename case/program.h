/* A compiled expression: a small tree whose constant parts are already worked out. */
#ifndef MEMWALL_CASE_PROGRAM_H
#define MEMWALL_CASE_PROGRAM_H

#include "base/number.h"
#include "case/contents.h"

#include <stddef.h>

enum { MW_BATCH_LANES = 64, MW_MAX_EXPRESSION_DEPTH = 100 };

/* The operations of operations.cl, by the type of their result. */
/* clang-format off */
#define MW_INTEGER_RESULTS(X) \
    X(add) X(subtract) X(multiply) X(divide) X(remainder) X(shift_left) X(shift_right) X(bit_and) X(bit_or) \
    X(bit_xor) X(less) X(less_equal) X(equal) X(not_equal) X(min) X(max) X(abs) X(log2) X(round_up) X(hash) \
    X(random_bits) X(random) X(shuffle) X(truncate) X(floor) X(ceil) X(real_less) X(real_less_equal) \
    X(real_equal) X(real_not_equal)
#define MW_REAL_RESULTS(X) \
    X(to_real) X(real_add) X(real_subtract) X(real_multiply) X(real_divide) X(real_min) X(real_max) \
    X(real_abs) X(real_sqrt) X(real_random)
#define MW_OPCODE(name) MW_OP_##name,

typedef enum {
    MW_OP_NONE, MW_OP_CONSTANT, MW_OP_INDEX, MW_OP_SELECT,
    MW_OP_ELEMENT, MW_OP_ZIPF, /* only the host computes these two */
    MW_INTEGER_RESULTS(MW_OPCODE)
    MW_REAL_RESULTS(MW_OPCODE)
} mw_opcode;
/* clang-format on */

/* A position in the program. 0 is no node: a missing operand, or a failure. */
typedef unsigned mw_node_id;

typedef struct {
    mw_opcode opcode;
    mw_node_id operands[3];
    bool is_real, uses_index, needs_host;
    unsigned depth;
    mw_number constant;
    const mw_contents *buffer; /* that MW_OP_ELEMENT reads */
} mw_node;

typedef struct {
    mw_node *nodes;
    size_t count, capacity;
    mw_node_id root;
} mw_program;

mw_node_id mw_program_constant(mw_program *program, mw_number value, mw_error *error);

/* Adds an operation whose operands have the types it takes, and folds it if it can. */
mw_node_id mw_program_add(mw_program *program, mw_opcode opcode, mw_node_id a, mw_node_id b, mw_node_id c,
                          mw_error *error);

/* Scalar `index` of a buffer, which must last as long as the program is run. */
mw_node_id mw_program_element(mw_program *program, const mw_contents *buffer, mw_node_id index,
                              mw_error *error);

/* Uniform in [0, 1): the number at position `at` of the stream `key`. */
double mw_random_fraction(uint64_t at, uint64_t key);

/* 64 random bits for each index, from the stream `key`. */
mw_node_id mw_program_random_bits(mw_program *program, uint64_t key, mw_error *error);

/* The root's value at up to MW_BATCH_LANES indices; a real value is the bits of a double. On failure, *failed
 * is the position in `indices` of the first that fails. */
bool mw_program_run(const mw_program *program, const uint64_t *indices, size_t count, int64_t *values,
                    size_t *failed, mw_error *error);

/* One operation of operations.cl on `count` pairs. False if any of them fails. */
bool mw_run_operation(mw_opcode opcode, const int64_t *a, const int64_t *b, bool has_one_b, size_t count,
                      int64_t *out);

/* The value of a program that does not use the index. */
bool mw_program_value(const mw_program *program, mw_number *value, mw_error *error);

bool mw_program_needs_host(const mw_program *program);
int64_t mw_constant_bits(const mw_node *node);
void mw_program_free(mw_program *program);

#endif
