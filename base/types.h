/* OpenCL C's scalar and vector types, and where a buffer of them lies. */
#ifndef MEMWALL_BASE_TYPES_H
#define MEMWALL_BASE_TYPES_H

#include <stdbool.h>

typedef enum {
    MW_CHAR,
    MW_UCHAR,
    MW_SHORT,
    MW_USHORT,
    MW_INT,
    MW_UINT,
    MW_LONG,
    MW_ULONG,
    MW_HALF,
    MW_FLOAT,
    MW_DOUBLE,
    MW_BFLOAT /* only a CUDA kernel's parameter has this type; no buffer does */
} mw_scalar;

typedef struct {
    mw_scalar scalar;
    unsigned components; /* 1, 2, 3, 4, 8 or 16 */
} mw_type;

typedef enum { MW_IN_DEVICE, MW_IN_HOST, MW_IN_SVM_COARSE, MW_IN_SVM_FINE } mw_placement;

bool mw_type_parse(const char *name, mw_type *type);
unsigned mw_type_bytes(mw_type type); /* three components take the room of four */
unsigned mw_scalar_bytes(mw_scalar scalar);
const char *mw_scalar_name(mw_scalar scalar);
bool mw_scalar_is_real(mw_scalar scalar);
bool mw_scalar_is_signed(mw_scalar scalar);

#endif
