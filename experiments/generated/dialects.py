"""Turns a kernel's neutral form into OpenCL C or CUDA. The form is C with the words below."""

import re
from math import prod
from textwrap import dedent, indent

from experiments.generated.draw import Draw
from experiments.generated.kernel import Kernel

# Each word, in OpenCL and in CUDA.
WORDS = {
    "GID": ("((uint)get_global_id(0))", "(blockIdx.x * blockDim.x + threadIdx.x)"),
    "GID_Y": ("((uint)get_global_id(1))", "(blockIdx.y * blockDim.y + threadIdx.y)"),
    "LID": ("((uint)get_local_id(0))", "threadIdx.x"),
    "LID_Y": ("((uint)get_local_id(1))", "threadIdx.y"),
    "GROUP": ("((uint)get_group_id(0))", "blockIdx.x"),
    "GROUP_Y": ("((uint)get_group_id(1))", "blockIdx.y"),
    "GROUP_Z": ("((uint)get_group_id(2))", "blockIdx.z"),
    "GRID_ITEMS": ("((uint)get_global_size(0))", "(gridDim.x * blockDim.x)"),
    "DEVICE": ("", "__device__ inline"),
    "GLOBAL": ("global", ""),
    "SHARED": ("local", "__shared__"),
    "SYNC()": ("barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()"),
    "ATOMIC_ADD(p, v)": ("atomic_add(p, v)", "atomicAdd(p, v)"),
    "ATOMIC_MIN(p, v)": ("atomic_min(p, v)", "atomicMin(p, v)"),
    "ATOMIC_SWAP(p, v)": ("atomic_xchg(p, v)", "atomicExch(p, v)"),
    "ATOMIC_CAS(p, old, v)": ("atomic_cmpxchg(p, old, v)", "atomicCAS(p, old, v)"),
    "POPCOUNT(x)": ("popcount(x)", "__popc(x)"),
    "LOAD_HALF(p, i)": ("vload_half(i, p)", "__half2float((p)[i])"),
    "STORE_HALF(p, i, v)": ("vstore_half(v, i, p)", "((p)[i] = __float2half(v))"),
}

MIX = """
DEVICE uint mix_bits(uint x)
{
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}"""

# Every work-item of a group must call these two. team_sum gives each TEAM neighbours their sum.
TEAM_SUM = (
    """
real team_sum(real x, local real *scratch)
{
    scratch[LID] = x;
    SYNC();
    for (uint step = TEAM / 2; step > 0; step /= 2) {
        if (LID % TEAM < step) scratch[LID] += scratch[LID + step];
        SYNC();
    }
    x = scratch[LID - LID % TEAM];
    SYNC();
    return x;
}""",
    """
DEVICE real team_sum(real x, real *scratch)
{
    for (int step = (TEAM < 32 ? TEAM : 32) / 2; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    if (TEAM <= 32) return x;
    if (LID % 32 == 0) scratch[LID / 32] = x;
    SYNC();
    x = 0;
    for (int w = 0; w < TEAM / 32; w++) x += scratch[LID / TEAM * (TEAM / 32) + w];
    SYNC();
    return x;
}""",
)

# The inclusive prefix sum over a group.
GROUP_SCAN = (
    """
uint group_scan(uint x, local uint *scratch)
{
    for (uint step = 1; step < BLOCK; step *= 2) {
        scratch[LID] = x;
        SYNC();
        if (LID >= step) x += scratch[LID - step];
        SYNC();
    }
    return x;
}""",
    """
DEVICE uint group_scan(uint x, uint *scratch)
{
    for (int step = 1; step < 32; step *= 2) {
        const uint before = __shfl_up_sync(~0u, x, step);
        if (LID % 32 >= step) x += before;
    }
    if (LID % 32 == 31) scratch[LID / 32] = x;
    SYNC();
    for (uint w = 0; w < LID / 32; w++) x += scratch[w];
    SYNC();
    return x;
}""",
)

FUNCTIONS = {"mix_bits": (MIX, MIX), "team_sum": TEAM_SUM, "group_scan": GROUP_SCAN}
CUDA_TYPES = [
    "typedef unsigned char uchar;",
    "typedef unsigned short ushort;",
    "typedef unsigned int uint;",
    "typedef unsigned long ulong;",
]


def load(buffer: str, element: str, index: str) -> str:
    """An element as a float. OpenCL reaches halves only through functions."""
    return f"LOAD_HALF({buffer}, {index})" if element == "half" else f"(float){buffer}[{index}]"


def store(buffer: str, element: str, index: str, value: str) -> str:
    if element == "half":
        return f"STORE_HALF({buffer}, {index}, {value})"
    return f"{buffer}[{index}] = ({element})({value})"


def signature(name: str, kernel: Kernel, cuda: bool, d: Draw) -> str:
    restrict = d.pick("", "__restrict__ " if cuda else "restrict ")
    # Without a bound, the compiler may take more registers than a large group can have.
    bounded = d.pick(False, False, True) or prod(kernel.block) > 256
    if cuda:
        head = "__global__ void " + bounded * f"__launch_bounds__({prod(kernel.block)}) "
    else:
        sizes = ", ".join(map(str, (*kernel.block, 1, 1)[:3]))
        head = "kernel " + bounded * f"__attribute__((reqd_work_group_size({sizes}))) " + "void "
    space = "" if cuda else "global "
    parameters = [f"{space}{'' if b.written else 'const '}{b.element} *{restrict}{b.name}" for b in kernel.buffers]
    parameters += [f"uint {scalar}" for scalar in kernel.scalars]
    return f"{head}{name}(\n    " + ",\n    ".join(parameters) + ")"


def source(name: str, kernel: Kernel, cuda: bool, d: Draw) -> str:
    """A whole file, which defines only the words that it uses."""
    body = indent(re.sub(r"\n+", "\n", dedent(kernel.body)).strip(), "    ")
    parts = [forms[cuda] for function, forms in FUNCTIONS.items() if function in body]
    code = "\n".join([*parts, "", signature(name, kernel, cuda, d), "{", body, "}", ""])
    constants = {"BLOCK": kernel.block[0], **kernel.constants}
    used = set(re.findall(r"\w+", code + " ".join(["", *map(str, constants.values())])))
    lines = []
    if cuda:
        lines += ("half" in used) * ["#include <cuda_fp16.h>"] + CUDA_TYPES
    elif "double" in used:
        lines.append("#pragma OPENCL EXTENSION cl_khr_fp64 : enable")
    lines += [f"#define {word} {forms[cuda]}".rstrip() for word, forms in WORDS.items() if word.split("(")[0] in used]
    lines += [f"#define {word} {value}" for word, value in constants.items() if word in used]
    return "\n".join([*lines, code])
