#include <cuda_bf16.h>

__global__ void rope(__nv_bfloat16 *q, const long long *__restrict__ positions, const float *__restrict__ cos_sin,
                     int heads, int width)
{
    const int half = width / 2;
    const float *angles = cos_sin + positions[blockIdx.x] * width;
    for (int i = threadIdx.x; i < heads * half; i += blockDim.x) {
        __nv_bfloat16 *head = q + ((size_t)blockIdx.x * heads + i / half) * width;
        const int d = i % half;
        const float c = __ldg(angles + d), s = __ldg(angles + half + d);
        const float x = head[d], y = head[half + d];
        head[d] = x * c - y * s;
        head[half + d] = y * c + x * s;
    }
}
