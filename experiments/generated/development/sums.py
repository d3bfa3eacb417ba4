"""Reductions and prefix sums."""

from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, writes


def reduction(d: Draw, p: Point) -> Kernel:
    """A sum for each group: of a grid-stride loop, of a dot product, or of the squares in a chunk of vectors."""
    block, real = d.block(64), d.real()
    element = "float4" if p.form == 2 else real
    n, grid = p.size, p.strided_grid(block)
    loop = (
        "for (uint i = GID; i < n; i += GRID_ITEMS) sum += a[i];",
        "for (uint i = GID; i < n; i += GRID_ITEMS) sum += a[i] * b[i];",
        """const uint chunk = (n - 1) / (GRID_ITEMS / BLOCK) + 1;
        for (uint i = GROUP * chunk + LID; i < min(n, (GROUP + 1) * chunk); i += BLOCK) {
            const float4 v = a[i];
            sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
        }""",
    )[p.form]
    body = f"""
        SHARED real scratch[BLOCK];
        real sum = 0;
        {loop}
        sum = team_sum(sum, scratch);
        if (LID == 0) sums[GROUP] = sum;
    """
    inputs = [reads(name, element, n) for name in ("ab" if p.form == 1 else "a")]
    cost = Cost(n * len(inputs) + grid * block * (1 if p.cuda else 6), serial_nanoseconds=n // (grid * block) * 250)
    return Kernel(
        body, {"real": real, "TEAM": block}, [*inputs, writes("sums", real, grid)], {"n": n}, (grid,), (block,), cost
    )


def block_scan(d: Draw, p: Point) -> Kernel:
    """Prefix sums: of a tile for each group, of a long row for each group, or down columns."""
    block, element, each = d.block(64), d.pick("uint", "uint", "ushort", "uchar"), d.pick(1, 2, 4, 8)
    if p.form == 0:
        body = """
            SHARED uint scratch[BLOCK];
            uint own[EACH], sum = 0;
            for (int k = 0; k < EACH; k++) own[k] = sum += in[GID * EACH + k];
            const uint before = group_scan(sum, scratch) - sum;
            for (int k = 0; k < EACH; k++) out[GID * EACH + k] = before + own[k];
        """
        length, grid = 1, groups(p.size, block * each)
        if p.skewed:
            grid = max(1, grid // 528) * 528 + 7
        n = grid * block * each
    else:
        each, length = 1, p.draw.scale(4, 64) * (1 if p.form == 1 else 4)
        grid = groups(p.size, block * length)
        if p.skewed:
            grid = p.draw.scale(20, 170)
            length = groups(p.size, block * grid)
        n = grid * block * length
        body = """
            SHARED uint scratch[BLOCK], total;
            uint carry = 0;
            for (uint k = 0; k < length; k++) {
                const uint i = (GROUP * length + k) * BLOCK + LID;
                const uint sum = carry + group_scan(in[i], scratch);
                out[i] = sum;
                if (LID == BLOCK - 1) total = sum;
                SYNC();
                carry = total;
            }
        """
    if p.form == 2:
        body = """
            uint sum = 0;
            for (uint k = 0; k < length; k++) out[k * GRID_ITEMS + GID] = sum += in[k * GRID_ITEMS + GID];
        """
    scanning = 0 if p.form == 2 else n // each * (block // 64 + 1 if p.cuda else 2 * block.bit_length())
    return Kernel(
        body,
        {"EACH": each},
        [reads("in", element, n), writes("out", "uint", n)],
        {"length": length} if p.form else {},
        (grid,),
        (block,),
        Cost(2 * n + scanning, serial_nanoseconds=length * 500 * p.skewed),
    )


FAMILIES = [Family(reduction, 1), Family(block_scan, 1)]
