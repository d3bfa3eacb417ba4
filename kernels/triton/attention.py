import triton
import triton.language as tl

TYPES = {"q": "*fp16", "k": "*fp16", "v": "*fp16", "out": "*fp16", "length": "i32", "scale": "fp32"}
CONSTANTS = {"QUERIES": 64, "KEYS": 32, "WIDTH": 64}
WARPS = 4
ARCH = 80


@triton.jit
def attention(
    q: tl.tensor,
    k: tl.tensor,
    v: tl.tensor,
    out: tl.tensor,
    length: int,
    scale: float,
    QUERIES: tl.constexpr,
    KEYS: tl.constexpr,
    WIDTH: tl.constexpr,
) -> None:
    head = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    mine = head + (tl.program_id(0) * QUERIES + tl.arange(0, QUERIES))[:, None] * WIDTH
    queries = tl.load(q + mine)
    top = tl.full([QUERIES], -float("inf"), tl.float32)
    total = tl.zeros([QUERIES], tl.float32)
    sums = tl.zeros([QUERIES, WIDTH], tl.float32)
    for first in range(0, length, KEYS):
        theirs = head + (first + tl.arange(0, KEYS))[:, None] * WIDTH
        scores = tl.dot(queries, tl.trans(tl.load(k + theirs))) * scale
        new_top = tl.maximum(top, tl.max(scores, axis=1))
        weights = tl.exp2(scores - new_top[:, None])
        fade = tl.exp2(top - new_top)
        total = total * fade + tl.sum(weights, axis=1)
        sums = tl.dot(weights.to(tl.float16), tl.load(v + theirs), sums * fade[:, None])
        top = new_top
    tl.store(out + mine, sums / total[:, None])
