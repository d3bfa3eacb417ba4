__global__ void histogram(const uchar4 *pixels, unsigned *bins, int quads)
{
    __shared__ unsigned counts[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        counts[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += gridDim.x * blockDim.x) {
        const uchar4 p = pixels[i];
        atomicAdd(&counts[p.x], 1);
        atomicAdd(&counts[p.y], 1);
        atomicAdd(&counts[p.z], 1);
        atomicAdd(&counts[p.w], 1);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        atomicAdd(&bins[b], counts[b]);
}
