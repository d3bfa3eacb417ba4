/* Numbers stored as OpenCL's scalar types. */
#include "base/number.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

void mw_store_bits(uint64_t bits, unsigned bytes, void *out)
{
    if (bytes == 4)
        memcpy(out, &(uint32_t){(uint32_t)bits}, 4);
    else if (bytes == 8)
        memcpy(out, &bits, 8);
    else if (bytes == 2)
        memcpy(out, &(uint16_t){(uint16_t)bits}, 2);
    else
        *(uint8_t *)out = (uint8_t)bits;
}

uint64_t mw_load_bits(const void *in, unsigned bytes)
{
    uint64_t wide;
    uint32_t word;
    uint16_t half;
    switch (bytes) {
    case 8:
        memcpy(&wide, in, 8);
        return wide;
    case 4:
        memcpy(&word, in, 4);
        return word;
    case 2:
        memcpy(&half, in, 2);
        return half;
    default:
        return *(const uint8_t *)in;
    }
}

uint16_t mw_half_bits(float value)
{
    const unsigned sign = signbit(value) ? 0x8000 : 0;
    const float size = fabsf(value);
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    /* Rounding up to 2048 carries into the exponent, as it should. */
    const int exponent = size < 0x1p-14f ? -14 : ilogbf(size);
    const unsigned significand = (unsigned)nearbyintf(ldexpf(size, 10 - exponent));
    return (uint16_t)(sign | (((unsigned)(exponent + 14) << 10) + significand));
}

float mw_half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf((float)fraction, -24)
                                       : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits & 0x8000 ? -size : size;
}

bool mw_number_to_integer(mw_number number, int64_t *value, mw_error *error)
{
    if (!number.is_integer && number.real != trunc(number.real))
        return mw_fail(error, "%s is not a whole number", mw_number_text(number.real).text);
    if (!number.is_integer && fabs(number.real) > 0x1p53)
        return mw_fail(error, "overflow: %g is too large for an exact 64-bit integer", number.real);
    *value = number.is_integer ? number.integer : (int64_t)number.real;
    return true;
}

/* The top half of a float, rounded to the nearest. */
static uint16_t bfloat_bits(float value)
{
    const uint64_t bits = mw_load_bits(&value, sizeof value);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static bool store_real(double value, mw_scalar scalar, void *out, mw_error *error)
{
    const double largest = scalar == MW_HALF     ? 65519
                           : scalar == MW_BFLOAT ? 0x1.fep127
                           : scalar == MW_FLOAT  ? 0x1.fffffefp127
                                                 : DBL_MAX;
    if (isfinite(value) && fabs(value) > largest)
        return mw_fail(error, "%g does not fit in a %s", value, mw_scalar_name(scalar));
    if (scalar == MW_HALF)
        mw_store_bits(mw_half_bits((float)value), 2, out);
    else if (scalar == MW_BFLOAT)
        mw_store_bits(bfloat_bits((float)value), 2, out);
    else if (scalar == MW_FLOAT)
        memcpy(out, &(float){(float)value}, sizeof(float));
    else
        memcpy(out, &value, sizeof value);
    return true;
}

bool mw_number_store(mw_number number, mw_scalar scalar, void *out, mw_error *error)
{
    if (mw_scalar_is_real(scalar))
        return store_real(number.real, scalar, out, error);
    int64_t value;
    if (!mw_number_to_integer(number, &value, error))
        return false;
    const unsigned bytes = mw_scalar_bytes(scalar);
    const bool is_signed = mw_scalar_is_signed(scalar);
    const uint64_t highest = UINT64_MAX >> (64 - 8 * bytes + is_signed);
    /* The sign is taken from `real`, which stays positive for a number above 2^63. */
    const bool fits =
        number.real < 0 ? is_signed && (uint64_t) - (value + 1) <= highest : (uint64_t)value <= highest;
    if (!fits)
        return mw_fail(error, "%s does not fit in the type %s", mw_number_text(number.real).text,
                       mw_scalar_name(scalar));
    mw_store_bits((uint64_t)value, bytes, out);
    return true;
}
