/* A device of round numbers and scripted workloads for it, so that the model's answers can be worked out on
 * paper. */
#ifndef MEMWALL_TESTS_SUPPORT_PAPER_DEVICE_H
#define MEMWALL_TESTS_SUPPORT_PAPER_DEVICE_H

#include "model/memory/hierarchy.h"

/* tests/data/profiles/paper.ini, changed by `settings`: "l2.bytes=0 dram.hashed=0". */
mw_profile *paper_profile(const char *settings);

/* 32 lanes, `stride` bytes apart, written out lane by lane. */
mw_event strided_request(uint32_t site, uint64_t address, int64_t stride);

/* Routes the request, and serves it at once. */
mw_outcome access_memory(mw_hierarchy *memory, unsigned sm, const mw_event *request, mw_counts *sites);

/* Fills in the step-th event of a warp. It starts as the warp's end. */
typedef void (*warp_script)(uint64_t group, unsigned warp, unsigned step, mw_event *event);

typedef struct {
    mw_workload workload;
    warp_script script;
} scripted_workload;

/* Its sites, all 4 bytes wide; the global ones are in one buffer at address 0. */
enum { LOAD_SITE, STORE_SITE, ATOMIC_SITE, LOCAL_SITE, HOST_SITE, SCRIPTED_SITES };

scripted_workload scripted(warp_script script, uint64_t groups, unsigned group_warps);

#endif
