struct Position {
    long long opened;
    double units, paid, fees;
    int owner, market;
    float quote, risk;
};

__global__ void profit(const Position *book, double *gain, int count)
{
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < count)
        gain[p] = book[p].units * book[p].quote - book[p].paid;
}

__global__ void profit_from_arrays(const double *units, const float *quote, const double *paid, double *gain,
                                   int count)
{
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < count)
        gain[p] = units[p] * quote[p] - paid[p];
}
