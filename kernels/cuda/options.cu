__device__ __noinline__ double normal_cdf(double x)
{
    return 0.5 * erfc(-x * 0.7071067811865476);
}

__global__ void price(const double *spot, const double *strike, const double *years, double *call, double *put,
                      double rate, double volatility, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    const double s = spot[i], k = strike[i], t = years[i], spread = volatility * sqrt(t);
    const double d1 = (log(s / k) + (rate + 0.5 * volatility * volatility) * t) / spread;
    const double discounted = k * exp(-rate * t);
    const double value = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    call[i] = value;
    put[i] = value - s + discounted;
}
