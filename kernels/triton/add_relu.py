import triton
import triton.language as tl

TYPES = {"x": "*fp32", "residual": "*fp32", "out": "*fp32", "n": "i32"}
CONSTANTS = {"BLOCK": 1024}
WARPS = 4


@triton.jit
def add_relu(x: tl.tensor, residual: tl.tensor, out: tl.tensor, n: int, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    total = tl.load(x + at, mask=inside) + tl.load(residual + at, mask=inside)
    tl.store(out + at, tl.maximum(total, 0.0), mask=inside)
