__global__ void least_label(const unsigned *__restrict__ offsets, const unsigned *__restrict__ adjacent,
                            const unsigned *__restrict__ label, unsigned *__restrict__ next, unsigned vertices)
{
    const unsigned v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= vertices)
        return;
    unsigned least = label[v];
    for (unsigned e = offsets[v]; e < offsets[v + 1]; e++)
        least = min(least, label[adjacent[e]]);
    next[v] = least;
}

__global__ void least_label_by_warp(const unsigned *__restrict__ offsets, const unsigned *__restrict__ adjacent,
                                    const unsigned *__restrict__ label, unsigned *__restrict__ next,
                                    unsigned vertices)
{
    const unsigned v = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (v >= vertices)
        return;
    unsigned least = label[v];
    for (unsigned e = offsets[v] + lane; e < offsets[v + 1]; e += 32)
        least = min(least, label[adjacent[e]]);
    for (int reach = 16; reach > 0; reach /= 2)
        least = min(least, __shfl_down_sync(0xffffffff, least, reach));
    if (lane == 0)
        next[v] = least;
}
