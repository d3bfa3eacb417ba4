/* What compile.c needs of nvcc and of NVRTC. */
#ifndef MEMWALL_CUDA_COMPILER_H
#define MEMWALL_CUDA_COMPILER_H

#include "base/cache.h"
#include "cuda/options.h"

/* In the PTX of a debug build, the entry's symbol follows this, and ends at a semicolon. */
#define MW_ENTRY_MARKER " memwall_entry = "

enum { MW_MAX_ARCHITECTURES = 64 };

typedef struct {
    const char *text;
    const char *own_folder; /* absolute, or NULL */
    const mw_cuda_options *options;
    const char *architecture; /* "-arch=compute_90" */
    bool is_debug;            /* -G, and not -lineinfo */
    const char *entry;        /* an expression for a kernel to instantiate, or NULL */
    mw_product *for_cache;    /* or NULL: is told what else the PTX depends on */
} mw_cuda_job;

typedef struct {
    /* Those that it compiles for, as 90 for 9.0. None if it cannot run. */
    size_t (*architectures)(unsigned found[MW_MAX_ARCHITECTURES], mw_error *error);
    /* On failure the message is the compiler's own. */
    char *(*compile)(const mw_cuda_job *job, mw_error *error);
    /* Adds the compiler to a key, and to `folders` those that it searches besides the job's. */
    void (*describe)(mw_cache_key *key, mw_names *folders);
} mw_cuda_compiler;

/* Adds those of its -I options, and its own. */
bool mw_cuda_job_folders(const mw_cuda_job *job, mw_names *folders, mw_error *error);

extern const mw_cuda_compiler mw_nvcc, mw_nvrtc;

#endif
