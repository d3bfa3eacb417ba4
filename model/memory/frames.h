/* Where private arrays and spills lie in device memory. Each place for a resident warp has a frame, which the
 * next warp takes over. Its lanes are interleaved a word at a time, so that one index is one run of bytes. */
#ifndef MEMWALL_MODEL_MEMORY_FRAMES_H
#define MEMWALL_MODEL_MEMORY_FRAMES_H

#include "trace/workload.h"

#define MW_FRAME_WORD_BYTES 4

uint64_t mw_warp_frame_bytes(const mw_workload *workload);

/* The request, in device addresses, for the word that starts `skipped_bytes` into each lane's data. */
void mw_locate_in_frame(const mw_workload *workload, size_t frame, const mw_event *request,
                        unsigned skipped_bytes, mw_event *word);

#endif
