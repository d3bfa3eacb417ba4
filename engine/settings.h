/* What --set gives a profile or an FPGA design: keys with a value, a list or a range each, and every
 * combination of them. The first key varies slowest. */
#ifndef MEMWALL_ENGINE_SETTINGS_H
#define MEMWALL_ENGINE_SETTINGS_H

#include "case/launch.h"

typedef struct {
    char *key;
    char **values;
    size_t count, capacity;
} mw_setting;

/* Starts zeroed. */
typedef struct {
    mw_setting *keys;
    size_t key_count, key_capacity;
} mw_settings;

void mw_settings_free(mw_settings *settings);

/* `values` is like "64", "32,64", or a range of plain numbers, which need not be whole. Numbers are kept in
 * plain decimal, and any other text as it is. A key set twice keeps its last values. */
bool mw_settings_set(mw_settings *settings, const char *key, const char *values, mw_error *error);

/* 1 when there are no keys. */
size_t mw_settings_points(const mw_settings *settings);

/* The texts belong to the sweep. `swept` is true if the key has several values. */
mw_param mw_settings_value(const mw_settings *settings, size_t point, size_t key);

#endif
