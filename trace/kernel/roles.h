/* What a kernel does with each of its inputs, read from the IR. An input is a buffer, or one number of at
 * least 32 bits in a value. These are hints for drafting a case, and no prediction rests on them. */
#ifndef MEMWALL_TRACE_KERNEL_ROLES_H
#define MEMWALL_TRACE_KERNEL_ROLES_H

#include "trace/kernel/tracer.h"

/* A set of inputs, a bit for each. Those that the kernel uses after the first 64 have no roles. */
typedef uint64_t mw_inputs;

enum { MW_MOST_INPUTS = 64 };

typedef struct {
    size_t arg, field;     /* in the launch */
    unsigned access_bytes; /* a buffer's narrowest access, or that of the elements that a stride steps over */

    /* Of a bound: it admits every id if bound^power = ids * times / over. */
    mw_inputs times, over;
    int power;
} mw_input;

typedef struct {
    mw_input inputs[MW_MOST_INPUTS];
    size_t count, instructions;

    /* Numbers. An id is a value that differs from group to group. */
    mw_inputs id_bounds;     /* i < n */
    mw_inputs lane_bounds;   /* for (k = get_local_id(0); k < n; ...) */
    mw_inputs loop_bounds;   /* for (k = 0; k < n; k++) */
    mw_inputs divisors;      /* i / n, i % n, i & (n - 1) */
    mw_inputs in_divisors;   /* i / min(n - i, 8) */
    mw_inputs masks;         /* i & n */
    mw_inputs shifts;        /* i >> n */
    mw_inputs table_sizes;   /* keys[i] % n, indices[i] < n */
    mw_inputs thresholds;    /* values[i] < n */
    mw_inputs item_strides;  /* a[i * n] */
    mw_inputs group_strides; /* a[get_group_id(0) * n] */
    mw_inputs row_strides;   /* a[indices[i] * n], a[k * n] */
    mw_inputs plane_strides; /* a[k * n + i] */
    mw_inputs byte_strides;  /* any stride that is not scaled to the element's size */
    mw_inputs in_addresses;

    /* Buffers. */
    mw_inputs buffers;
    mw_inputs reals;         /* floats or doubles */
    mw_inputs tested;        /* their integers are compared */
    mw_inputs indices;       /* their integers reach an address... */
    mw_inputs local_indices; /* ...outside global memory, or within the row of an id */
    mw_inputs links;         /* ...in the buffer itself */
    mw_inputs counters;      /* ...after an atomic has returned them */
    mw_inputs trip_counts;   /* they start or end a loop's counter */
    mw_inputs sentinels;     /* a loop goes on until it finds some value in them */
    mw_inputs gathered;      /* their addresses depend on real numbers, or on data... */
    mw_inputs appended;      /* ...that came from a counter */

    unsigned local_ids, group_ids; /* a bit for each dimension that is read */
    unsigned global_ids;           /* where the group's id is multiplied by the group's size... */
    uint64_t tiles[3];             /* ...or by this constant; otherwise 0 */
} mw_roles;

/* Only the kinds of the launch's arguments matter, not their values. */
bool mw_tracer_find_roles(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                          mw_roles *roles, mw_error *error);

#endif
