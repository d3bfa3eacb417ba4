/* A short program as a straight list of vector operations: the fast path of mw_program_run. */
#ifndef MEMWALL_CASE_VECTOR_PLAN_H
#define MEMWALL_CASE_VECTOR_PLAN_H

#include "case/program.h"

/* One block, for `free`. */
typedef struct mw_vector_plan mw_vector_plan;

/* For indices below `index_count`. *plan is NULL if the program does not suit. */
bool mw_vector_plan_make(const mw_program *program, uint64_t index_count, mw_vector_plan **plan,
                         mw_error *error);

/* The bits in `mask` of the root's value at up to MW_BATCH_LANES indices. False if that takes mw_program_run:
 * some operation has failed, though perhaps in a branch that its lane does not take. */
bool mw_vector_plan_run(const mw_vector_plan *plan, const uint64_t *indices, size_t count, uint64_t mask,
                        uint64_t *bits);

#endif
