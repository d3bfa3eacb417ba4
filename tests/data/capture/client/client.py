"""A PyOpenCL program for the tests of `memwall capture`. Its argument says how it ends."""

import os
import sys

import numpy as np
import pyopencl as cl

SOURCE = """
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
"""
N = 1 << 16

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build(["-I", os.path.dirname(__file__), "-DFACTOR=3"])
gather, shift, paint = program.gather, program.shift, program.paint

table = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(64 * N, dtype=np.float32))
index = cl.Buffer(context, cl.mem_flags.READ_ONLY, 4 * N)
out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * N)

# The scale reaches no address, so it makes no launch distinct. The indices do.
for step, launches in ((1, 5), (64, 3), (1, 2)):
    cl.enqueue_copy(queue, index, np.arange(N, dtype=np.uint32) * step)
    for k in range(launches):
        gather(queue, (N,), (256,), index, table, out, np.float32(k + 0.5))
result = np.empty(N, dtype=np.float32)
cl.enqueue_copy(queue, result, out)
print("last:", result[-1], flush=True)
if sys.argv[1] == "crash":
    os.abort()

how = np.array((7, 0.25), dtype=[("skip", np.int32), ("bias", np.float32)])
shift(queue, (N,), (64,), table, table.get_sub_region(4096, 8 * N), None, how, global_offset=(128,))
rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
paint(queue, (32, 32), None, cl.Image(context, cl.mem_flags.WRITE_ONLY, rgba, shape=(32, 32)))
queue.finish()
sys.exit(int(sys.argv[1]))
