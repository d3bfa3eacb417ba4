// As `empty` in calibration/streams.cl.
__global__ void empty(unsigned *out, unsigned never)
{
    if (never == 0)
        *out = threadIdx.x;
}
