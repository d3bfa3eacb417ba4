#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

constexpr int THREADS = 128, ITEMS = 8;

__global__ void scan_tiles(const int *in, int *out, int *totals)
{
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Scan = cub::BlockScan<int, THREADS>;
    using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
        Store::TempStorage store;
    } room;

    const size_t first = (size_t)blockIdx.x * THREADS * ITEMS;
    int items[ITEMS], total;
    Load(room.load).Load(in + first, items);
    __syncthreads();
    Scan(room.scan).ExclusiveSum(items, items, total);
    __syncthreads();
    Store(room.store).Store(out + first, items);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}
