/* Two launches in a row, of which the second reads what the first wrote. Each is priced alone, without its
 * half of that traffic, since a capture's launches share no buffers. */
#ifndef MEMWALL_EXPLAIN_ADVICE_FUSION_H
#define MEMWALL_EXPLAIN_ADVICE_FUSION_H

#include "explain/advice/price.h"

/* What one launch would bring to a fused kernel. A zeroed one fuses with nothing. */
typedef struct {
    bool is_elementwise, has_input;
    mw_price_of_fix whole;

    double written_bytes;     /* as the producer, if it writes each element once */
    mw_price_of_fix unstored; /* without those stores */

    double received_bytes;    /* as the consumer: all that the launch before it wrote... */
    double passed_bytes;      /* ...and the part that it reads, once */
    mw_price_of_fix unloaded; /* without those loads */
    bool is_needed_later;
    mw_fix fix; /* but for its time */
} mw_fusion;

void mw_weigh_fusion(const mw_advice_request *kernel, mw_fusion *fusion);

/* The time of the two as one kernel, or 0 if they cannot be fused. */
double mw_fused_seconds(const mw_fusion *producer, const mw_fusion *consumer);

#endif
