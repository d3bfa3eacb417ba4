__device__ signed char fuse(int prior, int evidence)
{
    return max(-100, min(100, prior + evidence));
}

__global__ void fuse_scan(const signed char *__restrict__ prior, const signed char *__restrict__ scan,
                          signed char *__restrict__ posterior, int cells)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < cells; i += gridDim.x * blockDim.x)
        posterior[i] = fuse(prior[i], scan[i]);
}

__global__ void fuse_scan_by_four(const char4 *__restrict__ prior, const char4 *__restrict__ scan,
                                  char4 *__restrict__ posterior, int cells)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < cells / 4; i += gridDim.x * blockDim.x) {
        const char4 p = prior[i], s = scan[i];
        posterior[i] = make_char4(fuse(p.x, s.x), fuse(p.y, s.y), fuse(p.z, s.z), fuse(p.w, s.w));
    }
}
