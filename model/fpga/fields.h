/* The keys of board and design files: one table row holds a key's name, place, range and default. */
#ifndef MEMWALL_MODEL_FPGA_FIELDS_H
#define MEMWALL_MODEL_FPGA_FIELDS_H

#include "base/error.h"

#include <math.h>
#include <stddef.h>

#define MW_FPGA_REQUIRED NAN

typedef enum { MW_FPGA_REAL, MW_FPGA_WHOLE, MW_FPGA_POWER_OF_TWO, MW_FPGA_WORDS_ONLY } mw_fpga_field_kind;

/* Every value is a double in a record. A table ends with a row whose key is NULL. */
typedef struct {
    const char *key;
    size_t offset;
    mw_fpga_field_kind kind;
    double min, max;
    double fallback;
    const char *const *words; /* NULL, or a list ending with NULL; they are stored as -1, -2, ... */
} mw_fpga_field;

static inline double *mw_fpga_field_value(const mw_fpga_field *field, void *record)
{
    return (double *)((char *)record + field->offset);
}

/* Fails with the nearest key, if there is no such key. */
const mw_fpga_field *mw_fpga_field_find(const mw_fpga_field *fields, const char *key, mw_error *error);

void mw_fpga_fields_reset(const mw_fpga_field *fields, void *record);
bool mw_fpga_fields_set(const mw_fpga_field *fields, void *record, const char *key, const char *text,
                        mw_error *error);

/* The first required key that has no value, or NULL. */
const char *mw_fpga_fields_missing(const mw_fpga_field *fields, void *record);

#endif
