__device__ float warp_sum(float value)
{
    for (int reach = 16; reach > 0; reach /= 2)
        value += __shfl_xor_sync(0xffffffff, value, reach);
    return value;
}

__global__ void __launch_bounds__(512, 4) sum_squares(const float4 *__restrict__ data, float *total, int quads)
{
    __shared__ float warps[16];
    float sum = 0;
#pragma unroll 4
    for (int q = blockIdx.x * 512 + threadIdx.x; q < quads; q += gridDim.x * 512) {
        const float4 v = data[q];
        sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < 16 ? warps[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            atomicAdd(total, sum);
    }
}
