#include <cuda_pipeline.h>

constexpr int THREADS = 256, TILE = 4 * THREADS, TAPS = 4;

template <int STAGES> __global__ void smooth(const float *__restrict__ in, float *__restrict__ out, int tiles)
{
    __shared__ __align__(16) float ring[STAGES][TILE];
    const auto fetch = [&](int step) {
        const size_t tile = blockIdx.x + (size_t)step * gridDim.x;
        if (tile < tiles)
            __pipeline_memcpy_async(&ring[step % STAGES][4 * threadIdx.x], &in[tile * TILE + 4 * threadIdx.x], 16);
        __pipeline_commit();
    };

    for (int step = 0; step < STAGES - 1; step++)
        fetch(step);
    for (int step = 0, tile = blockIdx.x; tile < tiles; step++, tile += gridDim.x) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        fetch(step + STAGES - 1);
        for (int i = threadIdx.x; i < TILE; i += THREADS) {
            float sum = 0;
            for (int tap = 0; tap < TAPS; tap++)
                sum += ring[step % STAGES][(i + tap) % TILE];
            out[(size_t)tile * TILE + i] = sum / TAPS;
        }
    }
}

template __global__ void smooth<2>(const float *, float *, int);
template __global__ void smooth<6>(const float *, float *, int);
