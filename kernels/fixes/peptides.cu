constexpr int ACIDS = 20;

#ifdef IN_GLOBAL
__device__ int substitution[ACIDS * ACIDS];
#else
__constant__ int substitution[ACIDS * ACIDS];
#endif

__global__ void best_segment(const unsigned char *__restrict__ first,
                             const unsigned char *__restrict__ second, int *__restrict__ scores, int pairs,
                             int length)
{
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= pairs)
        return;
    int running = 0, best = 0;
    for (int k = 0; k < length; k++) {
        const size_t at = (size_t)k * pairs + p;
        running = max(0, running + substitution[first[at] * ACIDS + second[at]]);
        best = max(best, running);
    }
    scores[p] = best;
}
