#include <cfloat>
#include <cub/block/block_reduce.cuh>

struct Best {
    float value;
    int index;
};

struct Better {
    __device__ Best operator()(const Best &a, const Best &b) const
    {
        return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
    }
};

__global__ void argmax(const float *logits, int *tokens, int vocabulary)
{
    using Reduce = cub::BlockReduce<Best, 512>;
    __shared__ Reduce::TempStorage room;
    const float *row = logits + (size_t)blockIdx.x * vocabulary;

    Best best = {-FLT_MAX, 0};
    for (int i = threadIdx.x; i < vocabulary; i += blockDim.x)
        best = Better()(best, {row[i], i});
    best = Reduce(room).Reduce(best, Better());
    if (threadIdx.x == 0)
        tokens[blockIdx.x] = best.index;
}
