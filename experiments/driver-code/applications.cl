/* Kernels as applications write them, which were at hand while the route was built. They are never run. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void black_scholes(global const float *spot, global const float *strike, global const float *years,
                          global float *call, global float *put, float rate, float volatility, int count)
{
    for (int k = get_global_id(0); k < count; k += get_global_size(0)) {
        const float s = spot[k], x = strike[k], t = years[k], spread = volatility * sqrt(t);
        const float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        const float n1 = 0.5f * erfc(-d1 * M_SQRT1_2_F), n2 = 0.5f * erfc((spread - d1) * M_SQRT1_2_F);
        const float discounted = x * exp(-rate * t);
        call[k] = s * n1 - discounted * n2;
        put[k] = discounted * (1 - n2) - s * (1 - n1);
    }
}

kernel void lennard_jones(global const double4 *restrict position, global const int *restrict neighbours,
                          global double4 *restrict force, int count, int each, double cutoff)
{
    const int id = get_global_id(0);
    const double4 own = position[id];
    double4 sum = 0;
    for (int k = 0; k < each; k++) {
        const double4 d = own - position[neighbours[k * count + id]];
        const double r2 = d.x * d.x + d.y * d.y + d.z * d.z;
        if (r2 < cutoff) {
            const double inverse = 1 / r2, sixth = inverse * inverse * inverse;
            sum += d * (inverse * sixth * (48 * sixth - 24));
        }
    }
    force[id] = sum;
}

kernel void sobel(global const uchar4 *in, global uchar4 *out, int width, int height)
{
    const int x = get_global_id(0), y = get_global_id(1);
    float4 across = 0, down = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            const float4 p = convert_float4(in[clamp(y + j, 0, height - 1) * width + clamp(x + i, 0, width - 1)]);
            across += p * (float)(i * (2 - abs(j)));
            down += p * (float)(j * (2 - abs(i)));
        }
    out[y * width + x] = convert_uchar4_sat(hypot(across, down));
}

kernel void floyd(global uint *distance, global uint *via, uint nodes, uint pass)
{
    const uint x = get_global_id(0), y = get_global_id(1);
    const uint through = distance[y * nodes + pass] + distance[pass * nodes + x];
    if (through < distance[y * nodes + x])
        distance[y * nodes + x] = through, via[y * nodes + x] = pass;
}

kernel void convolve(global const float *in, constant float *mask, global float *out, local float *tile, int radius)
{
    const int own = get_local_id(0), size = get_local_size(0), first = get_group_id(0) * size;
    for (int k = own; k < size + 2 * radius; k += size)
        tile[k] = in[first + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum = mad(tile[own + k], mask[k], sum);
    out[first + own] = sum;
}

kernel __attribute__((reqd_work_group_size(16, 16, 1))) void blocked_product(global const float *restrict a,
    global const float *restrict b, global float *restrict c, int n)
{
    local float left[16][65], right[16][64];
    const int x = get_local_id(0), y = get_local_id(1), column = get_group_id(0) * 64, row = get_group_id(1) * 64;
    float sums[4][4] = {{0}};
    for (int first = 0; first < n; first += 16) {
        for (int k = 0; k < 4; k++) {
            left[x][y + 16 * k] = a[(row + y + 16 * k) * n + first + x];
            right[y][x + 16 * k] = b[(first + y) * n + column + x + 16 * k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int j = 0; j < 4; j++)
                for (int i = 0; i < 4; i++)
                    sums[j][i] += left[k][y * 4 + j] * right[k][x * 4 + i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j < 4; j++)
        vstore4(vload4(0, sums[j]), 0, c + (row + y * 4 + j) * n + column + x * 4);
}

kernel void nearest_eight(global const float2 *points, global const float2 *queries, global int *found, int count)
{
    const float2 q = queries[get_global_id(0)];
    float best[8];
    int who[8];
    for (int k = 0; k < 8; k++)
        best[k] = INFINITY, who[k] = -1;
    for (int p = 0; p < count; p++) {
        const float d = distance(q, points[p]);
        int at = 7;
        if (d >= best[7])
            continue;
        for (; at > 0 && best[at - 1] > d; at--)
            best[at] = best[at - 1], who[at] = who[at - 1];
        best[at] = d, who[at] = p;
    }
    for (int k = 0; k < 8; k++)
        found[get_global_id(0) * 8 + k] = who[k];
}

typedef struct { float3 low, high; int left, right; } box;

kernel void trace_boxes(global const box *tree, global const float3 *origins, global const float3 *directions,
                        global int *hits)
{
    const size_t id = get_global_id(0);
    const float3 from = origins[id], inverse = 1 / directions[id];
    int stack[32], depth = 1, count = 0;
    stack[0] = 0;
    while (depth > 0) {
        const box b = tree[stack[--depth]];
        const float3 t0 = (b.low - from) * inverse, t1 = (b.high - from) * inverse;
        const float3 near = fmin(t0, t1), far = fmax(t0, t1);
        if (fmax(near.x, fmax(near.y, near.z)) > fmin(far.x, fmin(far.y, far.z)))
            continue;
        if (b.left < 0)
            count++;
        else
            stack[depth++] = b.left, stack[depth++] = b.right;
    }
    hits[id] = count;
}

kernel void layer_norm(global const half *in, global const float *gain, global half *out, local float2 *partial, int width)
{
    const size_t own = get_local_id(0), first = get_group_id(0) * width;
    float2 sums = 0;
    for (size_t k = own; k < width / 4; k += get_local_size(0)) {
        const float4 x = vload_half4(k, in + first);
        sums += (float2)(x.x + x.y + x.z + x.w, dot(x, x));
    }
    partial[own] = sums;
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step)
            partial[own] += partial[own + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const float mean = partial[0].x / width, scale = rsqrt(partial[0].y / width - mean * mean + 1e-5f);
    for (size_t k = own; k < width; k += get_local_size(0))
        vstore_half((vload_half(k, in + first) - mean) * scale * gain[k], k, out + first);
}

kernel void gelu(global const float4 *restrict in, global const float4 *restrict bias, global float4 *restrict out, uint width)
{
    const float4 x = in[get_global_id(0)] + bias[get_global_id(0) % width];
    out[get_global_id(0)] = 0.5f * x * (1 + tanh(0.79788456f * (x + 0.044715f * x * x * x)));
}

constant uint round_keys[16] = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};

kernel void digest(global const uint *blocks, global uint4 *out, int count)
{
    uint4 state = (uint4)(1, 2, 3, 4);
    for (int b = 0; b < count; b++) {
        uint words[16];
        for (int k = 0; k < 16; k++)
            words[k] = blocks[(get_global_id(0) * count + b) * 16 + k];
        for (int k = 0; k < 64; k++) {
            const uint mixed = bitselect(state.w, state.z, state.y) + state.x + words[(5 * k + 1) & 15];
            state = (uint4)(state.w, state.y + rotate(mixed, round_keys[k & 15]), state.y, state.z);
        }
    }
    out[get_global_id(0)] = state;
}

kernel void compact(global const long *keys, global long *kept, global uint *total, long least, uint count)
{
    local uint found, first;
    if (get_local_id(0) == 0)
        found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool keep = get_global_id(0) < count && keys[get_global_id(0)] >= least;
    const uint place = keep ? atomic_inc(&found) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        first = atomic_add(total, found);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (keep)
        kept[first + place] = keys[get_global_id(0)];
}

kernel void correlate(global const double *data, global double *out, int columns, int rows)
{
    const int i = get_global_id(0);
    for (int j = i; j < columns; j++) {
        out[i * columns + j] = 0;
        for (int k = 0; k < rows; k++)
            out[i * columns + j] += data[k * columns + i] * data[k * columns + j];
    }
}

kernel void edit_row(global const char *a, global const char *b, global short *scores, int length)
{
    const size_t id = get_global_id(0), all = get_global_size(0);
    for (int i = 1; i <= length; i++) {
        short diagonal = i - 1, left = i;
        const char letter = a[id * length + i - 1];
        for (int j = 0; j < length; j++) {
            const short up = scores[j * all + id];
            left = min((short)(min(up, left) + 1), (short)(diagonal + (letter != b[j])));
            scores[j * all + id] = left, diagonal = up;
        }
    }
}

kernel void back_project(global const float *restrict sinogram, global float *restrict image, int angles, int bins)
{
    const float x = get_global_id(0) - get_global_size(0) / 2.0f, y = get_global_id(1) - get_global_size(1) / 2.0f;
    float sum = 0;
    for (int k = 0; k < angles; k++) {
        const float angle = k * M_PI_F / angles, at = x * native_cos(angle) + y * native_sin(angle) + bins / 2;
        const int bin = clamp(convert_int_rtn(at), 0, bins - 2);
        sum += mix(sinogram[k * bins + bin], sinogram[k * bins + bin + 1], at - floor(at));
    }
    image[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}

kernel void rotary(global float2 *heads, global const int *positions, int pairs)
{
    const int pair = get_global_id(0), token = get_global_id(1);
    const float angle = positions[token] * pow(10000.0f, -(float)pair / pairs), c = cos(angle), s = sin(angle);
    const float2 v = heads[token * pairs + pair];
    heads[token * pairs + pair] = (float2)(v.x * c - v.y * s, v.x * s + v.y * c);
}
