/* Numbers as people type them. */
#ifndef MEMWALL_BASE_NUMBER_H
#define MEMWALL_BASE_NUMBER_H

#include "base/error.h"
#include "base/types.h"

#include <locale.h>
#include <stdint.h>

/* A number whose type the kernel decides. `real` is always set. */
typedef struct {
    bool is_integer;
    int64_t integer;
    double real;
} mw_number;

mw_number mw_integer(int64_t value);
mw_number mw_real(double value);

/* Reads the unsigned number at *cursor, with its multiplier, and moves past it. It is an integer if its value
 * is whole, unless it is written like "2.0" or "2f". Hexadecimal may use all 64 bits. */
bool mw_scan_number(const char **cursor, mw_number *number, mw_error *error);

/* Accepts a real number too, if it is whole and small enough to be exact. */
bool mw_number_to_integer(mw_number number, int64_t *value, mw_error *error);

/* Stores the number at `out` as a `scalar`; fails if it does not fit. */
bool mw_number_store(mw_number number, mw_scalar scalar, void *out, mw_error *error);

/* The low `bytes` bytes of an integer, in the host's byte order. */
void mw_store_bits(uint64_t bits, unsigned bytes, void *out);
uint64_t mw_load_bits(const void *in, unsigned bytes);

/* IEEE 754 half precision, rounded to the nearest. */
uint16_t mw_half_bits(float value);
float mw_half_value(uint16_t bits);

/* strtod, with a decimal point whatever the program's locale. */
double mw_strtod(const char *text, char **end);

/* For this thread, so that 0.5 is never written 0,5. Returns the locale to give back to uselocale. */
locale_t mw_use_c_locale(void);

#endif
