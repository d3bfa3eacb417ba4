"""Kernels that read their input once, in order."""

from experiments.generated.dialects import load, store
from experiments.generated.distributions import share
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, round_up, steers, writes


def stream_mixed(d: Draw, p: Point) -> Kernel:
    """Arrays of mixed types are combined: an element at a time, a few for each work-item, or in a grid-stride loop."""
    block, each = d.block(64), d.pick(2, 4, 8) if p.form == 1 else 1
    inputs = [d.pick("float", "float", "half", "uchar", "short", "double") for _ in range(d.between(1, 5))]
    outputs = [d.pick("float", "float", "half", "short", "double") for _ in range(d.between(1, 2))]
    n = p.size
    value = " + ".join(f"{k + 1}.5f * " + load(f"in{k}", element, "i") for k, element in enumerate(inputs))
    result = d.pick("x", "x", "sqrt(x)", "x / (1 + exp(-x))")
    stores = "; ".join(store(f"out{k}", element, "i", f"{result} + {k}") for k, element in enumerate(outputs))
    index = d.pick("(GROUP * EACH + k) * BLOCK + LID", "GID * EACH + k")
    grid = groups(n, block * each)
    loop = f"for (uint k = 0, i; k < EACH; k++) if ((i = {index}) < n)"
    if p.form == 2:
        loop, grid = "for (uint i = GID; i < n; i += GRID_ITEMS)", p.strided_grid(block)
    elif p.skewed:
        # The grid covers a capacity, of which only the start is in use.
        grid *= p.draw.between(2, 4)
    body = f"""
        {loop} {{
            const float x = {value};
            {stores};
        }}
    """
    buffers = [reads(f"in{k}", element, n) for k, element in enumerate(inputs)]
    buffers += [writes(f"out{k}", element, n) for k, element in enumerate(outputs)]
    cost = Cost(n * len(buffers), serial_nanoseconds=max(n // (grid * block * each) * 500, grid // 2))
    return Kernel(body, {"EACH": each}, buffers, {"n": n}, (grid,), (block,), cost)


def bit_unpack(d: Draw, p: Point) -> Kernel:
    """Packed data is decoded: fields of any width, quantised weights with scales, or codes of a dictionary."""
    block, element = d.block(64), d.pick("float", "half")
    bits = p.draw.between(3, 20) if p.form != 1 else d.pick(2, 4, 8)
    n = round_up(p.size, 256)
    words = n * bits // 32
    field = """if (GID >= n) return;
        const ulong bit = (ulong)GID * bits;
        const ulong pair = packed[bit / 32] | (ulong)packed[bit / 32 + 1] << 32;
        const uint code = (uint)(pair >> bit % 32) & ((1u << bits) - 1);"""
    buffers = [reads("packed", "uint", words + 1, "random(4Gi)")]
    scalars, items, cost = {"n": n, "bits": bits}, n, Cost(4 * n)
    if p.form == 0:
        body = f"""
        {field}
        out[GID] = bases[GID / 128] + code;
        """
        buffers += [reads("bases", "uint", n // 128), writes("out", "uint", n)]
    elif p.form == 1:
        body = f"""
            if (GID >= n / (32 / BITS)) return;
            const uint word = packed[GID];
            const float scale = scales[GID * (32 / BITS) / 64];
            for (int k = 0; k < 32 / BITS; k++)
                {store("out", element, "GID * (32 / BITS) + k", "scale * (word >> k * BITS & ((1 << BITS) - 1))")};
        """
        buffers += [reads("scales", "float", n // 64), writes("out", element, n)]
        scalars, items, cost = {"n": n}, words, Cost(n + 2 * words, n // 2)
    else:
        body = f"""
        {field}
        out[GID] = dictionary[code];
        """
        entry = d.pick("uint", "ulong", "float4")
        buffers += [reads("dictionary", entry, 1 << bits, sparse=True), writes("out", entry, n)]
        cost = Cost(4 * n, n if bits > 12 else 0)
    return Kernel(body, {"BITS": bits}, buffers, scalars, (groups(items, block),), (block,), cost)


def compaction(d: Draw, p: Point) -> Kernel:
    """Rows that pass a test are packed: by an atomic each, by a scan in each group, or at given places."""
    block, element, columns, each = d.block(64), d.pick("uint", "float", "double"), d.between(1, 4), d.pick(1, 2, 4)
    percent = p.draw.scale(2, 80)
    grid = groups(p.size, block * each)
    n = grid * block * each
    copy = "for (int c = 0; c < COLUMNS; c++) out[c * n + to] = in[c * n + i];"
    body = (
        f"""
        for (uint i = GROUP * EACH * BLOCK + LID; i < (GROUP + 1) * EACH * BLOCK; i += BLOCK)
            if (tests[i] > 0) {{
                const uint to = ATOMIC_ADD(count, 1u);
                {copy}
            }}
        """,
        f"""
        SHARED uint scratch[BLOCK], base;
        uint passed = 0;
        for (int k = 0; k < EACH; k++) passed |= (uint)(tests[GID * EACH + k] > 0) << k;
        const uint through = group_scan(POPCOUNT(passed), scratch);
        if (LID == BLOCK - 1) base = ATOMIC_ADD(count, through);
        SYNC();
        for (uint k = 0, to = base + through - POPCOUNT(passed); k < EACH; k++)
            if (passed >> k & 1) {{
                const uint i = GID * EACH + k;
                {copy}
                to++;
            }}
        """,
        f"""
        SHARED uint next;
        if (LID == 0) next = places[GROUP];
        SYNC();
        for (uint i = GROUP * EACH * BLOCK + LID; i < (GROUP + 1) * EACH * BLOCK; i += BLOCK)
            if (tests[i] > 0) {{
                const uint to = ATOMIC_ADD(&next, 1u);
                {copy}
            }}
        """,
    )[p.form]
    buffers = [
        reads("tests", "int", n, f"{share(p, n, percent)} ? 1 + random(100) : 0"),
        reads("in", element, n * columns),
        writes("out", element, n * columns, sparse=True),
        reads("places", "uint", grid, f"i * {block * each * percent // 100}")
        if p.form == 2
        else steers("count", "uint", 1, "0"),
    ]
    cost = Cost(n * (2 + 2 * columns + 8 * (p.form == 1) // each), serial_nanoseconds=n // 16 if p.form == 0 else 0)
    return Kernel(body, {"EACH": each, "COLUMNS": columns}, buffers, {"n": n}, (grid,), (block,), cost)


FAMILIES = [Family(stream_mixed, 1), Family(bit_unpack), Family(compaction, 2, True)]
