import triton
import triton.language as tl

TYPES = {"x": "*fp32", "out": "*fp32", "kept": "*i8", "n": "i32", "share": "fp32", "seed": "i32"}
CONSTANTS = {"BLOCK": 512}
WARPS = 4
UNALIGNED = ["seed"]


@triton.jit
def dropout(
    x: tl.tensor, out: tl.tensor, kept: tl.tensor, n: int, share: float, seed: int, BLOCK: tl.constexpr
) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    keep = tl.rand(seed, at) > share
    tl.store(out + at, tl.where(keep, tl.load(x + at, mask=inside) / (1 - share), 0.0), mask=inside)
    tl.store(kept + at, keep.to(tl.int8), mask=inside)
