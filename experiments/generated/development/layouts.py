"""Kernels whose cost is in how their data is laid out."""

from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, round_up, writes


def struct_fields(d: Draw, p: Point) -> Kernel:
    """Some fields of an array of structs are updated in place, unpacked into arrays, or packed from them."""
    block, element, fields = d.block(), d.pick("float", "float", "double", "short"), d.pick(3, 4, 5, 6, 8, 11, 16)
    used = d.between(2, fields)
    n = p.size // fields
    statement = (
        "records[i * FIELDS + f] += columns[i] * (T)(f + 1)",
        "columns[f * n + i] = records[i * FIELDS + f]",
        "records[i * FIELDS + f] = columns[f * n + i]",
    )[p.form]
    body = f"""
        for (uint i = GID; i < n; i += GRID_ITEMS)
            for (int f = 0; f < USED; f++) {statement};
    """
    buffers = [
        (reads if p.form == 1 else writes)("records", element, n * fields),
        (writes if p.form == 1 else reads)("columns", element, n * (used if p.form else 1)),
    ]
    grid = p.strided_grid(block) if p.skewed or p.draw.flip() else groups(n, block)
    cost = Cost(n * used * (2 if p.form else 3), serial_nanoseconds=n // (grid * block) * 600)
    return Kernel(body, {"T": element, "FIELDS": fields, "USED": used}, buffers, {"n": n}, (grid,), (block,), cost)


def transpose(d: Draw, p: Point) -> Kernel:
    """A matrix is transposed: directly, through a tile, or through a padded tile."""
    element, tile = d.pick("float", "float", "double", "ushort", "float2"), d.pick(16, 32, 32, 64)
    lines = d.pick(4, 8, 16)
    width, height = p.plane(1)
    body = """
        SHARED T tile[TILE][TILE + PAD];
        const uint left = GROUP * TILE, top = GROUP_Y * TILE;
        for (uint r = LID_Y; r < TILE; r += LINES)
            if (left + LID < width && top + r < height) tile[r][LID] = in[(top + r) * width + left + LID];
        SYNC();
        for (uint r = LID_Y; r < TILE; r += LINES)
            if (top + LID < height && left + r < width) out[(left + r) * height + top + LID] = tile[LID][r];
    """
    if p.form == 0:
        move = d.pick("out[GID * height + y] = in[y * width + GID]", "out[y * width + GID] = in[GID * height + y]")
        body = f"""
            for (uint y = GROUP_Y * TILE + LID_Y; y < min(height, (GROUP_Y + 1) * TILE); y += LINES)
                if (GID < width) {move};
        """
    n = width * height
    return Kernel(
        body,
        {"T": element, "TILE": tile, "LINES": lines, "PAD": p.form // 2},
        [reads("in", element, n), writes("out", element, n)],
        {"width": width, "height": height},
        (groups(width, tile), groups(height, tile)),
        (tile, lines),
        Cost(4 * n) if p.form else Cost(2 * n, scattered=n // 2),
    )


def permute(d: Draw, p: Point) -> Kernel:
    """The axes of a tensor of rank four are reordered, with one side in order and the other strided."""
    block, element, each = d.block(64), d.pick("float", "ushort", "float4", "double", "uchar"), d.pick(1, 2, 4)
    inner, middle = p.draw.pick(3, 8, 16, 40, 64, 128), p.draw.pick(4, 12, 16, 32, 56)
    outer = min(p.draw.scale(16, 1024), groups(p.size, inner * middle))
    n = round_up(p.size, inner * middle * outer)
    other = (
        "((batch * middle + b) * outer + a) * inner + c",
        "((batch * inner + c) * outer + a) * middle + b",
        "((batch * outer + a) * inner + c) * middle + b",
    )[p.form]
    body = f"""
        for (uint k = 0; k < EACH; k++) {{
            const uint i = (GROUP * EACH + k) * BLOCK + LID;
            if (i >= n) return;
            const uint c = i % inner, b = i / inner % middle, a = i / (inner * middle) % outer;
            const uint batch = i / (inner * middle * outer), j = {other};
            {d.pick("out[i] = in[j]", "out[j] = in[i]")};
        }}
    """
    return Kernel(
        body,
        {"EACH": each},
        [reads("in", element, n), writes("out", element, n)],
        {"n": n, "outer": outer, "middle": middle, "inner": inner},
        (groups(n, block * each),),
        (block,),
        Cost(2 * n, scattered=n // 2 if p.form else 0, operations=100 * n),
    )


FAMILIES = [Family(struct_fields, 1), Family(transpose), Family(permute)]
