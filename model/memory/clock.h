/* The simulation's time. It moves in ticks of half the L2's latency, and within a tick the oldest warps go
 * first. Running each part ahead by a bounded quantum is the lax synchronisation of Graphite (Miller and
 * others, 2010), and costs far less than a queue of events. */
#ifndef MEMWALL_MODEL_MEMORY_CLOCK_H
#define MEMWALL_MODEL_MEMORY_CLOCK_H

#include "model/hardware.h"
#include "model/memory/counts.h"

/* Ticks are kept in 16 bits, so only the next few can be told from the past. */
#define MW_LONGEST_FILL_TICKS 255

typedef struct {
    double now_ns, tick_ns;
    double served_ns; /* the latest that a slice or a channel starts on the present request */
    double latency_ns[MW_SOURCE_COUNT], spread_ns[MW_SOURCE_COUNT];
    uint16_t tick;
} mw_clock;

void mw_clock_init(mw_clock *clock, const mw_hardware *hardware);

/* To the next tick, or to the one that holds `ns` if that is later. */
void mw_clock_advance(mw_clock *clock, double ns);

/* A load that finds its data on the way is charged a whole round trip or none, so the line is drawn halfway.
 */
static inline uint16_t mw_fill_tick(const mw_clock *clock, mw_source source)
{
    const double ticks =
        (clock->latency_ns[source] + clock->served_ns - clock->now_ns) / (2 * clock->tick_ns);
    return (uint16_t)(clock->tick +
                      (ticks < MW_LONGEST_FILL_TICKS - 1 ? (unsigned)ticks + 1 : MW_LONGEST_FILL_TICKS));
}

static inline bool mw_is_on_its_way(const mw_clock *clock, uint16_t fill_tick)
{
    return (uint16_t)(fill_tick - clock->tick - 1) < MW_LONGEST_FILL_TICKS;
}

#endif
