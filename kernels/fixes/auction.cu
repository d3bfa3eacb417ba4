__device__ void raise_to(unsigned long long *address, unsigned long long value)
{
#ifdef NATIVE
    atomicMax(address, value);
#else
    unsigned long long seen = *address, expected;
    do {
        expected = seen;
        seen = atomicCAS(address, expected, max(expected, value));
    } while (seen != expected);
#endif
}

__global__ void place_bids(const int *__restrict__ lot, const unsigned *__restrict__ cents, unsigned long long *best,
                           int bids)
{
    const int bidder = blockIdx.x * blockDim.x + threadIdx.x;
    if (bidder < bids)
        raise_to(&best[lot[bidder]], (unsigned long long)cents[bidder] << 32 | bidder);
}
