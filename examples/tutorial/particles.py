"""Cools 16 Mi particles in ten steps, with the kernel of cool.cl."""

from pathlib import Path

import numpy as np
import pyopencl as cl

COUNT = 1 << 24
FIELDS = 8

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
cool = cl.Program(context, Path(__file__).with_name("cool.cl").read_text()).build().cool
particles = cl.Buffer(context, cl.mem_flags.READ_WRITE, COUNT * FIELDS * 4)
cl.enqueue_fill_buffer(queue, particles, np.float32(1), 0, particles.size)
for _ in range(10):
    cool(queue, (COUNT,), (256,), particles, np.float32(0.5))

first = np.empty(FIELDS, dtype=np.float32)
cl.enqueue_copy(queue, first, particles)
print(f"The first particle's heat is {first[-1]:.6f}.")
