#define TREE 0
#define SHUFFLE 1

struct alignas(4 * VECTOR) Pack {
    unsigned value[VECTOR];
};

// A thread sums `steps` vectors, its block sums those, and one atomic adds the block's sum to the total.
__global__ void reduce(const Pack *__restrict__ in, unsigned *total, int steps)
{
    extern __shared__ unsigned partial[];
    const int thread = threadIdx.x, first = blockIdx.x * blockDim.x * steps + thread;
    unsigned sum = 0;
    for (int step = 0; step < steps; step++) {
        const Pack pack = in[first + step * blockDim.x];
        for (int k = 0; k < VECTOR; k++)
            sum += pack.value[k];
    }
#if METHOD == TREE
    partial[thread] = sum;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half)
            partial[thread] = sum += partial[thread + half];
    }
#else
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (thread % 32 == 0)
        partial[thread / 32] = sum;
    __syncthreads();
    if (thread >= 32)
        return;
    sum = thread < blockDim.x / 32 ? partial[thread] : 0;
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
#endif
    if (thread == 0)
        atomicAdd(total, sum);
}
