import triton
import triton.language as tl

TYPES = {"logits": "*fp32", "labels": "*i64", "losses": "*fp32", "vocabulary": "i32"}
CONSTANTS = {"BLOCK": 2048}
WARPS = 8
UNALIGNED = ["vocabulary"]


@triton.jit
def cross_entropy(
    logits: tl.tensor, labels: tl.tensor, losses: tl.tensor, vocabulary: int, BLOCK: tl.constexpr
) -> None:
    row = tl.program_id(0).to(tl.int64)
    logits += row * vocabulary
    top = -float("inf")
    total = 0.0
    for first in range(0, vocabulary, BLOCK):
        at = first + tl.arange(0, BLOCK)
        v = tl.load(logits + at, mask=at < vocabulary, other=-float("inf"))
        new_top = tl.maximum(top, tl.max(v))
        total = total * tl.exp(top - new_top) + tl.sum(tl.exp(v - new_top))
        top = new_top
    tl.store(losses + row, top + tl.log(total) - tl.load(logits + tl.load(labels + row)))
