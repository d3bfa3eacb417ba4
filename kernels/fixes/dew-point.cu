__global__ void dew_point(const float *__restrict__ celsius, const float *__restrict__ humidity,
                          float *__restrict__ dew, int count)
{
    const float b = 17.62f, c = 243.12f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        const float t = celsius[i];
        const float gamma = __logf(humidity[i]) + __fdividef(b * t, c + t);
        dew[i] = __fdividef(c * gamma, b - gamma);
    }
}
