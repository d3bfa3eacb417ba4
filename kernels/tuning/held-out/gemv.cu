struct alignas(4 * VECTOR) Pack {
    float value[VECTOR];
};

// LANES threads share ROWS rows, so that one load of x serves all of those rows.
__global__ void gemv(const Pack *__restrict__ a, const Pack *__restrict__ x, float *__restrict__ y, int width)
{
    const int top = (blockIdx.x * blockDim.x + threadIdx.x) / LANES * ROWS, lane = threadIdx.x % LANES;
    const int packs = width / VECTOR;
    constexpr int unrolled = UNROLL;
    float sum[ROWS] = {};
#pragma unroll unrolled
    for (int at = lane; at < packs; at += LANES) {
        const Pack factor = x[at];
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const Pack entry = a[(top + row) * packs + at];
            for (int k = 0; k < VECTOR; k++)
                sum[row] += entry.value[k] * factor.value[k];
        }
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        for (int offset = LANES / 2; offset > 0; offset /= 2)
            sum[row] += __shfl_down_sync(0xffffffff, sum[row], offset, LANES);
        if (lane == 0)
            y[top + row] = sum[row];
    }
}
