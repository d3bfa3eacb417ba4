template <bool BY_DAY>
__global__ void drawdown(const float *__restrict__ prices, float *__restrict__ worst, int series, int days)
{
    const int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= series)
        return;
    float peak = 0, fall = 0;
    for (int day = 0; day < days; day++) {
        const float price = BY_DAY ? prices[(size_t)day * series + s] : prices[(size_t)s * days + day];
        peak = fmaxf(peak, price);
        fall = fmaxf(fall, peak - price);
    }
    worst[s] = fall;
}
