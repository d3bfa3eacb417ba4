/* OpenCL's built-in functions, as NVIDIA's driver expands them. built_ins.c appends a definition of each overload
 * that a kernel calls. It works out each component of the result r by the function's rule, which may use:
 *
 *   a, b, c, d   the arguments              T   the scalar type of the first argument, or of what it points to
 *   x, y, z      their component number k   R   the scalar type of the result
 *   N            the number of components   SATURATES, ROUNDING   from the name: _rtz gives 'z', and none gives '-'
 */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef private char *event;

#define CHOOSE __builtin_choose_expr
#define IS(type, other) __builtin_types_compatible_p(type, other)
#define IS_REAL(type) (IS(type, half) || IS(type, float) || IS(type, double))
#define IS_SIGNED(type) (IS(type, char) || IS(type, short) || IS(type, int) || IS(type, long))
#define BITS(type) (8 * (int)sizeof(type))
#define MOST(type) (type)(~0ul >> (64 - BITS(type) + IS_SIGNED(type)))
#define LEAST(type) (type)(IS_SIGNED(type) ? ~(ulong)MOST(type) : 0)
#define UNSIGNED(type) \
    __typeof__(CHOOSE(BITS(type) == 8, (uchar)0, CHOOSE(BITS(type) == 16, (ushort)0, CHOOSE(BITS(type) == 32, 0u, 0ul))))
#define AS(type, value) __builtin_astype(value, type)
#define BITS_OF(value) AS(UNSIGNED(__typeof__(value)), value)
#define TOP_BIT(value) (BITS_OF(value) >> (BITS(value) - 1))

/* Calls libdevice's __nv_NAME, whose parameters have the types of the arguments. */
#define PARAMETERS_(first, second, third, chosen, ...) chosen
#define TYPES_1(u) __typeof__(u)
#define TYPES_2(u, v) __typeof__(u), __typeof__(v)
#define TYPES_3(u, v, w) __typeof__(u), __typeof__(v), __typeof__(w)
#define DEVICE(result, name, ...) \
    ({ \
        result __nv_##name(PARAMETERS_(__VA_ARGS__, TYPES_3, TYPES_2, TYPES_1)(__VA_ARGS__)); \
        __nv_##name(__VA_ARGS__); \
    })

/* ---- Work-items. A launch's offset and its number of groups come in the environment registers. */

#define REGISTER(name) ({ int read_##name(void) __asm__("llvm.nvvm.read.ptx.sreg." #name); read_##name(); })
#define BY_DIMENSION(formula, otherwise) \
    (a == 0 ? formula(x, 0, 3, 6) : a == 1 ? formula(y, 1, 4, 7) : a == 2 ? formula(z, 2, 5, 8) : otherwise)
#define LOCAL_ID(d, group, item, count) (long)__nvvm_read_ptx_sreg_tid_##d()
#define LOCAL_SIZE(d, group, item, count) (long)__nvvm_read_ptx_sreg_ntid_##d()
#define GROUP_ID(d, group, item, count) (long)(REGISTER(envreg##group) + __nvvm_read_ptx_sreg_ctaid_##d())
#define GROUP_COUNT(d, group, item, count) (long)REGISTER(envreg##count)
#define GLOBAL_SIZE(d, group, item, count) (long)(REGISTER(envreg##count) * __nvvm_read_ptx_sreg_ntid_##d())
#define GLOBAL_OFFSET(d, group, item, count) \
    (long)(REGISTER(envreg##item) - REGISTER(envreg##group) * __nvvm_read_ptx_sreg_ntid_##d())
#define GLOBAL_ID(d, group, item, count) \
    ((long)REGISTER(envreg##item) + (long)__nvvm_read_ptx_sreg_ntid_##d() * __nvvm_read_ptx_sreg_ctaid_##d() + \
     __nvvm_read_ptx_sreg_tid_##d())
#define IN_X(formula) formula(x, 0, 3, 6)
#define IN_Y(formula) formula(y, 1, 4, 7)
#define IN_Z(formula) formula(z, 2, 5, 8)
#define LINEAR(id, size) ((IN_Z(id) * IN_Y(size) + IN_Y(id)) * IN_X(size) + IN_X(id))

#define RULE_get_work_dim REGISTER(envreg9)
#define RULE_get_local_id BY_DIMENSION(LOCAL_ID, 0)
#define RULE_get_local_size BY_DIMENSION(LOCAL_SIZE, 1)
#define RULE_get_enqueued_local_size RULE_get_local_size
#define RULE_get_group_id BY_DIMENSION(GROUP_ID, 0)
#define RULE_get_num_groups BY_DIMENSION(GROUP_COUNT, 1)
#define RULE_get_global_id BY_DIMENSION(GLOBAL_ID, 0)
#define RULE_get_global_size BY_DIMENSION(GLOBAL_SIZE, 1)
#define RULE_get_global_offset BY_DIMENSION(GLOBAL_OFFSET, 0)
#define RULE_get_local_linear_id LINEAR(LOCAL_ID, LOCAL_SIZE)
#define RULE_get_global_linear_id LINEAR(GLOBAL_ID, GLOBAL_SIZE) - LINEAR(GLOBAL_OFFSET, GLOBAL_SIZE)

#define RULE_barrier __syncthreads()
#define RULE_work_group_barrier __syncthreads()
#define RULE_wait_group_events __syncthreads()
#define RULE_mem_fence __nvvm_membar_cta()
#define RULE_read_mem_fence __nvvm_membar_gl()
#define RULE_write_mem_fence __nvvm_membar_gl()

/* ---- Memory. Vectors move one component at a time, even in the aligned forms. */

#define TO_HALF(mode) ({ ushort h; __asm__("cvt." mode ".f16.f32 %0, %1;" : "=h"(h) : "f"((float)x)); h; })
#define LOAD_HALF(stride) DEVICE(float, half2float, (ushort)BITS_OF(b[a * (stride) + k]))
#define ROUNDED_HALF \
    (ROUNDING == 'z'   ? TO_HALF("rz") \
     : ROUNDING == 'p' ? TO_HALF("rp") \
     : ROUNDING == 'n' ? TO_HALF("rm") \
                       : DEVICE(ushort, float2half_rn, (float)x))
#define STORE_HALF(stride) c[b * (stride) + k] = AS(half, (ushort)ROUNDED_HALF)
#define RULE_vload b[a * N + k]
#define RULE_vstore c[b * N + k] = x
#define RULE_vload_half LOAD_HALF(N)
#define RULE_vloada_half LOAD_HALF(N + (N == 3))
#define RULE_vstore_half STORE_HALF(N)
#define RULE_vstorea_half STORE_HALF(N + (N == 3))
#define RULE_prefetch (void)0

#define COPY(to_stride, from_stride) \
    ({ \
        for (size_t i = RULE_get_local_linear_id; i < c; i += IN_X(LOCAL_SIZE) * IN_Y(LOCAL_SIZE) * IN_Z(LOCAL_SIZE)) \
            a[i * (to_stride)] = b[i * (from_stride)]; \
        (event)0; \
    })
#define IS_LOCAL(pointer) IS(__typeof__(pointer), local T *)
#define RULE_async_work_group_copy COPY(1, 1)
#define RULE_async_work_group_strided_copy COPY(IS_LOCAL(x) ? 1 : d, IS_LOCAL(x) ? d : 1)

#define POINTER_TO(type) \
    CHOOSE(IS_LOCAL(a), (local type *)0, CHOOSE(IS(__typeof__(a), global T *), (global type *)0, (private type *)0))
#define AT(type) (__typeof__(POINTER_TO(type)))a
#define EXTREME(op) \
    CHOOSE(BITS(T) == 32, \
           CHOOSE(IS_SIGNED(T), __nvvm_atom_##op##_gen_i(AT(int), b), __nvvm_atom_##op##_gen_ui(AT(uint), b)), \
           CHOOSE(IS_SIGNED(T), __nvvm_atom_##op##_gen_l(AT(long), b), __nvvm_atom_##op##_gen_ul(AT(ulong), b)))
#define RULE_atomic_add __sync_fetch_and_add(a, b)
#define RULE_atomic_sub __sync_fetch_and_add(a, -b)
#define RULE_atomic_inc __sync_fetch_and_add(a, 1)
#define RULE_atomic_dec __sync_fetch_and_add(a, -1)
#define RULE_atomic_and __sync_fetch_and_and(a, b)
#define RULE_atomic_or __sync_fetch_and_or(a, b)
#define RULE_atomic_xor __sync_fetch_and_xor(a, b)
#define RULE_atomic_min EXTREME(min)
#define RULE_atomic_max EXTREME(max)
#define RULE_atomic_xchg AS(T, __sync_swap(AT(UNSIGNED(T)), BITS_OF(b)))
#define RULE_atomic_cmpxchg __sync_val_compare_and_swap(a, b, c)
#define RULE_atom_add RULE_atomic_add
#define RULE_atom_sub RULE_atomic_sub
#define RULE_atom_inc RULE_atomic_inc
#define RULE_atom_dec RULE_atomic_dec
#define RULE_atom_and RULE_atomic_and
#define RULE_atom_or RULE_atomic_or
#define RULE_atom_xor RULE_atomic_xor
#define RULE_atom_min RULE_atomic_min
#define RULE_atom_max RULE_atomic_max
#define RULE_atom_xchg RULE_atomic_xchg
#define RULE_atom_cmpxchg RULE_atomic_cmpxchg
#define RULE_atomic_fetch_add RULE_atomic_add
#define RULE_atomic_fetch_sub RULE_atomic_sub
#define RULE_atomic_fetch_and RULE_atomic_and
#define RULE_atomic_fetch_or RULE_atomic_or
#define RULE_atomic_fetch_xor RULE_atomic_xor
#define RULE_atomic_fetch_min RULE_atomic_min
#define RULE_atomic_fetch_max RULE_atomic_max
#define RULE_atomic_exchange RULE_atomic_xchg

/* ---- Reals. A half is worked out as a float. */

#define MATH_(name, cast, ...) \
    CHOOSE(IS(T, double), DEVICE(double, name, cast(double, __VA_ARGS__)), DEVICE(float, name##f, cast(float, __VA_ARGS__)))
#define CAST_1(type, u) (type)(u)
#define CAST_2(type, u, v) (type)(u), (type)(v)
#define CAST_3(type, u, v, w) (type)(u), (type)(v), (type)(w)
#define CAST_FIRST(type, u, v) (type)(u), v
#define MATH(name, ...) MATH_(name, PARAMETERS_(__VA_ARGS__, CAST_3, CAST_2, CAST_1), __VA_ARGS__)
#define REAL __typeof__(CHOOSE(IS(T, double), 0.0, 0.0f))
#define PI (REAL)3.14159265358979323846

/* -cl-fast-relaxed-math makes some of them the hardware's approximations. */
#ifdef __FAST_RELAXED_MATH__
#define RELAXED(name) CHOOSE(IS(T, double), MATH(name, x), RULE_native_##name)
#else
#define RELAXED(name) MATH(name, x)
#endif

#define RULE_acos MATH(acos, x)
#define RULE_acosh MATH(acosh, x)
#define RULE_asin MATH(asin, x)
#define RULE_asinh MATH(asinh, x)
#define RULE_atan MATH(atan, x)
#define RULE_atanh MATH(atanh, x)
#define RULE_cbrt MATH(cbrt, x)
#define RULE_ceil MATH(ceil, x)
#define RULE_cosh MATH(cosh, x)
#define RULE_cospi MATH(cospi, x)
#define RULE_erf MATH(erf, x)
#define RULE_erfc MATH(erfc, x)
#define RULE_exp2 MATH(exp2, x)
#define RULE_expm1 MATH(expm1, x)
#define RULE_fabs MATH(fabs, x)
#define RULE_floor MATH(floor, x)
#define RULE_lgamma MATH(lgamma, x)
#define RULE_log1p MATH(log1p, x)
#define RULE_logb MATH(logb, x)
#define RULE_rint MATH(rint, x)
#define RULE_round MATH(round, x)
#define RULE_rsqrt MATH(rsqrt, x)
#define RULE_sinh MATH(sinh, x)
#define RULE_sinpi MATH(sinpi, x)
#define RULE_sqrt MATH(sqrt, x)
#define RULE_tanh MATH(tanh, x)
#define RULE_tgamma MATH(tgamma, x)
#define RULE_trunc MATH(trunc, x)
#define RULE_cos RELAXED(cos)
#define RULE_exp RELAXED(exp)
#define RULE_exp10 RELAXED(exp10)
#define RULE_log RELAXED(log)
#define RULE_log10 RELAXED(log10)
#define RULE_log2 RELAXED(log2)
#define RULE_sin RELAXED(sin)
#define RULE_tan RELAXED(tan)
#define RULE_atan2 MATH(atan2, x, y)
#define RULE_copysign MATH(copysign, x, y)
#define RULE_fdim MATH(fdim, x, y)
#define RULE_fmax MATH(fmax, x, y)
#define RULE_fmin MATH(fmin, x, y)
#define RULE_fmod MATH(fmod, x, y)
#define RULE_hypot MATH(hypot, x, y)
#define RULE_nextafter MATH(nextafter, x, y)
#define RULE_pow MATH(pow, x, y)
#define RULE_remainder MATH(remainder, x, y)
#define RULE_fma MATH(fma, x, y, z)
#define RULE_mad RULE_fma
#define RULE_acospi RULE_acos / PI
#define RULE_asinpi RULE_asin / PI
#define RULE_atanpi RULE_atan / PI
#define RULE_atan2pi RULE_atan2 / PI
#define RULE_tanpi RULE_sinpi / RULE_cospi
#define RULE_powr x < 0 ? (REAL)__builtin_nanf("") : RULE_pow
#define RULE_pown RULE_pow
#define RULE_rootn x < 0 && y & 1 ? -MATH(pow, -x, 1 / (REAL)y) : MATH(pow, x, 1 / (REAL)y)
#define RULE_ldexp MATH_(ldexp, CAST_FIRST, x, y)
#define RULE_ilogb CHOOSE(IS(T, double), DEVICE(int, ilogb, (double)x), DEVICE(int, ilogbf, (float)x))
#define RULE_maxmag MATH(fabs, x) > MATH(fabs, y) ? x : MATH(fabs, y) > MATH(fabs, x) ? y : (T)RULE_fmax
#define RULE_minmag MATH(fabs, x) < MATH(fabs, y) ? x : MATH(fabs, y) < MATH(fabs, x) ? y : (T)RULE_fmin
#define RULE_degrees x * (180 / PI)
#define RULE_radians x * (PI / 180)
#define RULE_mix x + CHOOSE(IS(T, double), DEVICE(double, dmul_rn, (double)(y - x), (double)z), DEVICE(float, fmul_rn, (float)(y - x), (float)z))
#define RULE_step y < x ? 0 : 1
#define RULE_sign x > 0 ? 1 : x < 0 ? -1 : x == x ? x : 0
#define RULE_smoothstep ({ const REAL t = MATH(fmin, MATH(fmax, (z - x) / (y - x), 0), 1); t * t * (3 - 2 * t); })

#define SPLIT(name, part) ({ part second; const REAL first = MATH_(name, CAST_FIRST, x, (void *)&second); *y = second; first; })
#define BELOW_ONE AS(T, (UNSIGNED(T))(BITS_OF((T)1) - 1))
#define RULE_frexp SPLIT(frexp, int)
#define RULE_modf SPLIT(modf, REAL)
#define RULE_sincos (*y = RULE_cos, RULE_sin)
#define RULE_fract (*y = RULE_floor, x == x ? (T)MATH(fmin, MATH(fmax, x - RULE_floor, 0), BELOW_ONE) : x)

#define RULE_native_cos DEVICE(float, fast_cosf, (float)x)
#define RULE_native_exp DEVICE(float, fast_expf, (float)x)
#define RULE_native_exp10 DEVICE(float, fast_exp10f, (float)x)
#define RULE_native_log DEVICE(float, fast_logf, (float)x)
#define RULE_native_log10 DEVICE(float, fast_log10f, (float)x)
#define RULE_native_log2 DEVICE(float, fast_log2f, (float)x)
#define RULE_native_sin DEVICE(float, fast_sinf, (float)x)
#define RULE_native_tan DEVICE(float, fast_tanf, (float)x)
#define RULE_native_exp2 RULE_exp2
#define RULE_native_powr DEVICE(float, fast_powf, (float)x, (float)y)
#define RULE_native_divide DEVICE(float, fast_fdividef, (float)x, (float)y)
#define RULE_native_recip DEVICE(float, fast_fdividef, 1.0f, (float)x)
#define RULE_native_rsqrt RULE_rsqrt
#define RULE_native_sqrt RULE_sqrt
#define RULE_half_cos RULE_cos
#define RULE_half_exp RULE_exp
#define RULE_half_exp10 RULE_exp10
#define RULE_half_exp2 RULE_exp2
#define RULE_half_log RULE_log
#define RULE_half_log10 RULE_log10
#define RULE_half_log2 RULE_log2
#define RULE_half_powr RULE_powr
#define RULE_half_rsqrt RULE_rsqrt
#define RULE_half_sin RULE_sin
#define RULE_half_sqrt RULE_sqrt
#define RULE_half_tan RULE_tan
#define RULE_half_divide x / y
#define RULE_half_recip RULE_native_recip

/* ---- Geometry. The precise forms divide by the largest component first, so that the squares cannot overflow. */

#define PART(vector, i) ((T *)&(vector))[(i) < N ? (i) : 0]
#define SQUARES(v, scale) \
    ({ \
        REAL sum = 0; \
        _Pragma("unroll") for (int i = 0; i < N; i++) sum += (PART(v, i) / (scale)) * (PART(v, i) / (scale)); \
        sum; \
    })
#define LARGEST(v) \
    MATH(fmax, MATH(fmax, MATH(fabs, PART(v, 0)), MATH(fabs, PART(v, 1))), \
         MATH(fmax, MATH(fabs, PART(v, 2)), MATH(fabs, PART(v, 3))))
#define LENGTH(v) \
    ({ \
        const REAL most = LARGEST(v); \
        most == 0 || most == __builtin_inff() ? most : most * MATH(sqrt, SQUARES(v, most)); \
    })
#define RULE_dot k ? MATH(fma, x, y, r) : x * y
#define RULE_cross k < 3 ? a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] : 0
#define RULE_length k ? r : LENGTH(a)
#define RULE_distance k ? r : (a -= b, LENGTH(a))
#define RULE_normalize ({ const REAL size = LENGTH(a); size == 0 ? x : x / size; })
#define RULE_fast_length k ? r : MATH(sqrt, SQUARES(a, 1))
#define RULE_fast_distance k ? r : (a -= b, MATH(sqrt, SQUARES(a, 1)))
#define RULE_fast_normalize ({ const REAL squares = SQUARES(a, 1); squares == 0 ? x : x * MATH(rsqrt, squares); })

/* ---- Integers, and what reals share with them. */

#define WIDE(value) (__typeof__(CHOOSE(BITS(T) <= 16, CHOOSE(IS_SIGNED(T), 0, 0u), CHOOSE(IS_SIGNED(T), 0l, 0ul))))(value)
#define EITHER(signed32, unsigned32, signed64, unsigned64, u, v) \
    CHOOSE(BITS(T) < 64, \
           CHOOSE(IS_SIGNED(T), DEVICE(int, signed32, (int)(u), (int)(v)), DEVICE(uint, unsigned32, (uint)(u), (uint)(v))), \
           CHOOSE(IS_SIGNED(T), DEVICE(long, signed64, (long)(u), (long)(v)), \
                  DEVICE(ulong, unsigned64, (ulong)(u), (ulong)(v))))
#define MIN(u, v) CHOOSE(IS_REAL(T), MATH(fmin, u, v), EITHER(min, umin, llmin, ullmin, u, v))
#define MAX(u, v) CHOOSE(IS_REAL(T), MATH(fmax, u, v), EITHER(max, umax, llmax, ullmax, u, v))
#define RULE_min MIN(x, y)
#define RULE_max MAX(x, y)
#define RULE_clamp ({ const T raised = MAX(x, y); MIN(raised, z); })

#define RULE_abs x < 0 ? -(UNSIGNED(T))x : x
#define RULE_abs_diff x > y ? (UNSIGNED(T))x - y : (UNSIGNED(T))y - x
#define RULE_hadd (x & y) + ((x ^ y) >> 1)
#define RULE_rhadd (x | y) - ((x ^ y) >> 1)
#define RULE_add_sat (y > 0 ? x > MOST(T) - y : x < LEAST(T) - y) ? y > 0 ? MOST(T) : LEAST(T) : x + y
#define RULE_sub_sat (y > 0 ? x < LEAST(T) + y : x > MOST(T) + y) ? y > 0 ? LEAST(T) : MOST(T) : x - y
#define RULE_mul_hi \
    CHOOSE(BITS(T) <= 16, WIDE(x) * y >> BITS(T) % 32, EITHER(mulhi, umulhi, mul64hi, umul64hi, x, y))
#define RULE_mad_hi (UNSIGNED(T))(RULE_mul_hi) + z
#define RULE_mad_sat \
    ({ \
        const UNSIGNED(T) product = (ulong)x * y, low = product + z; \
        const T high = (UNSIGNED(T))(RULE_mul_hi) + (low < product) - (z < 0); \
        high == ((T)low < 0 ? -1 : 0) ? (T)low : high < 0 ? LEAST(T) : MOST(T); \
    })
#define RULE_mul24 CHOOSE(IS_SIGNED(T), DEVICE(int, mul24, (int)x, (int)y), DEVICE(uint, umul24, (uint)x, (uint)y))
#define RULE_mad24 (uint)(RULE_mul24) + z
#define RULE_clz CHOOSE(BITS(T) < 64, DEVICE(int, clz, (int)BITS_OF(x)) - (32 - BITS(T)), DEVICE(int, clzll, (long)x))
#define RULE_ctz ({ x = ~x & ((UNSIGNED(T))x - 1); RULE_popcount; })
#define RULE_popcount CHOOSE(BITS(T) < 64, DEVICE(int, popc, (int)BITS_OF(x)), DEVICE(int, popcll, (long)x))
#define RULE_rotate BITS_OF(x) << (y & (BITS(T) - 1)) | BITS_OF(x) >> (-BITS_OF(y) & (BITS(T) - 1))
#define RULE_upsample (UNSIGNED(R))x << BITS(T) | y

/* ---- Relations. A vector's truth is all ones, and is told by its top bit. */

#define TRUTH(holds) (N > 1 ? -(holds) : (holds))
#define RULE_isequal TRUTH(x == y)
#define RULE_isnotequal TRUTH(x != y)
#define RULE_isgreater TRUTH(x > y)
#define RULE_isgreaterequal TRUTH(x >= y)
#define RULE_isless TRUTH(x < y)
#define RULE_islessequal TRUTH(x <= y)
#define RULE_islessgreater TRUTH(x < y || x > y)
#define RULE_isordered TRUTH(x == x && y == y)
#define RULE_isunordered TRUTH(x != x || y != y)
#define RULE_isnan TRUTH(x != x)
#define RULE_isinf TRUTH(RULE_fabs == __builtin_inff())
#define RULE_isfinite TRUTH(RULE_fabs < __builtin_inff())
#define RULE_isnormal \
    TRUTH(RULE_fabs < __builtin_inff() && RULE_fabs >= (REAL)(BITS(T) == 64 ? 0x1p-1022 : BITS(T) == 32 ? 0x1p-126 : 0x1p-14))
#define RULE_signbit TRUTH((int)TOP_BIT(x))
#define RULE_any (k ? r : 0) | TOP_BIT(x)
#define RULE_all (k ? r : 1) & TOP_BIT(x)
#define RULE_select (N > 1 ? TOP_BIT(z) : z != 0) ? y : x
#define RULE_bitselect AS(T, (UNSIGNED(T))(BITS_OF(x) ^ ((BITS_OF(x) ^ BITS_OF(y)) & BITS_OF(z))))

/* Comparing the index with each place keeps the vector out of private memory. */
#define PICK(vector, index) \
    ({ \
        T picked = vector[0]; \
        _Pragma("unroll") for (int i = 1; i < vec_step(vector); i++) picked = (index) % vec_step(vector) == i ? vector[i] : picked; \
        picked; \
    })
#define RULE_shuffle PICK(a, y)
#define RULE_shuffle2 z & vec_step(a) ? PICK(b, z) : PICK(a, z)

/* ---- Conversions. The hardware's own from a real to an integer saturates. */

#define ROUNDED(result, name, value, usual) \
    (ROUNDING == 'z'   ? DEVICE(result, name##_rz, value) \
     : ROUNDING == 'p' ? DEVICE(result, name##_ru, value) \
     : ROUNDING == 'n' ? DEVICE(result, name##_rd, value) \
     : ROUNDING == 'e' ? DEVICE(result, name##_rn, value) \
                       : DEVICE(result, name##_##usual, value))
#define FROM_REAL(result, name) \
    CHOOSE(IS(T, double), ROUNDED(result, double2##name, (double)x, rz), ROUNDED(result, float2##name, (float)x, rz))
#define TO_REAL(name) \
    CHOOSE(IS_SIGNED(T), ROUNDED(name, ll2##name, (long)x, rn), ROUNDED(name, ull2##name, (ulong)x, rn))
#define TO_INTEGER \
    CHOOSE(!IS_REAL(T), x, \
           CHOOSE(BITS(R) == 64, CHOOSE(IS_SIGNED(R), FROM_REAL(long, ll), FROM_REAL(ulong, ull)), \
                  CHOOSE(IS_SIGNED(R), FROM_REAL(int, int), FROM_REAL(uint, uint))))
#define SATURATED \
    ({ \
        const __auto_type v = TO_INTEGER; \
        SATURATES && v < 0 && (long)v < (long)LEAST(R) ? LEAST(R) : SATURATES && v > 0 && (ulong)v > (ulong)MOST(R) ? MOST(R) : (R)v; \
    })
#define DIRECTED \
    CHOOSE(IS(R, half), AS(half, (ushort)ROUNDED_HALF), \
           CHOOSE(IS_REAL(T), ROUNDED(float, double2float, (double)x, rn), CHOOSE(IS(R, double), TO_REAL(double), TO_REAL(float))))
#define IS_PLAIN (ROUNDING == '-' || ROUNDING == 'e' || BITS(R) > BITS(T) || IS(R, T))
#define RULE_convert CHOOSE(!IS_REAL(R), SATURATED, CHOOSE(IS_PLAIN, (R)x, DIRECTED))
