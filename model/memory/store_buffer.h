/* The few lines in which an SM gathers stores on their way to the L2. */
#ifndef MEMWALL_MODEL_MEMORY_STORE_BUFFER_H
#define MEMWALL_MODEL_MEMORY_STORE_BUFFER_H

#include "model/memory/coalescer.h"

#define MW_MAX_STORE_LINES 64

typedef struct {
    mw_transaction line;
    uint32_t set; /* in the L2 */
    uint16_t slice;
    uint32_t site;                 /* of its first store */
    uint32_t turn, request, clock; /* of its last */
    uint32_t pieces;               /* stores of that turn which wrote different parts of it */
} mw_buffered_store;

typedef struct {
    unsigned capacity, count, oldest;
    double smooth_pieces, congestion, warps; /* l1.store_pieces, store_congestion and store_warps */
    uint32_t clock;                          /* counts the stores that did not merge */
    uint32_t turn, pieces,
        earlier_pieces; /* the most of any line: in this turn, and in the last that stored */
    uint32_t tags[MW_MAX_STORE_LINES];
    mw_buffered_store entries[MW_MAX_STORE_LINES];
} mw_store_buffer;

/* Of a request's addresses. Lanes that each fill a run, of whatever length, ascend. */
typedef enum { MW_SCATTERED, MW_ASCENDING, MW_STRIDED } mw_lane_order;

/* Takes one line of a request. Returns true if that pushes a line out, and then *store is that line. */
bool mw_store_buffer_put(mw_store_buffer *buffer, mw_buffered_store *store, mw_lane_order order);

/* Returns false once it is empty. */
bool mw_store_buffer_drain(mw_store_buffer *buffer, mw_buffered_store *store);

#endif
