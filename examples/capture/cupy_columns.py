"""A RawKernel that reads one column of a table, and an array expression.

memwall capture -o cupy-cases -- python3 cupy_columns.py
"""

import cupy

ROWS, COLUMNS, BLOCK = 1 << 22, 8, 256

SOURCE = """
extern "C" __global__ void column(float *out, const float *table, int columns)
{
    const size_t row = blockIdx.x * blockDim.x + threadIdx.x;
    out[row] = table[row * columns];
}
"""


def main() -> None:
    table = cupy.ones((ROWS, COLUMNS), dtype=cupy.float32)
    out = cupy.empty(ROWS, dtype=cupy.float32)
    column = cupy.RawKernel(SOURCE, "column")
    column((ROWS // BLOCK,), (BLOCK,), (out, table, cupy.int32(COLUMNS)))
    result = 2 * out + table[:, 1]
    print(float(result[0]))


if __name__ == "__main__":
    main()
