/* Keys with a value, a list or a range each, and every combination of them. The first key varies slowest. */
#ifndef MEMWALL_ENGINE_SETTINGS_H
#define MEMWALL_ENGINE_SETTINGS_H

#include "case/launch.h"

typedef struct mw_sweep mw_sweep;

mw_sweep *mw_sweep_new(mw_error *error);
void mw_sweep_free(mw_sweep *sweep);

/* `values` is like "64", "32,64", "1..8", "1Mi..64Mi x2" or "100..500 +100". Numbers are kept in plain
 * decimal, and any other text as it is. A key set twice keeps its last values. */
bool mw_sweep_set(mw_sweep *sweep, const char *key, const char *values, mw_error *error);

/* 1 when there are no keys. */
size_t mw_sweep_points(const mw_sweep *sweep);
size_t mw_sweep_keys(const mw_sweep *sweep);

/* The texts belong to the sweep. `swept` is true if the key has several values. */
mw_param mw_sweep_value(const mw_sweep *sweep, size_t point, size_t key);

#endif
