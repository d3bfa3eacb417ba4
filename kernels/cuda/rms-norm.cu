#include <cuda_bf16.h>

struct alignas(16) Pack {
    __nv_bfloat162 pair[4];
};

__global__ void rms_norm(const Pack *__restrict__ in, const Pack *__restrict__ weight, Pack *__restrict__ out,
                         int packs, float epsilon)
{
    __shared__ float partial[32];
    const size_t first = (size_t)blockIdx.x * packs;

    float squares = 0;
    for (int i = threadIdx.x; i < packs; i += blockDim.x) {
        const Pack p = in[first + i];
        for (const __nv_bfloat162 &pair : p.pair) {
            const float2 v = __bfloat1622float2(pair);
            squares += v.x * v.x + v.y * v.y;
        }
    }
    for (int mask = 16; mask > 0; mask >>= 1)
        squares += __shfl_xor_sync(0xffffffff, squares, mask);
    if (threadIdx.x % 32 == 0)
        partial[threadIdx.x / 32] = squares;
    __syncthreads();
    squares = 0;
    for (int warp = 0; warp < blockDim.x / 32; warp++)
        squares += partial[warp];
    const float scale = rsqrtf(squares / (8 * packs) + epsilon);

    for (int i = threadIdx.x; i < packs; i += blockDim.x) {
        Pack p = in[first + i];
        const Pack w = weight[i];
        for (int k = 0; k < 4; k++) {
            const float2 v = __bfloat1622float2(p.pair[k]);
            p.pair[k] = __hmul2(__floats2bfloat162_rn(v.x * scale, v.y * scale), w.pair[k]);
        }
        out[first + i] = p;
    }
}
