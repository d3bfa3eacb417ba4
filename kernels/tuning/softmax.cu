#define STEPS (WIDTH / LANES / VECTOR)

struct alignas(2 * VECTOR) Pack {
    unsigned short bits[VECTOR]; // bfloat16
};

__device__ float widen(unsigned short bits)
{
    return __uint_as_float((unsigned)bits << 16);
}

template <bool MAXIMUM> __device__ float over_row(float value)
{
    for (int offset = 16; offset > 0; offset /= 2) {
        const float other = __shfl_xor_sync(0xffffffff, value, offset);
        value = MAXIMUM ? fmaxf(value, other) : value + other;
    }
#if LANES > 32
    __shared__ float partial[ROWS][LANES / 32];
    if (threadIdx.x % 32 == 0)
        partial[threadIdx.y][threadIdx.x / 32] = value;
    __syncthreads();
    value = partial[threadIdx.y][0];
    for (int warp = 1; warp < LANES / 32; warp++)
        value = MAXIMUM ? fmaxf(value, partial[threadIdx.y][warp]) : value + partial[threadIdx.y][warp];
#endif
    return value;
}

// LANES threads share a row. With KEEP it stays in their registers, and otherwise each pass reads it again.
__global__ void __launch_bounds__(LANES *ROWS) softmax(const Pack *in, Pack *out)
{
    const int first = (blockIdx.x * ROWS + threadIdx.y) * (WIDTH / VECTOR) + threadIdx.x;
    constexpr int unrolled = KEEP ? STEPS : 1;
    Pack kept[unrolled];
    float top = -3e38f, sum = 0;
#pragma unroll unrolled
    for (int step = 0; step < STEPS; step++) {
        const Pack pack = kept[step % unrolled] = in[first + step * LANES];
        for (int k = 0; k < VECTOR; k++)
            top = fmaxf(top, widen(pack.bits[k]));
    }
    top = over_row<true>(top);
#pragma unroll unrolled
    for (int step = 0; step < STEPS; step++) {
        const Pack pack = KEEP ? kept[step % unrolled] : in[first + step * LANES];
        for (int k = 0; k < VECTOR; k++)
            sum += __expf(widen(pack.bits[k]) - top);
    }
    const float scale = 1 / over_row<false>(sum);
#pragma unroll unrolled
    for (int step = 0; step < STEPS; step++) {
        Pack pack = KEEP ? kept[step % unrolled] : in[first + step * LANES];
        for (int k = 0; k < VECTOR; k++)
            pack.bits[k] = __float_as_uint(__expf(widen(pack.bits[k]) - top) * scale) >> 16;
        out[first + step * LANES] = pack;
    }
}
