constexpr int RANGES = 24, MEANS = 16;

// A cycle is the stresses at its two turning points, which lie within the limit.
__device__ int bin_of(float2 cycle, float limit)
{
    const int range = fabsf(cycle.x - cycle.y) * (RANGES / (2 * limit));
    const int mean = (0.5f * (cycle.x + cycle.y) + limit) * (MEANS / (2 * limit));
    return min(range, RANGES - 1) * MEANS + max(0, min(mean, MEANS - 1));
}

__global__ void count_cycles(const float2 *__restrict__ cycles, unsigned *counts, int n, float limit)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[bin_of(cycles[i], limit)], 1);
}

__global__ void count_cycles_in_blocks(const float2 *__restrict__ cycles, unsigned *counts, int n, float limit)
{
    __shared__ unsigned own[RANGES * MEANS];
    for (int bin = threadIdx.x; bin < RANGES * MEANS; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[bin_of(cycles[i], limit)], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < RANGES * MEANS; bin += blockDim.x)
        if (own[bin])
            atomicAdd(&counts[bin], own[bin]);
}
