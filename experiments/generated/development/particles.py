"""Particles that meet their neighbours or a mesh."""

from math import isqrt

from experiments.generated.distributions import keys, rows, share
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, writes


def neighbour_forces(d: Draw, p: Point) -> Kernel:
    """Short-range forces: from a padded list of neighbours, from a packed list, or from the nearest cells."""
    block, mean = d.block(64, 512), p.draw.scale(12, 80)
    n = max(64, p.size // mean)
    near = min(n, p.draw.scale(256, 65536))
    scalars = {"n": n}
    if p.form == 0:
        loop, other = "for (uint k = 0; k < counts[GID]; k++)", "list[k * n + GID]"
        counts = f"{mean // 2} + random({mean})"
        if p.skewed:
            counts = f"{share(p, n, p.draw.scale(4, 25))} ? {3 * mean} : random({mean // 2})"
        room = 3 * mean if p.skewed else mean + mean // 2
        lists = [reads("counts", "uint", n, counts), reads("list", "uint", n * room, f"(i + random({near})) % {n}")]
    elif p.form == 1:
        loop, other = "for (uint k = starts[GID]; k < starts[GID + 1]; k++)", "list[k]"
        packed = rows(p, n, mean)
        contents = f"(i * {n} / {packed.total} + random({near})) % {n}"
        lists = [reads("starts", "uint", n + 1, packed.starts), reads("list", "uint", packed.total, contents)]
    else:
        loop = """for (int line = -1; line <= 1; line++)
        for (uint cell = (homes[GID] + cells + line * side) % cells, k = starts[cell]; k < starts[cell + 3]; k++)"""
        other, crowd = "k", groups(mean, 9)
        cells, first, dense = groups(n, crowd), 0, 0
        starts, homes = f"i * {crowd}", f"i / {crowd}"
        if p.skewed:
            # The particles of a clump of cells are `factor` times as many.
            factor = p.draw.scale(4, 16)
            dense = max(1, cells // (factor * factor))
            first = p.draw.pick(0, cells // 2, cells - dense)
            starts = f"{crowd} * (i + {factor - 1} * min(max(i - {first}, 0), {dense}))"
            homes = f"min(i / {crowd}, max({first} + (i / {crowd} - {first}) / {factor}, 0))"
            homes = f"max({homes}, i / {crowd} - {dense * (factor - 1)})"
            dense *= factor - 1
        n = (cells + dense) * crowd
        scalars = {"n": n, "cells": cells, "side": isqrt(cells)}
        lists = [reads("starts", "uint", cells + 3, f"min({starts}, {n})"), reads("homes", "uint", n, homes)]
    body = f"""
        if (GID >= n) return;
        const float4 own = places[GID];
        float4 force = own;
        {loop} {{
            const float4 q = places[{other}];
            const float x = q.x - own.x, y = q.y - own.y, z = q.z - own.z, r2 = x * x + y * y + z * z + 0.01f;
            if (r2 < CUTOFF) {{
                const float s = 1 / (r2 * r2 * r2), f = {d.pick("s * (s - 0.5f) / r2", "q.w * exp(-r2) * s")};
                force.x += f * x, force.y += f * y, force.z += f * z;
            }}
        }}
        forces[GID] = force;
    """
    buffers = [*lists, reads("places", "float4", n), writes("forces", "float4", n)]
    cost = Cost(n * mean * (2, 3, 2)[p.form], 0 if p.form == 2 else n * mean, operations=n * mean * 50)
    return Kernel(
        body, {"CUTOFF": d.pick("0.2f", "0.5f", "1.0f")}, buffers, scalars, (groups(n, block),), (block,), cost
    )


def particle_deposit(d: Draw, p: Point) -> Kernel:
    """Particles meet the corners of their cells: they deposit charge in two or three dimensions, or gather a field."""
    block, n = d.block(64), p.size
    element = "float" if p.cuda or p.form == 2 else "int"
    corners = 4 if p.form == 0 else 8
    side = p.draw.scale(128, 4096) if p.form == 0 else p.draw.scale(32, 320)
    cells = side ** (2 if p.form == 0 else 3)
    homes = keys(p, n, cells)
    node = "cell + (c & 1) + (c >> 1 & 1) * side + (c >> 2) * side * side"
    body = f"""
        if (GID >= n) return;
        const uint cell = homes[GID];
        const float x = offsets[GID], y = offsets[n + GID], z = offsets[2 * n + GID];
        float sum = 0;
        for (int c = 0; c < CORNERS; c++) {{
            const float weight = (c & 1 ? x : 1 - x) * (c & 2 ? y : 1 - y) * (c & 4 ? z : 1 - z);
            const uint node = {node};
            {"sum += weight * mesh[node];" if p.form == 2 else "ATOMIC_ADD(&mesh[node], (T)(weight * 1024));"}
        }}
        {"speeds[GID] += sum;" if p.form == 2 else ""}
    """
    mesh = (reads if p.form == 2 else writes)(
        "mesh", element, cells + side + 1 + (corners // 8) * side * side, sparse=True
    )
    buffers = [reads("homes", "uint", n, homes.contents), reads("offsets", "float", 3 * n), mesh]
    if p.form == 2:
        buffers.append(writes("speeds", "float", n))
    cost = Cost(
        n * (4 + corners),
        homes.scattered * corners // (1 + p.form // 2),
        serial_nanoseconds=0 if p.form == 2 else 4 * homes.hottest,
    )
    return Kernel(
        body, {"T": element, "CORNERS": corners}, buffers, {"n": n, "side": side}, (groups(n, block),), (block,), cost
    )


FAMILIES = [Family(neighbour_forces, 2, True), Family(particle_deposit, 1, True)]
