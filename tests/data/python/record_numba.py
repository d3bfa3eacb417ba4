#!/usr/bin/env python3
"""Writes the PTX that Numba makes of two kernels, beside this file. It needs no GPU."""

import math
from pathlib import Path

from numba import cuda, float32, int32, void
from numba.cuda.cudadrv.devicearray import DeviceNDArray as Array


def distances(x: Array, y: Array, out: Array) -> None:
    row, column = cuda.grid(2)
    if row < out.shape[0] and column < out.shape[1]:
        out[row, column] = math.fabs(x[row] - y[column])


def count(values: Array, bins: Array) -> None:
    near = cuda.shared.array(32, int32)
    t = cuda.threadIdx.x
    if t < 32:
        near[t] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(near, values[i] % 32, 1)
    cuda.syncthreads()
    if t < 32:
        cuda.atomic.add(bins, t, near[t])


for kernel, signature in (
    (distances, void(float32[::1], float32[::1], float32[:, ::1])),
    (count, void(int32[::1], int32[::1])),
):
    ptx, _ = cuda.compile_ptx(kernel, signature, cc=(9, 0))
    Path(__file__).with_name(f"numba-{kernel.__name__}.ptx").write_text(ptx[ptx.index(".version") :])
