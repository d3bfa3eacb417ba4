constexpr int THREADS = 256, EACH = 4;

__global__ void __launch_bounds__(THREADS)
    select_above(const float4 *__restrict__ values, float *__restrict__ kept, unsigned *count, float limit)
{
    __shared__ float packed[THREADS * EACH * 4];
    __shared__ unsigned filled, base;
    if (threadIdx.x == 0)
        filled = 0;
    __syncthreads();

    float v[EACH * 4];
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        const float4 quad = values[(blockIdx.x * EACH + k) * THREADS + threadIdx.x];
        v[4 * k] = quad.x, v[4 * k + 1] = quad.y, v[4 * k + 2] = quad.z, v[4 * k + 3] = quad.w;
    }
    unsigned in_warp = 0;
#pragma unroll
    for (int k = 0; k < EACH * 4; k++)
        in_warp += __popc(__ballot_sync(0xffffffff, v[k] > limit));
    const unsigned lane = threadIdx.x % 32;
    unsigned at = __shfl_sync(0xffffffff, lane == 0 ? atomicAdd(&filled, in_warp) : 0, 0);
#pragma unroll
    for (int k = 0; k < EACH * 4; k++) {
        const unsigned votes = __ballot_sync(0xffffffff, v[k] > limit);
        if (v[k] > limit)
            packed[at + __popc(votes & ((1u << lane) - 1))] = v[k];
        at += __popc(votes);
    }
    __syncthreads();

    if (threadIdx.x == 0)
        base = atomicAdd(count, filled);
    __syncthreads();
    for (unsigned k = threadIdx.x; k < filled; k += THREADS)
        kept[base + k] = packed[k];
}
