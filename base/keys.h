/* The schema of a settings file: one row holds a key's name, place, range and default. Profiles, FPGA boards
 * and FPGA designs each have a table of them. */
#ifndef MEMWALL_BASE_KEYS_H
#define MEMWALL_BASE_KEYS_H

#include "base/error.h"

#include <math.h>
#include <stddef.h>

#define MW_REQUIRED NAN

typedef enum { MW_KEY_REAL, MW_KEY_WHOLE, MW_KEY_POWER_OF_TWO, MW_KEY_WORDS_ONLY } mw_key_kind;

/* Every value is a double in a record. A table ends with a row whose name is NULL. */
typedef struct {
    const char *name;
    size_t offset;
    mw_key_kind kind;
    double min, max, fallback;
    const char *meaning;      /* or NULL */
    const char *const *words; /* NULL, or a list ending with NULL; they are stored as -1, -2, ... */
} mw_key;

static inline double *mw_key_value(const mw_key *key, void *record)
{
    return (double *)((char *)record + key->offset);
}

/* If there is none, the error is `refusal`, the name, and the nearest key. `error` may be NULL. */
const mw_key *mw_key_find(const mw_key *keys, const char *name, const char *refusal, mw_error *error);

bool mw_key_check(const mw_key *key, double value, mw_error *error);

void mw_keys_reset(const mw_key *keys, void *record);
/* Sets a key to a number or to one of its words. */
bool mw_keys_set(const mw_key *keys, void *record, const char *name, const char *text, mw_error *error);
/* The first required key that has no value, or NULL. */
const mw_key *mw_keys_missing(const mw_key *keys, void *record);

#endif
