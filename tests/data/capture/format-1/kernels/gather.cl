
#include "twice.h"
typedef struct { int skip; float bias; } settings;

kernel void gather(global const uint *index, global const float *table, global float *out, float scale)
{
    out[get_global_id(0)] = scale * table[index[get_global_id(0)]];
}

kernel void shift(global const float *in, global float *out, global const float *bias, settings how)
{
    const size_t i = get_global_id(0);
    out[i] = TWICE(in[i + how.skip]) + (bias ? bias[0] : how.bias) * FACTOR;
}

kernel void paint(write_only image2d_t canvas)
{
    write_imagef(canvas, (int2)(get_global_id(0), get_global_id(1)), (float4)(1));
}
