import triton
import triton.language as tl

TYPES = {"table": "*fp32", "ids": "*i32", "starts": "*i32", "out": "*fp32"}
CONSTANTS = {"WIDTH": 64}
WARPS = 2


@triton.jit
def group_mean(table: tl.tensor, ids: tl.tensor, starts: tl.tensor, out: tl.tensor, WIDTH: tl.constexpr) -> None:
    bag = tl.program_id(0)
    columns = tl.arange(0, WIDTH)
    first = tl.load(starts + bag)
    end = tl.load(starts + bag + 1)
    sums = tl.zeros([WIDTH], tl.float32)
    for k in range(first, end):
        sums += tl.load(table + tl.load(ids + k).to(tl.int64) * WIDTH + columns)
    tl.store(out + bag * WIDTH + columns, sums / (end - first))
