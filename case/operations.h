/* The operations of operations.cl, for the host. */
#ifndef MEMWALL_CASE_OPERATIONS_H
#define MEMWALL_CASE_OPERATIONS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* What OpenCL C has built in. */
typedef int64_t mw_int;
typedef uint64_t mw_uint;

static inline mw_uint mul_hi(mw_uint a, mw_uint b)
{
    return (mw_uint)(__extension__((unsigned __int128)a * b) >> 64);
}

static inline int clz(mw_uint a)
{
    return __builtin_clzll(a);
}

static inline double as_double(mw_int bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline mw_int as_long(double value)
{
    mw_int bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#define MW_REAL_OPERATIONS
#include "case/operations.cl"

#endif
