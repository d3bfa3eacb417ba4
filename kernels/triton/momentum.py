import triton
import triton.language as tl

TYPES = {"weights": "*fp32", "velocity": "*fp32", "gradients": "*bf16", "n": "i32", "rate": "fp32", "keep": "fp32"}
CONSTANTS = {"BLOCK": 2048}
WARPS = 8


@triton.jit
def momentum(
    weights: tl.tensor,
    velocity: tl.tensor,
    gradients: tl.tensor,
    n: int,
    rate: float,
    keep: float,
    BLOCK: tl.constexpr,
) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    g = tl.load(gradients + at, mask=inside, eviction_policy="evict_first").to(tl.float32)
    v = keep * tl.load(velocity + at, mask=inside, cache_modifier=".cg") + g
    tl.store(velocity + at, v, mask=inside)
    tl.store(weights + at, tl.load(weights + at, mask=inside) - rate * v, mask=inside)
