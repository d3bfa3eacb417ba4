/* Work that stays inside a compute unit. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define TYPE_fused float
#define STEP_fused(x) x * x + seed
#define TYPE_logic uint
#define STEP_logic(x) (x >> 3) ^ max(x, seed)
#define TYPE_double double
#define STEP_double(x) x * x + seed
#define TYPE_special float
#define STEP_special(x) native_rsqrt(x)
#define TYPE_multiply uint
#define STEP_multiply(x) x * x + seed
#define TYPE_widen uint
#define STEP_widen(x) mad_hi(x, x, seed)
#define TYPE_mixed float
#define STEP_mixed(x) as_float(as_uint(x * x + seed) ^ k)
#define TYPE_convert float
#define STEP_convert(x) (float)(int)x + seed
#define PASTE(a, b) a##b
#define FOR(prefix, op) PASTE(prefix, op)

/* WAYS independent chains of one kind of instruction. */
kernel void arithmetic(global float *out, uint steps)
{
    const FOR(TYPE_, OP) seed = get_global_id(0);
    FOR(TYPE_, OP) x[WAYS], sum = 0;
    for (uint way = 0; way < WAYS; way++)
        x[way] = seed + way;
    for (uint k = 0; k < steps; k++) {
#pragma unroll
        for (uint copy = 0; copy < 32; copy++)
            x[copy % WAYS] = FOR(STEP_, OP)(x[copy % WAYS]);
    }
    for (uint way = 0; way < WAYS; way++)
        sum += x[way];
    out[get_global_id(0)] = sum;
}

#ifndef T
#define T float
#endif

#define TILE_WORDS 2304

static void fill_tile(local uint *tile)
{
    for (uint k = get_local_id(0); k < TILE_WORDS; k += get_local_size(0))
        tile[k] = (k + 64) % 2048;
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Neighbouring lanes are `stride` words apart. */
kernel void conflicts(global uint *out, uint stride, uint steps, uint atomic)
{
    local uint tile[TILE_WORDS];
    fill_tile(tile);
    volatile local uint *mine = tile + get_local_id(0) * stride % 2048;
    uint sum = 0;
    if (atomic == 2) {
        for (uint k = 0; k < steps; k++)
            atomic_inc(mine + k);
    } else if (atomic) {
        for (uint k = 0; k < steps; k++)
            atomic_add(mine + k, sum + k);
    } else {
        for (uint k = 0; k < steps; k++)
            sum += mine[k];
    }
    out[get_global_id(0)] = sum;
}

/* Each local load waits for the one before it, and with `barriers` for the whole group too. */
kernel void local_chain(global uint *out, uint steps, uint barriers)
{
    local uint tile[TILE_WORDS];
    fill_tile(tile);
    uint at = get_local_id(0);
    if (barriers) {
        for (uint k = 0; k < steps; k++) {
            at = tile[at];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    } else {
        for (uint k = 0; k < steps; k++)
            at = tile[at];
    }
    out[get_global_id(0)] = at;
}

/* Local loads of T, each address shared by `sharers` neighbours. */
kernel void wide(global float *out, uint sharers, uint steps)
{
    local T tile[512];
    for (uint k = get_local_id(0); k < 512; k += get_local_size(0))
        tile[k] = (T)(k);
    barrier(CLK_LOCAL_MEM_FENCE);
    local T *mine = tile + get_local_id(0) % 32 / sharers;
    T sum = 0;
    for (uint k = 0; k < steps; k++)
        sum += mine[k];
    out[get_global_id(0)] = dot(sum, sum);
}

/* Barriers, between which the first `busy` work-items update local memory. */
kernel void meeting(global uint *out, uint busy, uint steps)
{
    local uint tile[1024];
    const uint item = get_local_id(0);
    tile[item] = item;
    for (uint k = 0; k < steps; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < busy)
            tile[item] += tile[item + busy];
    }
    out[get_global_id(0)] = tile[item];
}
