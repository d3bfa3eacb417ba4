"""Searches of tables that are only read."""

from experiments.generated.distributions import keys
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, power_below, reads, size_of, writes


def hash_probe(d: Draw, p: Point) -> Kernel:
    """Keys that are hashes already are looked up: by linear probing, in two buckets, or in a Bloom filter."""
    block, hashes, n = d.block(), d.between(2, 6), p.size
    slots, load_percent = power_below(p.table(8)), p.draw.between(30, 80)
    data = f"({keys(p, n, slots).contents}) + {slots} * (1 + random(2))"
    if p.form == 0:
        body = """
            if (GID >= n) return;
            const uint key = data[GID];
            uint slot = key & mask, seen;
            while ((seen = table[slot]) != key && seen != 0) slot = (slot + 1) & mask;
            out[GID] = seen ? values[slot] : 0;
        """
        full = (
            f"(i >= {slots // 2} && i < {slots // 2 + slots // 64} ? 98 : {load_percent})" if p.skewed else load_percent
        )
        contents = f"random(100) < {full} && i > 0 ? ((i - random(3)) & {slots - 1}) + {slots} * (1 + random(2)) : 0"
        tables = [reads("table", "uint", slots, contents, sparse=True), reads("values", "uint", slots, sparse=True)]
    elif p.form == 1:
        body = """
            if (GID >= n) return;
            const uint key = data[GID];
            uint found = 0;
            for (uint bucket = (key & mask) / 4, tries = 0; tries < 2; bucket = (mix_bits(key) & mask) / 4, tries++) {
                const uint4 v = table[bucket];
                const uint way = v.x == key ? 0 : v.y == key ? 1 : v.z == key ? 2 : v.w == key ? 3 : 4;
                if (way < 4) {
                    found = values[bucket * 4 + way];
                    break;
                }
            }
            out[GID] = found;
        """
        contents = f"random(100) < {load_percent + 15} ? i + {slots} * (1 + random(2)) : 0"
        tables = [
            reads("table", "uint4", slots // 4, contents, sparse=True),
            reads("values", "uint", slots, sparse=True),
        ]
    else:
        body = """
            if (GID >= n) return;
            uint bits = data[GID], k = 0;
            for (; k < HASHES; k++) {
                bits = mix_bits(bits + k);
                if (!(table[bits & mask] >> (bits >> 27) & 1)) break;
            }
            out[GID] = k == HASHES;
        """
        tables = [reads("table", "uint", slots, p.draw.pick("random(4Gi)", "random(4Gi) | random(4Gi)"), sparse=True)]
    buffers = [reads("data", "uint", n, data), *tables, writes("out", "uint", n)]
    cost = Cost(n * (14, 5, 2 + hashes)[p.form], 2 * n)
    return Kernel(body, {"HASHES": hashes}, buffers, {"n": n, "mask": slots - 1}, (groups(n, block),), (block,), cost)


def binary_search(d: Draw, p: Point) -> Kernel:
    """Lower bounds in a sorted table: plain, with the top levels in local memory, or followed by an interpolation."""
    block, element, channels = d.block(64), d.pick("uint", "uint", "ulong"), d.pick(2, 4, 5)
    n, entries = p.size, p.table(size_of(element) + 4 * channels * (p.form == 2))
    queries = keys(p, n, entries)
    top = """SHARED T top[BLOCK];
        const uint span = entries / BLOCK;
        top[LID] = table[LID * span];
        SYNC();
        uint part = 0;
        for (uint step = BLOCK / 2; step > 0; step /= 2) part += top[part + step] <= key ? step : 0;
        uint low = part * span, high = part == BLOCK - 1 ? entries : low + span;"""
    blend = """float sum = 0;
        for (int c = 0; c < CHANNELS; c++) sum += 0.25f * curves[low * CHANNELS + c] + curves[(low + 1) * CHANNELS + c];
        out[GID] = sum;"""
    body = f"""
        const T key = queries[min(GID, n - 1)];
        {top if p.form == 1 else "uint low = 0, high = entries;"}
        while (high - low > 1) {{
            const uint middle = (low + high) / 2;
            if (table[middle] <= key) low = middle;
            else high = middle;
        }}
        if (GID >= n) return;
        {blend if p.form == 2 else "out[GID] = low;"}
    """
    buffers = [
        reads("queries", element, n, f"8 * ({queries.contents}) + 4"),
        reads("table", element, entries, "8 * i + random(8)", sparse=True),
        writes("out", "float" if p.form == 2 else "uint", n),
    ]
    if p.form == 2:
        buffers.append(reads("curves", "float", (entries + 1) * channels, sparse=True))
    levels = entries.bit_length()
    cost = Cost(n * (2 + levels + 2 * channels * (p.form == 2)), queries.scattered * (levels - 8) // 3)
    return Kernel(
        body,
        {"T": element, "CHANNELS": channels},
        buffers,
        {"n": n, "entries": entries},
        (groups(n, block),),
        (block,),
        cost,
    )


FAMILIES = [Family(hash_probe, 1, True), Family(binary_search, 2, True)]
