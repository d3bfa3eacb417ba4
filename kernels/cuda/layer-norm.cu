__device__ __forceinline__ float all_sum(float v)
{
#pragma unroll
    for (int mask = 16; mask > 0; mask >>= 1)
        v += __shfl_xor_sync(0xffffffff, v, mask);
    return v;
}

__global__ void layer_norm(const float *__restrict__ in, const float *__restrict__ gamma,
                           const float *__restrict__ beta, float *__restrict__ out, int rows, int width)
{
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    const float *x = in + (size_t)row * width;

    float sum = 0;
    for (int i = threadIdx.x; i < width; i += 32)
        sum += x[i];
    const float mean = all_sum(sum) / width;
    float squares = 0;
    for (int i = threadIdx.x; i < width; i += 32)
        squares += (x[i] - mean) * (x[i] - mean);
    const float scale = rsqrtf(all_sum(squares) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += 32)
        __stcs(out + (size_t)row * width + i, (x[i] - mean) * scale * gamma[i] + beta[i]);
}
