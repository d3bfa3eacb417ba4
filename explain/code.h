/* What is known of the machine code behind a prediction. */
#ifndef MEMWALL_EXPLAIN_CODE_H
#define MEMWALL_EXPLAIN_CODE_H

#include "base/dialect.h"
#include "base/table.h"
#include "trace/workload.h"

typedef struct {
    const char *kind;              /* "vendor" or "estimated" */
    const char *why_estimated;     /* "" for the vendor's */
    double registers, spill_bytes; /* for each work-item; NaN unless the vendor's compiler gave them */
} mw_code;

mw_code mw_code_of(const mw_workload *workload);

/* Ends the table's newest row with `code`, `registers` and `spill_bytes`. */
void mw_tabulate_code(const mw_workload *workload, mw_table *table);

/* The terms in which to speak of the kernel. */
mw_dialect mw_dialect_of(const mw_workload *workload);

#endif
