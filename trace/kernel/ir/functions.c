/* OpenCL's math library, on top of C's. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"

#include <math.h>
#include <string.h>

static double reciprocal(double x)
{
    return 1 / x;
}
static double quotient(double x, double y)
{
    return x / y;
}
static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}
static double power_of_ten(double x)
{
    return pow(10, x);
}
static double sin_pi(double x)
{
    return sin(M_PI * remainder(x, 2));
}
static double cos_pi(double x)
{
    return cos(M_PI * remainder(x, 2));
}
static double tan_pi(double x)
{
    return tan(M_PI * remainder(x, 1));
}
static double asin_pi(double x)
{
    return asin(x) / M_PI;
}
static double acos_pi(double x)
{
    return acos(x) / M_PI;
}
static double atan_pi(double x)
{
    return atan(x) / M_PI;
}
static double atan2_pi(double y, double x)
{
    return atan2(y, x) / M_PI;
}

static double nth_root(double x, double n)
{
    return fmod(n, 2) != 0 ? copysign(pow(fabs(x), 1 / n), x) : pow(x, 1 / n);
}

static double scale(double x, double exponent)
{
    return ldexp(x, (int)fmax(-1e5, fmin(exponent, 1e5)));
}

static double larger_magnitude(double x, double y)
{
    if (fabs(x) > fabs(y))
        return x;
    return fabs(y) > fabs(x) ? y : fmax(x, y);
}

static double smaller_magnitude(double x, double y)
{
    if (fabs(x) < fabs(y))
        return x;
    return fabs(y) < fabs(x) ? y : fmin(x, y);
}

static double sign_of(double x)
{
    if (isnan(x))
        return 0;
    return x == 0 ? x : copysign(1, x);
}

static double fraction_of(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static double exponent_of(double x)
{
    int exponent = 0;
    return isfinite(frexp(x, &exponent)) ? exponent : 0;
}

static double after_point(double x)
{
    double whole;
    return modf(x, &whole);
}

/* C's lgamma writes a global, so it is not safe from several threads. */
static double log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

static double gamma_sign(double x)
{
    int sign;
    lgamma_r(x, &sign);
    return sign;
}

static double low_quotient(double x, double y)
{
    return fmod(rint((x - remainder(x, y)) / y), 128);
}

/* The 8-bit reals of machine learning, by the bits of their fractions: E4M3 has 3 and E5M2 has 2. */
static double byte_value(double code, int fraction_bits)
{
    const int size = (int)code & 0x7f, exponent = size >> fraction_bits, one = 1 << fraction_bits;
    const int bias = (64 >> fraction_bits) - 1;
    double value =
        ldexp((size & (one - 1)) + (exponent ? one : 0), (exponent ? exponent : 1) - bias - fraction_bits);
    if (size == 0x7f || (fraction_bits == 2 && exponent == 31))
        value = size == 0x7c ? INFINITY : NAN;
    return code < 0x80 ? value : -value;
}

static double byte_code(double x, int fraction_bits)
{
    const int lowest = 2 - (64 >> fraction_bits), largest = fraction_bits == 3 ? 0x7e : 0x7b;
    if (isnan(x))
        return 0x7f;
    const double size = fmin(fabs(x), byte_value(largest, fraction_bits));
    const int exponent = (int)fmax(logb(size), lowest);
    return ((exponent - lowest) << fraction_bits) + rint(ldexp(size, fraction_bits - exponent)) +
           (signbit(x) ? 0x80 : 0);
}

static double from_byte(double code, double fraction_bits)
{
    return byte_value(code, (int)fraction_bits);
}

static double to_byte(double x, double fraction_bits)
{
    return byte_code(x, (int)fraction_bits);
}

/* Names with a space are not OpenCL's: most are the parts of functions that have two results. */
const ir_function mw_ir_functions[] = {
    {"fdim", OP_FPICK, NULL, fdim},
    {"copysign", OP_FPICK, NULL, copysign},
    {"maxmag", OP_FPICK, NULL, larger_magnitude},
    {"minmag", OP_FPICK, NULL, smaller_magnitude},
    {"sign", OP_FPICK, sign_of, NULL},
    {"floor", OP_FROUND, floor, NULL},
    {"ceil", OP_FROUND, ceil, NULL},
    {"trunc", OP_FROUND, trunc, NULL},
    {"rint", OP_FROUND, rint, NULL},
    {"round", OP_FROUND, round, NULL},
    {"logb", OP_FROUND, logb, NULL},
    {"ldexp", OP_FROUND, NULL, scale},
    {"frexp first", OP_FROUND, fraction_of, NULL},
    {"frexp second", OP_FROUND, exponent_of, NULL},
    {"modf first", OP_FROUND, after_point, NULL},
    {"recip", OP_NATIVE, reciprocal, NULL},
    {"divide", OP_NATIVE, NULL, quotient},
    {"rsqrt", OP_NATIVE, reciprocal_root, NULL},
    {"sqrt", OP_ROOT, sqrt, NULL},
    {"exp", OP_EXPONENTIAL, exp, NULL},
    {"exp2", OP_EXPONENTIAL, exp2, NULL},
    {"exp10", OP_EXPONENTIAL, power_of_ten, NULL},
    {"tanh", OP_EXPONENTIAL, tanh, NULL},
    {"expm1", OP_TRIGONOMETRIC, expm1, NULL},
    {"log", OP_TRIGONOMETRIC, log, NULL},
    {"log2", OP_TRIGONOMETRIC, log2, NULL},
    {"log10", OP_TRIGONOMETRIC, log10, NULL},
    {"log1p", OP_TRIGONOMETRIC, log1p, NULL},
    {"cbrt", OP_TRIGONOMETRIC, cbrt, NULL},
    {"hypot", OP_TRIGONOMETRIC, NULL, hypot},
    {"sin", OP_TRIGONOMETRIC, sin, NULL},
    {"cos", OP_TRIGONOMETRIC, cos, NULL},
    {"tan", OP_TRIGONOMETRIC, tan, NULL},
    {"sinpi", OP_TRIGONOMETRIC, sin_pi, NULL},
    {"cospi", OP_TRIGONOMETRIC, cos_pi, NULL},
    {"tanpi", OP_TRIGONOMETRIC, tan_pi, NULL},
    {"asin", OP_TRIGONOMETRIC, asin, NULL},
    {"acos", OP_TRIGONOMETRIC, acos, NULL},
    {"atan", OP_TRIGONOMETRIC, atan, NULL},
    {"atan2", OP_TRIGONOMETRIC, NULL, atan2},
    {"asinpi", OP_TRIGONOMETRIC, asin_pi, NULL},
    {"acospi", OP_TRIGONOMETRIC, acos_pi, NULL},
    {"atanpi", OP_TRIGONOMETRIC, atan_pi, NULL},
    {"atan2pi", OP_TRIGONOMETRIC, NULL, atan2_pi},
    {"sinh", OP_TRIGONOMETRIC, sinh, NULL},
    {"cosh", OP_TRIGONOMETRIC, cosh, NULL},
    {"asinh", OP_TRIGONOMETRIC, asinh, NULL},
    {"acosh", OP_TRIGONOMETRIC, acosh, NULL},
    {"atanh", OP_TRIGONOMETRIC, atanh, NULL},
    {"erf", OP_TRIGONOMETRIC, erf, NULL},
    {"erfc", OP_POWER, erfc, NULL},
    {"pow", OP_POWER, NULL, pow},
    {"powr", OP_POWER, NULL, pow},
    {"pown", OP_POWER, NULL, pow},
    {"rootn", OP_POWER, NULL, nth_root},
    {"fmod", OP_POWER, NULL, fmod},
    {"remainder", OP_POWER, NULL, remainder},
    {"remquo second", OP_FROUND, NULL, low_quotient},
    {"tgamma", OP_POWER, tgamma, NULL},
    {"lgamma", OP_POWER, log_gamma, NULL},
    {"lgamma_r second", OP_FPICK, gamma_sign, NULL},
    {"from byte", OP_FPICK, NULL, from_byte},
    {"to byte", OP_FPICK, NULL, to_byte},
};

uint32_t mw_function_named(const char *name)
{
    for (uint32_t k = 0; k < MW_COUNT(mw_ir_functions); k++)
        if (strcmp(mw_ir_functions[k].name, name) == 0)
            return k;
    return IR_NONE;
}
