#include <cuda_fp16.h>

__global__ void gemv_int4(const uint4 *__restrict__ weights, const half *__restrict__ scales,
                          const half *__restrict__ x, half *__restrict__ y, int columns)
{
    const size_t row = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int chunk = threadIdx.x; chunk < columns / 32; chunk += 32) {
        const uint4 packed = weights[row * (columns / 32) + chunk];
        const unsigned words[4] = {packed.x, packed.y, packed.z, packed.w};
        float part = 0;
#pragma unroll
        for (int w = 0; w < 4; w++) {
            const float4 raw = reinterpret_cast<const float4 *>(x)[chunk * 4 + w];
            const half *inputs = reinterpret_cast<const half *>(&raw);
#pragma unroll
            for (int k = 0; k < 8; k++)
                part += ((int)(words[w] >> 4 * k & 15) - 8) * __half2float(inputs[k]);
        }
        sum += part * __half2float(scales[row * (columns / 128) + chunk / 4]);
    }
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x == 0)
        y[row] = __float2half(sum);
}
