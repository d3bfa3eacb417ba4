__global__ void spmv_sliced(int rows, const int *slice_starts, const int *columns, const double *values,
                            const double *x, double *y)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    const int end = slice_starts[row / 32 + 1];
    double sum = 0;
    for (int k = slice_starts[row / 32] + row % 32; k < end; k += 32)
        sum = fma(__ldcg(values + k), __ldg(x + __ldcg(columns + k)), sum);
    y[row] = sum;
}
