/* The operations of case-file expressions, in what C and OpenCL C have in common. The host includes this file and the
 * device builds it, so both compute the same bits.
 *
 * Each takes two operands and returns 64 bits; a real number is the bits of a double. One that fails sets *fault. The
 * includer supplies mw_int, mw_uint, mul_hi, clz, as_double and as_long. */

enum { MW_OVERFLOW = 1, MW_ZERO_DIVISOR, MW_BAD_SHIFT, MW_NOT_POSITIVE, MW_OUTSIDE_SHUFFLE, MW_NEGATIVE_ROOT };

/* Both paste the name at once: a compiler may have made min or floor a macro, which passing it on would expand. */
#define MW_OPERATION(name) static inline mw_int mw_op_##name(mw_int a, mw_int b, int *fault)
#define MW_SHORT_OPERATION(name, result)                              \
    static inline mw_int mw_op_##name(mw_int a, mw_int b, int *fault) \
    {                                                                 \
        (void)b, (void)fault;                                         \
        return result;                                                \
    }
#define MW_LOWEST (-0x7fffffffffffffff - 1)

static inline mw_int mw_faulted(int cause, int *fault)
{
    *fault = cause;
    return 0;
}

static inline int mw_highest_bit(mw_int a)
{
    return 63 - (int)clz((mw_uint)a);
}

/* The output of SplitMix64 (Steele, Lea and Flood, 2014) at position `at` of the stream `key`. */
static inline mw_uint mw_mix(mw_uint at, mw_uint key)
{
    mw_uint z = key + (at + 1) * 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

MW_SHORT_OPERATION(bit_and, a & b)
MW_SHORT_OPERATION(bit_or, a | b)
MW_SHORT_OPERATION(bit_xor, a ^ b)
MW_SHORT_OPERATION(less, a < b)
MW_SHORT_OPERATION(less_equal, a <= b)
MW_SHORT_OPERATION(equal, a == b)
MW_SHORT_OPERATION(not_equal, a != b)
MW_SHORT_OPERATION(min, a < b ? a : b)
MW_SHORT_OPERATION(max, a < b ? b : a)
MW_SHORT_OPERATION(random_bits, (mw_int)mw_mix((mw_uint)a, (mw_uint)b))
MW_SHORT_OPERATION(hash, (mw_int)(mw_mix((mw_uint)a, 0) >> 1))

MW_OPERATION(add)
{
    const mw_int sum = (mw_int)((mw_uint)a + (mw_uint)b);
    return ((a ^ sum) & (b ^ sum)) < 0 ? mw_faulted(MW_OVERFLOW, fault) : sum;
}

MW_OPERATION(subtract)
{
    const mw_int difference = (mw_int)((mw_uint)a - (mw_uint)b);
    return ((a ^ b) & (a ^ difference)) < 0 ? mw_faulted(MW_OVERFLOW, fault) : difference;
}

MW_OPERATION(multiply)
{
    const mw_int low = (mw_int)((mw_uint)a * (mw_uint)b);
    if ((a | b) >> 31 == 0)
        return low;
    const mw_uint high = mul_hi((mw_uint)a, (mw_uint)b) - (mw_uint)((a >> 63) & b) - (mw_uint)((b >> 63) & a);
    return (mw_int)high != low >> 63 ? mw_faulted(MW_OVERFLOW, fault) : low;
}

MW_OPERATION(divide)
{
    if (b > 0 && (b & (b - 1)) == 0 && a >= 0)
        return a >> mw_highest_bit(b);
    if (b == 0 || (b == -1 && a == MW_LOWEST))
        return mw_faulted(b == 0 ? MW_ZERO_DIVISOR : MW_OVERFLOW, fault);
    return a / b;
}

MW_OPERATION(remainder)
{
    if (b > 0 && (b & (b - 1)) == 0 && a >= 0)
        return a & (b - 1);
    return b == 0 ? mw_faulted(MW_ZERO_DIVISOR, fault) : b == -1 ? 0 : a % b;
}

MW_OPERATION(shift_left)
{
    if (b < 0 || b > 63)
        return mw_faulted(MW_BAD_SHIFT, fault);
    const mw_int shifted = (mw_int)((mw_uint)a << b);
    return shifted >> b != a ? mw_faulted(MW_OVERFLOW, fault) : shifted;
}

MW_OPERATION(shift_right)
{
    return b < 0 || b > 63 ? mw_faulted(MW_BAD_SHIFT, fault) : a >> b;
}

MW_OPERATION(abs)
{
    (void)b;
    return a < 0 ? mw_op_subtract(0, a, fault) : a;
}

MW_OPERATION(log2)
{
    (void)b;
    return a <= 0 ? mw_faulted(MW_NOT_POSITIVE, fault) : mw_highest_bit(a);
}

MW_OPERATION(round_up)
{
    if (b <= 0)
        return mw_faulted(MW_NOT_POSITIVE, fault);
    return a % b > 0 ? mw_op_add(a, b - a % b, fault) : a - a % b;
}

/* Scales the random bits `a` into [0, b). */
MW_OPERATION(random)
{
    return b <= 0 ? mw_faulted(MW_NOT_POSITIVE, fault) : (mw_int)mul_hi((mw_uint)a, (mw_uint)b);
}

static inline mw_uint mw_feistel_round(mw_uint half_block, mw_uint key)
{
    const mw_uint z = (half_block + key) * 0xbf58476d1ce4e5b9u;
    return (z ^ z >> 29) * 0x94d049bb133111ebu >> 32;
}

/* A Feistel network permutes the next power of two, and is applied again until the result is below b (Black and
 * Rogaway, "Ciphers with Arbitrary Finite Domains", 2002): under two passes on average. */
MW_OPERATION(shuffle)
{
    if (a < 0 || a >= b)
        return mw_faulted(MW_OUTSIDE_SHUFFLE, fault);
    const int bits = mw_highest_bit((b - 1) | 3) + 1, low_bits = bits / 2;
    const mw_uint low_mask = ((mw_uint)1 << low_bits) - 1, high_mask = ((mw_uint)1 << (bits - low_bits)) - 1;
    mw_uint low = (mw_uint)a & low_mask, high = (mw_uint)a >> low_bits;
    do {
        for (mw_uint pair = 1; pair <= 3; pair++) {
            high = (high + mw_feistel_round(low, pair * 0x9e3779b97f4a7c15u)) & high_mask;
            low = (low + mw_feistel_round(high, pair * 0xc2b2ae3d27d4eb4fu)) & low_mask;
        }
    } while ((high << low_bits | low) >= (mw_uint)b);
    return (mw_int)(high << low_bits | low);
}

/* Not every device has doubles, so these are built only for an expression that needs them. */
#ifdef MW_REAL_OPERATIONS

static inline mw_int mw_finite(double value, int *fault)
{
    return isfinite(value) ? as_long(value) : mw_faulted(MW_OVERFLOW, fault);
}

static inline mw_int mw_whole(double value, int *fault)
{
    return fabs(value) < 0x1p63 ? (mw_int)value : mw_faulted(MW_OVERFLOW, fault);
}

MW_SHORT_OPERATION(to_real, as_long((double)a))
MW_SHORT_OPERATION(truncate, mw_whole(as_double(a), fault))
MW_SHORT_OPERATION(floor, mw_whole(floor(as_double(a)), fault))
MW_SHORT_OPERATION(ceil, mw_whole(ceil(as_double(a)), fault))
MW_SHORT_OPERATION(real_add, mw_finite(as_double(a) + as_double(b), fault))
MW_SHORT_OPERATION(real_subtract, mw_finite(as_double(a) - as_double(b), fault))
MW_SHORT_OPERATION(real_multiply, mw_finite(as_double(a) * as_double(b), fault))
MW_SHORT_OPERATION(real_less, as_double(a) < as_double(b))
MW_SHORT_OPERATION(real_less_equal, as_double(a) <= as_double(b))
MW_SHORT_OPERATION(real_equal, as_double(a) == as_double(b))
MW_SHORT_OPERATION(real_not_equal, as_double(a) != as_double(b))
MW_SHORT_OPERATION(real_min, as_double(a) < as_double(b) ? a : b)
MW_SHORT_OPERATION(real_max, as_double(a) < as_double(b) ? b : a)
MW_SHORT_OPERATION(real_abs, a & 0x7fffffffffffffff)

MW_OPERATION(real_divide)
{
    return as_double(b) == 0 ? mw_faulted(MW_ZERO_DIVISOR, fault) : mw_finite(as_double(a) / as_double(b), fault);
}

MW_OPERATION(real_sqrt)
{
    (void)b;
    return as_double(a) < 0 ? mw_faulted(MW_NEGATIVE_ROOT, fault) : as_long(sqrt(as_double(a)));
}

/* 24 bits, so that random(1.0) stays below 1 when it is stored as a float. */
MW_OPERATION(real_random)
{
    const double fraction = (double)((mw_uint)a >> 40) * 0x1p-24;
    return as_double(b) <= 0 ? mw_faulted(MW_NOT_POSITIVE, fault) : as_long(fraction * as_double(b));
}

#endif
