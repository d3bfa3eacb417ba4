import triton
import triton.language as tl

TYPES = {"table": "*fp16", "ids": "*i64", "out": "*fp16", "count": "i32"}
CONSTANTS = {"ROWS": 8, "WIDTH": 128}
WARPS = 4


@triton.jit
def gather_rows(
    table: tl.tensor, ids: tl.tensor, out: tl.tensor, count: int, ROWS: tl.constexpr, WIDTH: tl.constexpr
) -> None:
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    columns = tl.arange(0, WIDTH)[None, :]
    inside = rows < count
    chosen = tl.load(ids + rows, mask=inside, other=0)
    values = tl.load(table + chosen[:, None] * WIDTH + columns, mask=inside[:, None])
    tl.store(out + rows[:, None] * WIDTH + columns, values, mask=inside[:, None])
