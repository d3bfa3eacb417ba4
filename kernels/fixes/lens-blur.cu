constexpr int RADIUS = 8, SPAN = 2 * RADIUS + 1, WIDE = 32, TALL = 16;

__constant__ float spread[SPAN * SPAN];

__device__ float pixel(const float *__restrict__ image, int x, int y, int width, int height)
{
    return image[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
}

__global__ void lens_blur(const float *__restrict__ sharp, float *__restrict__ soft, int width, int height)
{
    const int x = blockIdx.x * WIDE + threadIdx.x, y = blockIdx.y * TALL + threadIdx.y;
    float sum = 0;
    for (int j = 0; j < SPAN; j++)
        for (int i = 0; i < SPAN; i++)
            sum += spread[j * SPAN + i] * pixel(sharp, x + i - RADIUS, y + j - RADIUS, width, height);
    soft[y * width + x] = sum;
}

__global__ void lens_blur_tiled(const float *__restrict__ sharp, float *__restrict__ soft, int width, int height)
{
    __shared__ float patch[TALL + 2 * RADIUS][WIDE + 2 * RADIUS];
    const int left = blockIdx.x * WIDE, top = blockIdx.y * TALL;
    for (int j = threadIdx.y; j < TALL + 2 * RADIUS; j += TALL)
        for (int i = threadIdx.x; i < WIDE + 2 * RADIUS; i += WIDE)
            patch[j][i] = pixel(sharp, left + i - RADIUS, top + j - RADIUS, width, height);
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < SPAN; j++)
        for (int i = 0; i < SPAN; i++)
            sum += spread[j * SPAN + i] * patch[threadIdx.y + j][threadIdx.x + i];
    soft[(top + threadIdx.y) * width + left + threadIdx.x] = sum;
}
