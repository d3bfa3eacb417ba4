constexpr int CHANNELS = 256, SPECTRA = 16;

// A block integrates 16 spectra of one baseline, with a thread to a channel.
__global__ void correlate(const float2 *__restrict__ voltages, const int2 *__restrict__ antennas,
                          float2 *__restrict__ visibilities, int samples)
{
#ifdef BAND
    const int id = blockIdx.y * gridDim.x + blockIdx.x;
    const int start = id / (BAND * gridDim.y) * BAND, within = id % (BAND * gridDim.y);
    const int width = min(BAND, (int)gridDim.x - start);
    const int period = start + within % width, baseline = within / width;
#else
    const int period = blockIdx.x, baseline = blockIdx.y;
#endif
    const int2 ends = antennas[baseline];
    const int first = period * SPECTRA * CHANNELS + threadIdx.x;
    const float2 *a = voltages + (size_t)ends.x * samples + first;
    const float2 *b = voltages + (size_t)ends.y * samples + first;
    float2 sum = {0, 0};
    for (int s = 0; s < SPECTRA; s++) {
        const float2 u = a[s * CHANNELS], v = b[s * CHANNELS];
        sum.x += u.x * v.x + u.y * v.y;
        sum.y += u.y * v.x - u.x * v.y;
    }
    visibilities[((size_t)baseline * gridDim.x + period) * CHANNELS + threadIdx.x] = sum;
}
