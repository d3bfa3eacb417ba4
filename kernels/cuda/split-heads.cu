#include <cuda_bf16.h>

__global__ void split_heads(const __nv_bfloat16 *packed, __nv_bfloat16 *q, __nv_bfloat16 *k, __nv_bfloat16 *v,
                            int batch, int tokens, int heads, int width)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= batch * heads * tokens * width)
        return;
    const int d = i % width, t = i / width % tokens, h = i / (width * tokens) % heads;
    const int b = i / (width * tokens * heads);
    const __nv_bfloat16 *from = packed + ((size_t)(b * tokens + t) * 3 * heads + h) * width + d;
    q[i] = __ldcs(from);
    k[i] = __ldcs(from + heads * width);
    v[i] = __ldcs(from + 2 * heads * width);
}
