#include <cstdint>

__global__ void scatter_add(const float *messages, const int64_t *targets, float *nodes, int width, int64_t total)
{
    const int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < total)
        atomicAdd(nodes + targets[i / width] * width + i % width, messages[i]);
}
