/* Enough of OpenCL C, in CUDA, for the built-in cases. NVRTC compiles it with -default-device, so that a kernel
   is an ordinary function which a generated __global__ one calls. Names start with mw_ to stay clear of a
   case's -D options.

   Not covered: swizzles, vector literals of several values (C++ reads a comma operator), qualifiers
   spelt with underscores, and most of the built-in functions. */

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define MW_AXIS(v) (size_t)(mw_axis == 0 ? (v).x : mw_axis == 1 ? (v).y : (v).z)
inline size_t get_local_id(uint mw_axis) { return MW_AXIS(threadIdx); }
inline size_t get_local_size(uint mw_axis) { return MW_AXIS(blockDim); }
inline size_t get_group_id(uint mw_axis) { return MW_AXIS(blockIdx); }
inline size_t get_num_groups(uint mw_axis) { return MW_AXIS(gridDim); }
inline size_t get_global_id(uint mw_axis) { return MW_AXIS(blockIdx) * MW_AXIS(blockDim) + MW_AXIS(threadIdx); }
inline size_t get_global_size(uint mw_axis) { return MW_AXIS(gridDim) * MW_AXIS(blockDim); }

/* CUDA's own vectors have no arithmetic, and stop at four components. */
template <class mw_scalar, int mw_width> struct mw_fields { mw_scalar x, y, z, w, mw_rest[mw_width - 4]; };
template <class mw_scalar> struct mw_fields<mw_scalar, 4> { mw_scalar x, y, z, w; };
template <class mw_scalar> struct mw_fields<mw_scalar, 2> { mw_scalar x, y; };

#define MW_EACH _Pragma("unroll") for (int mw_k = 0; mw_k < mw_width; mw_k++)
#define MW_OPERATOR(op)                                                                                 \
    friend mw_vector operator op(mw_vector mw_a, mw_vector mw_b) { return mw_a op##= mw_b; }            \
    mw_vector &operator op##=(mw_vector mw_b) { MW_EACH (&this->x)[mw_k] op##= (&mw_b.x)[mw_k]; return *this; }

template <class mw_scalar, int mw_width>
struct alignas(sizeof(mw_scalar) * mw_width) mw_vector : mw_fields<mw_scalar, mw_width> {
    mw_vector() = default;
    mw_vector(mw_scalar mw_value) { MW_EACH (&this->x)[mw_k] = mw_value; }
    MW_OPERATOR(+) MW_OPERATOR(-) MW_OPERATOR(*) MW_OPERATOR(/) MW_OPERATOR(&) MW_OPERATOR(|) MW_OPERATOR(^)
};

#define uchar2 mw_vector<uchar, 2>
#define uchar4 mw_vector<uchar, 4>
#define uchar8 mw_vector<uchar, 8>
#define uchar16 mw_vector<uchar, 16>
#define int2 mw_vector<int, 2>
#define int4 mw_vector<int, 4>
#define int8 mw_vector<int, 8>
#define int16 mw_vector<int, 16>
#define uint2 mw_vector<uint, 2>
#define uint4 mw_vector<uint, 4>
#define uint8 mw_vector<uint, 8>
#define uint16 mw_vector<uint, 16>
#define ulong2 mw_vector<ulong, 2>
#define ulong4 mw_vector<ulong, 4>
#define ulong8 mw_vector<ulong, 8>
#define ulong16 mw_vector<ulong, 16>
#define float2 mw_vector<float, 2>
#define float4 mw_vector<float, 4>
#define float8 mw_vector<float, 8>
#define float16 mw_vector<float, 16>
#define double2 mw_vector<double, 2>
#define double4 mw_vector<double, 4>
#define double8 mw_vector<double, 8>
#define double16 mw_vector<double, 16>

#define ULONG_MAX 0xffffffffffffffffUL
#define convert_float(value) (float)(value)
#define convert_double(value) (double)(value)
#define as_uint __float_as_uint
#define as_double __longlong_as_double
#define as_long __double_as_longlong
#define as_ulong (ulong) __double_as_longlong
inline ulong clz(ulong mw_a) { return __clzll(mw_a); }
inline ulong mul_hi(ulong mw_a, ulong mw_b) { return __umul64hi(mw_a, mw_b); }

inline uint mul_hi(uint mw_a, uint mw_b) { return __umulhi(mw_a, mw_b); }
inline float dot(float4 mw_a, float4 mw_b) { return mw_a.x * mw_b.x + mw_a.y * mw_b.y + mw_a.z * mw_b.z + mw_a.w * mw_b.w; }
#define INFINITY __int_as_float(0x7f800000)
#define M_PI_F 3.14159265f
#define native_cos __cosf
#define native_sin __sinf
#define mix(a, b, share) ((a) + ((b) - (a)) * (share))
#define barrier(fence) __syncthreads()
#define clamp(value, low, high) min(max(value, low), high)
#define mad(a, b, c) ((a) * (b) + (c))
#define atomic_add(p, value) atomicAdd(mw_plain(p), value)
#define atomic_sub(p, value) atomicSub(mw_plain(p), value)
#define atomic_inc(p) atomicAdd(mw_plain(p), 1)
#define atomic_dec(p) atomicSub(mw_plain(p), 1)
#define atomic_min(p, value) atomicMin(mw_plain(p), value)
#define atomic_max(p, value) atomicMax(mw_plain(p), value)
#define atomic_or(p, value) atomicOr(mw_plain(p), value)
#define atomic_xchg(p, value) atomicExch(mw_plain(p), value)
#define atomic_cmpxchg(p, old, value) atomicCAS(mw_plain(p), old, value)
template <class mw_type> mw_type *mw_plain(volatile mw_type *mw_p) { return (mw_type *)mw_p; }

/* Becomes whatever pointer the kernel's parameter is. */
struct mw_pointer {
    void *mw_address;
    template <class mw_type> operator mw_type *() const { return (mw_type *)mw_address; }
};

/* The generated source undefines `global` before it needs __global__, which expands to that word. */
#define kernel inline
#define global
#define local __shared__
#define constant const
#define private
#define restrict __restrict__
