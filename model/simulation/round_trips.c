#include "model/simulation/round_trips.h"

#include <math.h>

double mw_expected_excess(unsigned n)
{
    const double euler_gamma = 0.5772156649;
    static const double few[] = {0,         0,         1 / 2.0,     5 / 6.0,    13 / 12.0,
                                 77 / 60.0, 29 / 20.0, 223 / 140.0, 481 / 280.0};
    return n < sizeof few / sizeof *few ? few[n] : log(n + 0.5) + euler_gamma - 1;
}

static void charge(const mw_round_trip *trip, double sign, mw_counts *sites)
{
    double *n = sites[trip->site].n;
    n[MW_N_ROUND_TRIPS + trip->source] += sign;
    if (trip->source >= MW_FROM_L2)
        n[trip->source >= MW_FROM_L3 ? MW_N_DRAM_SPREAD : MW_N_L2_SPREAD] +=
            sign * mw_expected_excess(trip->slow_lines);
}

void mw_round_trips_add(mw_round_trips *round_trips, uint32_t site, uint32_t depth, mw_outcome outcome,
                        mw_counts *sites)
{
    const unsigned place = depth % MW_OPEN_ROUND_TRIPS;
    mw_round_trip *trip = &round_trips->open[place];
    const bool is_new = !(round_trips->used >> place & 1) || trip->depth != depth;
    round_trips->used |= (uint16_t)(1U << place);
    if (!is_new && outcome.wait < trip->source)
        return;
    if (!is_new)
        charge(trip, -1, sites);
    if (is_new || outcome.wait > trip->source)
        *trip = (mw_round_trip){depth, site, 0, (uint8_t)outcome.wait};
    const unsigned lines = trip->slow_lines + outcome.slow_lines;
    trip->slow_lines = lines < UINT16_MAX ? (uint16_t)lines : UINT16_MAX;
    charge(trip, 1, sites);
}
