"""Products of matrices."""

from math import isqrt

from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, round_up, size_of, writes


def tiled_product(d: Draw, p: Point) -> Kernel:
    """A product of matrices through tiles in local memory, with one, four or sixteen results for each work-item."""
    real, side = d.real(), d.pick(8, 16, 16, 32) if p.form == 0 else d.pick(8, 16, 16)
    each, slab = 1 << p.form, side if p.form == 0 else d.pick(8, 16)
    tile = side * each
    depth = round_up(p.draw.scale(32, 1024), slab)
    width, height = p.plane(tile)
    if p.skewed:
        width, height = tile * p.draw.between(3, 14), tile * p.draw.between(3, 14)
        depth = round_up(p.size // 64, slab)
    body = """
        SHARED real left[TILE][SLAB + PAD], right[SLAB][TILE];
        real sums[EACH][EACH];
        for (int y = 0; y < EACH; y++)
            for (int x = 0; x < EACH; x++) sums[y][x] = 0;
        for (uint first = 0; first < depth; first += SLAB) {
            for (uint k = LID_Y * BLOCK + LID; k < TILE * SLAB; k += BLOCK * BLOCK) {
                left[k / SLAB][k % SLAB] = a[(GROUP_Y * TILE + k / SLAB) * depth + first + k % SLAB];
                right[k / TILE][k % TILE] = b[(first + k / TILE) * width + GROUP * TILE + k % TILE];
            }
            SYNC();
            for (int k = 0; k < SLAB; k++)
                for (int y = 0; y < EACH; y++)
                    for (int x = 0; x < EACH; x++) sums[y][x] += left[LID_Y + y * BLOCK][k] * right[k][LID + x * BLOCK];
            SYNC();
        }
        for (int y = 0; y < EACH; y++)
            for (int x = 0; x < EACH; x++)
                c[(GROUP_Y * TILE + LID_Y + y * BLOCK) * width + GROUP * TILE + LID + x * BLOCK] = sums[y][x];
    """
    products = width * height * depth
    return Kernel(
        body,
        {"real": real, "TILE": tile, "SLAB": slab, "EACH": each, "PAD": d.pick(0, 1)},
        [reads("a", real, height * depth), reads("b", real, depth * width), writes("c", real, width * height)],
        {"width": width, "depth": depth},
        (width // tile, height // tile),
        (side, side),
        Cost(
            2 * products // each,
            operations=products * size_of(real) // 4,
            serial_nanoseconds=depth // slab * 700 * p.skewed,
        ),
    )


def triangular(d: Draw, p: Point) -> Kernel:
    """Work over a triangle: its product with a vector by rows or by columns, or a symmetric update."""
    block, real, upper = d.block(64, 512), d.real(), d.flip()
    order = isqrt(p.size)
    if p.form == 2:
        rank, side = p.draw.scale(2, 48), d.pick((16, 16), (32, 8), (32, 4))
        body = f"""
            if (GID >= order || GID_Y >= order || GID {"<" if upper else ">"} GID_Y) return;
            real sum = 0;
            for (uint k = 0; k < rank; k++) sum += x[k * order + GID] * x[k * order + GID_Y];
            a[GID_Y * order + GID] -= sum;
        """
        return Kernel(
            body,
            {"real": real},
            [writes("a", real, order * order), reads("x", real, rank * order)],
            {"order": order, "rank": rank},
            (groups(order, side[0]), groups(order, side[1])),
            side,
            Cost(order * order * (rank + 1)),
        )
    team = d.pick(32, block) if p.form == 0 else 1
    batch = p.draw.scale(1, 8) if p.form == 0 else p.draw.scale(16, 512)
    order = max(8, isqrt(p.size // batch))
    body = f"""
        SHARED real scratch[BLOCK];
        const uint row = GID / TEAM, matrix = GROUP_Y * order * order;
        real sum = 0;
        if (row < order)
            for (uint k = {"row + " if upper else ""}LID % TEAM; k {"< order" if upper else "<= row"}; k += TEAM)
                sum += a[matrix + {"k * order + row" if p.form else "row * order + k"}] * x[GROUP_Y * order + k];
        {"sum = team_sum(sum, scratch);" if team > 1 else ""}
        if (row < order && LID % TEAM == 0) y[GROUP_Y * order + row] = sum;
    """
    n = batch * order * order
    buffers = [reads("a", real, n), reads("x", real, batch * order), writes("y", real, batch * order)]
    grid = (groups(order * team, block), batch)
    return Kernel(body, {"real": real, "TEAM": team}, buffers, {"order": order}, grid, (block,), Cost(n))


FAMILIES = [Family(tiled_product, 1), Family(triangular, 5)]
