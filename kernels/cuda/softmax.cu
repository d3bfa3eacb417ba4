#include <cuda_fp16.h>

struct Running {
    float top, sum;
};

__device__ Running merge(Running a, Running b)
{
    const float top = fmaxf(a.top, b.top);
    return {top, a.sum * __expf(a.top - top) + b.sum * __expf(b.top - top)};
}

__global__ void softmax(const half *in, half *out, int width)
{
    __shared__ Running partial[32];
    in += (size_t)blockIdx.x * width;
    out += (size_t)blockIdx.x * width;

    Running r = {-65504.0f, 0};
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        r = merge(r, {__half2float(in[i]), 1});
    for (int mask = 16; mask > 0; mask >>= 1)
        r = merge(r, {__shfl_xor_sync(0xffffffff, r.top, mask), __shfl_xor_sync(0xffffffff, r.sum, mask)});
    if (threadIdx.x % 32 == 0)
        partial[threadIdx.x / 32] = r;
    __syncthreads();
    r = partial[0];
    for (int warp = 1; warp < blockDim.x / 32; warp++)
        r = merge(r, partial[warp]);

    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[i] = __float2half(__fdividef(__expf(__half2float(in[i]) - r.top), r.sum));
}
