#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void normalize(const float *__restrict__ in, float *__restrict__ out, int rows, int width)
{
    const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    const size_t row = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
    if (row >= rows)
        return;

    float squares = 0;
    for (int i = tile.thread_rank(); i < width; i += tile.size())
        squares += in[row * width + i] * in[row * width + i];
    const float scale = 1.0f / sqrtf(cg::reduce(tile, squares, cg::plus<float>()));
    for (int i = tile.thread_rank(); i < width; i += tile.size())
        out[row * width + i] = in[row * width + i] * scale;
}
