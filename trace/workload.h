/* The model's only view of a kernel: work-groups of warps, each a stream of memory requests. The tracer and
 * the trace readers implement it. The model pulls from it, and so decides how warps interleave and which
 * groups to sample. One thread uses a workload at a time, but not always the one that opened it. */
#ifndef MEMWALL_TRACE_WORKLOAD_H
#define MEMWALL_TRACE_WORKLOAD_H

#include "base/error.h"
#include "base/types.h"

#include <stddef.h>
#include <stdint.h>

#define MW_MAX_LANES 64
#define MW_ADDRESS_LIMIT (UINT64_C(1) << 48)

typedef enum { MW_LOAD, MW_STORE, MW_ATOMIC } mw_access;

/* Increments of one word can be counted all at once, and a compare-and-swap carries two values. */
typedef enum { MW_ATOMIC_PLAIN, MW_ATOMIC_INCREMENT, MW_ATOMIC_COMPARE } mw_atomic_form;

typedef enum { MW_GLOBAL, MW_CONSTANT, MW_LOCAL, MW_PRIVATE } mw_space;

static const char *const mw_access_names[] = {"load", "store", "atomic"};
static const char *const mw_space_names[] = {"global", "constant", "local", "private"};

/* The name of the private sites that hold what did not fit in registers. */
#define MW_SPILL_NAME "spill"

/* What an atomic makes of the old value. For a compare-and-swap, that is what the code around it does. */
typedef enum {
    MW_UPDATE_UNKNOWN,
    MW_UPDATE_SUM,
    MW_UPDATE_MIN,
    MW_UPDATE_MAX,
    MW_UPDATE_AND,
    MW_UPDATE_OR,
    MW_UPDATE_XOR,
    MW_UPDATE_OTHER
} mw_update;

/* What a kernel's code says of an access. Advice rests on it, and the model does not. A trace leaves it zero.
 */
typedef struct {
    uint32_t index_site; /* 1 + the only access whose result reaches the address, or 0 */
    uint32_t value_site; /* the same for what it stores */
    bool is_gathered;    /* some access's result reaches the address */
    bool is_recurrent;   /* a store in a loop, of a value that data of earlier trips went into */
    bool is_real;        /* of an atomic: on floating-point numbers */
    mw_update update;
} mw_lineage;

/* One memory instruction, as the device would run it: after merging and splitting. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): a kernel has few sites */
    mw_access access;
    mw_space space;
    unsigned width_bytes; /* for each lane: 1 to 128 */
    bool result_used;     /* the warp waits for it: loads, and atomics whose old value is read */
    int buffer;           /* index into the workload's buffers, or -1 if unknown or not global */
    const char *name;     /* the buffer or array, or "" */
    const char *file;     /* "" if unknown */
    int line, column;     /* 0 if unknown; the pieces of a split access share them */
    const char *text;     /* the source line, trimmed; for a trace, its opcode and address */
    mw_atomic_form atomic_form;
    bool bypasses_l1;          /* a global load that is volatile, or asks to be cached in the L2 alone */
    bool is_declared_constant; /* but read as global memory */
    bool is_scalar;            /* a load of one value for the whole warp, by AMD's scalar unit */
    mw_lineage lineage;
} mw_site;

/* Constants are left out however they are read, so that a bandwidth does not depend on the compiler. */
static inline bool mw_counts_as_useful(const mw_site *site)
{
    return site->space == MW_GLOBAL && !site->is_declared_constant;
}

/* An atomic both loads and stores. */
static inline unsigned mw_lane_bytes(const mw_site *site)
{
    return site->width_bytes * (site->access == MW_ATOMIC ? 2 : 1);
}

typedef struct {
    const char *name;
    uint64_t base, bytes; /* in the global address space, which ends below 2^48 */
    mw_placement placement;
} mw_buffer;

/* Machine instructions. MW_PIPE_ISSUE counts all of them, memory instructions included; the others
 * count those that also need a narrower unit. MW_PIPE_MASKED is for memory instructions with no active lane.
 * MW_PIPE_MATRIX counts the tensor cores' work, in units of 512 multiply-adds of 16-bit numbers.
 * MW_PIPE_MULTIPLY counts the integer multiplier's passes, where the vendor's code is known.
 * MW_PIPE_DELAY is no pipe: it is the cycles that the compiler's schedule gives a lone warp, or 0 if unknown.
 */
typedef enum {
    MW_PIPE_ISSUE,
    MW_PIPE_INTEGER,
    MW_PIPE_DOUBLE,
    MW_PIPE_SPECIAL,
    MW_PIPE_MASKED,
    MW_PIPE_MATRIX,
    MW_PIPE_DELAY,
    MW_PIPE_MULTIPLY,
    MW_PIPE_COUNT
} mw_pipe;

/* MW_WORK only reports instructions, and comes only while loops are sampled. */
typedef enum { MW_REQUEST, MW_BARRIER, MW_WARP_END, MW_WORK } mw_event_kind;

/* A workload that samples no loops leaves this as its caller set it. */
typedef struct {
    float skipped;  /* further events like this one, with their work, that it stands for */
    bool is_guess;  /* those may differ from it in more than their addresses */
    bool lags;      /* the events after them may go on from its address, and not from theirs */
    uint32_t steps; /* what it cost to produce, in about the time of one instruction on uniform values */
} mw_sampling;

typedef struct {
    mw_event_kind kind;
    uint32_t work[MW_PIPE_COUNT]; /* since this warp's previous event */

    /* The dependence depth. A request of depth s cannot issue until the warp's loads of the depths
     * below s have returned, and a load's result is ready at s + 1. Loads of one depth are in flight
     * together. A compiler hoists independent loads, so in program order the depth may step back, by less
     * than MW_DEPTH_WINDOW from the highest so far. A barrier or the warp's end carries the depth it waits
     * for. */
    uint32_t depth;

    mw_sampling sampling;

    /* Requests only. Global and constant addresses are absolute; local ones are offsets in the group's local
     * memory, and private ones in the work-item's own. */
    uint32_t site;
    bool is_affine; /* lane k is at address[0] + k * stride, and the rest of `address` is not filled in */
    uint64_t mask;  /* active lanes; never empty */
    int64_t stride;
    uint64_t address[MW_MAX_LANES];
} mw_event;

#define MW_DEPTH_WINDOW 64

static inline uint64_t mw_lane_address(const mw_event *request, unsigned lane)
{
    return request->is_affine ? request->address[0] + lane * (uint64_t)request->stride
                              : request->address[lane];
}

static inline uint64_t mw_first_address(const mw_event *request)
{
    return mw_lane_address(request, (unsigned)__builtin_ctzll(request->mask));
}

/* Which constant data the device reads as it does global memory. The rest has a cache in the SM. */
typedef enum {
    MW_NO_CONSTANTS_IN_GLOBAL,
    MW_CONSTANT_ARGUMENTS_IN_GLOBAL,
    MW_ALL_CONSTANTS_IN_GLOBAL
} mw_constant_placing;

/* How the modelled device's compiler treats memory accesses. These come from the profile. */
typedef struct {
    unsigned warp_lanes;        /* 8 to 64 */
    unsigned max_access_bytes;  /* a wider access is split into pieces of this size */
    bool merge_needs_alignment; /* neighbouring accesses merge only if known to be aligned to their sum */
    unsigned unroll;            /* iterations of a simple inner loop whose loads are in flight together */

    /* The vendor's compiler to ask, where it is at hand; the rules above then give way. Both may be 0. */
    unsigned sm_arch;  /* NVIDIA's compute capability: 90 for 9.0 */
    unsigned gfx_arch; /* AMD's processor: 0x90a for gfx90a */

    /* For each work-item, in estimated code. */
    struct {
        unsigned bytes_in_flight; /* what its loads, with their addresses, may take at once */
        unsigned base, most;
    } registers;

    /* What the device's OpenCL compiler offers and defines, with spaces between; NULL or "" if unknown. */
    const char *opencl_extensions, *opencl_macros;

    mw_constant_placing constants;
} mw_codegen;

/* clang-format off */
#define MW_USUAL_REGISTERS {96, 12, 255}
/* clang-format on */

/* What a kernel's launch asks of a device, beyond its group's size. A recording leaves it zero. */
typedef struct {
    const char *case_path, *kernel_path;                        /* for messages */
    int group_line, grid_line, dynamic_local_line, kernel_line; /* or 0 */
    uint64_t group_z, grid[3];
    uint64_t static_local_bytes, dynamic_local_bytes; /* the kernel's own arrays, and what the launch adds */
    uint64_t constant_bytes, argument_bytes;
    unsigned registers;     /* for each work-item, if NVIDIA's compiler gave them; otherwise 0 */
    bool has_required_size; /* the kernel states its work-group's size */
    bool is_portable_cuda;  /* source that nvcc builds for more than one architecture */
    const char *refusal;    /* why the vendor's compiler will not build it for this device, or NULL */
} mw_demands;

typedef struct mw_workload mw_workload;
typedef struct mw_group mw_group;

typedef struct {
    /* Any group, in any order, and thousands at once. Groups are numbered with x varying fastest. */
    mw_group *(*open_group)(mw_workload *workload, uint64_t index, mw_error *error);

    /* Runs a warp to its next event. After MW_BARRIER the caller holds that warp until every other warp of
     * the group has reached a barrier or ended; after MW_WARP_END it does not call again. */
    bool (*next)(mw_group *group, unsigned warp, mw_event *event, mw_error *error);

    /* A group may be closed before it ends. */
    void (*close_group)(mw_group *group);

    /* Forgets every store, so that the launch can run again. No group is open. */
    void (*rewind)(mw_workload *workload);

    void (*close)(mw_workload *workload);

    /* The rest may be NULL. */

    /* From now on a counted loop that would make many more than `allowance` requests in one warp runs only
     * some of its iterations. So does any whose iterations are all alike and place no request. An allowance
     * of 0 turns that off, as it is at first. No group is open. */
    void (*sample_loops)(mw_workload *workload, double allowance);

    /* The same launch, but cheaper: only global atomics have their true addresses. It has stores of its own,
     * and must be closed first. */
    mw_workload *(*open_outline)(mw_workload *workload, mw_error *error);

    /* How many groups from `first` on are certain to have the same outline; at least 1. */
    uint64_t (*count_alike)(mw_workload *workload, uint64_t first);
} mw_workload_ops;

/* An implementation embeds this as its first member. Only `overread` changes once the workload is open. */
struct mw_workload {
    const mw_workload_ops *ops;
    uint64_t group_count;
    unsigned group_items, warp_lanes, group_warps;
    uint64_t local_bytes;    /* for each group */
    unsigned item_registers; /* 32-bit registers for each work-item, or 0 if unknown */
    bool has_barriers;
    bool has_shuffles; /* or other operations that depend on which work-items share a warp */
    bool cold_cache;
    bool steers_itself; /* what one group stores may decide another's addresses or branches */
    bool is_regular;    /* no loop depends on data, so a sample cannot miss one that is far longer */
    const mw_site *sites;
    size_t site_count;
    const mw_buffer *buffers;
    size_t buffer_count;
    mw_demands demands;

    bool is_cuda;              /* its author speaks of threads, blocks and shared memory */
    bool has_vendor_code;      /* widths, waits and counts are read from machine code, and not estimated */
    const char *why_estimated; /* otherwise the reason, with what to install; NULL if unknown */
    unsigned spill_bytes;      /* for each work-item; known only with the vendor's compiler */
    uint64_t private_bytes;    /* for each work-item: every private request falls below this */
    bool has_vendor_totals;    /* the code is estimated, but item_registers and spill_bytes are not */
    bool is_from_device;       /* another tool's recording: its registers are real, and its spills unknown */
    const char *omission;      /* what a recording or a kernel's build leaves out, as a warning; or NULL */
    const char *overread;      /* NULL unless they are allowed; then the first that has been met, or "" */
};

static inline void mw_workload_close(mw_workload *workload)
{
    if (workload)
        workload->ops->close(workload);
}

static inline void mw_sample_loops(mw_workload *workload, double allowance)
{
    if (workload->ops->sample_loops)
        workload->ops->sample_loops(workload, allowance);
}

static inline uint64_t mw_count_alike(mw_workload *workload, uint64_t first)
{
    return workload->ops->count_alike ? workload->ops->count_alike(workload, first) : 1;
}

/* The compiler's totals tell of spills, but only its code says where they are. */
static inline bool mw_has_uncounted_spills(const mw_workload *workload)
{
    return workload->spill_bytes && !workload->has_vendor_code;
}

#endif
