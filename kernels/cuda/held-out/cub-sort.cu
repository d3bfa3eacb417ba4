#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

constexpr int THREADS = 128, ITEMS = 8;

__global__ void sort_tiles(const unsigned *in, unsigned *out, int bits)
{
    using Sort = cub::BlockRadixSort<unsigned, THREADS, ITEMS>;
    __shared__ Sort::TempStorage room;
    const size_t first = (size_t)blockIdx.x * THREADS * ITEMS;

    unsigned keys[ITEMS];
    cub::LoadDirectStriped<THREADS>(threadIdx.x, in + first, keys);
    Sort(room).SortBlockedToStriped(keys, 0, bits);
    cub::StoreDirectStriped<THREADS>(threadIdx.x, out + first, keys);
}
