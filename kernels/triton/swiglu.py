import triton
import triton.language as tl

TYPES = {"x": "*bf16", "out": "*bf16", "width": "i32"}
CONSTANTS = {"BLOCK": 1024}
WARPS = 4


@triton.jit
def swiglu(x: tl.tensor, out: tl.tensor, width: int, BLOCK: tl.constexpr) -> None:
    row = tl.program_id(0).to(tl.int64)
    at = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    inside = at < width
    gate = tl.load(x + row * 2 * width + at, mask=inside).to(tl.float32)
    up = tl.load(x + (row * 2 + 1) * width + at, mask=inside)
    tl.store(out + row * width + at, gate * tl.sigmoid(gate) * up, mask=inside)
