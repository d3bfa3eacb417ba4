import triton
import triton.language as tl

TYPES = {"x": "*fp16", "out": "*fp16", "rows": "i32", "columns": "i32"}
CONSTANTS = {"TILE": 64}
WARPS = 4


@triton.jit
def transpose(x: tl.tensor, out: tl.tensor, rows: int, columns: int, TILE: tl.constexpr) -> None:
    r = tl.program_id(1) * TILE + tl.arange(0, TILE)[:, None]
    c = tl.program_id(0) * TILE + tl.arange(0, TILE)[None, :]
    inside = (r < rows) & (c < columns)
    tl.store(out + c * rows + r, tl.load(x + r * columns + c, mask=inside), mask=inside)
