__constant__ float filter[81];

__global__ void convolve(const float *__restrict__ image, float *__restrict__ out, int width, int height, int radius)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            const int u = min(max(x + dx, 0), width - 1), v = min(max(y + dy, 0), height - 1);
            sum += filter[(dy + radius) * (2 * radius + 1) + dx + radius] * image[v * width + u];
        }
    out[y * width + x] = sum;
}
