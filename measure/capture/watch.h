/* Runs an unchanged program, and hears of its launches. An agent inside the program reports each one and
 * waits, so all that is slow or can fail happens in this process, which outlives the program's crash. */
#ifndef MEMWALL_MEASURE_CAPTURE_WATCH_H
#define MEMWALL_MEASURE_CAPTURE_WATCH_H

#include "base/error.h"
#include "base/types.h"

#include <stddef.h>
#include <stdint.h>

/* A place in the program's memory. A sub-buffer is a place in its parent. */
typedef struct {
    uint64_t allocation; /* from 1, and never used for another, in any of the program's processes */
    uint64_t allocation_bytes, offset;
    mw_placement placement;
} mw_pointer;

typedef struct {
    size_t at; /* its first byte, within the argument */
    mw_pointer to;
} mw_seen_pointer;

typedef enum { MW_SEEN_VALUE, MW_SEEN_BUFFER, MW_SEEN_LOCAL } mw_seen_kind;

/* An OpenCL buffer has one pointer, or none if it is null. CUDA tells only sizes, so its arguments are all
 * values, and each aligned word of theirs that lies in an allocation is listed as a pointer. */
typedef struct {
    mw_seen_kind kind;
    const char *name, *type_name; /* as OpenCL's driver gives them, such as "float4*"; otherwise "" */
    const void *value;            /* NULL unless it is one */
    size_t bytes;                 /* of the value, or of the local memory */
    const mw_seen_pointer *pointers;
    size_t pointer_count;
} mw_seen_arg;

/* An OpenCL program or a CUDA module. It lasts as long as the watch. */
typedef struct {
    bool is_cuda;
    const char *text;      /* OpenCL C, or the PTX that suits the device; NULL if there is none */
    const char *options;   /* OpenCL's build options, as the program gave them; otherwise "" */
    const char *directory; /* the program's working directory when it was built */
} mw_seen_code;

typedef struct {
    const mw_seen_code *code; /* never NULL */
    const char *entry;        /* mangled */
    const char *obstacle; /* why no case can describe it, such as "its argument src is an image"; or NULL */
    const char *device;   /* the driver's name for it */
    unsigned dimensions;
    uint64_t global[3], offset[3]; /* in work-items; unused dimensions are 1 and 0 */
    uint64_t local[3];             /* zeros if the program left them to the driver */
    uint64_t shared_bytes;         /* CUDA's dynamic shared memory */
    const mw_seen_arg *args;
    size_t arg_count;
} mw_seen_launch;

/* One side of a copy or a fill. The first two are the device's own work, and the others cross the host's
 * link. */
typedef enum { MW_COPY_READS, MW_COPY_WRITES, MW_COPY_UPLOADS, MW_COPY_DOWNLOADS } mw_copy_kind;

/* The process that is about to launch. */
typedef struct mw_launcher_process mw_launcher_process;

/* Copies memory that an argument or a variable of this launch points into, as the kernel will find it. */
bool mw_watch_read(mw_launcher_process *process, uint64_t allocation, uint64_t offset, size_t bytes,
                   void *out, mw_error *error);

/* Finds a __device__ or __constant__ variable of the launch's module, by its name in the PTX. It counts as an
 * allocation of its own. */
bool mw_watch_find_variable(mw_launcher_process *process, const char *name, mw_pointer *variable,
                            mw_error *error);

/* They are called one at a time. None can fail, since the program must run on. */
typedef struct {
    /* Before the launch, when all that it depends on has finished. Returns a ticket for `ran`. */
    size_t (*will_run)(void *context, const mw_seen_launch *launch, mw_launcher_process *process);

    /* After it, unless the driver refused it or the program died. The time is taken as the harness takes it,
     * and is NaN if there is none. */
    void (*ran)(void *context, size_t ticket, double seconds);

    /* A copy or a fill touched this much of the device's memory. */
    void (*copied)(void *context, mw_pointer start, uint64_t bytes, mw_copy_kind kind);

    /* Something that the user should hear once, such as that CUPTI is missing. */
    void (*warn)(void *context, const char *message);
    void *context;
} mw_watcher;

/* Runs argv, which ends with NULL, on this process's standard streams, and follows its children too. Sets
 * *wait_status as waitpid does. Fails only if the program could not be started or watched. */
bool mw_watch(const char *const *argv, const mw_watcher *watcher, int *wait_status, mw_error *error);

#endif
