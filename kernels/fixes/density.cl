#define POINTS 320
#define AT_ONCE (POINTS / PASSES)

/* Samples are in units of the points' spacing. Each work-item leaves its own sums, which are still to be added up. */
kernel void estimate_density(global const float *restrict samples, global float *restrict partial, int each,
                             float inverse_width)
{
    const int id = get_global_id(0), items = get_global_size(0);
#pragma unroll 1
    for (int first = 0; first < POINTS; first += AT_ONCE) {
        float weight[AT_ONCE];
#pragma unroll
        for (int p = 0; p < AT_ONCE; p++)
            weight[p] = 0;
#pragma unroll 1
        for (int s = 0; s < each; s++) {
            const float x = samples[s * items + id] - first;
#pragma unroll
            for (int p = 0; p < AT_ONCE; p++)
                weight[p] += fmax(0.0f, 1 - fabs(x - p) * inverse_width);
        }
#pragma unroll
        for (int p = 0; p < AT_ONCE; p++)
            partial[(first + p) * items + id] = weight[p];
    }
}
