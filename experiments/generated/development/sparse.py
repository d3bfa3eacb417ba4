"""Kernels over rows of uneven length."""

from experiments.generated.distributions import keys, rows
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, writes


def spmv_rows(d: Draw, p: Point) -> Kernel:
    """A CSR matrix times a vector, with a work-item, a few lanes or a warp for each row."""
    block, real = d.block(64, 512), d.real()
    team = (1, d.pick(2, 4, 8, 16), 32)[p.form]
    mean = p.draw.scale(3, 24) * (1 + team // 4)
    count = groups(p.size, mean)
    matrix = rows(p, count, mean, team)
    columns = keys(p, matrix.total, count)
    body = f"""
        SHARED real scratch[BLOCK];
        const uint row = GID / TEAM;
        real sum = 0;
        if (row < count)
            for (uint k = starts[row] + LID % TEAM, end = starts[row + 1]; k < end; k += TEAM)
                sum += values[k] * x[columns[k]];
        {"sum = team_sum(sum, scratch);" if team > 1 else ""}
        if (row < count && LID % TEAM == 0) y[row] = sum;
    """
    buffers = [
        reads("starts", "uint", count + 1, matrix.starts),
        reads("columns", "uint", matrix.total, columns.contents),
        reads("values", real, matrix.total),
        reads("x", real, count, sparse=True),
        writes("y", real, count),
    ]
    cost = Cost(4 * matrix.total + count * team * (3 if p.cuda or team == 1 else 16), columns.scattered)
    return Kernel(
        body, {"real": real, "TEAM": team}, buffers, {"count": count}, (groups(count * team, block),), (block,), cost
    )


def run_expand(d: Draw, p: Point) -> Kernel:
    """Run-length decoding: by a work-item or a team for each run, or by a search for each result."""
    block, element = d.block(), d.pick("uint", "uint", "ulong", "ushort")
    team = d.pick(8, 16, 32) if p.form == 1 else 1
    mean = p.draw.scale(3, 32) * (1 + team // 8)
    count = groups(p.size, mean)
    runs = rows(p, count, mean, team, 40)
    body = """
        const uint run = GID / TEAM;
        if (run >= count) return;
        const T value = values[run];
        for (uint k = starts[run] + LID % TEAM, end = starts[run + 1]; k < end; k += TEAM) out[k] = value;
    """
    items, cost = count * team, Cost(2 * runs.total + 3 * count * team, runs.total if team == 1 else 0)
    if p.form == 2:
        body = """
            if (GID >= starts[count]) return;
            uint low = 0, high = count;
            while (high - low > 1) {
                const uint middle = (low + high) / 2;
                if (starts[middle] <= GID) low = middle;
                else high = middle;
            }
            out[GID] = values[low];
        """
        items, cost = runs.total, Cost(runs.total * (3 + count.bit_length()), operations=runs.total * 400)
    buffers = [
        reads("starts", "uint", count + 1, runs.starts),
        reads("values", element, count),
        writes("out", element, runs.total),
    ]
    return Kernel(
        body, {"T": element, "TEAM": team}, buffers, {"count": count}, (groups(items, block),), (block,), cost
    )


FAMILIES = [Family(spmv_rows, 3, True), Family(run_expand, 2, True)]
