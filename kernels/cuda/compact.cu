__global__ void compact(const int *__restrict__ in, int *__restrict__ kept, int *__restrict__ counts, int limit)
{
    __shared__ int warp_counts[32];
    const int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
    const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    const bool keep = value < limit;
    const unsigned votes = __ballot_sync(0xffffffff, keep);
    if (lane == 0)
        warp_counts[warp] = __popc(votes);
    const int total = __syncthreads_count(keep);

    const int before = __reduce_add_sync(0xffffffff, lane < warp ? warp_counts[lane] : 0);
    if (keep)
        kept[blockIdx.x * blockDim.x + before + __popc(votes & ((1u << lane) - 1))] = value;
    if (threadIdx.x == 0)
        counts[blockIdx.x] = total;
}
