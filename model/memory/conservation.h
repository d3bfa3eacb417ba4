#ifndef MEMWALL_MODEL_MEMORY_CONSERVATION_H
#define MEMWALL_MODEL_MEMORY_CONSERVATION_H

#include "model/hardware.h"
#include "model/memory/counts.h"

/* Whether one site's bytes all came from some level, and no level moved more than the one above could have
 * asked for. No store may be left in an SM. */
bool mw_conserves_bytes(const mw_hardware *hardware, const mw_site *site, const mw_counts *counts);

#endif
