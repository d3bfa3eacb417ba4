"""Dense products and distances."""

from experiments.generated.dialects import load
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, power_below, reads, round_up, writes


def matrix_vector(d: Draw, p: Point) -> Kernel:
    """A matrix times a vector: a team for each row, a work-item for each row, or the transposed product."""
    block, real = d.block(64, 512), d.real()
    team = d.pick(8, 32, 32, block) if p.form == 0 else 1
    element = real if real == "double" else d.pick("float", "half", "char")
    length = p.draw.scale(256, 8192) if p.form == 0 else p.draw.scale(32, 1024)
    length = p.draw.pick(length, round_up(length, 64), power_below(length))
    count = groups(p.size, length)
    if p.skewed:
        count = p.draw.scale(12, 180) * block // team
        length = groups(p.size, count)
    index = "k * count + row" if p.form == 2 else "row * length + k"
    body = f"""
        SHARED real scratch[BLOCK];
        const uint row = GID / TEAM;
        real sum = 0;
        if (row < count)
            for (uint k = LID % TEAM; k < length; k += TEAM)
                sum += {load("a", element, index) if element == "half" else f"a[{index}]"} * x[k];
        {"sum = team_sum(sum, scratch);" if team > 1 else ""}
        if (row < count && LID % TEAM == 0) y[row] = sum;
    """
    n = count * length
    return Kernel(
        body,
        {"real": real, "TEAM": team},
        [reads("a", element, n), reads("x", real, length), writes("y", real, count)],
        {"count": count, "length": length},
        (groups(count * team, block),),
        (block,),
        Cost(2 * n, scattered=n // 3 if p.form == 1 else 0, serial_nanoseconds=length // team * 60 * p.skewed),
    )


def all_pairs(d: Draw, p: Point) -> Kernel:
    """Each point meets every source: gravity directly or through tiles, or the nearest of some centres."""
    block, dimensions = d.block(64), d.pick(4, 8, 16)
    others = round_up(p.draw.scale(16, 128) if p.form == 2 else p.draw.scale(64, 1024), block if p.form == 1 else 1)
    n = groups(p.size, others)
    if p.skewed:
        n = block * p.draw.pick(p.draw.scale(8, 100), p.draw.between(133, 150))
        others = round_up(groups(p.size, n), block if p.form == 1 else 1)
    if p.form == 2:
        body = """
            if (GID >= n) return;
            float own[D], least = 1e30f;
            uint nearest = 0;
            for (int k = 0; k < D; k++) own[k] = points[k * n + GID];
            for (uint j = 0; j < others; j++) {
                float sum = 0;
                for (int k = 0; k < D; k++) sum += (own[k] - centres[j * D + k]) * (own[k] - centres[j * D + k]);
                nearest = sum < least ? j : nearest;
                least = fmin(least, sum);
            }
            out[GID] = nearest;
        """
        buffers = [
            reads("points", "float", n * dimensions),
            reads("centres", "float", others * dimensions),
            writes("out", "uint", n),
        ]
    else:
        stage = "SYNC(); tile[LID] = sources[first + LID]; SYNC();"
        body = f"""
            {"SHARED float4 tile[BLOCK];" if p.form else ""}
            const float4 own = points[min(GID, n - 1)];
            float4 pull = own;
            for (uint first = 0; first < others; first += {"BLOCK" if p.form else "others"}) {{
                {stage if p.form else ""}
                for (uint j = 0; j < {"BLOCK" if p.form else "others"}; j++) {{
                    const float4 q = {"tile" if p.form else "sources"}[j];
                    const float x = q.x - own.x, y = q.y - own.y, z = q.z - own.z;
                    const float inverse = rsqrt(x * x + y * y + z * z + 0.01f), f = q.w * inverse * inverse * inverse;
                    pull.x += x * f, pull.y += y * f, pull.z += z * f;
                }}
            }}
            if (GID < n) out[GID] = pull;
        """
        buffers = [reads("points", "float4", n), reads("sources", "float4", others), writes("out", "float4", n)]
    each = dimensions if p.form == 2 else 1
    cost = Cost(n * others * each, operations=n * others * 20, serial_nanoseconds=others * 25 * p.skewed)
    return Kernel(body, {"D": dimensions}, buffers, {"n": n, "others": others}, (groups(n, block),), (block,), cost)


FAMILIES = [Family(matrix_vector, 1), Family(all_pairs, 1)]
