"""A Triton kernel that scales each row of a matrix by its largest element.

memwall capture -o triton-cases -- python3 triton_rows.py
"""

import torch
import triton
import triton.language as tl

ROWS, WIDTH = 16384, 1024


@triton.jit
def scale_rows(out: tl.tensor, matrix: tl.tensor, width: tl.constexpr) -> None:
    places = tl.program_id(0) * width + tl.arange(0, width)
    row = tl.load(matrix + places)
    tl.store(out + places, row / tl.max(row, axis=0))


def main() -> None:
    matrix = torch.rand(ROWS, WIDTH).cuda()
    out = torch.empty_like(matrix)
    for _ in range(3):
        scale_rows[(ROWS,)](out, matrix, WIDTH)
    print(out.cpu().max().item())


if __name__ == "__main__":
    main()
