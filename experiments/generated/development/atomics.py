"""Counting and summing by key."""

from experiments.generated.distributions import keys
from experiments.generated.draw import Draw
from experiments.generated.kernel import (
    KI,
    MI,
    Cost,
    Family,
    Kernel,
    Point,
    groups,
    power_below,
    reads,
    round_up,
    size_of,
    steers,
    writes,
)


def histogram(d: Draw, p: Point) -> Kernel:
    """A histogram in global memory, in local memory, or in several local copies."""
    block, local_bins = d.block(128), d.pick(64, 256, 1024) if p.form == 2 else d.pick(256, 1024, 4096, 8192)
    copies = d.pick(2, 4, 8) if p.form == 2 else 1
    element = "uint" if p.form == 0 else "uchar" if local_bins <= 256 else d.pick("ushort", "uint")
    n, bins = p.size, local_bins if p.form else p.draw.scale(256, 16 * MI)
    data = keys(p, n, bins)
    grid = 132 * p.draw.pick(1, 2, 4, 8, 16)
    body = """
        SHARED uint own[COPIES * BINS];
        for (uint k = LID; k < COPIES * BINS; k += BLOCK) own[k] = 0;
        SYNC();
        for (uint i = GID; i < n; i += GRID_ITEMS) ATOMIC_ADD(&own[data[i] * COPIES + LID % COPIES], 1u);
        SYNC();
        for (uint k = LID; k < BINS; k += BLOCK) {
            uint sum = 0;
            for (int c = 0; c < COPIES; c++) sum += own[k * COPIES + c];
            if (sum) ATOMIC_ADD(&counts[k], sum);
        }
    """
    cost = Cost(2 * n + 3 * grid * bins * copies, operations=40 * n, serial_nanoseconds=n // (grid * block) * 200)
    if p.form == 0:
        body = "for (uint i = GID; i < n; i += GRID_ITEMS) ATOMIC_ADD(&counts[data[i]], 1u);"
        grid = p.draw.pick(4 * grid, groups(n, 4 * block))
        cost = Cost(2 * n, data.scattered, serial_nanoseconds=max(data.hottest, 8 * n // bins))
    buffers = [reads("data", element, n, data.contents), writes("counts", "uint", bins, "0", sparse=True)]
    return Kernel(body, {"BINS": local_bins, "COPIES": copies}, buffers, {"n": n}, (grid,), (block,), cost)


def scatter_add(d: Draw, p: Point) -> Kernel:
    """Rows are added to indexed rows: by a work-item for each element, for each row, or for a run of rows."""
    block, width = d.block(64), (d.pick(16, 32, 64, 128), d.pick(1, 2, 3, 4), d.pick(1, 8, 32))[p.form]
    each = d.pick(4, 8, 16) if p.form == 2 else 1
    # OpenCL has no atomic addition of reals, so its kernels add in fixed point.
    element = d.real() if p.cuda else "int"
    n, slots = round_up(groups(p.size, width), each), p.table(width * size_of(element))
    index = keys(p, n, slots)
    body = (
        "if (GID < n * WIDTH) ATOMIC_ADD(&sums[index[GID / WIDTH] * WIDTH + GID % WIDTH], values[GID]);",
        """
        if (GID >= n) return;
        const uint slot = index[GID];
        for (int k = 0; k < WIDTH; k++) ATOMIC_ADD(&sums[slot * WIDTH + k], values[GID * WIDTH + k]);
        """,
        """
        const uint first = GID / WIDTH * EACH, column = GID % WIDTH;
        if (first >= n) return;
        T sum = 0;
        for (uint row = first; row < first + EACH; row++) {
            sum += values[row * WIDTH + column];
            if (row == first + EACH - 1 || index[row + 1] != index[row]) {
                ATOMIC_ADD(&sums[index[row] * WIDTH + column], sum);
                sum = 0;
            }
        }
        """,
    )[p.form]
    buffers = [
        reads("index", "uint", n + 1, index.contents),
        reads("values", element, n * width),
        writes("sums", element, slots * width, sparse=True),
    ]
    sectors = width if p.form == 1 else groups(width, 8)
    cost = Cost(3 * n * width, index.scattered * sectors, serial_nanoseconds=index.hottest * 2 * min(sectors, 4))
    items = n if p.form == 1 else n * width // each
    return Kernel(
        body, {"T": element, "WIDTH": width, "EACH": each}, buffers, {"n": n}, (groups(items, block),), (block,), cost
    )


def hash_build(d: Draw, p: Point) -> Kernel:
    """Keys enter a hash table: an open-addressed set, a sum for each key, or chains."""
    block, n = d.block(64), p.size
    slots = power_below(max(KI, n * p.draw.scale(25, 800) // 100))
    data = keys(p, n, slots * p.draw.between(20, 80) // 100)
    body = f"""
        if (GID >= n) return;
        const uint key = data[GID];
        for (uint slot = mix_bits(key) & mask, tries = 1;; slot = (slot + {d.pick("1", "tries++")}) & mask) {{
            uint seen = {d.pick("0", "table[slot]")};
            if (seen == 0) seen = ATOMIC_CAS(&table[slot], 0u, key);
            if (seen == 0 || seen == key) {{
                {"ATOMIC_ADD(&sums[slot], values[GID]);" if p.form else "places[GID] = slot;"}
                break;
            }}
        }}
    """
    buffers = [reads("data", "uint", n, f"1 + ({data.contents})")]
    if p.form == 2:
        body = "if (GID < n) next[GID] = ATOMIC_SWAP(&heads[mix_bits(data[GID]) & mask], GID + 1);"
        buffers += [writes("heads", "uint", slots, "0", sparse=True), writes("next", "uint", n)]
    else:
        buffers.append(steers("table", "uint", slots, "0", sparse=True))
        buffers += (
            [reads("values", "uint", n), writes("sums", "uint", slots, sparse=True)]
            if p.form
            else [writes("places", "uint", n)]
        )
    cost = Cost(n * (8, 11, 3)[p.form], n * (2, 3, 1)[p.form], serial_nanoseconds=2 * data.hottest)
    return Kernel(body, {}, buffers, {"n": n, "mask": slots - 1}, (groups(n, block),), (block,), cost)


FAMILIES = [Family(histogram, 2, True), Family(scatter_add, 2, True), Family(hash_build, 2, True)]
