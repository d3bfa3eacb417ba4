constexpr int STAGES = 14;

#ifdef UNCAPPED
#define BOUNDS __launch_bounds__(256)
#else
#define BOUNDS __launch_bounds__(256, 4)
#endif

__global__ void BOUNDS equalise(const float *__restrict__ coefficients, const float *__restrict__ in,
                                float *__restrict__ out, int channels, int samples)
{
    const int channel = blockIdx.x * blockDim.x + threadIdx.x;
    float c[STAGES][5], z1[STAGES] = {}, z2[STAGES] = {};
#pragma unroll
    for (int s = 0; s < STAGES; s++)
#pragma unroll
        for (int k = 0; k < 5; k++)
            c[s][k] = coefficients[(s * 5 + k) * channels + channel];
    for (int t = 0; t < samples; t++) {
        float x = in[t * channels + channel];
#pragma unroll
        for (int s = 0; s < STAGES; s++) {
            const float y = c[s][0] * x + z1[s];
            z1[s] = c[s][1] * x - c[s][3] * y + z2[s];
            z2[s] = c[s][2] * x - c[s][4] * y;
            x = y;
        }
        out[t * channels + channel] = x;
    }
}
