/* Random integer expressions of `i`, each with its value as C's own arithmetic gives it. */
#ifndef MEMWALL_TESTS_CASE_FORMULAS_H
#define MEMWALL_TESTS_CASE_FORMULAS_H

#include "tests/support/cases.h"

#include <inttypes.h>

typedef struct {
    int64_t value;
    bool fails;
} outcome;

static const char *const formula_operators[] = {"+", "-", "*", "/",  "%",  ">>", "<<", "&",
                                                "|", "^", "<", ">=", "==", "&&", "||"};

static inline outcome apply_operator(uint32_t op, outcome left, outcome right)
{
    const int64_t a = left.value, b = right.value;
    const bool skips_right = (op == 13 && !a) || (op == 14 && a);
    const bool bad_divisor = b == 0 || (op == 3 && a == INT64_MIN && b == -1), bad_shift = b < 0 || b > 63;
    outcome out = {0, left.fails || (right.fails && !skips_right)};
    if (op <= 2)
        out.fails |= op == 0   ? __builtin_add_overflow(a, b, &out.value)
                     : op == 1 ? __builtin_sub_overflow(a, b, &out.value)
                               : __builtin_mul_overflow(a, b, &out.value);
    else if (op <= 4)
        out = (outcome){bad_divisor ? 0 : op == 3 ? a / b : b == -1 ? 0 : a % b, out.fails || bad_divisor};
    else if (op == 5)
        out = (outcome){bad_shift ? 0 : a >> b, out.fails || bad_shift};
    else if (op == 6)
        out.fails |= bad_shift || __builtin_mul_overflow(a, (uint64_t)1 << b, &out.value);
    else
        out.value =
            ((const int64_t[]){a & b, a | b, a ^ b, (a < b), (a >= b), a == b, a && b, a || b})[op - 7];
    return out;
}

/* The same seed gives the same text, whatever the index. */
static inline outcome write_formula(uint64_t *seed, int depth, int64_t index, FILE *out)
{
    static const int64_t constants[] = {0,  1,  -1,      2,         3,          -7,
                                        16, 63, 1000003, INT64_MAX, -INT64_MAX, 1LL << 32};
    if (depth == 0 || next_random(seed, 5) == 0) {
        const uint32_t pick = next_random(seed, MW_COUNT(constants) + 6);
        if (pick < MW_COUNT(constants))
            fprintf(out, "%" PRId64, constants[pick]);
        else
            fputs("(i - 5)", out);
        return (outcome){pick < MW_COUNT(constants) ? constants[pick] : index - 5, false};
    }
    const uint32_t op = next_random(seed, MW_COUNT(formula_operators));
    fputc('(', out);
    const outcome left = write_formula(seed, depth - 1, index, out);
    fprintf(out, " %s ", formula_operators[op]);
    const outcome right = write_formula(seed, depth - 1, index, out);
    fputc(')', out);
    return apply_operator(op, left, right);
}

enum { FORMULA_ELEMENTS = 40, FORMULA_BYTES = 1024 };

/* A whole argument. Its two ends are 0, since a fault there would stop the launch from being made. */
static inline outcome formula(uint64_t seed, int64_t index, char *text)
{
    FILE *out = fmemopen(text, FORMULA_BYTES, "w");
    REQUIRE(out);
    seed *= 0x9e3779b97f4a7c15u;
    fprintf(out, "long[%d] of i %% %d == 0 ? 0 : ", FORMULA_ELEMENTS, FORMULA_ELEMENTS - 1);
    const outcome result = write_formula(&seed, 3, index, out);
    fclose(out);
    return index % (FORMULA_ELEMENTS - 1) == 0 ? (outcome){0, false} : result;
}

#endif
