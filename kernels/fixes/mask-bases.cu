__device__ unsigned char mask(unsigned char base, unsigned char quality, int least)
{
    return quality < least ? 'N' : base;
}

__global__ void mask_one(const unsigned char *__restrict__ bases, const unsigned char *__restrict__ qualities,
                         unsigned char *__restrict__ masked, int count, int least)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        masked[i] = mask(bases[i], qualities[i], least);
}

__global__ void mask_four(const uchar4 *__restrict__ bases, const uchar4 *__restrict__ qualities,
                          uchar4 *__restrict__ masked, int count, int least)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        const uchar4 b = bases[i], q = qualities[i];
        masked[i] = make_uchar4(mask(b.x, q.x, least), mask(b.y, q.y, least), mask(b.z, q.z, least),
                                mask(b.w, q.w, least));
    }
}
