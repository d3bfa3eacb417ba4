#include <cuda_bf16.h>

struct Settings {
    float rate, beta1, beta2, epsilon, decay;
    int step;
};

__global__ void adamw(float *master, __nv_bfloat16 *weights, const __nv_bfloat16 *gradients, float *m, float *v,
                      size_t n, Settings s)
{
    const float unbias1 = 1.0f - powf(s.beta1, s.step), unbias2 = 1.0f - powf(s.beta2, s.step);
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x) {
        const float g = __bfloat162float(gradients[i]);
        const float first = m[i] = s.beta1 * m[i] + (1.0f - s.beta1) * g;
        const float second = v[i] = s.beta2 * v[i] + (1.0f - s.beta2) * g * g;
        const float w = master[i];
        master[i] = w - s.rate * (first / unbias1 / (sqrtf(second / unbias2) + s.epsilon) + s.decay * w);
        weights[i] = __float2bfloat16(master[i]);
    }
}
