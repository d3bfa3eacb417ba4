// A gather through an index buffer, weighted by a __constant__ table.
//   nvcc -O3 -lineinfo -arch=sm_90 lookup.cu -o lookup && memwall capture -o lookup-cases -- ./lookup
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int classes = 16;
__constant__ float weights[classes];

__global__ void lookup(float *out, const float *table, const int *index, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = weights[blockIdx.x % classes] * table[index[i]];
}

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        std::exit(EXIT_FAILURE);
    }
}

template <typename T> static T *on_device(const std::vector<T> &values)
{
    T *copy;
    check(cudaMalloc(&copy, values.size() * sizeof(T)));
    check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

int main()
{
    constexpr int n = 1 << 24, block = 256, row = 8;
    std::vector<int> scattered(n);
    for (unsigned i = 0; i < n; i++) // whole rows, in a scrambled order
        scattered[i] = (i / row * 2654435761u) % (n / row) * row + i % row;
    const std::vector<float> halves(classes, 0.5f);
    check(cudaMemcpyToSymbol(weights, halves.data(), sizeof weights));
    const int *index = on_device(scattered);
    const float *table = on_device(std::vector<float>(n, 3.0f));
    float *out = on_device(std::vector<float>(n));

    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    constexpr int repeats = 4;
    lookup<<<n / block, block>>>(out, table, index, n);
    check(cudaEventRecord(start));
    for (int k = 0; k < repeats; k++)
        lookup<<<n / block, block>>>(out, table, index, n);
    check(cudaEventRecord(end));

    float first, milliseconds;
    check(cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost));
    check(cudaEventElapsedTime(&milliseconds, start, end));
    std::printf("out[0] = %g, %.1f us a launch\n", first, 1e3 * milliseconds / repeats);
}
