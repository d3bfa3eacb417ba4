__global__ void runoff(const float *RESTRICT rain, const float *RESTRICT evaporation,
                       const float *RESTRICT capacity, const float *RESTRICT drainage, float *RESTRICT flow,
                       int catchments, int days)
{
    const int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c >= catchments)
        return;
    float soil = 0;
    for (int day = 0; day < days; day++) {
        const size_t at = (size_t)day * catchments + c;
        soil = fmaxf(soil + rain[at] - evaporation[at], 0);
        const float excess = fmaxf(soil - capacity[c], 0);
        const float released = excess + drainage[c] * (soil - excess);
        soil -= released;
        flow[at] = released;
    }
}
