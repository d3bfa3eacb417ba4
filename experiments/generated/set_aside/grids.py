"""Kernels over regular grids and rows."""

from math import isqrt

from experiments.generated.dialects import load, store
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, round_up, writes


def stencil_volume(d: Draw, p: Point) -> Kernel:
    """A stencil in a volume: a star with coefficients, a box of 27 points, or a star that marches along z."""
    real, radius = d.real(), 1 if p.form == 1 else d.pick(1, 2, 4)
    block = d.pick((32, 4), (32, 8), (16, 16), (64, 2), (64, 8), (128, 1))
    nx, ny = p.draw.pick(64, 96, 128, 200, 256, 384), p.draw.pick(64, 100, 128, 256)
    if p.form == 2:
        depth = p.draw.scale(16, 96)
        nx, ny = (groups(side, isqrt(depth)) for side in p.plane(1))
    else:
        depth = groups(p.size, nx * ny)
    n = (nx + 2 * radius) * (ny + 2 * radius) * (depth + 2 * radius)
    rest = (
        """real sum = in[at];
        for (int r = 1; r <= R; r++)
            sum += r * (in[at - r] + in[at + r] + in[at - r * line] + in[at + r * line] +
                        in[at - r * plane] + in[at + r * plane]);
        out[at] = 2 * in[at] - out[at] + sum * speeds[at];""",
        """real sum = 0;
        for (int z = -1; z <= 1; z++)
            for (int y = -1; y <= 1; y++)
                for (int x = -1; x <= 1; x++) sum += in[at + z * plane + y * line + x] * (4 - x * x - y * y - z * z);
        out[at] = sum;""",
        """real column[2 * R + 1];
        for (int k = 0; k < 2 * R; k++) column[k + 1] = in[at + (k - R) * plane];
        for (uint z = 0; z < depth; z++, at += plane) {
            for (int k = 0; k < 2 * R; k++) column[k] = column[k + 1];
            column[2 * R] = in[at + R * plane];
            real sum = column[R];
            for (int r = 1; r <= R; r++)
                sum += r * (column[R - r] + column[R + r] + in[at - r] + in[at + r] +
                            in[at - r * line] + in[at + r * line]);
            out[at] = sum;
        }""",
    )[p.form]
    body = f"""
        if (GID >= nx || GID_Y >= ny) return;
        const int line = nx + 2 * R, plane = line * (ny + 2 * R);
        int at = (GROUP_Z + R) * plane + (GID_Y + R) * line + GID + R;
        {rest}
    """
    buffers = [reads("in", real, n), writes("out", real, n)] + (p.form == 0) * [reads("speeds", real, n)]
    return Kernel(
        body,
        {"real": real, "R": radius},
        buffers,
        {"nx": nx, "ny": ny, "depth": depth},
        (groups(nx, block[0]), groups(ny, block[1]), 1 if p.form == 2 else depth),
        block,
        Cost(nx * ny * depth * (6 * radius + 4, 28, 4 * radius + 2)[p.form]),
    )


def row_normalise(d: Draw, p: Point) -> Kernel:
    """Each row is normalised: by its root mean square, by its mean and variance, or by a softmax."""
    block, element = d.block(64), d.pick("float", "float", "half")
    team = d.pick(32, block, block)
    width = p.draw.pick(team * p.draw.scale(2, 32), p.draw.scale(2 * team, 24 * team))
    count = round_up(groups(p.size, width), block // team)
    if p.skewed:
        count = p.draw.scale(16, 200) * (block // team)
        width = groups(p.size, count)
    x, loop = load("in", element, "first + k"), "for (uint k = LID % TEAM; k < width; k += TEAM)"
    centre = f"""{loop} mean += {x};
        mean = team_sum(mean, scratch) / width;"""
    term = (f"{x} * {x}", f"({x} - mean) * ({x} - mean)", f"exp({x})")[p.form]
    result = f"exp({x}) * scale" if p.form == 2 else f"({x} - mean) * scale * gains[k]"
    body = f"""
        SHARED float scratch[BLOCK];
        const uint first = GID / TEAM * width;
        float mean = 0, sum = 0;
        {centre if p.form == 1 else ""}
        {loop} sum += {term};
        sum = team_sum(sum, scratch);
        const float scale = {"1 / sum" if p.form == 2 else "rsqrt(sum / width + 1e-5f)"};
        {loop} {store("out", element, "first + k", result)};
    """
    n = count * width
    buffers = [reads("in", element, n), writes("out", element, n)] + (p.form < 2) * [reads("gains", "float", width)]
    cost = Cost(
        n * (4, 5, 3)[p.form] + count * team * (2 if p.cuda else 8), serial_nanoseconds=width // team * 500 * p.skewed
    )
    return Kernel(
        body, {"real": "float", "TEAM": team}, buffers, {"width": width}, (count * team // block,), (block,), cost
    )


FAMILIES = [Family(stencil_volume), Family(row_normalise, 1)]
