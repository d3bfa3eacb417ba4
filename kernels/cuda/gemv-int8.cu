#include <cstdint>
#include <cuda_fp16.h>

struct Block {
    half scale;
    int8_t weights[32];
};

/* A block is 34 bytes long, so its weights are aligned only to 2. */
__device__ __forceinline__ int four_weights(const Block &block, int quad)
{
    const uint16_t *pairs = reinterpret_cast<const uint16_t *>(block.weights);
    return pairs[2 * quad] | pairs[2 * quad + 1] << 16;
}

__global__ void gemv_int8(const Block *__restrict__ matrix, const int *__restrict__ x, float *__restrict__ y,
                          int blocks)
{
    const size_t row = blockIdx.x * blockDim.y + threadIdx.y;
    const int quad = threadIdx.x % 4 * 2;
    float sum = 0;
    for (int b = threadIdx.x / 4; b < blocks; b += 8) {
        const Block &block = matrix[row * blocks + b];
        int dot = __dp4a(four_weights(block, quad), x[b * 8 + quad], 0);
        dot = __dp4a(four_weights(block, quad + 1), x[b * 8 + quad + 1], dot);
        sum += __half2float(block.scale) * dot;
    }
    for (int mask = 16; mask > 0; mask >>= 1)
        sum += __shfl_xor_sync(0xffffffff, sum, mask);
    if (threadIdx.x == 0)
        y[row] = sum;
}
