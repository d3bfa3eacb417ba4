/* One row for each value of a profile: its name, range, default and meaning. */
#ifndef MEMWALL_MODEL_PROFILE_KEYS_H
#define MEMWALL_MODEL_PROFILE_KEYS_H

#include "base/keys.h"
#include "model/hardware.h"

/* Named "section.key", with their values in an mw_hardware. */
extern const mw_key mw_profile_keys[];
#define MW_PROFILE_KEY_COUNT (sizeof(mw_hardware) / sizeof(double))

/* Checks the values against each other. On failure *culprit is the key to look at. */
bool mw_hardware_check(const mw_hardware *hardware, const char **culprit, mw_error *error);

#endif
