import triton
import triton.language as tl

TYPES = {"a": "*fp16", "b": "*fp16", "c": "*fp16", "m": "i32", "n": "i32", "k": "i32"}
CONSTANTS = {"ROWS": 128, "COLUMNS": 64, "DEPTH": 32, "GROUP": 8}
WARPS = 4
ARCH = 80


@triton.jit
def matmul(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    m: int,
    n: int,
    k: int,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
    DEPTH: tl.constexpr,
    GROUP: tl.constexpr,
) -> None:
    # Neighbouring programs share a few rows of tiles, so that the L2 holds their operands.
    in_group = GROUP * tl.cdiv(n, COLUMNS)
    first = tl.program_id(0) // in_group * GROUP
    height = tl.minimum(tl.cdiv(m, ROWS) - first, GROUP)
    place = tl.program_id(0) % in_group
    rows = (first + place % height) * ROWS + tl.arange(0, ROWS)
    columns = place // height * COLUMNS + tl.arange(0, COLUMNS)

    depths = tl.arange(0, DEPTH)
    left = a + rows[:, None] * k + depths[None, :]
    right = b + depths[:, None] * n + columns[None, :]
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for _ in range(0, k, DEPTH):
        sums = tl.dot(tl.load(left), tl.load(right), sums)
        left += DEPTH
        right += DEPTH * n
    tl.store(c + rows[:, None] * n + columns[None, :], sums.to(tl.float16))
