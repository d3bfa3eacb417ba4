"""Kernels whose data decides how long each group works."""

from experiments.generated.dialects import load, store
from experiments.generated.distributions import rows
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, round_up, steers, writes


def ragged_batch(d: Draw, p: Point) -> Kernel:
    """Sequences of different lengths: pooled by a group each, scored against a query, or copied into a padded batch."""
    block, element = d.block(64, 256), d.pick("float", "half")
    team = d.pick(8, 16, 32)
    mean = p.draw.scale(16, 256)
    count = max(16, p.size // (mean * block))
    width = block if p.form != 1 else 4 * team
    batch = rows(p, count, mean, block // team if p.form == 1 else 1, 600 if p.form == 1 else 150)
    scalars, grid = {}, (count, 1)
    if p.form == 0:
        body = f"""
            const uint first = starts[GROUP], end = starts[GROUP + 1];
            float sum = 0;
            for (uint t = first; t < end; t++) sum += {load("tokens", element, "t * BLOCK + LID")};
            out[GID] = sum / (end - first + 1);
        """
        extra = [writes("out", "float", count * block)]
    elif p.form == 1:
        body = f"""
            SHARED float scratch[BLOCK];
            float query[4];
            for (int k = 0; k < 4; k++) query[k] = queries[(GROUP * 4 + k) * TEAM + LID % TEAM];
            for (uint first = starts[GROUP], end = starts[GROUP + 1]; first < end; first += BLOCK / TEAM) {{
                const uint t = first + LID / TEAM;
                float sum = 0;
                if (t < end)
                    for (int k = 0; k < 4; k++)
                        sum += query[k] * {load("tokens", element, "(t * 4 + k) * TEAM + LID % TEAM")};
                sum = team_sum(sum, scratch);
                if (t < end && LID % TEAM == 0) out[t] = sum;
            }}
        """
        extra = [reads("queries", "float", count * width), writes("out", "float", batch.total)]
    else:
        token = load("tokens", element, "(first + t) * BLOCK + LID")
        body = f"""
            const uint first = starts[GROUP], length = min(starts[GROUP + 1] - first, padded);
            for (uint t = GROUP_Y * 8; t < min(length, GROUP_Y * 8 + 8); t++)
                {store("out", element, "(GROUP * padded + t) * BLOCK + LID", token)};
        """
        padded = round_up(mean * (4 if p.skewed else 2), 8)
        scalars, grid = {"padded": padded}, (count, padded // 8)
        extra = [writes("out", element, count * padded * block, sparse=True)]
    buffers = [reads("starts", "uint", count + 1, batch.starts), reads("tokens", element, batch.total * width), *extra]
    cost = Cost(batch.total * width * (1, 2 if p.cuda else 5, 2)[p.form])
    return Kernel(body, {"real": "float", "TEAM": team}, buffers, scalars, grid, (block,), cost)


def early_exit(d: Draw, p: Point) -> Kernel:
    """Loops that the data ends: strings are compared, rays march until they are opaque, or orbits escape."""
    block, n = d.block(), p.size
    if p.form == 0:
        element, length = d.pick("uchar", "uint", "ulong"), p.draw.pick(8, 16, 24, 64)
        n, typical = groups(n, length), p.draw.scale(2, length)
        body = """
            if (GID >= n) return;
            uint k = 0;
            while (k < limit && text[GID * limit + k] == pattern[k]) k++;
            out[GID] = k;
        """
        differs = f"random({typical}) == 0"
        if p.skewed:
            differs = f"i < {n * length * p.draw.between(70, 95) // 100} && random(2) == 0"
        buffers = [
            reads("text", element, n * length, f"{differs} ? 0 : 1 + i % {length}"),
            reads("pattern", element, length, "1 + i"),
        ]
        limit, cost = length, Cost(2 * n * min(length, 3 * typical), n * typical // 2)
    elif p.form == 1:
        element, limit = d.pick("uchar", "ushort", "uint"), p.draw.scale(32, 256)
        n, typical = groups(n, limit), p.draw.scale(8, limit)
        body = """
            if (GID >= n) return;
            uint opacity = 0, k = 0;
            for (; k < limit && opacity < 250; k++) opacity += volume[k * n + GID];
            out[GID] = k;
        """
        density = f"random({2 + 500 // typical})"
        if p.skewed:
            density = f"abs(i % {n} - {n * p.draw.between(10, 90) // 100}) < {n // 16} ? random(2) : random(120)"
        buffers = [reads("volume", element, n * limit, density)]
        cost = Cost(n * (limit // 5 if p.skewed else typical))
    else:
        limit = p.steps(100) if p.skewed else p.draw.scale(16, 128)
        n = groups(n, 16)
        body = """
            if (GID >= n) return;
            const float a = seeds[GID], b = seeds[n + GID];
            float x = 0, y = 0;
            uint k = 0;
            for (; k < limit && x * x + y * y < 4; k++) {
                const float next = x * x - y * y + a;
                y = 2 * x * y + b;
                x = next;
                if (k % 4 == 0) trail[GID] = palette[k % 256] * x;
            }
            out[GID] = k;
        """
        inside = p.draw.between(2, 12)
        seeds = "random(1.0) * 1.6 - 0.9"
        if p.skewed:
            band = p.draw.below(100 // inside)
            seeds = f"i % {n} * 100 / {n} / {inside} == {band} ? random(1.0) * 0.2 : 0.5 + random(1.0)"
        buffers = [reads("seeds", "float", 2 * n, seeds), reads("palette", "float", 256), writes("trail", "float", n)]
        steps = n * (4 + limit * inside // 100 if p.skewed else limit)
        cost = Cost(3 * n + steps, operations=14 * steps)
    return Kernel(
        body, {}, [*buffers, writes("out", "uint", n)], {"n": n, "limit": limit}, (groups(n, block),), (block,), cost
    )


def work_queue(d: Draw, p: Point) -> Kernel:
    """Resident workers take tasks from a counter: groups take tiles or segments, or work-items take short rows."""
    block, real, each = d.block(64, 512), d.real(), d.pick(1, 2, 4, 8)
    grid = 132 * p.draw.pick(1, 2, 2) * (1024 // block)
    extra = []
    if p.form == 0:
        tasks = groups(p.size, block * each)
        total = tasks * block * each
        if p.skewed:
            grid = p.draw.scale(24, 150)
        work = "for (uint k = 0, i = task * EACH * BLOCK + LID; k < EACH; k++, i += BLOCK) out[i] = 2 * in[i];"
    else:
        lanes = block if p.form == 1 else 1
        mean = p.draw.scale(2, 24) * lanes
        tasks = groups(p.size, mean)
        segments = rows(p, tasks, mean, lanes, 300 if p.form == 1 else 100)
        total, extra = segments.total, [reads("starts", "uint", tasks + 1, segments.starts)]
        work = "for (uint k = starts[task] + LID, end = starts[task + 1]; k < end; k += BLOCK) out[k] = 2 * in[k];"
    body = f"""
        SHARED uint taken;
        for (;;) {{
            if (LID == 0) taken = ATOMIC_ADD(next, 1u);
            SYNC();
            const uint task = taken;
            SYNC();
            if (task >= tasks) break;
            {work}
        }}
    """
    cost = Cost(2 * total + tasks * block * 2, serial_nanoseconds=max(2 * tasks, tasks // grid * 1200))
    if p.form == 2:
        body = """
            for (uint task; (task = ATOMIC_ADD(next, 1u)) < tasks;) {
                real sum = 0;
                for (uint k = starts[task], end = starts[task + 1]; k < end; k++) sum += in[k];
                out[task] = sum;
            }
        """
        cost = Cost(2 * total + 4 * tasks, total // 3, serial_nanoseconds=tasks // 8)
    scalars = {"tasks": tasks}
    buffers = [
        steers("next", "uint", 1, "0"),
        *extra,
        reads("in", real, total),
        writes("out", real, tasks if p.form == 2 else total),
    ]
    return Kernel(body, {"real": real, "EACH": each}, buffers, scalars, (grid,), (block,), cost)


FAMILIES = [Family(ragged_batch, 2, True), Family(early_exit, 2, True), Family(work_queue, 2, True)]
