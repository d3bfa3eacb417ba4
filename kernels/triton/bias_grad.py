import triton
import triton.language as tl

TYPES = {"upstream": "*fp16", "gradient": "*fp32", "width": "i32", "slab": "i32"}
CONSTANTS = {"ROWS": 32, "COLUMNS": 128}
WARPS = 4


@triton.jit
def bias_grad(
    upstream: tl.tensor, gradient: tl.tensor, width: int, slab: int, ROWS: tl.constexpr, COLUMNS: tl.constexpr
) -> None:
    columns = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for first in range(0, slab, ROWS):
        rows = tl.program_id(1) * slab + first + tl.arange(0, ROWS)
        sums += tl.load(upstream + rows[:, None] * width + columns[None, :]).to(tl.float32)
    tl.atomic_add(gradient + columns, tl.sum(sums, axis=0), sem="relaxed")
