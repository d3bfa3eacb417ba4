/* Spatter's benchmark descriptions as cases (Lavin et al., "Evaluating Gather and Scatter Performance on CPUs
 * and GPUs", MEMSYS 2020). See docs/traces.md. */
#ifndef MEMWALL_ENGINE_INPUTS_SPATTER_H
#define MEMWALL_ENGINE_INPUTS_SPATTER_H

#include "engine/inputs/sources.h"

/* A case for each object in the file. */
bool mw_spatter_add_file(mw_sources *sources, const char *path, mw_error *error);

/* "UNIFORM:256:4:NR" is a gather, and "scatter:UNIFORM:256:4:NR" a scatter. */
bool mw_is_spatter_generator(const char *input);
bool mw_spatter_add_generator(mw_sources *sources, const char *input, mw_error *error);

#define MW_SPATTER_LARGEST (UINT64_C(1) << 40) /* of an index, a delta or a count */

typedef struct {
    uint64_t *indices;
    size_t count, capacity;
    uint64_t delta;
} mw_spatter_pattern;

bool mw_spatter_pattern_add(mw_spatter_pattern *pattern, uint64_t index, mw_error *error);

/* Adds the indices of a generator, or of a list such as "0,4,8". Some generators also set the delta. */
bool mw_spatter_pattern_parse(mw_spatter_pattern *pattern, const char *text, mw_error *error);

#endif
