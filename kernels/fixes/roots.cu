__global__ void bracket_roots(const float *__restrict__ values, int *__restrict__ brackets, unsigned *found,
                              int intervals)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < intervals && (values[i] < 0) != (values[i + 1] < 0))
        brackets[atomicAdd(found, 1)] = i;
}

__global__ void bracket_roots_in_blocks(const float *__restrict__ values, int *__restrict__ brackets, unsigned *found,
                                        int intervals)
{
    __shared__ unsigned count, base;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    const bool crosses = i < intervals && (values[i] < 0) != (values[i + 1] < 0);
    const unsigned slot = crosses ? atomicAdd(&count, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0)
        base = atomicAdd(found, count);
    __syncthreads();
    if (crosses)
        brackets[base + slot] = i;
}
