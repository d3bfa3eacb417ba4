/* Merges a warp's lanes into the lines and sectors that they touch. */
#ifndef MEMWALL_MODEL_MEMORY_COALESCER_H
#define MEMWALL_MODEL_MEMORY_COALESCER_H

#include "model/hardware.h"

#define MW_MAX_SECTORS 8
#define MW_WHOLE_SECTOR UINT32_MAX

typedef struct {
    uint64_t address; /* of the line */
    unsigned sectors; /* a bit for each */
    unsigned atomic_passes;
    uint32_t written[MW_MAX_SECTORS]; /* stores and atomics: a bit for each 32nd of a sector */
} mw_transaction;

/* 64 lanes, each 128 bytes wide and astride lines of 16. */
#define MW_MAX_TRANSACTIONS (MW_MAX_LANES * 9)

typedef struct {
    unsigned count, sectors;
    mw_transaction lines[MW_MAX_TRANSACTIONS];
    uint64_t addresses[MW_MAX_TRANSACTIONS]; /* of those lines again, side by side for vector code */
} mw_transactions;

typedef struct {
    unsigned lanes, line_shift, sector_shift;
    bool strict, aggregates_atomics;
} mw_coalescer;

mw_coalescer mw_coalescer_for(const mw_hardware *hardware);
void mw_coalesce(const mw_coalescer *coalescer, const mw_site *site, const mw_event *request,
                 mw_transactions *out);

#endif
