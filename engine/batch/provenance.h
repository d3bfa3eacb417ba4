/* What a batch says of itself in its folder's manifest. */
#ifndef MEMWALL_ENGINE_BATCH_PROVENANCE_H
#define MEMWALL_ENGINE_BATCH_PROVENANCE_H

#include "engine/batch/plan.h"

json_t *mw_manifest_of(const mw_plan *plan, mw_error *error);

#endif
