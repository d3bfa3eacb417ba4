/* The few lines in which an SM gathers stores on their way to the L2. */
#ifndef MEMWALL_MODEL_MEMORY_STORE_BUFFER_H
#define MEMWALL_MODEL_MEMORY_STORE_BUFFER_H

#include "model/memory/route.h"

#define MW_MAX_STORE_LINES 64

/* A line of stores, as it goes to the L2. */
typedef struct {
    mw_route line;
    uint32_t written[MW_MAX_SECTORS];
} mw_stored_line;

typedef struct {
    mw_stored_line store;
    uint32_t site;                 /* of its first store */
    uint32_t turn, request, clock; /* of its last */
    uint32_t pieces;               /* stores of that turn which wrote different parts of it */
} mw_buffered_store;

typedef struct {
    unsigned capacity, count, oldest;
    double smooth_pieces, congestion, warps; /* l1.store_pieces, store_congestion and store_warps */
    uint32_t request;                        /* counts those that store */
    uint32_t clock;                          /* counts the stores that did not merge */
    uint32_t turn, pieces,
        earlier_pieces; /* the most of any line: in this turn, and in the last that stored */
    _Alignas(16) uint32_t tags[MW_MAX_STORE_LINES]; /* 0 for a free entry */
    mw_buffered_store entries[MW_MAX_STORE_LINES];
} mw_store_buffer;

/* The lines that leave it, in order. */
typedef struct {
    unsigned count;
    uint32_t sites[MW_MAX_TRANSACTIONS];
    mw_stored_line lines[MW_MAX_TRANSACTIONS];
} mw_pushed_lines;

/* Takes a request that has `words` of payload for each line, from a warp that is having this turn. */
void mw_store_buffer_put(mw_store_buffer *buffer, const mw_routed *request, unsigned words, uint32_t turn,
                         mw_pushed_lines *out);
void mw_store_buffer_drain(mw_store_buffer *buffer, mw_pushed_lines *out);

#endif
