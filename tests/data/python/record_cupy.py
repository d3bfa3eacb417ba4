#!/usr/bin/env python3
"""Writes the PTX that CuPy makes of two kernels, beside this file. It needs a GPU.

usage: CUPY_CACHE_DIR=$(mktemp -d) CUPY_COMPILE_WITH_PTX=1 record_cupy.py
"""

import os
from collections.abc import Callable
from pathlib import Path

import cupy


def save(name: str, launch: Callable[[], object]) -> None:
    """CuPy gives no access to its PTX, but leaves it in its cache, after a hash."""
    cache = Path(os.environ["CUPY_CACHE_DIR"])
    before = set(cache.glob("*.cubin"))
    launch()
    (made,) = set(cache.glob("*.cubin")) - before
    text = made.read_text().rstrip("\0")
    Path(__file__).with_name(f"cupy-{name}.ptx").write_text(text[text.index(".version") :])


x, y = cupy.empty((40, 24), "f"), cupy.empty((40, 24), "f")
row, sums = cupy.empty(24, "f"), cupy.empty(40, "f")
scale = cupy.ElementwiseKernel("float32 x, float32 row, float32 a", "float32 y", "y = a * x + row", "scale")
squares = cupy.ReductionKernel("float32 x", "float32 y", "x * x", "a + b", "y = a", "0", "squares")
save("broadcast", lambda: scale(x, row, 2, y))
save("reduction", lambda: squares(x, sums, axis=1))
