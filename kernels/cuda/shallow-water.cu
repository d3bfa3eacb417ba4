#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call) \
    do { \
        const cudaError_t status = (call); \
        if (status != cudaSuccess) { \
            std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)); \
            std::exit(1); \
        } \
    } while (0)

namespace water {

struct Cell {
    float h, hu, hv;
};

__host__ __device__ inline Cell flux(const Cell &c, float nx, float ny)
{
    const float speed = (c.hu * nx + c.hv * ny) / c.h, pressure = 0.5f * 9.81f * c.h * c.h;
    return {c.h * speed, c.hu * speed + pressure * nx, c.hv * speed + pressure * ny};
}

__global__ void fill(Cell *cells, int n)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        cells[y * n + x] = {x < n / 2 ? 2.0f : 1.0f, 0, 0};
}

__global__ void step(const Cell *now, Cell *next, int n, float ratio)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    const Cell w = now[y * n + (x + n - 1) % n], e = now[y * n + (x + 1) % n];
    const Cell s = now[(y + n - 1) % n * n + x], t = now[(y + 1) % n * n + x];
    const Cell fw = flux(w, 1, 0), fe = flux(e, 1, 0), fs = flux(s, 0, 1), ft = flux(t, 0, 1);
    next[y * n + x] = {0.25f * (w.h + e.h + s.h + t.h) - ratio * (fe.h - fw.h + ft.h - fs.h),
                       0.25f * (w.hu + e.hu + s.hu + t.hu) - ratio * (fe.hu - fw.hu + ft.hu - fs.hu),
                       0.25f * (w.hv + e.hv + s.hv + t.hv) - ratio * (fe.hv - fw.hv + ft.hv - fs.hv)};
}

} // namespace water

int main()
{
    const int n = 2000;
    std::vector<water::Cell> cells(n * n);
    const size_t bytes = cells.size() * sizeof(water::Cell);
    water::Cell *now, *next;
    CHECK(cudaMalloc(&now, bytes));
    CHECK(cudaMalloc(&next, bytes));

    const dim3 block(32, 8), grid((n + 31) / 32, (n + 7) / 8);
    water::fill<<<grid, block>>>(now, n);
    for (int k = 0; k < 100; k++) {
        water::step<<<grid, block>>>(now, next, n, 0.02f);
        std::swap(now, next);
    }
    CHECK(cudaMemcpy(cells.data(), now, bytes, cudaMemcpyDeviceToHost));

    double volume = 0;
    for (const water::Cell &cell : cells)
        volume += cell.h;
    std::printf("mean depth %.6f\n", volume / cells.size());
    CHECK(cudaFree(now));
    CHECK(cudaFree(next));
}
