#include <cuda_fp16.h>

constexpr int WIDTH = 128, PAGE = 16;

__global__ void scores(const half *__restrict__ queries, const half *__restrict__ keys,
                       const int *__restrict__ page_table, float *__restrict__ out, int length, float scale)
{
    const int head = blockIdx.x, heads = gridDim.x, sequence = blockIdx.y, part = threadIdx.x % 8;
    const int *pages = page_table + sequence * (length / PAGE);
    const uint4 *query = reinterpret_cast<const uint4 *>(queries + (sequence * heads + head) * WIDTH);
    const uint4 q[2] = {query[part], query[part + 8]};

    for (int token = threadIdx.x / 8; token < length; token += blockDim.x / 8) {
        const size_t slot = ((size_t)pages[token / PAGE] * heads + head) * PAGE + token % PAGE;
        const uint4 *key = reinterpret_cast<const uint4 *>(keys + slot * WIDTH);
        const uint4 k[2] = {key[part], key[part + 8]};
        half2 products = __float2half2_rn(0);
#pragma unroll
        for (int i = 0; i < 8; i++)
            products =
                __hfma2(reinterpret_cast<const half2 *>(q)[i], reinterpret_cast<const half2 *>(k)[i], products);
        float dot = __low2float(products) + __high2float(products);
        for (int mask = 4; mask > 0; mask >>= 1)
            dot += __shfl_xor_sync(0xffffffff, dot, mask);
        if (part == 0)
            out[(size_t)(sequence * heads + head) * length + token] = dot * scale;
    }
}
