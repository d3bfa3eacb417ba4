/* Kernels that no choice in memwall's route to PTX was made on. They are compiled, and never run. Move one to
 * applications.cl if it leads to a change. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void heat_step(global const float *power, global const float *before, global float *after, int columns, int rows,
                      float rate)
{
    local float tile[18][18];
    const int x = get_local_id(0) + 1, y = get_local_id(1) + 1, column = get_global_id(0), row = get_global_id(1);
    const int at = row * columns + column;
    tile[y][x] = before[at];
    if (x == 1)
        tile[y][0] = column > 0 ? before[at - 1] : 0;
    if (x == 16)
        tile[y][17] = column < columns - 1 ? before[at + 1] : 0;
    if (y == 1)
        tile[0][x] = row > 0 ? before[at - columns] : 0;
    if (y == 16)
        tile[17][x] = row < rows - 1 ? before[at + columns] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    after[at] = tile[y][x] + rate * (power[at] + tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x]);
}

kernel void two_products(global const double *a, global const double *b, global const double *x, global double *y,
                         double alpha, double beta, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    double first = 0, second = 0;
    for (int j = 0; j < n; j++) {
        first += a[i * n + j] * x[j];
        second += b[i * n + j] * x[j];
    }
    y[i] = alpha * first + beta * second;
}

kernel void cheapest_path(global const int *restrict wall, global int *restrict cost, local int *previous, int columns, int steps)
{
    const int own = get_local_id(0), last = get_local_size(0) - 1, column = get_global_id(0);
    int best = cost[column];
    for (int step = 0; step < steps; step++) {
        previous[own] = best;
        barrier(CLK_LOCAL_MEM_FENCE);
        best = min(best, min(previous[max(own - 1, 0)], previous[min(own + 1, last)])) + wall[step * columns + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    cost[column] = best;
}

typedef struct { float x, y, z, charge; } atom;

kernel void potential(constant atom *atoms, global float *grid, int count, float spacing)
{
    const float x = spacing * get_global_id(0), y = spacing * get_global_id(1);
    float energy = 0;
    for (int k = 0; k < count; k++) {
        const float dx = x - atoms[k].x, dy = y - atoms[k].y;
        energy += atoms[k].charge * native_rsqrt(dx * dx + dy * dy + atoms[k].z * atoms[k].z);
    }
    grid[get_global_id(1) * get_global_size(0) + get_global_id(0)] += energy;
}

kernel void block_difference(global const uchar *frame, global const uchar *reference, global ushort *sums, int width)
{
    const int block = get_global_id(1), shift = get_global_id(0);
    const int corner = block / (width / 4) * 4 * width + block % (width / 4) * 4;
    uint sum = 0;
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            sum += abs_diff(frame[corner + y * width + x], reference[corner + (y + shift / 8) * width + x + shift % 8]);
    sums[block * 64 + shift] = sum;
}

kernel void merge_runs(global const uint *in, global uint *out, uint run)
{
    const uint id = get_global_id(0), start = id / run * run, other = start ^ run, key = in[id];
    uint low = 0, high = run;
    while (low < high) {
        const uint middle = (low + high) / 2, seen = in[other + middle];
        if (seen < key || (seen == key && other < start))
            low = middle + 1;
        else
            high = middle;
    }
    out[min(start, other) + id - start + low] = key;
}

kernel void checksum_bytes(global const uchar *restrict data, global const uint *restrict table, global uint *restrict out,
                           ulong length)
{
    global const uchar *at = data + get_global_id(0) * length;
    uint sum = ~0u;
    for (ulong k = 0; k < length; k++)
        sum = table[(sum ^ at[k]) & 255] ^ sum >> 8;
    out[get_global_id(0)] = ~sum;
}

kernel void cosine_rows(global const short8 *in, global float8 *out, constant float *basis)
{
    float x[8], y[8];
    vstore8(convert_float8(in[get_global_id(0)]), 0, x);
    for (int u = 0; u < 8; u++) {
        y[u] = 0;
        for (int k = 0; k < 8; k++)
            y[u] += basis[u * 8 + k] * x[k];
    }
    out[get_global_id(0)] = vload8(0, y);
}

kernel void median_nine(global const ushort *in, global ushort *out, int pitch)
{
    const int at = mad24((int)get_global_id(1) + 1, pitch, (int)get_global_id(0) + 1);
    ushort v[9];
    for (int k = 0; k < 9; k++)
        v[k] = in[at + (k / 3 - 1) * pitch + k % 3 - 1];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++) {
            const ushort less = min(v[i], v[j]);
            v[j] = max(v[i], v[j]), v[i] = less;
        }
    out[at] = v[4];
}

kernel void cell_fluxes(global const int *neighbours, global const float *normals, global const float *state,
                        global float *flux, int cells)
{
    const int cell = get_global_id(0);
    const float density = state[cell];
    const float3 momentum = (float3)(state[cell + cells], state[cell + 2 * cells], state[cell + 3 * cells]);
    float total = 0;
    for (int face = 0; face < 4; face++) {
        const int other = neighbours[cell + face * cells];
        const float3 normal = (float3)(normals[cell + face * cells], normals[cell + (face + 4) * cells],
                                       normals[cell + (face + 8) * cells]);
        if (other >= 0)
            total += length(normal) * (state[other] - density) +
                     dot(normal, momentum + (float3)(state[other + cells], state[other + 2 * cells], state[other + 3 * cells]));
        else if (other == -1)
            total += dot(normal, momentum);
    }
    flux[cell] = total;
}

kernel void count_triangles(global const uint *restrict starts, global const uint2 *restrict edges, global uint *total)
{
    const uint2 edge = edges[get_global_id(0)];
    uint i = starts[edge.x], j = starts[edge.y], found = 0;
    const uint i_end = starts[edge.x + 1], j_end = starts[edge.y + 1];
    while (i < i_end && j < j_end) {
        const uint u = edges[i].y, v = edges[j].y;
        found += u == v, i += u <= v, j += v <= u;
    }
    if (found)
        atomic_add(total, found);
}

kernel void best_state(global const float *before, global const float *transition, global const float *emission,
                       global float *after, global int *from, int states, int symbol)
{
    const int state = get_global_id(0);
    float best = -INFINITY;
    int who = 0;
    for (int k = 0; k < states; k++) {
        const float score = before[k] + transition[k * states + state];
        if (score > best)
            best = score, who = k;
    }
    after[state] = best + log(emission[symbol * states + state]);
    from[state] = who;
}

kernel void lstm_gates(global const float *restrict gates, global float *restrict cell, global half *restrict hidden, uint size)
{
    const size_t id = get_global_id(0), first = id / size * 4 * size + id % size;
    float opened[3];
    for (uint k = 0; k < 3; k++)
        opened[k] = 1 / (1 + exp(-gates[first + k * size]));
    cell[id] = opened[1] * cell[id] + opened[0] * tanh(gates[first + 3 * size]);
    vstore_half(opened[2] * tanh(cell[id]), id, hidden);
}

kernel void skin(global const float4 *rest, global const uchar4 *bones, global const float4 *weights,
                 global const float16 *matrices, global float4 *posed)
{
    const size_t id = get_global_id(0);
    const uchar4 b = bones[id];
    const float4 w = weights[id], p = rest[id];
    const float16 m = matrices[b.x] * w.x + matrices[b.y] * w.y + matrices[b.z] * w.z + matrices[b.w] * w.w;
    posed[id] = (float4)(dot(m.s0123, p), dot(m.s4567, p), dot(m.s89ab, p), 1);
}

kernel void fingerprint_distances(global const ulong2 *prints, global const ulong2 *query, global float *out, int words)
{
    uint both = 0, either = 0;
    for (int k = 0; k < words; k++) {
        const ulong2 x = prints[k * get_global_size(0) + get_global_id(0)];
        const ulong2 shared = popcount(x & query[k]), all = popcount(x | query[k]);
        both += shared.x + shared.y, either += all.x + all.y;
    }
    out[get_global_id(0)] = (float)both / either;
}

kernel void solve_small(global const double *matrices, global double *sides, int n)
{
    double m[6][7];
    const size_t id = get_global_id(0);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            m[i][j] = matrices[(id * n + i) * n + j];
        m[i][n] = sides[id * n + i];
    }
    for (int p = 0; p < n; p++)
        for (int i = 0; i < n; i++) {
            const double factor = i == p ? 0 : m[i][p] / m[p][p];
            for (int j = p; j <= n; j++)
                m[i][j] -= factor * m[p][j];
        }
    for (int i = 0; i < n; i++)
        sides[id * n + i] = m[i][n] / m[i][i];
}

kernel void beamform(global const char2 *restrict samples, global const float2 *restrict phases, global float *restrict power,
                     uint antennas)
{
    const uint time = get_global_id(0), beam = get_global_id(1), times = get_global_size(0);
    float2 sum = 0;
#pragma unroll 8
    for (uint k = 0; k < antennas; k++) {
        const float2 s = convert_float2(samples[k * times + time]), w = phases[beam * antennas + k];
        sum += (float2)(s.x * w.x - s.y * w.y, s.x * w.y + s.y * w.x);
    }
    power[beam * times + time] = dot(sum, sum);
}

kernel void planes_to_pixels(global const uchar *luma, global const uchar *chroma, global uchar *pixels, int width)
{
    const int x = get_global_id(0), y = get_global_id(1);
    const float2 c = convert_float2(vload2(x / 2, chroma + y / 2 * width)) - 128;
    const float3 colour = luma[y * width + x] + (float3)(1.402f * c.y, -0.344f * c.x - 0.714f * c.y, 1.772f * c.x);
    vstore3(convert_uchar3_sat_rte(colour), y * width + x, pixels);
}

kernel void largest_magnitude(global const float *in, global float *values, global uint *places, uint count)
{
    local float best[128];
    local uint where[128];
    const uint own = get_local_id(0);
    best[own] = 0, where[own] = 0;
    for (uint k = get_global_id(0); k < count; k += get_global_size(0))
        if (fabs(in[k]) > best[own])
            best[own] = fabs(in[k]), where[own] = k;
    for (uint step = 64; step; step >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step && best[own + step] > best[own])
            best[own] = best[own + step], where[own] = where[own + step];
    }
    if (own == 0)
        values[get_group_id(0)] = best[0], places[get_group_id(0)] = where[0];
}

kernel void restrict_grid(global const double *restrict fine, global double *restrict coarse, long n)
{
    const long i = get_global_id(0), j = get_global_id(1), k = get_global_id(2), side = 2 * n + 1;
    double sum = 0;
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++)
                sum += fine[((2 * k + z) * side + 2 * j + y) * side + 2 * i + x] * (1 << ((x & 1) + (y & 1) + (z & 1)));
    coarse[(k * n + j) * n + i] = sum / 64;
}
