#define BINS 256

struct alignas(VECTOR) Pack {
    unsigned char value[VECTOR];
};

// A block counts in shared memory, in COPIES interleaved histograms that its lanes take in turn, and then adds them up.
__global__ void histogram(const Pack *__restrict__ in, unsigned *counts, int items)
{
    __shared__ unsigned bins[BINS * COPIES];
    for (int at = threadIdx.x; at < BINS * COPIES; at += blockDim.x)
        bins[at] = 0;
    __syncthreads();
    const int steps = items / VECTOR, first = blockIdx.x * blockDim.x * steps + threadIdx.x;
    for (int step = 0; step < steps; step++) {
        const Pack pack = in[first + step * blockDim.x];
#pragma unroll
        for (int k = 0; k < VECTOR; k++)
            atomicAdd(&bins[pack.value[k] * COPIES + threadIdx.x % COPIES], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        unsigned sum = 0;
        for (int copy = 0; copy < COPIES; copy++)
            sum += bins[bin * COPIES + (copy + bin) % COPIES];
        if (sum)
            atomicAdd(&counts[bin], sum);
    }
}
