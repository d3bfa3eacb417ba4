__global__ void queue_live(const float *throughput, int *queue, int *queued, int rays, float cutoff)
{
    const int ray = blockIdx.x * blockDim.x + threadIdx.x;
    if (ray < rays && throughput[ray] > cutoff)
        queue[atomicAdd(queued, 1)] = ray;
}

__global__ void queue_live_by_block(const float *throughput, int *queue, int *queued, int rays, float cutoff)
{
    __shared__ int found, base;
    const int ray = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();
    const bool alive = ray < rays && throughput[ray] > cutoff;
    const int slot = alive ? atomicAdd(&found, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0)
        base = atomicAdd(queued, found);
    __syncthreads();
    if (alive)
        queue[base + slot] = ray;
}
