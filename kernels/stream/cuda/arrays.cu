// McCalpin's STREAM kernels, and the dot product and nstream that BabelStream adds. A thread moves 16 bytes at a time,
// the most that one instruction can.
constexpr int PACKED = 16 / sizeof(T), WARP = 32;
constexpr T SCALAR = 0.4f;

struct alignas(16) Pack {
    T at[PACKED];
};

// The first element of this thread's pack.
__device__ size_t first_element()
{
    return PACKED * (blockIdx.x * size_t(blockDim.x) + threadIdx.x);
}

__device__ Pack load(const T *first)
{
    return *reinterpret_cast<const Pack *>(first);
}

template <typename Formula, typename... Packs> __device__ Pack apply(Formula formula, Packs... in)
{
    Pack out;
    for (int k = 0; k < PACKED; k++)
        out.at[k] = formula(in.at[k]...);
    return out;
}

// out[i] = formula(in[i]...) for this thread's pack, which the arrays' end may cut short.
template <typename Formula, typename... Arrays> __device__ void map(size_t n, Formula formula, T *out, Arrays... in)
{
    size_t i = first_element();
    if (i + PACKED <= n)
        *reinterpret_cast<Pack *>(out + i) = apply(formula, load(in + i)...);
    else
        for (; i < n; i++)
            out[i] = formula(in[i]...);
}

__global__ void copy(const T *__restrict__ a, T *__restrict__ c, size_t n)
{
    map(n, [](T a) { return a; }, c, a);
}

__global__ void mul(T *__restrict__ b, const T *__restrict__ c, size_t n)
{
    map(n, [](T c) { return SCALAR * c; }, b, c);
}

__global__ void add(const T *__restrict__ a, const T *__restrict__ b, T *__restrict__ c, size_t n)
{
    map(n, [](T a, T b) { return a + b; }, c, a, b);
}

__global__ void triad(T *__restrict__ a, const T *__restrict__ b, const T *__restrict__ c, size_t n)
{
    map(n, [](T b, T c) { return b + SCALAR * c; }, a, b, c);
}

__global__ void nstream(T *__restrict__ a, const T *__restrict__ b, const T *__restrict__ c, size_t n)
{
    map(n, [](T a, T b, T c) { return a + b + SCALAR * c; }, a, a, b, c);
}

// Lane 0 gets the sum.
__device__ T warp_sum(T value)
{
    for (int step = WARP / 2; step > 0; step /= 2)
        value += __shfl_down_sync(~0u, value, step);
    return value;
}

// Leaves a sum for each block; the host adds those.
__global__ void dot_product(const T *__restrict__ a, const T *__restrict__ b, T *__restrict__ sums, size_t n)
{
    T sum = 0;
    size_t i = first_element();
    for (; i + PACKED <= n; i += PACKED * size_t(gridDim.x) * blockDim.x) {
        const Pack x = load(a + i), y = load(b + i);
        for (int k = 0; k < PACKED; k++)
            sum += x.at[k] * y.at[k];
    }
    for (; i < n; i++)
        sum += a[i] * b[i];

    __shared__ T of_warps[WARP];
    sum = warp_sum(sum);
    if (threadIdx.x % WARP == 0)
        of_warps[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x < WARP)
        sum = warp_sum(threadIdx.x < blockDim.x / WARP ? of_warps[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}
