constexpr int STATES = 64;

// The two bits that the encoder sends when its shift register holds `bits`.
__device__ constexpr int sent(int bits)
{
    const int first = (bits ^ bits >> 3 ^ bits >> 4 ^ bits >> 5 ^ bits >> 6) & 1;
    const int second = (bits ^ bits >> 1 ^ bits >> 3 ^ bits >> 4 ^ bits >> 6) & 1;
    return 2 * first + second;
}

__global__ void add_compare_select(const float2 *__restrict__ symbols, uint2 *__restrict__ decisions,
                                   int frames, int steps)
{
    const int frame = blockIdx.x * blockDim.x + threadIdx.x;
    if (frame >= frames)
        return;
    float metric[STATES];
#pragma unroll
    for (int s = 0; s < STATES; s++)
        metric[s] = s == 0 ? 0 : -1e6f;
    for (int t = 0; t < steps; t++) {
        const float2 y = symbols[(size_t)t * frames + frame];
        const float branch[4] = {y.x + y.y, y.x - y.y, y.y - y.x, -y.x - y.y};
        float next[STATES];
        unsigned chosen[2] = {0, 0};
#pragma unroll
        for (int s = 0; s < STATES; s++) {
            const float low = metric[s / 2] + branch[sent(s)];
            const float high = metric[(s + STATES) / 2] + branch[sent(s + STATES)];
            next[s] = fmaxf(low, high);
            chosen[s / 32] |= (unsigned)(high > low) << s % 32;
        }
#pragma unroll
        for (int s = 0; s < STATES; s++)
            metric[s] = next[s];
        decisions[(size_t)t * frames + frame] = make_uint2(chosen[0], chosen[1]);
    }
}
