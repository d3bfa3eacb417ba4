"""Kernels that gather by index."""

from experiments.generated.dialects import load
from experiments.generated.distributions import keys, rows
from experiments.generated.draw import Draw
from experiments.generated.kernel import MI, Cost, Family, Kernel, Point, groups, reads, size_of, writes


def embedding_bag(d: Draw, p: Point) -> Kernel:
    """Rows of a table are looked up: singly as vectors, in bags of one size with weights, or in bags of any size."""
    block, width = d.block(128), d.pick(16, 32, 64, 128)
    element = "float4" if p.form == 0 else d.pick("float", "half", "char")
    mean = 1 if p.form == 0 else p.draw.scale(4, 40)
    count, entries = groups(p.size, width * mean), p.table(width * size_of(element))
    total, buffers, scalars = count * mean, [], {"count": count}
    entry = load("table", element, "index[k] * WIDTH + column")
    if p.form == 0:
        work = "out[GID] = table[index[bag] * WIDTH + column];"
    elif p.form == 1:
        work = f"""float sum = 0;
        for (uint k = bag * size; k < (bag + 1) * size; k++) sum += weights[k] * {entry};
        out[GID] = sum;"""
        buffers, scalars = [reads("weights", "float", total)], {"count": count, "size": mean}
    else:
        work = f"""float sum = 0;
        for (uint k = starts[bag], end = starts[bag + 1]; k < end; k++) sum += {entry};
        out[GID] = sum;"""
        bags = rows(p, count, mean)
        total, buffers = bags.total, [reads("starts", "uint", count + 1, bags.starts)]
    body = f"""
        const uint bag = GID / WIDTH, column = GID % WIDTH;
        if (bag >= count) return;
        {work}
    """
    buffers += [
        reads("index", "uint", total, keys(p, total, entries).contents),
        reads("table", element, entries * width, sparse=True),
        writes("out", "float" if p.form else "float4", count * width),
    ]
    cost = Cost(3 * total * width, total * groups(width * size_of(element), 64))
    return Kernel(body, {"WIDTH": width}, buffers, scalars, (groups(count * width, block),), (block,), cost)


def spmv_sliced(d: Draw, p: Point) -> Kernel:
    """A sparse matrix times a vector: in ELL with padding, in slices of their own widths, or in small dense blocks."""
    block, real, side = d.block(64, 512), d.real(), d.pick(2, 3, 4)
    height = d.pick(32, 64) if p.form == 1 else side
    mean = p.draw.scale(4, 40)
    slices = groups(p.size, mean * height * (side if p.form == 2 else 1))
    count = slices * height
    if p.form == 0:
        total = stored = count * mean
        work = """for (uint k = GID; k < width * count; k += count) {
            const int column = columns[k];
            if (column < 0) break;
            sum += values[k] * x[column];
        }"""
        used = (
            f"(i % {count} < {count // 8} ? {mean} : {mean // 4})"
            if p.skewed
            else f"{mean} - hash(i % {count}) % {mean // 2}"
        )
        targets = keys(p, count, count)
        columns = f"i / {count} < {used} ? (i + random({min(count, p.draw.scale(64, MI))})) % {count} : -1"
        buffers, scalars = [], {"count": count, "width": mean}
    else:
        widths = rows(p, slices, mean)
        total = widths.total * (height if p.form == 1 else 1)
        stored = total * (1 if p.form == 1 else side * side)
        step = "sum += values[k * HEIGHT + GID % HEIGHT] * x[columns[k * HEIGHT + GID % HEIGHT]];"
        if p.form == 2:
            step = """for (int c = 0; c < HEIGHT; c++)
                sum += values[(k * HEIGHT + GID % HEIGHT) * HEIGHT + c] * x[columns[k] * HEIGHT + c];"""
        work = f"""for (uint k = starts[GID / HEIGHT], end = starts[GID / HEIGHT + 1]; k < end; k++)
            {step}"""
        targets = keys(p, total, count if p.form == 1 else slices)
        columns = targets.contents
        buffers, scalars = [reads("starts", "uint", slices + 1, widths.starts)], {"count": count}
    body = f"""
        if (GID >= count) return;
        real sum = 0;
        {work}
        y[GID] = sum;
    """
    buffers += [
        reads("columns", "int", total, columns),
        reads("values", real, stored),
        reads("x", real, count, sparse=True),
        writes("y", real, count),
    ]
    cost = Cost(3 * stored, targets.scattered if p.form else total // 2)
    return Kernel(body, {"real": real, "HEIGHT": height}, buffers, scalars, (groups(count, block),), (block,), cost)


FAMILIES = [Family(embedding_bag, 2, True), Family(spmv_sliced, 2, True)]
