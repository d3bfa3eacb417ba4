__global__ void hillshade(const float *__restrict__ elevation, float *__restrict__ shade, int width, int height,
                          float cell)
{
#ifdef X_IS_COLUMN
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
#else
    const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
#endif
    if (row < 1 || column < 1 || row >= height - 1 || column >= width - 1)
        return;
    const float *here = elevation + row * width + column, *north = here - width, *south = here + width;
    const float scale = 1 / (8 * cell);
    const float dx = (north[1] + 2 * here[1] + south[1] - north[-1] - 2 * here[-1] - south[-1]) * scale;
    const float dy = (south[-1] + 2 * south[0] + south[1] - north[-1] - 2 * north[0] - north[1]) * scale;
    shade[row * width + column] = fmaxf(0, (0.7071f + 0.5f * dx + 0.5f * dy) * rsqrtf(1 + dx * dx + dy * dy));
}
