#include <cuda_fp16.h>

__device__ __forceinline__ float gelu(float x)
{
    return 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

__global__ void bias_gelu(const half2 *__restrict__ in, const half2 *__restrict__ bias, half2 *__restrict__ out,
                          int pairs, int row_pairs)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs) {
        const float2 v = __half22float2(__hadd2(in[i], bias[i % row_pairs]));
        out[i] = __floats2half2_rn(gelu(v.x), gelu(v.y));
    }
}
