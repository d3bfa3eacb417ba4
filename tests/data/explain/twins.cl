/* Sets of kernels with like accesses. The usual fix suits the first of each, and would break the others. */
#define ID get_global_id(0)

kernel void count(global uint *counter, global uint *out)
{
    atomic_inc(counter);
    out[ID] = ID;
}
kernel void positions(global uint *counter, global uint *out)
{
    out[atomic_inc(counter) % 65536] = ID;
}

kernel void histogram(global const uint *keys, global uint *bins, global uint *out)
{
    atomic_inc(&bins[keys[ID]]);
}
kernel void ranks(global const uint *keys, global uint *bins, global uint *out)
{
    out[ID] = atomic_inc(&bins[keys[ID]]);
}

kernel void add_by_swapping(global const uint *keys, volatile global uint *table)
{
    uint seen = table[keys[ID]], expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(&table[keys[ID]], expected, expected + 3);
    } while (seen != expected);
}
kernel void claim_by_swapping(global const uint *keys, volatile global uint *table)
{
    for (uint k = 0; k < 4 && atomic_cmpxchg(&table[(keys[ID] + k) % 4096], 0, ID + 1) != 0; k++) {}
}

kernel void copy(global const float *in, global float *out)
{
    out[ID] = in[ID];
}
kernel void mirror_in_group(global const float *in, global float *out)
{
    out[ID] = in[get_group_id(0) * 16 + 15 - get_local_id(0)];
}

kernel void gather(global const uint *index, global const float *table, global float *out)
{
    out[ID] = table[index[ID]];
}
kernel void row_sums(global const uint *index, global const float *table, global float *out)
{
    float sum = 0;
    for (int k = 0; k < 4; k++)
        sum += table[index[k * get_global_size(0) + ID]];
    out[ID] = sum;
}

#define LOOK_UP(FILL)                                     \
    float own[32], sum = 0;                               \
    for (int k = 0; k < 32; k++)                          \
        own[k] = FILL;                                    \
    out[ID] = own[keys[ID] % 32] + own[keys[ID] / 32 % 32];
kernel void scaled_table(global const float *restrict table, global const uint *keys, global float *out)
{
    LOOK_UP(2 * table[k])
}
kernel void running_table(global const float *restrict table, global const uint *keys, global float *out)
{
    LOOK_UP(sum += table[k])
}

kernel void strided_sum(global const uint *in, global uint *out, uint n)
{
    uint sum = 0;
    for (uint i = ID; i < n; i += get_global_size(0))
        sum += in[i];
    out[ID] = sum;
}
kernel void chase(global const uint *in, global uint *out, uint n)
{
    uint at = ID;
    for (uint i = 0; i < n / 128; i++)
        at = in[at];
    out[ID] = at;
}
kernel void running_sum(global const uint *in, global uint *out, uint n)
{
    uint sum = 0;
    for (uint i = ID; i < n; i += get_global_size(0))
        out[i] = sum += in[i];
}
kernel void block_sum(global const uint *in, global uint *out, uint n)
{
    uint sum = 0;
    for (uint i = 0; i < 512; i++)
        sum += in[i * 1152 + ID];
    out[ID] = sum;
}

kernel void accumulate(global const float *in, // rows (64), of 1024
                       global float *out /* zeroed */)
{
    for (int k = 0; k < 64; k++)
        out[ID] += in[k * 1024 + ID];
}
