// Slow kernels, and then faulty ones. flawed.ptx is from `nvcc -ptx -lineinfo -arch=sm_90`, less its folders.
#include "helpers.cuh"

#define ID (blockIdx.x * blockDim.x + threadIdx.x)

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

extern "C" {
__constant__ float weights[64];

__global__ void drift(const int *, Particle *data)
{
    data[ID].x += data[ID].vx;
}

__global__ void row_sums(const float *keys, float *data)
{
    float sum = 0;
#pragma unroll 2
    for (int k = 0; k < 32; k++)
        sum += fetch(keys, ID * 32 + k);
    data[ID] = sum;
}

__global__ void votes(const int *keys, int *data)
{
    int counts[16] = {0};
#pragma unroll 2
    for (int k = 0; k < 32; k++)
        counts[keys[k * gridDim.x * blockDim.x + ID] & 15]++;
    data[ID] = counts[threadIdx.x & 15];
}

__global__ void lookup(const int *keys, float *data)
{
    const int key = keys[ID];
    data[ID] = weights[key & 63] * weights[key >> 6 & 63];
}

__global__ void past_buffer(const int *keys, float *data)
{
    data[ID] = keys[ID * 32 + 32];
}

__global__ void past_tile(const int *keys, float *data)
{
    __shared__ float tile[64];
    tile[threadIdx.x] = keys[ID];
    __syncthreads();
    data[ID] = tile[0];
}

__global__ void past_dynamic(const int *keys, float *data)
{
    extern __shared__ float room[];
    room[threadIdx.x] = keys[ID];
    __syncthreads();
    data[ID] = room[0];
}
}
