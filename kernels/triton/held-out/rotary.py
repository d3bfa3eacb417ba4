import triton
import triton.language as tl

TYPES = {"x": "*fp16", "cosines": "*fp32", "sines": "*fp32", "out": "*fp16", "context": "i32"}
CONSTANTS = {"HEADS": 16, "PAIRS": 64}
WARPS = 4


@triton.jit
def rotary(
    x: tl.tensor,
    cosines: tl.tensor,
    sines: tl.tensor,
    out: tl.tensor,
    context: int,
    HEADS: tl.constexpr,
    PAIRS: tl.constexpr,
) -> None:
    token = tl.program_id(0)
    pair = tl.arange(0, PAIRS)[None, :]
    c = tl.load(cosines + token % context * PAIRS + pair)
    s = tl.load(sines + token % context * PAIRS + pair)
    at = ((token * HEADS + tl.arange(0, HEADS)[:, None]) * PAIRS + pair) * 2
    even = tl.load(x + at).to(tl.float32)
    odd = tl.load(x + at + 1).to(tl.float32)
    tl.store(out + at, even * c - odd * s)
    tl.store(out + at + 1, odd * c + even * s)
