// LANES threads share a row, and each has BATCH of its entries in flight at a time.
__global__ void spmv(const int *__restrict__ starts, const int *__restrict__ columns, const float *__restrict__ values,
                     const float *__restrict__ x, float *__restrict__ y)
{
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    const int end = starts[row + 1];
    float sum = 0;
#pragma unroll 1
    for (int first = starts[row] + lane; first < end; first += LANES * BATCH) {
        int column[BATCH];
        float value[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; k++) {
            const int at = first + k * LANES;
            column[k] = at < end ? columns[at] : row;
            value[k] = at < end ? values[at] : 0;
        }
#pragma unroll
        for (int k = 0; k < BATCH; k++)
            sum += value[k] * x[column[k]];
    }
    for (int offset = LANES / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset, LANES);
    if (lane == 0)
        y[row] = sum;
}
