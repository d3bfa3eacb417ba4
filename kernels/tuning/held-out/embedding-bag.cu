#define PACKS (WIDTH / VECTOR)

struct alignas(4 * VECTOR) Pack {
    float value[VECTOR];
};

// LANES threads sum the rows of one bag, a strip of columns at a time, with UNROLL rows in flight.
__global__ void embedding_bag(const Pack *__restrict__ table, const int *__restrict__ indices, Pack *__restrict__ out,
                              int length)
{
    const int bag = (blockIdx.x * blockDim.x + threadIdx.x) / LANES;
    constexpr int unrolled = UNROLL;
#pragma unroll 1
    for (int column = threadIdx.x % LANES; column < PACKS; column += LANES) {
        Pack sum = {};
#pragma unroll unrolled
        for (int item = 0; item < length; item++) {
            const Pack part = table[indices[bag * length + item] * PACKS + column];
            for (int k = 0; k < VECTOR; k++)
                sum.value[k] += part.value[k];
        }
        out[bag * PACKS + column] = sum;
    }
}
