/* The functions that lower the statement at hand, for the table in instructions.c. */
#ifndef MEMWALL_TRACE_KERNEL_PTX_OPERATIONS_H
#define MEMWALL_TRACE_KERNEL_PTX_OPERATIONS_H

#include "trace/kernel/ptx/lowering.h"

typedef void ptx_operation(lowering *l);

/* integers.c */
ptx_operation mw_ptx_add, mw_ptx_multiply, mw_ptx_divide, mw_ptx_extreme, mw_ptx_negate, mw_ptx_sad,
    mw_ptx_dot;

/* bits.c */
ptx_operation mw_ptx_move, mw_ptx_logic, mw_ptx_lop3, mw_ptx_shift, mw_ptx_funnel, mw_ptx_count_bits,
    mw_ptx_bfind, mw_ptx_bfe, mw_ptx_bfi, mw_ptx_bmsk, mw_ptx_szext, mw_ptx_prmt;

/* reals.c */
ptx_operation mw_ptx_arithmetic, mw_ptx_function, mw_ptx_copysign;

/* conversions.c */
ptx_operation mw_ptx_convert;

/* comparisons.c */
ptx_operation mw_ptx_setp, mw_ptx_set, mw_ptx_selp, mw_ptx_slct, mw_ptx_testp;

/* accesses.c */
ptx_operation mw_ptx_load, mw_ptx_store, mw_ptx_atomic, mw_ptx_copy, mw_ptx_cvta, mw_ptx_isspacep;

/* collectives.c */
ptx_operation mw_ptx_barrier, mw_ptx_shuffle, mw_ptx_vote, mw_ptx_match, mw_ptx_redux, mw_ptx_activemask;

/* matrices.c */
ptx_operation mw_ptx_ldmatrix, mw_ptx_stmatrix, mw_ptx_movmatrix, mw_ptx_mma, mw_ptx_wmma;

#endif
