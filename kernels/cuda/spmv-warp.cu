template <int LANES>
__global__ void spmv(int rows, const int *starts, const int *columns, const float *values, const float *x, float *y)
{
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    float sum = 0;
    if (row < rows)
        for (int k = starts[row] + lane; k < starts[row + 1]; k += LANES)
            sum += values[k] * __ldg(&x[columns[k]]);
    for (int offset = LANES / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset, LANES);
    if (lane == 0 && row < rows)
        y[row] = sum;
}

template __global__ void spmv<8>(int, const int *, const int *, const float *, const float *, float *);
