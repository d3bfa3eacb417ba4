__device__ uchar4 mix(uchar4 top, uchar4 under)
{
    const int a = top.w, rest = 255 - a;
    return make_uchar4((top.x * a + under.x * rest) / 255, (top.y * a + under.y * rest) / 255,
                       (top.z * a + under.z * rest) / 255, 255);
}

__global__ void blend(const uchar4 *overlay, const uchar4 *photo, uchar4 *result, int width, int height)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < height && col < width)
        result[row * width + col] = mix(overlay[row * width + col], photo[row * width + col]);
}

__global__ void blend_along_rows(const uchar4 *overlay, const uchar4 *photo, uchar4 *result, int width, int height)
{
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < height && col < width)
        result[row * width + col] = mix(overlay[row * width + col], photo[row * width + col]);
}
