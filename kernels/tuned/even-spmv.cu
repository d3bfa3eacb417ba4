__global__ void multiply(const int *__restrict__ starts, const int *__restrict__ columns,
                         const double *__restrict__ entries, const double *__restrict__ x, double *__restrict__ y)
{
    const int row = blockIdx.x * blockDim.y + threadIdx.y, end = starts[row + 1];
    double sum = 0;
#pragma unroll 4
    for (int k = starts[row] + threadIdx.x; k < end; k += 32)
        sum += entries[k] * x[columns[k]];
    for (int reach = 16; reach > 0; reach /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, reach);
    if (threadIdx.x == 0)
        y[row] = sum;
}
