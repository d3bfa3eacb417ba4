import triton
import triton.language as tl

TYPES = {"x": "*bf16", "residual": "*bf16", "weight": "*bf16", "total": "*bf16", "out": "*bf16", "width": "i32"}
CONSTANTS = {"BLOCK": 4096}
WARPS = 8


@triton.jit
def add_rms_norm(
    x: tl.tensor,
    residual: tl.tensor,
    weight: tl.tensor,
    total: tl.tensor,
    out: tl.tensor,
    width: int,
    BLOCK: tl.constexpr,
) -> None:
    column = tl.arange(0, BLOCK)
    inside = column < width
    at = tl.program_id(0).to(tl.int64) * width + column
    v = tl.load(x + at, mask=inside, other=0.0).to(tl.float32)
    v += tl.load(residual + at, mask=inside, other=0.0).to(tl.float32)
    tl.store(total + at, v, mask=inside)
    scale = tl.rsqrt(tl.sum(v * v) / width + 1e-6)
    tl.store(out + at, v * scale * tl.load(weight + column, mask=inside), mask=inside)
