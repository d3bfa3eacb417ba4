constexpr int LEVELS = 32, BINS = LEVELS * LEVELS, PER_BLOCK = 16384;

__device__ int bin_of(short fixed, short moving)
{
    return (fixed >> 7) * LEVELS + (moving >> 7);
}

__global__ void joint(const short *fixed, const short *moving, unsigned *counts)
{
    const size_t first = (size_t)blockIdx.x * PER_BLOCK;
    for (int v = threadIdx.x; v < PER_BLOCK; v += blockDim.x)
        atomicAdd(&counts[bin_of(fixed[first + v], moving[first + v])], 1);
}

__global__ void joint_in_shared(const short *fixed, const short *moving, unsigned *counts)
{
    __shared__ unsigned ours[BINS];
    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        ours[b] = 0;
    __syncthreads();
    const size_t first = (size_t)blockIdx.x * PER_BLOCK;
    for (int v = threadIdx.x; v < PER_BLOCK; v += blockDim.x)
        atomicAdd(&ours[bin_of(fixed[first + v], moving[first + v])], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        if (ours[b])
            atomicAdd(&counts[b], ours[b]);
}
