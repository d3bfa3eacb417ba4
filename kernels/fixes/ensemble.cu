__global__ void combine(const float *forecasts, const float *skill, float *mean, int cells, int members)
{
    const int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= cells)
        return;
    mean[cell] = 0;
    for (int m = 0; m < members; m++)
        mean[cell] += skill[m] * forecasts[(size_t)m * cells + cell];
}

__global__ void combine_restricted(const float *__restrict__ forecasts, const float *__restrict__ skill,
                                   float *__restrict__ mean, int cells, int members)
{
    const int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= cells)
        return;
    mean[cell] = 0;
    for (int m = 0; m < members; m++)
        mean[cell] += skill[m] * forecasts[(size_t)m * cells + cell];
}
