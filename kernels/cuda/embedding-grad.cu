#include <cuda_fp16.h>

__global__ void embed_backward(const int *__restrict__ tokens, const half2 *__restrict__ upstream, half2 *gradient,
                               int pairs)
{
    half2 *row = gradient + (size_t)tokens[blockIdx.x] * pairs;
    for (int d = threadIdx.x; d < pairs; d += blockDim.x)
        atomicAdd(row + d, upstream[(size_t)blockIdx.x * pairs + d]);
}
