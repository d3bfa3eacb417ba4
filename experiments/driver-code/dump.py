#!/usr/bin/env python3
"""Has NVIDIA's OpenCL driver compile each program that FOLDER/index.csv lists, and saves what it made.

usage: dump.py FOLDER

Program N gets N.ptx, and N.log with its registers and spills. One that the driver refuses gets only the log.
"""

import csv
import ctypes
import functools
import multiprocessing
import os
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint, c_ulong, c_void_p
from pathlib import Path

PLATFORM_NAME, DEVICE_TYPE_GPU, BINARY_SIZES, BINARIES, BUILD_LOG = 0x902, 4, 0x1165, 0x1166, 0x1183


@functools.cache
def open_device() -> tuple[ctypes.CDLL, c_void_p, c_void_p]:
    """The library, NVIDIA's first GPU and a context on it."""
    os.environ["CUDA_CACHE_DISABLE"] = "1"  # a cached build has an empty log
    cl = ctypes.CDLL("libOpenCL.so.1")
    cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
    platforms, count, name, device = (c_void_p * 16)(), c_uint(), ctypes.create_string_buffer(256), c_void_p()
    cl.clGetPlatformIDs(16, platforms, byref(count))
    for platform in map(c_void_p, platforms[: count.value]):
        cl.clGetPlatformInfo(platform, PLATFORM_NAME, c_size_t(256), name, None)
        is_nvidia = b"NVIDIA" in name.value
        if is_nvidia and not cl.clGetDeviceIDs(platform, c_ulong(DEVICE_TYPE_GPU), 1, byref(device), None):
            return cl, device, c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    raise RuntimeError("OpenCL has no NVIDIA GPU here")


def build(source: str, options: str) -> tuple[bytes, bytes]:
    """The PTX, which is empty if the source does not compile, and the log."""
    cl, device, context = open_device()
    program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(c_char_p(source.encode())), None, None))
    failed = cl.clBuildProgram(program, 1, byref(device), f"-cl-kernel-arg-info {options}".encode(), None, None)
    size, log = c_size_t(), ctypes.create_string_buffer(1 << 20)
    cl.clGetProgramBuildInfo(program, device, BUILD_LOG, c_size_t(len(log)), log, None)
    if failed:
        return b"", log.value
    cl.clGetProgramInfo(program, BINARY_SIZES, c_size_t(8), byref(size), None)
    ptx = ctypes.create_string_buffer(size.value + 1)
    cl.clGetProgramInfo(program, BINARIES, c_size_t(8), byref(c_void_p(ctypes.addressof(ptx))), None)
    cl.clReleaseProgram(program)
    return ptx.value, log.value


def dump(number: str, path: str, options: str) -> bool:
    options = options.removeprefix("'")  # memwall's CSV puts one before what a spreadsheet would take for a formula
    source = f'#line 1 "{path}"\n{Path(f"{number}.cl").read_text()}\n'
    ptx, log = build(source, f"-cl-nv-verbose {options}")
    Path(f"{number}.log").write_bytes(log)
    if ptx:
        Path(f"{number}.ptx").write_bytes(ptx)
    return bool(ptx)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.chdir(sys.argv[1])
    with open("index.csv", newline="") as index:
        programs = sorted({(row["program"], row["path"], row["options"]) for row in csv.DictReader(index)})
    with multiprocessing.Pool(min(12, os.cpu_count() or 1)) as pool:
        built = pool.starmap(dump, programs, chunksize=1)
    print(f"The driver compiled {sum(built)} of {len(built)} programs.")


if __name__ == "__main__":
    main()
