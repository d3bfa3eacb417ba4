import triton
import triton.language as tl

TYPES = {"x": "*fp16", "gamma": "*fp16", "beta": "*fp16", "out": "*fp16", "width": "i32"}
CONSTANTS = {"BLOCK": 1024}
WARPS = 4


@triton.jit
def layer_norm(
    x: tl.tensor, gamma: tl.tensor, beta: tl.tensor, out: tl.tensor, width: int, BLOCK: tl.constexpr
) -> None:
    row = tl.program_id(0).to(tl.int64) * width
    sums = tl.zeros([BLOCK], tl.float32)
    for first in range(0, width, BLOCK):
        at = first + tl.arange(0, BLOCK)
        sums += tl.load(x + row + at, mask=at < width, other=0.0).to(tl.float32)
    mean = tl.sum(sums) / width

    squares = tl.zeros([BLOCK], tl.float32)
    for first in range(0, width, BLOCK):
        at = first + tl.arange(0, BLOCK)
        centred = tl.load(x + row + at, mask=at < width, other=0.0).to(tl.float32) - mean
        squares += tl.where(at < width, centred * centred, 0.0)
    scale = 1 / tl.sqrt(tl.sum(squares) / width + 1e-5)

    for first in range(0, width, BLOCK):
        at = first + tl.arange(0, BLOCK)
        inside = at < width
        normal = (tl.load(x + row + at, mask=inside).to(tl.float32) - mean) * scale
        result = normal * tl.load(gamma + at, mask=inside) + tl.load(beta + at, mask=inside)
        tl.store(out + row + at, result, mask=inside)
